/* gpu.h on the CUDA runtime. */
#include "core/gpu.h"

#include "core/cublas.h"
#include "core/device_visit.h"

#include <cuda.h>
#include <dlfcn.h>
#include <string.h>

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

shoal_status shoal_leave_device(const routine_call *call, device_visit visit) {
    const cudaError_t restored =
        visit.callers_device == call->queue->device ? cudaSuccess : cudaSetDevice(visit.callers_device);
    if (visit.error != cudaErrorStreamCaptureImplicit)
        return report(call, visit.error ? visit.error : restored);
    (void)cudaGetLastError();
    return shoal_fail(call, SHOAL_ERROR_CAPTURING,
                      "this call would wait for a stream that is being captured");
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

/* The driver's cuPointerGetAttributes. Asked for one attribute, it takes half the time of the runtime's call.
 */
typedef CUresult (*pointer_query)(unsigned count, CUpointer_attribute *attributes, void **values,
                                  CUdeviceptr pointer);

static void *find_pointer_query(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    void *address = driver ? dlsym(driver, "cuPointerGetAttributes") : NULL;
    /* The runtime keeps it loaded. */
    if (driver)
        dlclose(driver);
    return address;
}

static bool driver_knows(shoal_queue queue, const void *pointer) {
    pointer_query query = NULL;
    memcpy(&query, &queue->pointer_query, sizeof query);
    unsigned memory_type = 0;
    return query &&
           query(1, &(CUpointer_attribute){CU_POINTER_ATTRIBUTE_MEMORY_TYPE}, &(void *){&memory_type},
                 (uintptr_t)pointer) == CUDA_SUCCESS &&
           memory_type != 0;
}

shoal_status shoal_gpu_open(const routine_call *call) {
    const int device = call->queue->device;
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (!error && device >= count)
        return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT,
                          "device is %d, but must be below %d, the GPU count", device, count);
    call->queue->pointer_query = find_pointer_query();
    gpu_properties *gpu = &call->queue->gpu;
    gpu->shared_bytes_per_cta = (size_t)attribute(device, cudaDevAttrMaxSharedMemoryPerBlockOptin, &error);
    gpu->scratch_budget = (size_t)512 << 20;
    gpu->max_ctas_per_launch = attribute(device, cudaDevAttrMaxGridDimX, &error);
    gpu->multiprocessors = attribute(device, cudaDevAttrMultiProcessorCount, &error);
    gpu->few_rows = (int64_t)512 * gpu->multiprocessors;
    gpu->reads_host_memory = attribute(device, cudaDevAttrPageableMemoryAccess, &error);
    /* Consumer cards have the instruction too, but run FP64 at 1/32 or 1/64 of the FP32 rate. */
    gpu->fast_fp64_mma = attribute(device, cudaDevAttrComputeCapabilityMajor, &error) >= 8 &&
                         attribute(device, cudaDevAttrSingleToDoublePrecisionPerfRatio, &error) <= 4;
    return report(call, error);
}

void shoal_gpu_close(const routine_call *call) {
    shoal_queue queue = call->queue;
    if (!queue->cublas && !queue->scratch_pool)
        return;
    const device_visit visit = enter_device(call);
    const enum cudaStreamCaptureMode mode = relax_capture();
    shoal_cublas_close(call);
    bool has_failed = queue->unreported_on_gpu && cudaFreeAsync(queue->unreported_on_gpu, queue->stream);
    has_failed |= queue->scratch_pool && cudaMemPoolDestroy(queue->scratch_pool);
    if (has_failed)
        (void)cudaGetLastError();
    restore_capture(mode);
    shoal_leave_device(call, visit);
}

bool shoal_gpu_can_reach(const routine_call *call, const void *pointer) {
    if (call->queue->gpu.reads_host_memory || driver_knows(call->queue, pointer))
        return true;
    struct cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess)
        return attributes.type != cudaMemoryTypeUnregistered;
    (void)cudaGetLastError();
    return true;
}

shoal_status shoal_gpu_wait(const routine_call *call) {
    device_visit visit = enter_to_block(call);
    if (!visit.error)
        visit.error = cudaStreamSynchronize(call->queue->stream);
    return shoal_leave_device(call, visit);
}

shoal_status shoal_gpu_sync(const routine_call *call) {
    shoal_queue queue = call->queue;
    bad_block *slot = queue->unreported_on_gpu;
    device_visit visit = enter_to_block(call);
    if (!visit.error && slot)
        visit.error =
            cudaMemcpyAsync(&queue->unreported, slot, sizeof *slot, cudaMemcpyDeviceToHost, queue->stream);
    if (!visit.error)
        visit.error = cudaStreamSynchronize(queue->stream);
    if (!visit.error && queue->unreported.is_set)
        visit.error = cudaMemsetAsync(slot, 0, sizeof *slot, queue->stream);
    return shoal_leave_device(call, visit);
}

shoal_status shoal_gpu_malloc(const routine_call *call, void **pointer, size_t bytes) {
    device_visit visit = enter_to_block(call);
    if (!visit.error)
        visit.error = cudaMalloc(pointer, bytes);
    return shoal_leave_device(call, visit);
}

