/* Lines in vector lanes. The factors of each line are planes of lanes, in the order of factor_layout.h. Lines
 * that share their factors go several vectors abreast, which hides the chain from row to row. */
#include "lines/line_lanes.h"
#include "lines/factor_line.h"

#include "host/lanes.h"
#include "host/tuning.h"

enum { ABREAST = 4, LONGEST_RUN_BYTES = 4096 };

/* Right-hand sides: `across` vectors for each row. They may be the caller's own, and so not aligned. */
typedef struct {
    char *data;
    int64_t row_bytes;
    int n, across;
    bool is_periodic;
} line_tile;

TILE_CODE lanes load_lanes(const char *row, int i) {
    const char *const at = row + i * sizeof(lanes);
    return from_parts(load_vector(at), load_vector(at + (PARTS - 1) * sizeof(vector)));
}

TILE_CODE void store_lanes(char *row, int i, lanes value) {
    store_vector(row + i * sizeof(lanes) + (PARTS - 1) * sizeof(vector), imaginary_parts(value));
    store_vector(row + i * sizeof(lanes), real_parts(value));
}

TILE_CODE char *tile_row(const line_tile *tile, int position) {
    return tile->data + row_at(position, tile->n, tile->is_periodic) * tile->row_bytes;
}

/* row = scale row - the sum of terms[j] others[j]. The count is a constant. */
TILE_CODE void combine_rows(char *row, int across, lanes scale, int count, const lanes *terms,
                            char *const *others) {
    for (int i = 0; i < across; i++) {
        lanes rest = times(load_lanes(row, i), scale);
        UNROLLED
        for (int j = count - 1; j >= 0; j--)
            rest = minus_product(rest, terms[j], load_lanes(others[j], i));
        store_lanes(row, i, rest);
    }
}

/* Without interchanges, each row is finished from those before it, first forwards and then backwards. */
TILE_CODE void sweep_tile(const line_tile *tile, line_factors factors, int width) {
    const int n = tile->n;
    for (int way = 1; way >= -1; way -= 2) {
        /* Until there are earlier rows, the row itself stands in with a factor of 0. */
        for (int done = 0; done < n; done++) {
            const int position = way > 0 ? done : n - 1 - done;
            lanes terms[WIDEST_LINE];
            char *others[WIDEST_LINE];
            UNROLLED
            for (int j = 1; j <= width; j++) {
                const int other = j <= done ? position - way * j : position;
                others[j - 1] = tile_row(tile, other);
                terms[j - 1] =
                    in_every_lane(j > done  ? 0
                                  : way > 0 ? *factor_at(factors, lower_plane(j), other)
                                            : *factor_at(factors, upper_plane(width, j), position));
            }
            combine_rows(
                tile_row(tile, position), tile->across,
                in_every_lane(*factor_at(factors, way > 0 ? SCALE_PLANE : pivot_plane(width), position)),
                width, terms, others);
        }
    }
}

static void add_to_row(const line_tile *tile, int target, scalar scale, scalar factor, int source) {
    const lanes term = in_every_lane(-factor);
    char *const other = tile_row(tile, source);
    combine_rows(tile_row(tile, target), tile->across, in_every_lane(scale), 1, &term, &other);
}

static void sweep_with_interchanges(const line_tile *tile, line_factors factors, int width) {
    const int n = tile->n;
    for (int position = 0; position < n; position++)
        add_to_row(tile, position, *factor_at(factors, SCALE_PLANE, position), 0, position);
    for (int position = 0; position < n; position++) {
        const int below = (int)real_part(*factor_at(factors, interchange_plane(width), position));
        char *const row = tile_row(tile, position), *const chosen = tile_row(tile, position + below);
        for (int i = 0; below > 0 && i < tile->across; i++) {
            const lanes displaced = load_lanes(row, i);
            store_lanes(row, i, load_lanes(chosen, i));
            store_lanes(chosen, i, displaced);
        }
        for (int j = 1; j <= width && j < n - position; j++)
            add_to_row(tile, position + j, 1, -*factor_at(factors, lower_plane(j), position), position);
    }
    for (int position = n - 1; position >= 0; position--) {
        add_to_row(tile, position, *factor_at(factors, pivot_plane(width), position), 0, position);
        for (int j = 1; j <= 2 * width && j < n - position; j++)
            add_to_row(tile, position, 1, -*factor_at(factors, upper_plane(width, j), position),
                       position + j);
    }
}

