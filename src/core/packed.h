/* The arrays that describe packed blocks, and what one block adds to them on either back end. */
#ifndef SHOAL_CORE_PACKED_H
#define SHOAL_CORE_PACKED_H

#include "core/size_rules.h"

/* The `routine` in the rules of shoal_pointers_from_sizes. By its address a sync knows that a bad block was
 * not left untouched. */
extern const char shoal_maker_of_pointers[];

/* Addresses and sums are unsigned, so that absurd sizes wrap around and nothing overflows. */
typedef struct {
    uintptr_t base;
    uint64_t element_size;
    void **pointers;
    int64_t batch;
} pointer_array;

SHOAL_SHARED_CODE void set_pointer(const pointer_array *array, int64_t block, uint64_t offset) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the library does not follow it */
    array->pointers[block] = (void *)(array->base + offset * array->element_size);
}

/* The elements of a block whose rules start with its m and n. */
SHOAL_SHARED_CODE uint64_t room_of(const size_rules *rules, int64_t block) {
    const int m = extent_at(rules->sizes[0].values, block), n = extent_at(rules->sizes[1].values, block);
    return m > 0 && n > 0 ? (uint64_t)m * (uint64_t)n : 0;
}

/* Whether that block is bad, at a fraction of the cost of judge_block. */
SHOAL_SHARED_CODE bool is_out_of_bounds(const size_rules *rules, int64_t block) {
    const extent m = rules->sizes[0].values, n = rules->sizes[1].values;
    return (unsigned)extent_at(m, block) > (unsigned)m.bound ||
           (unsigned)extent_at(n, block) > (unsigned)n.bound;
}

enum { MAX_GRID_RANK = 4, MAX_GRID_OPERANDS = 6 };

/* The starts of a grid's lines, for some operands. The axes are those across the lines, fastest first. */
typedef struct {
    int sizes[MAX_GRID_RANK - 1];
    int count;
    pointer_array arrays[MAX_GRID_OPERANDS];
    int64_t steps[MAX_GRID_OPERANDS][MAX_GRID_RANK - 1];
} grid_lines;

SHOAL_SHARED_CODE void point_to_line(const grid_lines *lines, int64_t line) {
    const int64_t rest = line / lines->sizes[0], third = rest / lines->sizes[1];
    const int64_t first = line - rest * lines->sizes[0], second = rest - third * lines->sizes[1];
    for (int i = 0; i < lines->count; i++) {
        const int64_t *steps = lines->steps[i];
        set_pointer(&lines->arrays[i], line,
                    (uint64_t)(first * steps[0] + second * steps[1] + third * steps[2]));
    }
}

typedef enum { SMALLER_EXTENT, LARGER_EXTENT, ROWS_OF_BAND } extent_choice;

SHOAL_SHARED_CODE int chosen_extent_at(extent_choice choice, extent first, extent second, int64_t block) {
    const int a = extent_at(first, block), b = extent_at(second, block);
    return choice == ROWS_OF_BAND ? band_rows(a, b) : (a > b) == (choice == LARGER_EXTENT) ? a : b;
}

#endif
