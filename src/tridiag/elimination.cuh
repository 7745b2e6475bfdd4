// Sequential elimination by one thread: Thomas's algorithm, or LAPACK's with pivoting. Each step waits for
// the one before, so none has a branch, and the compiler can fill the waits with the work of other steps.
#pragma once

#include "tridiag/system.cuh"

namespace shoal {

// Its quotients are rounded as a division's are, so that an exactly singular system gives an exact zero, as
// in LAPACK. They are NaN if it is zero or not finite.
template <class T> class Pivot {
public:
    SHOAL_DEVICE explicit Pivot(T value)
        : scale(scale_for(value)), scaled(value * scale), inverse(reciprocal_in_range(scaled)) {}

    friend SHOAL_DEVICE T operator/(T numerator, const Pivot &pivot) {
        const T dividend = numerator * pivot.scale, estimate = dividend * pivot.inverse;
        return multiply_add(multiply_add(-estimate, pivot.scaled, dividend), pivot.inverse, estimate);
    }

private:
    using R = Real<T>;

    // Brings a value and its reciprocal among the normal numbers.
    static SHOAL_DEVICE R scale_for(T value) {
        const int bits = larger(leading_bits(real_part(value)), leading_bits(imaginary_part(value)));
        return bits < leading_bits(smallest_normal<T> * R(0x1p26))  ? R(0x1p60)
               : bits > leading_bits(largest_finite<T> * R(0x1p-5)) ? R(0x1p-5)
                                                                    : R(1);
    }

    R scale;
    T scaled, inverse;
};

// Three neighbouring entries of a row, from the column that is being eliminated, and its right-hand side.
template <class T> struct BandRow { T leading, first, second, right; };

// What elimination carries from one segment to the next, forwards and then backwards.
template <class T> struct Sweep {
    BandRow<T> row;
    T below = T(0), two_below = T(0);
    int info = 0;

    template <class Lines> SHOAL_DEVICE explicit Sweep(const Lines &lines) : row{T(1), T(0), T(0), T(0)} {
        if (lines.length > 0)
            row = {lines.diagonal[0], lines.length > 1 ? lines.upper[0] : T(0), T(0), lines.x[0]};
    }

    SHOAL_DEVICE void fail_if(bool is_broken, int at) { info = info == 0 && is_broken ? at + 1 : info; }
};

// `Steps` steps, from step `first` on, in registers. The system goes on with rows of the identity.
template <class T, int Steps> struct Segment {
    BandRow<T> rows[Steps]; // those below each step's pivot row, and after eliminate those of U

    template <class Lines> SHOAL_DEVICE void load(const Lines &lines, int first) {
        const int left = lines.length - first - 1;
        SHOAL_UNROLL
        for (int j = 0; j < Steps; j++) {
            const int i = first + j + 1;
            rows[j] = {j < left ? lines.lower[i] : T(0), j < left ? lines.diagonal[i] : T(1),
                       j + 1 < left ? lines.upper[i] : T(0), j < left ? lines.x[i] : T(0)};
        }
    }

    SHOAL_DEVICE void eliminate(Sweep<T> &sweep, int first, bool may_pivot) {
        SHOAL_UNROLL
        for (int j = 0; j < Steps; j++) {
            const BandRow<T> above = sweep.row, below = rows[j];
            const bool swaps = may_pivot & (magnitude(below.leading) > magnitude(above.leading));
            const BandRow<T> chosen = swaps ? below : above, other = swaps ? above : below;
            const T multiplier = -other.leading / Pivot<T>(chosen.leading);
            sweep.fail_if((chosen.leading == T(0)) | !has_finite_parts(chosen.leading), first + j);
            // The product is rounded by itself, as in LAPACK, or the multiplier's error would not cancel.
            sweep.row = {multiply_add(multiplier, chosen.first, T(0)) + other.first,
                         multiply_add(multiplier, chosen.second, other.second), T(0),
                         multiply_add(multiplier, chosen.right, other.right)};
            rows[j] = chosen;
        }
    }

    template <class Lines>
    SHOAL_DEVICE void substitute(Sweep<T> &sweep, const Lines &lines, int first) const {
        SHOAL_UNROLL
        for (int j = Steps - 1; j >= 0; j--) {
            const T rest = multiply_add(-rows[j].second, sweep.two_below, rows[j].right);
            sweep.two_below = sweep.below;
            sweep.below = multiply_add(-rows[j].first, sweep.below, rest) / Pivot<T>(rows[j].leading);
            sweep.fail_if(!has_finite_parts(sweep.below), first + j);
            if (j < lines.length - first)
                lines.x[first + j] = sweep.below;
        }
    }
};

// For lines that may be overwritten, and have room for whole segments: U replaces the matrix.
template <class T, class Lines> struct EliminationInPlace {
    static constexpr int steps = 4;
    Lines lines;
    bool may_pivot;

    // Where systems share a matrix, all of them first do their own x, and one then does U. Both return info.
    SHOAL_DEVICE int eliminate(bool writes_x, bool writes_u) const {
        Sweep<T> sweep(lines);
        SHOAL_NO_UNROLL
        for (int first = 0; first < lines.length; first += steps) {
            Segment<T, steps> segment;
            segment.load(lines, first);
            segment.eliminate(sweep, first, may_pivot);
            SHOAL_UNROLL
            for (int j = 0, i = first; j < steps; j++, i++) {
                const BandRow<T> &row = segment.rows[j];
                if (writes_x)
                    lines.x[i] = row.right;
                if (writes_u)
                    lines.diagonal[i] = row.leading, lines.upper[i] = row.first, lines.lower[i] = row.second;
            }
        }
        return smaller(sweep.info, lines.length);
    }

    SHOAL_DEVICE int substitute() const {
        Sweep<T> sweep(lines);
        SHOAL_NO_UNROLL
        for (int first = (lines.length - 1) & -steps; first >= 0; first -= steps) {
            Segment<T, steps> segment;
            SHOAL_UNROLL
            for (int j = 0, i = first; j < steps; j++, i++)
                segment.rows[j] = {lines.diagonal[i], lines.upper[i], lines.lower[i], lines.x[i]};
            segment.substitute(sweep, lines, first);
        }
        return smaller(sweep.info, lines.length);
    }
};

} // namespace shoal
