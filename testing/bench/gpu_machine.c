/* The GPU half of machine.h. Everything runs on the default stream. */
#include "machine.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <math.h>
#include <stdio.h>

bool gpu_open(machine *bench) {
    int device = 0;
    struct cudaDeviceProp properties;
    cublasHandle_t cublas = NULL;
    cusparseHandle_t cusparse = NULL;
    cusolverDnHandle_t cusolver = NULL;
    const bool is_open = !shoal_queue_get_device(bench->queue, &device) &&
                         !cudaGetDeviceProperties(&properties, device) &&
                         !cudaMemset(bench->cache_filler, 0, CACHE_FILLER_BYTES) && !cublasCreate(&cublas) &&
                         !cusparseCreate(&cusparse) && !cusolverDnCreate(&cusolver);
    bench->cublas = cublas;
    bench->cusparse = cusparse;
    bench->cusolver = cusolver;
    if (!is_open) {
        fputs("shoal-bench: the CUDA runtime, cuBLAS, cuSOLVER or cuSPARSE did not start\n", stderr);
        return false;
    }
    snprintf(bench->name, sizeof bench->name, "%.128s", properties.name);
    bench->memory_bytes = (double)properties.totalGlobalMem;
    return true;
}

void gpu_close(machine *bench) {
    if (bench->cublas)
        cublasDestroy(bench->cublas);
    if (bench->cusparse)
        cusparseDestroy(bench->cusparse);
    if (bench->cusolver)
        cusolverDnDestroy(bench->cusolver);
}

/* Reading leaves no dirty lines in L2 for the timed call to write back. It also keeps the GPU busy while that
 * call is enqueued, so the events measure the GPU and not the launch. */
bool gpu_enqueue_cache_flush(const machine *bench) {
    double *filler = bench->cache_filler;
    const int count = CACHE_FILLER_BYTES / sizeof *filler - 1;
    return !cublasSetPointerMode(bench->cublas, CUBLAS_POINTER_MODE_DEVICE) &&
           !cublasDasum(bench->cublas, count, filler, 1, filler + count) &&
           !cublasSetPointerMode(bench->cublas, CUBLAS_POINTER_MODE_HOST);
}

double gpu_time_once(const machine *bench, bench_step run, void *context) {
    cudaEvent_t start = NULL, stop = NULL;
    float milliseconds = 0;
    const bool is_timed = !cudaEventCreate(&start) && !cudaEventCreate(&stop) &&
                          gpu_enqueue_cache_flush(bench) && !cudaEventRecord(start, NULL) && run(context) &&
                          !cudaEventRecord(stop, NULL) && !cudaEventSynchronize(stop) &&
                          !cudaEventElapsedTime(&milliseconds, start, stop);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    return is_timed ? 1e3 * milliseconds : NAN;
}

bool gpu_enqueue_copy(void *to, const void *from, size_t bytes) {
    return !cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, NULL);
}

bool gpu_enqueue_upload(void *to, const void *from, size_t bytes) {
    return !cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, NULL);
}

bool gpu_enqueue_download(void *to, const void *from, size_t bytes) {
    return !cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, NULL);
}

bool gpu_enqueue_spoil(void *data, size_t bytes) {
    return !cudaMemsetAsync(data, 0xff, bytes, NULL);
}

bool gpu_wait(void) {
    return !cudaStreamSynchronize(NULL);
}

void *gpu_allocate_pinned(size_t bytes) {
    void *memory = NULL;
    if (!cudaMallocHost(&memory, bytes))
        return memory;
    fprintf(stderr, "shoal-bench: cannot pin %zu bytes: %s\n", bytes, cudaGetErrorString(cudaGetLastError()));
    return NULL;
}

void gpu_free_pinned(void *memory) {
    cudaFreeHost(memory);
}
