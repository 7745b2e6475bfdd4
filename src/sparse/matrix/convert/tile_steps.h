/* The steps of tiles.c. A strip is one column of a band. */
#ifndef SHOAL_SPARSE_MATRIX_CONVERT_TILE_STEPS_H
#define SHOAL_SPARSE_MATRIX_CONVERT_TILE_STEPS_H

#include "sparse/matrix/convert/entry_list.h"
#include "sparse/matrix/padded.h"
#include "sparse/steps.h"

typedef struct {
    entry_list entries, strips;
    tiled_view tiled;
    const int *place_of_row;
    int fewest_entries, fewest_strips; /* that make a strip, and a band, worth tiles */
    int64_t most_strips;
    int *band_of_entry;
    int *population; /* of each strip, and later its index among the tiles' columns, or PADDING */
    int *rank;       /* whether each strip is dense, and then how many dense ones precede it */
    int *band_start, *column, *origin, *is_left_over;
} tiling;

STEP_CODE void find_band_at(const tiling *tile, int64_t i) {
    tile->band_of_entry[i] = tile->place_of_row[tile->entries.row[i]] / tile->tiled.height;
}

STEP_CODE void count_in_strip_at(const tiling *tile, int64_t i) {
    const int strip = tile->strips.entry_of_pair[i];
    if (atomic_add(&tile->population[strip], 1) + 1 == tile->fewest_entries)
        tile->rank[strip] = 1;
}

STEP_CODE int dense_strips_in(const tiling *tile, int64_t band) {
    const int count = tile->rank[tile->strips.start[band + 1]] - tile->rank[tile->strips.start[band]];
    return count < tile->fewest_strips || count > tile->most_strips ? 0 : count;
}

STEP_CODE void count_tiles_at(const tiling *tile, int64_t band) {
    tile->band_start[band] = (int)(((int64_t)dense_strips_in(tile, band) + TILE_WIDTH - 1) / TILE_WIDTH);
}

/* A band's last strip also names the columns of the padding after it. */
STEP_CODE void place_strip_at(const tiling *tile, int64_t strip) {
    const int band = tile->strips.row[strip], count = dense_strips_in(tile, band);
    tile->population[strip] = PADDING;
    if (count == 0 || tile->rank[strip + 1] == tile->rank[strip])
        return;
    const int own = tile->rank[strip] - tile->rank[tile->strips.start[band]];
    int k = tile->population[strip] = tile->band_start[band] * TILE_WIDTH + own;
    do
        tile->column[k++] = tile->strips.column[strip];
    while (own + 1 == count && k % TILE_WIDTH);
}

STEP_CODE void place_in_tile_at(const tiling *tile, int64_t i) {
    const int k = tile->population[tile->strips.entry_of_pair[i]];
    const int position = tile->place_of_row[tile->entries.row[i]] % tile->tiled.height;
    tile->is_left_over[i] = k == PADDING;
    if (k != PADDING)
        tile->origin[slot_in_tile(&tile->tiled, k / TILE_WIDTH, position, k % TILE_WIDTH)] =
            tile->entries.origin[i];
}

DEFINE_STEP(find_band, tiling)
DEFINE_STEP(count_in_strip, tiling)
DEFINE_STEP(count_tiles, tiling)
DEFINE_STEP(place_strip, tiling)
DEFINE_STEP(place_in_tile, tiling)

#endif
