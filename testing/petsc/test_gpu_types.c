/* PETSc's CUDA matrices and vectors, used where they are. */
#include "checks.h"
#include "tests.h"

#include <petscdevice.h>
#include <shoal_petsc.h>

#if HAS_GPU_TYPES

static const problem mixed = {.symmetry = UNSYMMETRIC};

static PetscErrorCode create_columns_on_gpu(Mat matrix, Mat *columns) {
    PetscFunctionBeginUser;
    PetscInt rows = 0;
    PetscCall(MatGetLocalSize(matrix, &rows, NULL));
    PetscCall(MatCreateDense(PETSC_COMM_WORLD, rows, PETSC_DECIDE, PETSC_DETERMINE, 3, NULL, columns));
    PetscCall(MatSetRandom(*columns, NULL));
    PetscCall(MatConvert(*columns, MATDENSECUDA, MAT_INPLACE_MATRIX, columns));
    PetscCall(MatScale(*columns, 2));
    PetscFunctionReturn(0);
}

/* Of those that PETSc has copied between the host and the GPU. */
static double copied_bytes(void) {
    return petsc_ctog_sz + petsc_gtoc_sz;
}

PetscErrorCode nothing_leaves_the_gpu(void) {
    PetscFunctionBeginUser;
    Mat matrix = NULL, columns = NULL, results = NULL;
    Vec x = NULL, y = NULL, column = NULL;
    PC pc = NULL;
    PetscReal difference = 0;
    PetscCall(create_matrix(mixed, &matrix));
    PetscCall(create_vector(matrix, 1, &x));
    PetscCall(VecDuplicate(x, &y));
    PetscCall(create_columns_on_gpu(matrix, &columns));
    PetscCall(create_columns_on_gpu(matrix, &results));
    PetscCall(create_pc(matrix, PCSHOAL, &pc));
    for (int round = 0; round < 2; round++) {
        /* These leave the host's copies stale. */
        PetscCall(MatScale(matrix, 3));
        PetscCall(VecScale(x, 2));
        const double before = copied_bytes();
        PetscCall(PCSetUp(pc));
        PetscCall(PCApply(pc, x, y));
        PetscCall(PCApplyTranspose(pc, y, x));
        PetscCall(PCMatApply(pc, columns, results));
        EXPECT(copied_bytes() == before, "%g bytes were copied", copied_bytes() - before);
    }
    PetscCall(expect_in_view(pc, "builds: 1, refreshes: 1"));
    PetscCall(expect_same_action(pc, PCVPBJACOBI, matrix));
    PetscCall(MatDenseGetColumnVecRead(columns, 2, &column));
    PetscCall(PCApply(pc, column, y));
    PetscCall(MatDenseRestoreColumnVecRead(columns, 2, &column));
    PetscCall(MatDenseGetColumnVecRead(results, 2, &column));
    PetscCall(relative_difference(column, y, &difference));
    PetscCall(MatDenseRestoreColumnVecRead(results, 2, &column));
    EXPECT(difference <= ROUNDING, "a column differs by %g", (double)difference);
    PetscCall(PCDestroy(&pc));
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&y));
    PetscCall(MatDestroy(&columns));
    PetscCall(MatDestroy(&results));
    PetscCall(MatDestroy(&matrix));
    PetscFunctionReturn(0);
}

/* x and y may each be on the GPU or bound to the host. */
static PetscErrorCode expect_any_vectors(PC pc, Mat matrix) {
    PetscFunctionBeginUser;
    Vec x = NULL, y = NULL, expected = NULL;
    PetscCall(create_vector(matrix, 1, &x));
    PetscCall(VecDuplicate(x, &expected));
    PetscCall(PCApply(pc, x, expected));
    for (int bound = 1; bound < 4; bound++) {
        PetscReal difference = 0;
        PetscCall(create_vector(matrix, 2, &y));
        PetscCall(VecBindToCPU(x, bound & 1 ? PETSC_TRUE : PETSC_FALSE));
        PetscCall(VecBindToCPU(y, bound & 2 ? PETSC_TRUE : PETSC_FALSE));
        PetscCall(PCApply(pc, x, y));
        PetscCall(VecBindToCPU(y, PETSC_FALSE));
        PetscCall(relative_difference(y, expected, &difference));
        EXPECT(difference == 0, "the results differ by %g", (double)difference);
        PetscCall(VecDestroy(&y));
    }
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&expected));
    PetscFunctionReturn(0);
}

