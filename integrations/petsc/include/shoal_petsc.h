/* Shoal's block-Jacobi as a PETSc preconditioner, in the library shoal_petsc. */
#ifndef SHOAL_PETSC_H
#define SHOAL_PETSC_H

#include <petscpc.h>
#include <shoal/types.h>

#define PCSHOAL "shoal"

/* Makes PCSHOAL known to PCSetType and -pc_type. Call it on every rank, after PetscInitialize. It fails if
 * the program's PETSc has another release, scalar or integer type than the one this library was built for. */
SHOAL_API PetscErrorCode shoal_petsc_register(void);

/* Makes the preconditioner additive Schwarz on these patches, which may overlap and span ranks. Each has up
 * to 512 rows, by their numbers in the whole matrix, and is given by one rank. A row in no patch becomes a
 * patch of its own. The index sets are copied.
 *
 * Call it on every rank, before or after PCSetType; other types ignore it. PCReset of this type removes the
 * patches, and so does a count of 0 on every rank. */
SHOAL_API PetscErrorCode shoal_petsc_set_patches(PC pc, PetscInt count, const IS patches[]);

#endif
