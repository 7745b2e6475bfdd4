#include "gemm/gemm.h"
#include "gemm/multiply_host.h"
#include "host/packing.h"

#include <stdlib.h>

extern const lane_kernel EACH_LEVEL_OF(gemm_lanes), EACH_LEVEL_OF(gemv_lanes);

enum { LARGEST_TURNED_SIDE = 128 };

static void multiply_into_columns(const host_tools *tools, scalar alpha, const matrix_view *a,
                                  const matrix_view *b, scalar beta, const matrix_view *c) {
    if (c->columns == 1 && b->row_step == 1 && !(IS_COMPLEX && b->conjugated) &&
        (a->row_step == 1 || a->column_step == 1))
        kernels_of(tools)->multiply_vector(alpha, a, b->data, beta, c->data, 0);
    else
        kernels_of(tools)->multiply(alpha, a, b, beta, c, &(const product_distances){0});
}

void TYPED(multiply_host)(const host_tools *tools, scalar alpha, const matrix_view *a, const matrix_view *b,
                          scalar beta, const matrix_view *c) {
    if (c->rows == 0 || c->columns == 0 || a->columns == 0) {
        scale_matrix(beta, *c);
    } else if (c->row_step == 1) {
        multiply_into_columns(tools, alpha, a, b, beta, c);
    } else {
        const matrix_view left = transposed(*b), right = transposed(*a), product = transposed(*c);
        multiply_into_columns(tools, alpha, &left, &right, beta, &product);
    }
}

static void multiply_block(const void *context, int64_t block, const host_tools *tools) {
    const gemm_problem *problem = context;
    const int m = extent_at(problem->m, block), n = extent_at(problem->n, block),
              k = extent_at(problem->k, block);
    const scalar alpha = unpack_scalar(problem->alpha), beta = unpack_scalar(problem->beta);
    const matrix_view a = matrix_at(problem->a, block, problem->transa, m, k),
                      b = matrix_at(problem->b, block, problem->transb, k, n),
                      c = matrix_at(problem->c, block, SHOAL_NO_TRANS, m, n);
    if (k == 0 || n == 1) {
        TYPED(multiply_host)(tools, alpha, &a, &b, beta, &c);
        return;
    }
    const int64_t batch = problem->batch.count;
    const product_distances ahead = {
        distance_to_coming(problem->a.starts, block, batch, (size_t)m * k, sizeof(scalar)),
        distance_to_coming(problem->b.starts, block, batch, (size_t)k * n, sizeof(scalar)),
        distance_to_coming(problem->c.starts, block, batch, (size_t)m * n, sizeof(scalar))};
    kernels_of(tools)->multiply(alpha, &a, &b, beta, &c, &ahead);
}

static shoal_status multiply_batch(const routine_call *call, const gemm_problem *problem,
                                   const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const size_t m = largest_valid(problem->m, batch), n = largest_valid(problem->n, batch),
                 k = largest_valid(problem->k, batch);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){multiply_block,
                                                        {ADDRESSES_OF(gemm_lanes)},
                                                        problem,
                                                        batch,
                                                        (double)m * (double)n * (double)(k + 1),
                                                        0});
}

/* A transposed A that the batch shares is turned once, and not in every product. */
shoal_status TYPED(gemm_host)(const routine_call *call, const gemm_problem *problem,
                              const size_rules *rules) {
    const int m = problem->m.bound, k = problem->k.bound;
    if (problem->transa == SHOAL_NO_TRANS || !is_shared_by(problem->a.starts, problem->batch) || k == 0 ||
        larger(m, k) > LARGEST_TURNED_SIDE)
        return multiply_batch(call, problem, rules);
    const size_t bytes = ((size_t)m * k * sizeof(scalar) + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    const matrix_view a = matrix_at(problem->a, 0, problem->transa, m, k),
                      turned = packed_matrix(aligned_alloc(CACHE_LINE, bytes), m, k);
    if (!turned.data)
        return shoal_fail(call, SHOAL_ERROR_OUT_OF_MEMORY, "no host memory for %zu bytes of scratch", bytes);
    for (int l = 0; l < k; l++)
        for (int i = 0; i < m; i++)
            *entry(turned, i, l) = value_at(a, i, l);
    gemm_problem plain = *problem;
    plain.transa = SHOAL_NO_TRANS;
    plain.a = (matrix_operand){.starts = by_stride(turned.data, 0), .ld = fixed(m)};
    const shoal_status status = multiply_batch(call, &plain, rules);
    free(turned.data);
    return status;
}

static void multiply_block_by_vector(const void *context, int64_t block, const host_tools *tools) {
    const gemv_problem *problem = context;
    const int outputs = extent_at(problem->outputs, block), terms = extent_at(problem->terms, block);
    const scalar alpha = unpack_scalar(problem->alpha), beta = unpack_scalar(problem->beta);
    const matrix_view a = matrix_at(problem->a, block, problem->trans, outputs, terms);
    const vector_view x = vector_at(problem->x, block, terms), y = vector_at(problem->y, block, outputs);
    if (terms == 0) {
        scale_matrix(beta, as_column(y, outputs));
        return;
    }
    scalar *scratch = tools->scratch, *sums = pack_vector(y, outputs, &scratch);
    kernels_of(tools)->multiply_vector(alpha, &a, pack_vector(x, terms, &scratch), beta, sums,
                                       distance_to_coming(problem->a.starts, block, problem->batch.count,
                                                          (size_t)outputs * terms, sizeof(scalar)));
    unpack_vector(y, outputs, sums);
}

shoal_status TYPED(gemv_host)(const routine_call *call, const gemv_problem *problem,
                              const size_rules *rules) {
    const double operations = problem->outputs.bound * (problem->terms.bound + 1.0);
    const size_t scratch_bytes = packing_bytes(problem->x, problem->terms, problem->batch.count) +
                                 packing_bytes(problem->y, problem->outputs, problem->batch.count);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){multiply_block_by_vector,
                                                        {ADDRESSES_OF(gemv_lanes)},
                                                        problem,
                                                        problem->batch.count,
                                                        operations,
                                                        scratch_bytes});
}
