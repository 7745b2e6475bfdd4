/* shoal-bench --call-cost: a call on one block, beside the launch of an empty kernel. */
#ifndef BENCH_CALL_COST_H
#define BENCH_CALL_COST_H

#include "measure.h"
#include "workload.h"

#define time_single_calls PER_PRECISION(time_single_calls)

/* Calls the routine on each block of the workload in turn, so that no call meets an earlier one's output.
 * Sets the result's time_us and `single`, unless a step fails. */
void time_single_calls(workload *work, measurement *result);

#endif
