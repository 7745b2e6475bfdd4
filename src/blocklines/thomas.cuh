// What the kernels that do all of btsv have in common.
//
// They run Thomas's algorithm. Each row of blocks is brought to x[i] + W x[i+1] + V x[last] = y by
// Gauss-Jordan elimination, where only a ring has V. W, y and V wait in scratch for the way back. A line that
// is doubted is left as it was, for whole_line.h.
#pragma once

#include "blocklines/block_line.h"
#include "cuda/doubted_list.cuh"
#include "cuda/view.cuh"

namespace shoal {

// A worker, which is a warp or a CTA, reuses its part of the scratch for one set of lines after another.
template <class T> struct ThomasProblem {
    block_line_problem lines;
    T *scratch;
    int64_t workers;
    DoubtedList doubted;

    // Of L, D or U.
    SHOAL_DEVICE const T *given_block(int64_t line, int plane, int row) const {
        const vector_operand &cells = plane == GIVEN_LOWER   ? lines.lower
                                      : plane == GIVEN_UPPER ? lines.upper
                                                             : lines.diagonal;
        return start_at<const T>(cells.starts, line) + row * cell_step(cells, lines.b.bound * lines.b.bound);
    }

    SHOAL_DEVICE T *given_side(int64_t line, int row) const {
        return start_at<T>(lines.x.starts, line) + row * cell_step(lines.x, lines.b.bound);
    }

    // Of equation i in a row of blocks. solution_of(row) gives that row's unknowns.
    template <class Solution>
    SHOAL_DEVICE bool has_small_residual(int64_t line, int row, int i, Real<T> mean,
                                         Solution solution_of) const {
        const int b = lines.b.bound;
        T residual = given_side(line, row)[i];
        Real<T> terms = 0, largest = 0;
        SHOAL_NO_UNROLL
        for (int plane = GIVEN_LOWER; plane <= GIVEN_UPPER; plane++) {
            const int other = coupled_row(lines.rows.bound, lines.is_periodic, plane, row);
            const T *const values = given_block(line, plane, row) + i, *const unknowns = solution_of(other);
            SHOAL_UNROLL_TWICE
            for (int j = 0; j < (other >= 0 ? b : 0); j++) {
                const T value = load_input(values + j * b), unknown = unknowns[j];
                residual = multiply_add(-value, unknown, residual);
                terms += magnitude(value) * magnitude(unknown), largest = larger(largest, magnitude(value));
            }
        }
        return is_small_residual(residual, terms, largest, mean);
    }

    SHOAL_DEVICE void give_verdict(int64_t line, bool is_doubted, int info) const {
        if (is_doubted)
            doubted.add(lines.batch, line);
        else if (lines.info)
            lines.info[line] = info;
    }
};

} // namespace shoal
