/* Shoal in a CUDA program that has its own memory and stream. The blocks are factored once. An upload, a
 * solve and a download are then captured in a graph, which is replayed with new right-hand sides. */
#include <shoal/shoal.h>

#include <cuda_runtime_api.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 8, BATCH = 500, REPLAYS = 3, EXIT_NO_GPU = 77 };

typedef struct {
    double a[BATCH][N][N], b[BATCH][N];
    int pivots[BATCH][N];
} systems;

static void check_cuda(cudaError_t error) {
    if (error != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
        exit(EXIT_FAILURE);
    }
}

static void check(shoal_status status) {
    if (status != SHOAL_SUCCESS) {
        fprintf(stderr, "%s\n", shoal_last_error());
        exit(EXIT_FAILURE);
    }
}

/* The large entries are off the diagonal, so each block needs pivoting. */
static double entry(int block, int row, int column) {
    return column == (row + 1) % N ? N + block : 1;
}

static double solution(int replay, int block, int row) {
    return sin(replay + block * N + row);
}

static void factor(shoal_queue queue, cudaStream_t stream, systems *host, systems *device) {
    for (int block = 0; block < BATCH; block++)
        for (int column = 0; column < N; column++)
            for (int row = 0; row < N; row++)
                host->a[block][column][row] = entry(block, row, column);
    check_cuda(cudaMemcpyAsync(device->a, host->a, sizeof host->a, cudaMemcpyHostToDevice, stream));
    check(shoal_dgetrf_strided(queue, N, N, device->a[0][0], N, (int64_t)N * N, device->pivots[0], N, NULL,
                               BATCH));
}

/* shoal_copy blocks, so it cannot be captured. The routines can. */
static cudaGraphExec_t capture_solve(shoal_queue queue, cudaStream_t stream, systems *host, systems *device) {
    cudaGraph_t graph = NULL;
    cudaGraphExec_t solve = NULL;
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    check_cuda(cudaMemcpyAsync(device->b, host->b, sizeof host->b, cudaMemcpyHostToDevice, stream));
    check(shoal_dgetrs_strided(queue, SHOAL_NO_TRANS, N, 1, device->a[0][0], N, (int64_t)N * N,
                               device->pivots[0], N, device->b[0], N, N, BATCH));
    check_cuda(cudaMemcpyAsync(host->b, device->b, sizeof host->b, cudaMemcpyDeviceToHost, stream));
    check_cuda(cudaStreamEndCapture(stream, &graph));
    check_cuda(cudaGraphInstantiate(&solve, graph, 0));
    check_cuda(cudaGraphDestroy(graph));
    return solve;
}

/* Returns how many entries of the solutions are wrong. */
static int replay_solve(cudaGraphExec_t solve, cudaStream_t stream, systems *host, int replay) {
    for (int block = 0; block < BATCH; block++)
        for (int row = 0; row < N; row++) {
            host->b[block][row] = 0;
            for (int column = 0; column < N; column++)
                host->b[block][row] += entry(block, row, column) * solution(replay, block, column);
        }
    check_cuda(cudaGraphLaunch(solve, stream));
    check_cuda(cudaStreamSynchronize(stream));
    int wrong = 0;
    for (int block = 0; block < BATCH; block++)
        for (int row = 0; row < N; row++)
            wrong += !(fabs(host->b[block][row] - solution(replay, block, row)) < 1e-13);
    return wrong;
}

int main(void) {
    int devices = 0;
    const cudaError_t error = cudaGetDeviceCount(&devices);
    if (error != cudaSuccess || devices == 0) {
        fprintf(stderr, "This example needs a GPU: %s\n", cudaGetErrorString(error));
        return EXIT_NO_GPU;
    }
    cudaStream_t stream = NULL;
    shoal_queue queue = NULL;
    void *host = NULL, *device = NULL;
    check_cuda(cudaSetDevice(0));
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    check_cuda(cudaMallocHost(&host, sizeof(systems)));
    check_cuda(cudaMalloc(&device, sizeof(systems)));
    check(shoal_queue_create_cuda(&queue, 0, stream));

    factor(queue, stream, host, device);
    cudaGraphExec_t solve = capture_solve(queue, stream, host, device);
    int wrong = 0;
    for (int replay = 0; replay < REPLAYS; replay++)
        wrong += replay_solve(solve, stream, host, replay);
    printf("%d replays of a graph that solves %d systems: %s\n", REPLAYS, BATCH, wrong ? "WRONG" : "ok");

    check_cuda(cudaGraphExecDestroy(solve));
    check(shoal_queue_destroy(queue));
    check_cuda(cudaFree(device));
    check_cuda(cudaFreeHost(host));
    check_cuda(cudaStreamDestroy(stream));
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
