#include "host/lanes.h"

void LEVELED(find_homes)(lane_homes *homes, block_starts starts, const block_group *group, int64_t offset) {
    for (int lane = 0; lane < LANES; lane++) {
        homes->at[lane] = (scalar *)block_start(starts, group->blocks[lane], sizeof(scalar)) + offset;
        homes->ahead[lane] = block_start(starts, group->blocks[lane] + group->ahead, sizeof(scalar));
    }
}

#define SWAP_QUARTERS(upper, lower, size)                                                                    \
    ((row_pair){SHUFFLE(upper, lower, UPPER_ROW, size), SHUFFLE(upper, lower, LOWER_ROW, size)})

typedef struct {
    vector upper, lower;
} row_pair;

TILE_CODE void transpose(vector rows[LANES]) {
    UNROLLED
    for (int round = 0; round < __builtin_ctz(LANES); round++) {
        UNROLLED
        for (int i = 0; i < LANES; i++) {
            const int size = 1 << round;
            if (i & size)
                continue;
            const vector upper = rows[i], lower = rows[i + size];
            const row_pair swapped = size == 1   ? SWAP_QUARTERS(upper, lower, 1)
                                     : size == 2 ? SWAP_QUARTERS(upper, lower, 2)
                                     : size == 4 ? SWAP_QUARTERS(upper, lower, 4)
                                                 : SWAP_QUARTERS(upper, lower, 8);
            rows[i] = swapped.upper;
            rows[i + size] = swapped.lower;
        }
    }
}

static real *reals_at(const lane_homes *homes, int lane, int64_t offset) {
    return (real *)(homes->at[lane] + offset);
}

/* Interleaved real operands are in lanes already. */
static bool are_side_by_side(const lane_homes *homes) {
    for (int lane = 1; lane < LANES; lane++)
        if (homes->at[lane] != homes->at[lane - 1] + 1)
            return false;
    return !IS_COMPLEX;
}

/* Transposing a run as reals also parts the real and imaginary halves. The last square overlaps the one
 * before it, so nothing beyond the run is touched. */
void LEVELED(gather_run)(lanes *to, const lane_homes *homes, int64_t offset, int count) {
    vector *next = (vector *)to;
    const int reals = count * PARTS;
    if (homes->row_step == 1 && reals >= LANES) {
        for (int done = 0; done < reals; done += LANES) {
            const int first = smaller(done, reals - LANES);
            vector square[LANES];
            UNROLLED
            for (int lane = 0; lane < LANES; lane++)
                square[lane] = load_vector(reals_at(homes, lane, offset) + first);
            transpose(square);
            UNROLLED
            for (int i = 0; i < LANES; i++)
                next[first + i] = square[i];
        }
    } else if (homes->row_step != 1 && are_side_by_side(homes)) {
        for (int i = 0; i < count; i++)
            next[i] = load_vector(reals_at(homes, 0, offset + i * homes->row_step));
    } else {
#define REAL_IN_LANE(lane, part) reals_at(homes, lane, offset)[part]
        for (int i = 0; i < count; i++, offset += homes->row_step)
            for (int part = 0; part < PARTS; part++)
                *next++ = (vector){EACH_LANE(REAL_IN_LANE, part)};
    }
}

void LEVELED(scatter_run)(const lanes *from, const lane_homes *homes, int64_t offset, int count) {
    const vector *next = (const vector *)from;
    const int reals = count * PARTS;
    if (homes->row_step == 1 && reals >= LANES) {
        for (int done = 0; done < reals; done += LANES) {
            const int first = smaller(done, reals - LANES);
            vector square[LANES];
            UNROLLED
            for (int i = 0; i < LANES; i++)
                square[i] = next[first + i];
            transpose(square);
            UNROLLED
            for (int lane = 0; lane < LANES; lane++)
                store_vector(reals_at(homes, lane, offset) + first, square[lane]);
        }
    } else if (homes->row_step != 1 && are_side_by_side(homes)) {
        for (int i = 0; i < count; i++)
            store_vector(reals_at(homes, 0, offset + i * homes->row_step), next[i]);
    } else {
        for (int i = 0; i < count; i++, offset += homes->row_step)
            for (int part = 0; part < PARTS; part++, next++) {
                UNROLLED
                for (int lane = 0; lane < LANES; lane++)
                    reals_at(homes, lane, offset)[part] = (*next)[lane];
            }
    }
}

void LEVELED(scatter_triangle)(const lane_view *from, shoal_uplo uplo, const lane_homes *homes) {
    for (int j = 0; j < from->columns; j++) {
        const int first = uplo == SHOAL_LOWER ? j : 0, end = uplo == SHOAL_LOWER ? from->rows : j + 1;
        LEVELED(scatter_run)(lane_entry(*from, first, j), homes, j * homes->column_step + first, end - first);
    }
}

void LEVELED(subtract_in_lanes)(lanes *y, ptrdiff_t y_step, const lane_view *a, const lanes *x,
                                ptrdiff_t x_step) {
    subtract_product(y, y_step, *a, x, x_step);
}

void LEVELED(substitute_in_lanes)(const lane_view *a, bool forwards, shoal_diag diag, const lane_view *x,
                                  const lane_homes *coming) {
    const int n = a->rows, start = forwards ? 0 : n - 1, sign = forwards ? 1 : -1;
    const lane_view lower = {lane_entry(*a, start, start), n, n, sign * a->row_step, sign * a->column_step};
    /* A row of this is a right-hand side. */
    const lane_view sides = {lane_entry(*x, start, 0), x->columns, n, x->column_step, sign * x->row_step};
    for (int i = 0; i < n; i++) {
        if (coming)
            prefetch_column(coming, i, n);
        subtract_product(lane_entry(sides, 0, i), sides.row_step, lane_part(sides, 0, 0, sides.rows, i),
                         lane_entry(lower, i, 0), lower.column_step);
        if (diag == SHOAL_UNIT)
            continue;
        const lanes diagonal = *lane_entry(lower, i, i);
        for (int j = 0; j < sides.rows; j++)
            *lane_entry(sides, j, i) = quotient(*lane_entry(sides, j, i), diagonal);
    }
}
