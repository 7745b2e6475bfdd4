/* The last step of a product, on the host or in a kernel. */
#ifndef SHOAL_SPARSE_RESULTS_H
#define SHOAL_SPARSE_RESULTS_H

#include "common/portable.h"
#include "sparse/vectors.h"

PORTABLE scalar narrow(wide value) {
    return scalar_of((real)value.re, (real)value.im);
}

/* `sum` is an element of op(A) X. */
PORTABLE void put_result(const product_vectors *vectors, int64_t row, int64_t vector, scalar sum) {
    scalar *y = (scalar *)vectors->y + vector * vectors->ldy + row;
    const scalar scaled = narrow(vectors->alpha) * sum;
    *y = vectors->reads_y ? scaled + narrow(vectors->beta) * *y : scaled;
}

/* Then a row without entries needs no work. */
PORTABLE bool only_adds(const product_vectors *vectors) {
    return vectors->beta.re == 1 && vectors->beta.im == 0;
}

#ifdef __cplusplus
#include <shoal/device/detail/lanes.cuh>

// A row's share of `dots`, for alpha 1 and beta 0.
PORTABLE double dot_term(const product_vectors &vectors, int64_t row, scalar sum) {
    const scalar x = shoal::load_input(static_cast<const scalar *>(vectors.x) + row);
    const double term = double{real_part(x)} * real_part(sum);
    return IS_COMPLEX ? term + double{imaginary_part(x)} * imaginary_part(sum) : term;
}

// The whole warp calls it.
PORTABLE void put_dot(const product_vectors &vectors, int64_t part, double terms) {
    terms = shoal::sum_over_lanes<shoal::warp_size>(terms);
    if (shoal::lane_index() == 0)
        vectors.dots[part] = terms;
}
#endif

#endif
