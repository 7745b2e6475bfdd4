/* The steps of grouping.c. */
#ifndef SHOAL_SPARSE_MATRIX_CONVERT_GROUPING_STEPS_H
#define SHOAL_SPARSE_MATRIX_CONVERT_GROUPING_STEPS_H

#include "sparse/matrix/convert/entry_list.h"
#include "sparse/matrix/padded.h"
#include "sparse/matrix/pattern.h"
#include "sparse/steps.h"

#include <string.h>

typedef struct {
    pair_list pairs;
    int *bad_from_end; /* so that a maximum finds the first */
} triplet_check;

STEP_CODE bool is_index(int index, int base, int count) {
    return index >= base && index - base < count;
}

STEP_CODE void check_triplet_at(const triplet_check *check, int64_t i) {
    const pair_list *pairs = &check->pairs;
    if (!is_index(pairs->row[i], pairs->base, pairs->rows) ||
        !is_index(pairs->column[i], pairs->base, pairs->columns))
        raise_to(check->bad_from_end, (int)(pairs->count - i));
}

typedef struct {
    sparse_view matrix;
    int real_bytes, parts;
    int *before; /* for a dense matrix, whether each element is an entry, and then how many precede it */
    int *row, *column, *origin;
} listing;

STEP_CODE void list_compressed_at(const listing *list, int64_t i) {
    const sparse_view *matrix = &list->matrix;
    const int side = matrix->block_size, entry = (int)i / (side * side), within = (int)i % (side * side);
    int row = 0;
    for (int last = matrix->rows - 1; row < last;) {
        const int middle = last - (last - row) / 2;
        if (start_of(matrix, middle) <= entry)
            row = middle;
        else
            last = middle - 1;
    }
    const int fast = within % side, slow = within / side;
    list->row[i] = row * side + (matrix->blocks_are_row_major ? slow : fast);
    list->column[i] =
        (matrix->column[entry] - matrix->base) * side + (matrix->blocks_are_row_major ? fast : slow);
}

/* A number is zero if it has no bit but its sign, which is in its last byte. */
STEP_CODE bool is_nonzero(const listing *list, int64_t index) {
    const unsigned char *bytes =
        (const unsigned char *)list->matrix.values + index * list->parts * list->real_bytes;
    int bits = 0;
    for (int i = 0; i < list->parts * list->real_bytes; i++)
        bits |= (i + 1) & (list->real_bytes - 1) ? bytes[i] : bytes[i] & 0x7f;
    return bits != 0;
}

STEP_CODE void list_dense_at(const listing *list, int64_t i) {
    const int row = (int)i % list->matrix.rows, column = (int)i / list->matrix.rows;
    const int index = row + column * list->matrix.dense_ld;
    if (!list->row) {
        list->before[i] = is_nonzero(list, index);
    } else if (list->before[i + 1] > list->before[i]) {
        list->row[list->before[i]] = row;
        list->column[list->before[i]] = column;
        list->origin[list->before[i]] = index;
    }
}

/* Pairs are dealt to their rows, and then sorted there by keys that hold the column above the pair's index.
 */
typedef struct {
    pair_list pairs;
    int *start, *dealt;
    int *findings; /* whether any pair is out of order, and the length of the longest row */
    uint64_t *keys, *merged;
    int64_t sorted_run;
    bool keeps_duplicates;
    int *before; /* whether each key starts an entry, and then how many entries precede it */
    entry_list entries;
} sorting;

STEP_CODE int pair_in(uint64_t key) {
    return (int)(uint32_t)key;
}

STEP_CODE int row_of_pair(const sorting *sort, int64_t pair) {
    return sort->pairs.row[pair] - sort->pairs.base;
}

STEP_CODE void count_pair_at(const sorting *sort, int64_t i) {
    const int *row = sort->pairs.row + i, *column = sort->pairs.column + i;
    raise_to(&sort->findings[1], atomic_add(&sort->start[row_of_pair(sort, i)], 1) + 1);
    if (i > 0 && (row[-1] > row[0] || (row[-1] == row[0] && column[-1] > column[0])))
        raise_to(&sort->findings[0], 1);
}

/* Without `dealt` they are in order already. */
STEP_CODE void deal_pair_at(const sorting *sort, int64_t i) {
    const int row = row_of_pair(sort, i);
    sort->keys[sort->dealt ? sort->start[row] + atomic_add(&sort->dealt[row], 1) : i] =
        (uint64_t)(sort->pairs.column[i] - sort->pairs.base) << 32 | (uint64_t)i;
}

/* A key finds its place in the merger of two sorted runs by counting the smaller ones of the other run. */
STEP_CODE void merge_key_at(const sorting *sort, int64_t i) {
    const uint64_t key = sort->keys[i];
    const int *ends = sort->start + row_of_pair(sort, pair_in(key));
    const int64_t run = sort->sorted_run, own = (i - ends[0]) & -run, other = ends[0] + (own ^ run);
    int64_t low = other;
    for (int64_t high = other + run < ends[1] ? other + run : ends[1]; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (sort->keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    sort->merged[i - (own & run) + (low - other)] = key;
}

STEP_CODE void mark_entry_at(const sorting *sort, int64_t i) {
    const uint64_t key = sort->keys[i];
    sort->before[i] = sort->keeps_duplicates || i == sort->start[row_of_pair(sort, pair_in(key))] ||
                      key >> 32 != sort->keys[i - 1] >> 32;
}

STEP_CODE void write_entry_at(const sorting *sort, int64_t i) {
    const entry_list *entries = &sort->entries;
    const int pair = pair_in(sort->keys[i]), entry = sort->before[i + 1] - 1;
    if (entries->entry_of_pair)
        entries->entry_of_pair[pair] = entry;
    if (entries->next_duplicate)
        entries->next_duplicate[pair] = i + 1 < sort->pairs.count && sort->before[i + 2] == entry + 1
                                            ? pair_in(sort->keys[i + 1])
                                            : (int)PADDING;
    if (sort->before[i] > entry)
        return;
    entries->row[entry] = row_of_pair(sort, pair);
    entries->column[entry] = (int)(sort->keys[i] >> 32);
    if (entries->origin)
        entries->origin[entry] = sort->pairs.origin ? sort->pairs.origin[pair] : pair;
}

/* to[i] = table[index[i]] */
typedef struct {
    int *to;
    const int *table, *index;
} looking_up;

STEP_CODE void look_up_at(const looking_up *look, int64_t i) {
    look->to[i] = look->table[look->index[i]];
}

typedef struct {
    entry_list all, chosen;
    const int *before;
} choosing;

STEP_CODE void copy_chosen_at(const choosing *choice, int64_t i) {
    const int to = choice->before[i];
    if (choice->before[i + 1] == to)
        return;
    choice->chosen.row[to] = choice->all.row[i];
    choice->chosen.column[to] = choice->all.column[i];
    choice->chosen.origin[to] = choice->all.origin[i];
}

DEFINE_STEP(check_triplet, triplet_check)
DEFINE_STEP(list_compressed, listing)
DEFINE_STEP(list_dense, listing)
DEFINE_STEP(count_pair, sorting)
DEFINE_STEP(deal_pair, sorting)
DEFINE_STEP(merge_key, sorting)
DEFINE_STEP(mark_entry, sorting)
DEFINE_STEP(write_entry, sorting)
DEFINE_STEP(look_up, looking_up)
DEFINE_STEP(copy_chosen, choosing)

#endif
