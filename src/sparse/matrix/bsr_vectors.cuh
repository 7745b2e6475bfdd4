// The product of a BSR matrix and several vectors.
//
// A row of blocks is one wide matrix. A warp takes a band of its rows, four columns at a time, straight from
// memory to the tensor cores. Those four may lie in different blocks, so no block size leaves gaps.
#pragma once

#include "sparse/matrix/products.h"
#include "sparse/matrix/vector_tiles.cuh"
#include "sparse/results.h"

namespace shoal {

template <class T, class Tuning>
struct BsrWithVectors : GroupKernel<warp_size, Tuning::warps, Tuning::resident_warps> {
    static constexpr int Rows = Tuning::rows, Vectors = Tuning::vectors, Terms = Tuning::terms;
    static constexpr int Down = Rows / 8, Across = Vectors / 8;
    using Sum = TileSum<T>;
    using Sums = Sum[Across / 2][Down][4];

    struct Problem : sparse_product {
        int bands, panels;
        int blocks_per_step, columns_per_step; // four columns, as whole blocks and the rest

        explicit Problem(const sparse_product &product)
            : sparse_product(product), bands(divide_rounding_up(matrix.block_size, Rows)),
              panels(divide_rounding_up(vectors.count, Vectors)), blocks_per_step(4 / matrix.block_size),
              columns_per_step(4 % matrix.block_size) {}

        int64_t ctas_per_panel() const {
            return divide_rounding_up(int64_t{matrix.rows} * bands, Tuning::warps);
        }

        // Where a band starts among all rows, and the last one ends.
        SHOAL_DEVICE int top_of(int64_t band) const {
            int64_t within = 0;
            const int64_t block_row = divide(smaller(band, int64_t{matrix.rows} * bands), bands, within);
            return static_cast<int>(block_row * matrix.block_size + within * Rows);
        }
    };

    using Exchange = SumExchange<T, Tuning::warps, Rows>;
    static constexpr int units_per_cta = 1;
    static constexpr size_t shared_bytes = Tuning::is_staged ? Exchange::shared_bytes : 0;

    // The lane's first row within the blocks, and its first vector.
    static SHOAL_DEVICE void add_blocks(const Problem &problem, int64_t block_row, int row, int vector,
                                        Sums &sums) {
        const sparse_view &matrix = problem.matrix;
        const int side = matrix.block_size, area = side * side, t = lane_index() % 4;
        const int across = matrix.blocks_are_row_major ? 1 : side,
                  down = matrix.blocks_are_row_major ? side : 1;
        const int step = problem.blocks_per_step * area + problem.columns_per_step * across,
                  carry = area - side * across;
        const int64_t first = start_of(&matrix, block_row);
        const int skipped = t >= side;
        int j = t - skipped * side;
        int64_t rest = start_of(&matrix, block_row + 1) - first - skipped;
        const int *columns = matrix.column + first + skipped;
        const T *values =
            static_cast<const T *>(matrix.values) + (first + skipped) * area + (row * down + j * across);
        const T *x = static_cast<const T *>(problem.vectors.x) + int64_t{vector} * problem.vectors.ldx;
        SHOAL_NO_UNROLL
        while (warp_any(rest > 0)) {
            T entry[Terms][Down], factor[Terms][Across];
            const int near = static_cast<int>(smaller<int64_t>(rest, warp_size));
            int row_of_x[Terms], k = 0;
            SHOAL_UNROLL
            for (int term = 0; term < Terms; term++) {
                row_of_x[term] = k < near ? (load_input(columns + k) - matrix.base) * side + j : -1;
                SHOAL_UNROLL
                for (int i = 0; i < Down; i++)
                    entry[term][i] =
                        k < near && row + 8 * i < side ? load_once(values + int64_t{8} * i * down) : T(0);
                j += problem.columns_per_step;
                const bool wraps = j >= side;
                j -= wraps ? side : 0;
                k += problem.blocks_per_step + wraps;
                values = settled(values + (step + (wraps ? carry : 0)));
            }
            SHOAL_UNROLL
            for (int term = 0; term < Terms; term++) {
                const T *own = settled(x + row_of_x[term]);
                SHOAL_UNROLL
                for (int v = 0; v < Across; v++, own = settled(own + int64_t{8} * problem.vectors.ldx))
                    factor[term][v] = row_of_x[term] >= 0 && vector + 8 * v < problem.vectors.count
                                          ? load_input(own)
                                          : T(0);
            }
            SHOAL_UNROLL
            for (int f = 0; f < Terms * Across / 2 * Down; f++) {
                const int term = f / (Across / 2 * Down), pair = f / Down % (Across / 2), i = f % Down;
                add_tile_product(sums[pair][i], converted<Sum>(factor[term][2 * pair]),
                                 converted<Sum>(factor[term][2 * pair + 1]), converted<Sum>(entry[term][i]));
            }
            columns += k;
            rest -= k;
        }
    }

    static SHOAL_DEVICE void put_directly(const Problem &problem, int64_t block_row, int top,
                                          int first_vector, const Sums &sums) {
        const int side = problem.matrix.block_size;
        SHOAL_UNROLL
        for (int f = 0; f < Across / 2 * Down * 4; f++) {
            const int pair = f / 4 / Down, i = f / 4 % Down, row = top + 8 * i + lane_index() % 4 * 2 + f % 2,
                      vector = first_vector + 16 * pair + f % 4 / 2 * 8 + lane_index() / 4;
            if (row < side && vector < problem.vectors.count)
                put_result(&problem.vectors, block_row * side + row, vector,
                           converted<T>(sums[pair][i][f % 4]));
        }
    }

    // The whole CTA calls it.
    static SHOAL_DEVICE void put_staged(const Problem &problem, int64_t first_band, int64_t block_row,
                                        int top, int first_vector, const Sums &sums) {
        const int side = problem.matrix.block_size, first_row = problem.top_of(first_band),
                  rows = problem.top_of(first_band + Tuning::warps) - first_row;
        SHOAL_UNROLL
        for (int pair = 0; pair < Across / 2; pair++) {
            if (pair > 0)
                sync_cta();
            if (block_row < problem.matrix.rows)
                Exchange::give(sums[pair], static_cast<int>(block_row) * side + top - first_row, side - top);
            sync_cta();
            const int first = first_vector + 16 * pair;
            SHOAL_NO_UNROLL
            for (int v = warp_index(); v < smaller(problem.vectors.count - first, 16); v += Tuning::warps) {
                SHOAL_NO_UNROLL
                for (int row = lane_index(); row < rows; row += warp_size)
                    put_result(&problem.vectors, first_row + row, first + v, Exchange::sum_at(row, v));
            }
        }
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t panel = 0, band = 0;
        const int64_t first_band = divide(cta, problem.panels, panel) * Tuning::warps;
        const int64_t block_row = divide(first_band + warp_index(), problem.bands, band);
        const int g = lane_index() / 4, first_vector = static_cast<int>(panel) * Vectors,
                  top = static_cast<int>(band) * Rows;
        Sums sums = {};
        if (block_row < problem.matrix.rows)
            add_blocks(problem, block_row, top + g, first_vector + g, sums);
        if constexpr (Tuning::is_staged)
            put_staged(problem, first_band, block_row, top, first_vector, sums);
        else if (block_row < problem.matrix.rows)
            put_directly(problem, block_row, top, first_vector, sums);
    }
};

} // namespace shoal
