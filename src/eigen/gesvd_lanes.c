/* Small singular value and polar decompositions by the one-sided Jacobi method, a block to each lane:
 * rotations make the columns of A V orthogonal. A wide block is taken as its adjoint. A block that fails, or
 * whose scale needs care, is turned down. */
#include "eigen/eigen.h"
#include "eigen/jacobi_lanes.h"

/* At the working scale, the sweeps leave columns with a smaller norm short of orthogonal. */
#define TINY_NORM ((real)sqrt(LANE_EPSILON))

/* Two columns are orthogonal once their dot product is within its own rounding errors. */
TILE_CODE bool find_one_sided(const lane_view *stack, int rows, lane_rotation *by) {
    const real square_of_epsilon = LANE_EPSILON * LANE_EPSILON,
               roundings_squared = (real)larger(4, rows * PARTS);
    const lanes *x = lane_entry(*stack, 0, by->first), *y = lane_entry(*stack, 0, by->second);
    vector first = broadcast(0), second = first;
    lanes negated_dot = in_every_lane(0);
    for (int i = 0; i < rows; i++) {
        first += squared_moduli(x[i]), second += squared_moduli(y[i]);
        negated_dot = minus_product(negated_dot, conjugate(x[i]), y[i]);
    }
    return find_rotation(by, first, second, negated(negated_dot),
                         (roundings_squared * first * second + square_of_epsilon) * square_of_epsilon);
}

TILE_CODE void apply_one_sided(const lane_view *stack, const lane_rotation *by) {
    rotate_rows(*stack, 0, by);
}

static void scale_column(lanes *column, int rows, vector factor) {
    for (int i = 0; i < rows; i++)
        column[i] = times_real(column[i], factor);
}

/* Divides a column by its norm, unless that is 0, and returns the norm. No square that matters underflows. */
static vector make_unit(lanes *column, int rows) {
    const vector power = power_of_two_below(largest_magnitudes(column, 1, rows) + REAL_MIN);
    scale_column(column, rows, 1 / power);
    vector square = broadcast(0);
    for (int i = 0; i < rows; i++)
        square += squared_moduli(column[i]);
    const vector norm = square_roots(square);
    scale_column(column, rows, either(norm > 0, 1 / norm, norm));
    return norm * power;
}

/* Takes the parts along orthonormal columns out of x, and makes the rest a unit vector. Returns its norm. A
 * second pass removes the rounding errors of the first. */
static vector orthonormalise(lanes *x, lane_view basis) {
    for (int pass = 0; pass < 2; pass++)
        for (int j = 0; j < basis.columns; j++) {
            const lanes *column = lane_entry(basis, 0, j);
            lanes negated_dot = in_every_lane(0);
            for (int i = 0; i < basis.rows; i++)
                negated_dot = minus_product(negated_dot, conjugate(column[i]), x[i]);
            for (int i = 0; i < basis.rows; i++)
                x[i] = minus_product(x[i], column[i], negated(negated_dot));
        }
    return make_unit(x, basis.rows);
}

/* The axis of which orthonormal columns hold the least. At least 1 / rows of its square is outside their
 * span. */
static void set_freest_axis(lanes *x, lane_view basis) {
    vector least = broadcast(REAL_MAX);
    integers axis = broadcast_integer(0);
    for (int i = 0; i < basis.rows; i++) {
        vector held = broadcast(0);
        for (int j = 0; j < basis.columns; j++)
            held += squared_moduli(*lane_entry(basis, i, j));
        axis = either_integer(held < least, broadcast_integer(i), axis);
        least = either(held < least, held, least);
    }
    for (int i = 0; i < basis.rows; i++)
        x[i] = either_lanes(axis == i, in_every_lane(1), in_every_lane(0));
}

/* Makes the sorted unit columns of tiny and zero values orthonormal too. Each keeps its own direction if it
 * has one, and with it the sign of the determinant. */
static void complete_basis(lane_view u, const vector *values) {
    for (int j = 0; j < u.columns; j++) {
        integers is_open = values[j] < TINY_NORM;
        const lane_view earlier = lane_part(u, 0, 0, u.rows, j);
        lanes *column = lane_entry(u, 0, j), candidate[JACOBI_ROWS_IN_LANES];
        for (int attempt = 0; attempt < 2 && in_any_lane(is_open); attempt++) {
            if (attempt == 0)
                memcpy(candidate, column, (size_t)u.rows * sizeof(lanes));
            else
                set_freest_axis(candidate, earlier);
            const integers is_taken = is_open & (orthonormalise(candidate, earlier) > TINY_NORM);
            for (int i = 0; i < u.rows; i++)
                column[i] = either_lanes(is_taken, candidate[i], column[i]);
            is_open &= ~is_taken;
        }
    }
}

