// Householder reductions of a block in memory to real tridiagonal or bidiagonal form, by a crew.
//
// A thread takes whole rows or columns, and sums the reflector's length along with its own product, so the
// crew seldom needs more than barriers. Crews that share theirs may have blocks of different sizes. Each
// function ends with a barrier.
#pragma once

#include <shoal/device/detail/crew.cuh>
#include <shoal/device/detail/lanes.cuh>
#include <shoal/device/detail/matrix.cuh>
#include <shoal/device/detail/raw_reflector.cuh>
#include <shoal/device/detail/runs.cuh>

namespace shoal {

// Takes its terms into two sums in turn, so that each need not wait for the one before.
template <class T> class SplitSum {
public:
    SHOAL_DEVICE void add(T x, T y) {
        const T newest = multiply_add(x, y, older);
        older = newer, newer = newest;
    }

    SHOAL_DEVICE T total() const { return older + newer; }

private:
    T older = T(0), newer = T(0);
};

// A thread's share of a column: every `parts`-th entry. More than one part needs a crew of whole warps with a
// block of its own.
struct ColumnShare {
    int parts = 1, part = 0;

    // Calls visit(column, exists) for each own column. The lanes of a warp stay together for their sums.
    template <class Barrier, class Visit>
    SHOAL_DEVICE void for_own(const Crew<Barrier> &crew, int columns, Visit visit) const {
        const int shift = count_bits(static_cast<unsigned>(parts - 1)), own = crew.rank >> shift;
        const int end = parts == 1 ? columns : columns + (crew.rank % warp_size >> shift);
        SHOAL_NO_UNROLL
        for (int j = own; j < end; j += crew.size >> shift)
            visit(j, j < columns);
    }

    template <class Value, class Combine> SHOAL_DEVICE Value combine(Value value, Combine combined) const {
        SHOAL_NO_UNROLL
        for (int distance = 1; distance < parts; distance *= 2)
            value = combined(value, shuffle_xor(value, distance));
        return value;
    }

