/* gpu.h on the CUDA runtime. */
#include "core/gpu.h"

#include <cuda_runtime_api.h>

/* A kernel needs permission for more shared memory than this. */
enum { DEFAULT_SHARED_BYTES = 48 * 1024 };

static bool means_no_gpu(cudaError_t error) {
    return error == cudaErrorNoDevice || error == cudaErrorInsufficientDriver ||
           error == cudaErrorStubLibrary;
}

static shoal_status report(const routine_call *call, cudaError_t error) {
    if (error == cudaSuccess)
        return SHOAL_SUCCESS;
    /* A static link shares the runtime with the caller, whose next check must not find this error. */
    (void)cudaGetLastError();
    const char *text = cudaGetErrorString(error);
    if (means_no_gpu(error))
        return shoal_fail(call, SHOAL_ERROR_NO_DEVICE, "no GPU or no CUDA %d driver was found (%s)",
                          CUDART_VERSION / 1000, text);
    if (error == cudaErrorMemoryAllocation)
        return shoal_fail(call, SHOAL_ERROR_OUT_OF_MEMORY, "device %d is out of memory", call->queue->device);
    if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorUnsupportedPtxVersion)
        return shoal_fail(call, SHOAL_ERROR_DEVICE, "%s; rebuild Shoal with CMAKE_CUDA_ARCHITECTURES=native",
                          text);
    return shoal_fail(call, SHOAL_ERROR_DEVICE, "CUDA failed: %s (%s)", text, cudaGetErrorName(error));
}

/* The queue's device is current from enter to leave. `error` is the first failure in between. */
typedef struct {
    cudaError_t error;
    int callers_device;
} device_visit;

static device_visit enter(const routine_call *call) {
    device_visit visit = {.callers_device = call->queue->device};
    visit.error = cudaGetDevice(&visit.callers_device);
    if (!visit.error && visit.callers_device != call->queue->device)
        visit.error = cudaSetDevice(call->queue->device);
    return visit;
}

static shoal_status leave(const routine_call *call, device_visit visit) {
    const cudaError_t restored =
        visit.callers_device == call->queue->device ? cudaSuccess : cudaSetDevice(visit.callers_device);
    if (visit.error != cudaErrorStreamCaptureImplicit)
        return report(call, visit.error ? visit.error : restored);
    (void)cudaGetLastError();
    return shoal_fail(call, SHOAL_ERROR_CAPTURING,
                      "this call would wait for a stream that is being captured");
}

/* Asks first, because a blocking call would not only fail but also spoil the caller's capture. */
static device_visit enter_to_block(const routine_call *call) {
    device_visit visit = enter(call);
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    if (!visit.error)
        visit.error = cudaStreamIsCapturing(call->queue->stream, &capture);
    if (capture != cudaStreamCaptureStatusNone)
        visit.error = cudaErrorStreamCaptureImplicit;
    return visit;
}

bool shoal_gpu_exists(void) {
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error)
        (void)cudaGetLastError();
    /* A GPU that is there but broken must be reported, not passed over for the host. */
    return !means_no_gpu(error);
}

shoal_status shoal_gpu_current_device(const routine_call *call, int *device) {
    return report(call, cudaGetDevice(device));
}

/* Does nothing once *error is set. */
static int attribute(int device, enum cudaDeviceAttr which, cudaError_t *error) {
    int value = 0;
    if (!*error)
        *error = cudaDeviceGetAttribute(&value, which, device);
    return value;
}

shoal_status shoal_gpu_open(const routine_call *call) {
    const int device = call->queue->device;
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (!error && device >= count)
        return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT,
                          "device is %d, but must be below %d, the GPU count", device, count);
    gpu_properties *gpu = &call->queue->gpu;
    gpu->shared_bytes_per_cta = (size_t)attribute(device, cudaDevAttrMaxSharedMemoryPerBlockOptin, &error);
    gpu->max_ctas_per_launch = attribute(device, cudaDevAttrMaxGridDimX, &error);
    gpu->multiprocessors = attribute(device, cudaDevAttrMultiProcessorCount, &error);
    gpu->reads_host_memory = attribute(device, cudaDevAttrPageableMemoryAccess, &error);
    /* Consumer cards have the instruction too, but run FP64 at 1/32 or 1/64 of the FP32 rate. */
    gpu->fast_fp64_mma = attribute(device, cudaDevAttrComputeCapabilityMajor, &error) >= 8 &&
                         attribute(device, cudaDevAttrSingleToDoublePrecisionPerfRatio, &error) <= 4;
    return report(call, error);
}

