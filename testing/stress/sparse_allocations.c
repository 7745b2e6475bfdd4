/* Operators, preconditioners and solvers, from their creation to a solve. */
#include "stress/allocations.h"
#include "stress/failing_heap.h"

#include <math.h>
#include <string.h>

/* The matrix is tridiagonal by blocks of SIDE, and dominant. b is chosen so that x is all ones. */
enum {
    SIDE = 2,
    BLOCK_ROWS = 36,
    ROWS = SIDE * BLOCK_ROWS,
    MOST_ENTRIES = 3 * SIDE * ROWS,
    MAX_ITERATIONS = 200
};

static const double tolerance = 1e-9;

typedef struct {
    const char *name;
    bool is_bsr;
    shoal_solver_method method;
    shoal_convert_options conversion;
    shoal_block_jacobi_options options;
} scenario;

typedef struct {
    const scenario *is;
    shoal_queue queue;
    const int *row_start, *column;
    const double *values, *doubled_values, *b;
    double *x;
    shoal_operator a, callback, m, copy, patches, smoother;
    shoal_solver solver;
    struct {
        shoal_block_jacobi_report jacobi;
        shoal_block block;
        shoal_solve_report solve;
    } reports;
} objects;

static double entry_at(int row, int column) {
    return row == column ? 12 + row % 3 : -1;
}

static void upload_system(objects *all) {
    const int side = all->is->is_bsr ? SIDE : 1;
    int row_start[ROWS + 1] = {0}, column[MOST_ENTRIES] = {0}, count = 0;
    double values[MOST_ENTRIES] = {0}, doubled_values[MOST_ENTRIES], b[ROWS] = {0}, x[ROWS] = {0},
           *value = values;
    for (int row = 0; row < ROWS; row += side) {
        for (int next = 0; next < ROWS; next += side) {
            if (next / SIDE < row / SIDE - 1 || next / SIDE > row / SIDE + 1)
                continue;
            column[count++] = next / side;
            for (int i = 0; i < side * side; i++)
                b[row + i % side] += *value++ = entry_at(row + i % side, next + i / side);
        }
        row_start[row / side + 1] = count;
    }
    for (int i = 0; i < MOST_ENTRIES; i++)
        doubled_values[i] = 2 * values[i];
    all->row_start = case_upload(row_start, sizeof row_start);
    all->column = case_upload(column, sizeof column);
    all->values = case_upload(values, sizeof values);
    all->doubled_values = case_upload(doubled_values, sizeof doubled_values);
    all->b = case_upload(b, sizeof b);
    all->x = case_upload(x, sizeof x);
}

static shoal_status create_matrix(objects *all) {
    return all->is->is_bsr
               ? shoal_dbsr_create(all->queue, BLOCK_ROWS, SIDE, all->row_start, all->column, all->values, 0,
                                   &all->a)
               : shoal_dcsr_create(all->queue, ROWS, all->row_start, all->column, all->values, 0, &all->a);
}

static int apply_matrix(void *a, shoal_queue queue, const void *x, void *y) {
    return (int)shoal_doperator_apply(queue, a, SHOAL_NO_TRANS, 1, x, ROWS, y, ROWS);
}

static shoal_status create_callback(objects *all) {
    return shoal_dcallback_create(all->queue, ROWS, apply_matrix, all->a, &all->callback);
}

static shoal_status create_preconditioner(objects *all) {
    return shoal_block_jacobi_create(all->queue, all->a, &all->is->options, &all->m, &all->reports.jacobi);
}

static shoal_status describe_block(objects *all) {
    return shoal_block_jacobi_get_blocks(all->queue, all->m, 1, 1, &all->reports.block);
}

static shoal_status apply_preconditioner(objects *all) {
    return shoal_doperator_apply(all->queue, all->m, SHOAL_NO_TRANS, 1, all->b, ROWS, all->x, ROWS);
}

static shoal_status refresh(objects *all) {
    return shoal_dblock_jacobi_refresh(all->queue, all->m, all->doubled_values, &all->reports.jacobi);
}

static shoal_status convert(objects *all) {
    return shoal_matrix_convert(all->queue, all->a, &all->is->conversion, &all->copy);
}

static shoal_status multiply_by_transpose(objects *all) {
    return shoal_doperator_multiply(all->queue, all->copy, SHOAL_TRANS, 1, 2, all->b, ROWS, 1, all->x, ROWS);
}

static shoal_status create_patches(objects *all) {
    const shoal_patches patches = {2, (const int[]){0, 3, 5}, .rows = (const int[]){4, 0, 1, 1, 9}};
    return shoal_schwarz_create(all->queue, all->copy, &patches, NULL, &all->patches, &all->reports.jacobi);
}

static shoal_status create_smoother(objects *all) {
    return shoal_smoother_create(all->queue, all->copy, NULL, NULL, &all->smoother, NULL);
}

static shoal_status smooth(objects *all) {
    return shoal_dsmooth(all->queue, all->smoother, all->b, all->x);
}

static shoal_status create_solver(objects *all) {
    const bool has_no_matrix = all->is->method == SHOAL_SOLVER_BICGSTAB;
    return shoal_solver_create(all->queue, all->is->method, has_no_matrix ? all->callback : all->a, all->m, 5,
                               &all->solver);
}

