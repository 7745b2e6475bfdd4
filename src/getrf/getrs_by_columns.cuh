// getrs of small blocks with many right-hand sides, a lane for each.
#pragma once

#include "getrf/lu_solve.cuh"
#include "trsv/column_solver.cuh"

namespace shoal {

template <class T, class Tuning>
struct GetrsByColumns : TakesLists, GroupKernel<Tuning::size, Tuning::warps> {
    using Problem = getrs_problem;
    static constexpr int N = Tuning::size;
    using Group = LaneGroup<N>;

    struct Shared {
        ColumnSolver<T, N> solver;
        int origins[N]; // the row of B that the interchanges bring to each row
    };

    static constexpr size_t shared_bytes = GetrsByColumns::units_per_cta * sizeof(Shared);

    static SHOAL_HOST_DEVICE int64_t parts_per_block(const Problem &problem) {
        return divide_rounding_up(int64_t{problem.nrhs.bound}, N);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t part = 0;
        const Group group = GetrsByColumns::group_of(cta, problem.batch, parts_per_block(problem), part);
        if (warp_any(group.warp_is_idle))
            return;
        auto &[solver, origins] = shared_memory<Shared>()[warp_index() * Group::per_warp + group.slot];
        const bool is_transposed = problem.trans != SHOAL_NO_TRANS,
                   conjugated = problem.trans == SHOAL_CONJ_TRANS;
        const int n = extent_at(problem.n, group.block);
        const auto a = with_row_step(matrix_at<const T>(problem.a, group.block, problem.trans, n, n),
                                     problem.a, problem.trans);
        Matrix<T> b = stepped_at<T>(problem.b, group.block, n, extent_at(problem.nrhs, group.block))
                          .from(0, static_cast<int>(part) * N);
        b.columns = group.may_store ? b.columns : 0;
        const int *const pivots = pivots_at(problem.pivots, group.block);
        const int partner[1] = {pivots && group.lane < n ? load_input(pivots + group.lane) : group.lane + 1};
        const bool is_solved = problem.is_solved && load_input(problem.is_solved + group.block) != 0;
        solver.stage_right_sides(group, b);
        solver.stage_matrix(group, a, false);
        int origin[1];
        const bool is_solvable = trace_origins<N>(group, n, partner, origin);
        if (!group.is_spare)
            origins[group.lane] = is_solvable ? origin[0] : group.lane;
        solver.stage_diagonal(group, a, false);
        solver.finish_staging();

        T unknowns[N];
        SHOAL_UNROLL
        for (int i = 0; i < N; i++)
            unknowns[i] = conjugate_if(conjugated, solver.own_entry(group, is_transposed ? i : origins[i]));
        SHOAL_UNROLL
        for (int j = 0; j < N; j++) {
            if (is_transposed)
                unknowns[j] = unknowns[j] / solver.diagonal[j];
            solver.take_out(j, j + 1, N, unknowns[j], unknowns);
        }
        SHOAL_UNROLL
        for (int j = N - 1; j >= 0; j--) {
            if (!is_transposed)
                unknowns[j] = unknowns[j] / solver.diagonal[j];
            // An infinite unknown has left NaN in the padding.
            unknowns[j] = !is_solvable ? T(not_a_number<T>()) : j < n ? unknowns[j] : T(0);
            solver.take_out(j, 0, j, unknowns[j], unknowns);
        }
        b.columns = is_solved ? 0 : b.columns;
        const int *const places = origins;
        solver.store(group, conjugated, unknowns, b,
                     [&](int row) { return is_transposed ? places[row] : row; });
        if (!is_solvable && group.lane == 0)
            report_bad_pivot(problem.report, group.block, pivots, n);
    }
};

} // namespace shoal
