/* Small LU factorisations, solves and inverses, a block to each lane. A block with a pivot that cannot safely
 * be inverted is turned down, and so is one that a solve or an inverse doubts. Those that stay have an info
 * of 0. */
#include "common/doubt.h"
#include "getrf/getrf.h"
#include "host/lanes.h"
#include "host/tuning.h"

/* Pivots are 0-based here. A row is a bit of one word. */
enum { MAX_ROWS = 64 };
_Static_assert((int)LU_IN_LANES <= MAX_ROWS && (int)GETRS_IN_LANES <= MAX_ROWS, "too many rows for lanes");

/* Swaps row k with each lane's own pivot row. Only the rows that some lane names are visited. */
static void swap_rows(const lane_view *matrix, int k, const integers *pivot_rows) {
    const lane_view a = *matrix;
    uint64_t named = 0;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        named |= (uint64_t)1 << (*pivot_rows)[lane];
    named &= ~((uint64_t)1 << k);
    integers is_named[LANES];
    ptrdiff_t offsets[LANES];
    int count = 0;
    for (; named; named &= named - 1, count++) {
        const int row = __builtin_ctzll(named);
        is_named[count] = *pivot_rows == row;
        offsets[count] = (row - k) * a.row_step;
    }
    for (int j = 0; count > 0 && j < a.columns; j += 2) {
        /* An odd last column stands for both of the pair. */
        lanes *left = lane_entry(a, k, j), *right = lane_entry(a, k, smaller(j + 1, a.columns - 1));
        const lanes old_left = *left, old_right = *right;
        lanes new_left = old_left, new_right = old_right;
        for (int i = 0; i < count; i++) {
            const integers mask = is_named[i];
            const ptrdiff_t offset = offsets[i];
            const lanes other_left = left[offset], other_right = right[offset];
            new_left = either_lanes(mask, other_left, new_left);
            new_right = either_lanes(mask, other_right, new_right);
            left[offset] = either_lanes(mask, old_left, other_left);
            right[offset] = either_lanes(mask, old_right, other_right);
        }
        *left = new_left;
        *right = new_right;
    }
}

static integers first_largest(const lanes *column, int from, int rows) {
    vector largest = magnitudes(column[from]);
    integers best = broadcast_integer(from);
    for (int i = from + 1; i < rows; i++) {
        const vector size = magnitudes(column[i]);
        const integers wins = size > largest;
        largest = either(wins, size, largest);
        best = either_integer(wins, broadcast_integer(i), best);
    }
    return best;
}

/* Crout's order, which finishes a column of L and a row of U at each step, and so stores an entry only once.
 * `pivots` is NULL for no pivoting. Returns the lanes to turn down. */
static lane_set factor(const lane_view *matrix, integers *pivots, const lane_homes *homes) {
    const lane_view a = {matrix->data, matrix->rows, matrix->columns, 1, matrix->column_step};
    integers is_safe = broadcast_integer(-1);
    for (int k = 0; k < a.rows && k < a.columns; k++) {
        prefetch_column(homes, k, a.rows);
        lanes *column = lane_entry(a, 0, k);
        subtract_product(column + k, 1, lane_part(a, k, 0, a.rows - k, k), column, 1);
        if (pivots) {
            pivots[k] = first_largest(column, k, a.rows);
            if (k + 1 < a.rows)
                swap_rows(matrix, k, &pivots[k]);
        }
        is_safe &= is_between(magnitudes(column[k]), REAL_MIN, 1 / REAL_MIN);
        const lanes inverse = quotient(in_every_lane(1), column[k]);
        for (int i = k + 1; i < a.rows; i++)
            column[i] = times(column[i], inverse);
        subtract_product(lane_entry(a, k, k + 1), a.column_step,
                         lane_transposed(lane_part(a, 0, k + 1, k, a.columns - k - 1)), lane_entry(a, k, 0),
                         a.column_step);
    }
    return lanes_where(~is_safe);
}

/* Of row k of U, as far as that is watched for growth. */
static vector largest_in_upper(const lane_view *a, int k) {
    return largest_magnitudes(lane_entry(*a, k, k), a->column_step,
                              a->rows > SHOAL_MOST_STEPS_WITHOUT_GROWTH ? a->rows - k : 1);
}

