/* The QR family on small blocks, a block to each lane. A block with a column whose squares overflow or vanish
 * is turned down, and so is one that gels doubts. */
#include "geqrf/gels_doubt.h"
#include "geqrf/geqrf.h"
#include "geqrf/qr_lanes.h"

/* LAPACK's larfg: x's first entry becomes beta and the rest the reflector's tail. Returns tau. */
TILE_CODE lanes make_reflector(lanes *x, ptrdiff_t step, int length, integers *is_safe) {
    const lanes alpha = *x, zero = in_every_lane(0);
    if (!IS_COMPLEX && length == 1)
        return zero;
    vector square = squared_moduli(alpha);
    integers bits = (integers)imaginary_parts(alpha);
    for (int i = 1; i < length; i++) {
        square += squared_moduli(x[i * step]);
        bits |= (integers)real_parts(x[i * step]) | (integers)imaginary_parts(x[i * step]);
    }
    /* Compared as integers, since these bits may spell a signalling NaN. */
    const integers is_reduced = (bits & ~sign_bits()) == 0;
    *is_safe &= is_reduced | is_between(square, 1 / largest_trusted_square(), largest_trusted_square());
    const vector beta =
        (vector)((integers)square_roots(square) | (~(integers)real_parts(alpha) & sign_bits()));
    const lanes head = minus(alpha, from_parts(beta, broadcast(0)));
    const lanes tail_factor = either_lanes(is_reduced, in_every_lane(1), quotient(in_every_lane(1), head));
    for (int i = 1; i < length; i++)
        x[i * step] = times(x[i * step], tail_factor);
    *x = either_lanes(is_reduced, alpha, from_parts(beta, broadcast(0)));
    return either_lanes(is_reduced, zero,
                        from_parts(-real_parts(head) / beta, -imaginary_parts(head) / beta));
}

TILE_CODE void reflect_tile(int width, const lanes *v, ptrdiff_t v_step, lanes tau, lane_view c) {
    const integers is_identity = magnitudes(tau) == 0;
    lanes weights[4];
    UNROLLED
    for (int j = 0; j < width; j++)
        weights[j] = negated(*lane_entry(c, 0, j));
    for (int i = 1; i < c.rows; i++) {
        UNROLLED
        for (int j = 0; j < width; j++)
            weights[j] = minus_product(weights[j], conjugate(v[i * v_step]), *lane_entry(c, i, j));
    }
    UNROLLED
    for (int j = 0; j < width; j++) {
        weights[j] = either_lanes(is_identity, in_every_lane(0), times(negated(tau), weights[j]));
        *lane_entry(c, 0, j) = minus(*lane_entry(c, 0, j), weights[j]);
    }
    for (int i = 1; i < c.rows; i++) {
        const lanes entry_of_v = v[i * v_step];
        UNROLLED
        for (int j = 0; j < width; j++)
            *lane_entry(c, i, j) = minus_product(*lane_entry(c, i, j), entry_of_v, weights[j]);
    }
}

/* Multiplies c's columns from `first_column` on by I - tau v v^H, for the v in column k of `vectors`. Its
 * diagonal entry stands for 1. */
static void reflect(const lane_view *vectors, int k, const lanes *tau, const lane_view *c, int first_column) {
    const lanes *v = lane_entry(*vectors, k, k);
    lane_view rest = lane_part(*c, k, first_column, c->rows - k, c->columns - first_column);
    for (; rest.columns >= 4; rest.columns -= 4, rest.data += 4 * rest.column_step)
        reflect_tile(4, v, vectors->row_step, *tau, rest);
    if (rest.columns == 3)
        reflect_tile(3, v, vectors->row_step, *tau, rest);
    else if (rest.columns == 2)
        reflect_tile(2, v, vectors->row_step, *tau, rest);
    else if (rest.columns == 1)
        reflect_tile(1, v, vectors->row_step, *tau, rest);
}

