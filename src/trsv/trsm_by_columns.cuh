// trsm with a lane for each right-hand side.
//
// With `AnyOrder`, a triangle above N goes N rows at a time, first taking out the unknowns already found.
#pragma once

#include "cuda/launch.cuh"
#include "trsv/column_solver.cuh"
#include "trsv/trsm_system.cuh"

namespace shoal {

template <class T, class Tuning, bool AnyOrder>
struct TrsmByColumns : TakesLists, GroupKernel<Tuning::size, Tuning::warps> {
    using Problem = trsm_problem;
    static constexpr int N = Tuning::size;
    using Group = LaneGroup<N>;
    using Solver = ColumnSolver<T, N>;
    static constexpr size_t shared_bytes = TrsmByColumns::units_per_cta * sizeof(Solver);

    static SHOAL_HOST_DEVICE int64_t parts_per_block(const Problem &problem) {
        return divide_rounding_up(int64_t{problem.right_sides.bound}, N);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t part = 0;
        const Group group = TrsmByColumns::group_of(cta, problem.batch, parts_per_block(problem), part);
        if (group.warp_is_idle)
            return;
        Solver &solver = shared_memory<Solver>()[warp_index() * Group::per_warp + group.slot];
        const T alpha = bits_as<T>(problem.alpha);
        const bool conjugated = problem.trans == SHOAL_CONJ_TRANS;
        const TrsmSystem<T> system(problem, group.block);
        Matrix<const T> a = system.a;
        Matrix<T> x = system.x.from(0, static_cast<int>(part) * N);
        x.columns = group.may_store ? x.columns : 0;
        // With nothing read, the triangle is the identity and the right-hand sides are 0.
        Matrix<T> b = x;
        if (alpha == T(0) || x.columns == 0)
            a.rows = b.rows = 0;

        const int common_order = AnyOrder ? warp_max(x.columns > 0 ? x.rows : 0) : 0;
        for (int first = 0; first == 0 || (AnyOrder && first < common_order); first += N) {
            const auto stage_triangle = [&] {
                solver.stage_matrix(group, a.from(first, first), true);
                solver.stage_diagonal(group, a.from(first, first), problem.diag == SHOAL_UNIT);
            };
            solver.stage_right_sides(group, b.from(first, 0));
            if (first == 0)
                stage_triangle();
            solver.finish_staging();
            T unknowns[N];
            SHOAL_UNROLL
            for (int i = 0; i < N; i++)
                unknowns[i] = conjugate_if(conjugated, alpha == T(1) ? solver.own_entry(group, i)
                                                                     : alpha * solver.own_entry(group, i));
            if (AnyOrder && first > 0) {
                take_out_earlier(group, solver, a.from(first, 0), b, alpha == T(0) ? 0 : first, conjugated,
                                 unknowns);
                stage_triangle();
                solver.finish_staging();
            }
            SHOAL_UNROLL
            for (int j = 0; j < N; j++) {
                unknowns[j] = unknowns[j] / solver.diagonal[j];
                solver.take_out(j, j + 1, N, unknowns[j], unknowns);
            }
            solver.store(group, conjugated, unknowns, x.from(first, 0), [](int row) { return row; });
        }
    }

private:
    // `rows` is the panel of A, and the first `count` rows of `solved` are the unknowns to its left.
    static SHOAL_DEVICE void take_out_earlier(const Group &group, Solver &solver, const Matrix<const T> &rows,
                                              const Matrix<T> &solved, int count, bool conjugated,
                                              T (&unknowns)[N]) {
        for (int done = 0; done < count; done += N) {
            sync_warp();
            solver.stage_matrix(group, rows.from(0, done), false);
            solver.stage_right_sides(group, solved.from(done, 0));
            solver.finish_staging();
            SHOAL_NO_UNROLL
            for (int l = 0; l < N; l++)
                solver.take_out(l, 0, N, conjugate_if(conjugated, solver.own_entry(group, l)), unknowns);
        }
        sync_warp();
    }
};

} // namespace shoal
