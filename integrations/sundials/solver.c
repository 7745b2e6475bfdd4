/* The SUNLinearSolver: getrf in its set-up, and getrs in its solve. */
#include "matrix.h"

#include <shoal/arrays.h>
#include <shoal/getrf.h>

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    placed_blocks shape; /* without entries */
    shoal_queue queue;   /* its own, since the matrix may be destroyed first */
    int *pivots, *info;  /* one allocation */
    uint64_t factorisation;
    sunindextype last_flag;
} block_solver;

static atomic_uint_fast64_t factorisations;

static SUNLinearSolver_Type get_type(SUNLinearSolver solver) {
    (void)solver;
    return SUNLINEARSOLVER_DIRECT;
}

static SUNLinearSolver_ID get_id(SUNLinearSolver solver) {
    (void)solver;
    return SUNLINEARSOLVER_CUSTOM;
}

static sunindextype get_last_flag(SUNLinearSolver solver) {
    return ((const block_solver *)solver->content)->last_flag;
}

static int conclude(block_solver *solver, int code) {
    solver->last_flag = code;
    return code;
}

static int initialize(SUNLinearSolver solver) {
    return conclude(solver->content, 0);
}

static block_matrix *open_matrix(const block_solver *solver, SUNMatrix matrix) {
    block_matrix *content = shoal_sundials_open_matrix(matrix);
    return content && shoal_sundials_check_alike(&solver->shape, &content->blocks) ? content : NULL;
}

static int report_singular(block_solver *solver, int64_t block) {
    int pivot = 0;
    if (code_of(shoal_copy(solver->queue, &pivot, solver->info + block, sizeof pivot)))
        return conclude(solver, FAILED);
    solver->last_flag = (sunindextype)(block * solver->shape.size + pivot);
    return shoal_sundials_fail(SUNLS_LUFACT_FAIL, "block %" PRId64 ", counting from 0, is singular", block);
}

static int set_up(SUNLinearSolver handle, SUNMatrix matrix) {
    block_solver *solver = handle->content;
    block_matrix *a = open_matrix(solver, matrix);
    if (!a)
        return conclude(solver, BAD_INPUT);
    const int n = a->blocks.size;
    int64_t singular = -1;
    solver->factorisation = a->factorisation = 0;
    if (code_of(TYPED(getrf_strided)(solver->queue, n, n, a->blocks.entries, n, (int64_t)n * n,
                                     solver->pivots, n, solver->info, a->blocks.count)) ||
        code_of(shoal_find_failure(solver->queue, solver->info, a->blocks.count, &singular)))
        return conclude(solver, FAILED);
    if (singular >= 0)
        return report_singular(solver, singular);
    solver->factorisation = a->factorisation = ++factorisations;
    return conclude(solver, 0);
}

static bool check_factored(const block_solver *solver, const block_matrix *a) {
    return (a->factorisation && a->factorisation == solver->factorisation) ||
           REFUSE("the matrix does not hold this solver's factors: SUNLinSolSetup must succeed on it first");
}

static int solve(SUNLinearSolver handle, SUNMatrix matrix, N_Vector x, N_Vector b, sunrealtype tolerance) {
    (void)tolerance;
    block_solver *solver = handle->content;
    const block_matrix *a = open_matrix(solver, matrix);
    sunrealtype *given = NULL, *solution = NULL;
    if (!a || !check_factored(solver, a) || !shoal_sundials_open_vector(&a->blocks, "b", b, &given) ||
        !shoal_sundials_open_vector(&a->blocks, "x", x, &solution))
        return conclude(solver, BAD_INPUT);
    const int n = a->blocks.size;
    const placed_blocks numbers = {a->blocks.place, solution, .size = 1, .count = a->blocks.count * n};
    if (solution != given && numbers.place.runs->copy(&numbers, given))
        return conclude(solver, FAILED);
    return conclude(solver, code_of(TYPED(getrs_strided)(solver->queue, SHOAL_NO_TRANS, n, 1,
                                                         a->blocks.entries, n, (int64_t)n * n, solver->pivots,
                                                         n, solution, n, n, a->blocks.count)));
}

static int destroy(SUNLinearSolver handle) {
    block_solver *solver = handle->content;
    if (solver->queue) {
        shoal_free(solver->queue, solver->pivots);
        shoal_queue_destroy(solver->queue);
    }
    free(solver);
    SUNLinSolFreeEmpty(handle);
    return 0;
}

SUNLinearSolver shoal_sundials_create_solver(SUNMatrix matrix) {
    const block_matrix *a = shoal_sundials_open_matrix(matrix);
    if (!a)
        return NULL;
    SUNLinearSolver handle = SUNLinSolNewEmpty(matrix->sunctx);
    block_solver *solver = handle ? malloc(sizeof *solver) : NULL;
    if (!solver) {
        SUNLinSolFreeEmpty(handle);
        shoal_sundials_fail(FAILED, "there is no memory for the solver");
        return NULL;
    }
    *solver = (block_solver){.shape = a->blocks};
    solver->shape.entries = NULL;
    handle->content = solver;
    handle->ops->gettype = get_type;
    handle->ops->getid = get_id;
    handle->ops->initialize = initialize;
    handle->ops->setup = set_up;
    handle->ops->solve = solve;
    handle->ops->lastflag = get_last_flag;
    handle->ops->free = destroy;

    const size_t count = (size_t)a->blocks.count, rows = count * (size_t)a->blocks.size;
    void *numbers = NULL;
    if (code_of(a->blocks.place.runs->create_queue(&a->blocks.place, &solver->queue)) ||
        code_of(shoal_malloc(solver->queue, &numbers, (rows + count + 1) * sizeof(int)))) {
        destroy(handle);
        return NULL;
    }
    solver->pivots = numbers;
    solver->info = solver->pivots + rows;
    return handle;
}
