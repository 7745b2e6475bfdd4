/* Sets of rows: the user's patches, the blocks, and what grows from either. */
#ifndef SHOAL_PETSC_ROW_SETS_H
#define SHOAL_PETSC_ROW_SETS_H

#include <petscpc.h>
#include <shoal/block_jacobi.h>

#include <stdbool.h>

/* Starts as {0}. Set i has rows[start[i]] up to rows[start[i + 1]]. */
typedef struct {
    PetscInt count, *start, *rows;
    PetscInt room_for_sets, room_for_rows;
} row_sets;

static inline PetscInt listed_rows(const row_sets *sets) {
    return sets->count ? sets->start[sets->count] : 0;
}

PetscErrorCode shoal_sets_append(row_sets *sets, PetscInt size, const PetscInt *rows);
PetscErrorCode shoal_sets_free(row_sets *sets);
bool shoal_sets_are_equal(const row_sets *a, const row_sets *b);

/* Appends the blocks of the matrix's own rows, which must be uniform or given. */
PetscErrorCode shoal_sets_from_blocks(Mat matrix, const shoal_block_jacobi_options *blocks, row_sets *sets);

/* The user's patches hang on the PC itself, so that they may be set before its type. None removes them. */
PetscErrorCode shoal_sets_attach(PC pc, PetscInt count, const IS patches[]);
PetscErrorCode shoal_sets_are_attached(PC pc, bool *are_attached);

/* Appends those that have rows, sorted and without repeats. Refuses a row that the matrix lacks. */
PetscErrorCode shoal_sets_from_attached(PC pc, Mat matrix, row_sets *sets);

#endif
