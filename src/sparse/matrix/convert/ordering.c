/* Reverse Cuthill-McKee, on the host. Rows are neighbours if they share a column, which serves any shape.
 *
 * The plain method tears a dense block apart, since stray entries reach some of its rows a level early. So a
 * row that is reached brings its likes along: the rows that have most of their columns in common with it. */
#include "sparse/matrix/convert/ordering.h"
#include "sparse/matrix/convert/grouping.h"

#include <stdlib.h>

/* Likes are sought in a few of a row's columns, but not in those that are crowded. */
enum { SAMPLED_COLUMNS = 8, CROWDED_COLUMN = 2048 };

/* Of all the columns that either row has. Neighbours on a mesh or in a band of blocks stay below it. */
static const double share_of_likes = 0.6;

typedef struct {
    const int *start, *index;
} lists;

typedef struct {
    lists rows, columns;
    int *order, count;
    uint8_t *is_placed, *leads; /* its likes */
    uint8_t *votes, *is_marked, *is_visited;
    uint64_t *reached;
} ordering;

static int length_of(lists all, int which) {
    return all.start[which + 1] - all.start[which];
}

static uint64_t key_of(const ordering *state, int row) {
    return (uint64_t)length_of(state->rows, row) << 32 | (uint64_t)row;
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void place(ordering *state, int row) {
    state->is_placed[row] = true;
    state->order[state->count++] = row;
}

static void mark_columns(ordering *state, int row, bool mark) {
    for (int k = state->rows.start[row]; k < state->rows.start[row + 1]; k++)
        state->is_marked[state->rows.index[k]] = mark;
}

/* The leader's columns are marked. */
static bool is_like(const ordering *state, int leader, int row) {
    const double own = length_of(state->rows, row), leaders = length_of(state->rows, leader);
    if (own < share_of_likes * leaders || leaders < share_of_likes * own)
        return false;
    int shared = 0;
    for (int k = state->rows.start[row]; k < state->rows.start[row + 1]; k++)
        shared += state->is_marked[state->rows.index[k]];
    return shared >= share_of_likes * (own + leaders - shared);
}

/* A row is compared in full once half of the sampled columns have it. The second pass clears the votes. */
static void place_with_likes(ordering *state, int leader) {
    const int length = length_of(state->rows, leader),
              samples = length < SAMPLED_COLUMNS ? length : SAMPLED_COLUMNS;
    state->leads[leader] = true;
    place(state, leader);
    mark_columns(state, leader, true);
    for (int pass = 0; pass < 2; pass++)
        for (int64_t sample = 0; sample < samples; sample++) {
            const int column = state->rows.index[state->rows.start[leader] + sample * length / samples];
            if (length_of(state->columns, column) > CROWDED_COLUMN)
                continue;
            for (int k = state->columns.start[column]; k < state->columns.start[column + 1]; k++) {
                const int row = state->columns.index[k];
                if (pass == 1)
                    state->votes[row] = 0;
                else if (!state->is_placed[row] && ++state->votes[row] == (samples + 1) / 2 &&
                         is_like(state, leader, row))
                    place(state, row);
            }
        }
    mark_columns(state, leader, false);
}

static void place_neighbours(ordering *state, int row) {
    for (int k = state->rows.start[row]; k < state->rows.start[row + 1]; k++) {
        const int column = state->rows.index[k];
        if (state->is_visited[column])
            continue;
        state->is_visited[column] = true;
        size_t count = 0;
        for (int i = state->columns.start[column]; i < state->columns.start[column + 1]; i++)
            if (!state->is_placed[state->columns.index[i]])
                state->reached[count++] = key_of(state, state->columns.index[i]);
        qsort(state->reached, count, sizeof *state->reached, compare_keys);
        for (size_t i = 0; i < count; i++)
            if (!state->is_placed[(uint32_t)state->reached[i]])
                place_with_likes(state, (int)(uint32_t)state->reached[i]);
    }
}

/* Each connected part starts from its shortest row. */
static void order_all(ordering *state, int rows, uint64_t *by_length) {
    for (int row = 0; row < rows; row++)
        by_length[row] = key_of(state, row);
    qsort(by_length, (size_t)rows, sizeof *by_length, compare_keys);
    for (int next = 0, done = 0; done < rows; done++) {
        while (done == state->count)
            if (!state->is_placed[(uint32_t)by_length[next++]])
                place_with_likes(state, (int)(uint32_t)by_length[next - 1]);
        place_neighbours(state, state->order[done]);
    }
}

/* In reverse. Likes that would fill half a band are not cut by the end of one that they do not start. */
static int cut_into_bands(const ordering *state, int *place_of_row) {
    int next = 0;
    for (int end = state->count, first = end; end > 0; end = first) {
        for (first--; !state->leads[state->order[first]];)
            first--;
        const int room = TALLEST_BAND - next % TALLEST_BAND;
        if (end - first >= TALLEST_BAND / 2 && end - first > room && room < TALLEST_BAND)
            next += room;
        for (int i = first; i < end; i++)
            place_of_row[state->order[i]] = next++;
    }
    return (next + TALLEST_BAND - 1) / TALLEST_BAND;
}

int shoal_order_rows(builder *build, const entry_list *entries, int *place_of_row) {
    const int64_t rows = entries->rows, columns = entries->columns;
    const pair_list swapped = {entries->columns, entries->rows, entries->count, entries->column,
                               .column = entries->row};
    const entry_list transposed = shoal_group_pairs(build, &swapped, KEEPS_DUPLICATES);
    int *copies[] = {shoal_fetch_ints(build, entries->start, rows + 1),
                     shoal_fetch_ints(build, entries->column, entries->count),
                     shoal_fetch_ints(build, transposed.start, columns + 1),
                     shoal_fetch_ints(build, transposed.column, entries->count)};
    shoal_drop_entries(build, &transposed);
    int *order = shoal_build_on_host(build, rows, sizeof *order), bands = 0;
    uint64_t *keys = shoal_build_on_host(build, 2 * rows, sizeof *keys);
    uint8_t *flags = shoal_build_on_host(build, 3 * rows + 2 * columns, 1);
    if (!build->status) {
        ordering state = {.rows = {copies[0], copies[1]},
                          .columns = {copies[2], copies[3]},
                          .order = order,
                          .is_placed = flags,
                          .leads = flags + rows,
                          .votes = flags + 2 * rows,
                          .is_marked = flags + 3 * rows,
                          .is_visited = flags + 3 * rows + columns,
                          .reached = keys + rows};
        order_all(&state, entries->rows, keys);
        bands = cut_into_bands(&state, place_of_row);
    }
    for (size_t i = 0; i < sizeof copies / sizeof copies[0]; i++)
        free(copies[i]);
    free(order);
    free(keys);
    free(flags);
    return bands;
}
