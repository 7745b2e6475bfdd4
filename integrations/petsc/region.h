/* The rows that a rank's patches reach, its own and other ranks', with the matrix and vectors on them. Rows
 * of a region count from 0, in the order of the whole matrix. All ranks call these together. */
#ifndef SHOAL_PETSC_REGION_H
#define SHOAL_PETSC_REGION_H

#include "row_sets.h"

/* Starts as {0}. */
typedef struct {
    PetscInt size, *rows; /* their numbers in the whole matrix */
    Mat matrix;           /* sequential AIJ */

    /* On one rank the region is the whole, and these stay NULL. */
    IS index_set;
    Mat *extracted;
    VecScatter gather;
    Vec x, y, sums;
} rank_region;

/* The rank's own rows, the sets', and all within `overlap` steps of those. `whole` is an AIJ matrix. */
PetscErrorCode shoal_region_create(Mat whole, const row_sets *sets, PetscInt overlap, rank_region *region);

/* Takes the same matrix's new values. */
PetscErrorCode shoal_region_refresh(Mat whole, rank_region *region);

/* Replaces each row's count by its sum over all the regions that have the row. */
PetscErrorCode shoal_region_add_counts(rank_region *region, PetscInt *counts);

PetscErrorCode shoal_region_destroy(rank_region *region);

#endif