static void sweep_with_shared(const line_tile *tile, const shared_lines *lines) {
    const int width = line_width(sides_of(lines->problem), tile->is_periodic);
    const line_factors stored = factors_after_label(lines->factors, tile->n);
    if (lines->form == WITH_INTERCHANGES)
        sweep_with_interchanges(tile, stored, width);
    else if (width == 1)
        sweep_tile(tile, stored, 1);
    else if (width == 2)
        sweep_tile(tile, stored, 2);
    else
        sweep_tile(tile, stored, WIDEST_LINE);
}

/* Of the tile's i-th vector. Zero times an infinity is NaN, so whatever is not finite reaches the first row.
 */
static lane_set unsolved_lanes(const line_tile *tile, int i) {
    const lanes first = load_lanes(tile->data, i);
    return lanes_where(
        ~((absolute(real_parts(first)) <= REAL_MAX) & (absolute(imaginary_parts(first)) <= REAL_MAX)));
}

static const scalar *start_of(const line_problem *problem, int64_t line) {
    return block_start(problem->x.starts, line, sizeof(scalar));
}

/* How many whole vectors of the lines from `first` on lie side by side. Real ones can be solved where they
 * are. */
static int vectors_in_place(const line_problem *problem, int64_t first, int64_t count) {
    const int64_t most = IS_COMPLEX ? 0 : LONGEST_RUN_BYTES / (int64_t)sizeof(scalar);
    int run = 1;
    while (run < count && run < most &&
           start_of(problem, first + run) == start_of(problem, first + run - 1) + 1)
        run++;
    return run / LANES;
}

static size_t shared_bytes(int n) {
    return ((size_t)n + ABREAST * (size_t)smaller(n, LONGEST_LINE_IN_LANES)) * sizeof(lanes);
}

/* Copies between the lines and a tile of whole vectors. Spare lanes repeat the last line. */
static void move_tile(const line_tile *tile, const line_problem *problem, int64_t first, int64_t count,
                      bool gathers) {
    lanes *const rows = (lanes *)tile->data, *const column = tile->across > 1
                                                                 ? rows + (ptrdiff_t)tile->n * tile->across
                                                                 : rows;
    for (int i = 0; i < tile->across; i++) {
        block_group group = {.ahead = 0};
        for (int lane = 0; lane < LANES; lane++)
            group.blocks[lane] = first + (i * LANES + lane < count ? i * LANES + lane : count - 1);
        lane_homes homes;
        find_vectors(&homes, problem->x, &group, tile->n);
        if (gathers)
            LEVELED(gather_run)(column, &homes, 0, tile->n);
        for (ptrdiff_t row = 0; column != rows && row < tile->n; row++)
            *(gathers ? &rows[row * tile->across + i] : &column[row]) =
                gathers ? column[row] : rows[row * tile->across + i];
        if (!gathers)
            LEVELED(scatter_run)(column, &homes, 0, tile->n);
    }
}

static void substitute_shared(const shared_lines *lines, void *scratch) {
    const line_problem *problem = lines->problem;
    const int n = extent_at(problem->n, lines->first);
    for (int64_t first = lines->first, left = lines->count; left > 0;) {
        line_tile tile = {(char *)vector_at(problem->x, first, n).data,
                          problem->x.increment * (int64_t)sizeof(scalar), n,
                          vectors_in_place(problem, first, left), problem->is_periodic};
        const bool is_in_place = tile.across > 0;
        if (!is_in_place) {
            tile.across = n <= LONGEST_LINE_IN_LANES && left >= (int64_t)ABREAST * LANES ? ABREAST : 1;
            tile.data = scratch, tile.row_bytes = tile.across * (int64_t)sizeof(lanes);
        }
        const int count = left < (int64_t)tile.across * LANES ? (int)left : tile.across * LANES;
        if (!is_in_place)
            move_tile(&tile, problem, first, count, true);
        sweep_with_shared(&tile, lines);
        if (!is_in_place)
            move_tile(&tile, problem, first, count, false);
        for (int i = 0; i < tile.across; i++) {
            const lane_set unsolved = unsolved_lanes(&tile, i);
            for (int lane = 0; (unsolved || problem->info) && lane < LANES && i * LANES + lane < count;
                 lane++)
                end_line(problem, first + (int64_t)i * LANES + lane, unsolved >> lane & 1 ? n : 0);
        }
        first += count, left -= count;
    }
}

const line_kernels LEVELED(line_kernels) = {substitute_shared, shared_bytes};

/* The planes that a line without interchanges uses. */
static int planes_of(const line_problem *problem) {
    const int width = line_width(sides_of(problem), problem->is_periodic);
    return upper_plane(width, width) + 1;
}

