/* A call whose operands start and end in pinned host memory, in a build with CUDA. */
#ifndef BENCH_STAGING_H
#define BENCH_STAGING_H

#include "workload.h"

#define time_with_copies PER_PRECISION(time_with_copies)

/* The median wall time to copy the inputs in, run, copy the outputs back and wait, or NaN. The arrays of
 * pointers stay on the GPU. It leaves in the workload only what reached the host, for workload_error. */
double time_with_copies(workload *work);

#endif
