/* Applying an operator of any kind. */
#include "sparse/operator.h"
#include "sparse/vector_steps.h"

static bool check_ld(const routine_call *call, const char *name, int ld, int length) {
    return ld >= length ||
           REFUSE(call, "%s is %d, but must be at least %d, the operator's size", name, ld, length);
}

shoal_status TYPED(sum_vectors)(const routine_call *call, int length, const vector_sum *sum) {
    return add_vectors(call, length, sum);
}

/* A vector at a time, through scratch. Without `has_terms` the product is zero. */
static shoal_status scale_apart(const routine_call *call, shoal_operator a, const product_vectors *vectors,
                                bool has_terms) {
    const int length = output_length(a, vectors->trans);
    void *product = NULL;
    shoal_status status = shoal_take_scratch(call, &product, has_terms ? (size_t)length * sizeof(scalar) : 0);
    vector_sum sum = {.vectors = *vectors};
    sum.vectors.x = product;
    sum.vectors.alpha = has_terms ? vectors->alpha : (wide){0, 0};
    for (int64_t i = 0; i < vectors->count && !status; i++) {
        if (has_terms) {
            product_vectors one = one_vector((const scalar *)vectors->x + i * vectors->ldx, product);
            one.trans = vectors->trans;
            status = a->functions->apply(call, a, &one);
        }
        sum.vectors.y = (scalar *)vectors->y + i * vectors->ldy;
        status = status ? status : TYPED(sum_vectors)(call, length, &sum);
    }
    return first_failure(status, shoal_return_scratch(call, product));
}

shoal_status TYPED(scaled_product)(const routine_call *call, shoal_operator a,
                                   const product_vectors *vectors) {
    const scalar alpha = narrow(vectors->alpha);
    const bool has_terms = alpha != 0 && input_length(a, vectors->trans) > 0;
    return has_terms && (a->functions->can_scale || (alpha == 1 && !vectors->reads_y))
               ? a->functions->apply(call, a, vectors)
               : scale_apart(call, a, vectors, has_terms);
}

static shoal_status multiply(const routine_call *call, shoal_operator a, shoal_trans trans, int nrhs,
                             scalar alpha, const scalar *x, int ldx, scalar beta, scalar *y, int ldy) {
    const product_vectors vectors = {.trans = trans,
                                     .count = nrhs,
                                     .x = x,
                                     .y = y,
                                     .ldx = ldx,
                                     .ldy = ldy,
                                     .alpha = {real_part(alpha), imaginary_part(alpha)},
                                     .beta = {real_part(beta), imaginary_part(beta)},
                                     .reads_y = beta != 0};
    if (!shoal_check_operator(call, "a", a, OWN_PRECISION) || !shoal_check_trans(call, "trans", trans) ||
        !shoal_check_not_negative(call, "nrhs", nrhs) ||
        !check_ld(call, "ldx", ldx, input_length(a, trans)) ||
        !check_ld(call, "ldy", ldy, output_length(a, trans)) ||
        !shoal_check_vector_pair(call, a, "x", "y", &vectors))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (trans != SHOAL_NO_TRANS && !a->functions->can_transpose)
        return shoal_fail(call, SHOAL_ERROR_NOT_SUPPORTED,
                          "trans is %d, but only a matrix or a block-Jacobi preconditioner can be transposed",
                          (int)trans);
    const shoal_status status = trans != SHOAL_NO_TRANS && a->functions->prepare_transpose
                                    ? a->functions->prepare_transpose(call, a)
                                    : SHOAL_SUCCESS;
    return status || nrhs == 0 || output_length(a, trans) == 0 ? status
                                                               : TYPED(scaled_product)(call, a, &vectors);
}

shoal_status TYPED(operator_apply)(shoal_queue queue, shoal_operator a, shoal_trans trans, int nrhs,
                                   const scalar *x, int ldx, scalar *y, int ldy) {
    return multiply(THIS_CALL(queue), a, trans, nrhs, 1, x, ldx, 0, y, ldy);
}

shoal_status TYPED(operator_multiply)(shoal_queue queue, shoal_operator a, shoal_trans trans, int nrhs,
                                      scalar alpha, const scalar *x, int ldx, scalar beta, scalar *y,
                                      int ldy) {
    return multiply(THIS_CALL(queue), a, trans, nrhs, alpha, x, ldx, beta, y, ldy);
}
