/* A checked copy between two layouts, as a back end gets it. */
#ifndef SHOAL_CORE_ARRAY_COPY_H
#define SHOAL_CORE_ARRAY_COPY_H

#include "core/call.h"

#include <shoal/arrays.h>

#include <stdbool.h>

/* What a step along it adds to the two addresses, in bytes, and to the depth. */
typedef struct {
    int64_t size, from, to, depth;
} copy_axis;

/* Its axes are in the order in which to go along them, and none is empty. Past `rank` they have size 1. An
 * element whose depth is negative lies outside the triangle, and becomes zero unless that is kept. */
typedef struct {
    const char *from;
    char *to;
    size_t element_size;
    bool keeps_other_triangle;
    int rank;
    copy_axis axes[SHOAL_MAX_ARRAY_RANK + 1]; /* a back end may add one within the elements */
} array_copy;

#endif
