// Larger products on the FP64 tensor cores, a CTA for each tile of C.
//
// Slices of A and B pass through a ring of stages in shared memory, so that several are on their way while
// one is multiplied. Other CTAs keep the tensor cores busy while this one starts, stores or waits.
#pragma once

#include "gemm/staged_tile.cuh"

namespace shoal {

template <class T, class Tuning, class Kind = Product<T>> struct GemmStaged : StagedTile<T, Tuning, Kind> {
    using Problem = typename Kind::Problem;
    using Base = StagedTile<T, Tuning, Kind>;
    using Base::depth, Base::stages;
    using typename Base::Stage, typename Base::Tiles;

    static constexpr size_t shared_bytes = stages * sizeof(Stage);

    static size_t shared_bytes_for(const Problem &problem) {
        return sizeof(Stage) * static_cast<size_t>(std::clamp<int64_t>(
                                   divide_rounding_up(int64_t{problem.k.bound}, depth), 1, stages));
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t tile = 0;
        Kind product(problem, block_in(problem.batch, divide(cta, Tiles::per_block(problem), tile)));
        if (!Tiles::narrow(problem, tile, product))
            return;
        WarpSums<T, Tuning> sums(warp_index() % Tuning::warps_down, warp_index() / Tuning::warps_down);
        with_orientations<Tuning::knows_orientations>(problem, [&](auto left, auto right) {
            accumulate(product, typename Base::template Feed<left.value, right.value>(product), sums);
        });
        sums.store(product);
    }

private:
    template <class Feed>
    static SHOAL_DEVICE void accumulate(const Kind &product, Feed feed, WarpSums<T, Tuning> &sums) {
        Stage *const ring = shared_memory<Stage>();
        const bool has_entries = sums.has_entries(product);
        int filled = 0;
        SHOAL_NO_UNROLL
        for (int terms = product.a.columns, turn = 0; terms > (1 - stages) * depth; terms -= depth, turn++) {
            const bool is_primed = turn >= stages - 1;
            if (is_primed) {
                wait_for_copy_groups<stages - 2>();
                sync_cta();
            }
            if (terms > 0)
                feed.start_next(ring[filled], terms);
            close_copy_group();
            filled = filled + 1 < stages ? filled + 1 : 0;
            if (is_primed && has_entries)
                sums.add(product, feed, ring[filled]);
        }
    }
};

} // namespace shoal
