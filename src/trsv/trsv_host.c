#include "core/host_loop.h"
#include "trsv/substitute_host.h"
#include "trsv/trsv.h"

static void substitute_by_columns(matrix_view a, bool unit, vector_view x) {
    for (int j = 0; j < a.rows; j++) {
        if (!unit)
            *element(x, j) /= value_at(a, j, j);
        const scalar solved = *element(x, j);
        for (int i = j + 1; i < a.rows; i++)
            *element(x, i) -= value_at(a, i, j) * solved;
    }
}

static void substitute_by_rows(matrix_view a, bool unit, vector_view x) {
    for (int i = 0; i < a.rows; i++) {
        scalar rest = *element(x, i);
        for (int j = 0; j < i; j++)
            rest -= value_at(a, i, j) * *element(x, j);
        *element(x, i) = unit ? rest : rest / value_at(a, i, i);
    }
}

void TYPED(substitute_host)(matrix_view a, bool forwards, shoal_diag diag, vector_view x) {
    if (a.rows == 0)
        return;
    const bool columns_are_contiguous = a.row_step == 1;
    if (!forwards) {
        /* An upper triangle read from its last entry is a lower one. */
        const int last = a.rows - 1;
        a = (matrix_view){entry(a, last, last), a.rows, a.columns, -a.row_step, -a.column_step, a.conjugated};
        x = (vector_view){element(x, last), -x.step};
    }
    if (columns_are_contiguous)
        substitute_by_columns(a, diag == SHOAL_UNIT, x);
    else
        substitute_by_rows(a, diag == SHOAL_UNIT, x);
}

static void solve_block(const void *context, int64_t block, void *scratch) {
    (void)scratch;
    const trsv_problem *problem = context;
    const int n = extent_at(problem->n, block);
    TYPED(substitute_host)
    (matrix_at(problem->a, block, problem->trans, n, n), solves_forwards(problem->uplo, problem->trans),
     problem->diag, vector_at(problem->x, block, n));
}

static void solve_block_for_matrix(const void *context, int64_t block, void *scratch) {
    (void)scratch;
    const trsm_problem *problem = context;
    const scalar alpha = unpack_scalar(problem->alpha);
    const bool is_left = problem->side == SHOAL_LEFT;
    const int order = extent_at(problem->order, block);
    const matrix_view a = matrix_at(problem->a, block, problem->trans, order, order);
    const matrix_view b = matrix_at(problem->b, block, is_left ? SHOAL_NO_TRANS : SHOAL_TRANS, order,
                                    extent_at(problem->right_sides, block));
    for (int j = 0; j < b.columns; j++) {
        for (int i = 0; alpha != 1 && i < order; i++)
            *entry(b, i, j) = alpha == 0 ? 0 : alpha * *entry(b, i, j);
        if (alpha != 0)
            TYPED(substitute_host)
        (is_left ? a : transposed(a), solves_forwards(problem->uplo, problem->trans) == is_left,
         problem->diag, column_of(b, j));
    }
}

shoal_status TYPED(trsm_host)(const routine_call *call, const trsm_problem *problem,
                              const size_rules *rules) {
    const double operations =
        (double)problem->order.bound * problem->order.bound * problem->right_sides.bound;
    return shoal_host_run_valid(
        call, rules,
        &(const host_work){solve_block_for_matrix, problem, problem->batch.count, operations, 0});
}

shoal_status TYPED(trsv_host)(const routine_call *call, const trsv_problem *problem,
                              const size_rules *rules) {
    const double n = problem->n.bound;
    return shoal_host_run_valid(call, rules,
                                &(const host_work){solve_block, problem, problem->batch.count, n * n, 0});
}
