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

typedef enum { SMALLER_EXTENT, LARGER_EXTENT } extent_choice;

SHOAL_SHARED_CODE int chosen_extent_at(extent_choice choice, extent first, extent second, int64_t block) {
    const int a = extent_at(first, block), b = extent_at(second, block);
    return (a > b) == (choice == LARGER_EXTENT) ? a : b;
}

#endif
