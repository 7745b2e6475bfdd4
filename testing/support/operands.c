#include "support/operands.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MARGIN = 5, INTEGER_GUARD = -123456789 };

static bool is_padded(layout form) {
    return form == POINTERS_PADDED || form == STRIDED_PADDED;
}

static void fill_with_guards(scalar *entries, size_t count) {
    const uint32_t single = 0x7fa0beefU;
    const uint64_t twice = 0x7ff4deadbeef0000U;
    for (size_t byte = 0; byte < count * sizeof *entries; byte += sizeof(real))
        memcpy((char *)entries + byte, sizeof(real) == sizeof single ? (const void *)&single : &twice,
               sizeof(real));
}

static operand with_values(operand blocks) {
    blocks.margin = is_padded(blocks.form) ? MARGIN : 0;
    blocks.given =
        case_memory(packed_count(blocks.rows, blocks.columns) * (size_t)blocks.count, sizeof(scalar));
    return blocks;
}

operand matrices(layout form, int rows, int columns, int64_t count) {
    const int ld = rows + (form == POINTERS_PADDED ? 3 : form == STRIDED_PADDED ? 1 : 0);
    return with_values((operand){.form = form,
                                 .rows = rows,
                                 .columns = columns,
                                 .count = count,
                                 .ld = ld,
                                 .increment = 1,
                                 .stride = (int64_t)ld * columns + is_padded(form)});
}

operand vectors(layout form, int length, int64_t increment, int64_t count) {
    return with_values((operand){.form = form,
                                 .rows = length,
                                 .columns = 1,
                                 .count = count,
                                 .increment = increment,
                                 .stride = llabs(increment) * length + (is_padded(form) ? 3 : 0)});
}

operand interleaved_vectors(layout form, int length, int64_t count) {
    return with_values((operand){.form = form,
                                 .rows = length,
                                 .columns = 1,
                                 .count = count,
                                 .increment = count + is_padded(form),
                                 .stride = 1});
}

static size_t start_of(const operand *blocks, int64_t block) {
    const int64_t place = blocks->form == POINTERS_PADDED ? blocks->count - 1 - block : block;
    return blocks->margin + (size_t)(place * blocks->stride);
}

static size_t place_of(const operand *blocks, int64_t block, int row, int column) {
    const int64_t along = (blocks->increment < 0 ? row - (blocks->rows - 1) : row) * blocks->increment;
    return start_of(blocks, block) + (size_t)(along + (int64_t)column * blocks->ld);
}

void upload_for_batch(operand *blocks, int64_t batch) {
    if (blocks->count < batch)
        blocks->stride = 0;
    const bool is_empty = blocks->rows == 0 || blocks->columns == 0 || blocks->count == 0;
    const int64_t span = is_empty ? 0
                                  : llabs(blocks->increment) * (blocks->rows - 1) +
                                        (int64_t)(blocks->columns - 1) * blocks->ld + 1;
    blocks->image_count =
        2 * blocks->margin + (size_t)(blocks->count ? (blocks->count - 1) * blocks->stride + span : 0);
    blocks->image = case_memory(blocks->image_count, sizeof(scalar));
    fill_with_guards(blocks->image, blocks->image_count);
    const size_t width = entry_width(blocks);
    size_t next = 0;
    for (int64_t block = 0; block < blocks->count; block++)
        for (int column = 0; column < blocks->columns; column++)
            for (int row = 0; row < blocks->rows; row++)
                memcpy(entry_at(blocks, blocks->image, place_of(blocks, block, row, column)),
                       entry_at(blocks, blocks->given, next++), width);
    const size_t shift = IS_COMPLEX && is_padded(blocks->form) ? sizeof(real) : 0,
                 bytes = blocks->image_count * width;
    if (bytes == 0)
        return;
    char *shifted = case_memory(shift + bytes, 1);
    memcpy(shifted + shift, blocks->image, bytes);
    blocks->memory = (void *)((char *)case_upload(shifted, shift + bytes) + shift);
    blocks->base = entry_at(blocks, blocks->memory, blocks->margin);
    if (!uses_pointers(blocks->form))
        return;
    scalar **pointers = case_memory((size_t)batch, sizeof *pointers);
    for (int64_t block = 0; block < batch; block++)
        pointers[block] = blocks->memory + start_of(blocks, block % blocks->count);
    blocks->pointers = case_upload(pointers, (size_t)batch * sizeof *pointers);
}

