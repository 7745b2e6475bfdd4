/* The preconditioner as PETSc sees it: its options, and the set-up that the ranks do together. */
#ifndef SHOAL_PETSC_PC_H
#define SHOAL_PETSC_PC_H

#include <petscpc.h>

PetscErrorCode shoal_pc_create(PC pc);

#endif