PetscErrorCode the_back_end_follows_the_matrix(void) {
    PetscFunctionBeginUser;
    Mat matrix = NULL, on_host = NULL;
    PC pc = NULL;
    PetscCall(create_matrix(mixed, &matrix));
    PetscCall(create_pc(matrix, PCSHOAL, &pc));
    PetscCall(expect_any_vectors(pc, matrix));
    PetscCall(expect_in_view(pc, "back end: cuda"));

    PetscCall(create_matrix(mixed, &on_host));
    PetscCall(MatBindToCPU(on_host, PETSC_TRUE));
    PetscCall(PCSetOperators(pc, on_host, on_host));
    PetscCall(expect_same_action(pc, PCVPBJACOBI, matrix));
    PetscCall(expect_in_view(pc, "back end: host"));

    PetscCall(use_options("-pc_shoal_backend host"));
    PetscCall(PCSetFromOptions(pc));
    PetscCall(MatScale(matrix, 3));
    PetscCall(PCSetOperators(pc, matrix, matrix));
    PetscCall(expect_same_action(pc, PCVPBJACOBI, matrix));
    PetscCall(expect_in_view(pc, "back end: host"));
    PetscCall(PCDestroy(&pc));
    PetscCall(MatDestroy(&on_host));
    PetscCall(MatDestroy(&matrix));
    PetscFunctionReturn(0);
}

/* VecScale runs on the default stream, even while the current one is another that is not ordered with it. */
PetscErrorCode work_keeps_to_the_current_stream(void) {
    PetscFunctionBeginUser;
    Mat matrix = NULL;
    Vec x = NULL, y = NULL, expected = NULL, ballast = NULL;
    PC pc = NULL;
    PetscDeviceContext usual = NULL;
    PetscCall(create_matrix(mixed, &matrix));
    PetscCall(create_vector(matrix, 1, &x));
    PetscCall(VecDuplicate(x, &y));
    PetscCall(VecDuplicate(x, &expected));
    PetscCall(VecCreateSeqCUDA(PETSC_COMM_SELF, 1 << 24, &ballast));
    PetscCall(VecSet(ballast, 1));
    PetscCall(create_pc(matrix, PCSHOAL, &pc));
    PetscCall(PCApply(pc, x, expected));
    PetscCall(PetscDeviceContextGetCurrentContext(&usual));
    for (int round = 0; round < 3; round++) {
        PetscDeviceContext context = NULL;
        PetscReal difference = 0;
        PetscCall(VecScale(expected, 2));
        PetscCall(PetscDeviceContextSynchronize(usual));
        PetscCall(PetscDeviceContextCreate(&context));
        PetscCall(PetscDeviceContextSetStreamType(context, PETSC_STREAM_NONBLOCKING));
        PetscCall(PetscDeviceContextSetUp(context));
        PetscCall(PetscDeviceContextSetCurrentContext(context));
        for (int i = 0; i < 100; i++)
            PetscCall(VecScale(ballast, -1));
        PetscCall(VecScale(x, 2));
        PetscCall(PCApply(pc, x, y));
        PetscCall(PetscDeviceContextSetCurrentContext(usual));
        PetscCall(PetscDeviceContextDestroy(&context));
        PetscCall(relative_difference(y, expected, &difference));
        EXPECT(difference == 0, "the results differ by %g", (double)difference);
    }
    PetscCall(PCDestroy(&pc));
    PetscCall(VecDestroy(&ballast));
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&y));
    PetscCall(VecDestroy(&expected));
    PetscCall(MatDestroy(&matrix));
    PetscFunctionReturn(0);
}

#endif
