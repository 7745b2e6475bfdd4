// Eigenvalues of a tiny block in one thread's registers. A block of order n below N goes on with zeros, which
// nothing mixes with it. A thread iterates on its own, so its bits do not depend on its neighbours.
#pragma once

#include <shoal/device/detail/raw_reflector.cuh>
#include <shoal/device/detail/rotations.cuh>
#include <shoal/device/detail/unrolled.cuh>

namespace shoal {

enum class EigenMethod { jacobi, shifted_qr };

template <class T, int N, EigenMethod Method> class TinyEigen {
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
        if constexpr (Method == EigenMethod::jacobi)
            has_failed = !rotate_to_diagonal();
        else
            tridiagonalise(), has_failed = !chase_to_diagonal();
        has_failed |= !scale.is_finite;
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
    static constexpr int patient_sweeps = 8, most_sweeps = 30;

    T a[N][N], vectors[N][N];
    R values[N], couplings[N];
    bool wants_vectors;

    template <class Visit> static SHOAL_DEVICE void for_lower(Visit visit) {
        SHOAL_UNROLL
        for (int j = 0; j < N; j++) {
            SHOAL_UNROLL
            for (int i = j; i < N; i++)
                visit(i, j);
        }
    }

    SHOAL_DEVICE void start_from_identity() {
        unrolled<0, N>([&](int i) { unrolled<0, N>([&](int j) { vectors[i][j] = T(R(i == j)); }); });
    }

    SHOAL_DEVICE bool rotate_to_diagonal() {
        unrolled<0, N>([&](int j) { values[j] = real_part(a[j][j]); });
        start_from_identity();
        SHOAL_NO_UNROLL
        for (int sweep = 0; sweep < most_sweeps; sweep++) {
            bool has_turned = false;
            for_lower([&](int q, int p) {
                if (q > p && !Range::is_negligible(add_square(R(0), a[q][p]), values[p], values[q],
                                                   sweep < patient_sweeps))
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

    SHOAL_DEVICE void tridiagonalise() {
        static_assert(!is_complex<T>);
        R factors[N];
        unrolled<0, N - 2>([&](int k) {
            R square = 0;
            after(k + 1, [&](int i) { square = add_square(square, a[i][k]); });
            const RawReflector<R> reflector(a[k + 1][k], square);
            a[k + 1][k] = reflector.head, couplings[k] = reflector.beta, factors[k] = reflector.factor;
            reflect_trailing_block(k, reflector.factor);
        });
        couplings[N - 2] = a[N - 1][N - 2], couplings[N - 1] = 0;
        unrolled<0, N>([&](int j) { values[j] = a[j][j]; });
        start_from_identity();
        if (wants_vectors)
            unrolled<3, N + 1>([&](int left) { reflect_vectors(N - left, factors[N - left]); });
    }

    template <class Visit> static SHOAL_DEVICE void after(int k, Visit visit) {
        unrolled<0, N>([&](int i) {
            if (i > k)
                visit(i);
        });
    }

    // From both sides, by the reflector in column k.
    SHOAL_DEVICE void reflect_trailing_block(int k, R factor) {
        R image[N], overlap = 0;
        after(k, [&](int i) {
            R sum = 0;
            after(k, [&](int j) { sum = multiply_add(i > j ? a[i][j] : a[j][i], a[j][k], sum); });
            image[i] = sum * factor, overlap = multiply_add(image[i], a[i][k], overlap);
        });
        after(k, [&](int i) { image[i] = multiply_add(R(-0.5) * overlap, factor * a[i][k], image[i]); });
        for_lower([&](int i, int j) {
            if (j > k)
                a[i][j] = multiply_add(-a[i][k], image[j], multiply_add(-image[i], a[j][k], a[i][j]));
        });
    }

    // The later reflectors have left row and column k + 1 as they are in the identity.
    SHOAL_DEVICE void reflect_vectors(int k, R factor) {
        after(k, [&](int j) {
            R dot = j == k + 1 ? a[j][k] : 0;
            if (j > k + 1)
                after(k + 1, [&](int i) { dot = multiply_add(a[i][k], vectors[i][j], dot); });
            after(k, [&](int i) { vectors[i][j] = multiply_add(-factor * dot, a[i][k], vectors[i][j]); });
        });
    }

    SHOAL_DEVICE bool splits_after(int k, int sweeps) const {
        return Range::is_negligible(couplings[k] * couplings[k], values[k], values[k + 1],
                                    sweeps < patient_sweeps);
    }

    // The last row splits off, then the one before it, and so on.
    SHOAL_DEVICE bool chase_to_diagonal() {
        bool converges = true;
        unrolled<1, N>([&](int done) {
            const int last = N - done;
            int sweeps = 0;
            SHOAL_NO_UNROLL
            for (; sweeps < most_sweeps && !splits_after(last - 1, sweeps); sweeps++)
                sweep_to(last, sweeps);
            converges &= sweeps < most_sweeps;
        });
        return converges;
    }

    SHOAL_DEVICE void sweep_to(int last, int sweeps) {
        using Chase = TridiagonalChase<R>;
        int first = 0;
        unrolled<1, N>([&](int k) {
            if (k < last && splits_after(k - 1, sweeps))
                first = k, couplings[k - 1] = 0;
        });
        const WilkinsonShift<R> shift(values[last - 1], couplings[last - 1], values[last]);
        Chase chase(values[0], couplings[0], shift);
        unrolled<0, N - 1>([&](int k) {
            if (k >= last || k < first)
                return;
            if (k > 0 && k == first)
                chase = Chase(values[k], couplings[k], shift);
            const Givens<R> turn = chase.step(values[k + 1], couplings[k + 1], values[k]);
            if (k > first)
                couplings[larger(k - 1, 0)] = turn.length;
            if (wants_vectors)
                unrolled<0, N>([&](int i) { turn.apply(vectors[i][k], vectors[i][k + 1]); });
        });
        values[last] = chase.diagonal, couplings[last - 1] = chase.behind;
    }
};

} // namespace shoal
