// The singular value decomposition of a tiny block in one thread's registers, by one-sided Jacobi: its
// columns are rotated until they are orthogonal. A block of m x n, with n <= m <= N, goes on with zeros.
#pragma once

#include <shoal/device/detail/rotations.cuh>
#include <shoal/device/detail/unrolled.cuh>

namespace shoal {

template <class T, int N> class TinySvd {
public:
    using R = Real<T>;

    bool has_failed;

    template <class Entry> SHOAL_DEVICE TinySvd(Entry entry, int m, bool wants_vectors) : scale(0) {
        int largest = 0;
        for_each([&](int i, int j) {
            u[i][j] = entry(i, j), v[i][j] = T(R(i == j));
            largest = larger(largest, SpectralScale<T>::octave_of(u[i][j]));
        });
        scale = SpectralScale<T>(largest);
        for_each([&](int i, int j) { u[i][j] = scale.applied_to(u[i][j]); });
        has_failed = !orthogonalise(wants_vectors) || !scale.is_finite;
        sort();
        unrolled<0, N>([&](int j) { normalise(j, m, wants_vectors); });
        if (has_failed)
            for_each([&](int i, int j) { u[i][j] = v[i][j] = T(values[j] = not_a_number<T>()); });
    }

    SHOAL_DEVICE R value(int k) const { return scale.undone_in(values[k]); }

    // The block is the sum over k of left(i, k) value(k) right(j, k).
    SHOAL_DEVICE T left(int i, int k) const { return u[i][k]; }
    SHOAL_DEVICE T right(int j, int k) const { return conjugate(v[j][k]); }

    SHOAL_DEVICE T polar_u(int i, int j) const {
        T sum = T(0);
        unrolled<0, N>([&](int k) { sum = multiply_add(left(i, k), right(j, k), sum); });
        return sum;
    }

    SHOAL_DEVICE T polar_p(int i, int j) const {
        T sum = T(0);
        unrolled<0, N>(
            [&](int k) { sum = multiply_add(v[larger(i, j)][k] * values[k], right(smaller(i, j), k), sum); });
        return scale.undone_in(real_if(i == j, conjugate_if(i < j, sum)));
    }

    template <class Visit> static SHOAL_DEVICE void for_each(Visit visit) {
        unrolled<0, N>([&](int j) { unrolled<0, N>([&](int i) { visit(i, j); }); });
    }

private:
    using Range = SpectralRange<T>;

    // A computed cosine of two columns is seldom smaller.
    static constexpr R tolerance = 4 * Range::rounding;

    // Products of two such squares and the tolerance's stay normal numbers.
    static constexpr R least_column_square = R(is_single<T> ? 0x1p-36 : 0x1p-440);

    T u[N][N], v[N][N];
    R values[N];      // squared, until the columns are normalised
    R ignored_square; // a column whose square is at most this is left alone
    SpectralScale<T> scale;

    SHOAL_DEVICE void measure(int j) {
        values[j] = 0;
        unrolled<0, N>([&](int i) { values[j] = add_square(values[j], u[i][j]); });
    }

    SHOAL_DEVICE bool orthogonalise(bool wants_vectors) {
        unrolled<0, N>([&](int j) { measure(j); });
        SHOAL_NO_UNROLL
        for (int sweep = 0; sweep < Range::most_sweeps; sweep++) {
            ignored_square = sweep < Range::patient_sweeps ? least_column_square : Range::noise_square;
            bool has_turned = false;
            for_each([&](int q, int p) {
                if (q > p)
                    has_turned |= turn_apart(p, q, wants_vectors);
            });
            if (!has_turned)
                return true;
        }
        return false;
    }

    SHOAL_DEVICE bool turn_apart(int p, int q, bool wants_vectors) {
        T dot = T(0);
        unrolled<0, N>([&](int i) { dot = multiply_add(conjugate(u[i][p]), u[i][q], dot); });
        if (!((add_square(R(0), dot) > tolerance * tolerance * values[p] * values[q]) &
              (values[p] > ignored_square) & (values[q] > ignored_square)))
            return false;
        const JacobiRotation<T> turn(values[p], values[q], dot);
        unrolled<0, N>([&](int i) { turn.apply(u[i][p], u[i][q]); });
        if (wants_vectors)
            unrolled<0, N>([&](int i) { turn.apply(v[i][p], v[i][q]); });
        measure(p), measure(q);
        return true;
    }

    template <class Value> static SHOAL_DEVICE void exchange_if(bool wanted, Value &x, Value &y) {
        const Value first = select(wanted, y, x);
        y = select(wanted, x, y), x = first;
    }

    // Equal columns keep their order, so those that only pad the block stay last.
    SHOAL_DEVICE void sort() {
        for_each([&](int j, int pass) {
            const int next = smaller(j + 1, N - 1);
            if (j + pass >= N - 1)
                return;
            const bool is_inverted = values[j] < values[next];
            exchange_if(is_inverted, values[j], values[next]);
            unrolled<0, N>([&](int i) {
                exchange_if(is_inverted, u[i][j], u[i][next]), exchange_if(is_inverted, v[i][j], v[i][next]);
            });
        });
    }

    SHOAL_DEVICE void normalise(int j, int m, bool wants_vectors) {
        const R square = values[j];
        const SquareRoot<R> length(square);
        values[j] = square >= Range::least_square ? length.root : 0;
        unrolled<0, N>([&](int i) { u[i][j] = u[i][j] * length.inverse; });
        if (wants_vectors && !(square > ignored_square))
            complete(j, m);
    }

    // Replaces column j by the part of a unit vector that the columns before it lack. It takes the one of
    // which they lack most.
    SHOAL_DEVICE void complete(int j, int m) {
        R least_weight = 2;
        int chosen = 0;
        T row[N] = {};
        unrolled<0, N>([&](int i) {
            R weight = 0;
            unrolled<0, N>([&](int k) { weight = k < j ? add_square(weight, u[i][k]) : weight; });
            if (i < m && weight < least_weight) {
                least_weight = weight, chosen = i;
                unrolled<0, N>([&](int k) { row[k] = u[i][k]; });
            }
        });
        const R inverse = j < m ? SquareRoot<R>(1 - least_weight).inverse : 0;
        unrolled<0, N>([&](int i) {
            T rest = T(R(i == chosen));
            unrolled<0, N>(
                [&](int k) { rest = k < j ? multiply_add(-u[i][k], conjugate(row[k]), rest) : rest; });
            u[i][j] = rest * inverse;
        });
    }
};

} // namespace shoal
