/* The vector kernel that carries a QR sweep's rotations into the vectors. */
#ifndef SHOAL_EIGEN_ROTATE_COLUMNS_H
#define SHOAL_EIGEN_ROTATE_COLUMNS_H

#include "core/precision.h"
#include "host/level.h"

#include <stddef.h>

/* The rows of the widest vector. Columns are padded to a multiple of it, so the kernel has no tail. */
enum { ROTATED_ROWS = 64 / sizeof(real) };

/* Takes (x, y) to (cosine x + sine y, cosine y - sine x). */
typedef struct {
    real cosine, sine;
} rotation;

/* Applies rotation i to columns i and i + 1, for each i in turn. */
typedef void column_rotator(const rotation *rotations, int count, real *columns, ptrdiff_t column_step,
                            int rows);

extern column_rotator EACH_LEVEL_OF(rotate_columns);

#endif
