#include "checks.h"

#include <shoal_petsc.h>

#include <stdio.h>
#include <string.h>

bool is_last_rank(void) {
    int rank = 0, ranks = 1;
    MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
    MPI_Comm_size(PETSC_COMM_WORLD, &ranks);
    return rank == ranks - 1;
}

PetscErrorCode use_options(const char *options) {
    PetscFunctionBeginUser;
    int count = 0;
    char **arguments = NULL;
    PetscCall(PetscGetArgs(&count, &arguments));
    PetscCall(PetscOptionsClear(NULL));
    PetscCall(PetscOptionsInsert(NULL, &count, &arguments, NULL));
    PetscCall(PetscOptionsInsertString(NULL, options));
    PetscFunctionReturn(0);
}

static PetscReal solver_tolerance(void) {
    return 10 * PETSC_SQRT_MACHINE_EPSILON;
}

PetscErrorCode create_solver(Mat matrix, KSPType method, PCType type, KSP *solver) {
    PetscFunctionBeginUser;
    PC pc = NULL;
    PetscCall(KSPCreate(PETSC_COMM_WORLD, solver));
    PetscCall(KSPSetOperators(*solver, matrix, matrix));
    PetscCall(KSPSetType(*solver, method));
    PetscCall(KSPSetTolerances(*solver, solver_tolerance(), PETSC_DEFAULT, PETSC_DEFAULT, 500));
    PetscCall(KSPGetPC(*solver, &pc));
    PetscCall(PCSetType(pc, type));
    PetscCall(KSPSetFromOptions(*solver));
    PetscFunctionReturn(0);
}

PetscErrorCode create_pc(Mat matrix, PCType type, PC *pc) {
    PetscFunctionBeginUser;
    PetscCall(PCCreate(PETSC_COMM_WORLD, pc));
    PetscCall(PCSetOperators(*pc, matrix, matrix));
    PetscCall(PCSetType(*pc, type));
    PetscCall(PCSetFromOptions(*pc));
    PetscFunctionReturn(0);
}

PetscErrorCode relative_difference(Vec y, Vec expected, PetscReal *difference) {
    PetscFunctionBeginUser;
    Vec gap = NULL;
    PetscReal norm = 0;
    PetscCall(VecDuplicate(y, &gap));
    PetscCall(VecWAXPY(gap, -1, y, expected));
    PetscCall(VecNorm(gap, NORM_2, difference));
    PetscCall(VecNorm(expected, NORM_2, &norm));
    *difference /= norm;
    EXPECT(!PetscIsInfOrNanReal(*difference), "a result is not finite");
    PetscCall(VecDestroy(&gap));
    PetscFunctionReturn(0);
}

PetscErrorCode copy_to_host(Mat matrix, Mat *copy) {
    PetscFunctionBeginUser;
    PetscBool is_on_gpu = PETSC_FALSE;
    PetscInt first = 0, end = 0, block_size = 1;
    PetscCall(
        PetscObjectTypeCompareAny((PetscObject)matrix, &is_on_gpu, MATSEQAIJCUSPARSE, MATMPIAIJCUSPARSE, ""));
    if (!is_on_gpu) {
        PetscCall(MatDuplicate(matrix, MAT_COPY_VALUES, copy));
        PetscFunctionReturn(0);
    }
    /* MatConvert counts the GPU's type as AIJ already. */
    PetscCall(MatGetOwnershipRange(matrix, &first, &end));
    PetscCall(MatGetBlockSize(matrix, &block_size));
    PetscCall(MatCreate(PETSC_COMM_WORLD, copy));
    PetscCall(MatSetSizes(*copy, end - first, end - first, PETSC_DETERMINE, PETSC_DETERMINE));
    PetscCall(MatSetBlockSize(*copy, block_size));
    PetscCall(MatSetType(*copy, MATAIJ));
    PetscCall(MatSetUp(*copy));
    for (PetscInt row = first; row < end; row++) {
        PetscInt count = 0;
        const PetscInt *columns = NULL;
        const PetscScalar *values = NULL;
        PetscCall(MatGetRow(matrix, row, &count, &columns, &values));
        PetscCall(MatSetValues(*copy, 1, &row, count, columns, values, INSERT_VALUES));
        PetscCall(MatRestoreRow(matrix, row, &count, &columns, &values));
    }
    PetscCall(assemble(*copy));
    PetscFunctionReturn(0);
}

/* A copy, because a matrix caches its inverses for pbjacobi. */
static PetscErrorCode copy_with_blocks(Mat matrix, bool is_transposed, Mat *copy) {
    PetscFunctionBeginUser;
    PetscInt count = 0;
    const PetscInt *sizes = NULL;
    PetscCall(copy_to_host(matrix, copy));
    if (is_transposed)
        PetscCall(MatTranspose(*copy, MAT_INPLACE_MATRIX, copy));
    PetscCall(MatGetVariableBlockSizes(matrix, &count, &sizes));
    if (count)
        PetscCall(MatSetVariableBlockSizes(*copy, count, (PetscInt *)sizes));
    PetscFunctionReturn(0);
}