static void ignore_iteration(void *context, int iteration, double residual) {
    (void)context, (void)iteration, (void)residual;
}

static shoal_status set_monitor(objects *all) {
    return shoal_solver_set_monitor(all->solver, ignore_iteration, NULL);
}

static shoal_status solve(objects *all) {
    return shoal_dsolve(all->queue, all->solver, all->b, all->x, tolerance, MAX_ITERATIONS,
                        &all->reports.solve);
}

static shoal_status destroy_all(objects *all) {
    EXPECT_SUCCESS(shoal_solver_destroy(all->queue, all->solver));
    EXPECT_SUCCESS(shoal_operator_destroy(all->queue, all->m));
    const shoal_operator others[] = {all->callback, all->copy, all->patches, all->smoother};
    for (size_t i = 0; i < sizeof others / sizeof(shoal_operator); i++)
        EXPECT_SUCCESS(shoal_operator_destroy(all->queue, others[i]));
    return shoal_operator_destroy(all->queue, all->a);
}

static const double *fetch_x(const objects *all) {
    fetch_arena();
    return case_download(all->x, ROWS * sizeof *all->x);
}

/* What the preconditioner makes of b, or NULL while there is none. */
static const double *preconditioned(objects *all) {
    if (!all->m)
        return NULL;
    EXPECT_SUCCESS(apply_preconditioner(all));
    return fetch_x(all);
}

/* Repeats the step, with a later allocation failing each time, until it succeeds. */
static void take_step(objects *all, const char *name, shoal_status (*step)(objects *)) {
    describe_case(", %s", name);
    const double *before = preconditioned(all);
    objects untouched;
    memcpy(&untouched, all, sizeof *all);
    for (int number = 0;; number++) {
        send_arena();
        fail_allocation(number);
        const shoal_status status = step(all);
        const bool has_failed = stop_failing();
        if (!has_failed || !status) {
            EXPECT_SUCCESS(status);
            return;
        }
        expect_out_of_memory(status, number);
        EXPECT(memcmp(all, &untouched, sizeof *all) == 0,
               "allocation %d failed, but a handle or a report was written", number);
        fetch_arena();
        expect_nothing_else_changed("the call ran out of memory, but wrote");
        EXPECT(!before || memcmp(before, preconditioned(all), ROWS * sizeof *before) == 0,
               "allocation %d failed, but the preconditioner has changed", number);
    }
}

#define TAKE_STEP(all, step) take_step(all, #step, step)

static void check_scenario(void *context) {
    objects *all = context;
    begin_case("%s", all->is->name);
    const int live_before = live_allocations();
    upload_system(all);
    TAKE_STEP(all, create_matrix);
    TAKE_STEP(all, create_callback);
    TAKE_STEP(all, create_preconditioner);
    TAKE_STEP(all, describe_block);
    TAKE_STEP(all, apply_preconditioner);
    const double *before = fetch_x(all);
    TAKE_STEP(all, refresh);
    const double *after = preconditioned(all);
    for (int i = 0; i < ROWS; i++)
        EXPECT(after[i] != 0 && 2 * after[i] == before[i], "the refresh has not halved row %d", i);
    TAKE_STEP(all, convert);
    TAKE_STEP(all, multiply_by_transpose);
    TAKE_STEP(all, create_patches);
    TAKE_STEP(all, create_smoother);
    TAKE_STEP(all, smooth);
    TAKE_STEP(all, create_solver);
    TAKE_STEP(all, set_monitor);
    TAKE_STEP(all, solve);
    const double *x = fetch_x(all);
    /* The condition number is below 3, and the norm of ones below 9. */
    for (int i = 0; i < ROWS; i++)
        EXPECT(fabs(x[i] - 1) < 27 * tolerance, "x[%d] is %.17g", i, x[i]);
    TAKE_STEP(all, destroy_all);
    EXPECT(live_allocations() == live_before, "%d allocations leaked", live_allocations() - live_before);
}

int fail_in_sparse_calls(const arena *own) {
    static const int sizes[] = {1, 40, 7, ROWS - 48};
    static const scenario scenarios[] = {
        {"CSR, detected blocks and CG", false, SHOAL_SOLVER_CG, {.format = SHOAL_FORMAT_AUTO}, {.size = 8}},
        {"CSR, given blocks and GMRES",
         false,
         SHOAL_SOLVER_GMRES,
         {.format = SHOAL_FORMAT_HYBRID},
         {.blocking = SHOAL_BLOCKS_GIVEN,
          .sizes = sizes,
          .count = COUNT_OF(sizes),
          .on_singular = SHOAL_SINGULAR_USES_DIAGONAL}},
        {"BSR, uniform blocks and Jacobi",
         true,
         SHOAL_SOLVER_JACOBI,
         {.format = SHOAL_FORMAT_SELLP},
         {.blocking = SHOAL_BLOCKS_UNIFORM}},
        {"BSR, adaptive storage and BiCGStab",
         true,
         SHOAL_SOLVER_BICGSTAB,
         {SHOAL_FORMAT_SPLIT, .storage = SHOAL_STORE_HALF},
         {.storage_tolerance = 0.1}}};
    int wrong = 0;
    for (int i = 0; i < COUNT_OF(scenarios); i++) {
        objects all = {.is = &scenarios[i], .queue = own->queue};
        wrong += !passes(own, check_scenario, &all);
    }
    return wrong;
}
