// Whether products run on the FP64 tensor cores.
#pragma once

#include "cuda/kept_kernels.cuh"

#include <shoal/device/detail/complex_mma.cuh>
#include <shoal/device/detail/scalar.cuh>

namespace shoal {

template <class T> constexpr bool suits_mma = has_mma_kernels && !is_single<T>;

// Single precision is widened for the tensor cores.
template <class T, bool UsesMma>
using Multiplied =
    std::conditional_t<!UsesMma, T, std::conditional_t<is_complex<T>, Complex<double>, double>>;

template <class To, class From> SHOAL_DEVICE To converted(From value) {
    if constexpr (is_complex<To>)
        return {static_cast<Real<To>>(value.re), static_cast<Real<To>>(value.im)};
    else
        return static_cast<To>(value);
}

} // namespace shoal
