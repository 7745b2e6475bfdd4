/* The operands of one benchmark case, in one precision, and Shoal's call on them. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "batch_array.h"
#include "machine.h"
#include "reference/scalar.h"
#include "routines.h"

#define workload_create PER_PRECISION(workload_create)
#define workload_bytes PER_PRECISION(workload_bytes)
#define workload_free PER_PRECISION(workload_free)
#define workload_restore PER_PRECISION(workload_restore)
#define workload_run PER_PRECISION(workload_run)
#define workload_error PER_PRECISION(workload_error)
#define call_reads PER_PRECISION(call_reads)
#define call_writes PER_PRECISION(call_writes)
#define host_peer PER_PRECISION(host_peer)
#define gpu_peer PER_PRECISION(gpu_peer)

/* A, B and C are those of the routine, with gemv's x in B's place and any other output in C's. A tridiagonal
 * matrix is B, A and UPPER. A tau that is an input is in B's place. geinv has pivots only for its peers. */
typedef enum { ARRAY_A, ARRAY_B, ARRAY_C, ARRAY_UPPER, ARRAY_PIVOTS, ARRAY_INFO, ARRAY_COUNT } array_role;

typedef struct {
    const machine *bench;
    const bench_routine *routine;
    int n;
    int64_t batch;
    batch_array arrays[ARRAY_COUNT]; /* those that the routine lacks are all zeros */
    scalar *unfactored;              /* for getrs: the pool of A before LAPACK factored it */
    void *peer_workspace;            /* in the queue's memory */
    bool is_filled;
} workload;

/* The memory that a case's arrays take. */
double workload_bytes(const bench_case *which);

/* workload_free must follow, even after a failure. */
bool workload_create(workload *work, const machine *bench, const bench_case *which);
void workload_free(workload *work);

/* What Shoal's call does with an array, if the routine has it. */
bool call_reads(routine_family family, array_role role);
bool call_writes(routine_family family, array_role role);

/* Steps for median_time, with the workload as context. */
bool workload_restore(void *context);
bool workload_run(void *context);

/* The worst residual ratio of the last run, over blocks spread from the first to the last. */
double workload_error(workload *work);

/* One way to do the same work with the vendor's library. */
typedef struct {
    const char *name; /* NULL where there is no such form */
    bench_step run;
} peer_form;

enum { PEER_FORMS = 2 };

peer_form host_peer(const workload *work, int form);
peer_form gpu_peer(const workload *work, int form);

static inline void *data_of(const workload *work, array_role role) {
    return work->arrays[role].data;
}

static inline void *pointers_of(const workload *work, array_role role) {
    return work->arrays[role].pointers;
}

#endif