void LEVELED(reduce_column_in_lanes)(const lane_view *a, int k, lanes *tau, integers *is_safe) {
    tau[k] = make_reflector(lane_entry(*a, k, k), a->row_step, a->rows - k, is_safe);
    const lanes adjoint = conjugate(tau[k]);
    reflect(a, k, &adjoint, a, k + 1);
}

/* Returns the lanes to turn down. */
static lane_set factor(const lane_view *a, lanes *tau, const lane_homes *homes) {
    integers is_safe = broadcast_integer(-1);
    for (int k = 0; k < a->rows && k < a->columns; k++) {
        prefetch_column(homes, k, a->row_step == 1 ? a->rows : a->columns);
        LEVELED(reduce_column_in_lanes)(a, k, tau, &is_safe);
    }
    return lanes_where(~is_safe);
}

static size_t geqrf_bytes(const void *context, int64_t block) {
    const geqrf_problem *problem = context;
    return factor_bytes(extent_at(problem->m, block), extent_at(problem->n, block));
}

static lane_set factor_group(const void *context, const block_group *group, void *scratch) {
    const geqrf_problem *problem = context;
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    const lane_view a = gather_op(&scratch, &homes, SHOAL_NO_TRANS, extent_at(problem->m, group->blocks[0]),
                                  extent_at(problem->n, group->blocks[0]));
    const lane_view tau = take_lanes(&scratch, smaller(a.rows, a.columns), 1);
    const lane_set refused = factor(&a, tau.data, &homes);
    if (refused)
        return refused;
    scatter(a, &homes);
    find_tau(&homes, problem->tau, group);
    scatter(tau, &homes);
    return 0;
}

/* LAPACK does not read the vector of a tau of 0, so that is cleared. */
static lane_view gather_tau(void **scratch, block_starts starts, const block_group *group,
                            lane_view vectors) {
    lane_homes homes;
    find_tau(&homes, starts, group);
    const lane_view tau = gather_op(scratch, &homes, SHOAL_NO_TRANS, vectors.columns, 1);
    for (int k = 0; k < vectors.columns; k++) {
        const integers is_identity = magnitudes(tau.data[k]) == 0;
        for (int i = k + 1; i < vectors.rows; i++)
            *lane_entry(vectors, i, k) =
                either_lanes(is_identity, in_every_lane(0), *lane_entry(vectors, i, k));
    }
    return tau;
}

static size_t orgqr_bytes(const void *context, int64_t block) {
    const orgqr_problem *problem = context;
    return extent_at(problem->k, block) > 0
               ? factor_bytes(extent_at(problem->m, block), extent_at(problem->n, block))
               : 0;
}

/* From the last column back, so that each vector has served before its column of Q takes its place. */
static lane_set form_q_of_group(const void *context, const block_group *group, void *scratch) {
    const orgqr_problem *problem = context;
    const int64_t block = group->blocks[0];
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    const lane_view a = gather_op(&scratch, &homes, SHOAL_NO_TRANS, extent_at(problem->m, block),
                                  extent_at(problem->n, block));
    const lane_view tau =
        gather_tau(&scratch, problem->tau, group, lane_part(a, 0, 0, a.rows, extent_at(problem->k, block)));
    for (int k = a.columns - 1; k >= 0; k--) {
        prefetch_column(&homes, a.columns - 1 - k, a.rows);
        lanes *column = lane_entry(a, 0, k);
        const bool has_reflector = k < tau.rows;
        if (has_reflector)
            reflect(&a, k, &tau.data[k], &a, k + 1);
        for (int i = 0; i < a.rows; i++)
            column[i] = has_reflector && i > k ? times(negated(tau.data[k]), column[i]) : in_every_lane(0);
        column[k] = has_reflector ? minus(in_every_lane(1), tau.data[k]) : in_every_lane(1);
    }
    scatter(a, &homes);
    return 0;
}

void LEVELED(apply_q_in_lanes)(const lane_view *vectors, const lanes *tau, bool is_adjoint,
                               const lane_view *c, const lane_homes *coming) {
    for (int step = 0; step < vectors->columns; step++) {
        if (coming)
            prefetch_column(coming, step, vectors->rows);
        const int k = is_adjoint ? step : vectors->columns - 1 - step;
        const lanes weight = is_adjoint ? conjugate(tau[k]) : tau[k];
        reflect(vectors, k, &weight, c, 0);
    }
}

