/* What the benchmark can time: the routines' variants, and the sizes and batches that are standard. */
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include "routines/list.h"

enum { MAX_VARIANTS = 512 };

/* Those of all routines, once list_variants has run. */
extern bench_variant bench_variants[MAX_VARIANTS];
extern int variant_count;
void list_variants(void);

/* For a mix, n is the largest size. */
typedef struct {
    const bench_variant *variant;
    int n;
    int64_t batch;
} bench_case;

/* The size of a variant that does not follow --sizes, else 0. */
int own_size(const bench_variant *variant);

enum { MAX_STANDARD_CASES = 48, MAX_MIX_PARTS = 32 };

/* These two write cases and return their number. The parts of a mix are plain cases that add up to its batch.
 */
int standard_cases(const bench_variant *variant, bench_case cases[MAX_STANDARD_CASES]);
int parts_of_mix(const bench_case *mix, bench_case parts[MAX_MIX_PARTS]);

/* The batch that is standard for a size: one that streams through memory, or 500 for large dense blocks.
 * Eigenvalues and singular values get 2^22 entries. */
int64_t standard_batch(const bench_variant *variant, int n);

#endif
