// geinv of fixed-size blocks that do not fit on chip.
//
// The input must stay as it is, and so must the output of a singular block, so the work is done on two copies
// in scratch: one is factored, and the other goes from I to U^-1 L^-1. Solving on the right, as LAPACK does,
// keeps I - X A small. The batch goes in rounds that fit the scratch.
#pragma once

#include "getrf/lu_blocked.cuh"

namespace shoal {

// The blocks `first` to before first + batch.count of `whole`. A warp takes one column.
struct InverseRound {
    LuProblem whole;
    int64_t first;
    matrix_operand factors, product;
    block_starts pivots;
    int *info;
    block_set batch;
};

template <class T> struct StartInverse : GroupKernel<warp_size, 8> {
    using Problem = InverseRound;

    static SHOAL_DEVICE void run(const Problem &round, int64_t cta) {
        const int n = round.whole.n.bound;
        int64_t part = 0;
        const Group warp = group_of(cta, round.batch, n, part);
        const int column = static_cast<int>(part);
        const auto a = matrix_at<const T>(round.whole.a, round.first + warp.block, n, n);
        const auto factors = matrix_at<T>(round.factors, warp.block, n, n);
        const auto product = matrix_at<T>(round.product, warp.block, n, n);
        for (int row = warp.lane; warp.may_store && row < n; row += warp_size) {
            factors(row, column) = load_input(a.address(row, column));
            product(row, column) = T(row == column ? 1 : 0);
        }
    }
};

// Column j of the product belongs where the j-th pivot row came from.
template <class T> struct FinishInverse : GroupKernel<warp_size, 8> {
    using Problem = InverseRound;

    static SHOAL_DEVICE void run(const Problem &round, int64_t cta) {
        const int n = round.whole.n.bound;
        int64_t part = 0;
        const Group warp = group_of(cta, round.batch, n, part);
        const int column = static_cast<int>(part), info = round.info[warp.block];
        if (warp.may_store && round.whole.info && column == 0 && warp.lane == 0)
            round.whole.info[round.first + warp.block] = info;
        if (!warp.may_store || info != 0)
            return;
        const int origin = origin_of(pivots_at(round.pivots, warp.block), column);
        const auto product = matrix_at<const T>(round.product, warp.block, n, n);
        const auto inverse = matrix_at<T>(round.whole.b, round.first + warp.block, n, n);
        for (int row = warp.lane; row < n; row += warp_size)
            inverse(row, origin) = load_input(product.address(row, column));
    }

private:
    // Going back from its own step, a row only ever moves up: to the last earlier step that chose its place.
    static SHOAL_DEVICE int origin_of(const int *pivots, int step) {
        int row = pivots[step] - 1;
        while (step > 0) {
            const int own = step - 1 - lane_index();
            const int latest = warp_max(own >= 0 && pivots[own] - 1 == row ? own : -1);
            row = latest >= 0 ? latest : row;
            step = latest >= 0 ? latest : step - warp_size;
        }
        return row;
    }
};

// `getrf(problem)` enqueues a factorisation.
template <class T, class Getrf>
shoal_status invert_in_rounds(const routine_call *call, const LuProblem &problem, Getrf getrf) {
    const extent n = problem.n;
    const auto order = static_cast<size_t>(n.bound);
    const size_t block_bytes = 2 * sizeof(T) * order * order + sizeof(int) * (order + 1);
    return in_rounds(
        call, problem.batch.count, block_bytes, [&](void *scratch, int64_t first, int64_t count) {
            ScratchOperands room(scratch, count);
            const InverseRound round = {problem,
                                        first,
                                        room.take<T>(n.bound, n.bound),
                                        room.take<T>(n.bound, n.bound),
                                        room.take<int>(n.bound, 1).starts,
                                        room.take_array<int>(1),
                                        all_blocks(count)};
            const auto solve = [&](shoal_uplo uplo, shoal_diag diag) {
                const trsm_problem triangle = {
                    SHOAL_RIGHT,   uplo,          SHOAL_NO_TRANS, diag, n, n, real_scalar<Real<T>>(1),
                    round.factors, round.product, round.batch};
                return TYPED(trsm_cuda)(call, &triangle, nullptr);
            };
            shoal_status status = launch_over_batch<StartInverse<T>>(call, round, n.bound);
            if (!status)
                status = getrf(LuProblem{
                    n, n, {}, round.factors, round.pivots, {}, round.info, round.batch, true, true});
            if (!status)
                status = solve(SHOAL_UPPER, SHOAL_NON_UNIT);
            if (!status)
                status = solve(SHOAL_LOWER, SHOAL_UNIT);
            return status ? status : launch_over_batch<FinishInverse<T>>(call, round, n.bound);
        });
}

} // namespace shoal
