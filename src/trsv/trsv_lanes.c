/* Small triangular solves and products, a block to each lane. The whole square is gathered, but only the
 * triangle is used.
 */
#include "host/lanes.h"
#include "host/tuning.h"
#include "trsv/trsv.h"

static size_t trsv_bytes(const void *context, int64_t block) {
    const int n = extent_at(((const trsv_problem *)context)->n, block);
    return n <= TRSV_IN_LANES ? lane_bytes(n, n + 1) : 0;
}

static lane_set solve_group(const void *context, const block_group *group, void *scratch) {
    const trsv_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    lane_homes a_homes, x_homes;
    find_matrices(&a_homes, problem->a, group);
    find_vectors(&x_homes, problem->x, group, n);
    const lane_view a = gather_op(&scratch, &a_homes, problem->trans, n, n),
                    x = gather_op(&scratch, &x_homes, SHOAL_NO_TRANS, n, 1);
    LEVELED(substitute_in_lanes)
    (&a, solves_forwards(problem->uplo, problem->trans), problem->diag, &x, &a_homes);
    scatter(x, &x_homes);
    return 0;
}

/* An alpha of 0 reads nothing, and is left to the other path. */
static size_t trsm_bytes(const void *context, int64_t block) {
    const trsm_problem *problem = context;
    const int order = extent_at(problem->order, block), sides = extent_at(problem->right_sides, block);
    if (larger(order, sides) > TRSM_IN_LANES || unpack_scalar(problem->alpha) == 0)
        return 0;
    return lane_bytes(order, order) +
           (problem->side == SHOAL_LEFT ? lane_bytes(order, sides) : lane_bytes(sides, order));
}

/* X = A X, with the arguments of substitute_in_lanes. A row is summed negated, from those not yet
 * overwritten. */
static void multiply_in_lanes(const lane_view *a, bool is_lower, shoal_diag diag, const lane_view *x,
                              const lane_homes *coming) {
    const int n = a->rows;
    for (int done = 0; done < n; done++) {
        prefetch_column(coming, done, n);
        const int i = is_lower ? n - 1 - done : done, first = is_lower ? 0 : i + 1;
        const lane_view others = lane_transposed(lane_part(*x, first, 0, n - 1 - done, x->columns));
        const lanes diagonal = *lane_entry(*a, i, i);
        for (int j = 0; j < x->columns; j++) {
            lanes *own = lane_entry(*x, i, j);
            *own = negated(diag == SHOAL_UNIT ? *own : times(diagonal, *own));
        }
        LEVELED(subtract_in_lanes)
        (lane_entry(*x, i, 0), x->column_step, &others, lane_entry(*a, i, first), a->column_step);
        for (int j = 0; j < x->columns; j++)
            *lane_entry(*x, i, j) = negated(*lane_entry(*x, i, j));
    }
}

static lane_set apply_to_group(bool solves, const trsm_problem *problem, const block_group *group,
                               void *scratch) {
    const scalar alpha = unpack_scalar(problem->alpha);
    const bool is_left = problem->side == SHOAL_LEFT;
    const int order = extent_at(problem->order, group->blocks[0]),
              sides = extent_at(problem->right_sides, group->blocks[0]);
    lane_homes a_homes, b_homes;
    find_matrices(&a_homes, problem->a, group);
    find_matrices(&b_homes, problem->b, group);
    const lane_view a = gather_op(&scratch, &a_homes, problem->trans, order, order);
    const lane_view b =
        gather_op(&scratch, &b_homes, SHOAL_NO_TRANS, is_left ? order : sides, is_left ? sides : order);
    for (int j = 0; j < b.columns; j++) {
        prefetch_column(&b_homes, j, b.rows);
        for (int i = 0; alpha != 1 && i < b.rows; i++)
            *lane_entry(b, i, j) = times(in_every_lane(alpha), *lane_entry(b, i, j));
    }
    const lane_view triangle = is_left ? a : lane_transposed(a), x = is_left ? b : lane_transposed(b);
    (solves ? LEVELED(substitute_in_lanes) : multiply_in_lanes)(
        &triangle, solves_forwards(problem->uplo, problem->trans) == is_left, problem->diag, &x, &a_homes);
    scatter(b, &b_homes);
    return 0;
}

static lane_set solve_group_for_matrices(const void *context, const block_group *group, void *scratch) {
    return apply_to_group(true, context, group, scratch);
}

static lane_set multiply_group(const void *context, const block_group *group, void *scratch) {
    return apply_to_group(false, context, group, scratch);
}

const lane_kernel LEVELED(trsv_lanes) = {LANES, trsv_bytes, solve_group};
const lane_kernel LEVELED(trsm_lanes) = {LANES, trsm_bytes, solve_group_for_matrices};
const lane_kernel LEVELED(trmm_lanes) = {LANES, trsm_bytes, multiply_group};
