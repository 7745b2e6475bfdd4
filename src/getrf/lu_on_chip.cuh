// getrf, gesv and geinv of a block that one CTA holds whole, and so reads once and writes once.
#pragma once

#include "getrf/getrf_tuning.cuh"
#include "getrf/lu_careful.h"
#include "getrf/tile_lu.cuh"

namespace shoal {

template <class T, LuJob Job> class LuOnChip : public TileKernel<T> {
public:
    using Problem = LuProblem;

    // The careful path borrows the tile's memory.
    static TileNeeds needs(const Problem &problem) {
        const int m = problem.m.bound, n = problem.n.bound;
        if (m > most_tile_rows<T> || std::max(n, problem.nrhs.bound) > MAX_VARYING_SIZE)
            return no_tile;
        const int columns = n + problem.nrhs.bound;
        return {std::max(TileLu<T, Job>::shared_bytes(m, columns),
                                      Job == LuJob::factor ? 0 : cta_header_bytes + careful_lu_bytes(n)), 1, problem.nrhs.bound / (2 * panel_width)};
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t block = block_in(problem.batch, cta);
        expect_later_blocks(problem.batch, block, problem.a, problem.b);
        // The factors are made again once the careful path has read A. The vote keeps the compiler from
        // copying the loop.
        SHOAL_NO_UNROLL
        for (bool is_solved = false;; is_solved = warp_any(true)) {
            const Matrix<T> b = result_of(problem, block, is_solved);
            const LuPart<T> part(problem, block);
            const TileLu<T, Job> lu(part.a.rows, part.a.columns, inverts ? 0 : b.columns);
            const bool has_doubts = lu.factor(part.a, b, problem.is_pivoted);
            if (Job == LuJob::factor || !sync_cta_any(has_doubts && !is_solved))
                return finish(problem, part, b, lu, is_solved);
            solve_lu_by_cta({part.a, b, part.info, first_zero_in_tile(), inverts}, shared_memory<char>() + cta_header_bytes);
            if (inverts || !problem.keeps_factors)
                return;
        }
    }

private:
    static constexpr bool inverts = Job == LuJob::invert;

    static SHOAL_DEVICE Matrix<T> result_of(const Problem &problem, int64_t block, bool is_solved) {
        if (Job == LuJob::factor)
            return {};
        const int n = extent_at(problem.n, block);
        return matrix_at<T>(problem.b, block, n, inverts ? n : is_solved ? 0 : extent_at(problem.nrhs, block));
    }

    static SHOAL_DEVICE void finish(const Problem &problem, const LuPart<T> &part, const Matrix<T> &b,
                                    const TileLu<T, Job> &lu, bool is_solved) {
        if (thread_index() == 0 && !is_solved)
            part.report(first_zero_in_tile());
        if (inverts)
            return lu.store_inverse(b);
        if (part.pivots)
            lu.store_pivots(part.pivots);
        Matrix<T> factors = part.a;
        factors.columns = problem.keeps_factors ? factors.columns : 0;
        if constexpr (Job == LuJob::factor)
            lu.store_factors(factors);
        else
            lu.store_factors_and_solve(factors, b);
    }
};

} // namespace shoal
