// Small products without tensor cores.
//
// A group of lanes takes one product, and each lane keeps whole rows of A in registers, so reads of A and
// writes of C run down columns. All lanes need all of B. A tiny B they read straight from the cache; a larger
// one is staged in shared memory and read 16 bytes at a time.
#pragma once

#include "core/warp_tile.cuh"
#include "gemm/product.cuh"

namespace shoal {

template <class T, class Tuning> struct GemmByRows : GroupKernel<Tuning::lanes, Tuning::warps> {
    using Problem = gemm_problem;
    static constexpr int N = Tuning::size, Lanes = Tuning::lanes, R = divide_rounding_up(N, Lanes);
    static constexpr int packet_size = 16 / sizeof(T), packets = divide_rounding_up(N, packet_size);
    static constexpr int columns_at_once = !Tuning::staged ? N : N % 4 == 0 ? 4 : N % 2 == 0 ? 2 : 1;

    struct alignas(16) Packet {
        T entries[packet_size];
    };

    // Odd numbers of packets between columns and between blocks spread both over the banks.
    static constexpr int ld = (packets | 1) * packet_size, pitch = (((packets | 1) * N) | 1) * packet_size;
    using Tile = WarpTile<T, N, N, warp_size / Lanes, ld, pitch>;
    static constexpr size_t shared_bytes = Tuning::staged ? Tuning::warps * sizeof(Tile) : 0;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const auto group = GemmByRows::group_of(cta, problem.batch);
        if (group.warp_is_idle)
            return;
        Product<T> product(problem, group.block);
        product.c.rows = group.may_store ? product.c.rows : 0;
        Tile &tile = shared_memory<Tile>()[Tuning::staged ? warp_index() : 0];
        if constexpr (Tuning::staged) {
            const bool is_plain = problem.transb == SHOAL_NO_TRANS;
            tile.attach(group, is_plain ? product.b : product.b.transposed());
            sync_warp();
            is_plain ? tile.start_load(0) : tile.start_load_transposed();
        }
        const Corner<const T> a(product.a, group.lane, 0), b(product.b, 0, 0);
        T rows[R][N];
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            SHOAL_UNROLL
            for (int l = 0; l < N; l++)
                rows[r][l] = conjugate_if(product.conjugates_a, a.value_or_zero(r * Lanes, l));
        }
        if constexpr (Tuning::staged)
            wait_for_tiles();

        SHOAL_NO_UNROLL
        for (int first = 0; first < (Tuning::staged ? problem.n.bound : 1); first += columns_at_once) {
            T sums[columns_at_once][R] = {};
            SHOAL_UNROLL
            for (int j = 0; j < columns_at_once; j++) {
                Packet packet = {};
                SHOAL_UNROLL
                for (int l = 0; l < N; l++) {
                    if (Tuning::staged && l % packet_size == 0)
                        packet = *reinterpret_cast<const Packet *>(&tile(group.slot, l, first + j));
                    const T right =
                        conjugate_if(product.conjugates_b, Tuning::staged ? packet.entries[l % packet_size]
                                                                          : b.value_or_zero(l, j));
                    SHOAL_UNROLL
                    for (int r = 0; r < R; r++)
                        sums[j][r] = multiply_add(rows[r][l], right, sums[j][r]);
                }
            }
            product.store(
                sums, group.lane, first, [](int r) { return r * Lanes; }, [](int j) { return j; });
        }
    }
};

} // namespace shoal
