#include "region.h"

static PetscErrorCode list_rows(Mat whole, const row_sets *sets, PetscInt overlap, rank_region *region) {
    PetscFunctionBegin;
    PetscInt first = 0, end = 0, count = 0, *rows = NULL;
    const PetscInt *grown = NULL;
    PetscCall(MatGetOwnershipRange(whole, &first, &end));
    PetscCall(PetscMalloc1((size_t)(end - first) + (size_t)listed_rows(sets), &rows));
    for (PetscInt row = first; row < end; row++)
        rows[count++] = row;
    for (PetscInt k = 0; k < listed_rows(sets); k++)
        if (sets->rows[k] < first || sets->rows[k] >= end)
            rows[count++] = sets->rows[k];
    PetscCall(PetscSortRemoveDupsInt(&count, rows));
    PetscCall(ISCreateGeneral(PETSC_COMM_SELF, count, rows, PETSC_OWN_POINTER, &region->index_set));
    PetscCall(MatIncreaseOverlap(whole, 1, &region->index_set, overlap));
    PetscCall(ISSort(region->index_set));
    PetscCall(ISGetLocalSize(region->index_set, &region->size));
    PetscCall(PetscMalloc1(region->size, &region->rows));
    PetscCall(ISGetIndices(region->index_set, &grown));
    PetscCall(PetscArraycpy(region->rows, grown, region->size));
    PetscCall(ISRestoreIndices(region->index_set, &grown));
    PetscFunctionReturn(0);
}

static PetscErrorCode create_vectors(Mat whole, rank_region *region) {
    PetscFunctionBegin;
    VecType type = NULL;
    PetscCall(MatCreateVecs(whole, &region->sums, NULL));
    PetscCall(MatGetVecType(whole, &type));
    PetscCall(VecCreate(PETSC_COMM_SELF, &region->x));
    PetscCall(VecSetSizes(region->x, region->size, region->size));
    PetscCall(VecSetType(region->x, type));
    PetscCall(VecDuplicate(region->x, &region->y));
    PetscCall(VecScatterCreate(region->sums, region->index_set, region->x, NULL, &region->gather));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_region_create(Mat whole, const row_sets *sets, PetscInt overlap, rank_region *region) {
    PetscFunctionBegin;
    int ranks = 1;
    PetscCallMPI(MPI_Comm_size(PetscObjectComm((PetscObject)whole), &ranks));
    if (ranks == 1) {
        PetscCall(MatGetSize(whole, &region->size, NULL));
        PetscCall(PetscMalloc1(region->size, &region->rows));
        for (PetscInt row = 0; row < region->size; row++)
            region->rows[row] = row;
        PetscCall(MatGetDiagonalBlock(whole, &region->matrix));
    } else {
        PetscCall(list_rows(whole, sets, overlap, region));
        PetscCall(MatCreateSubMatrices(whole, 1, &region->index_set, &region->index_set, MAT_INITIAL_MATRIX,
                                       &region->extracted));
        PetscCall(create_vectors(whole, region));
        region->matrix = region->extracted[0];
    }
    PetscCall(PetscObjectReference((PetscObject)region->matrix));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_region_refresh(Mat whole, rank_region *region) {
    PetscFunctionBegin;
    PetscScalar *values = NULL;
    if (!region->extracted)
        PetscFunctionReturn(0);
    PetscCall(MatCreateSubMatrices(whole, 1, &region->index_set, &region->index_set, MAT_REUSE_MATRIX,
                                   &region->extracted));
    /* That may write the host's values without marking a GPU's copy as stale. */
    PetscCall(MatSeqAIJGetArray(region->matrix, &values));
    PetscCall(MatSeqAIJRestoreArray(region->matrix, &values));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_region_add_counts(rank_region *region, PetscInt *counts) {
    PetscFunctionBegin;
    PetscScalar *own = NULL;
    const PetscScalar *sums = NULL;
    if (!region->gather)
        PetscFunctionReturn(0);
    PetscCall(VecGetArrayWrite(region->x, &own));
    for (PetscInt i = 0; i < region->size; i++)
        own[i] = (PetscReal)counts[i];
    PetscCall(VecRestoreArrayWrite(region->x, &own));
    PetscCall(VecSet(region->sums, 0));
    PetscCall(VecScatterBegin(region->gather, region->x, region->sums, ADD_VALUES, SCATTER_REVERSE));
    PetscCall(VecScatterEnd(region->gather, region->x, region->sums, ADD_VALUES, SCATTER_REVERSE));
    PetscCall(VecScatterBegin(region->gather, region->sums, region->x, INSERT_VALUES, SCATTER_FORWARD));
    PetscCall(VecScatterEnd(region->gather, region->sums, region->x, INSERT_VALUES, SCATTER_FORWARD));
    PetscCall(VecGetArrayRead(region->x, &sums));
    for (PetscInt i = 0; i < region->size; i++)
        counts[i] = (PetscInt)PetscRealPart(sums[i]);
    PetscCall(VecRestoreArrayRead(region->x, &sums));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_region_destroy(rank_region *region) {
    PetscFunctionBegin;
    PetscCall(PetscFree(region->rows));
    PetscCall(MatDestroy(&region->matrix));
    if (region->extracted)
        PetscCall(MatDestroySubMatrices(1, &region->extracted));
    PetscCall(ISDestroy(&region->index_set));
    PetscCall(VecScatterDestroy(&region->gather));
    PetscCall(VecDestroy(&region->x));
    PetscCall(VecDestroy(&region->y));
    PetscCall(VecDestroy(&region->sums));
    *region = (rank_region){0};
    PetscFunctionReturn(0);
}
