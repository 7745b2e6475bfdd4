/* The host's loop over a batch for the dense and tridiagonal routines. Small blocks of one shape go in
 * groups, a block to each lane of the vector registers. The others go one by one. */
#ifndef SHOAL_HOST_GROUPS_H
#define SHOAL_HOST_GROUPS_H

#include "host/level.h"
#include "host/loop.h"

enum { MAX_LANES = 16 };

/* The blocks share their sizes and leading dimensions. Spare lanes repeat the last block, so a kernel needs
 * no tail: they write the same results again. */
typedef struct {
    int64_t blocks[MAX_LANES];
    int count;
    int64_t ahead; /* each block's number plus this is a block worth prefetching */
} block_group;

/* Bit i stands for lane i. */
typedef unsigned lane_set;

typedef struct {
    int lanes;
    /* For a group of blocks like this one, or 0 if they are better taken one by one. */
    size_t (*scratch_bytes)(const void *problem, int64_t block);
    /* Returns the lanes whose own data needs the careful path, and has written nothing if there are any. */
    lane_set (*solve)(const void *problem, const block_group *group, void *scratch);
} lane_kernel;

/* What the algorithm for a single block works with. */
typedef struct {
    host_level level;
    void *scratch; /* the calling thread's own */
} host_tools;

typedef struct {
    void (*solve)(const void *problem, int64_t block, const host_tools *tools);
    const lane_kernel *in_lanes[LEVEL_COUNT]; /* or NULLs */
    const void *problem;
    int64_t batch;
    double operations_per_block;
    size_t scratch_bytes; /* for `solve` */
} host_routine;

/* As shoal_host_run_valid. With fixed sizes, the path that a block takes depends on nothing but the block. */
shoal_status shoal_host_run_routine(const routine_call *call, const size_rules *rules,
                                    const host_routine *routine);

/* The same after `first`, unless that is NULL. */
shoal_status shoal_host_run_routine_after(const routine_call *call, const first_pass *first,
                                          const size_rules *rules, const host_routine *routine);

#endif