/* product = left diag(weights) V^H, where NULL weights are ones. */
static void multiply_by_adjoint(lane_view product, lane_view left, const vector *weights, lane_view v) {
    clear_lanes(product);
    for (int j = 0; j < v.rows; j++) {
        lanes factors[JACOBI_IN_LANES];
        for (int l = 0; l < v.columns; l++)
            factors[l] = times_real(conjugate(*lane_entry(v, j, l)), weights ? -weights[l] : broadcast(-1));
        LEVELED(subtract_in_lanes)(lane_entry(product, 0, j), 1, &left, factors, 1);
    }
}

/* From A = W S V^H follow U = W V^H and P = V S V^H. */
static void write_polar(const gesvd_problem *problem, const block_group *group, lane_view w,
                        const vector *values, vector power, lane_view v, lane_view spare) {
    multiply_by_adjoint(spare, w, NULL, v);
    LEVELED(scatter_result)(&spare, problem->u, group);
    if (!problem->has_p)
        return;
    const lane_view p = lane_part(spare, 0, 0, v.rows, v.rows);
    multiply_by_adjoint(p, v, values, v);
    for (int j = 0; j < p.columns; j++)
        for (int i = j; i < p.rows; i++)
            *lane_entry(p, i, j) = from_parts(unscaled(real_parts(*lane_entry(p, i, j)), power),
                                              unscaled(imaginary_parts(*lane_entry(p, i, j)), power));
    mirror_lanes(p);
    LEVELED(scatter_result)(&p, problem->p, group);
}

static int stack_rows(const gesvd_problem *problem, int m, int n) {
    return problem->job == SHOAL_VECTORS ? m + n : larger(m, n);
}

static size_t gesvd_bytes(const void *context, int64_t block) {
    const gesvd_problem *problem = context;
    const int m = extent_at(problem->m, block), n = extent_at(problem->n, block), k = smaller(m, n);
    return larger(m, n) <= JACOBI_ROWS_IN_LANES && m * n <= JACOBI_IN_LANES * JACOBI_IN_LANES
               ? lane_bytes(stack_rows(problem, m, n), k) + lane_bytes(m, n)
               : 0;
}

static lane_set decompose_group(const void *context, const block_group *group, void *scratch) {
    const gesvd_problem *problem = context;
    const int m = extent_at(problem->m, group->blocks[0]), n = extent_at(problem->n, group->blocks[0]),
              rows = larger(m, n), k = smaller(m, n);
    const bool is_wide = m < n;
    const lane_view stack = take_lanes(&scratch, stack_rows(problem, m, n), k),
                    spare = take_lanes(&scratch, m, n), w = lane_part(stack, 0, 0, rows, k),
                    v = lane_part(stack, rows, 0, stack.rows - rows, k);
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    gather(is_wide ? spare : w, &homes);
    for (int j = 0; j < n; j++)
        prefetch_column(&homes, j, m);
    if (is_wide)
        LEVELED(copy_lane_adjoint)(&w, &spare);
    vector power, values[JACOBI_IN_LANES];
    lane_set refused = LEVELED(normalise_lanes)(&w, &power);
    if (refused)
        return refused;
    set_identity_lanes(v);
    refused = sweep_to_convergence(&stack, rows, (jacobi_method){find_one_sided, apply_one_sided});
    if (refused)
        return refused;

    const lane_view carried = lane_part(stack, 0, 0, problem->job == SHOAL_VECTORS ? stack.rows : 0, k);
    for (int j = 0; j < k; j++)
        values[j] = -make_unit(lane_entry(w, 0, j), rows);
    LEVELED(sort_lane_columns)(values, &carried);
    for (int j = 0; j < k; j++)
        values[j] = -values[j];
    clear_info(problem->info, group);
    if (!problem->is_polar)
        LEVELED(scatter_values)(values, k, power, problem->s, group);
    if (problem->job == SHOAL_VALUES)
        return 0;
    complete_basis(w, values);
    if (problem->is_polar) {
        write_polar(problem, group, w, values, power, v, spare);
        return 0;
    }
    const lane_view vt = lane_part(spare, 0, 0, k, n);
    LEVELED(copy_lane_adjoint)(&vt, is_wide ? &w : &v);
    LEVELED(scatter_result)(is_wide ? &v : &w, problem->u, group);
    LEVELED(scatter_result)(&vt, problem->vt, group);
    return 0;
}

const lane_kernel LEVELED(gesvd_lanes) = {LANES, gesvd_bytes, decompose_group};
