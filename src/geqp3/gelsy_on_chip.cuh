// gelsy's fast way for a block that one CTA holds whole. The right-hand sides are further columns of its
// tile, and nothing leaves the chip until the rank is known to be full.
#pragma once

#include "geqp3/full_rank.cuh"
#include "geqrf/tile_qr.cuh"

namespace shoal {

template <class T> struct GelsyOnChip : TileKernel<T> {
    using Problem = GelsyRound;

    // Two probes follow the tile.
    static TileNeeds needs(const PivotedProblem &problem) {
        const int m = problem.m.bound, n = problem.n.bound, nrhs = problem.nrhs.bound;
        if (m > most_tile_rows<T> || nrhs > tuning::most_sides_through_geqrf)
            return no_tile;
        return {TileQr<T>::shared_bytes(m, n + nrhs) + sizeof(T) * 2 * static_cast<size_t>(n),
                tuning::fewest_gelsy_tiles};
    }

    static SHOAL_DEVICE void run(const Problem &round, int64_t cta) {
        const int64_t block = block_in(round.batch, cta);
        expect_later_blocks(round.batch, block, round.a, round.b);
        const int m = extent_at(round.m, block), n = extent_at(round.n, block),
                  nrhs = extent_at(round.nrhs, block);
        const bool is_sure = n > 0 && n <= m && nrhs > 0 &&
                             solve(matrix_at<T>(round.a, block, m, n), matrix_at<T>(round.b, block, m, nrhs),
                                   tolerance_or_default<T>(bits_as<Real<T>>(round.tolerance), m, n));
        if (thread_index() == 0)
            report_full_rank(round, block, is_sure);
    }

private:
    static SHOAL_DEVICE bool solve(Matrix<T> a, Matrix<T> b, Real<T> tolerance) {
        const int m = a.rows, n = a.columns;
        const TileQr<T> qr(shared_memory<char>(), m, n + b.columns);
        T *const probes = qr.tile.at(0, qr.tile.columns);
        qr.tile.start_load(0, a), qr.tile.start_load(n, b);
        wait_for_copies();
        sync_cta();
        bool is_sure = true;
        SHOAL_NO_UNROLL
        for (int j = n + warp_index(); j < qr.tile.columns; j += cta_threads() / warp_size) {
            int bits = 0;
            SHOAL_NO_UNROLL
            for (int i = lane_index(); i < m; i += warp_size)
                bits = larger(bits, right_side_bits(*qr.tile.at(i, j)));
            is_sure &= is_ordinary_right_side(warp_max(bits));
        }
        sync_cta();
        qr.factor(m, n, qr.tile.columns, probes);
        SHOAL_NO_UNROLL
        for (int j = n; warp_uniform(warp_index()) == 0 && j < qr.tile.columns; j++)
            is_sure &= solve_if_full_rank(LaneTeam<warp_size>(), qr.tile.view(n, 0, n), n, qr.tile.at(0, j),
                                          probes, tolerance);
        if (sync_cta_any(!is_sure))
            return false;
        a.rows = b.rows = n;
        qr.tile.store(0, a, WarpShare::of_cta()), qr.tile.store(n, b, WarpShare::of_cta());
        return true;
    }
};

} // namespace shoal
