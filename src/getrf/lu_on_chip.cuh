// gesv and geinv of a block that one CTA holds whole, and so reads once and writes once.
#pragma once

#include "getrf/getrf_tuning.cuh"
#include "getrf/lu_careful.h"
#include "getrf/tile_lu.cuh"

namespace shoal {

template <class T, LuJob Job> class LuOnChip : public TileKernel<T> {
    static constexpr bool inverts = Job == LuJob::invert;
    using Lu = TileLu<T, inverts>;

public:
    using Problem = LuProblem;

    // The careful path borrows the tile's memory.
    static TileNeeds needs(const Problem &problem) {
        const int n = problem.n.bound, nrhs = problem.is_solved ? 0 : problem.nrhs.bound;
        if (n > most_tile_rows<T> || nrhs > MAX_VARYING_SIZE)
            return no_tile;
        return {std::max(Lu::shared_bytes(n, nrhs), cta_header_bytes + careful_lu_bytes(n)),
                inverts || problem.is_solved ? 1 : tuning::fewest_gesv_tiles(nrhs),
                std::max(warps_for_solving(nrhs), tuning::fewest_lu_warps<T>(n))};
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t block = block_in(problem.batch, cta);
        expect_later_blocks(problem.batch, block, problem.a, problem.b);
        // The factors are made again once the careful path has read A. The vote keeps the compiler from
        // copying the loop.
        SHOAL_NO_UNROLL
        for (bool is_solved = false;; is_solved = warp_any(true)) {
            const int n = extent_at(problem.n, block);
            const Matrix<T> b = result_at<T>(problem, block, n, inverts);
            const LuPart<T> part(problem, block);
            Matrix<T> carried = b;
            carried.columns = inverts || is_solved || problem.is_solved ? 0 : b.columns;
            const Lu lu(n, carried.columns);
            const bool is_doubted = sync_cta_any(lu.factor(part.a, carried) && !is_solved);
            const int first_zero = first_zero_in_tile(), verdict = is_doubted ? lu.look_again(part.a) : 0;
            if (settles(verdict, part.info)) {
                report(problem, block, part, verdict, is_solved);
                if constexpr (inverts)
                    lu.store_inverse(b);
                else
                    store_and_solve(lu, part, problem.keeps_factors, carried);
                return;
            }
            solve_lu_by_cta({part.a, b, part.info, first_zero, inverts},
                            shared_memory<char>() + cta_header_bytes);
            if (inverts || !problem.keeps_factors)
                return;
        }
    }

private:
    static SHOAL_DEVICE void report(const Problem &problem, int64_t block, const LuPart<T> &part, int verdict,
                                    bool is_solved) {
        if (thread_index() == 0 && !is_solved)
            part.report(verdict);
        if (thread_index() == 0 && !inverts && problem.is_solved)
            problem.is_solved[block] = is_solved;
    }

    static SHOAL_DEVICE void store_and_solve(const Lu &lu, const LuPart<T> &part, bool keeps_factors,
                                             const Matrix<T> &b) {
        if (part.pivots)
            lu.store_pivots(part.pivots);
        Matrix<T> factors = part.a;
        factors.columns = keeps_factors ? factors.columns : 0;
        lu.store_factors_and_solve(factors, b);
    }
};

} // namespace shoal
