#include "on_gpu.h"

#include "calls.h"

/* Earlier releases lack some of these calls on device contexts. */
#if defined(PETSC_HAVE_CUDA) && PETSC_VERSION_GE(3, 21, 0) && SHOAL_WITH_CUDA

#include <petscdevice.h>

#include <string.h>

/* This starts PETSc's use of a GPU, so only an object of a CUDA type leads here. */
static PetscErrorCode find_current(int *device, void **stream) {
    PetscFunctionBegin;
    PetscDeviceContext context = NULL;
    PetscDevice used = NULL;
    PetscDeviceType type = PETSC_DEVICE_HOST;
    PetscInt number = 0;
    void *stream_address = NULL;
    *device = NO_GPU;
    PetscCall(PetscDeviceContextGetCurrentContext(&context));
    PetscCall(PetscDeviceContextGetDeviceType(context, &type));
    if (type != PETSC_DEVICE_CUDA)
        PetscFunctionReturn(0);
    PetscCall(PetscDeviceContextGetDevice(context, &used));
    PetscCall(PetscDeviceGetDeviceId(used, &number));
    PetscCall(PetscDeviceContextGetStreamHandle(context, &stream_address));
    *device = (int)number;
    memcpy(stream, stream_address, sizeof *stream);
    PetscFunctionReturn(0);
}

static PetscErrorCode is_on_queues_gpu(shoal_queue queue, bool *is_same, void **stream) {
    PetscFunctionBegin;
    int own = NO_GPU, current = NO_GPU;
    CALL_SHOAL(shoal_queue_get_device(queue, &own));
    if (own != NO_GPU)
        PetscCall(find_current(&current, stream));
    *is_same = own != NO_GPU && own == current;
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_gpu_of_matrix(Mat matrix, int *device) {
    PetscFunctionBegin;
    VecType vectors = NULL;
    PetscBool is_cuda = PETSC_FALSE, is_bound = PETSC_FALSE;
    void *stream = NULL;
    PetscCall(MatGetVecType(matrix, &vectors));
    PetscCall(PetscStrcmpAny(vectors, &is_cuda, VECCUDA, VECSEQCUDA, VECMPICUDA, ""));
    PetscCall(MatBoundToCPU(matrix, &is_bound));
    *device = NO_GPU;
    if (is_cuda && !is_bound)
        PetscCall(find_current(device, &stream));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_gpu_holds(shoal_queue queue, PetscObject object, bool *is_there) {
    PetscFunctionBegin;
    PetscClassId kind = 0;
    PetscBool is_cuda = PETSC_FALSE, is_bound = PETSC_FALSE;
    void *stream = NULL;
    PetscCall(PetscObjectGetClassId(object, &kind));
    PetscCall(PetscObjectTypeCompareAny(object, &is_cuda, VECSEQCUDA, VECMPICUDA, MATSEQAIJCUSPARSE,
                                        MATSEQDENSECUDA, MATMPIDENSECUDA, ""));
    PetscCall(kind == VEC_CLASSID ? VecBoundToCPU((Vec)object, &is_bound)
                                  : MatBoundToCPU((Mat)object, &is_bound));
    *is_there = false;
    if (is_cuda && !is_bound)
        PetscCall(is_on_queues_gpu(queue, is_there, &stream));
    PetscFunctionReturn(0);
}

/* To PETSc, a NULL context is the default stream's. */
static PetscErrorCode order_with_default_stream(bool current_waits) {
    PetscFunctionBegin;
    PetscDeviceContext current = NULL;
    PetscCall(PetscDeviceContextGetCurrentContext(&current));
    PetscCall(
        PetscDeviceContextWaitForContext(current_waits ? current : NULL, current_waits ? NULL : current));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_gpu_follow(shoal_queue queue) {
    PetscFunctionBegin;
    bool is_same = false;
    void *stream = NULL;
    PetscCall(is_on_queues_gpu(queue, &is_same, &stream));
    CALL_SHOAL(shoal_queue_set_stream(queue, is_same ? stream : NULL));
    if (is_same && stream)
        PetscCall(order_with_default_stream(true));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_gpu_hand_back(shoal_queue queue) {
    PetscFunctionBegin;
    void *stream = NULL;
    CALL_SHOAL(shoal_queue_get_stream(queue, &stream));
    if (stream)
        PetscCall(order_with_default_stream(false));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_gpu_open_csr(Mat matrix, gpu_arrays *arrays) {
    PetscFunctionBegin;
    *arrays = (gpu_arrays){0};
#ifndef PETSC_USE_64BIT_INDICES
    PetscCall(MatSeqAIJCUSPARSEGetIJ(matrix, PETSC_FALSE, &arrays->row_start, &arrays->column));
#endif
    PetscCall(MatSeqAIJCUSPARSEGetArrayRead(matrix, &arrays->values));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_gpu_close_csr(Mat matrix, gpu_arrays *arrays) {
    PetscFunctionBegin;
    PetscCall(MatSeqAIJCUSPARSERestoreArrayRead(matrix, &arrays->values));
#ifndef PETSC_USE_64BIT_INDICES
    PetscCall(MatSeqAIJCUSPARSERestoreIJ(matrix, PETSC_FALSE, &arrays->row_start, &arrays->column));
#endif
    PetscFunctionReturn(0);
}

#else

PetscErrorCode shoal_gpu_of_matrix(Mat matrix, int *device) {
    (void)matrix;
    *device = NO_GPU;
    return 0;
}

PetscErrorCode shoal_gpu_holds(shoal_queue queue, PetscObject object, bool *is_there) {
    (void)queue, (void)object;
    *is_there = false;
    return 0;
}

PetscErrorCode shoal_gpu_follow(shoal_queue queue) {
    (void)queue;
    return PETSC_ERR_SUP;
}

PetscErrorCode shoal_gpu_hand_back(shoal_queue queue) {
    (void)queue;
    return PETSC_ERR_SUP;
}

PetscErrorCode shoal_gpu_open_csr(Mat matrix, gpu_arrays *arrays) {
    (void)matrix, (void)arrays;
    return PETSC_ERR_SUP;
}

PetscErrorCode shoal_gpu_close_csr(Mat matrix, gpu_arrays *arrays) {
    (void)matrix, (void)arrays;
    return PETSC_ERR_SUP;
}

#endif
