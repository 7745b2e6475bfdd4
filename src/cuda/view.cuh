// Finding one block of a batch's operand.
#pragma once

#include "core/call.h"
#include "core/operand.h"

#include <shoal/device/detail/matrix.cuh>
#include <shoal/types.h>

namespace shoal {

template <class T> SHOAL_DEVICE T *start_at(const block_starts &starts, int64_t block) {
    return in_global_memory(static_cast<T *>(block_start(starts, block, sizeof(T))));
}

template <class T>
SHOAL_DEVICE Matrix<T> matrix_at(const matrix_operand &operand, int64_t block, int rows, int columns) {
    return {start_at<T>(operand.starts, block), rows, columns, 1, extent_at(operand.ld, block)};
}

// A kernel that takes the matrices of a _stepped call as they are finds them with these. `matrix` is
// op(block).
template <class T>
SHOAL_DEVICE Matrix<T> with_row_step(Matrix<T> matrix, const matrix_operand &operand, shoal_trans op) {
    const int step = larger(operand.row_step, 1);
    matrix.row_step = op == SHOAL_NO_TRANS ? step : matrix.row_step,
    matrix.column_step = op == SHOAL_NO_TRANS ? matrix.column_step : step;
    return matrix;
}

template <class T>
SHOAL_DEVICE Matrix<T> stepped_at(const matrix_operand &operand, int64_t block, int rows, int columns) {
    return with_row_step(matrix_at<T>(operand, block, rows, columns), operand, SHOAL_NO_TRANS);
}

// How the blocks of such an operand lie, for a warp that moves several of them.
struct Steps {
    int row = 0;            // or 0 for column-major blocks
    bool is_across = false; // the same entry of the next block is nearer than the next row or column

    Steps() = default;

    SHOAL_HOST_DEVICE explicit Steps(const matrix_operand &operand)
        : row(operand.row_step),
          is_across(operand.starts.stride < larger(operand.ld.bound, operand.row_step)) {}
};

template <class... Operands> bool has_steps(const Operands &...operands) {
    return (... || (operands.row_step != 0));
}

// Where the batch index is fastest, a warp with only one block would use one entry of each sector. Copies are
// faster than that.
template <class... Operands> bool suits_steps(int lanes_per_block, const Operands &...operands) {
    return 2 * lanes_per_block <= warp_size ||
           !(... || (operands.row_step != 0 && operands.starts.stride != 0 && Steps(operands).is_across));
}

inline shoal_status decline_steps() {
    return NO_KERNEL_FOR_STEPS;
}

// op(block), which is rows x columns. Conjugation is left to the caller.
template <class T>
SHOAL_DEVICE Matrix<T> matrix_at(const matrix_operand &operand, int64_t block, shoal_trans op, int rows,
                                 int columns) {
    const Matrix<T> stored = matrix_at<T>(operand, block, rows, columns);
    return op == SHOAL_NO_TRANS ? stored : Matrix<T>{stored.data, rows, columns, stored.column_step, 1};
}

// The same for an operand that may be a part of each block. Blocked algorithms hand those to gemm, trsm and
// getrf.
template <class T>
SHOAL_DEVICE Matrix<T> part_at(const matrix_operand &operand, int64_t block, shoal_trans op, int rows,
                               int columns) {
    Matrix<T> part = matrix_at<T>(operand, block, op, rows, columns);
    part.data +=
        operand.starts.first_row + int64_t{operand.starts.first_column} * extent_at(operand.ld, block);
    return part;
}

template <class T>
SHOAL_DEVICE Vector<T> vector_at(const vector_operand &operand, int64_t block, int length) {
    return {start_at<T>(operand.starts, block) + first_element_offset(operand.increment, length), length,
            operand.increment};
}

} // namespace shoal
