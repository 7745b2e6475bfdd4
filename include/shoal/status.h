/* How calls report failure. The library never prints, exits or aborts. */
#ifndef SHOAL_STATUS_H
#define SHOAL_STATUS_H

#include <shoal/types.h>

typedef enum shoal_status {
    SHOAL_SUCCESS = 0,
    SHOAL_ERROR_INVALID_ARGUMENT = 1, /* an argument breaks a rule; nothing was written */
    SHOAL_ERROR_OUT_OF_MEMORY = 2,    /* nothing was written, unless a GPU ran out of scratch midway */
    SHOAL_ERROR_NO_DEVICE = 3,        /* CUDA was asked for, but there is no GPU, driver or CUDA build */
    SHOAL_ERROR_NOT_SUPPORTED = 4,    /* a valid request that this version does not implement */
    SHOAL_ERROR_CAPTURING = 5,        /* the call would block a stream that is being captured in a graph */
    SHOAL_ERROR_DEVICE = 6,           /* the CUDA runtime reported a failure */
    SHOAL_ERROR_SINGULAR = 7,         /* a preconditioner's block has no usable inverse */
    SHOAL_ERROR_CALLBACK = 8,         /* the caller's operator reported a failure */
    SHOAL_ERROR_NOT_CONVERGED = 9     /* a solver stopped short of its tolerance */
} shoal_status;

/* The enumerator's name, such as "SHOAL_SUCCESS". Never NULL. */
SHOAL_API const char *shoal_status_name(shoal_status status);

/* What the calling thread's latest failed call said: the routine, the argument and the rule. It is empty
 * until a call fails, and calls that succeed leave it alone. The text is valid until the thread's next
 * failure. */
SHOAL_API const char *shoal_last_error(void);

#endif
