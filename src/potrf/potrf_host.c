/* The Cholesky family on the host, a block at a time. An upper triangle is factored as the lower one of the
 * transpose: that is the conjugate of A, whose factor is the transpose of U. */
#include "potrf/potrf.h"
#include "trsv/substitute_host.h"

extern const lane_kernel EACH_LEVEL_OF(poschur_lanes), EACH_LEVEL_OF(potrs_lanes), EACH_LEVEL_OF(posv_lanes),
    EACH_LEVEL_OF(poinv_lanes);

/* Any positive root has a finite reciprocal, even that of a subnormal pivot. */
static int factor_short(matrix_view a) {
    for (int j = 0; j < a.rows; j++) {
        const real pivot = real_part(*entry(a, j, j));
        if (!(pivot > 0 && isfinite(pivot)))
            return j + 1;
        const real root = sqrt(pivot), inverse = 1 / root;
        *entry(a, j, j) = root;
        for (int i = j + 1; i < a.rows; i++) {
            const scalar multiplier = *entry(a, i, j) *= inverse;
            for (int l = j + 1; l <= i; l++)
                *entry(a, i, l) -= multiplier * conjugate_if(true, *entry(a, l, j));
        }
    }
    return 0;
}

/* Eliminates the first k unknowns of a lower triangle, and returns info. */
static int eliminate(const host_tools *tools, matrix_view a, int k) {
    const int n = a.rows;
    if (k == n && n <= SHORT_TRIANGLE)
        return factor_short(a);
    const int early = k < n ? k : first_half(n);
    const matrix_view top = part_of(a, 0, 0, early, early), below = part_of(a, early, 0, n - early, early),
                      rest = corner_from(a, early, early);
    const int early_info = eliminate(tools, top, early);
    if (early_info != 0)
        return early_info;
    substitute(tools, conjugated(top), true, SHOAL_NON_UNIT, transposed(below));
    TYPED(add_gram_host)(tools, -1, below, 1, rest, false);
    const int late_info = k < n ? 0 : eliminate(tools, rest, n - early);
    return late_info ? early + late_info : 0;
}

/* L for either triangle. Its entries as they are stored are those that `eliminate` takes. */
static matrix_view lower_at(matrix_operand a, int64_t block, shoal_uplo uplo, int n) {
    return matrix_at(a, block, uplo == SHOAL_LOWER ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS, n, n);
}

/* Also marks a failure in the block and in `info`. Returns whether the block is sound. */
static bool condense(const host_tools *tools, matrix_view a, int k, int *info, int64_t block) {
    a.conjugated = false;
    const int failure = eliminate(tools, a, k);
    if (info)
        info[block] = failure;
    for (int j = failure - 1; failure && j < a.rows; j++)
        fill_matrix(part_of(a, j, j, j < k ? 1 : a.rows - j, 1), NAN);
    return failure == 0;
}

static void condense_block(const void *context, int64_t block, const host_tools *tools) {
    const poschur_problem *problem = context;
    condense(tools, lower_at(problem->a, block, problem->uplo, extent_at(problem->n, block)),
             extent_at(problem->k, block), problem->info, block);
}

shoal_status TYPED(poschur_host)(const routine_call *call, const poschur_problem *problem,
                                 const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const size_t n = largest_valid(problem->n, batch), k = largest_valid(problem->k, batch);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){condense_block,
                                                        {ADDRESSES_OF(poschur_lanes)},
                                                        problem,
                                                        batch,
                                                        (double)(n * n) * (double)k / 2,
                                                        0});
}

static matrix_view right_sides_at(const posv_problem *problem, int64_t block) {
    return matrix_at(problem->b, block, SHOAL_NO_TRANS, extent_at(problem->n, block),
                     extent_at(problem->nrhs, block));
}

