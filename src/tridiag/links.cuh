// Partial pivoting in an order that runs in parallel, and that takes periodic systems as they come.
//
// Rows 2j and 2j + 1 link the pair of unknowns (x[2j - 1], x[2j]) to the next pair. The pair between two
// links is in no other row, so it can be eliminated with pivots from their four rows, which leaves one link.
// This is Gaussian elimination with partial pivoting, on the columns in the order of a tree. In the natural
// order, the entries in a periodic system's last columns can grow exponentially.
//
// Partial pivoting takes no harm from the scales of columns, but does from those of rows. Equilibrating the
// rows turns that around. So a system is first solved as it is, and again with equilibrated rows if some
// row's residual is too large.
#pragma once

#include "tridiag/residual.cuh"

namespace shoal {

template <class T> struct UnknownPair { T entries[2]; };

// Two equations in the pairs at its ends: two coefficients for each, and the right-hand side.
template <class T> struct Link {
    T rows[2][5];

    SHOAL_DEVICE static Link of(const System<T> &system, int link, bool is_periodic, bool equilibrates,
                                int &evidence) {
        const int n = system.length, top = 2 * link;
        const auto row_at = [&](int i) {
            BandRow<T> row = row_of(system, i, is_periodic);
            evidence |= row_sum_evidence(row.leading, row.first, row.second);
            if (equilibrates) {
                const Real<T> scale = unit_scale(
                    smaller(larger(largest_entry(row), smallest_normal<T>), largest_finite<T> / 2));
                row = {row.leading * scale, row.first * scale, row.second * scale, row.right * scale};
            }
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
        const T scale = T(
            equilibrates ? 1 : smaller(larger(magnitude(a.first), larger(above, corner)), largest_finite<T>));
        return {{{a.leading, a.first, T(0), a.second, a.right}, {T(0), scale, -scale, T(0), T(0)}}};
    }
};

// What the rows of a system say about a solution. It starts from zeros.
struct Findings {
    int evidence, worst, most_allowed; // the last two as in Residual

    // `left` and `right` are the solution's pairs at the link's ends.
    template <class T>
    SHOAL_DEVICE void add_link(const System<T> &system, int link, bool is_periodic,
                               const UnknownPair<T> &left, const UnknownPair<T> &right) {
        const bool is_odd = 2 * link + 1 == system.length;
        const Real<T> usual = largest_entry(row_of(system, 0, is_periodic));
        Residual<T> residual;
        const auto add_row = [&](int i, T above, T own, T below) {
            const BandRow<T> row = row_of(system, i, is_periodic);
            const Real<T> size = largest_entry(row);
            residual.add_row(row, above, own, below);
            evidence |=
                (has_finite_parts(own) ? 0 : has_failed) |
                (larger(size, usual) > smaller(size, usual) * Real<T>(UNEVEN_ROWS) ? has_uneven_rows : 0);
        };
        add_row(2 * link, left.entries[0], left.entries[1], is_odd ? right.entries[1] : right.entries[0]);
        if (!is_odd)
            add_row(2 * link + 1, left.entries[1], right.entries[0], right.entries[1]);
        else if (is_periodic) // The first row is tested with the last unknown's copy.
            residual.add_row({T(0), T(1), T(-1), T(0)}, T(0), left.entries[1], right.entries[0]);
        worst = larger(worst, residual.worst), most_allowed = larger(most_allowed, residual.most_allowed);
    }

    SHOAL_DEVICE void add_to(Findings &all) const {
        atomic_or(&all.evidence, evidence);
        atomic_max(&all.worst, worst), atomic_max(&all.most_allowed, most_allowed);
    }

    SHOAL_DEVICE bool call_for_equilibration() const {
        return evidence & has_failed ? (evidence & has_uneven_rows) != 0 : worst > most_allowed;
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

template <class T> SHOAL_DEVICE UnknownPair<T> solve_triangle(T a, T b, T d, T top, T bottom) {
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

    SHOAL_DEVICE UnknownPair<T> solve(const UnknownPair<T> &left, const UnknownPair<T> &right) const {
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
template <class T> SHOAL_DEVICE UnknownPair<T> solve_ring(const Link<T> &link) {
    T rows[2][3];
    SHOAL_UNROLL
    for (int r = 0; r < 2; r++) {
        const T(&row)[5] = link.rows[r];
        rows[r][0] = row[0] + row[2], rows[r][1] = row[1] + row[3], rows[r][2] = row[4];
    }
    eliminate_pair(rows);
    return solve_triangle(rows[0][0], rows[0][1], rows[1][1], rows[0][2], rows[1][2]);
}

// A link, then a joint if it was merged into the one before, and at last the pair at its left end. The first
// of a run may also get the pair at the run's right end.
template <class T> struct TreeNode {
    union {
        Link<T> link;
        Joint<T> joint;
        UnknownPair<T> pairs[2];
    };

    SHOAL_DEVICE void merge_with(TreeNode &next) {
        Link<T> merged = link;
        const Joint<T> between = Joint<T>::between(merged, next.link);
        link = merged, next.joint = between;
    }

    SHOAL_DEVICE void solve_joint(const UnknownPair<T> &left, const UnknownPair<T> &right) {
        pairs[0] = joint.solve(left, right);
    }
};

// The two ways through trees of up to `span` links. tree.for_own_merges(distance, visit) calls visit(left,
// middle, end) for the thread's merges at one level, where end() gives the pair at the right end of both.
// Every thread of the CTA calls these, after a barrier.
template <class Tree> SHOAL_DEVICE void merge_links(const Tree &tree, int span) {
    SHOAL_NO_UNROLL
    for (int distance = 1; distance < span; distance *= 2) {
        tree.for_own_merges(distance,
                            [](auto &left, auto &middle, auto /*end*/) { left.merge_with(middle); });
        sync_cta();
    }
}

template <class Tree> SHOAL_DEVICE void solve_joints(const Tree &tree, int span) {
    SHOAL_NO_UNROLL
    for (int distance = span / 2; distance > 0; distance /= 2) {
        tree.for_own_merges(
            distance, [](auto &left, auto &middle, auto end) { middle.solve_joint(left.pairs[0], end()); });
        sync_cta();
    }
}

} // namespace shoal
