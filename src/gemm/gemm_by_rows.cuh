// Small products without tensor cores.
//
// A group of lanes takes one product, and each lane keeps whole rows of A in registers, so reads of A and
// writes of C run down columns. All lanes need all of B. A tiny B they read straight from the cache; a larger
// one is staged in shared memory and read 16 bytes at a time. A transposed A is then staged too.
#pragma once

#include "cuda/warp_tile.cuh"
#include "gemm/product.cuh"

namespace shoal {

template <class T, class Tuning> struct GemmByRows : TakesLists, GroupKernel<Tuning::lanes, Tuning::warps> {
    using Problem = gemm_problem;
    static constexpr int N = Tuning::size, Lanes = Tuning::lanes, R = divide_rounding_up(N, Lanes);
    static constexpr int packet_size = Packet<T>::size;
    static constexpr int columns_at_once = !Tuning::staged ? N : N % 4 == 0 ? 4 : N % 2 == 0 ? 2 : 1;

    static constexpr int ld = packet_ld<T>(N);
    using Tile = WarpTile<T, N, N, warp_size / Lanes, ld, packet_ld<T>(ld *N)>;
    using LeftTile = WarpTile<T, N, N, warp_size / Lanes, (N | 1), (N * (N | 1)) | 1>;
    static constexpr size_t tiles_bytes = Tuning::staged ? Tuning::warps * sizeof(Tile) : 0;
    static constexpr bool may_stage_a = Tuning::staged && N > 8;
    static constexpr size_t shared_bytes = tiles_bytes + (may_stage_a ? Tuning::warps * sizeof(LeftTile) : 0);

    static size_t shared_bytes_for(const Problem &problem) {
        return problem.transa == SHOAL_NO_TRANS ? tiles_bytes : shared_bytes;
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const auto group = GemmByRows::group_of(cta, problem.batch);
        if (group.warp_is_idle)
            return;
        Product<T> product(problem, group.block);
        product.take_steps(problem);
        // As in Tiling::narrow. Only the rows of A can lie outside the block, if C has no columns.
        product.a.rows = product.c.columns > 0 ? product.a.rows : 0;
        product.c.rows = group.may_store ? product.c.rows : 0;
        Tile &tile = shared_memory<Tile>()[Tuning::staged ? warp_index() : 0];
        if constexpr (Tuning::staged) {
            const bool is_plain = problem.transb == SHOAL_NO_TRANS;
            tile.attach(group, is_plain ? product.b : product.b.transposed());
            sync_warp();
            is_plain ? tile.start_load(0, 0, Steps(problem.b)) : tile.start_load_transposed(Steps(problem.b));
        }
        // a conj(b) is conj(conj(a) b), which keeps conjugation out of the inner loop.
        T rows[R][N];
        const auto fill_rows = [&](auto entry) {
            SHOAL_UNROLL
            for (int r = 0; r < R; r++) {
                SHOAL_UNROLL
                for (int l = 0; l < N; l++)
                    rows[r][l] =
                        conjugate_if(product.conjugates_a != product.conjugates_b, entry(r * Lanes, l));
            }
        };
        const Corner<const T> a(product.a, group.lane, 0), b(product.b, 0, 0);
        if (may_stage_a && problem.transa != SHOAL_NO_TRANS && problem.a.row_step == 0) {
            LeftTile &left = reinterpret_cast<LeftTile *>(shared_memory<char>() + tiles_bytes)[warp_index()];
            left.attach(group, product.a.transposed());
            sync_warp();
            left.start_load(0, 0);
            wait_for_tiles();
            fill_rows([&](int row, int l) { return left(group.slot, l, smaller(group.lane + row, N - 1)); });
        } else {
            fill_rows([&](int row, int l) { return a.value_or_zero(row, l); });
            if constexpr (Tuning::staged)
                wait_for_tiles();
        }

        SHOAL_NO_UNROLL
        for (int first = 0; first < (Tuning::staged ? problem.n.bound : 1); first += columns_at_once) {
            T sums[columns_at_once][R] = {};
            SHOAL_UNROLL
            for (int j = 0; j < columns_at_once; j++) {
                Packet<T> packet = {};
                SHOAL_UNROLL
                for (int l = 0; l < N; l++) {
                    if (Tuning::staged && l % packet_size == 0)
                        packet = Packet<T>::at(tile(group.slot, l, first + j));
                    const T right = Tuning::staged ? packet.entries[l % packet_size] : b.value_or_zero(l, j);
                    SHOAL_UNROLL
                    for (int r = 0; r < R; r++)
                        sums[j][r] = multiply_add(rows[r][l], right, sums[j][r]);
                }
                SHOAL_UNROLL
                for (int r = 0; r < R; r++)
                    sums[j][r] = conjugate_if(product.conjugates_b, sums[j][r]);
            }
            product.store(
                product.c, sums, group.lane, first, [](int r) { return r * Lanes; }, [](int j) { return j; });
        }
    }
};

} // namespace shoal
