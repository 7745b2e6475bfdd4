// Determinants of small blocks in registers. shoal/device/detail/determinant.cuh has the algorithms. A block
// below the bound goes on with the identity, and one that is doubted is only listed.
#pragma once

#include "cuda/warp_tile.cuh"
#include "gedet/gedet_round.cuh"
#include <shoal/device/detail/determinant.cuh>

namespace shoal {

template <class T>
SHOAL_DEVICE void store_or_list(const GedetRound &round, int64_t block, const PivotProduct<T> &product) {
    if (product.is_doubted)
        round.doubted.add(round.batch, block);
    else
        store_determinant(&round, block, product.fraction, product.exponent);
}

// A thread for each block. The warp moves its 32 blocks through shared memory, so that it reads and writes
// whole sectors. Only the class that takes lists serves more than its own size.
template <class T, class Tuning, bool Inverts>
struct GedetInThread : GroupKernel<1, Tuning::warps>,
                       std::conditional_t<Tuning::takes_lists, TakesLists, Tuning> {
    using Problem = GedetRound;
    static constexpr int N = Tuning::size;
    using Tile = typename TileFor<T, N, N, 1, 1>::type;
    static constexpr size_t shared_bytes = Tuning::warps * sizeof(Tile);

    static SHOAL_DEVICE void run(const Problem &round, int64_t cta) {
        const auto group =
            GedetInThread::group_of(cta, Tuning::takes_lists ? round.batch : all_blocks(round.batch.count));
        if (warp_any(group.warp_is_idle))
            return;
        const int n = Tuning::takes_lists ? extent_at(round.n, group.block) : N;
        Tile &tile = shared_memory<Tile>()[warp_index()];
        // Its address is asked for now, so that it arrives with A's.
        [[maybe_unused]] Matrix<T> inverse =
            matrix_at<T>(Inverts ? round.inverse : round.a, group.block, n, n);
        tile.attach(group, matrix_at<T>(round.a, group.block, n, n));
        sync_warp();
        tile.start_load(0, 0, Steps(round.a));
        wait_for_tiles();
        const TinyElimination<T, N, Inverts> block(
            [&](int i, int j) { return i == j && i >= n ? T(1) : tile(group.slot, i, j); });
        if constexpr (Inverts) {
            block.store_inverse([&](int i, int j, T value) { tile(group.slot, i, j) = value; });
            inverse.rows = block.product.is_doubted ? 0 : n;
            tile.attach(group, inverse);
            sync_warp();
            tile.store(0, 0, Steps(round.inverse));
            if (group.may_store && round.info)
                round.info[group.block] = 0;
        }
        if (!group.may_store)
            return;
        if (!Inverts || block.product.is_doubted)
            store_or_list(round, group.block, block.product);
        else if (round.det)
            round.det[group.block] = times_power_of_two(block.product.fraction, block.product.exponent);
    }
};

// A lane for each row.
template <class T, class Tuning>
struct GedetInLanes : GroupKernel<Tuning::size, Tuning::warps, Tuning::resident_warps>, TakesLists {
    using Problem = GedetRound;

    static SHOAL_DEVICE void run(const Problem &round, int64_t cta) {
        const auto group = GedetInLanes::group_of(cta, round.batch);
        if (warp_any(group.warp_is_idle))
            return;
        const Matrix<T> a = round.square_at<T>(round.a, group.block);
        const int order = round.n.bound, margin = Tuning::size - order;
        const Corner<T> row(a, group.lane, -margin);
        const int columns = group.lane < a.rows ? a.columns : 0,
                  lone_one = columns == 0 && group.lane < order ? group.lane : order;
        const PivotProduct<T> product =
            determinant_in_lanes<T, Tuning::size>(group, order, [&](int /*i*/, int j) {
                return j == lone_one ? T(1) : row.load_if(is_within(j, columns), 0, j + margin);
            });
        if (group.may_store && group.lane == 0)
            store_or_list(round, group.block, product);
    }
};

} // namespace shoal
