#include "core/host_loop.h"
#include "core/host_view.h"
#include "gemm/gemm.h"

/* y = alpha A x + beta y, walking A in the order in which it is stored. x is a column of `b`. */
static inline void multiply_vector(scalar alpha, matrix_view a, matrix_view b, int column, scalar beta,
                                   vector_view y) {
    for (int i = 0; beta != 1 && i < a.rows; i++)
        *element(y, i) = beta == 0 ? 0 : beta * *element(y, i);
    if (a.row_step == 1 && y.step == 1) {
        scalar *restrict sums = y.data;
        for (int l = 0; l < a.columns; l++) {
            const scalar factor = alpha * value_at(b, l, column);
            const scalar *source = entry(a, 0, l);
            for (int i = 0; i < a.rows; i++)
                sums[i] += factor * conjugate_if(a.conjugated, source[i]);
        }
        return;
    }
    for (int i = 0; a.columns > 0 && i < a.rows; i++) {
        scalar sum = 0;
        for (int l = 0; l < a.columns; l++)
            sum += value_at(a, i, l) * value_at(b, l, column);
        *element(y, i) += alpha * sum;
    }
}

static void multiply_block(const void *context, int64_t block, void *scratch) {
    (void)scratch;
    const gemm_problem *problem = context;
    const int m = extent_at(problem->m, block), n = extent_at(problem->n, block),
              k = extent_at(problem->k, block);
    const matrix_view a = matrix_at(problem->a, block, problem->transa, m, k),
                      b = matrix_at(problem->b, block, problem->transb, k, n),
                      c = matrix_at(problem->c, block, SHOAL_NO_TRANS, m, n);
    for (int j = 0; j < n; j++)
        multiply_vector(unpack_scalar(problem->alpha), a, b, j, unpack_scalar(problem->beta),
                        column_of(c, j));
}

shoal_status TYPED(gemm_host)(const routine_call *call, const gemm_problem *problem,
                              const size_rules *rules) {
    const double operations = (double)problem->m.bound * problem->n.bound * (problem->k.bound + 1.0);
    return shoal_host_run_valid(
        call, rules, &(const host_work){multiply_block, problem, problem->batch.count, operations, 0});
}

static void multiply_block_by_vector(const void *context, int64_t block, void *scratch) {
    (void)scratch;
    const gemv_problem *problem = context;
    const int outputs = extent_at(problem->outputs, block), terms = extent_at(problem->terms, block);
    const vector_view x = vector_at(problem->x, block, terms);
    multiply_vector(unpack_scalar(problem->alpha),
                    matrix_at(problem->a, block, problem->trans, outputs, terms),
                    (matrix_view){x.data, terms, 1, x.step, 0, false}, 0, unpack_scalar(problem->beta),
                    vector_at(problem->y, block, outputs));
}

shoal_status TYPED(gemv_host)(const routine_call *call, const gemv_problem *problem,
                              const size_rules *rules) {
    const double operations = problem->outputs.bound * (problem->terms.bound + 1.0);
    return shoal_host_run_valid(
        call, rules,
        &(const host_work){multiply_block_by_vector, problem, problem->batch.count, operations, 0});
}
