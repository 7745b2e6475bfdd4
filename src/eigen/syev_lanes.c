/* Small eigenproblems by the cyclic Jacobi method, a block to each lane. A block that fails, or whose scale
 * needs care, is turned down. For sygv, B holds its factor already. */
#include "eigen/eigen.h"
#include "eigen/jacobi_lanes.h"

/* A coupling counts against its own two diagonal entries, so graded blocks keep their small values. */
TILE_CODE bool find_two_sided(const lane_view *stack, int rows, lane_rotation *by) {
    (void)rows;
    const real square_of_epsilon = LANE_EPSILON * LANE_EPSILON;
    const vector first = real_parts(*lane_entry(*stack, by->first, by->first)),
                 second = real_parts(*lane_entry(*stack, by->second, by->second));
    return find_rotation(by, first, second, conjugate(*lane_entry(*stack, by->second, by->first)),
                         (absolute(first * second) / 4 + 1) * square_of_epsilon);
}

/* Only the lower triangle is kept up. Above the diagonal, an entry of a column is the conjugate of one of a
 * row. */
TILE_CODE void apply_two_sided(const lane_view *stack, const lane_rotation *by) {
    const lane_view a = *stack;
    const int p = by->first, q = by->second;
    const vector cosine = by->cosine;
    const lanes sine = by->sine;
    for (int k = 0; k < p; k++)
        rotate_entries(lane_entry(a, p, k), lane_entry(a, q, k), cosine, conjugate(sine));
    for (int k = p + 1; k < q; k++) {
        lanes mirrored = conjugate(*lane_entry(a, q, k));
        rotate_entries(lane_entry(a, k, p), &mirrored, cosine, sine);
        *lane_entry(a, q, k) = conjugate(mirrored);
    }
    rotate_rows(a, q + 1, by);
    *lane_entry(a, p, p) = minus(*lane_entry(a, p, p), real_lanes(by->shift));
    *lane_entry(a, q, q) = minus(*lane_entry(a, q, q), real_lanes(-by->shift));
    *lane_entry(a, q, p) = either_lanes(by->is_needed, in_every_lane(0), *lane_entry(a, q, p));
}

/* Gathers the whole Hermitian matrix of which the operand holds a triangle. */
static void gather_hermitian(lane_view to, matrix_operand from, shoal_uplo uplo, const block_group *group) {
    lane_homes homes;
    find_matrices(&homes, from, group);
    gather(to, &homes);
    for (int j = 0; j < to.columns; j++)
        prefetch_column(&homes, j, to.rows);
    mirror_lanes(uplo == SHOAL_LOWER ? to : lane_transposed(to));
}

/* Replaces a normalised A by L^-1 A L^-H, and normalises that. `factor` has L below its diagonal and L^H
 * above. Returns the lanes to turn down, which include those where L is NaN or the product could leave the
 * range. */
static lane_set reduce_to_standard(const lane_view *a, const lane_view *factor, vector *power) {
    const real widest = sqrt(sqrt(1 / REAL_MIN));
    integers is_moderate = broadcast_integer(-1);
    for (int j = 0; j < a->rows; j++)
        is_moderate &= is_between(real_parts(*lane_entry(*factor, j, j)), 1 / widest, widest);
    const lane_view turned = lane_transposed(*a);
    LEVELED(substitute_in_lanes)(factor, true, SHOAL_NON_UNIT, a, NULL);
    /* Y L^-H is the adjoint of L^-1 Y^H. */
    conjugate_lanes(*a);
    LEVELED(substitute_in_lanes)(factor, true, SHOAL_NON_UNIT, &turned, NULL);
    conjugate_lanes(*a);
    mirror_lanes(*a);
    vector own_power;
    const lane_set refused = LEVELED(normalise_lanes)(a, &own_power);
    *power *= own_power / WORKING_SCALE;
    return refused | lanes_where(~(is_moderate & is_between(*power, REAL_MIN, REAL_MAX)));
}

static int stack_rows(const syev_problem *problem, int n) {
    return problem->job == SHOAL_VECTORS ? 2 * n : n;
}

static size_t syev_bytes(const void *context, int64_t block) {
    const syev_problem *problem = context;
    const int n = extent_at(problem->n, block);
    return n <= JACOBI_IN_LANES
               ? lane_bytes(stack_rows(problem, n), n) + lane_bytes(n, problem->is_generalised ? n : 0)
               : 0;
}

static lane_set decompose_group(const void *context, const block_group *group, void *scratch) {
    const syev_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    const lane_view stack = take_lanes(&scratch, stack_rows(problem, n), n), a = lane_part(stack, 0, 0, n, n),
                    vectors = lane_part(stack, n, 0, stack.rows - n, n),
                    factor = take_lanes(&scratch, n, problem->is_generalised ? n : 0);
    vector power, values[JACOBI_IN_LANES];
    gather_hermitian(a, problem->a, problem->uplo, group);
    lane_set refused = LEVELED(normalise_lanes)(&a, &power);
    if (problem->is_generalised) {
        gather_hermitian(factor, problem->b, problem->uplo, group);
        refused |= reduce_to_standard(&a, &factor, &power);
    }
    if (refused)
        return refused;
    set_identity_lanes(vectors);
    refused = sweep_to_convergence(&stack, n, (jacobi_method){find_two_sided, apply_two_sided});
    if (refused)
        return refused;
    for (int j = 0; j < n; j++)
        values[j] = real_parts(*lane_entry(a, j, j));
    LEVELED(sort_lane_columns)(values, &vectors);
    LEVELED(scatter_values)(values, n, power, problem->w, group);
    clear_info(problem->info, group);
    if (problem->job == SHOAL_VALUES)
        return 0;
    if (problem->is_generalised)
        LEVELED(substitute_in_lanes)(&factor, false, SHOAL_NON_UNIT, &vectors, NULL);
    LEVELED(scatter_result)(&vectors, problem->a, group);
    return 0;
}

const lane_kernel LEVELED(syev_lanes) = {LANES, syev_bytes, decompose_group};
