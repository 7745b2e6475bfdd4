/* Plain tridiagonal systems, one to each lane, eliminated step for step as in plain_host.c. The build does
 * not fuse this file's products and sums, so real systems meet the same zero pivots as LAPACK. A system is
 * turned down if a pivot is zero, a multiplier is out of range, or a pivot or an unknown is not finite. */
#include "host/lanes.h"
#include "host/tuning.h"
#include "tridiag/tridiag.h"

_Static_assert((int)GTSV_IN_LANES <= LONGEST_WITH_LAPACKS_INFO,
               "longer systems need the check of their row sums");

/* Rows are gathered a piece at a time, which stays in the first cache. */
enum { PIECE = 32, LINE_ENTRIES = CACHE_LINE / sizeof(scalar) };

/* Before AVX-512, only unsigned lanes of 64 bits have a shift to the right. */
#if REAL_BYTES == 4
typedef uint32_t naturals __attribute__((vector_size(VECTOR_BYTES)));
#else
typedef uint64_t naturals __attribute__((vector_size(VECTOR_BYTES)));
#endif

typedef struct {
    lane_homes lower, diagonal, upper, x;
} system_homes;

typedef struct {
    lanes lower[PIECE], diagonal[PIECE], upper[PIECE], right[PIECE];
} given_rows;

/* What the way down leaves. The given rows are gathered again only for the pieces in which some lane may
 * prefer one of them, and a dominant system never does. */
typedef struct {
    lanes *leading, *first, *right;
    bool needs_given_rows[GTSV_IN_LANES / PIECE];
} carried_rows;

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

/* Returns how many. */
static int gather_piece(given_rows *given, const system_homes *homes, int start, int n) {
    const int count = smaller(PIECE, n - start);
    LEVELED(gather_run)(given->lower, &homes->lower, start * homes->lower.row_step, count);
    LEVELED(gather_run)(given->diagonal, &homes->diagonal, start * homes->diagonal.row_step, count);
    LEVELED(gather_run)(given->upper, &homes->upper, start * homes->upper.row_step, count);
    LEVELED(gather_run)(given->right, &homes->x, start * homes->x.row_step, count);
    if (start + count == n)
        given->upper[count - 1] = in_every_lane(0);
    return count;
}

/* Rough logarithms, small enough to add a few of. */
static inline integers levels_of(lanes value) {
    return (integers)((naturals)magnitudes(value) >> 3);
}

/* The given row is preferred if the levels of its other terms, over that of the next unknown, are below this.
 */
static inline integers limit_for(lanes lower, lanes leading, lanes first) {
    return levels_of(lower) + levels_of(first) - levels_of(leading) -
           (levels_of(in_every_lane(2)) - levels_of(in_every_lane(1)));
}

/* Returns the lanes that are still sound. */
TILE_CODE integers eliminate(const system_homes *homes, int n, bool may_pivot, carried_rows *carried) {
    const lanes zero = in_every_lane(0);
    const int distance = smaller(n, 2 * PIECE);
    lanes *const leadings = carried->leading, *const firsts = carried->first, *const rights = carried->right;
    given_rows given;
    lanes leading = zero, first = zero, right = zero;
    integers is_sound = broadcast_integer(-1);
    for (int start = 0; start < n; start += PIECE) {
        const int count = gather_piece(&given, homes, start, n);
        if (start == 0)
            leadings[0] = leading = given.diagonal[0], firsts[0] = first = given.upper[0],
            rights[0] = right = given.right[0];
        integers doubts = broadcast_integer(0); /* in the sign bits */
        for (int i = start == 0; i < count; i++) {
            const int row = start + i;
            prefetch_row(&homes->lower, row + distance, n);
            prefetch_row(&homes->diagonal, row + distance, n);
            prefetch_row(&homes->upper, row + distance, n);
            prefetch_row(&homes->x, row + distance, n);
            const lanes lower = given.lower[i], diagonal = given.diagonal[i], upper = given.upper[i];
            doubts |= (levels_of(diagonal) - limit_for(lower, leading, first)) | (magnitudes(leading) == 0);
            const integers swaps = may_pivot ? magnitudes(lower) > magnitudes(leading) : broadcast_integer(0);
            const lanes pivot = either_lanes(swaps, lower, leading),
                        cleared = either_lanes(swaps, leading, lower);
            const lanes multiplier = quotient(cleared, pivot);
            is_sound &= (magnitudes(pivot) <= REAL_MAX) &
                        ((magnitudes(multiplier) >= REAL_MIN) | (magnitudes(cleared) == 0));
            leadings[row] = leading = minus(either_lanes(swaps, first, diagonal),
                                            times(multiplier, either_lanes(swaps, diagonal, first)));
            firsts[row] = first = either_lanes(swaps, minus(zero, times(multiplier, upper)), upper);
            rights[row] = right = minus(either_lanes(swaps, right, given.right[i]),
                                        times(multiplier, either_lanes(swaps, given.right[i], right)));
        }
        carried->needs_given_rows[start / PIECE] = lanes_where(doubts < 0) != 0;
    }
    return is_sound & (magnitudes(leading) <= REAL_MAX);
}

