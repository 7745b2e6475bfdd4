/* The host back end's loop over a batch. */
#ifndef SHOAL_HOST_LOOP_H
#define SHOAL_HOST_LOOP_H

#include "core/call.h"
#include "core/size_rules.h"

/* Solves one block. `scratch` is the calling thread's own. */
typedef void (*block_solver)(const void *problem, int64_t block, void *scratch);

typedef struct {
    block_solver solve;
    const void *problem;
    int64_t batch;
    double operations_per_block; /* roughly: it decides whether threads are worth waking */
    size_t scratch_bytes;
} host_work;

/* Scratch follows the sizes that occur, since the caller's bound may be far above them. */
static inline size_t largest_valid(extent size, int64_t batch) {
    int largest = size.each ? 0 : size.bound;
    for (int64_t block = 0; size.each && block < batch; block++)
        if (size.each[block] > largest && size.each[block] <= size.bound)
            largest = size.each[block];
    return (size_t)largest;
}

/* Runs every block on the queue's threads. It fails, before any block has run, only for want of scratch. */
shoal_status shoal_host_run(const routine_call *call, const host_work *work);

/* Its two halves, for a caller that must know how many threads the work is worth. */
int shoal_host_threads(const routine_call *call, int64_t batch, double operations_per_block);
shoal_status shoal_host_run_on(const routine_call *call, int threads, const host_work *work);

/* An earlier pass over the batch. It runs once the later one has its scratch, so that a call which cannot
 * have that has written nothing. */
typedef struct {
    shoal_status (*run)(const routine_call *call, const void *problem, const size_rules *rules);
    const void *problem;
    const size_rules *rules;
} first_pass;

/* shoal_host_run_on, after `first` unless that is NULL. */
shoal_status shoal_host_run_after(const routine_call *call, const first_pass *first, int threads,
                                  const host_work *work);

/* Keeps the first bad block that any thread reports. */
void shoal_host_report(bad_block *report, bad_block bad);

/* Judges a block of a call with variable sizes. The first bad one goes into `report`. */
bool shoal_host_block_has_work(const size_rules *rules, int64_t block, bad_block *report);

/* shoal_host_run for a call that may have variable sizes, which `rules` is NULL without. `solve` then sees
 * only the blocks that are valid and have work; if it is NULL, they are only judged. */
shoal_status shoal_host_run_valid(const routine_call *call, const size_rules *rules, const host_work *work);

#endif
