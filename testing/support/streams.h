/* What the suites that call the CUDA runtime share: a queue on a stream of its own, and graphs. */
#ifndef TESTING_STREAMS_H
#define TESTING_STREAMS_H

#include "support/suite.h"

#include <cuda_runtime_api.h>

#define EXPECT_CUDA(call) EXPECT((call) == cudaSuccess, "%s failed", #call)

typedef struct {
    cudaStream_t stream;
    shoal_queue queue;
} own_stream;

static inline own_stream open_stream(void) {
    own_stream own = {NULL, NULL};
    int device = 0;
    EXPECT_CUDA(cudaGetDevice(&device));
    EXPECT_CUDA(cudaStreamCreateWithFlags(&own.stream, cudaStreamNonBlocking));
    EXPECT_SUCCESS(shoal_queue_create_cuda(&own.queue, device, own.stream));
    return own;
}

static inline void close_stream(own_stream own) {
    EXPECT_SUCCESS(shoal_queue_destroy(own.queue));
    EXPECT_CUDA(cudaStreamQuery(own.stream));
    EXPECT_CUDA(cudaStreamDestroy(own.stream));
}

/* Ends the capture, runs the graph once and returns its number of nodes. */
static inline size_t run_captured(own_stream own) {
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replay = NULL;
    size_t nodes = 0;
    EXPECT_CUDA(cudaStreamEndCapture(own.stream, &graph));
    EXPECT_CUDA(cudaGraphGetNodes(graph, NULL, &nodes));
    EXPECT_CUDA(cudaGraphInstantiate(&replay, graph, 0));
    EXPECT_CUDA(cudaGraphLaunch(replay, own.stream));
    EXPECT_SUCCESS(shoal_queue_sync(own.queue));
    EXPECT_CUDA(cudaGraphExecDestroy(replay));
    EXPECT_CUDA(cudaGraphDestroy(graph));
    return nodes;
}

#endif
