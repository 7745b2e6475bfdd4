// Sequential elimination by one thread. Each step waits for the one before, so none has a branch, and the
// compiler can fill the waits with the work of other steps.
//
// The way down is Thomas's or, with pivoting, LAPACK's. A step combines the row that it carries with the next
// given row, and whichever is the pivot, the result is the same but for a factor. So accuracy depends only on
// which of the two the way back solves for the step's unknown. By then the later unknowns are known, and it
// takes the row whose terms are smaller beside the leading one. No scaling of rows or columns changes that
// choice, and it leaves every row a residual of a few roundings of that row's own terms.
#pragma once

#include <shoal/device/detail/lines.cuh>
#include <shoal/device/detail/matrix.cuh>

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
        const int bits = size_bits(value);
        return bits < leading_bits(smallest_normal<T> * R(0x1p26))  ? R(0x1p60)
               : bits > leading_bits(largest_finite<T> * R(0x1p-5)) ? R(0x1p-5)
                                                                    : R(1);
    }

    R scale;
    T scaled, inverse;
};

// Three neighbouring entries of a row, from the column that is being eliminated, and its right-hand side.
template <class T> struct BandRow { T leading, first, second, right; };

// What the rows above a step come to.
template <class T> struct CarriedRow { T leading, first, right; };

// What elimination carries from one segment to the next, forwards and then backwards.
template <class T> struct Sweep {
    CarriedRow<T> row;
    T below = T(0), two_below = T(0);
    int info = 0;

    template <class Lines> SHOAL_DEVICE explicit Sweep(const Lines &lines) : row{T(1), T(0), T(0)} {
        if (lines.length > 0)
            row = {lines.diagonal[0], lines.length > 1 ? lines.upper[0] : T(0), lines.x[0]};
    }

    SHOAL_DEVICE void fail_if(bool is_broken, int at) { info = info == 0 && is_broken ? at + 1 : info; }
};

// A multiplier can be out of range where its products are not. A power of two then moves from it to the row
// that it multiplies.
template <class T> struct Rebalancing {
    Real<T> for_multiplier, for_row;

    SHOAL_DEVICE Rebalancing(T numerator, T pivot) {
        const Real<T> small = 4 * smallest_normal<T>, large = 1 / small;
        const int gap = size_bits(numerator) - size_bits(pivot),
                  widest = leading_bits(large) - leading_bits(Real<T>(1));
        for_multiplier = gap < -widest ? large : gap > widest ? small : 1;
        for_row = gap < -widest ? small : gap > widest ? large : 1;
    }
};

// Whether to solve `given` for the unknown before x1 and x2. Its terms must be smaller by half, so that
// errors die away along a run of such steps. Logarithms cannot overflow, and rough ones will do.
template <class T>
SHOAL_DEVICE bool prefers_given_row(const CarriedRow<T> &carried, const BandRow<T> &given, T x1, T x2) {
    const auto level = [](T value) { return size_bits(value) >> 2; };
    const int halving = level(T(2)) - level(T(1));
    const int limit = level(given.leading) + level(carried.first) - level(carried.leading) - halving;
    const bool is_smaller =
        (level(given.first) < limit) & (level(given.second) + level(x2) - limit < level(x1));
    return (carried.leading == T(0)) | ((given.leading != T(0)) & is_smaller);
}

// Goes along a line, a row at a time in either direction.
template <class Line> struct Cursor {
    const Line &line;
    int row;

    SHOAL_DEVICE Cursor(const Line &along, int first) : line(along), row(first) {}
    SHOAL_DEVICE auto &operator*() const { return line[row]; }
    SHOAL_DEVICE void move(int rows) { row += rows; }
};

// In global memory that saves a 64-bit product for each entry.
template <class T> struct Cursor<Vector<T>> {
    T *address;
    int64_t step;

    SHOAL_DEVICE Cursor(const Vector<T> &line, int first) : address(line.address(first)), step(line.step) {}
    SHOAL_DEVICE T &operator*() const { return *address; }
    SHOAL_DEVICE void move(int rows) { address = settled(address + rows * step); }
};

