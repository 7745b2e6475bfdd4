/* A _vbatched call on the blocks of several fixed-size workloads, shuffled together. */
#ifndef BENCH_MIX_H
#define BENCH_MIX_H

#include "workload.h"

#define mix_create PER_PRECISION(mix_create)
#define mix_free PER_PRECISION(mix_free)
#define mix_restore PER_PRECISION(mix_restore)
#define mix_error PER_PRECISION(mix_error)
#define mix_run PER_PRECISION(mix_run)
#define mix_run_parts PER_PRECISION(mix_run_parts)

typedef struct {
    const machine *bench;
    bench_case whole;
    int part_count;
    workload parts[MAX_MIX_PARTS];
    void *sizes, *ones, *pointers[ARRAY_C + 1]; /* in the queue's memory */
    int *part_of;                               /* on the host, for each place in the batch */
    batch_array pivots, tau, info; /* flat, in the order of the batch; all zeros where there are none */
} mixed_workload;

/* mix_free must follow, even after a failure. */
bool mix_create(mixed_workload *mix, const machine *bench, const bench_case *which);
void mix_free(mixed_workload *mix);

/* Steps for median_time. mix_run_parts makes a fixed-size call for each size instead of the one call. */
bool mix_restore(void *context);
bool mix_run(void *context);
bool mix_run_parts(void *context);

/* The worst workload_error over the parts, after mix_run. */
double mix_error(mixed_workload *mix);

#endif
