/* Bracketing calls to CUDA: the queue's device is current from enter_device to shoal_leave_device. */
#ifndef SHOAL_CORE_DEVICE_VISIT_H
#define SHOAL_CORE_DEVICE_VISIT_H

#include "core/queue.h"

#include <cuda_runtime_api.h>

typedef struct {
    cudaError_t error; /* the first failure */
    int callers_device;
} device_visit;

static inline device_visit enter_device(const routine_call *call) {
    device_visit visit = {.callers_device = call->queue->device};
    visit.error = cudaGetDevice(&visit.callers_device);
    if (!visit.error && visit.callers_device != call->queue->device)
        visit.error = cudaSetDevice(call->queue->device);
    return visit;
}

/* Fails under capture. It asks first, because a blocking call would also spoil the caller's capture. */
static inline device_visit enter_to_block(const routine_call *call) {
    device_visit visit = enter_device(call);
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    if (!visit.error)
        visit.error = cudaStreamIsCapturing(call->queue->stream, &capture);
    if (capture != cudaStreamCaptureStatusNone)
        visit.error = cudaErrorStreamCaptureImplicit;
    return visit;
}

/* Turns the visit's error into a status and a message. */
shoal_status shoal_leave_device(const routine_call *call, device_visit visit);

/* Between these two, set-up that touches none of the caller's streams does not disturb a capture in any
 * thread. */
static inline enum cudaStreamCaptureMode relax_capture(void) {
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    return mode;
}

static inline void restore_capture(enum cudaStreamCaptureMode mode) {
    cudaThreadExchangeStreamCaptureMode(&mode);
}

#endif
