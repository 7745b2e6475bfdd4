// Cholesky of a block in a CTA's tile, a panel of 8 columns at a time, from the left.
//
// A turn takes the earlier panels out of the next one, and then factors that with a thread to a row. Each
// warp that has rows repeats the square on the diagonal in its first eight lanes, so none waits for another.
//
// To invert, the rows of an identity are eliminated along with the block's own, and become V = L^-H. The
// inverse is V V^H. A row of L's squares is dead after its turn, and a column of V's then takes its place.
#pragma once

#include <shoal/device/detail/cholesky_pivot.cuh>
#include <shoal/device/detail/triangle_tile.cuh>

namespace shoal {

template <class T, bool Inverts> class CholeskyTile {
    using Square = SmallSquare<T>;

public:
    TriangleTile<T> tile;

    // The margin that makes the last of k steps end a panel.
    static SHOAL_HOST_DEVICE constexpr int margin_for(int n, int k) {
        return k < n ? -k & (panel_width - 1) : 0;
    }

    // For that many rows, with the margin.
    static SHOAL_HOST_DEVICE constexpr size_t bytes(int rows) {
        return sizeof(Square) * static_cast<size_t>(TriangleTile<T>::squares_within(
                                    whole_panels(rows) / panel_width + Inverts));
    }

    // For eliminating k of n unknowns.
    SHOAL_DEVICE CholeskyTile(int n, int k, void *memory)
        : tile{static_cast<Square *>(memory), whole_panels(n + margin_for(n, k)) / panel_width,
               margin_for(n, k), Inverts},
          steps(k) {}

    // Returns potrf's info. Barriers come before and after, which it brings itself.
    SHOAL_DEVICE int factor() const {
        const int warps = cta_threads() / warp_size, turns = whole_panels(steps + tile.margin) / panel_width;
        // The warps take turns to come first, which spreads the chains over a multiprocessor's schedulers.
        int rank = warp_uniform(warp_index());
        if (Inverts && rank == 0)
            zeros().set_own_pair({});
        sync_cta();
        SHOAL_NO_UNROLL
        for (int j = 0; j < tile.side; j++) {
            rank = (rank == 0 ? warps : rank) - 1;
            update_column(j, smaller(j, turns), rank, warps);
            if (j < turns)
                factor_column(j, rank, warps);
        }
        sync_cta();
        return first_failure();
    }

    // Writes both triangles.
    template <Memory Where> SHOAL_DEVICE void store_inverse(const Matrix<T> &inverse) const {
        const int warps = cta_threads() / warp_size;
        int rank = warp_uniform(warp_index());
        SHOAL_NO_UNROLL
        for (int j = 0; j < tile.side; j++) {
            rank = (rank == 0 ? warps : rank) - 1;
            SHOAL_NO_UNROLL
            for (int i = j + 2 * rank; i < tile.side; i += 2 * warps) {
                const SquareSums<T> sums =
                    products_of_inverse(i, tile.side, [&](int k) -> Square & { return of_inverse(j, k); });
                const int row = i * panel_width + Square::own_row(),
                          column = j * panel_width + Square::own_column(0);
                const Corner<T, Where> below(inverse, row, column), above(inverse.transposed(), row, column);
                SHOAL_UNROLL
                for (int index = 0; index < 4; index++) {
                    const int down = index / 2 * panel_width, e = index % 2, depth = row + down - column - e;
                    const T value = real_if(depth == 0, sums.halves[index / 2].entries[e]);
                    below.store_if(depth >= 0 && below.contains(down, e), down, e, value);
                    above.store_if(depth > 0 && below.contains(down, e), down, e, conjugate(value));
                }
            }
        }
    }

private:
    static constexpr int squares_per_pass = 7; // beside the one on the diagonal, with two rows in each lane

    int steps;

    // V's square (i, k), where i is at most k.
    SHOAL_DEVICE Square &of_inverse(int i, int k) const { return tile.row_of_squares(k - 1)[i]; }
    SHOAL_DEVICE Square &zeros() const { return of_inverse(tile.side, tile.side); }

    // For V's rows of squares i and i + 1, and its columns before `end`.
    template <class Right> SHOAL_DEVICE SquareSums<T> products_of_inverse(int i, int end, Right right) const {
        SquareSums<T> sums;
        if (i < end)
            sums.add(of_inverse(i, i), zeros(), right(i));
        SHOAL_UNROLL_TWICE
        for (int k = i + 1; k < end; k++)
            sums.add(of_inverse(i, k), of_inverse(i + 1, k), right(k));
        return sums;
    }

    SHOAL_DEVICE void update_column(int j, int terms, int rank, int warps) const {
        Square *const right = tile.row_of_squares(j);
        int i = j + 2 * rank;
        SHOAL_NO_UNROLL
        for (; i < tile.side && (terms > 0 || Inverts); i += 2 * warps) {
            const bool has_second = i + 1 < tile.side;
            Square *const upper = tile.row_of_squares(i), *const lower = tile.row_of_squares(i + has_second);
            SquareSums<T> sums;
            SHOAL_UNROLL_TWICE
            for (int k = 0; k < terms; k++)
                sums.add(upper[k], lower[k], right[k]);
            sums.subtract(0, upper[j].own_pair(), upper[j]);
            if (has_second)
                sums.subtract(1, lower[j].own_pair(), lower[j]);
        }
        if constexpr (Inverts) {
            const auto identity = [&](int row) -> typename Square::Pair {
                const int column = row == j ? Square::own_row() - Square::own_column(0) : -1;
                return {{T(column == 0 ? 1 : 0), T(column == 1 ? 1 : 0)}};
            };
            SHOAL_NO_UNROLL
            for (i = (i - tile.side) & -2; i <= j; i += 2 * warps) {
                const SquareSums<T> sums =
                    products_of_inverse(i, j, [&](int k) -> Square & { return right[k]; });
                sums.subtract(0, identity(i), of_inverse(i, j));
                if (i < j)
                    sums.subtract(1, identity(i + 1), of_inverse(i + 1, j));
            }
        }
    }

    SHOAL_DEVICE void factor_column(int j, int rank, int warps) const {
        const int below = tile.side - 1 - j, count = Inverts ? tile.side : below;
        const int lane = lane_index(), row = lane % panel_width;
        Square &diagonal = tile.row_of_squares(j)[j];
        const auto further = [&](int index) {
            return index >= count  ? &diagonal
                   : index < below ? tile.row_of_squares(j + 1 + index) + j
                                   : &of_inverse(index - below, j);
        };
        T rows[2][panel_width] = {};
        sync_cta();
        SHOAL_NO_UNROLL
        for (int first = rank * squares_per_pass; first < larger(count, 1);
             first += warps * squares_per_pass) {
            Square *const own[2] = {lane < panel_width ? &diagonal : further(first + lane / panel_width - 1),
                                    further(first + lane / panel_width + 3)};
            own[0]->load_row(row, rows[0]);
            if (own[1] != &diagonal)
                own[1]->load_row(row, rows[1]);
            eliminate(rows);
            SHOAL_UNROLL
            for (int r = 0; r < 2; r++)
                if (own[r] != &diagonal)
                    own[r]->store_row(row, rows[r]);
        }
        sync_cta();
        // Until now other warps may have read it. No update does.
        if (!Inverts && rank == 0 && lane < panel_width)
            diagonal.store_row(row, rows[0]);
    }

    static SHOAL_DEVICE void eliminate(T (&rows)[2][panel_width]) {
        SHOAL_UNROLL
        for (int k = 0; k < panel_width; k++) {
            const Real<T> inverse = inverse_root_of_pivot(shuffle(real_part(rows[0][k]), k));
            rows[0][k] = rows[0][k] * inverse, rows[1][k] = rows[1][k] * inverse;
            SHOAL_UNROLL
            for (int j = k + 1; j < panel_width; j++) {
                const T across = conjugate(shuffle(rows[0][k], j));
                rows[0][j] = multiply_add(-rows[0][k], across, rows[0][j]);
                rows[1][j] = multiply_add(-rows[1][k], across, rows[1][j]);
            }
        }
    }

    // V's diagonal is NaN where L's is.
    SHOAL_DEVICE int first_failure() const {
        const auto has_failed = [&](int step) {
            const int at = step + tile.margin, i = at / panel_width;
            Square &square = Inverts ? of_inverse(i, i) : tile.row_of_squares(i)[i];
            return is_nan(real_part(square(at % panel_width, at % panel_width)));
        };
        int step = steps;
        SHOAL_NO_UNROLL
        while (step > 0 && has_failed(step - 1))
            step--;
        return step < steps ? step + 1 : 0;
    }
};

} // namespace shoal
