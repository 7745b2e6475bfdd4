// Scalar arithmetic for kernels. Algorithms use these wherever real and complex numbers differ; the complex
// overloads are in complex.cuh.
#pragma once

#include <shoal/device/detail/complex.cuh>

namespace shoal {

template <class T> struct RealOf { using type = T; };
template <class R> struct RealOf<Complex<R>> { using type = R; };
template <class T> using Real = typename RealOf<T>::type;
template <class T> constexpr bool is_complex = !std::is_same_v<T, Real<T>>;
template <class T> constexpr bool is_single = std::is_same_v<Real<T>, float>;
template <class T> constexpr Real<T> smallest_normal = std::numeric_limits<Real<T>>::min();
template <class T> constexpr Real<T> largest_finite = std::numeric_limits<Real<T>>::max();

template <class To, class From> SHOAL_DEVICE To bits_as(const From &from) {
    static_assert(sizeof(To) <= sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

template <class T> SHOAL_DEVICE Real<T> not_a_number() {
    return bits_as<Real<T>>(is_single<T> ? uint64_t{0x7fc00000} : uint64_t{0x7ff8} << 48);
}

template <class T> SHOAL_HOST_DEVICE constexpr T smaller(T a, T b) {
    return b < a ? b : a;
}

template <class T> SHOAL_HOST_DEVICE constexpr T larger(T a, T b) {
    return a < b ? b : a;
}

template <class T> SHOAL_DEVICE Real<T> real_part(T value) {
    return value;
}

template <class T> SHOAL_DEVICE Real<T> imaginary_part(T /*value*/) {
    return 0;
}

template <class T> SHOAL_DEVICE T conjugate(T value) {
    return value;
}

template <class T> SHOAL_DEVICE T conjugate_if(bool wanted, T value) {
    return is_complex<T> && wanted ? conjugate(value) : value;
}

// An entry as it is stored in a Hermitian block, whose diagonal is real.
template <class T> SHOAL_DEVICE T real_if(bool is_on_diagonal, T value) {
    return is_complex<T> && is_on_diagonal ? T(real_part(value)) : value;
}

// |re| + |im|, by which LAPACK compares pivots.
template <class T> SHOAL_DEVICE Real<T> magnitude(T value) {
    return std::fabs(value);
}

template <class T> SHOAL_DEVICE T reciprocal(T value) {
    return 1 / value;
}

// `size >= 0` is no such test: the ptxas of CUDA 13.0 takes it to hold for the magnitude of any float.
template <class R> SHOAL_DEVICE bool is_nan(R value) {
    return value != value; // NOLINT(misc-redundant-expression)
}

template <class T> SHOAL_DEVICE bool is_finite(T value) {
    return magnitude(value) <= largest_finite<T>;
}

// a * b + c. Spelled out, so that two copies of an expression cannot be contracted differently.
template <class T> SHOAL_DEVICE T multiply_add(T a, T b, T c) {
    return std::fma(a, b, c);
}

// sum + |value|^2
template <class T> SHOAL_DEVICE Real<T> add_square(Real<T> sum, T value) {
    return std::fma(value, value, sum);
}

// The leading 32 bits of a magnitude. They order as the magnitudes do, with NaN above infinity.
SHOAL_DEVICE int leading_bits(float value) {
    return bits_as<int>(value) & 0x7fffffff;
}

SHOAL_DEVICE int leading_bits(double value) {
    return static_cast<int>(bits_as<int64_t>(value) >> 32) & 0x7fffffff;
}

// 1 / x to working accuracy, without the branch in a division. Both x and 1 / x must be normal numbers:
// otherwise the result is 0 or NaN.
template <class T> SHOAL_DEVICE T reciprocal_in_range(T x) {
    T inverse = estimate_reciprocal(x);
    if constexpr (!is_single<T>) {
        const T error = std::fma(-x, inverse, T(1));
        inverse = std::fma(inverse, std::fma(error, error, error), inverse);
    }
    return std::fma(inverse, std::fma(-x, inverse, T(1)), inverse);
}

// Smith's method likewise. The larger part and the reciprocal of twice that must be normal numbers.
template <class R> SHOAL_DEVICE Complex<R> reciprocal_in_range(Complex<R> value) {
    const bool is_flat = std::fabs(value.re) >= std::fabs(value.im);
    const R major = is_flat ? value.re : value.im, minor = is_flat ? value.im : value.re;
    const R slope = minor * reciprocal_in_range(major),
            size = reciprocal_in_range(std::fma(slope, minor, major));
    return {is_flat ? size : slope * size, is_flat ? -slope * size : -size};
}

template <class R> struct SquareRoot {
    R root, inverse;

    // Likewise without a branch, for an x well inside the range of normal numbers.
    SHOAL_DEVICE explicit SquareRoot(R x) : inverse(estimate_inverse_root(x)) {
        const R error = std::fma(-x * inverse, inverse, R(1));
        inverse =
            std::fma(inverse * error, is_single<R> ? R(0.5) : std::fma(error, R(0.375), R(0.5)), inverse);
        const R rough = x * inverse;
        root = std::fma(std::fma(-rough, rough, x), R(0.5) * inverse, rough);
    }
};

// As many entries as one load from shared memory can fetch.
template <class T> struct alignas(16) Packet {
    static constexpr int size = 16 / sizeof(T);
    T entries[size];

    static SHOAL_DEVICE Packet at(const T &first) { return *reinterpret_cast<const Packet *>(&first); }

    // From registers.
    static SHOAL_DEVICE Packet of(const T *values) {
        Packet packet;
        SHOAL_UNROLL
        for (int i = 0; i < size; i++)
            packet.entries[i] = values[i];
        return packet;
    }
};

// These move `Count` entries, a whole number of packets, between registers and aligned memory.
template <class T, int Count> SHOAL_DEVICE void load_packets(T (&to)[Count], const T *from) {
    SHOAL_UNROLL
    for (int first = 0; first < Count; first += Packet<T>::size) {
        const Packet<T> packet = Packet<T>::at(from[first]);
        SHOAL_UNROLL
        for (int i = 0; i < Packet<T>::size; i++)
            to[first + i] = packet.entries[i];
    }
}

template <class T, int Count> SHOAL_DEVICE void store_packets(T *to, const T (&from)[Count]) {
    SHOAL_UNROLL
    for (int first = 0; first < Count; first += Packet<T>::size)
        store_16_bytes(reinterpret_cast<Packet<T> *>(to + first), Packet<T>::of(from + first));
}

// The room for a column that is read in packets. An odd number of them spreads columns over the banks.
template <class T> SHOAL_HOST_DEVICE constexpr int packet_ld(int rows) {
    return ((rows + Packet<T>::size - 1) / Packet<T>::size | 1) * Packet<T>::size;
}

// Divides many numbers by one at the price of two products each. A subnormal divisor has no finite
// reciprocal, so it is scaled up first, and the numerators with it.
template <class T> class Divisor {
public:
    SHOAL_DEVICE Divisor() : scale(1), inverse(1) {}

    SHOAL_DEVICE explicit Divisor(T value)
        : scale(magnitude(value) < smallest_normal<T> ? Real<T>(0x1p60) : Real<T>(1)),
          inverse(reciprocal(value * scale)) {}

    friend SHOAL_DEVICE T operator/(T numerator, const Divisor &divisor) {
        return numerator * divisor.scale * divisor.inverse;
    }

private:
    Real<T> scale;
    T inverse;
};

// A single division, by anything but zero.
template <class T> SHOAL_DEVICE T quotient(T numerator, T denominator) {
    if constexpr (is_complex<T>)
        return numerator / Divisor<T>(denominator);
    else
        return numerator / denominator;
}

} // namespace shoal
