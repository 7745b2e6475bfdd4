#ifndef SHOAL_CORE_QUEUE_H
#define SHOAL_CORE_QUEUE_H

#include "core/call.h"
#include "core/size_rules.h"

#include <stdbool.h>

/* What kernel choice and argument checks need to know about a GPU, read from it once. */
typedef struct {
    size_t shared_bytes_per_cta;
    size_t scratch_budget; /* what a blocked algorithm takes at the most, unless one block needs more */
    int64_t max_ctas_per_launch;
    int64_t few_rows; /* tiny blocks with this many rows in all take about as long as one */
    int multiprocessors;
    bool fast_fp64_mma;
    bool reads_host_memory; /* pageable memory is valid in kernels, as on Grace Hopper */
} gpu_properties;

struct shoal_queue_state {
    shoal_backend backend;
    int threads; /* host only */
    int device;  /* -1 on the host */
    void *stream;
    void *scratch_pool; /* made on first need, and keeps its memory until the queue goes */
    gpu_properties gpu;
    int kernel_architecture; /* such as 90: what the code that runs was compiled for; 0 before the first
                                launch */
    void *pointer_query;     /* a function of the driver's, or NULL */
    void *cublas;
    bool has_tried_cublas;
    bad_block unreported;         /* the next sync reports it */
    bad_block *unreported_on_gpu; /* where kernels leave one; made on first need */
};

static inline bool on_gpu(const routine_call *call) {
    return call->queue->backend == SHOAL_BACKEND_CUDA;
}

/* One of two functions, by the call's back end. A build without kernels does not have the first. */
#if SHOAL_HAS_GPU_KERNELS
#define FOR_BACKEND(call, for_cuda, for_host) (on_gpu(call) ? (for_cuda) : (for_host))
#else
#define FOR_BACKEND(call, for_cuda, for_host) (for_host)
#endif

#endif
