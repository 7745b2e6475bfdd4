/* The steps of formats.c and choice.c. */
#ifndef SHOAL_SPARSE_MATRIX_CONVERT_FORMAT_STEPS_H
#define SHOAL_SPARSE_MATRIX_CONVERT_FORMAT_STEPS_H

#include "sparse/matrix/convert/entry_list.h"
#include "sparse/matrix/padded.h"
#include "sparse/steps.h"

enum { LONGEST_TALLIED = 1024 };

typedef struct {
    entry_list entries;
    sliced_view sliced;
    int block_size;
    int *numbers;         /* of slices, diagonals or blocks */
    int *origin, *column; /* of slots */
    int *is_left_over;    /* of entries */
    int *block_row, *block_column;
    int *tallies;
} laying_out;

STEP_CODE int length_of(const entry_list *entries, int64_t row) {
    return entries->start[row + 1] - entries->start[row];
}

/* How many rows have each length, the longest's length after those, and the slices' widths. */
STEP_CODE void measure_row_at(const laying_out *lay, int64_t row) {
    const int length = length_of(&lay->entries, row);
    if (lay->tallies) {
        atomic_add(&lay->tallies[length < LONGEST_TALLIED ? length : LONGEST_TALLIED - 1], 1);
        raise_to(&lay->tallies[LONGEST_TALLIED], length);
    }
    if (lay->numbers)
        raise_to(&lay->numbers[row / ROWS_IN_SLICE], length);
}

STEP_CODE void place_in_slice_at(const laying_out *lay, int64_t i) {
    const int row = lay->entries.row[i], k = (int)i - lay->entries.start[row];
    const row_slots slots = slots_of_row(&lay->sliced, row);
    if (lay->is_left_over)
        lay->is_left_over[i] = k >= slots.count;
    if (k >= slots.count)
        return;
    lay->origin[slots.first + k * slots.stride] = lay->entries.origin[i];
    lay->column[slots.first + k * slots.stride] = lay->entries.column[i];
}

/* Without slots it only marks the diagonal. `column` gets the offsets. */
STEP_CODE void place_on_diagonal_at(const laying_out *lay, int64_t i) {
    const int row = lay->entries.row[i], offset = lay->entries.column[i] - row;
    int *number = lay->numbers + ((int64_t)offset + lay->entries.rows - 1);
    if (!lay->origin) {
        raise_to(number, 1);
        return;
    }
    lay->origin[row + *number * slots_of_row(&lay->sliced, row).stride] = lay->entries.origin[i];
    raise_to(&lay->column[*number], offset);
}

/* Without slots it only names the block. */
STEP_CODE void place_in_block_at(const laying_out *lay, int64_t i) {
    const int side = lay->block_size, row = lay->entries.row[i], column = lay->entries.column[i];
    if (lay->origin)
        lay->origin[((int64_t)lay->numbers[i] * side + column % side) * side + row % side] =
            lay->entries.origin[i];
    else
        lay->block_row[i] = row / side, lay->block_column[i] = column / side;
}

STEP_CODE void place_densely_at(const laying_out *lay, int64_t i) {
    lay->origin[lay->entries.row[i] + (int64_t)lay->entries.column[i] * lay->entries.rows] =
        lay->entries.origin[i];
}

STEP_CODE bool has_column_among(const entry_list *entries, int row, int lowest, int count) {
    int low = entries->start[row];
    for (int high = entries->start[row + 1]; low < high;) {
        const int middle = low + (high - low) / 2;
        if (entries->column[middle] < lowest)
            low = middle + 1;
        else
            high = middle;
    }
    return low < entries->start[row + 1] && entries->column[low] - lowest < count;
}

enum { SAMPLED_BLOCK_ROWS = 256, SAMPLED_ENTRIES_IN_ROW = 2048 };

/* For a sample of the rows of blocks, tallies the entries, and those that are the first in their blocks. */
STEP_CODE void sample_blocks_at(const laying_out *lay, int64_t i) {
    const entry_list *entries = &lay->entries;
    const int side = lay->block_size, block_rows = entries->rows / side, sample = (int)i / side;
    const uint32_t scattered = (uint32_t)sample * 0x9e3779b9U;
    const int top =
        side *
        (block_rows <= SAMPLED_BLOCK_ROWS ? sample : (int)((uint64_t)scattered * (uint64_t)block_rows >> 32));
    const int row = top + (int)i % side, *columns = entries->column + entries->start[row];
    const int length = length_of(entries, row) < SAMPLED_ENTRIES_IN_ROW ? length_of(entries, row)
                                                                        : (int)SAMPLED_ENTRIES_IN_ROW;
    int blocks = 0;
    for (int k = 0; k < length; k++) {
        const int lowest = columns[k] - columns[k] % side;
        bool is_first = k == 0 || columns[k - 1] < lowest;
        for (int above = row - 1; above >= top && is_first; above--)
            is_first = !has_column_among(entries, above, lowest, side);
        blocks += is_first;
    }
    atomic_add(&lay->tallies[0], length);
    atomic_add(&lay->tallies[1], blocks);
}

DEFINE_STEP(measure_row, laying_out)
DEFINE_STEP(place_in_slice, laying_out)
DEFINE_STEP(place_on_diagonal, laying_out)
DEFINE_STEP(place_in_block, laying_out)
DEFINE_STEP(place_densely, laying_out)
DEFINE_STEP(sample_blocks, laying_out)

#endif