static size_t ormqr_bytes(const void *context, int64_t block) {
    const ormqr_problem *problem = context;
    const int m = extent_at(problem->m, block), n = extent_at(problem->n, block);
    const size_t vectors = factor_bytes(problem->side == SHOAL_LEFT ? m : n, extent_at(problem->k, block));
    return vectors && factor_bytes(m, n) ? vectors + lane_bytes(m, n) : 0;
}

/* On the right, C Q is the transpose of conj(Q)^H C^T. */
static lane_set apply_q_to_group(const void *context, const block_group *group, void *scratch) {
    const ormqr_problem *problem = context;
    const int64_t block = group->blocks[0];
    const bool is_left = problem->side == SHOAL_LEFT;
    lane_homes a_homes, c_homes;
    find_matrices(&a_homes, problem->a, group);
    find_matrices(&c_homes, problem->c, group);
    const lane_view c = gather_op(&scratch, &c_homes, SHOAL_NO_TRANS, extent_at(problem->m, block),
                                  extent_at(problem->n, block));
    const lane_view target = is_left ? c : lane_transposed(c);
    const lane_view vectors =
        gather_op(&scratch, &a_homes, SHOAL_NO_TRANS, target.rows, extent_at(problem->k, block));
    const lane_view tau = gather_tau(&scratch, problem->tau, group, vectors);
    if (!is_left) {
        conjugate_lanes(vectors);
        conjugate_lanes(tau);
    }
    for (int j = 0; j < c.columns; j++)
        prefetch_column(&c_homes, j, c.rows);
    LEVELED(apply_q_in_lanes)
    (&vectors, tau.data, (problem->trans != SHOAL_NO_TRANS) == is_left, &target, &a_homes);
    scatter(c, &c_homes);
    return 0;
}

static size_t gels_bytes(const void *context, int64_t block) {
    const gels_problem *problem = context;
    const int m = extent_at(problem->m, block), n = extent_at(problem->n, block),
              nrhs = extent_at(problem->nrhs, block);
    const size_t factors = factor_bytes(m, n);
    return factors && factor_bytes(larger(m, n), nrhs)
               ? factors + lane_bytes(larger(m, n), nrhs) + lane_bytes(smaller(m, n), 1)
               : 0;
}

/* These three, with has_ordinary_entries, make the tests of gels_doubt.h. */
static integers has_light_rows(lane_view a) {
    vector lightest = broadcast(REAL_MAX), heaviest = broadcast(0);
    for (int i = 0; i < a.rows; i++) {
        const vector size = largest_magnitudes(lane_entry(a, i, 0), a.column_step, a.columns);
        lightest = either((size > 0) & (size < lightest), size, lightest);
        heaviest = either(size > heaviest, size, heaviest);
    }
    return lightest * (1 << FAR_SMALLER_OCTAVES) < heaviest;
}

static integers has_sure_pivots(lane_view factors, integers rows_are_uneven) {
    integers is_sure = broadcast_integer(-1);
    vector least_pivot = broadcast(REAL_MAX), largest = broadcast(0);
    for (int k = 0; k < factors.columns; k++) {
        const vector pivot = magnitudes(*lane_entry(factors, k, k)),
                     beside = largest_magnitudes(lane_entry(factors, 0, k), factors.row_step, k + 1);
        is_sure &= pivot >= least_sure_pivot(factors.columns) * beside;
        least_pivot = either(pivot < least_pivot, pivot, least_pivot);
        largest = either(beside > largest, beside, largest);
    }
    return is_sure & (least_pivot >= 1 / LARGEST_ORDINARY) & (largest <= LARGEST_ORDINARY) &
           ~(rows_are_uneven & (least_pivot * (1 << FAR_SMALLER_OCTAVES) < largest));
}

