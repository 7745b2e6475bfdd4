// The trmm kernels. All cases are one: a lower triangle on the left. No entry of B meets a zero above the
// diagonal, so one that is not finite reaches only its own row and those below.
#pragma once

#include "cuda/side_strips.cuh"
#include "trsv/column_solver.cuh"
#include "trsv/trsm_system.cuh"
#include "trsv/trsv_tuning.cuh"

namespace shoal {

// A lane for each column of B.
template <class T, class Tuning> struct TrmmByColumns : TakesLists, GroupKernel<Tuning::size, Tuning::warps> {
    using Problem = trmm_problem;
    static constexpr int N = Tuning::size;
    using Group = LaneGroup<N>;
    using Stage = ColumnSolver<T, N>;
    static constexpr size_t shared_bytes = TrmmByColumns::units_per_cta * sizeof(Stage);

    static SHOAL_HOST_DEVICE int64_t parts_per_block(const Problem &problem) {
        return divide_rounding_up(int64_t{problem.right_sides.bound}, N);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t part = 0;
        const Group group = TrmmByColumns::group_of(cta, problem.batch, parts_per_block(problem), part);
        if (group.warp_is_idle)
            return;
        Stage &stage = shared_memory<Stage>()[warp_index() * Group::per_warp + group.slot];
        const T alpha = bits_as<T>(problem.alpha);
        const bool conjugated = problem.trans == SHOAL_CONJ_TRANS, is_unit = problem.diag == SHOAL_UNIT;
        const TrsmSystem<T> system(problem, group.block);
        Matrix<T> b = system.x.from(0, static_cast<int>(part) * N);
        b.columns = group.may_store ? b.columns : 0;
        stage.stage_right_sides(group, b);
        stage.stage_triangle(group, system.a, !is_unit);
        stage.finish_staging();
        T x[N];
        SHOAL_UNROLL
        for (int j = N - 1; j >= 0; j--) {
            const T given = stage.own_entry(group, j);
            x[j] = conjugate_if(conjugated, alpha == T(1) ? given : alpha * given);
            stage.take_out(j, j + 1, N, -x[j], x);
            x[j] = is_unit ? x[j] : x[j] * stage.a[j * (Stage::a_ld + 1)];
        }
        stage.store(group, conjugated, x, b, [](int row) { return row; });
    }
};

// A CTA for each strip of B, which stays on chip as it was. Warps take bands of 16 rows in turn, and write
// their sums straight to global memory.
template <class T> struct TrmmInStrips : SideStripKernel<T, trmm_problem> {
    using typename SideStripKernel<T, trmm_problem>::Problem;

    static StripPlan<T> plan(const routine_call *call, const trmm_problem &problem) {
        StripNeeds needs = {problem.order.bound, problem.right_sides.bound,
                            tuning::trmm_rows_per_warp<T>(problem.order.bound)};
        needs.blocks = problem.batch.count;
        return plan_strips<T>(call, needs, [](const StripShape<T> &, int) { return size_t{0}; });
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const typename TrmmInStrips::Share share(problem, cta);
        const int64_t block = share.block;
        const TrsmSystem<T, T> system(problem.call, block);
        const Matrix<T> b = share.of(system.x);
        if (b.rows == 0 || b.columns == 0)
            return;
        const Strip<T> strip = problem.shape.strip(b.rows, b.columns);
        strip.start_fill(b);
        for (int column = 0; share.first_side == 0 && column < b.rows; column += square_size)
            strip.expect_slab(system.a.from(column, column));
        wait_for_copies();
        sync_cta();
        // Lower bands take longer, so every other turn deals them the other way round.
        const int warps = cta_threads() / warp_size, last = (b.rows - 1) / square_size;
        int rank = warp_uniform(warp_index());
        SHOAL_NO_UNROLL
        for (int dealt = 0; dealt + rank <= last; dealt += warps, rank = warps - 1 - rank)
            with_arithmetic<T>(strip.widens, [&](auto uses_mma) {
                multiply_band<uses_mma.value>(problem.call, system.a, strip,
                                              (last - dealt - rank) * square_size, b);
            });
    }

private:
    static constexpr int panels = Strip<T>::most_panels;

    template <bool UsesMma>
    static SHOAL_DEVICE void multiply_band(const trmm_problem &trmm, const Matrix<T> &a,
                                           const Strip<T> &strip, int first, const Matrix<T> &b) {
        using V = Multiplied<T, UsesMma>;
        const bool is_conjugated = trmm.trans == SHOAL_CONJ_TRANS, is_unit = trmm.diag == SHOAL_UNIT;
        const SquareReader<T> reader(a);
        Sums<V, panels> sums = {};
        Square<T> next = reader.at(first, 0);
        SHOAL_NO_UNROLL
        for (int k = 0; k <= first; k += square_size) {
            Square<V> left = next.template as<V>(is_conjugated);
            if (k < first)
                next = reader.at(first, k + square_size);
            const auto terms = Terms<V, panels>::at(strip.from_row(k));
            if (k == first) {
                if (!are_finite(terms)) {
                    add_diagonal_square(trmm, a.from(k, k), strip.from_row(k), sums);
                    break;
                }
                SHOAL_UNROLL
                for (int i = 0; i < 8; i++) {
                    const int depth = own_row<T>() + i / 4 * panel_width - own_term(i % 4);
                    V &entry = left.entries[i / 4][i % 4];
                    entry = depth < 0 ? V(0) : depth == 0 && is_unit ? V(1) : entry;
                }
            }
            sums.template add<UsesMma, 1>(left, terms);
        }
        const T alpha = bits_as<T>(trmm.alpha);
        const Corner<T> target(b, first + own_row<T>(), own_pair());
        for_each_sum(sums, [&](int row, int column, V sum) {
            target.store_if_inside(row, column,
                                   alpha == T(1) ? converted<T>(sum) : alpha * converted<T>(sum));
        });
    }

    // Calls visit(row, column, sum), counted from the lane's first.
    template <class V, class Visit>
    static SHOAL_DEVICE void for_each_sum(Sums<V, panels> &sums, Visit visit) {
        SHOAL_UNROLL
        for (int i = 0; i < 4 * panels; i++)
            visit(i % 2 * panel_width, i / 4 * panel_width + i / 2 % 2,
                  sums.pairs[i / 4][i % 2].entries[i / 2 % 2]);
    }

    // In the whole warp.
    template <class V> static SHOAL_DEVICE bool are_finite(const Terms<V, panels> &terms) {
        V zero = V(0);
        SHOAL_UNROLL
        for (int i = 0; i < 4 * panels; i++)
            zero = multiply_add(V(0), terms.entries[i / 4][i % 4], zero);
        return !warp_any(zero != V(0));
    }

    // Term by term.
    template <class V>
    static SHOAL_DEVICE void add_diagonal_square(const trmm_problem &trmm, const Matrix<T> &a,
                                                 const PanelTile<T> &rows, Sums<V, panels> &sums) {
        SHOAL_NO_UNROLL
        for (int term = 0; term < square_size; term++)
            for_each_sum(sums, [&](int down, int across, V &sum) {
                const int row = own_row<T>() + down, column = own_pair() + across;
                if (row < term || row >= a.rows || column >= rows.columns)
                    return;
                const V x = converted<V>(*rows.at(term, column));
                sum = row == term && trmm.diag == SHOAL_UNIT
                          ? sum + x
                          : multiply_add(
                                converted<V>(conjugate_if(trmm.trans == SHOAL_CONJ_TRANS, a(row, term))), x,
                                sum);
            });
    }
};

// A warp for each column of B, at any size, from the last 32 rows to the first. It also serves an alpha of 0.
template <class T> struct TrmmByWarps : TakesLists, GroupKernel<warp_size, 4> {
    using Problem = trmm_problem;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t column = 0;
        const Group warp = group_of(cta, problem.batch, problem.right_sides.bound, column);
        const TrsmSystem<T> system(problem, warp.block);
        if (warp.warp_is_idle || column >= system.x.columns)
            return;
        const Vector<T> x = column_of(system.x, static_cast<int>(column));
        const T alpha = bits_as<T>(problem.alpha);
        const bool is_unit = problem.diag == SHOAL_UNIT;
        for (int end = x.length; end > 0; end -= warp_size) {
            const int row = end - warp_size + warp.lane;
            T sum = T(0);
            if (row >= 0 && alpha != T(0)) {
                sum = is_unit ? x[row] : sum;
                for (int term = 0; term < row + !is_unit; term++)
                    sum = multiply_add(conjugate_if(problem.trans == SHOAL_CONJ_TRANS, system.a(row, term)),
                                       x[term], sum);
            }
            sync_warp();
            if (row >= 0)
                x[row] = alpha == T(1) ? sum : alpha * sum;
        }
    }
};

} // namespace shoal
