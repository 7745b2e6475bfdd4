// Eigenvalues of a tiny block in one thread's registers, by cyclic Jacobi. A block of order n below N goes on
// with zeros, which nothing mixes with it. A thread iterates on its own, so its bits do not depend on its
// neighbours.
#pragma once

#include <shoal/device/detail/rotations.cuh>
#include <shoal/device/detail/unrolled.cuh>

namespace shoal {

template <class T, int N> class TinyEigen {
public:
    using R = Real<T>;

    bool has_failed;

    // lower(i, j) gives the block's entries with i >= j.
    template <class Lower>
    SHOAL_DEVICE TinyEigen(Lower lower, bool with_vectors) : wants_vectors(with_vectors) {
        int largest = 0;
        for_lower([&](int i, int j) {
            a[i][j] = real_if(i == j, lower(i, j));
            largest = larger(largest, SpectralScale<T>::octave_of(a[i][j]));
        });
        const SpectralScale<T> scale(largest);
        for_lower([&](int i, int j) { a[i][j] = scale.applied_to(a[i][j]); });
        has_failed = !rotate_to_diagonal() || !scale.is_finite;
        unrolled<0, N>(
            [&](int j) { values[j] = has_failed ? not_a_number<T>() : scale.undone_in(values[j]); });
    }

    // Calls store_value(place, value) and store_entry(row, place, entry), with the first n in ascending
    // order.
    template <class StoreValue, class StoreEntry>
    SHOAL_DEVICE void store(int n, StoreValue store_value, StoreEntry store_entry) const {
        int places[N];
        unrolled<0, N>([&](int j) { places[j] = j; });
        for_lower([&](int i, int j) {
            const int is_inverted = i > j && i < n && values[i] < values[j];
            places[i] -= is_inverted, places[j] += is_inverted;
        });
        unrolled<0, N>([&](int j) { store_value(places[j], values[j]); });
        if (wants_vectors)
            unrolled<0, N>([&](int j) {
                unrolled<0, N>([&](int i) {
                    store_entry(i, places[j], has_failed ? T(not_a_number<T>()) : vectors[i][j]);
                });
            });
    }

private:
    using Range = SpectralRange<T>;

    T a[N][N], vectors[N][N];
    R values[N];
    bool wants_vectors;

    template <class Visit> static SHOAL_DEVICE void for_lower(Visit visit) {
        SHOAL_UNROLL
        for (int j = 0; j < N; j++) {
            SHOAL_UNROLL
            for (int i = j; i < N; i++)
                visit(i, j);
        }
    }

    SHOAL_DEVICE bool rotate_to_diagonal() {
        unrolled<0, N>([&](int j) { values[j] = real_part(a[j][j]); });
        unrolled<0, N>([&](int i) { unrolled<0, N>([&](int j) { vectors[i][j] = T(R(i == j)); }); });
        SHOAL_NO_UNROLL
        for (int sweep = 0; sweep < Range::most_sweeps; sweep++) {
            bool has_turned = false;
            for_lower([&](int q, int p) {
                if (q > p && !Range::is_negligible(add_square(R(0), a[q][p]), values[p], values[q], sweep))
                    annihilate(p, q), has_turned = true;
            });
            if (!has_turned || N <= 2)
                return true;
        }
        return false;
    }

    SHOAL_DEVICE void annihilate(int p, int q) {
        const JacobiRotation<T> turn(values[p], values[q], conjugate(a[q][p]));
        values[p] -= turn.transfer, values[q] += turn.transfer, a[q][p] = T(0);
        unrolled<0, N>([&](int i) {
            if (i == p || i == q)
                return;
            T &in_p = i > p ? a[i][p] : a[p][i], &in_q = i > q ? a[i][q] : a[q][i];
            T x = conjugate_if(i < p, in_p), y = conjugate_if(i < q, in_q);
            turn.apply(x, y);
            in_p = conjugate_if(i < p, x), in_q = conjugate_if(i < q, y);
        });
        if (wants_vectors)
            unrolled<0, N>([&](int i) { turn.apply(vectors[i][p], vectors[i][q]); });
    }
};

} // namespace shoal
