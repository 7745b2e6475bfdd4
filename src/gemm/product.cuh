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

    // Zero outside the matrices, so that partial tiles need no other care.
    SHOAL_DEVICE T left(int row, int column) const {
        return conjugate_if(conjugates_a, a.value_or_zero(row, column));
    }
    SHOAL_DEVICE T right(int row, int column) const {
        return conjugate_if(conjugates_b, b.value_or_zero(row, column));
    }

    // Stores a thread's Rows x Columns sums, which belong at row_of(r) and column_of(j), where C has such
    // entries. All reads of C come before the first write, or each would wait for the write before it.
    template <int Rows, int Columns, class RowOf, class ColumnOf>
    SHOAL_DEVICE void store(T (&sums)[Columns][Rows], RowOf row_of, ColumnOf column_of) const {
        const auto for_each = [&](auto visit) {
            SHOAL_UNROLL
            for (int j = 0; j < Columns; j++) {
                SHOAL_UNROLL
                for (int r = 0; r < Rows; r++)
                    visit(sums[j][r], row_of(r), column_of(j));
            }
        };
        for_each([&](T &sum, int /*row*/, int /*column*/) { sum = alpha * sum; });
        if (beta != T(0))
            for_each([&](T &sum, int row, int column) {
                sum = multiply_add(beta, c.value_or_zero(row, column), sum);
            });
        for_each([&](T &sum, int row, int column) {
            if (c.contains(row, column))
                c(row, column) = sum;
        });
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
