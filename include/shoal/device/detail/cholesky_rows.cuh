// Cholesky of a small block by a group of lanes, and the solve and the inverse that rest on it.
//
// The block is the lower triangle of a `square(row, column)` in memory that the group shares. Lane i has rows
// i, i + Lanes and so on, as far as the diagonal. A finished column goes back to the square, from where all
// lanes read it, which costs half of what shuffles would. The block is at the far end of the N columns, from
// `first` on, so a smaller one skips the longest steps. Rows from `end` on are zeros, or are not eliminated.
// Each function must follow a sync of the group, and ends with one.
#pragma once

#include <shoal/device/detail/cholesky_pivot.cuh>
#include <shoal/device/detail/lanes.cuh>

namespace shoal {

template <class T, int N, int Lanes, class Square, class Group = LaneTeam<Lanes>> struct CholeskyRows {
    static constexpr int R = divide_rounding_up(N, Lanes);

    Group group;
    Square square;
    int first, end;

    // Returns potrf's info. No group of the warp has an end beyond `common_end`.
    SHOAL_DEVICE int factor(int common_end) const {
        T entries[R][N];
        SHOAL_UNROLL
        for (int j = 0; j < N; j++) {
            SHOAL_UNROLL
            for (int r = j / Lanes; r < R; r++)
                entries[r][j] = has_entry(r, j) ? square(row(r), j) : T(0);
        }
        Group::sync();
        int good_end = first;
        SHOAL_UNROLL
        for (int k = 0; k < N; k++) {
            if (k < first)
                continue;
            if (k < common_end) {
                const Real<T> inverse =
                    inverse_root_of_pivot(group.broadcast(real_part(entries[k / Lanes][k]), k % Lanes));
                good_end = is_nan(inverse) ? good_end : k + 1;
                SHOAL_UNROLL
                for (int r = k / Lanes; r < R; r++)
                    entries[r][k] = k < end ? entries[r][k] * inverse : entries[r][k];
            }
            SHOAL_UNROLL
            for (int r = k / Lanes; r < R; r++)
                if (has_entry(r, k) && !group.is_spare)
                    square(row(r), k) = real_if(row(r) == k, entries[r][k]);
            Group::sync();
            if (k < end)
                take_out_column(k, entries);
        }
        return good_end < end ? good_end - first + 1 : 0;
    }

    // The reciprocals of the factor's diagonal in the lane's rows.
    SHOAL_DEVICE void invert_diagonal(Real<T> (&inverses)[R]) const {
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            inverses[r] = row(r) >= first && row(r) < end
                              ? reciprocal_in_range(real_part(square(row(r), row(r))))
                              : Real<T>(1);
    }

    // Takes the right-hand sides of the lane's rows, and leaves their unknowns.
    SHOAL_DEVICE void solve(const Real<T> (&inverses)[R], T (&x)[R]) const {
        const auto unknown = [&](int k) {
            return group.broadcast(x[k / Lanes] * inverses[k / Lanes], k % Lanes);
        };
        const auto divide_all = [&] {
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                x[r] = x[r] * inverses[r];
        };
        SHOAL_UNROLL
        for (int k = 0; k < N - 1; k++) {
            if (k < first)
                continue;
            const T solved = unknown(k);
            SHOAL_UNROLL
            for (int r = (k + 1) / Lanes; r < R; r++)
                if (has_entry(r, k + 1))
                    x[r] = multiply_add(-square(row(r), k), solved, x[r]);
        }
        divide_all();
        SHOAL_UNROLL
        for (int k = N - 1; k > 0; k--) {
            if (k <= first)
                break;
            const T solved = unknown(k);
            SHOAL_UNROLL
            for (int r = 0; r <= (k - 1) / Lanes; r++)
                if (row(r) < k && k < end)
                    x[r] = multiply_add(-conjugate(square(k, row(r))), solved, x[r]);
        }
        divide_all();
    }

    // Replaces the factor by both triangles of the block's inverse. A lane solves for the columns that have
    // the numbers of its rows, from the diagonal down.
    SHOAL_DEVICE void invert() const {
        Real<T> inverses[R];
        invert_diagonal(inverses);
        Group::sync();
        T x[R][N];
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            if (has_entry(r, 0) && !group.is_spare)
                square(row(r), row(r)) = inverses[r];
            SHOAL_UNROLL
            for (int i = r * Lanes; i < N; i++)
                x[r][i] = T(i == row(r) ? 1 : 0);
        }
        Group::sync();
        SHOAL_UNROLL
        for (int k = 0; k < N; k++)
            if (k >= first)
                step_down(k, x);
        SHOAL_UNROLL
        for (int k = N - 1; k >= 0; k--)
            if (k >= first)
                step_up(k, x);
        Group::sync();
        SHOAL_UNROLL
        for (int i = 0; i < N; i++) {
            SHOAL_UNROLL
            for (int r = 0; r <= i / Lanes; r++)
                if (row(r) <= i && !group.is_spare) {
                    const T entry = real_if(row(r) == i, x[r][i]);
                    square(row(r), i) = conjugate(entry), square(i, row(r)) = entry;
                }
        }
        Group::sync();
    }

    SHOAL_DEVICE int row(int r) const { return group.lane + r * Lanes; }

private:
    // Whether the lane has an r-th row, and that reaches the column.
    SHOAL_DEVICE bool has_entry(int r, int column) const {
        return (r * Lanes >= column || row(r) >= column) && ((r + 1) * Lanes <= N || row(r) < N);
    }

    SHOAL_DEVICE void take_out_column(int k, T (&entries)[R][N]) const {
        SHOAL_UNROLL
        for (int j = k + 1; j < N; j++) {
            const T across = conjugate(Lanes == 1 ? entries[j / Lanes][k] : square(j, k));
            SHOAL_UNROLL
            for (int r = j / Lanes; r < R; r++)
                entries[r][j] = multiply_add(-entries[r][k], across, entries[r][j]);
        }
    }

    SHOAL_DEVICE void divide_row(int k, T (&x)[R][N]) const {
        const Real<T> inverse = real_part(square(k, k));
        SHOAL_UNROLL
        for (int r = 0; r <= k / Lanes; r++)
            x[r][k] = x[r][k] * inverse;
    }

    SHOAL_DEVICE void step_down(int k, T (&x)[R][N]) const {
        divide_row(k, x);
        SHOAL_UNROLL
        for (int i = k + 1; i < N; i++) {
            const T entry = square(i, k);
            SHOAL_UNROLL
            for (int r = 0; r <= k / Lanes; r++)
                x[r][i] = multiply_add(-entry, x[r][k], x[r][i]);
        }
    }

    SHOAL_DEVICE void step_up(int k, T (&x)[R][N]) const {
        SHOAL_UNROLL
        for (int i = N - 1; i > k; i--) {
            const T entry = conjugate(square(i, k));
            SHOAL_UNROLL
            for (int r = 0; r <= k / Lanes; r++)
                x[r][k] = multiply_add(-entry, x[r][i], x[r][k]);
        }
        divide_row(k, x);
    }
};

} // namespace shoal
