/* Checking a pattern once, so that no later kernel can be led outside its arrays. */
#ifndef SHOAL_SPARSE_MATRIX_INSPECTION_H
#define SHOAL_SPARSE_MATRIX_INSPECTION_H

#include "sparse/matrix/builder.h"
#include "sparse/matrix/pattern.h"

/* Fills in the view from `entries` on. A bad pattern fails the builder. */
void shoal_inspect_pattern(builder *build, sparse_view *matrix, size_t value_alignment);

#endif
