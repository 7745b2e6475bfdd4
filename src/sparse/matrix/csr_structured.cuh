// The product of a structured CSR matrix and several vectors.
//
// Its rows follow each other so closely that what a warp gathers from a vector is a few runs. So X needs no
// interleaved copy. Neighbouring warps take the same rows with other vectors, and find them in a cache.
#pragma once

#include "cuda/launch.cuh"
#include "sparse/matrix/products.h"
#include "sparse/results.h"

namespace shoal {

template <class T, class Tuning>
struct StructuredCsr : GroupKernel<warp_size, Tuning::warps, Tuning::resident_warps> {
    using Problem = sparse_product;
    static constexpr int Lanes = Tuning::lanes, Terms = Tuning::terms, Vectors = Tuning::vectors;
    static constexpr int rows_per_warp = warp_size / Lanes;

    static SHOAL_HOST_DEVICE int panels(const Problem &problem) {
        return divide_rounding_up(problem.vectors.count, Vectors);
    }

    // Every Lanes-th of `length` entries from `first` on, times `count` vectors or more.
    static SHOAL_DEVICE void add_entries(const Problem &problem, int64_t first, int length, const T *x,
                                         int count, T (&sums)[Vectors]) {
        constexpr int stride = Lanes * Terms;
        const int *columns = problem.matrix.column + first;
        const T *values = static_cast<const T *>(problem.matrix.values) + first;
        SHOAL_NO_UNROLL
        for (; length > 0; length -= stride, columns += stride, values += stride) {
            int column[Terms];
            T value[Terms], factor[Terms][Vectors];
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++) {
                column[t] = t * Lanes < length ? load_input(columns + int64_t{t} * Lanes) : 0;
                value[t] = t * Lanes < length ? load_input(values + int64_t{t} * Lanes) : T(0);
            }
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++) {
                const T *own = settled(x + column[t]);
                SHOAL_UNROLL
                for (int v = 0; v < Vectors; v++, own = settled(own + problem.vectors.ldx))
                    factor[t][v] = t * Lanes < length && v < count ? load_input(own) : T(0);
            }
            SHOAL_UNROLL
            for (int f = 0; f < Terms * Vectors; f++)
                sums[f % Vectors] =
                    multiply_add(value[f / Vectors], factor[f / Vectors][f % Vectors], sums[f % Vectors]);
        }
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const sparse_view &matrix = problem.matrix;
        const product_vectors &vectors = problem.vectors;
        int64_t panel = 0;
        const int64_t row =
            divide(cta * Tuning::warps + warp_index(), panels(problem), panel) * rows_per_warp +
            lane_index() / Lanes;
        const int lane = lane_index() % Lanes, first_vector = static_cast<int>(panel) * Vectors,
                  count = vectors.count - first_vector;
        const int64_t first = start_of(&matrix, smaller<int64_t>(row, matrix.rows)) + lane,
                      end = start_of(&matrix, smaller<int64_t>(row + 1, matrix.rows));
        T sums[Vectors] = {};
        add_entries(problem, first, static_cast<int>(end - first),
                    static_cast<const T *>(vectors.x) + int64_t{first_vector} * vectors.ldx - matrix.base,
                    count, sums);
        SHOAL_UNROLL
        for (int v = 0; v < Vectors; v++) {
            const T sum = sum_over_lanes<Lanes>(sums[v]);
            if (row < matrix.rows && v < count && v % Lanes == lane)
                put_result(&vectors, row, first_vector + v, sum);
        }
    }
};

} // namespace shoal