/* A lone line would leave the other lanes idle. */
static size_t own_bytes(const void *context, int64_t line) {
    const line_problem *problem = context;
    const int n = extent_at(problem->n, line);
    const size_t planes = (size_t)planes_of(problem) + 1;
    return n <= LONGEST_LINE_IN_LANES && problem->batch.count > 1 ? planes * (size_t)(n + 1) * sizeof(lanes)
                                                                  : 0;
}

/* The arithmetic of sweep_tile on one vector, whose last rows stay in registers. */
TILE_CODE void sweep_with_own(const line_tile *tile, const lanes *planes, int width) {
    const int n = tile->n;
    const ptrdiff_t plane_step = n + 1;
    UNROLLED
    for (int way = 1; way >= -1; way -= 2) {
        lanes earlier[WIDEST_LINE] = {0};
        for (int done = 0; done < n; done++) {
            const int position = way > 0 ? done : n - 1 - done;
            lanes *const row = (lanes *)tile_row(tile, position);
            lanes rest =
                times(*row, planes[(way > 0 ? SCALE_PLANE : pivot_plane(width)) * plane_step + position]);
            UNROLLED
            for (int j = width; j >= 1; j--) {
                if (j > done)
                    rest = minus_product(rest, in_every_lane(0), *row);
                else
                    rest = minus_product(rest,
                                         way > 0 ? planes[lower_plane(j) * plane_step + position - j]
                                                 : planes[upper_plane(width, j) * plane_step + position],
                                         earlier[j - 1]);
                earlier[j - 1] = j > 1 ? earlier[larger(j - 2, 0)] : rest;
            }
            *row = rest;
        }
    }
}

/* x follows the planes. */
static lane_set solve_with_planes(const line_problem *problem, const block_group *group, int n,
                                  lanes *planes) {
    const int width = line_width(sides_of(problem), problem->is_periodic);
    lanes *const x = planes + planes_of(problem) * (ptrdiff_t)(n + 1);
    const line_tile tile = {(char *)x, sizeof(lanes), n, 1, problem->is_periodic};
    lane_homes homes;
    find_vectors(&homes, problem->x, group, n);
    LEVELED(gather_run)(x, &homes, 0, n);
    if (width == 1)
        sweep_with_own(&tile, planes, 1);
    else if (width == 2)
        sweep_with_own(&tile, planes, 2);
    else
        sweep_with_own(&tile, planes, WIDEST_LINE);
    const lane_set refused = unsolved_lanes(&tile, 0);
    if (refused)
        return refused;
    LEVELED(scatter_run)(x, &homes, 0, n);
    clear_info(problem->info, group);
    return 0;
}

static lane_set substitute_group(const void *context, const block_group *group, void *scratch) {
    const line_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    lane_homes homes = {.row_step = 1};
    LEVELED(find_homes)(&homes, problem->factors, group, 0);
    lane_set refused = 0;
    for (int lane = 0; lane < LANES; lane++) {
        const factor_label label = label_of_line(problem, homes.at[lane], n);
        refused |= (lane_set)(label.info != 0 || label.form != WITHOUT_INTERCHANGES) << lane;
    }
    for (int64_t plane = 0; !refused && plane < planes_of(problem); plane++)
        LEVELED(gather_run)
    ((lanes *)scratch + plane * (n + 1), &homes, LABEL_ENTRIES + plane * padded_length(n), n);
    return refused ? refused : solve_with_planes(problem, group, n, scratch);
}

const lane_kernel LEVELED(gttrs_lanes) = {LANES, own_bytes, substitute_group};

/* The planes hold the band until it is factored: entry (i, j) where its multiplier, its pivot or its entry of
 * U will be. */
static lanes *band_entry(lanes *planes, int n, int width, int i, int j) {
    return planes + (i > j ? lower_plane(i - j) * (ptrdiff_t)(n + 1) + j
                           : upper_plane(width, j - i) * (ptrdiff_t)(n + 1) + i);
}

/* Equilibrates the rows into the planes. Returns the lanes whose rows are all of an ordinary size, and as
 * try_with_one_matrix asks. */