/* As `factor`, and also turns down the blocks that lu_doubt.h would doubt. */
static lane_set factor_to_solve(const lane_view *a, integers *pivots, const lane_homes *homes) {
    const int n = a->rows;
    lanes scales[MAX_ROWS];
    vector lightest = broadcast(REAL_MAX), heaviest = broadcast(0);
    for (int i = 0; i < n; i++) {
        const vector scale = largest_magnitudes(lane_entry(*a, i, 0), a->column_step, n);
        scales[i] = from_parts(scale, broadcast(0));
        lightest = either(scale < lightest, scale, lightest),
        heaviest = either(scale > heaviest, scale, heaviest);
    }
    const lane_set unsafe = factor(a, pivots, homes);
    const real harmless = (real)(1 << harmless_octaves(n)), least_share = least_sure_pivot(n),
               most_share = (real)(1 << SHOAL_GROWTH_OCTAVES(n));
    const integers is_ordinary =
        (lightest >= either(heaviest > 1, heaviest, broadcast(1)) / LARGEST_ORDINARY) &
        (heaviest <= LARGEST_ORDINARY);
    /* Rows of about one scale need not be followed through the interchanges. */
    integers is_sure = is_ordinary & (heaviest <= harmless * lightest);
    for (int k = 0; k < n; k++)
        is_sure &= (magnitudes(*lane_entry(*a, k, k)) >= least_share * heaviest) &
                   (largest_in_upper(a, k) <= most_share * lightest);
    if (!lanes_where(~is_sure))
        return unsafe;
    for (int k = 0; k < n; k++)
        swap_rows(&(const lane_view){scales, n, 1, 1, n}, k, &pivots[k]);
    is_sure = is_ordinary;
    for (int k = 0; k < n; k++) {
        const vector scale = real_parts(scales[k]), pivot = magnitudes(*lane_entry(*a, k, k));
        is_sure &= (pivot >= least_share * scale) & (largest_in_upper(a, k) <= most_share * scale);
        for (int i = k + 1; i < n; i++)
            is_sure &= magnitudes(*lane_entry(*a, i, k)) * scale <=
                       (IS_COMPLEX ? 2 : 1) * harmless * real_parts(scales[i]);
    }
    return unsafe | lanes_where(~is_sure);
}

static void store_pivots(block_starts homes, const block_group *group, const integers *pivots, int count) {
    for (int lane = 0; homes.base && lane < LANES; lane++) {
        int *own = pivots_at(homes, group->blocks[lane]);
        for (int k = 0; k < count; k++)
            own[k] = (int)pivots[k][lane] + 1;
    }
}

static size_t getrf_bytes(const void *context, int64_t block) {
    const getrf_problem *problem = context;
    const int m = extent_at(problem->m, block), n = extent_at(problem->n, block);
    return m > 0 && larger(m, n) <= LU_IN_LANES ? lane_bytes(m, n) : 0;
}

static lane_set factor_group(const void *context, const block_group *group, void *scratch) {
    const getrf_problem *problem = context;
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    const lane_view a = gather_op(&scratch, &homes, SHOAL_NO_TRANS, extent_at(problem->m, group->blocks[0]),
                                  extent_at(problem->n, group->blocks[0]));
    integers pivots[MAX_ROWS];
    const lane_set refused = factor(&a, problem->pivots.base ? pivots : NULL, &homes);
    if (refused)
        return refused;
    scatter(a, &homes);
    store_pivots(problem->pivots, group, pivots, smaller(a.rows, a.columns));
    clear_info(problem->info, group);
    return 0;
}

static size_t geschur_bytes(const void *context, int64_t block) {
    const int n = extent_at(((const geschur_problem *)context)->n, block);
    return n <= LU_IN_LANES ? lane_bytes(n, n) : 0;
}

static lane_set condense_group(const void *context, const block_group *group, void *scratch) {
    const geschur_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]), k = extent_at(problem->k, group->blocks[0]);
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    const lane_view a = gather_op(&scratch, &homes, SHOAL_NO_TRANS, n, n), top = lane_part(a, 0, 0, k, n),
                    left = lane_part(a, k, 0, n - k, k);
    integers pivots[MAX_ROWS];
    const lane_set refused = factor(&top, pivots, &homes);
    if (refused)
        return refused;
    const lane_view triangle = lane_transposed(lane_part(a, 0, 0, k, k)), sides = lane_transposed(left);
    LEVELED(substitute_in_lanes)(&triangle, true, SHOAL_NON_UNIT, &sides, NULL);
    for (int j = 0; j < n; j++) {
        prefetch_column(&homes, j, n);
        if (j >= k)
            LEVELED(subtract_in_lanes)(lane_entry(a, k, j), 1, &left, lane_entry(a, 0, j), 1);
    }
    scatter(a, &homes);
    store_pivots(problem->pivots, group, pivots, k);
    clear_info(problem->info, group);
    return 0;
}

/* `factors` is op(A): transposed, its lower triangle is the one with a stored diagonal. */
static void solve(const lane_view *factors, bool is_transposed, const integers *pivots, const lane_view *x,
                  const lane_homes *coming) {
    for (int k = 0; pivots && !is_transposed && k < x->rows; k++)
        swap_rows(x, k, &pivots[k]);
    LEVELED(substitute_in_lanes)(factors, true, is_transposed ? SHOAL_NON_UNIT : SHOAL_UNIT, x, NULL);
    LEVELED(substitute_in_lanes)(factors, false, is_transposed ? SHOAL_UNIT : SHOAL_NON_UNIT, x, coming);
    for (int k = x->rows - 1; pivots && is_transposed && k >= 0; k--)
        swap_rows(x, k, &pivots[k]);
}

static size_t system_bytes(int limit, int n, int nrhs) {
    return n > 0 && larger(n, nrhs) <= limit ? lane_bytes(n, n + nrhs) : 0;
}

