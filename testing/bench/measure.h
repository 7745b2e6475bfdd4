/* Measuring one case, in any precision. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "machine.h"
#include "routines.h"

typedef struct {
    const char *failure; /* why the case could not run, or NULL */
    double time_us, bytes, flops;
    double peer_us; /* NaN where the vendor has no such call */
    const char *peer;
    double fixed_us; /* for a mix, a fixed-size call for each of its sizes; else 0 */
    double error_ratio;
    bool is_right;
} measurement;

typedef struct {
    const char *letter;
    measurement (*measure)(const machine *bench, const bench_case *which);
    /* The rate of the vendor's GEMM on large matrices, in flops per microsecond, or NaN. */
    double (*gemm_rate)(const machine *bench);
    bool (*print_accuracy_table)(const machine *bench, int n);
} bench_precision;

extern const bench_precision s_precision, d_precision, c_precision, z_precision;

#endif
