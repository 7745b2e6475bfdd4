// Products with several vectors on tensor cores.
//
// They form the transpose, 16 vectors by 8 rows of Y at a time, since that wastes the least on low blocks.
// With g = lane / 4 and t = lane % 4, a lane gives rows t of X and entries (g, t) of A. It gets the sums of
// rows 2t and 2t + 1 for two vectors: the two whose rows of X it gave.
#pragma once

#include "cuda/fragments.cuh"
#include "cuda/launch.cuh"

#include <shoal/device/detail/complex_mma.cuh>

namespace shoal {

// The type of the sums. The FP64 tensor cores serve single precision too, where they are fast.
template <class T> using TileSum = Multiplied<T, compiles_for_fast_mma>;

// Four terms of each sum.
template <class S> SHOAL_DEVICE void add_tile_product(S (&sums)[4], S x0, S x1, S entry) {
    if constexpr (compiles_for_fast_mma) {
        mma_16x8x4(sums[0], sums[1], sums[2], sums[3], x0, x1, entry);
    } else {
        SHOAL_UNROLL
        for (int k = 0; k < 4; k++) {
            const S left[2] = {shuffle(x0, k, 4), shuffle(x1, k, 4)};
            const S right[2] = {shuffle(entry, lane_index() % 4 * 8 + k),
                                shuffle(entry, lane_index() % 4 * 8 + 4 + k)};
            SHOAL_UNROLL
            for (int i = 0; i < 4; i++)
                sums[i] = multiply_add(left[i / 2], right[i % 2], sums[i]);
        }
    }
}

// Eight terms of each, for entries with at most 11 bits. X goes in two parts, and so keeps 21.
SHOAL_DEVICE void add_short_product(float &s0, float &s1, float &s2, float &s3, const float (&x)[4],
                                    const float (&entries)[2]) {
    float leading[4], rest[4];
    SHOAL_UNROLL
    for (int i = 0; i < 4; i++)
        leading[i] = bits_as<float>(bits_as<unsigned>(x[i]) & ~0x1fffU), rest[i] = x[i] - leading[i];
    mma_16x8x8_in_11_bits(s0, s1, s2, s3, rest, entries);
    mma_16x8x8_in_11_bits(s0, s1, s2, s3, leading, entries);
}

SHOAL_DEVICE void add_short_product(Complex<float> &s0, Complex<float> &s1, Complex<float> &s2,
                                    Complex<float> &s3, const Complex<float> (&x)[4],
                                    const Complex<float> (&entries)[2]) {
    const float re[4] = {x[0].re, x[1].re, x[2].re, x[3].re}, im[4] = {x[0].im, x[1].im, x[2].im, x[3].im};
    add_short_product(s0.re, s1.re, s2.re, s3.re, re, {entries[0].re, entries[1].re});
    add_short_product(s0.im, s1.im, s2.im, s3.im, re, {entries[0].im, entries[1].im});
    add_short_product(s0.re, s1.re, s2.re, s3.re, im, {-entries[0].im, -entries[1].im});
    add_short_product(s0.im, s1.im, s2.im, s3.im, im, {entries[0].re, entries[1].re});
}

// A CTA's sums on their way to Y, 16 vectors at a time. Short runs of stores are slow, so they cross in
// shared memory, and each warp then stores along a vector.
template <class T, int Warps, int Rows> struct SumExchange {
    static constexpr int ld = Warps * Rows + 1;
    static constexpr size_t shared_bytes = sizeof(T) * 16 * ld;

    // A warp's rows, of which it has `height`, start at `first` among the CTA's.
    template <class S, int Down>
    static SHOAL_DEVICE void give(const S (&sums)[Down][4], int first, int height) {
        SHOAL_UNROLL
        for (int f = 0; f < 4 * Down; f++) {
            const int row = f / 4 * 8 + lane_index() % 4 * 2 + f % 2;
            if (row < height)
                shared_memory<T>()[(lane_index() / 4 + f % 4 / 2 * 8) * ld + first + row] =
                    converted<T>(sums[f / 4][f % 4]);
        }
    }

    static SHOAL_DEVICE T sum_at(int row, int vector) { return shared_memory<T>()[vector * ld + row]; }
};

} // namespace shoal
