// The least-squares solution of least norm for a block of any shape and rank, as LAPACK's gelsy finds it.
//
// A and each column of B are scaled to a largest entry near 1. Pivoted QR then shows the rank r. Reflectors
// from the right fold R's first r rows into a triangle T, and a thread takes each column of B through Q^H, T
// and those reflectors.
#pragma once

#include <shoal/device/detail/exponents.cuh>
#include <shoal/device/detail/least_singular_value.h>
#include <shoal/device/detail/qr_pivoted.cuh>

namespace shoal {

template <class T> SHOAL_DEVICE Real<T> tolerance_or_default(Real<T> tolerance, int m, int n) {
    return tolerance < 0 ? Real<T>(larger(m, n)) * Real<T>(is_single<T> ? 0x1p-23 : 0x1p-52) : tolerance;
}

template <class T, class Barrier> class MinimumNorm {
public:
    static constexpr int not_finite = -1;

    // Returns the rank, or not_finite. B has the rows of A's longer side. A barrier must follow.
    static SHOAL_DEVICE int solve(const Crew<Barrier> &crew, Matrix<T> a, const Matrix<T> &b,
                                  Real<T> tolerance, const PivotingRoom<T> &room) {
        const int n = a.columns;
        crew.for_own(0, n, [&](int j) { room.swaps[j] = largest_bits(column_of(a, j)); });
        crew.sync();
        int bits = 0;
        SHOAL_NO_UNROLL
        for (int j = 0; j < n; j++)
            bits = larger(bits, room.swaps[j]);
        const bool is_usable = is_finite_size<T>(bits) && !is_nan(tolerance);
        const int exponent = exponent_in<T>(bits);
        a.rows = is_usable ? a.rows : 0;
        crew.for_own(0, n, [&](int j) { rescale(column_of(a, j), -exponent); });
        factor_with_pivoting(crew, a, room);
        if (crew.rank == 0)
            room.swaps[n] = estimate_rank(a, tolerance_or_default<T>(tolerance, a.rows, n), room.spare);
        crew.sync();
        const MinimumNorm factors = {a, room, room.swaps[n]};
        factors.fold_rows(crew);
        crew.for_own(0, b.columns,
                     [&](int j) { factors.solve_column(column_of(b, j), exponent, is_usable); });
        crew.sync();
        crew.for_own(0, factors.rank, [&](int j) {
            rescale({a.address(0, j), j + 1, a.row_step}, exponent);
        });
        return is_usable ? factors.rank : not_finite;
    }

private:
    using Entries = HeadAndTail<T>;

    Matrix<T> a;
    PivotingRoom<T> room;
    int rank;

    SHOAL_DEVICE MinimumNorm(const Matrix<T> &factored, const PivotingRoom<T> &its_room, int its_rank)
        : a(factored), room(its_room), rank(its_rank) {}

    static SHOAL_DEVICE int largest_bits(const Vector<T> &x) {
        int bits = 0;
        SHOAL_NO_UNROLL
        for (int i = 0; i < x.length; i++)
            bits = larger(bits, Doubt<T>::size_bits(x[i]));
        return bits;
    }

    static SHOAL_DEVICE void rescale(const Vector<T> &x, int exponent) {
        SHOAL_NO_UNROLL
        for (int i = 0; i < x.length; i++)
            x[i] = times_power_of_two(x[i], exponent);
    }

    static SHOAL_DEVICE int estimate_rank(const Matrix<T> &r, double tolerance, T *y) {
        const int steps = smaller(r.rows, r.columns);
        double least = steps > 0 ? std::fabs(real_part(r(0, 0))) : 0;
        const double limit = tolerance * least;
        if (!(least > limit))
            return 0;
        y[0] = T(1);
        SHOAL_NO_UNROLL
        for (int k = 1; k < steps; k++) {
            T dot = T(0);
            SHOAL_NO_UNROLL
            for (int i = 0; i < k; i++)
                dot = multiply_add(conjugate(r(i, k)), y[i], dot);
            const Real<T> diagonal = real_part(r(k, k)),
                          size = is_complex<T> ? length_of<T>({&dot, 1, 1}, add_square(Real<T>(0), dot))
                                               : magnitude(dot);
            const shoal_singular_estimate next = shoal_extend_estimate(least, std::fabs(diagonal), size);
            if (!(next.least > limit))
                return k;
            least = next.least;
            SHOAL_NO_UNROLL
            for (int i = 0; i < k; i++)
                y[i] = y[i] * Real<T>(next.keep);
            const T sign = size >= smallest_normal<T> ? dot * reciprocal_in_range(size) : T(1);
            y[k] = sign * Real<T>(diagonal < 0 ? next.last : -next.last);
        }
        return steps;
    }

    // Entry k of a row, and its entries beyond the rank.
    SHOAL_DEVICE Entries folded_part(int row, int k) const {
        return {a(row, k), {a.address(row, rank), a.columns - rank, a.column_step}};
    }

    SHOAL_DEVICE int folds() const { return rank < a.columns ? rank : 0; }

    // Each row is taken as a column, without conjugation. The reflectors' factors go to room.spare.
    SHOAL_DEVICE void fold_rows(const Crew<Barrier> &crew) const {
        SHOAL_NO_UNROLL
        for (int k = crew.most_steps - 1; k >= 0; k--) {
            const bool has_step = k < folds();
            PlannedReflector<T> reflector;
            if (has_step)
                reflector.plan(folded_part(k, k));
            crew.sync();
            crew.for_own(rank, has_step ? a.columns : 0,
                         [&](int j) { a(k, j) = reflector.in_vector(a(k, j)); });
            if (has_step && crew.rank == 0)
                a(k, k) = T(reflector.beta), room.spare[k] = reflector.tau;
            crew.sync();
            crew.for_own(0, has_step ? k : 0, [&](int i) {
                folded_part(i, k).reflect(folded_part(k, k).tail, false, conjugate(reflector.tau));
            });
            crew.sync();
        }
    }

    SHOAL_DEVICE void solve_column(const Vector<T> &x, int exponent_of_a, bool is_usable) const {
        const int m = a.rows, n = a.columns, bits = largest_bits({x.data, m, x.step});
        const bool has_answer = is_usable && is_finite_size<T>(bits);
        rescale({x.data, m, x.step}, -exponent_in<T>(bits));
        SHOAL_NO_UNROLL
        for (int k = 0; k < rank; k++)
            Entries{x[k], {x.address(k + 1), m - k - 1, x.step}}.reflect(Entries::down_from(a, k, k).tail,
                                                                         false, conjugate(room.tau[k]));
        SHOAL_NO_UNROLL
        for (int k = n - 1; k >= 0; k--) {
            T rest = !has_answer ? T(1) * not_a_number<T>() : k < rank ? x[k] : T(0);
            SHOAL_UNROLL_TWICE
            for (int j = k + 1; j < rank; j++)
                rest = multiply_add(-a(k, j), x[j], rest);
            x[k] = k < rank ? quotient(rest, a(k, k)) : rest;
        }
        SHOAL_NO_UNROLL
        for (int k = 0; k < folds(); k++)
            Entries{x[k], {x.address(rank), n - rank, x.step}}.reflect(folded_part(k, k).tail, true,
                                                                       conjugate(room.spare[k]));
        SHOAL_NO_UNROLL
        for (int k = smaller(m, n) - 1; k >= 0; k--) {
            const T displaced = x[k];
            x[k] = x[room.swaps[k]], x[room.swaps[k]] = displaced;
        }
        rescale({x.data, n, x.step}, exponent_in<T>(bits) - exponent_of_a);
    }
};

} // namespace shoal
