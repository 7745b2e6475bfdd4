/* Applying the preconditioner to PETSc's vectors and dense matrices, wherever their entries are. */
#ifndef SHOAL_PETSC_APPLY_H
#define SHOAL_PETSC_APPLY_H

#include <petscpc.h>

PetscErrorCode shoal_pc_apply(PC pc, Vec x, Vec y);
PetscErrorCode shoal_pc_apply_transposed(PC pc, Vec x, Vec y);

/* Not for patches that span ranks. */
PetscErrorCode shoal_pc_apply_to_matrix(PC pc, Mat x, Mat y);

#endif
