/* Keeping the ranks together. */
#ifndef SHOAL_PETSC_RANKS_H
#define SHOAL_PETSC_RANKS_H

#include <petscsys.h>

#include <stdbool.h>

/* Makes one rank's error every rank's, so that none goes on to wait for it. */
static inline PetscErrorCode share_error(MPI_Comm ranks, PetscErrorCode error) {
    PetscFunctionBegin;
    int rank = 0, failed_rank = -1;
    PetscCallMPI(MPI_Comm_rank(ranks, &rank));
    const int if_failed = error ? rank : -1;
    PetscCallMPI(MPI_Allreduce(&if_failed, &failed_rank, 1, MPI_INT, MPI_MAX, ranks));
    PetscCall(error);
    PetscCheck(failed_rank < 0, PETSC_COMM_SELF, PETSC_ERR_LIB,
               "-pc_type shoal could not be set up on rank %d", failed_rank);
    PetscFunctionReturn(0);
}

static inline PetscErrorCode holds_on_any_rank(MPI_Comm ranks, bool *condition) {
    PetscFunctionBegin;
    int holds = *condition;
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &holds, 1, MPI_INT, MPI_MAX, ranks));
    *condition = holds;
    PetscFunctionReturn(0);
}

#endif
