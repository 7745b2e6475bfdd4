/* The least that any call on a GPU can cost. */
#ifndef BENCH_GPU_EMPTY_H
#define BENCH_GPU_EMPTY_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A bench_step, on the default stream. */
bool gpu_launch_empty_kernel(void *unused);

#ifdef __cplusplus
}
#endif

#endif
