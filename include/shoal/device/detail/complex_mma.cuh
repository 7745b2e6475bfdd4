// The tensor-core products of hardware.cuh, for complex doubles.
#pragma once

#include <shoal/device/detail/complex.cuh>

namespace shoal {

SHOAL_DEVICE void mma_8x8x4(Complex<double> &c0, Complex<double> &c1, Complex<double> a, Complex<double> b) {
    mma_8x8x4(c0.re, c1.re, a.re, b.re);
    mma_8x8x4(c0.im, c1.im, a.re, b.im);
    mma_8x8x4(c0.re, c1.re, a.im, -b.im);
    mma_8x8x4(c0.im, c1.im, a.im, b.re);
}

SHOAL_DEVICE void mma_16x8x4(Complex<double> &c0, Complex<double> &c1, Complex<double> &c2,
                             Complex<double> &c3, Complex<double> a0, Complex<double> a1, Complex<double> b) {
    mma_16x8x4(c0.re, c1.re, c2.re, c3.re, a0.re, a1.re, b.re);
    mma_16x8x4(c0.im, c1.im, c2.im, c3.im, a0.re, a1.re, b.im);
    mma_16x8x4(c0.re, c1.re, c2.re, c3.re, a0.im, a1.im, -b.im);
    mma_16x8x4(c0.im, c1.im, c2.im, c3.im, a0.im, a1.im, b.re);
}

SHOAL_DEVICE void mma_16x8x8(Complex<double> &c0, Complex<double> &c1, Complex<double> &c2,
                             Complex<double> &c3, const Complex<double> (&a)[4],
                             const Complex<double> (&b)[2]) {
    const double re[4] = {a[0].re, a[1].re, a[2].re, a[3].re}, im[4] = {a[0].im, a[1].im, a[2].im, a[3].im};
    mma_16x8x8(c0.re, c1.re, c2.re, c3.re, re, {b[0].re, b[1].re});
    mma_16x8x8(c0.im, c1.im, c2.im, c3.im, re, {b[0].im, b[1].im});
    mma_16x8x8(c0.re, c1.re, c2.re, c3.re, im, {-b[0].im, -b[1].im});
    mma_16x8x8(c0.im, c1.im, c2.im, c3.im, im, {b[0].re, b[1].re});
}

} // namespace shoal
