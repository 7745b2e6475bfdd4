// A Householder reflector for a vector within the spectral range. There the vector needs no normalising, so
// its products with other vectors can be summed along with its length.
#pragma once

#include <shoal/device/detail/spectral_range.cuh>

namespace shoal {

// I - factor u u^H takes (first, tail) to (beta, 0), where u is (head, tail).
template <class T> struct RawReflector {
    Real<T> beta;
    T head, factor;

    SHOAL_DEVICE RawReflector(T first, Real<T> tail_square) {
        const Real<T> square = add_square(tail_square, first);
        const SquareRoot<Real<T>> length(square);
        const bool reflects =
            add_square(tail_square, imaginary_part(first)) >= SpectralRange<T>::least_square;
        beta = reflects ? -std::copysign(length.root, real_part(first)) : real_part(first);
        head = first - T(beta);
        factor = reflects ? reciprocal_in_range(head * -beta) : T(0);
    }
};

} // namespace shoal
