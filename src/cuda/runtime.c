/* gpu.h on the CUDA runtime, but for what cuda/scratch.c has. */
#include "core/gpu.h"

#include "cuda/context.h"
#include "cuda/cublas.h"
#include "cuda/scratch.h"

#include <stdlib.h>
#include <string.h>

/* A kernel needs permission for more shared memory than this. */
enum { DEFAULT_SHARED_BYTES = 48 * 1024 };

bool shoal_gpu_exists(void) {
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error)
        (void)cudaGetLastError();
    /* A GPU that is there but broken must be reported, not passed over for the host. */
    return !means_no_gpu(error);
}

shoal_status shoal_gpu_current_device(const routine_call *call, int *device) {
    return shoal_cuda_status(call, cudaGetDevice(device));
}

/* Does nothing once *error is set. */
static int attribute(int device, enum cudaDeviceAttr which, cudaError_t *error) {
    int value = 0;
    if (!*error)
        *error = cudaDeviceGetAttribute(&value, which, device);
    return value;
}

static bool allows(const char *variable) {
    const char *setting = getenv(variable);
    return !setting || strcmp(setting, "off") != 0;
}

/* Lets a large card take the kernels of a smaller one, so that they can be tested and timed. */
static shoal_status limit_shared_memory(const routine_call *call) {
    const char *setting = getenv("SHOAL_SHARED_KIB");
    if (!setting || !*setting)
        return SHOAL_SUCCESS;
    char *end = NULL;
    const long kib = strtol(setting, &end, 10);
    size_t *bytes = &call->queue->gpu.shared_bytes_per_cta;
    if (*end || kib < 64)
        return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT,
                          "SHOAL_SHARED_KIB is \"%s\", but must be a number from 64 up", setting);
    if ((size_t)kib < *bytes / 1024)
        *bytes = (size_t)kib * 1024;
    call->queue->gpu.fast_fp64_mma &= *bytes >= SHARED_BYTES_FOR_MMA;
    return SHOAL_SUCCESS;
}

shoal_status shoal_gpu_open(const routine_call *call) {
    const int device = call->queue->device;
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (!error && device >= count)
        return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT,
                          "device is %d, but must be below %d, the GPU count", device, count);
    cuda_state *cuda = &call->queue->cuda;
    if (!error)
        error = shoal_find_driver();
    if (!error)
        error = from_driver(shoal_driver.device_at(&cuda->driver_device, device));
    if (!error)
        error = cudaDriverGetVersion(&cuda->driver_version);
    cuda->has_pools =
        attribute(device, cudaDevAttrMemoryPoolsSupported, &error) && allows("SHOAL_MEMORY_POOLS");
    gpu_properties *gpu = &call->queue->gpu;
    gpu->shared_bytes_per_cta = (size_t)attribute(device, cudaDevAttrMaxSharedMemoryPerBlockOptin, &error);
    gpu->scratch_budget = (size_t)512 << 20;
    gpu->max_ctas_per_launch = attribute(device, cudaDevAttrMaxGridDimX, &error);
    gpu->multiprocessors = attribute(device, cudaDevAttrMultiProcessorCount, &error);
    gpu->few_rows = (int64_t)512 * gpu->multiprocessors;
    gpu->reads_host_memory = attribute(device, cudaDevAttrPageableMemoryAccess, &error);
    /* Consumer cards have the instruction too, but run FP64 at 1/32 or 1/64 of the FP32 rate. */
    gpu->fast_fp64_mma = attribute(device, cudaDevAttrComputeCapabilityMajor, &error) >= 8 &&
                         attribute(device, cudaDevAttrSingleToDoublePrecisionPerfRatio, &error) <= 4 &&
                         allows("SHOAL_FP64_TENSOR_CORES");
    return error ? shoal_cuda_status(call, error) : limit_shared_memory(call);
}

void shoal_gpu_close(const routine_call *call) {
    shoal_cublas_close(call);
    device_visit visit = shoal_enter_device(call);
    if (!visit.error)
        visit.error = shoal_close_scratch(call->queue);
    shoal_leave_quietly(visit);
}