    template <class Value> SHOAL_DEVICE Value sum(Value value) const {
        return combine(value, [](Value x, Value y) { return x + y; });
    }
};

// Scales the block into the spectral range. `octaves` has room for an int for each column.
template <class T, class Barrier>
SHOAL_DEVICE SpectralScale<T> scale_into_range(const Crew<Barrier> &crew, const ColumnShare &share,
                                               const Matrix<T> &a, int *octaves) {
    share.for_own(crew, a.columns, [&](int j, bool exists) {
        int largest = 0;
        update_in_runs(
            share.part, exists ? a.rows : 0, share.parts, [&](int i) { return a(i, j); },
            [&](int /*i*/, T entry) { largest = larger(largest, SpectralScale<T>::octave_of(entry)); });
        largest = share.combine(largest, [](int x, int y) { return larger(x, y); });
        if (exists && share.part == 0)
            octaves[j] = largest;
    });
    crew.sync();
    int largest = 0;
    SHOAL_UNROLL_TWICE
    for (int j = 0; j < a.columns; j++)
        largest = larger(largest, octaves[j]);
    const SpectralScale<T> scale(largest);
    crew.for_own(0, a.rows, [&](int i) {
        update_in_runs(
            0, a.columns, 1, [&](int j) { return a(i, j); },
            [&](int j, T entry) { a(i, j) = scale.applied_to(entry); });
    });
    crew.sync();
    return scale;
}

// What is kept of a run of reflectors, besides the columns that they were made from.
template <class T> struct ReflectorRun {
    Real<T> *betas;
    T *factors;

    SHOAL_DEVICE ReflectorRun from(int k) const { return {betas + k, factors + k}; }
};

// Adds `weight` times the first column to column j, below their first row.
template <class T>
SHOAL_DEVICE void add_first_column(const ColumnShare &share, const Matrix<T> &a, int j, T weight) {
    update_in_runs(
        1 + share.part, a.rows, share.parts, [&](int i) { return multiply_add(a(i, 0), weight, a(i, j)); },
        [&](int i, T entry) { a(i, j) = entry; });
}

// Applies the reflector of the first column to the others. The first column is kept.
template <class T, class Barrier>
SHOAL_DEVICE void reflect_by_first_column(const Crew<Barrier> &crew, const ColumnShare &share,
                                          const Matrix<T> &a, const ReflectorRun<T> &kept) {
    share.for_own(crew, a.rows > 0 ? a.columns : 0, [&](int j, bool exists) {
        const bool has_head = exists && share.part == 0;
        SplitSum<T> dot;
        Real<T> square = 0;
        update_in_runs(
            1 + share.part, exists ? a.rows : 0, share.parts,
            [&](int i) {
                return EntryPair<T>{a(i, 0), a(i, j)};
            },
            [&](int /*i*/, EntryPair<T> pair) {
                dot.add(conjugate(pair.first), pair.second);
                square = add_square(square, pair.first);
            });
        const RawReflector<T> reflector(a(0, 0), share.sum(square));
        const T head = has_head ? a(0, j) : T(0);
        const T weight =
            -reflector.factor * share.sum(multiply_add(conjugate(reflector.head), head, dot.total()));
        if (j == 0 && has_head)
            *kept.betas = reflector.beta, *kept.factors = reflector.factor;
        if (j > 0 && has_head)
            a(0, j) = multiply_add(reflector.head, weight, head);
        if (j > 0 && exists)
            add_first_column(share, a, j, weight);
    });
    crew.sync();
}

// A = U B W^T for a block with no more columns than rows. B's diagonal is the betas of `left`, and those of
// `right` lie above it. Their reflectors stay in A's columns and rows.
template <class T, class Barrier>
SHOAL_DEVICE void bidiagonalise(const Crew<Barrier> &crew, const ColumnShare &share, const Matrix<T> &a,
                                const ReflectorRun<T> &left, const ReflectorRun<T> &right) {
    SHOAL_NO_UNROLL
    for (int k = 0; k < crew.most_steps; k++) {
        reflect_by_first_column(crew, share, a.from(k, k), left.from(k));
        reflect_by_first_column(crew, {}, a.from(k, k + 1).transposed(), right.from(k));
    }
}

// A = Q T Q^H for a Hermitian block with both triangles. T's diagonal is left in A's, and the betas lie
// beside it. The reflectors stay below the diagonal. `image` and `overlaps` have room for a column each.
template <class T, class Barrier>
SHOAL_DEVICE void tridiagonalise(const Crew<Barrier> &crew, const Matrix<T> &a, const ReflectorRun<T> &kept,
                                 T *image, Real<T> *overlaps) {
    const int n = a.rows;
    SHOAL_NO_UNROLL
    for (int k = 0; k + 1 < crew.most_steps; k++) {
        T head = T(0), factor = T(0);
        crew.for_own(k + 1, n, [&](int i) {
            SplitSum<T> sum;
            Real<T> square = 0;
            update_in_runs(
                k + 2, n, 1,
                [&](int j) {
                    return EntryPair<T>{a(j, k), a(i, j)};
                },
                [&](int /*j*/, EntryPair<T> pair) {
                    sum.add(pair.first, pair.second), square = add_square(square, pair.first);
                });
            const RawReflector<T> reflector(a(k + 1, k), square);
            head = reflector.head, factor = reflector.factor;
            const T product = multiply_add(a(i, k + 1), head, sum.total());
            image[i] = conjugate(factor) * product;
            overlaps[i] = real_part(conjugate(i == k + 1 ? head : a(i, k)) * product);
            if (i == k + 1)
                kept.betas[k] = reflector.beta, kept.factors[k] = factor;
        });
        crew.sync();
        if (crew.rank < n - k - 1) {
            SplitSum<Real<T>> sum;
            update_in_runs(
                k + 1, n, 1, [&](int j) { return overlaps[j]; },
                [&](int /*j*/, Real<T> term) { sum.add(term, 1); });
            const T overlap = conjugate(factor) * sum.total();
            crew.for_own(k + 1, n, [&](int i) {
                const T own = i == k + 1 ? head : a(i, k),
                        weight = multiply_add(overlap, factor * own, -image[i]);
                const auto updated = [&](int j, T in_vector) {
                    return multiply_add(-own, conjugate(image[j]),
                                        multiply_add(weight, conjugate(in_vector), a(i, j)));
                };
                a(i, k + 1) = updated(k + 1, head);
                update_in_runs(
                    k + 2, n, 1, [&](int j) { return updated(j, a(j, k)); },
                    [&](int j, T entry) { a(i, j) = entry; });
            });
        }
        crew.sync();
    }
}

// Replaces the reflectors on and below the diagonal by the first columns of the product of their adjoints.
// What lies above the diagonal is not read.
template <class T, class Barrier>
SHOAL_DEVICE void multiply_out_reflectors(const Crew<Barrier> &crew, const ColumnShare &share,
                                          const Matrix<T> &q, const ReflectorRun<T> &kept, int steps) {
    SHOAL_NO_UNROLL
    for (int k = steps - 1; k >= 0; k--) {
        const Matrix<T> a = q.from(k, k);
        const bool has_step = a.columns > 0;
        const T head = has_step ? a(0, 0) - T(kept.betas[k]) : T(0),
                factor = has_step ? -conjugate(kept.factors[k]) : T(0);
        share.for_own(crew, a.columns - 1, [&](int before, bool exists) {
            const int j = before + 1;
            SplitSum<T> dot;
            update_in_runs(
                1 + share.part, exists ? a.rows : 0, share.parts,
                [&](int i) {
                    return EntryPair<T>{a(i, 0), a(i, j)};
                },
                [&](int /*i*/, EntryPair<T> pair) { dot.add(conjugate(pair.first), pair.second); });
            const T weight = factor * share.sum(dot.total());
            if (exists && share.part == 0)
                a(0, j) = head * weight;
            if (exists)
                add_first_column(share, a, j, weight);
        });
        crew.sync();
        const T weight = factor * conjugate(head);
        crew.for_own(0, has_step ? a.rows : 0,
                     [&](int i) { a(i, 0) = i == 0 ? multiply_add(head, weight, T(1)) : a(i, 0) * weight; });
        crew.sync();
    }
}

} // namespace shoal
