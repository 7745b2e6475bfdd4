/* A group of blocks in vector lanes. An entry of a lane matrix holds that entry of every block, so an
 * algorithm reads like its scalar form, with selections for branches. Nothing passes between lanes, which is
 * why a block's bits cannot depend on its neighbours. */
#ifndef SHOAL_HOST_LANES_H
#define SHOAL_HOST_LANES_H

#include "host/groups.h"
#include "host/lane_scalar.h"

_Static_assert(LANES <= MAX_LANES, "a group names a block for each lane");

typedef struct {
    lanes *data;
    int rows, columns;
    ptrdiff_t row_step, column_step;
} lane_view;

static inline lanes *lane_entry(lane_view matrix, int row, int column) {
    return matrix.data + row * matrix.row_step + column * matrix.column_step;
}

static inline lane_view lane_transposed(lane_view matrix) {
    return (lane_view){matrix.data, matrix.columns, matrix.rows, matrix.column_step, matrix.row_step};
}

static inline lane_view lane_part(lane_view matrix, int row, int column, int rows, int columns) {
    return (lane_view){lane_entry(matrix, row, column), rows, columns, matrix.row_step, matrix.column_step};
}

/* Columns of a length that would crowd a row into a few cache sets get one entry of padding. */
static inline int lane_column_step(int rows) {
    return rows + (rows % 16 == 0);
}

static inline size_t lane_bytes(int rows, int columns) {
    return (size_t)lane_column_step(rows) * (size_t)columns * sizeof(lanes);
}

/* Takes lane_bytes from the front of the scratch. */
static inline lane_view take_lanes(void **scratch, int rows, int columns) {
    const lane_view matrix = {*scratch, rows, columns, 1, lane_column_step(rows)};
    *scratch = (char *)*scratch + lane_bytes(rows, columns);
    return matrix;
}

/* Where the caller keeps an operand of each block in a group. */
typedef struct {
    scalar *at[LANES];
    const scalar *ahead[LANES]; /* the same in the group that follows */
    int64_t row_step, column_step;
} lane_homes;

void LEVELED(find_homes)(lane_homes *homes, block_starts starts, const block_group *group, int64_t offset);

static inline void find_matrices(lane_homes *homes, matrix_operand matrices, const block_group *group) {
    LEVELED(find_homes)(homes, matrices.starts, group, 0);
    homes->row_step = 1;
    homes->column_step = extent_at(matrices.ld, group->blocks[0]);
}

static inline void find_vectors(lane_homes *homes, vector_operand vectors, const block_group *group,
                                int length) {
    LEVELED(find_homes)(homes, vectors.starts, group, first_element_offset(vectors.increment, length));
    homes->row_step = vectors.increment;
    homes->column_step = 0;
}

/* Copy `count` entries, from `offset` elements into each home and row_step apart. */
void LEVELED(gather_run)(lanes *to, const lane_homes *homes, int64_t offset, int count);
void LEVELED(scatter_run)(const lanes *from, const lane_homes *homes, int64_t offset, int count);

static inline bool is_one_run(lane_view matrix, const lane_homes *homes) {
    return homes->row_step == 1 && homes->column_step == matrix.rows && matrix.column_step == matrix.rows;
}

/* These take a view as take_lanes gives it. */
static inline void gather(lane_view to, const lane_homes *homes) {
    const int runs = is_one_run(to, homes) ? 1 : to.columns,
              length = runs == 1 ? to.rows * to.columns : to.rows;
    for (int j = 0; j < runs; j++)
        LEVELED(gather_run)(lane_entry(to, 0, j), homes, j * homes->column_step, length);
}

static inline void scatter(lane_view from, const lane_homes *homes) {
    const int runs = is_one_run(from, homes) ? 1 : from.columns,
              length = runs == 1 ? from.rows * from.columns : from.rows;
    for (int j = 0; j < runs; j++)
        LEVELED(scatter_run)(lane_entry(from, 0, j), homes, j * homes->column_step, length);
}

void LEVELED(scatter_triangle)(const lane_view *from, shoal_uplo uplo, const lane_homes *homes);

