/* The formats that have tiles. The host says which rows form a band, and the rest is done in the queue's
 * memory. */
#include "sparse/matrix/convert/formats.h"
#include "sparse/matrix/convert/ordering.h"
#include "sparse/matrix/convert/tile_steps.h"

#include <math.h>
#include <stdlib.h>

/* A row's place is below twice its number. */
enum { MOST_TILED_ROWS = INT_MAX / 2 - TALLEST_BAND };

static int *room_for_places(const conversion *job) {
    if (job->entries.rows > MOST_TILED_ROWS)
        BUILD(job->build, shoal_fail, SHOAL_ERROR_NOT_SUPPORTED,
              "the matrix has %d rows, but tiles take at most %d", job->entries.rows, MOST_TILED_ROWS);
    return shoal_build_on_host(job->build, job->entries.rows, sizeof(int));
}

static int *upload(builder *build, const int *numbers, int64_t count) {
    int *copy = shoal_build_array(build, count, sizeof(int));
    BUILD(build, shoal_transfer, copy, numbers, (size_t)count * sizeof(int));
    return copy;
}

/* Frees `place_of_row`, which is in host memory. */
static void upload_bands(const conversion *job, int *place_of_row, tiling *tile) {
    builder *build = job->build;
    const int64_t places = (int64_t)tile->tiled.bands * tile->tiled.height;
    int *row_of_place = shoal_build_on_host(build, places, sizeof(int));
    for (int64_t place = 0; row_of_place && place < places; place++)
        row_of_place[place] = PADDING;
    for (int row = 0; row_of_place && place_of_row && row < job->entries.rows; row++)
        row_of_place[place_of_row[row]] = row;
    tile->place_of_row = upload(build, place_of_row, job->entries.rows);
    tile->tiled.row = shoal_keep_array(build, upload(build, row_of_place, places));
    free(row_of_place);
    free(place_of_row);
}

/* Returns the number of tiles. */
static int64_t choose_strips(const conversion *job, tiling *tile) {
    builder *build = job->build;
    const int count = job->entries.count, bands = tile->tiled.bands;
    tile->band_of_entry = shoal_build_array(build, count, sizeof(int));
    BUILD(build, find_band, count, tile);
    const pair_list pairs = {bands, job->entries.columns, count, tile->band_of_entry,
                             .column = job->entries.column};
    tile->strips = shoal_group_pairs(build, &pairs, NUMBERS_PAIRS);
    shoal_drop_array(build, tile->band_of_entry);
    tile->population = shoal_build_ints(build, tile->strips.count, 0);
    tile->rank = shoal_build_ints(build, tile->strips.count + 1, 0);
    BUILD(build, count_in_strip, count, tile);
    shoal_add_up(build, tile->rank, tile->strips.count);
    tile->band_start = shoal_keep_array(build, shoal_build_array(build, (int64_t)bands + 1, sizeof(int)));
    BUILD(build, count_tiles, bands, tile);
    const int64_t tiles = shoal_add_up(build, tile->band_start, bands);
    if (tiles > MOST_INDEXED / TILE_WIDTH)
        BUILD(build, shoal_fail, SHOAL_ERROR_NOT_SUPPORTED, "the matrix would need more than %d tiles",
              MOST_INDEXED / TILE_WIDTH);
    return tiles;
}

static void make_tiles(const conversion *job, tiling *tile) {
    builder *build = job->build;
    sparse_matrix *made = job->made;
    tiled_view *view = &tile->tiled;
    tile->entries = job->entries;
    const int64_t columns = choose_strips(job, tile) * TILE_WIDTH;
    tile->origin = shoal_make_slots(job, columns * view->height, &made->padded_values);
    tile->column = shoal_keep_array(build, shoal_build_array(build, columns, sizeof(int)));
    tile->is_left_over = shoal_build_array(build, job->entries.count + 1, sizeof(int));
    BUILD(build, place_strip, tile->strips.count, tile);
    BUILD(build, place_in_tile, job->entries.count, tile);
    if (job->options.storage)
        made->scales = shoal_keep_array(
            build, shoal_build_array(build, (int64_t)view->bands * view->height, real_bytes_of(&made->base)));
    view->columns = job->entries.columns;
    view->band_start = tile->band_start, view->column = tile->column;
    view->values = made->padded_values.values, view->storage = job->options.storage,
    view->scales = made->scales;
    made->tiled = *view;
}

/* A row of tall blocks is cut into equal bands. */
void shoal_make_short_bsr(const conversion *job) {
    const int side = job->options.block_size, bands = (side - 1) / TALLEST_BAND + 1,
              height = (side - 1) / bands + 1;
    tiling tile = {.tiled = {.bands = job->entries.rows / side * bands, .height = height},
                   .fewest_entries = 1,
                   .most_strips = INT_MAX};
    int *place_of_row = room_for_places(job);
    for (int row = 0; place_of_row && row < job->entries.rows; row++)
        place_of_row[row] = row / side * bands * height + row % side;
    upload_bands(job, place_of_row, &tile);
    make_tiles(job, &tile);
}

/* One warp takes a whole band, so one that is far wider than the others is better left to CSR. */
static int64_t widest_band(const entry_list *entries) {
    enum { ALWAYS_SHORT = 1024, TIMES_THE_MEAN = 16 };
    const int64_t usual = entries->rows ? (int64_t)entries->count * TIMES_THE_MEAN / entries->rows : 0;
    return usual > ALWAYS_SHORT ? usual : ALWAYS_SHORT;
}

void shoal_make_split(const conversion *job) {
    builder *build = job->build;
    tiling tile = {.tiled.height = TALLEST_BAND,
                   .fewest_entries = (int)ceil(job->options.density * TALLEST_BAND),
                   .fewest_strips = TILE_WIDTH / 2,
                   .most_strips = widest_band(&job->entries)};
    int *place_of_row = room_for_places(job);
    tile.tiled.bands = shoal_order_rows(build, &job->entries, place_of_row);
    upload_bands(job, place_of_row, &tile);
    make_tiles(job, &tile);
    const entry_list rest = shoal_choose_entries(build, &job->entries, tile.is_left_over);
    shoal_make_csr(job, &rest);
}
