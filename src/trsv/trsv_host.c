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

shoal_status TYPED(trsv_host)(const routine_call *call, const trsv_problem *problem) {
    const double n = problem->n.bound;
    return shoal_host_run(call, &(const host_work){solve_block, problem, problem->batch, n * n, 0});
}
