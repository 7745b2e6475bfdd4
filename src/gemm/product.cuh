// One product of a batch, as the gemm kernels see it.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/view.cuh"
#include "gemm/gemm.h"

#include <shoal/device/detail/sums.cuh>

namespace shoal {

template <int Rows, int Columns> struct Tiling;

template <class T> struct Product {
    using Problem = gemm_problem;
    template <int Rows, int Columns> using Tiles = Tiling<Rows, Columns>;

    Matrix<const T> a, b; // op(A) and op(B), not yet conjugated
    Matrix<T> c;
    T alpha, beta;
    bool conjugates_a, conjugates_b;

    SHOAL_DEVICE Product(const gemm_problem &problem, int64_t block)
        : alpha(bits_as<T>(problem.alpha)), beta(bits_as<T>(problem.beta)),
          conjugates_a(problem.transa == SHOAL_CONJ_TRANS), conjugates_b(problem.transb == SHOAL_CONJ_TRANS) {
        const int m = part_extent_at(problem.m, block), n = part_extent_at(problem.n, block);
        // Where a blocked algorithm's part of C is empty, its parts of A and B may lie outside the block.
        const int terms = part_extent_at(problem.k, block), k = smaller(m, n) > 0 ? terms : 0;
        a = part_at<const T>(problem.a, block, problem.transa, m, k);
        b = part_at<const T>(problem.b, block, problem.transb, k, n);
        c = part_at<T>(problem.c, block, SHOAL_NO_TRANS, m, n);
        // An empty sum ignores alpha, even an infinite one.
        alpha = k > 0 ? alpha : T(0);
    }

    // For a kernel that takes the matrices of a _stepped call as they are.
    SHOAL_DEVICE void take_steps(const gemm_problem &problem) {
        a = with_row_step(a, problem.a, problem.transa), b = with_row_step(b, problem.b, problem.transb);
        c = with_row_step(c, problem.c, SHOAL_NO_TRANS);
    }

    // The same product as C^T = op(B)^T op(A)^T.
    SHOAL_DEVICE void transpose() {
        const Product plain = *this;
        a = plain.b.transposed(), b = plain.a.transposed(), c = c.transposed();
        conjugates_a = plain.conjugates_b, conjugates_b = plain.conjugates_a;
    }

    // Drops the first `terms` terms of every sum.
    SHOAL_DEVICE void advance(int terms) { a = a.from(0, terms), b = b.from(terms, 0); }

    // Whether the part of a tile that starts there has any entry to store.
    SHOAL_DEVICE bool needs(int row, int column, int /*rows*/) const { return c.contains(row, column); }

    // Stores a thread's sums, where `to`, which is C or part of it, has such entries.
    template <int Rows, int Columns, class RowOffset, class ColumnOffset>
    SHOAL_DEVICE void store(const Matrix<T> &to, T (&sums)[Columns][Rows], int row, int column,
                            RowOffset row_offset, ColumnOffset column_offset) const {
        store_sums(sums, alpha, beta, Corner<T>(to, row, column), row_offset, column_offset);
    }
};

// C in tiles of Rows x Columns, numbered down the columns.
template <int Rows, int Columns> struct Tiling {
    static SHOAL_HOST_DEVICE int64_t down(const gemm_problem &problem) {
        return (static_cast<unsigned>(problem.m.bound) + Rows - 1) / Rows;
    }

    static SHOAL_HOST_DEVICE int64_t per_block(const gemm_problem &problem) {
        return down(problem) * ((static_cast<unsigned>(problem.n.bound) + Columns - 1) / Columns);
    }

    // Moves a product's corner to the tile's. Returns false if the block is too small to have that tile.
    template <class T>
    static SHOAL_DEVICE bool narrow(const gemm_problem &problem, int64_t tile, Product<T> &product) {
        if (tile == 0)
            return true;
        int64_t in_column = 0;
        const int column = static_cast<int>(divide(tile, down(problem), in_column)) * Columns,
                  row = static_cast<int>(in_column) * Rows;
        product.a = product.a.from(row, 0), product.b = product.b.from(0, column),
        product.c = product.c.from(row, column);
        return product.c.rows > 0 && product.c.columns > 0;
    }
};

} // namespace shoal
