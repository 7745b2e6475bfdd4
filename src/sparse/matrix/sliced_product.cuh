// The product of ELL, SELL-P or DIA and any number of vectors. A thread takes a row, and a warp a slice.
#pragma once

#include "cuda/launch.cuh"
#include "sparse/matrix/products.h"
#include "sparse/results.h"

namespace shoal {

template <class T, class Tuning>
struct SlicedProduct : GroupKernel<warp_size, Tuning::warps, Tuning::resident_warps> {
    using Problem = sliced_product;
    static constexpr int Terms = Tuning::terms, Vectors = Tuning::vectors;

    // Neighbouring warps take the same slice with other vectors, and find it in a cache.
    static SHOAL_HOST_DEVICE int panels(const Problem &problem) {
        return Vectors == 1 ? 1 : divide_rounding_up(problem.vectors.count, Vectors);
    }

    // The padding of DIA has a column, but its zeros are skipped all the same.
    static SHOAL_DEVICE void add_slots(const Problem &problem, int64_t row, const T *x, int vectors,
                                       T (&sums)[Vectors]) {
        const sliced_view &matrix = problem.matrix;
        const row_slots slots = slots_of_row(&matrix, row);
        const T *values = static_cast<const T *>(matrix.values) + slots.first;
        const int *columns = matrix.column ? matrix.column + slots.first : matrix.offset;
        const unsigned stride = static_cast<unsigned>(slots.stride), column_step = matrix.column ? stride : 1;
        SHOAL_NO_UNROLL
        for (int rest = slots.count; rest > 0; rest -= Terms) {
            int column[Terms];
            T value[Terms], factor[Terms][Vectors];
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++, columns = settled(columns + column_step))
                column[t] = t < rest ? load_input(columns) : PADDING;
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++, values = settled(values + stride))
                value[t] = t < rest ? load_once(values) : T(0);
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++) {
                const int own =
                    matrix.column || t >= rest ? column[t] : column_on_diagonal(&matrix, row, column[t]);
                SHOAL_UNROLL
                for (int v = 0; v < Vectors; v++)
                    factor[t][v] = own != PADDING && v < vectors
                                       ? load_input(x + int64_t{v} * problem.vectors.ldx + own)
                                       : T(0);
            }
            SHOAL_UNROLL
            for (int f = 0; f < Terms * Vectors; f++)
                if (matrix.column || value[f / Vectors] != T(0))
                    sums[f % Vectors] =
                        multiply_add(value[f / Vectors], factor[f / Vectors][f % Vectors], sums[f % Vectors]);
        }
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const product_vectors &vectors = problem.vectors;
        int64_t panel = 0;
        const auto group =
            SlicedProduct::group_of(cta, all_blocks(slices_of(problem.matrix.rows)), panels(problem), panel);
        if (!group.may_store || is_halted(vectors))
            return;
        const int64_t row = group.block * ROWS_IN_SLICE + lane_index(), first = panel * Vectors;
        const int rest = Vectors == 1 ? 1 : vectors.count - static_cast<int>(first);
        T sums[Vectors] = {};
        add_slots(problem, row, static_cast<const T *>(vectors.x) + first * vectors.ldx, rest, sums);
        SHOAL_UNROLL
        for (int v = 0; v < Vectors; v++)
            if (row < problem.matrix.rows && v < rest)
                put_result(&vectors, row, first + v, sums[v]);
        if (Vectors == 1 && vectors.dots)
            put_dot(vectors, group.block, row < problem.matrix.rows ? dot_term(vectors, row, sums[0]) : 0);
    }
};

} // namespace shoal
