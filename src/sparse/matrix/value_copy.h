/* Where the values of one part of a converted matrix come from. */
#ifndef SHOAL_SPARSE_MATRIX_VALUE_COPY_H
#define SHOAL_SPARSE_MATRIX_VALUE_COPY_H

#include "core/operand.h"

typedef struct {
    int64_t slots;
    void *values;
    const int *origin; /* each slot's index in `source`, or PADDING */
    const void *source;
    const int *next_duplicate; /* NULL, or for each index in `source` another to add, or PADDING */
    bool conjugates;
} value_copy;

#endif