/* The solution replaces the carried right-hand sides. A zero pivot shows as an unknown that is not finite.
 * Returns the lanes in which none is. */
static integers substitute_back(const system_homes *homes, int n, const carried_rows *carried) {
    const lanes *const leading = carried->leading, *const first = carried->first;
    lanes *const x = carried->right;
    lanes x1 = x[n - 1] = quotient(x[n - 1], leading[n - 1]), x2 = in_every_lane(0);
    integers is_sound = magnitudes(x1) <= REAL_MAX;
    given_rows given;
    for (int start = (n - 1) / PIECE * PIECE; start >= 0; start -= PIECE) {
        const bool needs_given_rows = carried->needs_given_rows[start / PIECE];
        if (needs_given_rows)
            gather_piece(&given, homes, start, n);
        for (int i = smaller(PIECE, n - start) - 1; i >= (start == 0); i--) {
            const int step = start + i - 1;
            lanes rest = minus(x[step], times(first[step], x1)), pivot = leading[step];
            if (needs_given_rows) {
                const lanes lower = given.lower[i], diagonal = given.diagonal[i], upper = given.upper[i];
                const integers limit = limit_for(lower, pivot, first[step]);
                const integers is_smaller = ((levels_of(diagonal) - limit) &
                                             (levels_of(upper) + levels_of(x2) - limit - levels_of(x1))) < 0;
                const integers prefers_given =
                    (magnitudes(pivot) == 0) | (is_smaller & (magnitudes(lower) != 0));
                rest = either_lanes(
                    prefers_given, minus(minus(given.right[i], times(upper, x2)), times(diagonal, x1)), rest);
                pivot = either_lanes(prefers_given, lower, pivot);
            }
            x2 = x1;
            x[step] = x1 = quotient(rest, pivot);
            is_sound &= magnitudes(x1) <= REAL_MAX;
        }
    }
    return is_sound;
}

static size_t gtsv_bytes(const void *context, int64_t block) {
    const gtsv_problem *problem = context;
    const int n = extent_at(problem->n, block);
    /* A lone system would leave the other lanes idle. */
    const bool is_worth_it = n <= GTSV_IN_LANES && problem->batch.count > 1;
    return is_worth_it ? 3 * (size_t)n * sizeof(lanes) : 0;
}

static lane_set solve_group(const void *context, const block_group *group, void *scratch) {
    const gtsv_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    system_homes homes;
    find_vectors(&homes.lower, problem->lower, group, n);
    find_vectors(&homes.diagonal, problem->diagonal, group, n);
    find_vectors(&homes.upper, problem->upper, group, n);
    find_vectors(&homes.x, problem->x, group, n);
    carried_rows carried;
    carried.leading = scratch, carried.first = carried.leading + n, carried.right = carried.first + n;
    const integers is_sound = eliminate(&homes, n, method_may_pivot(problem->method), &carried);
    const lane_set refused = lanes_where(~(is_sound & substitute_back(&homes, n, &carried)));
    if (refused)
        return refused;
    LEVELED(scatter_run)(carried.right, &homes.x, 0, n);
    clear_info(problem->info, group);
    return 0;
}

const lane_kernel LEVELED(gtsv_lanes) = {LANES, gtsv_bytes, solve_group};
