// Products on the FP64 tensor cores.
//
// A warp takes one square tile of C, which for a small product is all of it. Fragments of A and B go from
// global memory straight to the registers that the instruction reads, in runs of 32 or 64 bytes for any
// transpose, and all loads for `depth` terms are issued before the first product.
#pragma once

#include "gemm/product.cuh"

namespace shoal {

template <class Tuning> struct GemmByMma : GroupKernel<warp_size, Tuning::warps, Tuning::resident_warps> {
    using Problem = gemm_problem;
    static constexpr int tile_size = Tuning::size, fragments = tile_size / 8, slices = Tuning::depth / 4;
    static constexpr int tiles_per_cta = Tuning::warps;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const TilePlace<tile_size> place(problem, cta * Tuning::warps + warp_index());
        if (place.block >= problem.batch)
            return;
        Product<double> product(problem, place.block);
        product.start_at(place.row, place.column);
        const int g = lane_index() / 4, t = lane_index() % 4;

        double sums[2 * fragments][fragments] = {};
        SHOAL_NO_UNROLL
        for (; product.a.columns > 0; product.advance(Tuning::depth)) {
            const Corner<const double> left(product.a, g, t), right(product.b, t, g);
            double a[slices][fragments], b[slices][fragments];
            SHOAL_UNROLL
            for (int s = 0; s < slices; s++) {
                SHOAL_UNROLL
                for (int f = 0; f < fragments; f++) {
                    a[s][f] = left.value_or_zero(8 * f, 4 * s);
                    b[s][f] = right.value_or_zero(4 * s, 8 * f);
                }
            }
            SHOAL_UNROLL
            for (int s = 0; s < slices; s++) {
                SHOAL_UNROLL
                for (int j = 0; j < fragments; j++) {
                    SHOAL_UNROLL
                    for (int i = 0; i < fragments; i++)
                        mma_8x8x4(sums[2 * j][i], sums[2 * j + 1][i], a[s][i], b[s][j]);
                }
            }
        }
        product.store(
            sums, g, 2 * t, [](int i) { return 8 * i; }, [](int j) { return j / 2 * 8 + j % 2; });
    }
};

} // namespace shoal