static inline void conjugate_lanes(lane_view matrix) {
    for (int j = 0; IS_COMPLEX && j < matrix.columns; j++)
        for (int i = 0; i < matrix.rows; i++)
            *lane_entry(matrix, i, j) = conjugate(*lane_entry(matrix, i, j));
}

/* Gathers op(block), which is rows x columns, into the scratch. */
static inline lane_view gather_op(void **scratch, const lane_homes *homes, shoal_trans op, int rows,
                                  int columns) {
    const bool is_plain = op == SHOAL_NO_TRANS;
    const lane_view stored = take_lanes(scratch, is_plain ? rows : columns, is_plain ? columns : rows);
    gather(stored, homes);
    if (op == SHOAL_CONJ_TRANS)
        conjugate_lanes(stored);
    return is_plain ? stored : lane_transposed(stored);
}

/* Asks for a column of the next group. A column at each step of an algorithm overlaps memory with arithmetic.
 */
TILE_CODE void prefetch_column(const lane_homes *homes, int column, int rows) {
    for (int i = 0; i < rows; i += CACHE_LINE / (int)sizeof(scalar)) {
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            prefetch(homes->ahead[lane], (column * homes->column_step + i) * (intptr_t)sizeof(scalar));
    }
}

static inline lane_set lanes_where(integers condition) {
    lane_integer any = 0;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        any |= condition[lane];
    lane_set set = 0;
    for (int lane = 0; any && lane < LANES; lane++)
        set |= (lane_set)(condition[lane] & 1) << lane;
    return set;
}

/* Of `count` entries that are `step` apart. A NaN does not count. */
static inline vector largest_magnitudes(const lanes *entries, ptrdiff_t step, int count) {
    vector largest = broadcast(0);
    for (int i = 0; i < count; i++) {
        const vector size = magnitudes(entries[i * step]);
        largest = either(size > largest, size, largest);
    }
    return largest;
}

static inline void clear_info(int *info, const block_group *group) {
    for (int lane = 0; info && lane < LANES; lane++)
        info[group->blocks[lane]] = 0;
}

static inline void clear_lanes(lane_view matrix) {
    for (int j = 0; j < matrix.columns; j++)
        for (int i = 0; i < matrix.rows; i++)
            *lane_entry(matrix, i, j) = in_every_lane(0);
}

TILE_CODE void subtract_from_tile(int count, lanes *y, ptrdiff_t y_step, lane_view a, const lanes *x,
                                  ptrdiff_t x_step) {
    lanes rest[4];
    UNROLLED
    for (int i = 0; i < count; i++)
        rest[i] = y[i * y_step];
    for (int l = 0; l < a.columns; l++) {
        UNROLLED
        for (int i = 0; i < count; i++)
            rest[i] = minus_product(rest[i], *lane_entry(a, i, l), x[l * x_step]);
    }
    UNROLLED
    for (int i = 0; i < count; i++)
        y[i * y_step] = rest[i];
}

/* y -= A x, with four entries of y in registers at a time. */
TILE_CODE void subtract_product(lanes *y, ptrdiff_t y_step, lane_view a, const lanes *x, ptrdiff_t x_step) {
    int left = a.columns > 0 ? a.rows : 0;
    for (; left >= 4; left -= 4, y += 4 * y_step, a.data += 4 * a.row_step)
        subtract_from_tile(4, y, y_step, a, x, x_step);
    if (left == 3)
        subtract_from_tile(3, y, y_step, a, x, x_step);
    else if (left == 2)
        subtract_from_tile(2, y, y_step, a, x, x_step);
    else if (left == 1)
        subtract_from_tile(1, y, y_step, a, x, x_step);
}

/* The same as a call, for loops that are not worth a copy of it. */
void LEVELED(subtract_in_lanes)(lanes *y, ptrdiff_t y_step, const lane_view *a, const lanes *x,
                                ptrdiff_t x_step);

/* Overwrites x with the solution for a's lower triangle (`forwards`) or its upper one. It prefetches the next
 * group's square of that order from `coming`, unless that is NULL. */
void LEVELED(substitute_in_lanes)(const lane_view *a, bool forwards, shoal_diag diag, const lane_view *x,
                                  const lane_homes *coming);

#endif
