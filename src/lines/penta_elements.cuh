// A pentadiagonal system as a ring of elements, and their elimination without pivoting.
//
// The line is cut into chunks. The last two unknowns of a chunk are its node, and they separate the chunk
// from the next. Eliminating the others leaves an element: four equations between the chunk's node and the
// one before. Neighbouring elements merge by eliminating the node that they share, in a tree, until one is
// left whose two nodes are the same. A plain line is a ring whose corners are zero.
#pragma once

#include "common/row_test.h"
#include "cuda/launch.cuh"

namespace shoal {

constexpr int penta_rows = 8;

// In a chunk's cell, after the five diagonals from the lowest.
constexpr int penta_side = 5;

// The gap keeps neighbouring threads on different banks.
template <class T> struct PentaCell {
    T at[penta_rows][penta_side + 1];
    Real<T> gap;
};

template <class T> struct NodeValues { T first, second; };

// The entries by which the rows of a chunk's earlier node reach into it.
template <class T> struct Overhang { T first_far, second_near, second_far; };

// Rows and columns are the earlier node's and then its own, and the last column is the right-hand side. Once
// its own node is eliminated, the first two rows give that from the nodes on either side, and the third gets
// its values.
template <class T> struct PentaElement {
    T at[4][5];
    short weights[2]; // of the own node's diagonal entries, as they were given

    SHOAL_DEVICE NodeValues<T> &values(int row = 2) { return *reinterpret_cast<NodeValues<T> *>(at[row]); }
};

template <class T> SHOAL_DEVICE short weight_of(T value) {
    return static_cast<short>(::size_bits(value) >> 16);
}

template <class T> SHOAL_DEVICE bool is_tiny_pivot(T pivot, int weight) {
    return weight_of(pivot) < weight - (TINY_PIVOT_BITS >> 16);
}

// Pivot rows are divided by their pivots first, so the scales of two rows never meet. `rows` is at least 2.
template <class T>
SHOAL_DEVICE PentaElement<T> condense_chunk(const PentaCell<T> &cell, int rows, const Overhang<T> &before) {
    const auto &top = cell.at[0], &next = cell.at[1];
    PentaElement<T> element = {{{T(0), T(0), before.first_far, T(0), T(0)},
                                {T(0), T(0), before.second_near, before.second_far, T(0)},
                                {top[0], top[1], top[2], top[3], top[penta_side]},
                                {T(0), next[0], next[1], next[2], next[penta_side]}},
                               {weight_of(cell.at[rows - 2][2]), weight_of(cell.at[rows - 1][2])}};
    auto &at = element.at;
    SHOAL_UNROLL
    for (int i = 2; i < penta_rows; i++) {
        if (i >= rows)
            break;
        // The pivot's row, over the earlier node, the two unknowns that will be left, and the right-hand
        // side.
        const T inverse = reciprocal_in_range(at[2][2]);
        const T pivot[5] = {at[2][0] * inverse, at[2][1] * inverse, at[2][3] * inverse,
                            cell.at[i - 2][4] * inverse, at[2][4] * inverse};
        const auto &entering = cell.at[i];
        const T leading[4] = {at[0][2], at[1][2], at[3][2], entering[0]};
        const T rest[4][5] = {{at[0][0], at[0][1], at[0][3], T(0), at[0][4]},
                              {at[1][0], at[1][1], at[1][3], T(0), at[1][4]},
                              {at[3][0], at[3][1], at[3][3], cell.at[i - 1][3], at[3][4]},
                              {T(0), T(0), entering[1], entering[2], entering[penta_side]}};
        SHOAL_UNROLL
        for (int r = 0; r < 4; r++) {
            SHOAL_UNROLL
            for (int c = 0; c < 5; c++)
                at[r][c] = multiply_add(-leading[r], pivot[c], rest[r][c]);
        }
    }
    return element;
}

// The two equations of one node.
template <class T> struct NodeSolver {
    T first_inverse, upper, lower, second_inverse;
    bool is_doubtful;

    SHOAL_DEVICE NodeSolver(T a, T b, T c, T d, const short (&weights)[2])
        : first_inverse(reciprocal_in_range(a)), upper(b * first_inverse), lower(c) {
        const T pivot = multiply_add(-lower, upper, d);
        second_inverse = reciprocal_in_range(pivot);
        is_doubtful = is_tiny_pivot(a, weights[0]) | is_tiny_pivot(pivot, weights[1]);
    }

    SHOAL_DEVICE NodeValues<T> solve(T first, T second) const {
        first = first * first_inverse;
        second = multiply_add(-lower, first, second) * second_inverse;
        return {multiply_add(-upper, second, first), second};
    }
};

template <class T> SHOAL_DEVICE T minus_both(T from, T a, T b, const NodeValues<T> &node) {
    return multiply_add(-a, node.first, multiply_add(-b, node.second, from));
}

// Eliminates the left one's node. The right one becomes their union. Returns whether a pivot was tiny.
template <class T> SHOAL_DEVICE bool merge_elements(PentaElement<T> &left_home, PentaElement<T> &right_home) {
    const PentaElement<T> left = left_home, right = right_home;
    const auto &l = left.at, &r = right.at;
    const NodeSolver<T> node(l[2][2] + r[0][0], l[2][3] + r[0][1], l[3][2] + r[1][0], l[3][3] + r[1][1],
                             left.weights);
    SHOAL_UNROLL
    for (int c = 0; c < 5; c++) {
        const bool has_left = c < 2 || c == 4, has_right = c >= 2;
        const auto sum = [&](int row) {
            return !has_right ? l[2 + row][c] : !has_left ? r[row][c] : l[2 + row][c] + r[row][c];
        };
        const NodeValues<T> solved = node.solve(sum(0), sum(1));
        left_home.at[0][c] = solved.first, left_home.at[1][c] = solved.second;
        SHOAL_UNROLL
        for (int row = 0; row < 2; row++) {
            right_home.at[row][c] = minus_both(has_left ? l[row][c] : T(0), l[row][2], l[row][3], solved);
            right_home.at[2 + row][c] =
                minus_both(has_right ? r[2 + row][c] : T(0), r[2 + row][0], r[2 + row][1], solved);
        }
    }
    return node.is_doubtful;
}

// Gives the last element of a tree the values of its own node, and in its last row those of the node before
// it.
template <class T> SHOAL_DEVICE bool close_ring(PentaElement<T> &root) {
    const auto folded = [&](int row, int column) {
        return (root.at[row][column] + root.at[row][2 + column]) +
               (root.at[2 + row][column] + root.at[2 + row][2 + column]);
    };
    const NodeSolver<T> node(folded(0, 0), folded(0, 1), folded(1, 0), folded(1, 1), root.weights);
    const NodeValues<T> values = node.solve(root.at[0][4] + root.at[2][4], root.at[1][4] + root.at[3][4]);
    root.values(2) = root.values(3) = values;
    return node.is_doubtful;
}

// The tree over one line's `count` elements, which element(i) gives from the last to the first. All threads
// of a CTA come through here together. `members` of them share a line, and no line has more than `most`
// elements.
template <class T, class Elements> struct ElementTree {
    Elements element;
    int count, most, member, members;

    // Returns whether the caller met a tiny pivot.
    SHOAL_DEVICE bool merge_upwards() const {
        bool is_doubtful = false;
        SHOAL_NO_UNROLL
        for (int span = 1; span < most; span *= 2) {
            sync_cta();
            SHOAL_NO_UNROLL
            for (int i = 2 * span * member; i + span < count; i += 2 * span * members)
                is_doubtful |= merge_elements<T>(element(i + span), element(i));
        }
        sync_cta();
        return is_doubtful;
    }

    // Of the element i places from the last, or of the node before the first.
    SHOAL_DEVICE NodeValues<T> node(int i) const {
        return i < count ? element(i).values() : element(0).values(3);
    }

    SHOAL_DEVICE void substitute_downwards() const {
        int top = 1;
        while (top < most)
            top *= 2;
        SHOAL_NO_UNROLL
        for (int span = top / 2; span > 0; span /= 2) {
            sync_cta();
            SHOAL_NO_UNROLL
            for (int i = 2 * span * member; i + span < count; i += 2 * span * members) {
                PentaElement<T> &own = element(i + span);
                const NodeValues<T> before = node(i + 2 * span), after = element(i).values();
                const auto solve = [&](const T(&row)[5]) {
                    return minus_both(minus_both(row[4], row[0], row[1], before), row[2], row[3], after);
                };
                own.values() = {solve(own.at[0]), solve(own.at[1])};
            }
        }
        sync_cta();
    }
};

// A chunk's unknowns, with the two before them and the two after.
template <class T> struct ChunkSolution {
    T padded[penta_rows + 4];

    SHOAL_DEVICE T &operator[](int row) { return padded[row + 2]; }

    // Given its two nodes. Returns whether a pivot was tiny.
    SHOAL_DEVICE bool solve(const PentaCell<T> &cell, int rows, const NodeValues<T> &before,
                            const NodeValues<T> &own) {
        auto &x = *this;
        // Each unknown is x less these times the next two. They count from the earlier node too.
        T near[penta_rows + 2] = {}, far[penta_rows + 2] = {};
        bool is_doubtful = false;
        x[-2] = before.first, x[-1] = before.second;
        SHOAL_UNROLL
        for (int i = 0; i < penta_rows; i++) {
            x[i] = i == rows - 2 ? own.first : i == rows - 1 ? own.second : T(0);
            if (i >= penta_rows - 2 || i >= rows - 2)
                continue;
            const auto &row = cell.at[i];
            const T lower = multiply_add(-row[0], near[i], row[1]),
                    pivot = minus_both(row[2], lower, row[0], {near[i + 1], far[i]});
            const T inverse = reciprocal_in_range(pivot);
            is_doubtful |= is_tiny_pivot(pivot, weight_of(row[2]));
            near[i + 2] = multiply_add(-lower, far[i + 1], row[3]) * inverse, far[i + 2] = row[4] * inverse;
            x[i] = minus_both(row[penta_side], lower, row[0], {x[i - 1], x[i - 2]}) * inverse;
        }
        SHOAL_UNROLL
        for (int i = penta_rows - 3; i >= 0; i--)
            x[i] = minus_both(x[i], near[i + 2], far[i + 2], {x[i + 1], x[i + 2]});
        return is_doubtful;
    }

    // Whether its first `tested` rows have small residuals, given the two unknowns after it.
    SHOAL_DEVICE bool passes(const PentaCell<T> &cell, int rows, int tested, const NodeValues<T> &after) {
        auto &x = *this;
        Real<T> mean = 0;
        SHOAL_UNROLL
        for (int i = 0; i < penta_rows + 2; i++) {
            if (i < penta_rows)
                mean += magnitude(x[i]) * (Real<T>(1) / penta_rows);
            if (i >= 2)
                x[i] = i == rows ? after.first : i == rows + 1 ? after.second : i < penta_rows ? x[i] : T(0);
        }
        bool is_small = true;
        SHOAL_UNROLL
        for (int i = 0; i < penta_rows; i++)
            is_small &= (i >= tested) | has_small_residual(cell.at[i], &x[i - 2], mean);
        return is_small;
    }

    // `row` has the five entries that multiply `x`, and the right-hand side.
    static SHOAL_DEVICE bool has_small_residual(const T (&row)[penta_side + 1], const T *x, Real<T> mean) {
        T residual = row[penta_side];
        Real<T> terms = 0;
        SHOAL_UNROLL
        for (int j = 0; j < 5; j++)
            residual = multiply_add(-row[j], x[j], residual),
            terms = std::fma(magnitude(row[j]), magnitude(x[j]), terms);
        return is_small_residual(residual, terms, magnitude(row[2]), mean);
    }
};

} // namespace shoal