static PetscErrorCode apply_reference(PCType reference, Mat matrix, bool is_transposed, Vec x, Vec y) {
    PetscFunctionBeginUser;
    Mat copy = NULL;
    PC pc = NULL;
    PetscCall(copy_with_blocks(matrix, is_transposed, &copy));
    PetscCall(create_pc(copy, reference, &pc));
    PetscCall(PCApply(pc, x, y));
    PetscCall(PCDestroy(&pc));
    PetscCall(MatDestroy(&copy));
    PetscFunctionReturn(0);
}

PetscErrorCode difference_from(PC pc, PCType reference, Mat matrix, PetscReal *difference) {
    PetscFunctionBeginUser;
    Vec x = NULL, y = NULL, expected = NULL;
    PetscReal plain = 0, transposed = 0;
    PetscCall(create_vector(matrix, 1, &x));
    PetscCall(create_vector(matrix, 2, &y));
    PetscCall(create_vector(matrix, 3, &expected));
    PetscCall(PCApply(pc, x, y));
    PetscCall(apply_reference(reference, matrix, false, x, expected));
    PetscCall(relative_difference(y, expected, &plain));
    PetscCall(PCApplyTranspose(pc, x, y));
    PetscCall(apply_reference(reference, matrix, true, x, expected));
    PetscCall(relative_difference(y, expected, &transposed));
    *difference = PetscMax(plain, transposed);
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&y));
    PetscCall(VecDestroy(&expected));
    PetscFunctionReturn(0);
}

PetscErrorCode expect_same_action(PC pc, PCType reference, Mat matrix) {
    PetscFunctionBeginUser;
    PetscReal difference = 0;
    PetscCall(difference_from(pc, reference, matrix, &difference));
    EXPECT(difference <= ROUNDING, "the result differs from %s's by %g", reference, (double)difference);
    PetscFunctionReturn(0);
}

static PetscErrorCode solve(Mat matrix, KSPType method, PCType type, Vec *x, PetscInt *iterations) {
    PetscFunctionBeginUser;
    KSP solver = NULL;
    Vec b = NULL;
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscCall(create_vector(matrix, 1, &b));
    PetscCall(VecDuplicate(b, x));
    PetscCall(create_solver(matrix, method, type, &solver));
    PetscCall(KSPSolve(solver, b, *x));
    PetscCall(KSPGetConvergedReason(solver, &reason));
    EXPECT(reason > 0, "%s with %s ends with %s", method, type, KSPConvergedReasons[reason]);
    PetscCall(KSPGetIterationNumber(solver, iterations));
    PetscCall(KSPDestroy(&solver));
    PetscCall(VecDestroy(&b));
    PetscFunctionReturn(0);
}

PetscErrorCode expect_same_solve(Mat matrix, KSPType method, PCType reference) {
    PetscFunctionBeginUser;
    Vec x = NULL, expected = NULL;
    PetscInt iterations = 0, expected_iterations = 0;
    PetscReal difference = 0;
    MatType type = NULL;
    Mat copy = NULL;
    PetscCall(solve(matrix, method, PCSHOAL, &x, &iterations));
    PetscCall(copy_with_blocks(matrix, false, &copy));
    PetscCall(solve(copy, method, reference, &expected, &expected_iterations));
    PetscCall(relative_difference(x, expected, &difference));
    PetscCall(MatGetType(matrix, &type));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "  %s, %s: %d iterations, and %d with %s; solutions %.0e apart\n",
                          type, method, (int)iterations, (int)expected_iterations, reference,
                          (double)difference));
    EXPECT(iterations == expected_iterations, "the iteration counts differ");
    EXPECT(difference <= solver_tolerance(), "the solutions differ");
    PetscCall(MatDestroy(&copy));
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&expected));
    PetscFunctionReturn(0);
}

PetscErrorCode expect_in_view(PC pc, const char *text) {
    PetscFunctionBeginUser;
    char shown[4096] = "";
    int rank = 0;
    PetscViewer viewer = NULL;
    FILE *file = fmemopen(shown, sizeof shown - 1, "w");
    EXPECT(file, "no memory for a stream");
    PetscCall(PetscViewerASCIIOpenWithFILE(PETSC_COMM_WORLD, file, &viewer));
    PetscCall(PCView(pc, viewer));
    PetscCall(PetscViewerDestroy(&viewer));
    fclose(file);
    PetscCallMPI(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
    EXPECT(rank > 0 || strstr(shown, text), "\"%s\" is not in this view:\n%s", text, shown);
    PetscFunctionReturn(0);
}

static char caught[1024];

static PetscErrorCode keep_message(MPI_Comm ranks, int line, const char *function, const char *file,
                                   PetscErrorCode error, PetscErrorType type, const char *message,
                                   void *context) {
    (void)ranks, (void)line, (void)function, (void)file, (void)context;
    if (type == PETSC_ERROR_INITIAL)
        snprintf(caught, sizeof caught, "%s", message);
    return error;
}

PetscErrorCode catch_errors(void) {
    caught[0] = '\0';
    return PetscPushErrorHandler(keep_message, NULL);
}

PetscErrorCode expect_caught(PetscErrorCode error, const char *text) {
    PetscFunctionBeginUser;
    PetscCall(PetscPopErrorHandler());
    EXPECT(error, "the call succeeded, but should have said \"%s\"", text);
    EXPECT(strstr(caught, text), "the message \"%s\" lacks \"%s\"", caught, text);
    PetscFunctionReturn(0);
}
