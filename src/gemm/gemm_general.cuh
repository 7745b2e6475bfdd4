// Products of any size without tensor cores.
//
// A CTA takes a 64 x 64 tile of C and each thread 4 x 4 entries of it, spaced so that a half warp writes 16
// neighbours. Slices of A and B pass through shared memory, fetched along whichever direction is contiguous.
#pragma once

#include "gemm/product.cuh"

namespace shoal {

template <class T> struct GemmGeneral {
    using Problem = gemm_problem;
    static constexpr int tile_size = 64, depth = 16, side = 16, share = tile_size / side;
    static constexpr int threads = side * side, resident_ctas = 0, tiles_per_cta = 1;

    using Slice = T[depth][tile_size + 1];
    static constexpr size_t shared_bytes = 2 * sizeof(Slice);

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const TilePlace<tile_size> place(problem, cta);
        Product<T> product(problem, place.block);
        product.start_at(place.row, place.column);
        Slice &a = shared_memory<Slice>()[0], &b = shared_memory<Slice>()[1];
        const int row = thread_index() % side, column = thread_index() / side;

        T sums[share][share] = {};
        for (; product.a.columns > 0; product.advance(depth)) {
            start_fetch(a, product.a);
            start_fetch(b, product.b.transposed());
            wait_for_copies();
            sync_cta();
            SHOAL_UNROLL
            for (int l = 0; l < depth; l++) {
                SHOAL_UNROLL
                for (int j = 0; j < share; j++) {
                    SHOAL_UNROLL
                    for (int i = 0; i < share; i++)
                        sums[j][i] = multiply_add(conjugate_if(product.conjugates_a, a[l][row + i * side]),
                                                  conjugate_if(product.conjugates_b, b[l][column + j * side]),
                                                  sums[j][i]);
                }
            }
            sync_cta();
        }
        product.store(
            sums, row, column, [](int i) { return i * side; }, [](int j) { return j * side; });
    }

private:
    // slice[l][i] = source(i, l)
    static SHOAL_DEVICE void start_fetch(Slice &slice, const Matrix<const T> &source) {
        SHOAL_UNROLL
        for (int done = 0; done < tile_size * depth; done += threads) {
            const int index = done + thread_index();
            const int i = source.row_step == 1 ? index % tile_size : index / depth;
            const int l = source.row_step == 1 ? index / tile_size : index % depth;
            copy_or_zero_async(&slice[l][i], source.address(i, l), source.contains(i, l));
        }
    }
};

} // namespace shoal
