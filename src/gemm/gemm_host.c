#include "core/host_openblas.h"
#include "gemm/gemm.h"
#include "gemm/multiply_host.h"

extern const lane_kernel EACH_LEVEL_OF(gemm_lanes), EACH_LEVEL_OF(gemv_lanes);

static int openblas_op(const matrix_view *matrix) {
    const bool conjugates = IS_COMPLEX && matrix->conjugated;
    if (matrix->row_step == 1)
        return conjugates ? OPENBLAS_CONJUGATE_ONLY : SHOAL_NO_TRANS;
    return conjugates ? SHOAL_CONJ_TRANS : SHOAL_TRANS;
}

static int leading_dimension(const matrix_view *matrix) {
    return (int)(matrix->row_step == 1 ? matrix->column_step : matrix->row_step);
}

static void multiply_into_columns(const host_tools *tools, scalar alpha, const matrix_view *a, const matrix_view *b, scalar beta, const matrix_view *c) {
    if (tools->has_openblas && is_large_product(c->rows, c->columns, a->columns))
        shoal_openblas_gemm(&(const openblas_product){
            "sdcz"[2 * IS_COMPLEX + (sizeof(real) == sizeof(double))], openblas_op(a), openblas_op(b), c->rows,
            c->columns, a->columns, &alpha, a->data, leading_dimension(a), b->data, leading_dimension(b), &beta,
            c->data, leading_dimension(c)});
    else
        kernels_of(tools)->multiply(alpha, a, b, beta, c);
}

void TYPED(multiply_host)(const host_tools *tools, scalar alpha, const matrix_view *a, const matrix_view *b, scalar beta, const matrix_view *c) {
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
    multiply(tools, unpack_scalar(problem->alpha), matrix_at(problem->a, block, problem->transa, m, k),
             matrix_at(problem->b, block, problem->transb, k, n), unpack_scalar(problem->beta),
             matrix_at(problem->c, block, SHOAL_NO_TRANS, m, n));
}

shoal_status TYPED(gemm_host)(const routine_call *call, const gemm_problem *problem,
                              const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const size_t m = largest_valid(problem->m, batch), n = largest_valid(problem->n, batch), k = largest_valid(problem->k, batch);
    return shoal_host_run_routine(call, rules,
        &(const host_routine){multiply_block, {ADDRESSES_OF(gemm_lanes)}, problem, batch, (double)m * (double)n * (double)(k + 1), 0,
                              is_large_product(m, n, k)});
}

static void multiply_block_by_vector(const void *context, int64_t block, const host_tools *tools) {
    const gemv_problem *problem = context;
    const int outputs = extent_at(problem->outputs, block), terms = extent_at(problem->terms, block);
    multiply(tools, unpack_scalar(problem->alpha), matrix_at(problem->a, block, problem->trans, outputs, terms),
             as_column(vector_at(problem->x, block, terms), terms), unpack_scalar(problem->beta),
             as_column(vector_at(problem->y, block, outputs), outputs));
}

shoal_status TYPED(gemv_host)(const routine_call *call, const gemv_problem *problem,
                              const size_rules *rules) {
    const double operations = problem->outputs.bound * (problem->terms.bound + 1.0);
    return shoal_host_run_routine(call, rules,
        &(const host_routine){multiply_block_by_vector, {ADDRESSES_OF(gemv_lanes)}, problem, problem->batch.count, operations, 0, false});
}
