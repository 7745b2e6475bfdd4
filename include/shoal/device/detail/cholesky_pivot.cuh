// The pivots of a Cholesky factorisation.
//
// No step tests its pivot. A bad one gives NaN, which reaches every later pivot and the Schur complement.
#pragma once

#include <shoal/device/detail/scalar.cuh>

namespace shoal {

// 1 / sqrt(pivot), or NaN unless the pivot is positive and finite.
template <class R> SHOAL_DEVICE R inverse_root_of_pivot(R pivot) {
    const R scale = pivot < smallest_normal<R> ? R(0x1p32) : R(1);
    return SquareRoot<R>(pivot * scale * scale).inverse * scale;
}

} // namespace shoal