static void solve_block(const void *context, int64_t block, const host_tools *tools) {
    const potrs_problem *problem = context;
    const matrix_view x = right_sides_at(problem, block),
                      lower = lower_at(problem->a, block, problem->uplo, x.rows);
    if (x.columns == 1)
        kernels_of(tools)->substitute_vector(&lower, true, SHOAL_NON_UNIT, x.data,
                                             distance_to_coming(problem->a.starts, block,
                                                                problem->batch.count, (size_t)x.rows * x.rows,
                                                                sizeof(scalar)));
    else
        substitute(tools, lower, true, SHOAL_NON_UNIT, x);
    substitute(tools, conjugated(transposed(lower)), false, SHOAL_NON_UNIT, x);
}

shoal_status TYPED(potrs_host)(const routine_call *call, const potrs_problem *problem,
                               const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const size_t n = largest_valid(problem->n, batch), nrhs = largest_valid(problem->nrhs, batch);
    return shoal_host_run_routine(
        call, rules,
        &(const host_routine){
            solve_block, {ADDRESSES_OF(potrs_lanes)}, problem, batch, (double)(n * n) * (double)nrhs, 0});
}

static void factor_and_solve_block(const void *context, int64_t block, const host_tools *tools) {
    const posv_problem *problem = context;
    const int n = extent_at(problem->n, block);
    if (condense(tools, lower_at(problem->a, block, problem->uplo, n), n, problem->info, block))
        solve_block(problem, block, tools);
    else if (!problem->info)
        fill_matrix(right_sides_at(problem, block), NAN);
}

shoal_status TYPED(posv_host)(const routine_call *call, const posv_problem *problem,
                              const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const size_t n = largest_valid(problem->n, batch), nrhs = largest_valid(problem->nrhs, batch);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){factor_and_solve_block,
                                                        {ADDRESSES_OF(posv_lanes)},
                                                        problem,
                                                        batch,
                                                        (double)(n * n) * ((double)n / 2 + (double)nrhs),
                                                        0});
}

/* The inverse is X^H X, where X is the inverse of L. The factor in `work` gives way to that product's lower
 * triangle. */
static void invert_factor(const host_tools *tools, matrix_view work, matrix_view inverse) {
    enum { BAND = 24 };
    const int n = work.rows;
    set_identity(inverse);
    TYPED(invert_lower_host)(tools, work, inverse);
    for (int row = 0; row < n; row += BAND) {
        const int rows = smaller(BAND, n - row);
        multiply(tools, 1, conjugated(transposed(part_of(inverse, row, row, n - row, rows))),
                 part_of(inverse, row, 0, n - row, row + rows), 0, part_of(work, row, 0, rows, row + rows));
    }
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < j; i++)
            *entry(inverse, i, j) = conjugate_if(true, *entry(work, j, i));
        memcpy(entry(inverse, j, j), entry(work, j, j), (size_t)(n - j) * sizeof(scalar));
        *entry(inverse, j, j) = real_part(*entry(work, j, j));
    }
}

/* It factors a copy, so that a failure leaves even a block that is inverted in place. */
static void invert_block(const void *context, int64_t block, const host_tools *tools) {
    const poinv_problem *problem = context;
    const int n = extent_at(problem->n, block);
    const matrix_view a = lower_at(problem->a, block, problem->uplo, n),
                      work = packed_matrix(tools->scratch, n, n),
                      inverse = matrix_at(problem->inverse, block, SHOAL_NO_TRANS, n, n);
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++)
            *entry(work, i, j) = value_at(a, i, j);
    if (condense(tools, work, n, problem->info, block))
        invert_factor(tools, work, inverse);
    else if (!problem->info)
        fill_matrix(inverse, NAN);
}

shoal_status TYPED(poinv_host)(const routine_call *call, const poinv_problem *problem,
                               const size_rules *rules) {
    const size_t n = largest_valid(problem->n, problem->batch.count);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){invert_block,
                                                        {ADDRESSES_OF(poinv_lanes)},
                                                        problem,
                                                        problem->batch.count,
                                                        (double)(n * n) * (double)n,
                                                        n * n * sizeof(scalar)});
}
