/* gelsy on small blocks, a block of any rank to each lane. Nothing is scaled, so it turns down the blocks
 * that geqp3 does, and those with an entry of B or X near an end of the range. */
#include "geqp3/gelsy_host.h"
#include "geqp3/pivoted_qr_lanes.h"

typedef struct {
    vector least, keep, last;
} lane_estimate;

static vector greater_of(vector first, vector second) {
    return either(first > second, first, second);
}

/* The lanes' form of shoal_extend_estimate, which least_singular_value.h explains. */
static lane_estimate extend_estimate(vector least, vector diagonal, vector dot) {
    const vector one = broadcast(1), scale = 1 / greater_of(least, greater_of(diagonal, dot)),
                 s = least * scale, g = diagonal * scale, d = dot * scale;
    const vector half_gap = (g * g + d * d - s * s) / 2, coupling = s * d;
    const vector spread = absolute(half_gap) + square_roots(half_gap * half_gap + coupling * coupling);
    const vector share = coupling / either(spread > 0, spread, one),
                 of_old = either(half_gap >= 0, one, share), of_new = either(half_gap >= 0, share, one);
    const vector keep = of_old * g, last = of_new * s + of_old * d,
                 shrink = 1 / square_roots(keep * keep + last * last);
    return (lane_estimate){least * g * square_roots(1 + share * share) * shrink, keep * shrink,
                           last * shrink};
}

/* Returns the modulus, and leaves the value divided by it. A subnormal one counts as 0, whose sign is 1. */
static vector take_modulus(lanes *value) {
    const vector size = magnitudes(*value);
    if (!IS_COMPLEX) {
        *value = real_lanes(either(real_parts(*value) < 0, broadcast(-1), broadcast(1)));
        return size;
    }
    const lanes scaled = either_lanes(size >= REAL_MIN, times_real(*value, 1 / size), in_every_lane(1));
    const vector length = square_roots(squared_moduli(scaled));
    *value = times_real(scaled, 1 / length);
    return size * length;
}

/* No estimate underflows: a pivot is 0 or has a trusted square, and the least singular value of a pivoted
 * triangle is at least 2^-k times its last pivot. */
static integers estimate_ranks(lane_view r, real tolerance, lanes *y) {
    vector least = magnitudes(*r.data);
    const vector limit = tolerance * least;
    integers grows = least > limit, ranks = -grows;
    y[0] = in_every_lane(1);
    for (int k = 1; k < r.rows && k < r.columns; k++) {
        const lanes *column = lane_entry(r, 0, k);
        lanes minus_dot = in_every_lane(0);
        for (int i = 0; i < k; i++)
            minus_dot = minus_product(minus_dot, conjugate(column[i]), y[i]);
        const vector diagonal = real_parts(column[k]);
        const lane_estimate next = extend_estimate(least, absolute(diagonal), take_modulus(&minus_dot));
        grows &= next.least > limit;
        ranks -= grows;
        least = either(grows, next.least, least);
        for (int i = 0; i < k; i++)
            y[i] = times_real(y[i], next.keep);
        y[k] = times_real(minus_dot, either(diagonal < 0, -next.last, next.last));
    }
    return ranks;
}

/* For the lanes whose rank is below n. It factors the adjoint of R's rows within the rank, whose triangle
 * then replaces R's. Zeros stand for the other rows, so that all lanes take the same steps. Returns the
 * solutions for c, which is Q^H B. */
static lane_view solve_deficient(lane_view r, integers ranks, lane_view c, void *scratch, integers *is_safe) {
    const int n = r.columns, steps = smaller(r.rows, n);
    const lanes zero = in_every_lane(0);
    const integers is_deficient = ranks < n;
    const lane_view adjoint = take_lanes(&scratch, n, steps), tau = take_lanes(&scratch, steps, 1),
                    x = take_lanes(&scratch, n, c.columns);
    for (int k = 0; k < steps; k++) {
        const integers counts = is_deficient & (ranks > k);
        for (int j = 0; j < n; j++)
            *lane_entry(adjoint, j, k) =
                j < k ? zero : either_lanes(counts, conjugate(*lane_entry(r, k, j)), zero);
        for (int j = 0; j < c.columns; j++)
            *lane_entry(x, k, j) = either_lanes(counts, *lane_entry(c, k, j), zero);
    }
    for (int k = 0; k < steps; k++) {
        LEVELED(reduce_column_in_lanes)(&adjoint, k, tau.data, is_safe);
        lanes *column = lane_entry(adjoint, 0, k);
        for (int i = 0; i <= k; i++)
            *lane_entry(r, i, k) = either_lanes(is_deficient, column[i], *lane_entry(r, i, k));
        column[k] = either_lanes(is_deficient & (ranks > k), column[k], in_every_lane(1));
    }
    LEVELED(solve_least_norm_in_lanes)(&adjoint, tau.data, &x);
    return x;
}

