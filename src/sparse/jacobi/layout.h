/* Where a block-Jacobi preconditioner keeps its inverses: column-major, one after another.
 *
 * Uniform blocks in full precision need no tables. Otherwise each row has a 16-bit tag, and each slice of 32
 * rows knows where the first block that starts in or after it is. That takes 2.5 bytes a row, and lets a warp
 * find its rows' blocks with one round of loads. Blocks above 128 need another byte for each tag. */
#ifndef SHOAL_SPARSE_JACOBI_LAYOUT_H
#define SHOAL_SPARSE_JACOBI_LAYOUT_H

#include "core/operand.h"

#include <shoal/block_jacobi.h>

typedef enum { STORED_IN_FULL, STORED_AS_FLOAT, STORED_AS_BFLOAT16 } storage_format;

enum { SLICE_ROWS = 32, LARGEST_WITH_SHORT_TAGS = 128 };

typedef struct {
    char *address;       /* not an offset, so that a captured graph survives a move of the storage */
    int64_t first_entry; /* counts the entries of all earlier blocks */
} slice;

typedef struct {
    int n, count, largest;
    int *starts; /* count + 1 rows; NULL if all blocks but the last have `largest` rows */
    void *storage;
    uint16_t *tags;    /* NULL with the slices */
    uint8_t *tag_tops; /* their bits above those 16, or NULL */
    slice *slices;
    int real_bytes, parts; /* of an element in full precision */
} inverse_layout;

typedef struct {
    int position; /* of the row in its block */
    int size;
    storage_format format;
} row_tag;

SHOAL_SHARED_CODE int pack_tag(int position, int size, storage_format format) {
    return (position & 127) | ((size - 1) & 127) << 7 | (int)format << 14 | position >> 7 << 16 |
           (size - 1) >> 7 << 18;
}

SHOAL_SHARED_CODE row_tag tag_of(const inverse_layout *layout, int row) {
    const int bits = layout->tags[row], top = layout->tag_tops ? layout->tag_tops[row] : 0;
    const row_tag tag = {(bits & 127) | (top & 3) << 7, ((bits >> 7 & 127) | top >> 2 << 7) + 1,
                         (storage_format)(bits >> 14)};
    return tag;
}

/* What set-up found out about a block, in a byte. */
SHOAL_SHARED_CODE uint8_t pack_verdict(shoal_block_state state, storage_format format) {
    return (uint8_t)((int)state | (int)format << 2);
}

SHOAL_SHARED_CODE shoal_block_state state_in(uint8_t verdict) {
    return (shoal_block_state)(verdict & 3);
}

SHOAL_SHARED_CODE storage_format format_in(uint8_t verdict) {
    return (storage_format)(verdict >> 2);
}

/* All zero before set-up. The first bad block is counted from the end, so that a maximum finds it. */
typedef struct {
    int in_state[4]; /* regular blocks are not counted */
    int first_bad_from_end;
} block_tally;

SHOAL_SHARED_CODE int bytes_per_real(const inverse_layout *layout, storage_format format) {
    return format == STORED_IN_FULL ? layout->real_bytes : format == STORED_AS_FLOAT ? 4 : 2;
}

/* Padded, so that the next block is aligned in any format. */
SHOAL_SHARED_CODE int stored_bytes(const inverse_layout *layout, int size, storage_format format) {
    return (size * size * layout->parts * bytes_per_real(layout, format) + layout->real_bytes - 1) &
           -layout->real_bytes;
}

/* Block `count` starts at n. */
SHOAL_SHARED_CODE int first_row_of(const inverse_layout *layout, int block) {
    return layout->starts          ? layout->starts[block]
           : block < layout->count ? block * layout->largest
                                   : layout->n;
}

/* The place of a block that starts at `first_row`. */
SHOAL_SHARED_CODE slice place_of(const inverse_layout *layout, int first_row) {
    if (!layout->tags) {
        const int64_t entries = (int64_t)first_row * layout->largest;
        const slice place = {(char *)layout->storage + entries * layout->parts * layout->real_bytes, entries};
        return place;
    }
    slice place = layout->slices[first_row / SLICE_ROWS];
    for (int row = first_row - first_row % SLICE_ROWS; row < first_row;) {
        const row_tag tag = tag_of(layout, row);
        if (tag.position == 0) {
            place.address += stored_bytes(layout, tag.size, tag.format);
            place.first_entry += (int64_t)tag.size * tag.size;
        }
        row += tag.size - tag.position;
    }
    return place;
}

#endif
