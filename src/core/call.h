/* One call to the library on its way down: who was called, on which queue, and how it reports failure. */
#ifndef SHOAL_CORE_CALL_H
#define SHOAL_CORE_CALL_H

#include <shoal/queue.h>

/* Marks what C and CUDA C++ call across. Such names start with shoal_ so that a static link cannot clash, and
 * hidden visibility keeps them out of the shared library's exports. */
#ifdef __cplusplus
#define SHOAL_INTERNAL extern "C"
#else
#define SHOAL_INTERNAL
#endif

typedef struct {
    const char *routine;
    shoal_queue queue;
    int64_t first_block; /* what the caller calls a back end's block 0 */
} routine_call;

#define THIS_CALL(queue) (&(const routine_call){__func__, (queue), 0})

/* A back end returns this, having done nothing, for a problem with steps that none of its kernels takes. */
#define NO_KERNEL_FOR_STEPS SHOAL_ERROR_NOT_SUPPORTED

/* Records "routine: message" for shoal_last_error, and returns `status`. */
SHOAL_INTERNAL shoal_status shoal_fail(const routine_call *call, shoal_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

#endif
