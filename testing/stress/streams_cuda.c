#include "stress/streams.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT_CUDA(call) expect_cuda(__LINE__, #call, call)

const bool has_streams = true;

static void expect_cuda(int line, const char *call, cudaError_t error) {
    if (error)
        fail_case(__FILE__, line, "%s: %s", call, cudaGetErrorString(error));
}

shoal_status open_stream_queue(shoal_queue *queue) {
    int device = 0;
    cudaStream_t stream = NULL;
    cudaError_t error = cudaGetDevice(&device);
    if (!error)
        error = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    if (error) {
        fprintf(stderr, "no stream: %s\n", cudaGetErrorString(error));
        exit(EXIT_FAILURE);
    }
    return shoal_queue_create_cuda(queue, device, stream);
}

static cudaStream_t stream_of(shoal_queue queue) {
    void *stream = NULL;
    shoal_queue_get_stream(queue, &stream);
    return stream;
}

shoal_status close_stream_queue(shoal_queue queue) {
    cudaStream_t stream = stream_of(queue);
    const shoal_status status = shoal_queue_destroy(queue);
    cudaStreamDestroy(stream);
    return status;
}

/* A global capture would forbid the other threads to wait for their own streams. This mode still refuses
 * every unsafe call that the routine itself could make. */
static cudaGraphExec_t capture(prepared_case prepared, shoal_queue queue) {
    cudaGraph_t graph = NULL;
    cudaGraphExec_t instance = NULL;
    EXPECT_CUDA(cudaStreamBeginCapture(stream_of(queue), cudaStreamCaptureModeThreadLocal));
    const shoal_status status = prepared.enqueue(prepared.call, queue);
    const cudaError_t end_of_capture = cudaStreamEndCapture(stream_of(queue), &graph);
    EXPECT_SUCCESS(status);
    EXPECT_CUDA(end_of_capture);
    EXPECT_CUDA(cudaGraphInstantiate(&instance, graph, 0));
    EXPECT_CUDA(cudaGraphDestroy(graph));
    return instance;
}

void run_in_graph(prepared_case prepared, shoal_queue queue) {
    cudaGraphExec_t instance = capture(prepared, queue);
    fetch_arena();
    expect_nothing_else_changed("the call wrote while it was being captured");
    EXPECT_CUDA(cudaGraphLaunch(instance, stream_of(queue)));
    send_arena();
    EXPECT_CUDA(cudaGraphLaunch(instance, stream_of(queue)));
    EXPECT_CUDA(cudaStreamSynchronize(stream_of(queue)));
    EXPECT_CUDA(cudaGraphExecDestroy(instance));
}
