// geinv of fixed-size blocks that are too large for strips.
//
// The input must stay as it is, and so must the output of a singular block, so the work is done on two copies
// in scratch: one is factored, and the other goes from I to U^-1 L^-1. Solving on the right, as LAPACK does,
// keeps I - X A small.
#pragma once

#include "getrf/lu_rounds.cuh"
#include "trsv/division.cuh"

namespace shoal {

// Column j of the product belongs where the j-th pivot row came from. A warp takes one column.
template <class T> struct FinishInverse : TakesLists, GroupKernel<warp_size, 8> {
    struct Problem {
        LuRound round;
        block_set batch;
    };

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const LuProblem &lu = problem.round.lu;
        const int n = lu.n.bound;
        int64_t part = 0;
        const Group warp = group_of(cta, problem.batch, n, part);
        if (!warp.may_store)
            return;
        const int column = static_cast<int>(part),
                  origin = origin_of(pivots_at(lu.pivots, warp.block), column);
        const auto product = matrix_at<const T>(problem.round.identity, warp.block, n, n);
        const auto inverse = matrix_at<T>(lu.b, warp.block, n, n);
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

template <class T> shoal_status finish_inverses(const routine_call *call, const LuRound &round) {
    const extent n = round.lu.n;
    const auto solve = [&](shoal_uplo uplo, shoal_diag diag) {
        const trsm_problem triangle =
            division_of<T>({round.identity, n, n}, SHOAL_RIGHT, {round.copy, uplo, diag}, round.lu.batch);
        return TYPED(trsm_cuda)(call, &triangle, nullptr);
    };
    shoal_status status = solve(SHOAL_UPPER, SHOAL_NON_UNIT);
    if (!status)
        status = solve(SHOAL_LOWER, SHOAL_UNIT);
    return status ? status : launch_over_batch<FinishInverse<T>>(call, {round, round.sure_blocks()}, n.bound);
}

} // namespace shoal
