/* usage: bench_petsc [-gpu_types] [-side NODES]
 * Times -pc_type shoal beside vpbjacobi, on a square grid of nodes with 3 to 32 rows each. */
#include "problem.h"

#include <shoal_petsc.h>

typedef struct {
    double build, refresh, apply, apply_transposed;
} timing;

/* A norm waits for a GPU and for the other ranks. */
static PetscErrorCode read_clock(Vec probe, double *seconds) {
    PetscFunctionBeginUser;
    PetscReal norm = 0;
    PetscCall(VecShift(probe, 1));
    PetscCall(VecNorm(probe, NORM_1, &norm));
    *seconds = MPI_Wtime();
    PetscFunctionReturn(0);
}

/* The scaling changes the values where they live, as a new assembly would. */
static PetscErrorCode time_set_up(PC pc, Mat matrix, Vec probe, double *least) {
    PetscFunctionBeginUser;
    double start = 0, end = 0;
    PetscCall(MatScale(matrix, -1));
    PetscCall(read_clock(probe, &start));
    PetscCall(PCSetUp(pc));
    PetscCall(read_clock(probe, &end));
    *least = PetscMin(*least, end - start);
    PetscFunctionReturn(0);
}

static PetscErrorCode time_application(PetscErrorCode (*apply)(PC, Vec, Vec), PC pc, Vec x, Vec y, Vec probe,
                                       double *least) {
    PetscFunctionBeginUser;
    const int repeats = 100;
    double start = 0, end = 0;
    PetscCall(apply(pc, x, y));
    PetscCall(read_clock(probe, &start));
    for (int i = 0; i < repeats; i++)
        PetscCall(apply(pc, x, y));
    PetscCall(read_clock(probe, &end));
    *least = PetscMin(*least, (end - start) / repeats);
    PetscFunctionReturn(0);
}

/* The least of three. Leaves the preconditioned x in y. */
static PetscErrorCode report(PCType type, Mat matrix, Vec x, Vec y, Vec probe) {
    PetscFunctionBeginUser;
    timing least = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int round = 0; round < 3; round++) {
        PC pc = NULL;
        PetscBool can_transpose = PETSC_FALSE;
        PetscCall(PCCreate(PETSC_COMM_WORLD, &pc));
        PetscCall(PCSetOperators(pc, matrix, matrix));
        PetscCall(PCSetType(pc, type));
        PetscCall(PCSetFromOptions(pc));
        PetscCall(time_set_up(pc, matrix, probe, &least.build));
        PetscCall(time_set_up(pc, matrix, probe, &least.refresh));
        PetscCall(PCApplyTransposeExists(pc, &can_transpose));
        if (can_transpose)
            PetscCall(time_application(PCApplyTranspose, pc, x, y, probe, &least.apply_transposed));
        PetscCall(time_application(PCApply, pc, x, y, probe, &least.apply));
        PetscCall(PCDestroy(&pc));
    }
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%-10s %10.0f %10.0f %10.1f %10.1f\n", type, 1e6 * least.build,
                          1e6 * least.refresh, 1e6 * least.apply, 1e6 * least.apply_transposed));
    PetscFunctionReturn(0);
}

int main(int argc, char **argv) {
    PetscInt side = 100, rows = 0;
    PetscReal difference = 0, norm = 0;
    Mat matrix = NULL;
    Vec x = NULL, ours = NULL, theirs = NULL, probe = NULL;
    VecType type = NULL;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(shoal_petsc_register());
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-side", &side, NULL));
    PetscCheck(side >= 2 && side <= 1000, PETSC_COMM_WORLD, PETSC_ERR_ARG_OUTOFRANGE,
               "-side takes 2 to 1000");
    PetscCall(
        create_matrix((problem){.symmetry = UNSYMMETRIC, .side = (int)side, .largest_mixed = 32}, &matrix));
    PetscCall(create_vector(matrix, 1, &x));
    PetscCall(VecDuplicate(x, &ours));
    PetscCall(VecDuplicate(x, &theirs));
    PetscCall(VecGetSize(x, &rows));
    PetscCall(VecGetType(x, &type));
    PetscCall(VecCreate(PETSC_COMM_WORLD, &probe));
    PetscCall(VecSetSizes(probe, 1, PETSC_DETERMINE));
    PetscCall(VecSetType(probe, type));

    PetscCall(
        PetscPrintf(PETSC_COMM_WORLD, "%d blocks, %d rows, vectors of type %s\n%-10s %10s %10s %10s %10s\n",
                    (int)(side * side), (int)rows, type, "us", "build", "refresh", "apply", "transposed"));
    PetscCall(report(PCSHOAL, matrix, x, ours, probe));
    PetscCall(report(PCVPBJACOBI, matrix, x, theirs, probe));
    PetscCall(VecAXPY(ours, -1, theirs));
    PetscCall(VecNorm(ours, NORM_2, &difference));
    PetscCall(VecNorm(theirs, NORM_2, &norm));
    PetscCheck(difference <= PETSC_SQRT_MACHINE_EPSILON * norm, PETSC_COMM_WORLD, PETSC_ERR_PLIB,
               "The results differ by %g", (double)(difference / norm));

    PetscCall(VecDestroy(&probe));
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&ours));
    PetscCall(VecDestroy(&theirs));
    PetscCall(MatDestroy(&matrix));
    PetscCall(PetscFinalize());
    return 0;
}
