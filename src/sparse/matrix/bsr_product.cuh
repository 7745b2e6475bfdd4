// The product of a BSR matrix and a vector, for any block size.
#pragma once

#include "cuda/launch.cuh"
#include "sparse/matrix/products.h"
#include "sparse/results.h"

namespace shoal {

// A row of column-major blocks is one wide column-major matrix. A warp lays as many of its columns side by
// side as fit in 32 lanes, so it reads contiguous memory at every block size, and sums across them at the
// end. Blocks above 32 are cut into bands of rows. Small row-major blocks go the same way with their steps
// swapped, since a warp's loads then still fall on the same few cache lines.
template <class T, class Tuning>
struct BsrByColumns : GroupKernel<warp_size, Tuning::warps, Tuning::resident_warps> {
    static constexpr int Terms = Tuning::terms;

    // Where a step covers whole blocks, a lane keeps its place in them.
    static constexpr bool takes_whole_blocks = Tuning::size <= 5;

    static int slots_for(int height) {
        return takes_whole_blocks ? warp_size / (height * height) * height : warp_size / height;
    }

    struct Problem : sparse_product {
        int bands, height, slots;
        int per_height, per_side; // 65536 over these, rounded up, to divide lane numbers by
        int blocks_per_step, columns_per_step;

        explicit Problem(const sparse_product &product)
            : sparse_product(product), bands(divide_rounding_up(matrix.block_size, warp_size)),
              height(divide_rounding_up(matrix.block_size, bands)), slots(slots_for(height)),
              per_height(divide_rounding_up(65536, height)),
              per_side(divide_rounding_up(65536, matrix.block_size)),
              blocks_per_step(slots / matrix.block_size), columns_per_step(slots % matrix.block_size) {}

        SHOAL_HOST_DEVICE int64_t units() const { return int64_t{matrix.rows} * bands; }
    };

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const sparse_view &matrix = problem.matrix;
        const int side = matrix.block_size, lane = lane_index();
        int64_t band = 0;
        const int64_t row =
            divide(cta * Tuning::warps + warp_index(), takes_whole_blocks ? 1 : problem.bands, band);
        const int slot = lane * problem.per_height >> 16,
                  i = static_cast<int>(band) * problem.height + lane - slot * problem.height;
        const bool works = slot < problem.slots && i < side && !is_halted(problem.vectors);
        const int skipped = slot * problem.per_side >> 16, j = slot - skipped * side;
        // Both of the row's ends come in one load.
        const int64_t own_start = start_of(&matrix, smaller<int64_t>(row + smaller(lane, 1), matrix.rows));
        const int64_t ahead = row + Tuning::ahead;
        if (Tuning::ahead > 0 && thread_index() == 0 && ahead < matrix.rows)
            prefetch(static_cast<const int *>(matrix.row_start) + ahead * (matrix.has_wide_starts ? 2 : 1));
        if (row >= matrix.rows)
            return;
        const int64_t first = shuffle(own_start, 0) + skipped, rest = shuffle(own_start, 1) - first;
        T sum = partial_sum(problem, first, works ? rest : 0, i, j);
        for (int distance = problem.height; distance < problem.slots * problem.height; distance *= 2) {
            const T other = shuffle(sum, lane + distance);
            sum = sum + (lane + distance < warp_size ? other : T(0));
        }
        const bool stores = works && slot == 0;
        if (stores)
            put_result(&problem.vectors, row * side + i, 0, sum);
        if (problem.vectors.dots)
            put_dot(problem.vectors, cta * Tuning::warps + warp_index(),
                    stores ? dot_term(problem.vectors, row * side + i, sum) : 0);
    }

private:
    // A lane's terms in `rest` blocks, from entry (i, j) of the block `first` on.
    static SHOAL_DEVICE T partial_sum(const Problem &problem, int64_t first, int64_t rest, int i, int j) {
        const sparse_view &matrix = problem.matrix;
        const int side = matrix.block_size, area = side * side;
        const int across = matrix.blocks_are_row_major ? 1 : side,
                  down = matrix.blocks_are_row_major ? side : 1;
        const int step = problem.blocks_per_step * area + problem.columns_per_step * across,
                  carry = area - side * across;
        const int *columns = matrix.column + first;
        const T *values = static_cast<const T *>(matrix.values) + first * area + (i * down + j * across);
        const T *x = static_cast<const T *>(problem.vectors.x);
        T sum = 0;
        SHOAL_NO_UNROLL
        while (rest > 0) {
            const int near = static_cast<int>(smaller(rest, int64_t{warp_size} * Terms));
            int column[Terms], within[Terms], k = 0;
            T value[Terms];
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++) {
                column[t] = k < near ? load_input(columns + k) : -1;
                value[t] = k < near ? load_input(values) : T(0);
                within[t] = j - matrix.base * side;
                j += takes_whole_blocks ? 0 : problem.columns_per_step;
                const bool wraps = !takes_whole_blocks && j >= side;
                j -= wraps ? side : 0;
                k += problem.blocks_per_step + wraps;
                values += step + (wraps ? carry : 0);
            }
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++)
                sum = multiply_add(
                    value[t], column[t] >= 0 ? load_input(x + (column[t] * side + within[t])) : T(0), sum);
            columns += k;
            rest -= k;
        }
        return sum;
    }
};

// For larger row-major blocks, a group of lanes reads along Rows rows of every block in a row of them.
template <class T, class Tuning>
struct BsrByRows : GroupKernel<Tuning::lanes, Tuning::warps, Tuning::resident_warps> {
    static constexpr int Lanes = Tuning::lanes, Rows = Tuning::terms;

    struct Problem : sparse_product {
        explicit Problem(const sparse_product &product) : sparse_product(product) {}

        SHOAL_HOST_DEVICE int64_t bands() const { return (matrix.block_size - 1) / Rows + 1; }
        int64_t units() const { return matrix.rows * bands(); }
    };

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const sparse_view &matrix = problem.matrix;
        const int side = matrix.block_size;
        int64_t band = 0;
        const auto group = BsrByRows::group_of(cta, all_blocks(matrix.rows), problem.bands(), band);
        const int first_row = static_cast<int>(band) * Rows, rows = side - first_row;
        const bool works = group.may_store && !is_halted(problem.vectors);
        const int64_t first = start_of(&matrix, group.block), end = start_of(&matrix, group.block + 1);
        T sums[Rows] = {};
        for (int j = group.lane; j < side && works; j += Lanes) {
            const T *values = static_cast<const T *>(matrix.values) + (first * side + first_row) * side + j;
            const T *x = static_cast<const T *>(problem.vectors.x) + j;
            SHOAL_UNROLL_TWICE
            for (int64_t k = first; k < end; k++, values += int64_t{side} * side) {
                T value[Rows];
                SHOAL_UNROLL
                for (int i = 0; i < Rows; i++)
                    value[i] = i < rows ? load_input(values + int64_t{i} * side) : T(0);
                const T factor = load_input(x + int64_t{load_input(matrix.column + k) - matrix.base} * side);
                SHOAL_UNROLL
                for (int i = 0; i < Rows; i++)
                    sums[i] = multiply_add(value[i], factor, sums[i]);
            }
        }
        const T sum = sum_each_over_lanes<Lanes>(sums);
        if (works && group.lane < smaller(rows, Rows))
            put_result(&problem.vectors, group.block * side + first_row + group.lane, 0, sum);
    }
};

} // namespace shoal