static integers is_ill_conditioned(lane_view r, lane_view probe) {
    for (int k = 0; k < r.rows; k++)
        probe.data[k] = in_every_lane(probe_entry(k));
    LEVELED(substitute_in_lanes)(&r, false, SHOAL_NON_UNIT, &probe, NULL);
    return largest_magnitudes(probe.data, 1, r.rows) *
               largest_magnitudes(r.data, r.row_step + r.column_step, r.rows) >
           2 << FAR_SMALLER_OCTAVES;
}

/* R^H y = b is R^T conj(y) = conj(b). */
void LEVELED(solve_least_norm_in_lanes)(const lane_view *factors, const lanes *tau, const lane_view *b) {
    const int n = factors->columns;
    const lane_view lower = lane_transposed(lane_part(*factors, 0, 0, n, n)),
                    top = lane_part(*b, 0, 0, n, b->columns);
    conjugate_lanes(top);
    LEVELED(substitute_in_lanes)(&lower, true, SHOAL_NON_UNIT, &top, NULL);
    conjugate_lanes(top);
    clear_lanes(lane_part(*b, n, 0, b->rows - n, b->columns));
    LEVELED(apply_q_in_lanes)(factors, tau, false, b, NULL);
}

/* Factoring the transpose of a wide A leaves LAPACK's LQ factors, whose conjugates are the QR factors of A^H.
 */
static lane_set factor_and_solve_group(const void *context, const block_group *group, void *scratch) {
    const gels_problem *problem = context;
    const int64_t block = group->blocks[0];
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    const lane_view a = gather_op(&scratch, &homes, SHOAL_NO_TRANS, extent_at(problem->m, block),
                                  extent_at(problem->n, block));
    const bool is_wide = a.rows < a.columns;
    const lane_view tall = is_wide ? lane_transposed(a) : a, tau = take_lanes(&scratch, tall.columns, 1);
    const bool is_least_norm = is_wide == (problem->trans == SHOAL_NO_TRANS);
    const integers rows_are_uneven = has_light_rows(tall);
    const lane_set unsafe = factor(&tall, tau.data, &homes);
    lane_homes b_homes;
    find_matrices(&b_homes, problem->b, group);
    const lane_view b =
        gather_op(&scratch, &b_homes, SHOAL_NO_TRANS, tall.rows, extent_at(problem->nrhs, block));
    prefetch_column(&b_homes, 0, b.rows);
    const lane_view given = lane_part(b, 0, 0, is_least_norm ? tall.columns : tall.rows, b.columns);
    const lane_view r = lane_part(tall, 0, 0, tall.columns, tall.columns);
    lane_set refused =
        unsafe | lanes_where(~(has_sure_pivots(tall, rows_are_uneven) & has_ordinary_entries(given)));
    if (!refused && lanes_where(rows_are_uneven))
        refused = lanes_where(rows_are_uneven & is_ill_conditioned(r, take_lanes(&scratch, r.rows, 1)));
    if (refused)
        return refused;
    scatter(a, &homes);
    if (is_wide) {
        conjugate_lanes(a);
        conjugate_lanes(tau);
    }
    if (is_least_norm) {
        LEVELED(solve_least_norm_in_lanes)(&tall, tau.data, &b);
    } else {
        const lane_view top = lane_part(b, 0, 0, r.rows, b.columns);
        LEVELED(apply_q_in_lanes)(&tall, tau.data, true, &b, NULL);
        LEVELED(substitute_in_lanes)(&r, false, SHOAL_NON_UNIT, &top, NULL);
    }
    scatter(b, &b_homes);
    clear_info(problem->info, group);
    return 0;
}

const lane_kernel LEVELED(geqrf_lanes) = {LANES, geqrf_bytes, factor_group};
const lane_kernel LEVELED(orgqr_lanes) = {LANES, orgqr_bytes, form_q_of_group};
const lane_kernel LEVELED(ormqr_lanes) = {LANES, ormqr_bytes, apply_q_to_group};
const lane_kernel LEVELED(gels_lanes) = {LANES, gels_bytes, factor_and_solve_group};