static size_t getrs_bytes(const void *context, int64_t block) {
    const getrs_problem *problem = context;
    return system_bytes(GETRS_IN_LANES, extent_at(problem->n, block), extent_at(problem->nrhs, block));
}

/* Returns the lanes that have a pivot out of range. */
static lane_set load_pivots(integers *pivots, block_starts homes, const block_group *group, int n) {
    lane_set refused = 0;
    for (int lane = 0; lane < LANES; lane++) {
        const int *own = pivots_at(homes, group->blocks[lane]);
        for (int k = 0; k < n; k++) {
            pivots[k][lane] = (lane_integer)((unsigned)own[k] - 1);
            refused |= (lane_set)is_bad_pivot(own[k], k, n) << lane;
        }
    }
    return refused;
}

static lane_set solve_group(const void *context, const block_group *group, void *scratch) {
    const getrs_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    integers pivots[MAX_ROWS];
    const lane_set refused = problem->pivots.base ? load_pivots(pivots, problem->pivots, group, n) : 0;
    if (refused)
        return refused;
    lane_homes a_homes, b_homes;
    find_matrices(&a_homes, problem->a, group);
    find_matrices(&b_homes, problem->b, group);
    const lane_view factors = gather_op(&scratch, &a_homes, problem->trans, n, n);
    const lane_view b =
        gather_op(&scratch, &b_homes, SHOAL_NO_TRANS, n, extent_at(problem->nrhs, group->blocks[0]));
    solve(&factors, problem->trans != SHOAL_NO_TRANS, problem->pivots.base ? pivots : NULL, &b, &a_homes);
    scatter(b, &b_homes);
    return 0;
}

static size_t gesv_bytes(const void *context, int64_t block) {
    const gesv_problem *problem = context;
    return system_bytes(LU_IN_LANES, extent_at(problem->n, block), extent_at(problem->nrhs, block));
}

static lane_set factor_and_solve_group(const void *context, const block_group *group, void *scratch) {
    const gesv_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]), nrhs = extent_at(problem->nrhs, group->blocks[0]);
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    const lane_view a = gather_op(&scratch, &homes, SHOAL_NO_TRANS, n, n);
    integers pivots[MAX_ROWS];
    const lane_set refused = factor_to_solve(&a, pivots, &homes);
    if (refused)
        return refused;
    if (problem->pivots.base)
        scatter(a, &homes);
    store_pivots(problem->pivots, group, pivots, n);
    clear_info(problem->info, group);
    if (nrhs > 0) {
        find_matrices(&homes, problem->b, group);
        const lane_view b = gather_op(&scratch, &homes, SHOAL_NO_TRANS, n, nrhs);
        prefetch_column(&homes, 0, n);
        solve(&a, false, pivots, &b, NULL);
        scatter(b, &homes);
    }
    return 0;
}

static size_t geinv_bytes(const void *context, int64_t block) {
    const int n = extent_at(((const geinv_problem *)context)->n, block);
    return system_bytes(LU_IN_LANES, n, n);
}

/* Solves X P L U = I from the right, as LAPACK does, by solving its transpose. */
static lane_set invert_group(const void *context, const block_group *group, void *scratch) {
    enum { STRIP = 4 };
    const geinv_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    const lane_view a = gather_op(&scratch, &homes, SHOAL_NO_TRANS, n, n),
                    inverse = take_lanes(&scratch, n, n);
    integers pivots[MAX_ROWS];
    const lane_set refused = factor_to_solve(&a, pivots, &homes);
    if (refused)
        return refused;
    find_matrices(&homes, problem->inverse, group);
    const lane_view factors = lane_transposed(a), x = lane_transposed(inverse);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            *lane_entry(inverse, i, j) = in_every_lane(i == j);
    /* The inverse of U is a triangle, so a strip of it starts at the diagonal. */
    for (int k = 0; k < n; k += STRIP) {
        const lane_view corner = lane_part(factors, k, k, n - k, n - k),
                        strip = lane_part(x, k, k, n - k, smaller(STRIP, n - k));
        LEVELED(substitute_in_lanes)(&corner, true, SHOAL_NON_UNIT, &strip, NULL);
    }
    LEVELED(substitute_in_lanes)(&factors, false, SHOAL_UNIT, &x, &homes);
    for (int k = n - 2; k >= 0; k--)
        swap_rows(&x, k, &pivots[k]);
    scatter(inverse, &homes);
    clear_info(problem->info, group);
    return 0;
}

const lane_kernel LEVELED(getrf_lanes) = {LANES, getrf_bytes, factor_group};
const lane_kernel LEVELED(geschur_lanes) = {LANES, geschur_bytes, condense_group};
const lane_kernel LEVELED(getrs_lanes) = {LANES, getrs_bytes, solve_group};
const lane_kernel LEVELED(gesv_lanes) = {LANES, gesv_bytes, factor_and_solve_group};
const lane_kernel LEVELED(geinv_lanes) = {LANES, geinv_bytes, invert_group};
