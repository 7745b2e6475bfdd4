// The getrs kernels: row interchanges and two triangular solves, fused so that the factors are read once.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/view.cuh"
#include "getrf/interchange.cuh"
#include <shoal/device/detail/substitute.cuh>

namespace shoal {

SHOAL_DEVICE int after_interchange(int row, int first, int second) {
    return row == first ? second : row == second ? first : row;
}

// The interchanges move no data. Each lane follows its own rows back through them, to the rows of B that end
// up there.
// `partners` are the 1-based pivots of the lane's rows. Returns whether the block's are all in range.
template <int N, int Lanes, int R>
SHOAL_DEVICE bool trace_origins(const LaneGroup<Lanes> &group, int n, const int (&partners)[R],
                                int (&origins)[R]) {
    bool is_out_of_range = false;
    SHOAL_UNROLL
    for (int r = 0; r < R; r++) {
        origins[r] = group.lane + r * Lanes + 1;
        is_out_of_range |= origins[r] <= n && is_bad_pivot(partners[r], origins[r] - 1, n);
    }
    SHOAL_UNROLL
    for (int k = N; k >= 1; k--) {
        const int partner = group.broadcast(partners[(k - 1) / Lanes], (k - 1) % Lanes);
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            origins[r] = after_interchange(origins[r], k, partner);
    }
    SHOAL_UNROLL
    for (int r = 0; r < R; r++)
        origins[r] = larger(origins[r], 0) - 1;
    return !group.any(is_out_of_range);
}

// A group of lanes holds both factors in registers, and takes the right-hand sides one after another.
// A plain solve reads from a row's origin, and a transposed one writes to it.
template <class T, class Tuning, bool Transposed>
struct GetrsInRegisters : GroupKernel<Tuning::lanes, Tuning::warps, Tuning::resident_warps> {
    using Problem = getrs_problem;
    static constexpr int N = Tuning::size, Lanes = Tuning::lanes;
    using Rows = TriangularRows<T, N, Lanes>;
    static constexpr int R = Rows::R;
    static constexpr bool crosses = Transposed && Tuning::crosses;
    static constexpr size_t shared_bytes = crosses ? Tuning::warps * sizeof(typename Rows::Crossing) : 0;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const auto group = GetrsInRegisters::group_of(cta, problem.batch);
        if (group.warp_is_idle)
            return;
        const int n = extent_at(problem.n, group.block);
        constexpr shoal_trans op = Transposed ? SHOAL_TRANS : SHOAL_NO_TRANS;
        const auto a = with_row_step(matrix_at<const T>(problem.a, group.block, op, n, n), problem.a, op);
        const auto b = stepped_at<T>(problem.b, group.block, n, extent_at(problem.nrhs, group.block));
        const int *const pivots = pivots_at(problem.pivots, group.block);
        const bool conjugated = Transposed && problem.trans == SHOAL_CONJ_TRANS;

        int partners[R];
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            const int row = group.lane + r * Lanes;
            partners[r] = pivots && row < n ? load_input(pivots + row) : row + 1;
        }
        Rows rows;
        if constexpr (crosses)
            rows.template load_across<Part::off_diagonal>(
                group, a, shared_memory<typename Rows::Crossing>()[warp_index()]);
        else
            rows.template load<Part::off_diagonal>(group, a);
        rows.load_diagonal(group, a, false);
        int origins[R];
        const bool is_solvable = trace_origins<N>(group, n, partners, origins);

        SHOAL_NO_UNROLL
        for (int column = 0; column < problem.nrhs.bound; column++) {
            T x[R];
            SHOAL_UNROLL
            for (int r = 0; r < R; r++) {
                const int row = Transposed ? group.lane + r * Lanes : origins[r];
                x[r] = b.contains(row, column) ? conjugate_if(conjugated, b(row, column)) : T(0);
            }
            rows.template forwards<Transposed>(group, x);
            rows.template backwards<!Transposed>(group, x, n);
            sync_warp();
            SHOAL_UNROLL
            for (int r = 0; r < R; r++) {
                const int row = Transposed && is_solvable ? origins[r] : group.lane + r * Lanes;
                if (group.may_store && b.contains(row, column))
                    b(row, column) = is_solvable ? conjugate_if(conjugated, x[r]) : T(not_a_number<T>());
            }
        }
        if (!is_solvable && group.lane == 0)
            report_bad_pivot(problem.report, group.block, pivots, n);
    }
};

