/* An ordinary PETSc program, which takes its solver from the command line. Without REGISTERS_SHOAL it knows
 * nothing of Shoal. */
#include "../problem.h"

#ifdef REGISTERS_SHOAL
#include <shoal_petsc.h>
#endif

int main(int argc, char **argv) {
    Mat matrix = NULL;
    Vec b = NULL, x = NULL;
    KSP solver = NULL;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
#ifdef REGISTERS_SHOAL
    PetscCall(shoal_petsc_register());
#endif
    PetscCall(create_matrix((problem){.node_size = 3}, &matrix));
    PetscCall(create_vector(matrix, 1, &b));
    PetscCall(VecDuplicate(b, &x));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
    PetscCall(KSPSetOperators(solver, matrix, matrix));
    PetscCall(KSPSetFromOptions(solver));
    PetscCall(KSPSolve(solver, b, x));
    PetscCall(KSPDestroy(&solver));
    PetscCall(VecDestroy(&b));
    PetscCall(VecDestroy(&x));
    PetscCall(MatDestroy(&matrix));
    PetscCall(PetscFinalize());
    return 0;
}
