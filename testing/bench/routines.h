/* What the benchmark can time. */
#ifndef BENCH_ROUTINES_H
#define BENCH_ROUTINES_H

#include <shoal/shoal.h>

#include <stdbool.h>

typedef enum { GEMM, TRSV, GETRF, GETRS, GEQRF, GTSV } routine_family;

typedef struct {
    const char *name; /* a suffix marks a variant of the family's plain case */
    routine_family family;
    bool is_default, is_interleaved;
    shoal_trans trans;
    shoal_gtsv_method method;
} bench_routine;

enum { ROUTINE_COUNT = 13 };
extern const bench_routine bench_routines[ROUTINE_COUNT];

typedef struct {
    const bench_routine *routine;
    int n;
    int64_t batch;
} bench_case;

enum { MAX_STANDARD_CASES = 32 };

/* Writes the routine's standard cases and returns their number. */
int standard_cases(const bench_routine *routine, bench_case cases[MAX_STANDARD_CASES]);

/* The batch that is standard for a size: one that streams through memory, or 500 for large dense blocks. */
int64_t standard_batch(const bench_routine *routine, int n);

/* The least that one block needs, pointers and pivots included. */
double least_bytes(const bench_routine *routine, int n, size_t element_size);
double least_flops(const bench_routine *routine, int n);

#endif
