/* Additive Schwarz by the textbook, one patch at a time, from PETSc's overlaps, submatrices and LU. */
#ifndef TESTING_PETSC_SCHWARZ_H
#define TESTING_PETSC_SCHWARZ_H

#include <petscmat.h>

#include <stdbool.h>

enum { MOST_PATCHES = 81 };

typedef struct {
    PetscInt count;
    IS sets[MOST_PATCHES];
} patch_list;

/* The sum of D^after A^-1 D^before over the patches, where D is 1 over the number of patches that have a row.
 * If it is restricted, a patch adds only to the rows that it had before it grew. */
typedef struct {
    PetscInt overlap;
    PetscReal before, after;
    bool is_restricted;
} schwarz_method;

/* Returns the operator as a matrix. */
PetscErrorCode create_schwarz_matrix(Mat matrix, const patch_list *seeds, schwarz_method method, Mat *result);

#endif
