/* geqp3 on small blocks, a block to each lane. A block is turned down if it is not finite, or if the squares
 * that choose a pivot overflow or vanish. */
#include "geqp3/geqp3.h"
#include "geqp3/pivoted_qr_lanes.h"

_Static_assert(QR_ROWS_IN_LANES <= 64, "a column is a bit of one word");

/* The first of the longest columns from k on, without their first k rows. */
static integers longest_column(lane_view a, int k, integers *is_safe) {
    vector longest = broadcast(0), total = broadcast(0);
    integers best = broadcast_integer(k);
    for (int j = k; j < a.columns; j++) {
        const lanes *column = lane_entry(a, 0, j);
        vector square = broadcast(0);
        for (int i = k; i < a.rows; i++)
            square += squared_moduli(column[i]);
        const integers wins = square > longest;
        longest = either(wins, square, longest), best = either_integer(wins, broadcast_integer(j), best);
        total += square;
    }
    *is_safe &= total <= largest_trusted_square();
    /* Squares this small are right only if nothing but zeros is left. */
    const integers is_long = longest >= 1 / largest_trusted_square();
    if (lanes_where(~is_long))
        for (int j = k; j < a.columns; j++)
            *is_safe &= is_long | (largest_magnitudes(lane_entry(a, k, j), 1, a.rows - k) == 0);
    return best;
}

/* Only the columns that some lane names are visited. */
static void bring_forward(lane_view a, integers *origins, int k, integers pivots) {
    uint64_t named = 0;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        named |= (uint64_t)1 << pivots[lane];
    lanes *front = lane_entry(a, 0, k);
    for (named &= ~((uint64_t)1 << k); named; named &= named - 1) {
        const int j = __builtin_ctzll(named);
        const integers moves = pivots == j, origin = origins[j];
        origins[j] = either_integer(moves, origins[k], origin);
        origins[k] = either_integer(moves, origin, origins[k]);
        lanes *column = lane_entry(a, 0, j);
        for (int i = 0; i < a.rows; i++) {
            const lanes displaced = front[i], taken = column[i];
            front[i] = either_lanes(moves, taken, displaced);
            column[i] = either_lanes(moves, displaced, taken);
        }
    }
}

lane_set LEVELED(factor_pivoted_qr_in_lanes)(const lane_view *a, integers *origins, lanes *tau,
                                             const lane_homes *homes) {
    for (int j = 0; j < a->columns; j++)
        origins[j] = broadcast_integer(j);
    integers is_safe = broadcast_integer(-1);
    for (int k = 0; k < a->rows && k < a->columns; k++) {
        prefetch_column(homes, k, a->rows);
        bring_forward(*a, origins, k, longest_column(*a, k, &is_safe));
        LEVELED(reduce_column_in_lanes)(a, k, tau, &is_safe);
    }
    return lanes_where(~is_safe);
}

/* Long columns fill the vectors of one block too. Lanes then gain only if there are several of both. */
static size_t geqp3_bytes(const void *context, int64_t block) {
    const geqp3_problem *problem = context;
    const int m = extent_at(problem->m, block), n = extent_at(problem->n, block);
    return m <= GEQP3_ROWS_ALWAYS_IN_LANES || smaller(n, LANES) > 2 ? factor_bytes(m, n) : 0;
}

static lane_set factor_group(const void *context, const block_group *group, void *scratch) {
    const geqp3_problem *problem = context;
    lane_homes homes;
    find_matrices(&homes, problem->a, group);
    const lane_view a = gather_op(&scratch, &homes, SHOAL_NO_TRANS, extent_at(problem->m, group->blocks[0]),
                                  extent_at(problem->n, group->blocks[0]));
    const lane_view tau = take_lanes(&scratch, smaller(a.rows, a.columns), 1);
    integers origins[QR_ROWS_IN_LANES];
    const lane_set refused = LEVELED(factor_pivoted_qr_in_lanes)(&a, origins, tau.data, &homes);
    if (refused)
        return refused;
    scatter(a, &homes);
    find_tau(&homes, problem->tau, group);
    scatter(tau, &homes);
    for (int lane = 0; lane < group->count; lane++) {
        int *jpvt = block_start(problem->jpvt, group->blocks[lane], sizeof(int));
        for (int j = 0; j < a.columns; j++)
            jpvt[j] = (int)origins[j][lane] + 1;
    }
    return 0;
}

const lane_kernel LEVELED(geqp3_lanes) = {LANES, geqp3_bytes, factor_group};
