// One product of syrk, as a product of gemm of which only the lower triangle is summed.
#pragma once

#include "gemm/product.cuh"

namespace shoal {

struct GramProblem : gemm_problem {
    shoal_uplo uplo;
};

template <class T> struct GramProduct : Product<T> {
    using Problem = GramProblem;

    // The tiles on and below the diagonal, numbered along the rows.
    template <int Side, int Columns> struct Tiles {
        static_assert(Side == Columns);

        static SHOAL_HOST_DEVICE int64_t per_block(const gemm_problem &problem) {
            const int64_t side = Tiling<Side, Side>::down(problem);
            return side * (side + 1) / 2;
        }

        static SHOAL_DEVICE bool narrow(const Problem & /*problem*/, int64_t tile, GramProduct &product) {
            int row = 0, column = static_cast<int>(tile);
            SHOAL_NO_UNROLL
            while (column > row)
                column -= ++row;
            product.a = product.a.from(row * Side, 0), product.b = product.b.from(0, column * Side);
            product.first_row = row * Side, product.first_column = column * Side;
            return product.first_row < product.c.rows;
        }
    };

    shoal_uplo uplo;
    int first_row = 0, first_column = 0; // of the tile; `c` stays whole

    SHOAL_DEVICE GramProduct(const Problem &problem, int64_t block)
        : Product<T>(problem, block), uplo(problem.uplo) {
        if (this->a.columns == 0 && this->beta == T(1))
            this->c.rows = 0;
    }

    // For a kernel that takes the whole block and only reads `a`. In reverse order an upper triangle is a
    // lower one, whose sums lie along memory as they are stored.
    SHOAL_DEVICE void turn_upper_into_lower() {
        if (uplo == SHOAL_UPPER)
            this->a = this->a.upside_down(), this->c = this->c.reversed(), uplo = SHOAL_LOWER;
    }

    // Whether a part of the tile with that many rows has any entry to store.
    SHOAL_DEVICE bool needs(int row, int column, int rows) const {
        return first_row + row < this->c.rows && first_row + row + rows > first_column + column;
    }

    // As Product's. An upper triangle gets the mirror image of the sums, so a full C is exactly Hermitian.
    template <int Rows, int Columns, class RowOffset, class ColumnOffset>
    SHOAL_DEVICE void store(const Matrix<T> &to, T (&sums)[Columns][Rows], int row, int column,
                            RowOffset row_offset, ColumnOffset column_offset) const {
        row += first_row, column += first_column;
        const Real<T> of_sum = real_part(this->alpha), of_earlier = real_part(this->beta);
        const bool is_upper = uplo == SHOAL_UPPER;
        const Corner<T> named(is_upper ? to.transposed() : to, row, column),
            mirror(to.transposed(), row, column);
        const auto depth = [&](int r, int j) { return row - column + row_offset(r) - column_offset(j); };
        const auto exists = [&](int r, int j) {
            return (row_offset(r) < to.rows - row) & (depth(r, j) >= 0);
        };
        const auto plus_earlier = [&](const Corner<T> &target, bool wanted, int r, int j, T sum) {
            return scale_add(of_earlier, target.load_if(wanted, row_offset(r), column_offset(j)), sum);
        };
        for_each_sum<Rows, Columns>(
            [&](int r, int j) { sums[j][r] = conjugate_if(is_upper, sums[j][r]) * of_sum; });
        if (uplo == SHOAL_FULL)
            for_each_sum<Rows, Columns>([&](int r, int j) {
                const bool wanted = exists(r, j) & (depth(r, j) > 0);
                mirror.store_if(
                    wanted, row_offset(r), column_offset(j),
                    plus_earlier(mirror, wanted & (of_earlier != 0), r, j, conjugate(sums[j][r])));
            });
        if (of_earlier != 0)
            for_each_sum<Rows, Columns>(
                [&](int r, int j) { sums[j][r] = plus_earlier(named, exists(r, j), r, j, sums[j][r]); });
        for_each_sum<Rows, Columns>([&](int r, int j) {
            named.store_if(exists(r, j), row_offset(r), column_offset(j),
                           real_if(depth(r, j) == 0, sums[j][r]));
        });
    }

private:
    static SHOAL_DEVICE T scale_add(Real<T> factor, T value, T sum) {
        if constexpr (is_complex<T>)
            return {std::fma(factor, value.re, sum.re), std::fma(factor, value.im, sum.im)};
        else
            return std::fma(factor, value, sum);
    }
};

} // namespace shoal