shoal_status shoal_gpu_free(const routine_call *call, void *pointer) {
    device_visit visit = enter_to_block(call);
    if (!visit.error)
        visit.error = cudaStreamSynchronize(call->queue->stream);
    if (!visit.error)
        visit.error = cudaFree(pointer);
    return shoal_leave_device(call, visit);
}

shoal_status shoal_gpu_copy(const routine_call *call, void *to, const void *from, size_t bytes) {
    device_visit visit = enter_to_block(call);
    if (!visit.error)
        visit.error = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, call->queue->stream);
    if (!visit.error)
        visit.error = cudaStreamSynchronize(call->queue->stream);
    return shoal_leave_device(call, visit);
}

/* Whether kernels wait for the one before by themselves, as kernel_entry in hardware.cuh does. Code for an
 * older card may be running on this one. Graphs have taken such launches since CUDA 12.3. */
static bool may_start_early(shoal_queue queue, const void *kernel) {
    struct cudaFuncAttributes attributes;
    if (!queue->kernel_architecture && cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess)
        queue->kernel_architecture = attributes.ptxVersion;
    return CUDART_VERSION >= 12030 && queue->kernel_architecture >= 90;
}

shoal_status shoal_gpu_launch(const routine_call *call, const gpu_launch *launch) {
    device_visit visit = enter_device(call);
    /* Always the device's limit, so that threads which launch one kernel cannot undercut each other. */
    if (!visit.error && launch->shared_bytes > DEFAULT_SHARED_BYTES)
        visit.error = cudaFuncSetAttribute(launch->kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                           (int)call->queue->gpu.shared_bytes_per_cta);
    cudaLaunchAttribute early = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                 .val.programmaticStreamSerializationAllowed = 1};
    const cudaLaunchConfig_t grid = {{launch->ctas, 1, 1},
                                     {launch->threads, 1, 1},
                                     launch->shared_bytes,
                                     call->queue->stream,
                                     &early,
                                     !visit.error && may_start_early(call->queue, launch->kernel)};
    if (!visit.error)
        visit.error = cudaLaunchKernelExC(&grid, launch->kernel, launch->arguments);
    return shoal_leave_device(call, visit);
}

/* The device's default pool gives its memory back at every synchronisation, and mapping it again takes longer
 * than most calls. Its settings belong to the caller, so the queue has a pool of its own. */
static cudaError_t make_scratch_pool(shoal_queue queue) {
    const struct cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                                .location = {cudaMemLocationTypeDevice, queue->device}};
    uint64_t keep_everything = UINT64_MAX;
    cudaMemPool_t pool = NULL;
    const enum cudaStreamCaptureMode mode = relax_capture();
    cudaError_t error = cudaMemPoolCreate(&pool, &properties);
    if (!error)
        error = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything);
    /* Otherwise making the slot for bad blocks could wait for scratch that the queue still uses. */
    if (!error)
        error = cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowInternalDependencies, &(int){0});
    restore_capture(mode);
    queue->scratch_pool = pool;
    return error;
}

/* On a stream of its own, so that the slot outlives any graph being captured and the queue is not waited for.
 */
static cudaError_t make_bad_block_slot(shoal_queue queue) {
    cudaStream_t aside = NULL;
    void *slot = NULL;
    const enum cudaStreamCaptureMode mode = relax_capture();
    cudaError_t error = cudaStreamCreateWithFlags(&aside, cudaStreamNonBlocking);
    if (!error)
        error = cudaMallocFromPoolAsync(&slot, sizeof(bad_block), queue->scratch_pool, aside);
    if (!error)
        error = cudaMemsetAsync(slot, 0, sizeof(bad_block), aside);
    if (!error)
        error = cudaStreamSynchronize(aside);
    if (aside)
        cudaStreamDestroy(aside);
    restore_capture(mode);
    queue->unreported_on_gpu = error ? NULL : slot;
    return error;
}

shoal_status shoal_gpu_bad_block_slot(const routine_call *call, bad_block **slot) {
    device_visit visit = enter_device(call);
    if (!visit.error && !call->queue->scratch_pool)
        visit.error = make_scratch_pool(call->queue);
    if (!visit.error && !call->queue->unreported_on_gpu)
        visit.error = make_bad_block_slot(call->queue);
    *slot = call->queue->unreported_on_gpu;
    return shoal_leave_device(call, visit);
}

shoal_status shoal_gpu_zero(const routine_call *call, void *memory, size_t bytes) {
    device_visit visit = enter_device(call);
    if (!visit.error)
        visit.error = cudaMemsetAsync(memory, 0, bytes, call->queue->stream);
    return shoal_leave_device(call, visit);
}

shoal_status shoal_gpu_take_scratch(const routine_call *call, void **scratch, size_t bytes) {
    device_visit visit = enter_device(call);
    if (!visit.error && !call->queue->scratch_pool)
        visit.error = make_scratch_pool(call->queue);
    if (!visit.error)
        visit.error = cudaMallocFromPoolAsync(scratch, bytes, call->queue->scratch_pool, call->queue->stream);
    return shoal_leave_device(call, visit);
}

shoal_status shoal_gpu_return_scratch(const routine_call *call, void *scratch) {
    device_visit visit = enter_device(call);
    if (!visit.error)
        visit.error = cudaFreeAsync(scratch, call->queue->stream);
    return shoal_leave_device(call, visit);
}
