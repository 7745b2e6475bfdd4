#include "schwarz.h"

#include "checks.h"

static PetscErrorCode add_patch(Mat submatrix, IS patch, IS results, Mat sum) {
    PetscFunctionBeginUser;
    Mat factors = NULL;
    Vec unit = NULL, column = NULL;
    PetscInt size = 0;
    const PetscInt *rows = NULL;
    PetscCall(MatConvert(submatrix, MATSEQDENSE, MAT_INITIAL_MATRIX, &factors));
    PetscCall(MatCreateVecs(factors, &column, &unit));
    PetscCall(MatLUFactor(factors, NULL, NULL, NULL));
    PetscCall(ISGetLocalSize(patch, &size));
    PetscCall(ISGetIndices(patch, &rows));
    for (PetscInt j = 0; j < size; j++) {
        const PetscScalar *entries = NULL;
        PetscCall(VecSet(unit, 0));
        PetscCall(VecSetValue(unit, j, 1, INSERT_VALUES));
        PetscCall(MatSolve(factors, unit, column));
        PetscCall(VecGetArrayRead(column, &entries));
        for (PetscInt i = 0, place = 0; i < size; i++) {
            PetscCall(ISLocate(results, rows[i], &place));
            if (place >= 0)
                PetscCall(MatSetValue(sum, rows[i], rows[j], entries[i], ADD_VALUES));
        }
        PetscCall(VecRestoreArrayRead(column, &entries));
    }
    PetscCall(ISRestoreIndices(patch, &rows));
    PetscCall(VecDestroy(&unit));
    PetscCall(VecDestroy(&column));
    PetscCall(MatDestroy(&factors));
    PetscFunctionReturn(0);
}

static PetscErrorCode create_weights(Mat sum, const patch_list *patches, PetscReal power, Vec *weights) {
    PetscFunctionBeginUser;
    PetscCall(MatCreateVecs(sum, weights, NULL));
    for (PetscInt i = 0; i < patches->count; i++) {
        PetscInt size = 0;
        const PetscInt *rows = NULL;
        PetscCall(ISGetLocalSize(patches->sets[i], &size));
        PetscCall(ISGetIndices(patches->sets[i], &rows));
        for (PetscInt k = 0; k < size; k++)
            PetscCall(VecSetValue(*weights, rows[k], 1, ADD_VALUES));
        PetscCall(ISRestoreIndices(patches->sets[i], &rows));
    }
    PetscCall(VecAssemblyBegin(*weights));
    PetscCall(VecAssemblyEnd(*weights));
    PetscCall(VecPow(*weights, -power));
    PetscFunctionReturn(0);
}

PetscErrorCode create_schwarz_matrix(Mat matrix, const patch_list *seeds, schwarz_method method,
                                     Mat *result) {
    PetscFunctionBeginUser;
    Mat copy = NULL, *submatrices = NULL;
    Vec before = NULL, after = NULL;
    PetscInt rows = 0;
    patch_list grown = {.count = seeds->count};
    PetscCall(copy_to_host(matrix, &copy));
    PetscCall(MatConvert(copy, MATAIJ, MAT_INPLACE_MATRIX, &copy));
    PetscCall(MatGetLocalSize(copy, &rows, NULL));
    PetscCall(MatCreateDense(PETSC_COMM_WORLD, rows, rows, PETSC_DETERMINE, PETSC_DETERMINE, NULL, result));
    for (PetscInt i = 0; i < grown.count; i++)
        PetscCall(ISDuplicate(seeds->sets[i], &grown.sets[i]));
    PetscCall(MatIncreaseOverlap(copy, grown.count, grown.sets, method.overlap));
    for (PetscInt i = 0; i < grown.count; i++)
        PetscCall(ISSort(grown.sets[i]));
    PetscCall(
        MatCreateSubMatrices(copy, grown.count, grown.sets, grown.sets, MAT_INITIAL_MATRIX, &submatrices));
    for (PetscInt i = 0; i < grown.count; i++)
        PetscCall(add_patch(submatrices[i], grown.sets[i], (method.is_restricted ? seeds : &grown)->sets[i],
                            *result));
    PetscCall(MatAssemblyBegin(*result, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(*result, MAT_FINAL_ASSEMBLY));
    PetscCall(create_weights(*result, &grown, method.before, &before));
    PetscCall(create_weights(*result, &grown, method.after, &after));
    PetscCall(MatDiagonalScale(*result, after, before));

    for (PetscInt i = 0; i < grown.count; i++)
        PetscCall(ISDestroy(&grown.sets[i]));
    PetscCall(MatDestroySubMatrices(grown.count, &submatrices));
    PetscCall(VecDestroy(&before));
    PetscCall(VecDestroy(&after));
    PetscCall(MatDestroy(&copy));
    PetscFunctionReturn(0);
}
