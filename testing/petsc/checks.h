/* Checks of a preconditioner against one of PETSc's own. All ranks call them together. */
#ifndef TESTING_PETSC_CHECKS_H
#define TESTING_PETSC_CHECKS_H

#include "problem.h"

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

#define EXPECT(condition, ...) PetscCheck(condition, PETSC_COMM_SELF, PETSC_ERR_PLIB, __VA_ARGS__)

/* The relative difference that rounding may leave between two products with the same inverses. */
#define ROUNDING (200 * PETSC_MACHINE_EPSILON)

bool is_last_rank(void);

/* Makes the options those of the command line, followed by these. */
PetscErrorCode use_options(const char *options);

PetscErrorCode create_solver(Mat matrix, KSPType method, PCType type, KSP *solver);
PetscErrorCode create_pc(Mat matrix, PCType type, PC *pc);

/* The references work on the host, whatever the matrix does. */
PetscErrorCode copy_to_host(Mat matrix, Mat *copy);

/* Returns in *difference that between y and `expected`, relative to the latter. */
PetscErrorCode relative_difference(Vec y, Vec expected, PetscReal *difference);

/* The same between `pc` and a new `reference` of a copy of `matrix`: the larger of plain and transposed. */
PetscErrorCode difference_from(PC pc, PCType reference, Mat matrix, PetscReal *difference);
PetscErrorCode expect_same_action(PC pc, PCType reference, Mat matrix);

/* Solves with both, and requires convergence, equal iteration counts and the same solution. */
PetscErrorCode expect_same_solve(Mat matrix, KSPType method, PCType reference);

PetscErrorCode expect_in_view(PC pc, const char *text);

/* The call fails on this rank, with a message that contains `text`. */
#define EXPECT_ERROR(call, text)                                                                             \
    do {                                                                                                     \
        PetscCall(catch_errors());                                                                           \
        PetscCall(expect_caught(call, text));                                                                \
    } while (0)
PetscErrorCode catch_errors(void);
PetscErrorCode expect_caught(PetscErrorCode error, const char *text);

#endif
