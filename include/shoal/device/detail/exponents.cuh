// Scaling by powers of two, which rounds nothing.
#pragma once

#include <shoal/device/detail/doubt.cuh>

namespace shoal {

// Of a value with these leading bits. Zero and the subnormal numbers share the lowest.
template <class T> SHOAL_DEVICE int exponent_in(int bits) {
    return (bits >> (is_single<T> ? 23 : 20)) - (is_single<T> ? 127 : 1023);
}

// 2 to minus that exponent, for bits that are not extreme.
template <class T> SHOAL_DEVICE Real<T> unit_scale(int bits) {
    const unsigned word = 2U * Doubt<T>::bits_of_one - static_cast<unsigned>(bits & -Doubt<T>::octave);
    return bits_as<Real<T>>(uint64_t{word} << (is_single<T> ? 0 : 32));
}

// For any exponent.
template <class T> SHOAL_DEVICE T times_power_of_two(T value, int exponent) {
    if constexpr (is_complex<T>)
        return {times_power_of_two(value.re, exponent), times_power_of_two(value.im, exponent)};
    else if constexpr (is_single<T>)
        return ::ldexpf(value, exponent);
    else
        return ::ldexp(value, exponent);
}

template <class T> SHOAL_DEVICE bool is_finite_size(int bits) {
    return exponent_in<T>(bits) <= (is_single<T> ? 127 : 1023);
}

} // namespace shoal
