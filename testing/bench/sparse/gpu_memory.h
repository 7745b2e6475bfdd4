/* Holds a preconditioner's own account of its memory against the driver's, in a build with CUDA. */
#ifndef BENCH_SPARSE_GPU_MEMORY_H
#define BENCH_SPARSE_GPU_MEMORY_H

#include "bench/measure.h"

/* Makes the preconditioner once more, untimed, and notes the most memory that the device was seen to lose.
 * The result is wrong if that is more than the report's peak_bytes explain. */
void check_peak_memory(shoal_operator a, const shoal_block_jacobi_options *options, measurement *result);

#endif
