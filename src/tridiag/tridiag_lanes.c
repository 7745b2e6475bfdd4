/* Plain tridiagonal systems, one to each lane, eliminated step for step as in plain_host.c. The build does
 * not fuse this file's products and sums, so real systems meet the same zero pivots as LAPACK. A system that
 * ends with a pivot or an unknown that is zero or not finite is turned down. */
#include "core/host_lanes.h"
#include "core/host_tuning.h"
#include "tridiag/tridiag.h"

_Static_assert((int)GTSV_IN_LANES <= LONGEST_WITH_LAPACKS_INFO,
               "longer systems need the check of their row sums");

/* Rows are gathered a piece at a time, which stays in the first cache. */
enum { PIECE = 32, LINE_ENTRIES = CACHE_LINE / sizeof(scalar) };

typedef struct {
    lanes diagonal, first, second;
} upper_row;

typedef struct {
    lane_homes lower, diagonal, upper, x;
} system_homes;

/* Asks for the entries of one row in all lanes, or a share of the lines that hold LINE_ENTRIES rows. A row
 * beyond the last is in the next group. */
TILE_CODE void prefetch_row(const lane_homes *homes, int row, int n) {
    const int shares = larger(1, LANES / LINE_ENTRIES);
    UNROLLED
    for (int share = 0; share < shares; share++) {
        const int lane = (row * shares + share) % LANES;
        if (homes->row_step == 1)
            __builtin_prefetch(row < n ? homes->at[lane] + row : homes->ahead[lane] + (row - n), 0, 2);
        else if (row < n)
            __builtin_prefetch(homes->at[lane] + row * homes->row_step, 0, 2);
    }
}

/* Leaves U in `factor` and the transformed right-hand side in x. */
TILE_CODE void eliminate(const system_homes *homes, int n, bool may_pivot, upper_row *factor, lanes *x) {
    const lanes zero = in_every_lane(0);
    const int distance = smaller(n, 2 * PIECE);
    lanes lower[PIECE], diagonal[PIECE], upper[PIECE];
    lanes pivot = zero, first = zero, right_side = zero;
    for (int start = 0; start < n; start += PIECE) {
        const int count = smaller(PIECE, n - start);
        LEVELED(gather_run)(lower, &homes->lower, start * homes->lower.row_step, count);
        LEVELED(gather_run)(diagonal, &homes->diagonal, start * homes->diagonal.row_step, count);
        LEVELED(gather_run)(upper, &homes->upper, start * homes->upper.row_step, count);
        LEVELED(gather_run)(x + start, &homes->x, start * homes->x.row_step, count);
        if (start + count == n)
            upper[count - 1] = zero;
        if (start == 0)
            pivot = diagonal[0], first = upper[0], right_side = x[0];
        for (int i = start == 0; i < count; i++) {
            const int row = start + i;
            prefetch_row(&homes->lower, row + distance, n);
            prefetch_row(&homes->diagonal, row + distance, n);
            prefetch_row(&homes->upper, row + distance, n);
            prefetch_row(&homes->x, row + distance, n);
            const integers swaps =
                may_pivot ? magnitudes(lower[i]) > magnitudes(pivot) : broadcast_integer(0);
            const upper_row kept = {either_lanes(swaps, lower[i], pivot),
                                    either_lanes(swaps, diagonal[i], first),
                                    either_lanes(swaps, upper[i], zero)};
            const lanes kept_side = either_lanes(swaps, x[row], right_side);
            const lanes multiplier = quotient(either_lanes(swaps, pivot, lower[i]), kept.diagonal);
            pivot = minus(either_lanes(swaps, first, diagonal[i]), times(multiplier, kept.first));
            first = minus(either_lanes(swaps, zero, upper[i]), times(multiplier, kept.second));
            right_side = minus(either_lanes(swaps, right_side, x[row]), times(multiplier, kept_side));
            factor[row - 1] = kept;
            x[row - 1] = kept_side;
        }
    }
    factor[n - 1] = (upper_row){pivot, zero, zero};
    x[n - 1] = right_side;
}

/* A zero pivot shows as an unknown that is not finite. Returns the lanes to turn down. */
static lane_set substitute_back(const upper_row *factor, int n, lanes *x) {
    lanes below = in_every_lane(0), two_below = below;
    integers is_finite_so_far = broadcast_integer(-1);
    for (int i = n - 1; i >= 0; i--) {
        const lanes solved =
            quotient(minus(minus(x[i], times(factor[i].first, below)), times(factor[i].second, two_below)),
                     factor[i].diagonal);
        is_finite_so_far &= magnitudes(solved) + magnitudes(factor[i].diagonal) <= REAL_MAX;
        x[i] = solved;
        two_below = below;
        below = solved;
    }
    return lanes_where(~is_finite_so_far);
}

static size_t gtsv_bytes(const void *context, int64_t block) {
    const gtsv_problem *problem = context;
    const int n = extent_at(problem->n, block);
    /* A lone system would leave the other lanes idle. */
    const bool is_worth_it = !problem->is_periodic && n <= GTSV_IN_LANES && problem->batch.count > 1;
    return is_worth_it ? (size_t)n * (sizeof(upper_row) + sizeof(lanes)) : 0;
}

static lane_set solve_group(const void *context, const block_group *group, void *scratch) {
    const gtsv_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    system_homes homes;
    find_vectors(&homes.lower, problem->lower, group, n);
    find_vectors(&homes.diagonal, problem->diagonal, group, n);
    find_vectors(&homes.upper, problem->upper, group, n);
    find_vectors(&homes.x, problem->x, group, n);
    lanes *x = scratch;
    upper_row *factor = (upper_row *)(x + n);
    eliminate(&homes, n, method_may_pivot(problem->method), factor, x);
    const lane_set refused = substitute_back(factor, n, x);
    if (refused)
        return refused;
    LEVELED(scatter_run)(x, &homes.x, 0, n);
    clear_info(problem->info, group);
    return 0;
}

const lane_kernel LEVELED(gtsv_lanes) = {LANES, gtsv_bytes, solve_group};
