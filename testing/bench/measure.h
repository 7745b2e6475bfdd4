/* Measuring one case, in any precision. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "cases.h"
#include "machine.h"
#include "sparse/cases.h"
#include "sparse/problem.h"

typedef enum {
    TIME_ALONE,       /* by the processor's clock, and beside the vendor. The others take no mix. */
    TIME_WITH_SYNC,   /* by the wall clock */
    TIME_WITH_COPIES, /* likewise, from and to pinned memory */
    TIME_EACH_BLOCK   /* with a call for each block; time_us is the host's time in one call */
} timing_method;

/* Few enough for the driver's queue of launches. Once that is full, a call waits for the GPU. */
enum { SINGLE_CALLS = 500 };

typedef struct {
    const char *failure; /* why the case could not run, or NULL */
    bool is_refused;     /* rightly so: a format that does not suit the matrix */
    double time_us, bytes, flops;
    double peer_us; /* NaN where the vendor has no such call */
    const char *peer;
    /* For a mix, a fixed-size call for each of its sizes. For a block-Jacobi set-up, cuBLAS's part of the
     * peer. Else 0. */
    double fixed_us;
    struct {
        double synced_us, empty_us, empty_synced_us;
    } single; /* for TIME_EACH_BLOCK: a call with a sync, and on a GPU an empty kernel without and with one */
    double error_ratio;
    bool is_right;
    int64_t blocks;  /* of a sparse case, which has no batch of the user's choosing */
    char notes[200]; /* for the end of the table's row */
} measurement;

/* For the files that have a precision. */
#define REAL_FLOPS_PER_FLOP (IS_COMPLEX ? 4 : 1)

/* In report.c. */
__attribute__((format(printf, 2, 3))) void add_note(measurement *result, const char *format, ...);

typedef struct {
    const char *letter;
    measurement (*measure)(const machine *bench, const bench_case *which, timing_method method);
    measurement (*measure_sparse)(sparse_problem *problem, const sparse_case *which);
    /* The rate of the vendor's GEMM on large matrices, in flops per microsecond, or NaN. */
    double (*gemm_rate)(const machine *bench);
    bool (*print_accuracy_table)(const machine *bench, int n);
} bench_precision;

extern const bench_precision s_precision, d_precision, c_precision, z_precision;

#endif
