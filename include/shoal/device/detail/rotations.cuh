// Plane rotations of entries within the spectral range.
#pragma once

#include <shoal/device/detail/spectral_range.cuh>

namespace shoal {

template <class R> struct alignas(2 * sizeof(R)) Rotation {
    R cosine, sine;

    template <class T> SHOAL_DEVICE void apply(T &x, T &y) const {
        const T first = x * cosine + y * sine;
        y = y * cosine - x * sine, x = first;
    }
};

// Takes (x, y) to (length, 0).
template <class R> struct Givens : Rotation<R> {
    R length;

    SHOAL_DEVICE Givens(R x, R y) {
        const R square = add_square(y * y, x), inverse = SquareRoot<R>(square).inverse;
        const bool turns = square >= SpectralRange<R>::least_square;
        this->cosine = select(turns, x * inverse, R(1)), this->sine = select(turns, y * inverse, R(0));
        length = select(turns, square * inverse, x);
    }
};

// Makes [first, coupling; conj(coupling), second] diagonal, by the smaller of the two angles that do.
template <class T> struct JacobiRotation {
    using R = Real<T>;

    R cosine;
    T sine;
    R transfer; // from the first diagonal entry to the second

    SHOAL_DEVICE JacobiRotation(R first, R second, T coupling) {
        const R gap = second - first, square = add_square(R(0), coupling);
        const R inverse_spread = SquareRoot<R>(add_square(4 * square, gap)).inverse;
        const R cosine_square = multiply_add(magnitude(gap) * inverse_spread, R(0.5), R(0.5));
        const R secant = SquareRoot<R>(cosine_square).inverse,
                factor = std::copysign(inverse_spread * secant, gap);
        cosine = cosine_square * secant, sine = coupling * factor, transfer = square * factor * secant;
    }

    // To the entries that a row has in the two columns.
    SHOAL_DEVICE void apply(T &x, T &y) const {
        const T first = multiply_add(-conjugate(sine), y, x * cosine);
        y = multiply_add(sine, x, y * cosine), x = first;
    }
};

// The eigenvalue of a tridiagonal matrix's last 2 x 2 block that is nearer to the last entry. It is kept as a
// difference, which in a tight cluster may be below that entry's rounding.
template <class R> struct WilkinsonShift {
    R last, below_last;

    SHOAL_DEVICE WilkinsonShift(R before_last, R coupling, R last_diagonal) : last(last_diagonal) {
        const R half_gap = R(0.5) * (before_last - last), square = coupling * coupling;
        const R radius_square = add_square(square, half_gap);
        // The difference soon gets small, so a few digits of it do.
        const R radius = radius_square * estimate_inverse_root(radius_square);
        below_last = square * estimate_reciprocal(half_gap + std::copysign(radius, half_gap));
    }

    SHOAL_DEVICE R taken_from(R diagonal) const { return diagonal - last + below_last; }
    SHOAL_DEVICE R added_to(R shifted) const { return shifted - below_last + last; }
};

// A sweep of QR along a symmetric tridiagonal matrix, from its first row to its last.
//
// The shift is explicit. That halves the chain of operations from one rotation to the next, and it carries
// the shift past any small entry, so nothing has to look for splits in the middle. Each step starts the next
// one's square root, so that the rest of its work overlaps that.
template <class R> class TridiagonalSweep {
public:
    Rotation<R> turn = {1, 0};   // the last step's
    R finished, coupling_before; // on the diagonal of the row that it left, and before that

    SHOAL_DEVICE TridiagonalSweep(const WilkinsonShift<R> &given_shift, R diagonal, R coupling,
                                  R second_diagonal)
        : shift(given_shift), pivot(shift.taken_from(diagonal)), own_part(pivot) {
        aim(coupling, second_diagonal);
    }

    // Takes the entries beyond the two rows that it turns. The last step takes any.
    SHOAL_DEVICE void step(R further_coupling, R further_diagonal) {
        const R earlier_sine = turn.sine, length = square * inverse;
        turn = {pivot * inverse, below * inverse};
        pivot = unscaled_pivot * inverse;
        const R next_part = turn.cosine * pivot;
        finished = next_diagonal + (own_part - next_part), coupling_before = earlier_sine * length;
        own_part = next_part;
        aim(further_coupling, further_diagonal);
    }

    SHOAL_DEVICE R last_diagonal() const { return shift.added_to(own_part); }
    SHOAL_DEVICE R last_coupling() const { return turn.sine * pivot; }

private:
    WilkinsonShift<R> shift;
    R pivot, own_part; // R's entry before its rotation, and what that adds to the diagonal of R Q
    R below, next_diagonal, square, inverse, unscaled_pivot;

    SHOAL_DEVICE void aim(R coupling, R diagonal) {
        constexpr R least = SpectralRange<R>::least_entry;
        below = select(leading_bits(coupling) < leading_bits(least), least, coupling),
        next_diagonal = diagonal;
        const R below_square = below * below;
        square = add_square(below_square, pivot), inverse = SquareRoot<R>(square).inverse;
        unscaled_pivot = multiply_add(pivot, shift.taken_from(diagonal), -turn.cosine * below_square);
    }
};

} // namespace shoal