// A warp for each right-hand side of each block, of any size. Each interchange waits for the one before, so
// the right-hand side is kept in shared memory where it fits.
template <class T, bool Transposed> struct GetrsGeneral : TakesLists, GroupKernel<warp_size, 2> {
    using Problem = getrs_problem;
    using Crossing = typename WarpRows<T>::Crossing;
    static constexpr int longest_copy = size_t{12} * 1024 / sizeof(T);
    static constexpr size_t crossings_bytes = Transposed ? warps * sizeof(Crossing) : 0;
    static constexpr size_t shared_bytes = crossings_bytes + sizeof(T) * warps * longest_copy;

    static size_t shared_bytes_for(const Problem &problem) {
        return crossings_bytes +
               sizeof(T) * warps * static_cast<size_t>(std::min(problem.n.bound, longest_copy));
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t part = 0;
        const Group warp = group_of(cta, problem.batch, problem.nrhs.bound, part);
        const int64_t block = warp.block;
        const int column = static_cast<int>(part);
        if (warp.warp_is_idle || column >= extent_at(problem.nrhs, block))
            return;
        const int n = extent_at(problem.n, block);
        const auto a = matrix_at<const T>(problem.a, block, Transposed ? SHOAL_TRANS : SHOAL_NO_TRANS, n, n);
        T *const b = matrix_at<T>(problem.b, block, n, column + 1).address(0, column);
        const int *const pivots = pivots_at(problem.pivots, block);
        T *const copies = reinterpret_cast<T *>(shared_memory<char>() + crossings_bytes);
        const Vector<T> x = {
            n <= longest_copy ? copies + warp_index() * smaller(problem.n.bound, longest_copy) : b, n, 1};
        for (int row = warp.lane; row < n; row += warp_size)
            x[row] = b[row];
        const bool is_solvable = !pivots || are_in_range(pivots, n);
        sync_warp();
        if (is_solvable && pivots && !Transposed)
            interchange(pivots, x);
        SHOAL_NO_UNROLL
        for (int sweep = 0; sweep < 2; sweep++)
            substitute_by_warp<Transposed>(warp, sweep ? a.reversed() : a,
                                           Transposed && problem.trans == SHOAL_CONJ_TRANS,
                                           (sweep == 1) == Transposed, sweep ? x.reversed() : x,
                                           shared_memory<Crossing>()[Transposed ? warp_index() : 0]);
        if (is_solvable && pivots && Transposed)
            interchange(pivots, x);
        for (int row = warp.lane; row < n; row += warp_size)
            b[row] = is_solvable ? x[row] : T(not_a_number<T>());
        if (!is_solvable && warp.lane == 0)
            report_bad_pivot(problem.report, block, pivots, n);
    }

private:
    static SHOAL_DEVICE bool are_in_range(const int *pivots, int n) {
        bool is_out_of_range = false;
        for (int row = lane_index(); row < n; row += warp_size)
            is_out_of_range |= is_bad_pivot(pivots[row], row, n);
        return !warp_any(is_out_of_range);
    }

    // For up to two rows in each lane, which it follows back as in GetrsInRegisters.
    static SHOAL_DEVICE void interchange_at_once(const int *pivots, const Vector<T> &x) {
        const int rows[2] = {lane_index(), lane_index() + warp_size};
        int origins[2] = {rows[0], rows[1]}, partners[2];
        SHOAL_UNROLL
        for (int r = 0; r < 2; r++)
            partners[r] = rows[r] < x.length ? load_input(pivots + rows[r]) - 1 : 0;
        SHOAL_UNROLL
        for (int r = 1; r >= 0; r--) {
            SHOAL_UNROLL_TWICE
            for (int k = smaller(x.length, (r + 1) * warp_size) - 1; k >= r * warp_size; k--) {
                const int partner = shuffle(partners[r], k);
                for (int &origin : origins)
                    origin = after_interchange(origin, k, partner);
            }
        }
        T moved[2];
        SHOAL_UNROLL
        for (int r = 0; r < 2; r++)
            moved[r] = rows[r] < x.length ? x[Transposed ? rows[r] : origins[r]] : T(0);
        sync_warp();
        SHOAL_UNROLL
        for (int r = 0; r < 2; r++)
            if (rows[r] < x.length)
                x[Transposed ? origins[r] : rows[r]] = moved[r];
    }

    static SHOAL_DEVICE void interchange_in_turn(const int *pivots, const Vector<T> &x) {
        for (int done = 0; lane_index() == 0 && done < x.length; done++) {
            const int row = Transposed ? x.length - 1 - done : done, partner = load_input(pivots + row) - 1;
            const T displaced = x[row];
            x[row] = x[partner];
            x[partner] = displaced;
        }
    }

    static SHOAL_DEVICE void interchange(const int *pivots, const Vector<T> &x) {
        if (x.length <= 2 * warp_size)
            interchange_at_once(pivots, x);
        else
            interchange_in_turn(pivots, x);
        sync_warp();
    }
};

} // namespace shoal
