/* Operands for tests: packed blocks on the host, laid out in the queue's memory amid guard values.
 *
 * A guard is a signalling NaN. Reading one spoils the result, and no arithmetic can write one back. */
#ifndef TESTING_OPERANDS_H
#define TESTING_OPERANDS_H

#include "reference/scalar.h"
#include "support/suite.h"

#include <complex.h>
#include <math.h>

enum { IS_SINGLE = sizeof(real) == sizeof(float) };

/* A tight layout has no guards, so that the sanitizers see a read past its end. A padded one has a longer
 * leading dimension, gaps between blocks and an odd offset, and its pointers run backwards. Complex blocks in
 * a padded layout have only their parts' alignment. */
typedef enum { POINTERS_TIGHT, STRIDED_TIGHT, POINTERS_PADDED, STRIDED_PADDED, LAYOUT_COUNT } layout;

static inline bool uses_pointers(layout form) {
    return form == POINTERS_TIGHT || form == POINTERS_PADDED;
}

/* Cycles through the layouts, where trying all of them would be slow. */
static inline layout some_layout(int counter) {
    return (layout)(counter % LAYOUT_COUNT);
}

typedef struct {
    layout form;
    int rows, columns;
    int64_t count;          /* of blocks stored: 1 for a shared input */
    scalar *given, *result; /* packed; `result` is there after download */
    bool holds_reals;       /* in the place of scalars, both packed and in the queue's memory */

    int ld;
    int64_t increment, stride;
    scalar *base, **pointers; /* in the queue's memory after upload */

    scalar *image, *memory; /* the whole allocation, on the host and in the queue's memory */
    size_t image_count, margin;
} operand;

/* These start as zeros. */
operand matrices(layout form, int rows, int columns, int64_t count);
operand vectors(layout form, int length, int64_t increment, int64_t count);
operand interleaved_vectors(layout form, int length, int64_t count);

void upload(operand *blocks);

/* For an input. One that has a single block is shared by the batch, by stride 0 or by equal pointers. */
void upload_for_batch(operand *blocks, int64_t batch);

/* Fills `result`, and fails the test if a guard has changed. */
void download(operand *blocks);

/* Fails the test if any bit of the allocation has changed. */
void expect_unchanged(const operand *blocks);

static inline size_t entry_width(const operand *blocks) {
    return blocks->holds_reals ? sizeof(real) : sizeof(scalar);
}

static inline scalar *entry_at(const operand *blocks, scalar *entries, size_t index) {
    return (scalar *)((char *)entries + index * entry_width(blocks));
}

static inline scalar *given_block(const operand *blocks, int64_t block) {
    return entry_at(blocks, blocks->given,
                    (size_t)(blocks->count == 1 ? 0 : block) * packed_count(blocks->rows, blocks->columns));
}

static inline scalar *result_block(const operand *blocks, int64_t block) {
    return entry_at(blocks, blocks->result, (size_t)block * packed_count(blocks->rows, blocks->columns));
}

/* Sets a block from, or compares its result exactly with, a matrix written by rows. */
void set_by_rows(const operand *blocks, int64_t block, const scalar *rows);
void expect_by_rows(const operand *blocks, int64_t block, const scalar *rows);

void fill_with(const operand *blocks, scalar value);

/* A copy in case_memory. */
scalar *case_copy(const scalar *entries, size_t count);

enum { PRECISION_INDEX = 2 * IS_COMPLEX + (sizeof(real) == sizeof(double)) };

/* Where not all cases run, the precisions take the costly ones in turn. */
static inline bool takes_costly_case(int index) {
    return runs_all_cases() || index % 4 == PRECISION_INDEX;
}

static inline bool is_finite(scalar value) {
    return isfinite(creal(value)) && isfinite(cimag(value));
}

/* Pivots or info: `length` ints for each block, `ld` apart, with guards between. */
typedef struct {
    int length;
    int64_t ld, count;
    int *values; /* packed, on the host */
    int *memory;
} integers;

/* `values` may be NULL for an output, which then starts as guards. */
integers upload_integers(layout form, int length, int64_t count, const int *values);
void download_integers(integers *array);

static inline int *integers_of(const integers *array, int64_t block) {
    return array->values + block * array->length;
}

#endif