void upload(operand *blocks) {
    upload_for_batch(blocks, blocks->count);
}

static void expect_image(const operand *blocks, scalar *image, const char *what) {
    const size_t width = entry_width(blocks);
    for (size_t i = 0; i < blocks->image_count; i++)
        EXPECT(memcmp(entry_at(blocks, image, i), entry_at(blocks, blocks->image, i), width) == 0,
               "%s at offset %zu was overwritten", what, i);
}

void download(operand *blocks) {
    scalar *image = case_download(blocks->memory, blocks->image_count * entry_width(blocks));
    blocks->result =
        case_memory(packed_count(blocks->rows, blocks->columns) * (size_t)blocks->count, sizeof(scalar));
    const size_t width = entry_width(blocks);
    size_t next = 0;
    for (int64_t block = 0; block < blocks->count; block++)
        for (int column = 0; column < blocks->columns; column++)
            for (int row = 0; row < blocks->rows; row++) {
                const size_t place = place_of(blocks, block, row, column);
                memcpy(entry_at(blocks, blocks->result, next++), entry_at(blocks, image, place), width);
                memcpy(entry_at(blocks, image, place), entry_at(blocks, blocks->image, place), width);
            }
    expect_image(blocks, image, "the guard");
}

void expect_unchanged(const operand *blocks) {
    expect_image(blocks, case_download(blocks->memory, blocks->image_count * entry_width(blocks)),
                 "the input");
}

void set_by_rows(const operand *blocks, int64_t block, const scalar *rows) {
    for (int row = 0; row < blocks->rows; row++)
        for (int column = 0; column < blocks->columns; column++)
            given_block(blocks, block)[packed_index(blocks->rows, row, column)] = *rows++;
}

void expect_by_rows(const operand *blocks, int64_t block, const scalar *rows) {
    for (int row = 0; row < blocks->rows; row++)
        for (int column = 0; column < blocks->columns; column++, rows++) {
            const scalar value = result_block(blocks, block)[packed_index(blocks->rows, row, column)];
            EXPECT(value == *rows, "block %" PRId64 " has %.17g at (%d, %d) instead of %.17g", block,
                   (double)value, row, column, (double)*rows);
        }
}

void fill_with(const operand *blocks, scalar value) {
    for (size_t i = 0; i < packed_count(blocks->rows, blocks->columns) * (size_t)blocks->count; i++)
        memcpy(entry_at(blocks, blocks->given, i), &value, entry_width(blocks));
}

scalar *case_copy(const scalar *entries, size_t count) {
    return memcpy(case_memory(count, sizeof *entries), entries, count * sizeof *entries);
}

static size_t stored_integers(const integers *array) {
    return (size_t)(array->ld * array->count) + 1;
}

static bool is_guard(const integers *array, size_t index) {
    return index + 1 == stored_integers(array) || (int64_t)index % array->ld >= array->length;
}

integers upload_integers(layout form, int length, int64_t count, const int *values) {
    integers array = {.length = length, .ld = length + (is_padded(form) ? 2 : 0), .count = count};
    int *image = case_memory(stored_integers(&array), sizeof *image);
    for (size_t i = 0; i < stored_integers(&array); i++)
        image[i] = !values || is_guard(&array, i) ? INTEGER_GUARD : *values++;
    array.memory = case_upload(image, stored_integers(&array) * sizeof *image);
    return array;
}

void download_integers(integers *array) {
    const int *image = case_download(array->memory, stored_integers(array) * sizeof *image);
    int *value = array->values = case_memory(stored_integers(array), sizeof *image);
    for (size_t i = 0; i < stored_integers(array); i++) {
        if (is_guard(array, i))
            EXPECT(image[i] == INTEGER_GUARD, "the integer guard at offset %zu was overwritten", i);
        else
            *value++ = image[i];
    }
}
