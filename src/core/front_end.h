/* What the typed wrappers and front ends of all families use. */
#ifndef SHOAL_CORE_FRONT_END_H
#define SHOAL_CORE_FRONT_END_H

#include "core/check.h"
#include "core/precision.h"
#include "core/queue.h"

#include <string.h>

#define INPUT(name, suffix, touched, batch) OPERAND_ROLE(scalar, name, suffix, OPERAND_READ, touched, batch)
#define OUTPUT(name, suffix, touched, batch)                                                                 \
    OPERAND_ROLE(scalar, name, suffix, OPERAND_WRITTEN, touched, batch)

/* Hands a checked problem to <routine>_cuda or <routine>_host. */
#if SHOAL_HAS_GPU_KERNELS
#define RUN_ON_BACKEND(routine, call, problem)                                                               \
    (on_gpu(call) ? TYPED(routine##_cuda) : TYPED(routine##_host))(call, problem)
#else
#define RUN_ON_BACKEND(routine, call, problem) TYPED(routine##_host)(call, problem)
#endif

static inline any_scalar pack_scalar(scalar value) {
    any_scalar packed = {{0}};
    memcpy(&packed, &value, sizeof value);
    return packed;
}

#endif