/* Asked for one attribute, the driver takes half the time of the runtime. */
static bool driver_knows(const void *pointer) {
    unsigned memory_type = 0;
    return shoal_driver.pointer_attributes(1, &(CUpointer_attribute){CU_POINTER_ATTRIBUTE_MEMORY_TYPE},
                                           &(void *){&memory_type}, (uintptr_t)pointer) == CUDA_SUCCESS &&
           memory_type != 0;
}

bool shoal_gpu_can_reach(const routine_call *call, const void *pointer) {
    if (call->queue->gpu.reads_host_memory || driver_knows(pointer))
        return true;
    struct cudaPointerAttributes attributes = {0};
    device_visit visit = shoal_enter_device(call);
    if (!visit.error)
        visit.error = cudaPointerGetAttributes(&attributes, pointer);
    return !shoal_leave_quietly(visit) || attributes.type != cudaMemoryTypeUnregistered;
}

shoal_status shoal_gpu_wait(const routine_call *call) {
    device_visit visit = shoal_enter_to_block(call);
    if (!visit.error)
        visit.error = cudaStreamSynchronize(call->queue->stream);
    return shoal_leave_device(call, visit);
}

shoal_status shoal_gpu_sync(const routine_call *call) {
    shoal_queue queue = call->queue;
    bad_block *slot = queue->cuda.slot ? queue->cuda.slot->address : NULL;
    device_visit visit = shoal_enter_to_block(call);
    if (!visit.error && slot)
        visit.error =
            cudaMemcpyAsync(&queue->unreported, slot, sizeof *slot, cudaMemcpyDeviceToHost, queue->stream);
    if (!visit.error)
        visit.error = cudaStreamSynchronize(queue->stream);
    if (!visit.error && queue->unreported.is_set)
        visit.error = cudaMemsetAsync(slot, 0, sizeof *slot, queue->stream);
    if (!visit.error)
        shoal_free_unheld(queue);
    return shoal_leave_device(call, visit);
}

shoal_status shoal_gpu_malloc(const routine_call *call, void **pointer, size_t bytes) {
    device_visit visit = shoal_enter_to_block(call);
    if (!visit.error) {
        shoal_free_unheld(call->queue);
        visit.error = cudaMalloc(pointer, bytes);
    }
    return shoal_leave_device(call, visit);
}

shoal_status shoal_gpu_free(const routine_call *call, void *pointer) {
    device_visit visit = shoal_enter_to_block(call);
    if (!visit.error)
        visit.error = cudaStreamSynchronize(call->queue->stream);
    if (!visit.error)
        visit.error = cudaFree(pointer);
    return shoal_leave_device(call, visit);
}

shoal_status shoal_gpu_copy(const routine_call *call, void *to, const void *from, size_t bytes) {
    device_visit visit = shoal_enter_to_block(call);
    if (!visit.error)
        visit.error = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, call->queue->stream);
    if (!visit.error)
        visit.error = cudaStreamSynchronize(call->queue->stream);
    return shoal_leave_device(call, visit);
}

/* Whether kernels wait for the one before by themselves, as kernel_entry.cuh does. Code for an
 * older card may be running on this one. Graphs have taken such launches since the driver of CUDA 12.3. */
static bool may_start_early(shoal_queue queue, const void *kernel) {
    struct cudaFuncAttributes attributes;
    if (!queue->cuda.kernel_architecture && cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess)
        queue->cuda.kernel_architecture = attributes.ptxVersion;
    return queue->cuda.driver_version >= 12030 && queue->cuda.kernel_architecture >= 90;
}

shoal_status shoal_gpu_launch(const routine_call *call, const gpu_launch *launch) {
    device_visit visit = shoal_enter_to_enqueue(call);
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

shoal_status shoal_gpu_zero(const routine_call *call, void *memory, size_t bytes) {
    device_visit visit = shoal_enter_to_enqueue(call);
    if (!visit.error)
        visit.error = cudaMemsetAsync(memory, 0, bytes, call->queue->stream);
    return shoal_leave_device(call, visit);
}