/* Leaves the solutions for R in the first n rows of c. */
static void solve(lane_view r, integers ranks, lane_view c, void *scratch, integers *is_safe) {
    const int n = r.columns;
    const integers is_deficient = ranks < n;
    const lane_view triangle = lane_part(r, 0, 0, n, n), x = lane_part(c, 0, 0, n, c.columns),
                    shortest = lanes_where(is_deficient) ? solve_deficient(r, ranks, c, scratch, is_safe) : x;
    if (lanes_where(~is_deficient))
        LEVELED(substitute_in_lanes)(&triangle, false, SHOAL_NON_UNIT, &x, NULL);
    for (int j = 0; shortest.data != x.data && j < x.columns; j++)
        for (int i = 0; i < n; i++)
            *lane_entry(x, i, j) =
                either_lanes(is_deficient, *lane_entry(shortest, i, j), *lane_entry(x, i, j));
    *is_safe &= has_ordinary_entries(x);
}

static void store_solutions(lane_view x, const integers *origins, const lane_homes *homes, int count) {
    for (int lane = 0; lane < count; lane++)
        for (int j = 0; j < x.columns; j++)
            for (int i = 0; i < x.rows; i++) {
                const lanes *value = lane_entry(x, i, j);
                homes->at[lane][origins[i][lane] + j * homes->column_step] =
                    scalar_of(real_parts(*value)[lane], imaginary_parts(*value)[lane]);
            }
}

static size_t gelsy_bytes(const void *context, int64_t block) {
    const gelsy_problem *problem = context;
    const int m = extent_at(problem->m, block), n = extent_at(problem->n, block),
              nrhs = extent_at(problem->nrhs, block), steps = smaller(m, n);
    const size_t factors = factor_bytes(m, n);
    return factors && factor_bytes(larger(m, n), larger(nrhs, 1))
               ? factors + lane_bytes(larger(m, n), nrhs) + lane_bytes(n, steps + nrhs) + lane_bytes(steps, 1)
               : 0;
}

static lane_set solve_group(const void *context, const block_group *group, void *scratch) {
    const gelsy_problem *problem = context;
    const int64_t block = group->blocks[0];
    const int m = extent_at(problem->m, block), n = extent_at(problem->n, block), steps = smaller(m, n);
    lane_homes a_homes, b_homes;
    find_matrices(&a_homes, problem->a, group);
    const lane_view a = gather_op(&scratch, &a_homes, SHOAL_NO_TRANS, m, n),
                    tau = take_lanes(&scratch, steps, 1),
                    b = take_lanes(&scratch, larger(m, n), extent_at(problem->nrhs, block));
    integers origins[QR_ROWS_IN_LANES], is_safe = broadcast_integer(-1);
    lane_set refused = LEVELED(factor_pivoted_qr_in_lanes)(&a, origins, tau.data, &a_homes);
    if (refused)
        return refused;
    find_matrices(&b_homes, problem->b, group);
    if (b.columns > 0) {
        const lane_view given = lane_part(b, 0, 0, m, b.columns), vectors = lane_part(a, 0, 0, m, steps);
        gather(given, &b_homes);
        prefetch_column(&b_homes, 0, m);
        is_safe = has_ordinary_entries(given);
        LEVELED(apply_q_in_lanes)(&vectors, tau.data, true, &given, NULL);
    }
    const integers ranks = estimate_ranks(a, tolerance_for(problem, m, n), scratch);
    solve(a, ranks, b, scratch, &is_safe);
    refused = lanes_where(~is_safe);
    if (refused)
        return refused;
    scatter(a, &a_homes);
    store_solutions(lane_part(b, 0, 0, n, b.columns), origins, &b_homes, group->count);
    for (int lane = 0; problem->rank && lane < group->count; lane++)
        problem->rank[group->blocks[lane]] = (int)ranks[lane];
    return 0;
}

const lane_kernel LEVELED(gelsy_lanes) = {LANES, gelsy_bytes, solve_group};
