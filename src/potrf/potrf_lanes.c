/* Small Cholesky factorisations, solves and inverses, a block to each lane. A block that fails is turned
 * down. The whole square is gathered, but only the triangle is used and scattered. An upper one is taken as
 * the lower triangle of the transpose, which is the conjugate of A. */
#include "host/lanes.h"
#include "host/tuning.h"
#include "potrf/potrf.h"

static lane_view lower_of(lane_view stored, shoal_uplo uplo) {
    return uplo == SHOAL_LOWER ? stored : lane_transposed(stored);
}

/* Left-looking, so an entry is stored once. The columns from k on only take their updates. Returns the lanes
 * to turn down. */
static lane_set eliminate(const lane_view *stored, shoal_uplo uplo, int k, const lane_homes *homes) {
    const lane_view a = lower_of(*stored, uplo);
    const int n = a.rows;
    integers is_sound = broadcast_integer(-1);
    for (int j = 0; j < n; j++) {
        prefetch_column(homes, j, n);
        const int terms = smaller(j, k);
        lanes conjugates[IS_COMPLEX ? CHOLESKY_IN_LANES : 1], *column = lane_entry(a, j, j);
        for (int l = 0; IS_COMPLEX && l < terms; l++)
            conjugates[l] = conjugate(*lane_entry(a, j, l));
        subtract_product(column, a.row_step, lane_part(a, j, 0, n - j, terms),
                         IS_COMPLEX ? conjugates : lane_entry(a, j, 0), IS_COMPLEX ? 1 : a.column_step);
        const vector pivot = real_parts(*column);
        if (j >= k) {
            *column = real_lanes(pivot);
            continue;
        }
        is_sound &= (pivot > 0) & (pivot <= REAL_MAX);
        const vector root = square_roots(pivot), inverse = 1 / root;
        *column = real_lanes(root);
        for (int i = 1; i < n - j; i++)
            column[i * a.row_step] = times_real(column[i * a.row_step], inverse);
    }
    return lanes_where(~is_sound);
}

static size_t system_bytes(int limit, int n, int nrhs) {
    return larger(n, nrhs) <= limit ? lane_bytes(n, n + nrhs) : 0;
}

/* Leaves the factors in the caller's blocks too, unless it returns lanes to turn down. */
static lane_set condense(const poschur_problem *problem, const block_group *group, const lane_view *a) {
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    gather(*a, &homes);
    const lane_set refused = eliminate(a, problem->uplo, extent_at(problem->k, group->blocks[0]), &homes);
    if (refused)
        return refused;
    LEVELED(scatter_triangle)(a, problem->uplo, &homes);
    clear_info(problem->info, group);
    return 0;
}

static size_t poschur_bytes(const void *context, int64_t block) {
    return system_bytes(CHOLESKY_IN_LANES, extent_at(((const poschur_problem *)context)->n, block), 0);
}

static lane_set condense_group(const void *context, const block_group *group, void *scratch) {
    const poschur_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    const lane_view a = take_lanes(&scratch, n, n);
    return condense(problem, group, &a);
}

/* The substitution that needs the factor's conjugate has that of the right-hand sides instead. */
static void solve(const posv_problem *problem, const block_group *group, const lane_view *factor,
                  const lane_homes *coming, void *scratch) {
    lane_homes homes;
    find_matrices(&homes, problem->b, group);
    const lane_view x = gather_op(&scratch, &homes, SHOAL_NO_TRANS, factor->rows,
                                  extent_at(problem->nrhs, group->blocks[0])),
                    lower = lower_of(*factor, problem->uplo), upper = lane_transposed(lower);
    prefetch_column(&homes, 0, x.rows);
    if (problem->uplo == SHOAL_UPPER)
        conjugate_lanes(x);
    LEVELED(substitute_in_lanes)(&lower, true, SHOAL_NON_UNIT, &x, coming);
    conjugate_lanes(x);
    LEVELED(substitute_in_lanes)(&upper, false, SHOAL_NON_UNIT, &x, NULL);
    if (problem->uplo == SHOAL_LOWER)
        conjugate_lanes(x);
    scatter(x, &homes);
}

