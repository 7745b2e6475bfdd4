// Partial pivoting in an order that runs in parallel, and that takes periodic systems as they come.
//
// Rows 2j and 2j + 1 link the pair of unknowns (x[2j - 1], x[2j]) to the next pair. The pair between two
// links is in no other row, so it can be eliminated with pivots from their four rows, which leaves one link.
// This is Gaussian elimination with partial pivoting, on the columns in the order of a tree. In the natural
// order, the entries in a periodic system's last columns can grow exponentially.
#pragma once

#include "tridiag/elimination.cuh"

namespace shoal {

template <class T> struct Pair { T entries[2]; };

// Two equations in the pairs at its ends: two coefficients for each, and the right-hand side.
template <class T> struct Link {
    T rows[2][5];

    SHOAL_DEVICE static Link of(const System<T> &system, int link, bool is_periodic, int &evidence) {
        const int n = system.length, top = 2 * link;
        const auto row_at = [&](int i) {
            const BandRow<T> row = {i > 0 || is_periodic ? system.lower[i] : T(0), system.diagonal[i],
                                    i + 1 < n || is_periodic ? system.upper[i] : T(0), system.x[i]};
            evidence |= row_sum_evidence(row.leading, row.first, row.second);
            return n == 1 ? BandRow<T>{T(0), row.leading + row.second + row.first, T(0), row.right} : row;
        };
        const BandRow<T> a = row_at(top);
        if (top + 1 < n) {
            const BandRow<T> b = row_at(top + 1);
            return {{{a.leading, a.first, a.second, T(0), a.right},
                     {T(0), b.leading, b.first, b.second, b.right}}};
        }
        // An odd last row has its unknown in both pairs. The second equation says so, at that column's scale.
        const Real<T> above = n > 1 ? magnitude(system.upper[top - 1]) : 0,
                      corner = n > 1 && is_periodic ? magnitude(system.lower[0]) : 0;
        const T scale = T(smaller(larger(magnitude(a.first), larger(above, corner)), largest_finite<T>));
        return {{{a.leading, a.first, T(0), a.second, a.right}, {T(0), scale, -scale, T(0), T(0)}}};
    }
};

// Eliminates the first two columns. The first two rows become U's. A bad pivot makes NaN of what follows.
template <class T, int Height, int Width> SHOAL_DEVICE void eliminate_pair(T (&rows)[Height][Width]) {
    SHOAL_UNROLL
    for (int k = 0; k < 2; k++) {
        SHOAL_UNROLL
        for (int r = k + 1; r < Height; r++) {
            const bool swaps = magnitude(rows[r][k]) > magnitude(rows[k][k]);
            SHOAL_UNROLL
            for (int c = k; c < Width; c++) {
                const T displaced = rows[k][c];
                rows[k][c] = select(swaps, rows[r][c], displaced);
                rows[r][c] = select(swaps, displaced, rows[r][c]);
            }
        }
        const Pivot<T> pivot(rows[k][k]);
        SHOAL_UNROLL
        for (int r = k + 1; r < Height; r++) {
            const T multiplier = -rows[r][k] / pivot;
            SHOAL_UNROLL
            for (int c = k + 1; c < Width; c++)
                rows[r][c] = multiply_add(multiplier, rows[k][c], rows[r][c]);
        }
    }
}

template <class T> SHOAL_DEVICE Pair<T> solve_triangle(T a, T b, T d, T top, T bottom) {
    const T second = bottom / Pivot<T>(d);
    return {{multiply_add(-b, second, top) / Pivot<T>(a), second}};
}

// The two rows of U that give the pair between two links, from the pairs at their far ends.
template <class T> struct Joint {
    T rows[2][7];

    // Replaces `left` by the link that spans both.
    SHOAL_DEVICE static Joint between(Link<T> &left, const Link<T> &right) {
        T all[4][7];
        SHOAL_UNROLL
        for (int r = 0; r < 2; r++) {
            SHOAL_UNROLL
            for (int c = 0; c < 2; c++) {
                all[r][c] = left.rows[r][2 + c], all[r][2 + c] = left.rows[r][c], all[r][4 + c] = T(0);
                all[2 + r][c] = right.rows[r][c], all[2 + r][2 + c] = T(0);
                all[2 + r][4 + c] = right.rows[r][2 + c];
            }
            all[r][6] = left.rows[r][4], all[2 + r][6] = right.rows[r][4];
        }
        eliminate_pair(all);
        Joint joint;
        SHOAL_UNROLL
        for (int r = 0; r < 2; r++) {
            SHOAL_UNROLL
            for (int c = 0; c < 7; c++) {
                joint.rows[r][c] = all[r][c];
                if (c >= 2)
                    left.rows[r][larger(c - 2, 0)] = all[2 + r][c];
            }
        }
        return joint;
    }

    SHOAL_DEVICE Pair<T> solve(const Pair<T> &left, const Pair<T> &right) const {
        T rest[2];
        SHOAL_UNROLL
        for (int r = 0; r < 2; r++) {
            rest[r] = rows[r][6];
            SHOAL_UNROLL
            for (int c = 0; c < 2; c++)
                rest[r] = multiply_add(-rows[r][4 + c], right.entries[c],
                                       multiply_add(-rows[r][2 + c], left.entries[c], rest[r]));
        }
        return solve_triangle(rows[0][0], rows[0][1], rows[1][1], rest[0], rest[1]);
    }
};

// A link that spans the whole system has (x[n - 1], x[0]) at both ends. A plain system is a periodic one with
// zero corners.
template <class T> SHOAL_DEVICE Pair<T> solve_ring(const Link<T> &link) {
    T rows[2][3];
    SHOAL_UNROLL
    for (int r = 0; r < 2; r++) {
        const T(&row)[5] = link.rows[r];
        rows[r][0] = row[0] + row[2], rows[r][1] = row[1] + row[3], rows[r][2] = row[4];
    }
    eliminate_pair(rows);
    return solve_triangle(rows[0][0], rows[0][1], rows[1][1], rows[0][2], rows[1][2]);
}

} // namespace shoal
