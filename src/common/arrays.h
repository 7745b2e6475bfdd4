/* Copies between layouts, for the library's own use. */
#ifndef SHOAL_COMMON_ARRAYS_H
#define SHOAL_COMMON_ARRAYS_H

#include "core/array_copy.h"
#include "core/lattice.h"

/* What a step down a column adds to the depth. */
static inline int depth_of_row(shoal_uplo part) {
    return part == SHOAL_LOWER ? 1 : part == SHOAL_UPPER ? -1 : 0;
}

/* For a checked copy with no empty axis. */
shoal_status shoal_run_copy(const routine_call *call, array_copy *copy);

#endif