static size_t potrs_bytes(const void *context, int64_t block) {
    const potrs_problem *problem = context;
    return system_bytes(POTRS_IN_LANES, extent_at(problem->n, block), extent_at(problem->nrhs, block));
}

static lane_set solve_group(const void *context, const block_group *group, void *scratch) {
    const potrs_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    const lane_view factor = gather_op(&scratch, &homes, SHOAL_NO_TRANS, n, n);
    solve(problem, group, &factor, &homes, scratch);
    return 0;
}

static size_t posv_bytes(const void *context, int64_t block) {
    const posv_problem *problem = context;
    return system_bytes(CHOLESKY_IN_LANES, extent_at(problem->n, block), extent_at(problem->nrhs, block));
}

static lane_set factor_and_solve_group(const void *context, const block_group *group, void *scratch) {
    const posv_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    const lane_view a = take_lanes(&scratch, n, n);
    const lane_set refused = condense(&(const poschur_problem){problem->uplo, problem->n, problem->n,
                                                               problem->a, problem->info, problem->batch},
                                      group, &a);
    if (!refused && extent_at(problem->nrhs, group->blocks[0]) > 0)
        solve(problem, group, &a, NULL, scratch);
    return refused;
}

static size_t poinv_bytes(const void *context, int64_t block) {
    const int n = extent_at(((const poinv_problem *)context)->n, block);
    return system_bytes(CHOLESKY_IN_LANES, n, n);
}

/* Replaces L by the whole of X^H X, where x becomes the inverse of L. */
static void invert_factor(lane_view a, lane_view x, const lane_homes *coming) {
    enum { STRIP = 4 };
    const int n = a.rows;
    clear_lanes(x);
    for (int j = 0; j < n; j++)
        *lane_entry(x, j, j) = in_every_lane(1);
    for (int j = 0; j < n; j += STRIP) {
        const lane_view corner = lane_part(a, j, j, n - j, n - j),
                        strip = lane_part(x, j, j, n - j, smaller(STRIP, n - j));
        LEVELED(substitute_in_lanes)(&corner, true, SHOAL_NON_UNIT, &strip, NULL);
    }
    for (int i = 0; i < n; i++) {
        prefetch_column(coming, i, n);
        lanes factors[CHOLESKY_IN_LANES];
        for (int l = i; l < n; l++)
            factors[l] = negated(conjugate(*lane_entry(x, l, i)));
        clear_lanes(lane_part(a, i, 0, 1, i + 1));
        const lane_view columns = lane_transposed(lane_part(x, i, 0, n - i, i + 1));
        LEVELED(subtract_in_lanes)(lane_entry(a, i, 0), a.column_step, &columns, factors + i, 1);
        for (int j = 0; j < i; j++)
            *lane_entry(a, j, i) = conjugate(*lane_entry(a, i, j));
        *lane_entry(a, i, i) = real_lanes(real_parts(*lane_entry(a, i, i)));
    }
}

static lane_set invert_group(const void *context, const block_group *group, void *scratch) {
    const poinv_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    const lane_view a = gather_op(&scratch, &homes, SHOAL_NO_TRANS, n, n);
    const lane_set refused = eliminate(&a, problem->uplo, n, &homes);
    if (refused)
        return refused;
    find_matrices(&homes, problem->inverse, group);
    invert_factor(lower_of(a, problem->uplo), take_lanes(&scratch, n, n), &homes);
    scatter(a, &homes);
    clear_info(problem->info, group);
    return 0;
}

const lane_kernel LEVELED(poschur_lanes) = {LANES, poschur_bytes, condense_group};
const lane_kernel LEVELED(potrs_lanes) = {LANES, potrs_bytes, solve_group};
const lane_kernel LEVELED(posv_lanes) = {LANES, posv_bytes, factor_and_solve_group};
const lane_kernel LEVELED(poinv_lanes) = {LANES, poinv_bytes, invert_group};
