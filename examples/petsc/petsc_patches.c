/* Solves a diffusion problem with CG, first with Shoal's block-Jacobi and then with overlapping patches.
 * Run it under mpiexec. With a PETSc built for CUDA, add -mat_type aijcusparse. */
#include <petscksp.h>
#include <shoal_petsc.h>

enum { SIDE = 64, ROWS = SIDE * SIDE, TILE = 4 };

static PetscErrorCode assemble_laplacian(Mat *a) {
    PetscFunctionBeginUser;
    PetscInt first = 0, end = 0;
    PetscCall(MatCreate(PETSC_COMM_WORLD, a));
    PetscCall(MatSetSizes(*a, PETSC_DECIDE, PETSC_DECIDE, ROWS, ROWS));
    PetscCall(MatSetFromOptions(*a));
    PetscCall(MatSetUp(*a));
    PetscCall(MatGetOwnershipRange(*a, &first, &end));
    for (PetscInt row = first; row < end; row++) {
        /* PETSc ignores negative columns. */
        const PetscInt columns[] = {row, row - SIDE, row + SIDE < ROWS ? row + SIDE : -1,
                                    row % SIDE ? row - 1 : -1, (row + 1) % SIDE ? row + 1 : -1};
        const PetscScalar values[] = {4, -1, -1, -1, -1};
        PetscCall(MatSetValues(*a, 1, &row, 5, columns, values, INSERT_VALUES));
    }
    PetscCall(MatAssemblyBegin(*a, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(*a, MAT_FINAL_ASSEMBLY));
    PetscFunctionReturn(0);
}

/* Squares of 8 x 8 points, which start every 4. Each rank gives those whose first point it owns. */
static PetscErrorCode set_squares(PC pc, Mat a) {
    PetscFunctionBeginUser;
    IS squares[ROWS / TILE / TILE];
    PetscInt first = 0, end = 0, count = 0, rows[4 * TILE * TILE];
    PetscCall(MatGetOwnershipRange(a, &first, &end));
    for (PetscInt corner = first; corner < end; corner++) {
        const PetscInt x = corner % SIDE, y = corner / SIDE;
        if (x % TILE || y % TILE || x + 2 * TILE > SIDE || y + 2 * TILE > SIDE)
            continue;
        for (PetscInt k = 0; k < 4 * TILE * TILE; k++)
            rows[k] = corner + k / (2 * TILE) * SIDE + k % (2 * TILE);
        PetscCall(
            ISCreateGeneral(PETSC_COMM_SELF, 4 * TILE * TILE, rows, PETSC_COPY_VALUES, &squares[count++]));
    }
    PetscCall(shoal_petsc_set_patches(pc, count, squares));
    while (count > 0)
        PetscCall(ISDestroy(&squares[--count]));
    PetscFunctionReturn(0);
}

static PetscErrorCode solve(KSP solver, Vec b, Vec x, const char *label) {
    PetscFunctionBeginUser;
    PetscInt iterations = 0;
    PetscCall(KSPSolve(solver, b, x));
    PetscCall(KSPGetIterationNumber(solver, &iterations));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%s: %d iterations\n", label, (int)iterations));
    PetscFunctionReturn(0);
}

int main(int argc, char **argv) {
    Mat a = NULL;
    Vec b = NULL, x = NULL;
    KSP solver = NULL;
    PC pc = NULL;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(shoal_petsc_register());
    PetscCall(assemble_laplacian(&a));
    PetscCall(MatCreateVecs(a, &x, &b));
    PetscCall(VecSet(b, 1));

    PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
    PetscCall(KSPSetOperators(solver, a, a));
    PetscCall(KSPSetType(solver, KSPCG));
    PetscCall(KSPSetErrorIfNotConverged(solver, PETSC_TRUE));
    PetscCall(KSPGetPC(solver, &pc));
    PetscCall(PCSetType(pc, PCSHOAL));
    PetscCall(KSPSetFromOptions(solver));
    PetscCall(solve(solver, b, x, "blocks"));
    PetscCall(set_squares(pc, a));
    PetscCall(solve(solver, b, x, "patches"));

    PetscCall(KSPDestroy(&solver));
    PetscCall(VecDestroy(&b));
    PetscCall(VecDestroy(&x));
    PetscCall(MatDestroy(&a));
    PetscCall(PetscFinalize());
    return 0;
}