static integers gather_band(const line_problem *problem, const block_group *group, int n, lanes *planes) {
    enum { PIECE = 32 };
    const int sides = sides_of(problem), width = line_width(sides, problem->is_periodic);
    const integers exponent = (integers)broadcast(INFINITY);
    lane_homes homes[5];
    for (int i = 0; i <= 2 * sides; i++)
        find_vectors(&homes[i], *diagonal_at(problem, i - sides), group, n);
    memset(planes, 0, sizeof(lanes) * (size_t)planes_of(problem) * (size_t)(n + 1));
    integers is_sound = broadcast_integer(-1), has_nonzero_sum = broadcast_integer(0);
    for (int start = 0; start < n; start += PIECE) {
        const int end = smaller(start + PIECE, n);
        lanes given[5][PIECE];
        for (int i = 0; i <= 2 * sides; i++) {
            const int first = problem->is_periodic ? start : smaller(larger(start, sides - i), end),
                      last = problem->is_periodic ? end : larger(smaller(end, n + sides - i), first);
            if (last - first < end - start)
                memset(given[i], 0, sizeof given[i]);
            LEVELED(gather_run)
            (given[i] + (first - start), &homes[i], first * homes[i].row_step, last - first);
        }
        for (int row = start; row < end; row++) {
            const lanes diagonal = given[sides][row - start];
            lanes others = in_every_lane(0);
            vector beside = broadcast(0);
            for (int i = 0; i < sides; i++) {
                const lanes left = given[i][row - start], right = given[2 * sides - i][row - start];
                others = minus(others, minus(left, negated(right)));
                beside += magnitudes(left) + magnitudes(right);
            }
            const vector largest = largest_magnitudes(&given[0][row - start], PIECE, 2 * sides + 1);
            const vector scale = (vector)((integers)broadcast(2) - ((integers)largest & exponent) +
                                          ((integers)broadcast((real)0.5)));
            has_nonzero_sum |= magnitudes(minus(diagonal, others)) != 0;
            is_sound &= is_between(largest, 1 / LARGEST_ORDINARY, LARGEST_ORDINARY);
            if (sides == 1)
                is_sound &= beside * DOMINANCE_MARGIN <= magnitudes(diagonal);
            const int position = position_of_row(row, n, problem->is_periodic);
            planes[position] = real_lanes(scale);
            for (int i = 0; i <= 2 * sides; i++) {
                const int column = column_beside(row, i - sides, n, problem->is_periodic);
                if (column < 0 || column >= n)
                    continue;
                lanes *const target =
                    band_entry(planes, n, width, position, position_of_row(column, n, problem->is_periodic));
                *target = minus(*target, times_real(given[i][row - start], -scale));
            }
        }
    }
    return is_sound & has_nonzero_sum;
}

static lanes unless_negligible_in_lanes(lanes value) {
    return either_lanes(magnitudes(value) < NEGLIGIBLE, in_every_lane(0), value);
}

/* Returns the lanes for which that is stable, by the tests of factor_line. A tiny pivot is left to that. */
static integers factor_without_interchanges(lanes *planes, int n, int width) {
    const real tiny = (real)ldexp(1.0, -TINY_PIVOT_BITS / OCTAVE);
    integers is_stable = broadcast_integer(-1);
    for (int k = 0; k < n; k++) {
        const int count = smaller(width, n - 1 - k);
        lanes *const pivot = band_entry(planes, n, width, k, k), upper[WIDEST_LINE + 1];
        is_stable &= magnitudes(*pivot) >= tiny;
        const lanes inverse = *pivot = quotient(in_every_lane(1), *pivot);
        vector size = broadcast(0);
        for (int j = 1; j <= count; j++) {
            lanes *const stored = band_entry(planes, n, width, k, k + j);
            upper[j] = unless_negligible_in_lanes(*stored), size += magnitudes(upper[j]);
            *stored = times(upper[j], inverse);
        }
        for (int i = 1; i <= count; i++) {
            lanes *const stored = band_entry(planes, n, width, k + i, k);
            const lanes multiplier = *stored = unless_negligible_in_lanes(times(*stored, inverse));
            is_stable &= magnitudes(multiplier) * size <= MOST_CHANGE;
            for (int j = 1; j <= count; j++) {
                lanes *const target = band_entry(planes, n, width, k + i, k + j);
                *target = minus_product(*target, multiplier, upper[j]);
            }
        }
    }
    return is_stable;
}

static lane_set solve_group(const void *context, const block_group *group, void *scratch) {
    const line_problem *problem = context;
    const int n = extent_at(problem->n, group->blocks[0]);
    lane_set refused = lanes_where(~gather_band(problem, group, n, scratch));
    if (!refused)
        refused = lanes_where(
            ~factor_without_interchanges(scratch, n, line_width(sides_of(problem), problem->is_periodic)));
    return refused ? refused : solve_with_planes(problem, group, n, scratch);
}

const lane_kernel LEVELED(gpsv_lanes) = {LANES, own_bytes, solve_group};
