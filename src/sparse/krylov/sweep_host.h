/* A solver's sweep on the host. Its parts do not depend on the threads, so neither do its sums. */
#ifndef SHOAL_SPARSE_KRYLOV_SWEEP_HOST_H
#define SHOAL_SPARSE_KRYLOV_SWEEP_HOST_H

#include "sparse/host_runs.h"
#include "sparse/krylov/state.h"

static inline int64_t part_length(const sweep_problem *sweep) {
    enum { SHORTEST_PART = 2048 };
    const int64_t length = runs_of(sweep->n, MAX_SWEEP_PARTS);
    return length > SHORTEST_PART ? length : SHORTEST_PART;
}

__attribute__((noinline, unused)) static sweeper sweeper_on_host(const krylov_state *state) {
    return sweeper_for(state);
}

/* Inlined, this gives each sweep a loop of its own. */
__attribute__((always_inline)) static inline void sweep_part(const sweep_problem *problem, int64_t part,
                                                             void (*element)(const sweep_problem *, sweeper *,
                                                                             int64_t)) {
    const sweep_problem sweep = *problem;
    const sweeper first = sweeper_on_host(sweep.state);
    sweeper own = first; /* a copy, which can stay in registers */
    const int64_t length = part_length(&sweep), end = end_of_run(part, length, sweep.n);
    for (int64_t i = part * length; i < end; i++)
        element(&sweep, &own, i);
    memcpy(sweep.partial_sums + part * MAX_SUMS, own.sums, sizeof own.sums);
}

__attribute__((noinline, unused)) static shoal_status
sweep_on_host(const routine_call *call, const sweep_problem *sweep, block_solver part_of_sweep, int when,
              int sum_count, void (*finish)(const sweep_problem *, const double *)) {
    if (when == UNLESS_HALTED && sweep->state->halted)
        return SHOAL_SUCCESS;
    const int64_t length = part_length(sweep), parts = runs_of(sweep->n, length);
    const shoal_status status =
        for_each_run(call, part_of_sweep, sweep, parts, (double)length * (2 + sweep->count));
    double sums[MAX_SUMS] = {0};
    for (int64_t part = 0; part < parts; part++)
        for (int i = 0; i < sum_count; i++)
            sums[i] += sweep->partial_sums[part * MAX_SUMS + i];
    finish(sweep, sums);
    return status;
}

#endif