// `Steps` steps, from step `first` on, in registers. The system goes on with rows of the identity.
template <class T, int Steps> struct Segment {
    BandRow<T> given[Steps]; // the row that each step takes in
    CarriedRow<T> carried[Steps];

    template <class Lines> SHOAL_DEVICE void load(const Lines &lines, int first) {
        const int left = lines.length - first - 1;
        Cursor lower(lines.lower, first + 1), diagonal(lines.diagonal, first + 1),
            upper(lines.upper, first + 1);
        Cursor x(lines.x, first + 1);
        SHOAL_UNROLL
        for (int j = 0; j < Steps; j++, lower.move(1), diagonal.move(1), upper.move(1), x.move(1))
            given[j] = {j < left ? *lower : T(0), j < left ? *diagonal : T(1), j + 1 < left ? *upper : T(0),
                        j < left ? *x : T(0)};
    }

    SHOAL_DEVICE void eliminate(Sweep<T> &sweep, int first, bool may_pivot) {
        SHOAL_UNROLL
        for (int j = 0; j < Steps; j++) {
            carried[j] = sweep.row;
            const BandRow<T> above = {sweep.row.leading, sweep.row.first, T(0), sweep.row.right},
                             below = given[j];
            const bool swaps = may_pivot & (magnitude(below.leading) > magnitude(above.leading));
            const BandRow<T> chosen = swaps ? below : above, other = swaps ? above : below;
            const Rebalancing<T> scale(other.leading, chosen.leading);
            const T multiplier = -other.leading * scale.for_multiplier / Pivot<T>(chosen.leading);
            sweep.fail_if((chosen.leading == T(0)) | !has_finite_parts(chosen.leading), first + j);
            // The product is rounded by itself, as in LAPACK, or the multiplier's error would not cancel.
            sweep.row = {multiply_add(multiplier, chosen.first * scale.for_row, T(0)) + other.first,
                         multiply_add(multiplier, chosen.second * scale.for_row, other.second),
                         multiply_add(multiplier, chosen.right * scale.for_row, other.right)};
        }
    }

    template <class Lines>
    SHOAL_DEVICE void substitute(Sweep<T> &sweep, const Lines &lines, int first) const {
        Cursor x(lines.x, first + Steps - 1);
        SHOAL_UNROLL
        for (int j = Steps - 1; j >= 0; j--, x.move(-1)) {
            const CarriedRow<T> &above = carried[j];
            const BandRow<T> &below = given[j];
            const T x1 = sweep.below, x2 = sweep.two_below;
            const T by_above = multiply_add(-above.first, x1, above.right) / Pivot<T>(above.leading);
            const T by_below = multiply_add(-below.first, x1, multiply_add(-below.second, x2, below.right)) /
                               Pivot<T>(below.leading);
            sweep.two_below = x1;
            sweep.below = select(prefers_given_row(above, below, x1, x2), by_below, by_above);
            sweep.fail_if(!has_finite_parts(sweep.below), first + j);
            if (j < lines.length - first)
                *x = sweep.below;
        }
    }
};

// Returns info. U is never stored. The way down keeps only the row that it carries into each segment, in
// three entries of `carried`, and the way back eliminates each segment again from there, in registers. The
// next segment is on its way while one is worked on.
template <int Steps, class T, class Part = Segment<T, Steps>, class Lines>
SHOAL_DEVICE int solve_by_segments(const Lines &system, bool may_pivot, const Vector<T> &carried) {
    const int last = (system.length - 1) / Steps;
    Sweep<T> sweep(system);
    Part coming;
    coming.load(system, 0);
    // Counts from the turning point, so that one loop goes down and comes back.
    SHOAL_NO_UNROLL
    for (int turn = -last; turn <= last; turn++) {
        const int at = last - (turn < 0 ? -turn : turn), next = turn < 0 ? at + 1 : larger(at - 1, 0);
        Part segment = coming;
        CarriedRow<T> resumed = {};
        if (turn < 0) {
            carried[3 * at] = sweep.row.leading, carried[3 * at + 1] = sweep.row.first;
            carried[3 * at + 2] = sweep.row.right;
        } else if (turn < last) {
            resumed = {carried[3 * next], carried[3 * next + 1], carried[3 * next + 2]};
        }
        if (turn < last)
            coming.load(system, next * Steps);
        segment.eliminate(sweep, at * Steps, may_pivot);
        if (turn >= 0) {
            segment.substitute(sweep, system, at * Steps);
            sweep.row = resumed;
        }
    }
    return smaller(sweep.info, system.length);
}

// For a copy of a system that has room for whole segments, and that the carried rows replace.
template <class T, class Lines> struct EliminationInPlace {
    static constexpr int steps = 4;
    Lines lines;

    // Where systems share a matrix, all of them first do their own x, and one then does the matrix. Both
    // return info.
    SHOAL_DEVICE int eliminate(bool may_pivot, bool writes_x, bool writes_matrix) const {
        Sweep<T> sweep(lines);
        SHOAL_NO_UNROLL
        for (int first = 0; first < lines.length; first += steps) {
            Segment<T, steps> segment;
            segment.load(lines, first);
            segment.eliminate(sweep, first, may_pivot);
            SHOAL_UNROLL
            for (int j = 0, i = first; j < steps; j++, i++) {
                const CarriedRow<T> &row = segment.carried[j];
                if (writes_x)
                    lines.x[i] = row.right;
                if (writes_matrix)
                    lines.diagonal[i] = row.leading, lines.upper[i] = row.first;
            }
        }
        return smaller(sweep.info, lines.length);
    }

    // Reads the given rows from the original, `Steps` at a time.
    template <int Steps, class Original> SHOAL_DEVICE int substitute(const Original &original) const {
        Sweep<T> sweep(lines);
        SHOAL_NO_UNROLL
        for (int first = (lines.length - 1) & -Steps; first >= 0; first -= Steps) {
            Segment<T, Steps> segment;
            segment.load(original, first);
            SHOAL_UNROLL
            for (int j = 0, i = first; j < Steps; j++, i++)
                segment.carried[j] = {lines.diagonal[i], lines.upper[i], lines.x[i]};
            segment.substitute(sweep, lines, first);
        }
        return smaller(sweep.info, lines.length);
    }
};

} // namespace shoal