void shoal_gpu_close(const routine_call *call) {
    if (call->queue->scratch_pool && cudaMemPoolDestroy(call->queue->scratch_pool))
        (void)cudaGetLastError();
}

bool shoal_gpu_can_reach(const routine_call *call, const void *pointer) {
    if (call->queue->gpu.reads_host_memory)
        return true;
    struct cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess)
        return attributes.type != cudaMemoryTypeUnregistered;
    (void)cudaGetLastError();
    return true;
}

shoal_status shoal_gpu_sync(const routine_call *call) {
    device_visit visit = enter_to_block(call);
    if (!visit.error)
        visit.error = cudaStreamSynchronize(call->queue->stream);
    return leave(call, visit);
}

shoal_status shoal_gpu_malloc(const routine_call *call, void **pointer, size_t bytes) {
    device_visit visit = enter_to_block(call);
    if (!visit.error)
        visit.error = cudaMalloc(pointer, bytes);
    return leave(call, visit);
}

shoal_status shoal_gpu_free(const routine_call *call, void *pointer) {
    device_visit visit = enter_to_block(call);
    if (!visit.error)
        visit.error = cudaStreamSynchronize(call->queue->stream);
    if (!visit.error)
        visit.error = cudaFree(pointer);
    return leave(call, visit);
}

shoal_status shoal_gpu_copy(const routine_call *call, void *to, const void *from, size_t bytes) {
    device_visit visit = enter_to_block(call);
    if (!visit.error)
        visit.error = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, call->queue->stream);
    if (!visit.error)
        visit.error = cudaStreamSynchronize(call->queue->stream);
    return leave(call, visit);
}

shoal_status shoal_gpu_launch(const routine_call *call, const gpu_launch *launch) {
    device_visit visit = enter(call);
    /* Always the device's limit, so that threads which launch one kernel cannot undercut each other. */
    if (!visit.error && launch->shared_bytes > DEFAULT_SHARED_BYTES)
        visit.error = cudaFuncSetAttribute(launch->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                           (int)call->queue->gpu.shared_bytes_per_cta);
    if (!visit.error)
        visit.error =
            cudaLaunchKernel(launch->kernel, (dim3){launch->ctas, 1, 1}, (dim3){launch->threads, 1, 1},
                             launch->arguments, launch->shared_bytes, call->queue->stream);
    return leave(call, visit);
}

/* The device's default pool gives its memory back at every synchronisation, and mapping it again takes longer
 * than most calls. Its settings belong to the caller, so the queue has a pool of its own. */
static cudaError_t make_scratch_pool(shoal_queue queue) {
    const struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                                .location = {cudaMemLocationTypeDevice, queue->device}};
    uint64_t keep_everything = UINT64_MAX;
    cudaMemPool_t pool = NULL;
    /* This touches no stream, so it need not disturb a capture in any thread. */
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    cudaError_t error = cudaMemPoolCreate(&pool, &properties);
    if (!error)
        error = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything);
    cudaThreadExchangeStreamCaptureMode(&mode);
    queue->scratch_pool = pool;
    return error;
}

shoal_status shoal_gpu_take_scratch(const routine_call *call, void **scratch, size_t bytes) {
    device_visit visit = enter(call);
    if (!visit.error && !call->queue->scratch_pool)
        visit.error = make_scratch_pool(call->queue);
    if (!visit.error)
        visit.error = cudaMallocFromPoolAsync(scratch, bytes, call->queue->scratch_pool, call->queue->stream);
    return leave(call, visit);
}

shoal_status shoal_gpu_return_scratch(const routine_call *call, void *scratch) {
    device_visit visit = enter(call);
    if (!visit.error)
        visit.error = cudaFreeAsync(scratch, call->queue->stream);
    return leave(call, visit);
}
