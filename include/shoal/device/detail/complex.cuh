// Complex numbers for kernels. They have the layout of C's, and only their parts' alignment.
#pragma once

#include <shoal/device/detail/hardware.cuh>

namespace shoal {

template <class R> struct Complex {
    R re, im;

    Complex() = default;
    SHOAL_HOST_DEVICE constexpr Complex(R real_part, R imaginary_part = 0)
        : re(real_part), im(imaginary_part) {}

    friend SHOAL_DEVICE bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
    friend SHOAL_DEVICE bool operator!=(Complex a, Complex b) { return !(a == b); }
    friend SHOAL_DEVICE Complex operator-(Complex a) { return {-a.re, -a.im}; }
    friend SHOAL_DEVICE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
    friend SHOAL_DEVICE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
    friend SHOAL_DEVICE Complex operator*(Complex a, R b) { return {a.re * b, a.im * b}; }
    friend SHOAL_DEVICE Complex operator/(Complex a, Complex b) { return quotient(a, b); }
    friend SHOAL_DEVICE Complex &operator+=(Complex &a, Complex b) { return a = a + b; }
    friend SHOAL_DEVICE Complex &operator-=(Complex &a, Complex b) { return a = a - b; }
    friend SHOAL_DEVICE Complex &operator*=(Complex &a, Complex b) { return a = a * b; }
    friend SHOAL_DEVICE Complex &operator/=(Complex &a, Complex b) { return a = a / b; }

    friend SHOAL_DEVICE Complex operator*(Complex a, Complex b) {
        return {std::fma(a.re, b.re, -a.im * b.im), std::fma(a.re, b.im, a.im * b.re)};
    }
};

// Smith's method, which squares neither part.
template <class R> SHOAL_DEVICE Complex<R> reciprocal(Complex<R> value) {
    const bool is_flat = std::fabs(value.re) >= std::fabs(value.im);
    const R major = is_flat ? value.re : value.im, minor = is_flat ? value.im : value.re;
    const R inverse = 1 / major, slope = minor * inverse, size = inverse / std::fma(slope, slope, R(1));
    return is_flat ? Complex<R>{size, -slope * size} : Complex<R>{slope * size, -size};
}

template <class R> SHOAL_DEVICE R real_part(Complex<R> value) {
    return value.re;
}

template <class R> SHOAL_DEVICE R imaginary_part(Complex<R> value) {
    return value.im;
}

template <class R> SHOAL_DEVICE Complex<R> conjugate(Complex<R> value) {
    return {value.re, -value.im};
}

template <class R> SHOAL_DEVICE R magnitude(Complex<R> value) {
    return std::fabs(value.re) + std::fabs(value.im);
}

template <class R> SHOAL_DEVICE R add_square(R sum, Complex<R> value) {
    return std::fma(value.re, value.re, std::fma(value.im, value.im, sum));
}

template <class R> SHOAL_DEVICE Complex<R> multiply_add(Complex<R> a, Complex<R> b, Complex<R> c) {
    complex_fma(a.re, a.im, b.re, b.im, c.re, c.im);
    return c;
}

// The hardware moves one part at a time.

template <class R> SHOAL_DEVICE Complex<R> load_input(const Complex<R> *address) {
    return {load_input(&address->re), load_input(&address->im)};
}

template <class R> SHOAL_DEVICE Complex<R> load_once(const Complex<R> *address) {
    return {load_once(&address->re), load_once(&address->im)};
}

template <class R> SHOAL_DEVICE Complex<R> load_from_stream(const Complex<R> *address, bool wanted) {
    const R *parts = reinterpret_cast<const R *>(address);
    return {load_from_stream(parts, wanted), load_from_stream(parts + 1, wanted)};
}

template <class R> SHOAL_DEVICE Complex<R> select(bool condition, Complex<R> a, Complex<R> b) {
    return {select(condition, a.re, b.re), select(condition, a.im, b.im)};
}

template <class R> SHOAL_DEVICE Complex<R> shuffle(Complex<R> value, int lane, int width = warp_size) {
    return {shuffle(value.re, lane, width), shuffle(value.im, lane, width)};
}

template <class R> SHOAL_DEVICE Complex<R> shuffle_xor(Complex<R> value, int lane_mask) {
    return {shuffle_xor(value.re, lane_mask), shuffle_xor(value.im, lane_mask)};
}

template <class R> SHOAL_DEVICE void copy_or_zero_async(Complex<R> *to, const Complex<R> *from, bool wanted) {
    const R *parts = reinterpret_cast<const R *>(from);
    copy_or_zero_async(&to->re, parts, wanted);
    copy_or_zero_async(&to->im, parts + 1, wanted);
}

template <class R>
SHOAL_DEVICE void copy_from_stream_async(Complex<R> *to, const Complex<R> *from, bool wanted) {
    const R *parts = reinterpret_cast<const R *>(from);
    copy_from_stream_async(&to->re, parts, wanted);
    copy_or_zero_async(&to->im, parts + 1, wanted);
}

} // namespace shoal
