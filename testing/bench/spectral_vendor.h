/* What the peers of syev and gesvd share. cuSOLVER's batched eigensolvers take packed blocks, and need
 * several kilobytes of workspace for each, so a large batch goes to them in pieces. */
#ifndef BENCH_SPECTRAL_VENDOR_H
#define BENCH_SPECTRAL_VENDOR_H

#include "routines/routine.h"

/* The Jacobi routines count their workspace in an int, and are tuned for blocks of up to 32. */
enum { JACOBI_PIECE = 1 << 18, LARGEST_JACOBI_BLOCK = 32 };

static inline cusolverEigMode_t cusolver_job(const routine_call *call) {
    return wants_vectors(call) ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
}

/* It grows only in a warm-up run, which is not counted. */
static inline bool reserve_workspace(const routine_call *call, gpu_vendor *gpu, size_t bytes) {
    if (gpu->workspace && bytes <= gpu->workspace_bytes)
        return true;
    const bool is_freed = !shoal_queue_sync(call->queue) && !shoal_free(call->queue, gpu->workspace);
    gpu->workspace = NULL, gpu->workspace_bytes = bytes;
    return is_freed && !shoal_malloc(call->queue, &gpu->workspace, bytes + 1);
}

/* Calls `run` on equal parts of the batch, of at most `most` blocks. */
static inline bool in_pieces(const routine_call *call, gpu_vendor *gpu, int most,
                             bool (*run)(const routine_call *piece, gpu_vendor *gpu)) {
    operand_shape shapes[SLOT_COUNT];
    get_shapes(call, shapes);
    const int64_t pieces = (call->batch + most - 1) / most, length = (call->batch + pieces - 1) / pieces;
    for (int64_t first = 0; first < call->batch; first += length) {
        routine_call piece = *call;
        piece.batch = call->batch - first < length ? call->batch - first : length;
        for (int slot = 0; slot < SLOT_COUNT; slot++)
            if (DATA(slot))
                piece.of[slot].data =
                    (char *)DATA(slot) + (size_t)(first * STRIDE(slot)) * entry_size(shapes[slot]);
        if (!run(&piece, gpu))
            return false;
    }
    return true;
}

#endif
