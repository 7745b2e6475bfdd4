#ifndef SHOAL_CORE_QUEUE_H
#define SHOAL_CORE_QUEUE_H

#include "core/call.h"
#include "core/size_rules.h"

#include <stdbool.h>

/* A kernel for FP64 tensor cores may take this much without asking. Every card with fast ones allows it. */
enum { SHARED_BYTES_FOR_MMA = 100 * 1024 };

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

/* What only the files that call CUDA use. They make what the pointers name on first need. */
typedef struct {
    int driver_device, driver_version;
    int kernel_architecture; /* such as 90: what the code that runs was compiled for; 0 before the first
                                launch */
    bool has_pools;
    void *primary_context;
    struct gpu_context *context;
    void *scratch_pool; /* keeps its memory until the queue goes */
    struct scratch_piece *pieces;
    struct held_memory *slot;   /* where kernels leave a bad block */
    uint64_t capture_with_slot; /* the last one whose graph was given a share in it */
    struct cublas_handle *cublas;
    bool has_tried_cublas;
} cuda_state;

struct shoal_queue_state {
    shoal_backend backend;
    int threads; /* host only */
    int device;  /* -1 on the host */
    void *stream;
    gpu_properties gpu;
    cuda_state cuda;
    bad_block unreported; /* the next sync reports it */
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
