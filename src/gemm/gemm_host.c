#include "core/host_loop.h"
#include "core/host_view.h"
#include "gemm/gemm.h"

/* y += alpha A x, walking A in the order in which it is stored. x is column `column` of b. */
static void add_product(scalar alpha, matrix_view a, matrix_view b, int column, scalar *restrict y) {
    if (a.row_step == 1) {
        for (int l = 0; l < a.columns; l++) {
            const scalar factor = alpha * value_at(b, l, column);
            const scalar *source = entry(a, 0, l);
            for (int i = 0; i < a.rows; i++)
                y[i] += factor * conjugate_if(a.conjugated, source[i]);
        }
        return;
    }
    for (int i = 0; i < a.rows; i++) {
        scalar sum = 0;
        for (int l = 0; l < a.columns; l++)
            sum += value_at(a, i, l) * value_at(b, l, column);
        y[i] += alpha * sum;
    }
}

static void multiply(scalar alpha, matrix_view a, matrix_view b, scalar beta, matrix_view c) {
    for (int j = 0; j < c.columns; j++) {
        scalar *column = entry(c, 0, j);
        for (int i = 0; i < c.rows; i++)
            column[i] = beta == 0 ? 0 : beta * column[i];
        add_product(alpha, a, b, j, column);
    }
}

static void multiply_block(const void *context, int64_t block, void *scratch) {
    (void)scratch;
    const gemm_problem *problem = context;
    const int m = extent_at(problem->m, block), n = extent_at(problem->n, block),
              k = extent_at(problem->k, block);
    multiply(unpack_scalar(problem->alpha), matrix_at(problem->a, block, problem->transa, m, k),
             matrix_at(problem->b, block, problem->transb, k, n), unpack_scalar(problem->beta),
             matrix_at(problem->c, block, SHOAL_NO_TRANS, m, n));
}

shoal_status TYPED(gemm_host)(const routine_call *call, const gemm_problem *problem) {
    const double operations = (double)problem->m.bound * problem->n.bound * (problem->k.bound + 1.0);
    return shoal_host_run(call, &(const host_work){multiply_block, problem, problem->batch, operations, 0});
}
