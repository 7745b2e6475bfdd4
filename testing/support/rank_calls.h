/* What the suites of determinants and of rank-revealing QR share. */
#ifndef TESTING_RANK_CALLS_H
#define TESTING_RANK_CALLS_H

#include "reference/rank_ratios.h"
#include "support/mixed.h"
#include "support/qr_checks.h"

#include <string.h>

/* An uploaded operand among the arguments of each form. */
#define BY_POINTERS(blocks) (void *)(blocks).pointers, (blocks).ld
#define BY_STRIDE(blocks) (blocks).base, (blocks).ld, (blocks).stride
#define MIXED(blocks) (void *)(blocks)->pointers, (blocks)->ld

/* An output with an entry for each block. Its bytes start as this, which no test expects of a result. */
enum { UNWRITTEN = 0x7b };

static inline void *upload_results(int64_t count, size_t size) {
    return case_upload(memset(case_memory((size_t)count, size), UNWRITTEN, (size_t)count * size),
                       (size_t)count * size);
}

static inline bool is_unwritten(const void *result, size_t size) {
    return memcmp(result, memset(case_memory(1, size), UNWRITTEN, size), size) == 0;
}

#define DOWNLOADED(results, count) case_download(results, (size_t)(count) * sizeof *(results))

/* Sizes up to `largest` that include 0 and that, most of them small, under a bound that may be loose. */
static inline sizes *draw_sizes(int largest, int bound) {
    sizes *list = case_memory(1, sizeof *list);
    for (int i = 0; i < BATCH; i++)
        list->of[i] = i == 0   ? 0
                      : i == 1 ? largest
                               : random_below(&test_random, (i % 4 ? shorter_side(largest, 9) : largest) + 1);
    list->bound = bound;
    return upload_sizes(list);
}

/* Gives three blocks, from the second on, an entry that is not finite. */
static inline void spoil_three_blocks(const operand *a) {
    const size_t count = packed_count(a->rows, a->columns);
    given_block(a, 1)[0] = NAN, given_block(a, 2)[count - 1] = INFINITY;
    given_block(a, 3)[count / 2] = IS_COMPLEX ? make_scalar(1, NAN) : -INFINITY;
}

/* Near the largest number, and among the subnormal ones. */
#define HUGE_SCALE (REAL_LIMIT(MAX) / 4)
#define TINY_SCALE (REAL_LIMIT(MIN) / 256)

static inline void scale_block(const operand *a, int64_t block, real factor) {
    for (size_t i = 0; i < packed_count(a->rows, a->columns); i++)
        given_block(a, block)[i] *= factor;
}

#endif
