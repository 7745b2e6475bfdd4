// One product of a batch, as the gemm kernels see it.
#pragma once

#include "core/lane_group.cuh"
#include "core/view.cuh"
#include "gemm/gemm.h"

namespace shoal {

template <class T> struct Product {
    Matrix<const T> a, b; // op(A) and op(B), not yet conjugated
    Matrix<T> c;
    T alpha, beta;
    bool conjugates_a, conjugates_b;

    SHOAL_DEVICE Product(const gemm_problem &problem, int64_t block)
        : alpha(bits_as<T>(problem.alpha)), beta(bits_as<T>(problem.beta)),
          conjugates_a(problem.transa == SHOAL_CONJ_TRANS), conjugates_b(problem.transb == SHOAL_CONJ_TRANS) {
        const int m = extent_at(problem.m, block), n = extent_at(problem.n, block),
                  k = extent_at(problem.k, block);
        a = matrix_at<const T>(problem.a, block, problem.transa, m, k);
        b = matrix_at<const T>(problem.b, block, problem.transb, k, n);
        c = matrix_at<T>(problem.c, block, m, n);
    }

    // The part of the product that gives C from (row, column) on.
    SHOAL_DEVICE void start_at(int row, int column) {
        a = a.from(row, 0), b = b.from(0, column), c = c.from(row, column);
    }

    // Drops the first `terms` terms of every sum.
    SHOAL_DEVICE void advance(int terms) { a = a.from(0, terms), b = b.from(terms, 0); }

    // Stores a thread's sums, where C has such entries. sums[j][r] belongs row_offset(r) rows below and
    // column_offset(j) columns to the right of (row, column). All reads of C come before the first write, or
    // each would wait for the write before it.
    template <int Rows, int Columns, class RowOffset, class ColumnOffset>
    SHOAL_DEVICE void store(T (&sums)[Columns][Rows], int row, int column, RowOffset row_offset,
                            ColumnOffset column_offset) const {
        const auto for_each = [&](auto visit) {
            SHOAL_UNROLL
            for (int j = 0; j < Columns; j++) {
                SHOAL_UNROLL
                for (int r = 0; r < Rows; r++)
                    visit(sums[j][r], row_offset(r), column_offset(j));
            }
        };
        const Corner<T> target(c, row, column);
        for_each([&](T &sum, int /*i*/, int /*j*/) { sum = alpha * sum; });
        if (beta != T(0))
            for_each(
                [&](T &sum, int i, int j) { sum = multiply_add(beta, target.value_or_zero(i, j), sum); });
        for_each([&](T &sum, int i, int j) { target.store_if_inside(i, j, sum); });
    }
};

SHOAL_SHARED_CODE int64_t tiles_per_block(const gemm_problem &problem, int size) {
    return divide_rounding_up(int64_t{problem.m.bound}, size) *
           divide_rounding_up(int64_t{problem.n.bound}, size);
}

// The corner of C at which a tile starts, when tiles are numbered down each block's columns, block after
// block.
template <int Size> struct TilePlace {
    int64_t block;
    int row = 0, column = 0;

    SHOAL_DEVICE TilePlace(const gemm_problem &problem, int64_t tile) : block(tile) {
        if (problem.m.bound <= Size && problem.n.bound <= Size)
            return;
        const int64_t down = divide_rounding_up(int64_t{problem.m.bound}, Size);
        block = tile / tiles_per_block(problem, Size);
        const int64_t within = tile - block * tiles_per_block(problem, Size);
        row = static_cast<int>(within % down) * Size;
        column = static_cast<int>(within / down) * Size;
    }
};

} // namespace shoal
