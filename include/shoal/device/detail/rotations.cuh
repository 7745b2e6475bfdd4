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

// A sweep of shifted QR along a symmetric tridiagonal matrix, which chases a bulge from its first row to its
// last.
template <class R> struct TridiagonalChase {
    R diagonal, coupling; // of the row at hand, and from it to the next
    R behind, bulge;      // what the next rotation turns into one entry

    SHOAL_DEVICE TridiagonalChase(R first_diagonal, R first_coupling, const WilkinsonShift<R> &shift)
        : diagonal(first_diagonal), coupling(first_coupling), behind(shift.taken_from(first_diagonal)),
          bulge(first_coupling) {}

    // Moves on by a row, and sets the diagonal entry that it leaves. The rotation's length is the coupling
    // before that one.
    SHOAL_DEVICE Givens<R> step(R next_diagonal, R next_coupling, R &finished) {
        const Givens<R> turn(behind, bulge);
        const R mix = multiply_add(next_diagonal - diagonal, turn.sine, 2 * coupling * turn.cosine);
        finished = multiply_add(turn.sine, mix, diagonal);
        diagonal = multiply_add(-turn.sine, mix, next_diagonal);
        behind = multiply_add(turn.cosine, mix, -coupling);
        coupling = turn.cosine * next_coupling, bulge = turn.sine * next_coupling;
        return turn;
    }
};

} // namespace shoal
