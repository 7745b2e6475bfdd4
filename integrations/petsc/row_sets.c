#include "row_sets.h"

#include <limits.h>
#include <string.h>

static const char rows_key[] = "shoal_patch_rows", sizes_key[] = "shoal_patch_sizes";

static PetscErrorCode make_room(PetscInt **array, PetscInt *room, int64_t needed) {
    PetscFunctionBegin;
    PetscCheck(needed < INT_MAX, PETSC_COMM_SELF, PETSC_ERR_SUP,
               "-pc_type shoal takes fewer than %d rows in all of a rank's patches together", INT_MAX);
    if (needed > *room) {
        const PetscInt larger = (PetscInt)PetscMin(2 * needed, INT_MAX);
        PetscCall(PetscRealloc((size_t)larger * sizeof(PetscInt), array));
        *room = larger;
    }
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_sets_append(row_sets *sets, PetscInt size, const PetscInt *rows) {
    PetscFunctionBegin;
    const PetscInt before = listed_rows(sets);
    PetscCall(make_room(&sets->start, &sets->room_for_sets, (int64_t)sets->count + 2));
    PetscCall(make_room(&sets->rows, &sets->room_for_rows, (int64_t)before + size));
    PetscCall(PetscArraycpy(sets->rows + before, rows, size));
    sets->start[sets->count] = before;
    sets->start[++sets->count] = before + size;
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_sets_free(row_sets *sets) {
    PetscFunctionBegin;
    PetscCall(PetscFree(sets->start));
    PetscCall(PetscFree(sets->rows));
    *sets = (row_sets){0};
    PetscFunctionReturn(0);
}

bool shoal_sets_are_equal(const row_sets *a, const row_sets *b) {
    return a->count == b->count &&
           (a->count == 0 || (memcmp(a->start, b->start, ((size_t)a->count + 1) * sizeof(PetscInt)) == 0 &&
                              memcmp(a->rows, b->rows, (size_t)listed_rows(a) * sizeof(PetscInt)) == 0));
}

PetscErrorCode shoal_sets_from_blocks(Mat matrix, const shoal_block_jacobi_options *blocks, row_sets *sets) {
    PetscFunctionBegin;
    PetscInt next = 0, end = 0, rows[SHOAL_MAX_JACOBI_BLOCK];
    PetscCall(MatGetOwnershipRange(matrix, &next, &end));
    for (int block = 0; next < end; block++) {
        const PetscInt size =
            PetscMin(block < blocks->count ? blocks->sizes[block] : blocks->size, end - next);
        PetscCheck(size > 0, PETSC_COMM_SELF, PETSC_ERR_ARG_SIZ, "The block sizes leave out some local rows");
        for (PetscInt i = 0; i < size; i++)
            rows[i] = next++;
        PetscCall(shoal_sets_append(sets, size, rows));
    }
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_sets_attach(PC pc, PetscInt count, const IS patches[]) {
    PetscFunctionBegin;
    IS rows = NULL, sizes = NULL;
    if (count > 0) {
        PetscInt *numbers = NULL;
        PetscCall(PetscMalloc1(count, &numbers));
        for (PetscInt i = 0; i < count; i++)
            PetscCall(ISGetLocalSize(patches[i], &numbers[i]));
        PetscCall(ISCreateGeneral(PETSC_COMM_SELF, count, numbers, PETSC_OWN_POINTER, &sizes));
        PetscCall(ISConcatenate(PETSC_COMM_SELF, count, patches, &rows));
    }
    PetscCall(PetscObjectCompose((PetscObject)pc, rows_key, (PetscObject)rows));
    PetscCall(PetscObjectCompose((PetscObject)pc, sizes_key, (PetscObject)sizes));
    PetscCall(ISDestroy(&rows));
    PetscCall(ISDestroy(&sizes));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_sets_are_attached(PC pc, bool *are_attached) {
    PetscFunctionBegin;
    PetscObject sizes = NULL;
    PetscCall(PetscObjectQuery((PetscObject)pc, sizes_key, &sizes));
    *are_attached = sizes != NULL;
    PetscFunctionReturn(0);
}

static PetscErrorCode append_patch(row_sets *sets, PetscInt patch, PetscInt size, const PetscInt *rows,
                                   PetscInt matrix_rows) {
    PetscFunctionBegin;
    for (PetscInt i = 0; i < size; i++)
        PetscCheck(rows[i] >= 0 && rows[i] < matrix_rows, PETSC_COMM_SELF, PETSC_ERR_ARG_OUTOFRANGE,
                   "Patch %" PetscInt_FMT " has row %" PetscInt_FMT ", but the matrix has %" PetscInt_FMT
                   " rows",
                   patch, rows[i], matrix_rows);
    if (size == 0)
        PetscFunctionReturn(0);
    PetscCall(shoal_sets_append(sets, size, rows));
    const PetscInt first = sets->start[sets->count - 1];
    PetscCall(PetscSortRemoveDupsInt(&size, sets->rows + first));
    sets->start[sets->count] = first + size;
    PetscCheck(size <= SHOAL_MAX_JACOBI_BLOCK, PETSC_COMM_SELF, PETSC_ERR_ARG_OUTOFRANGE,
               "Patch %" PetscInt_FMT " has %" PetscInt_FMT " rows, but -pc_type shoal takes at most %d",
               patch, size, SHOAL_MAX_JACOBI_BLOCK);
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_sets_from_attached(PC pc, Mat matrix, row_sets *sets) {
    PetscFunctionBegin;
    PetscObject rows = NULL, sizes = NULL;
    PetscCall(PetscObjectQuery((PetscObject)pc, rows_key, &rows));
    PetscCall(PetscObjectQuery((PetscObject)pc, sizes_key, &sizes));
    if (!sizes)
        PetscFunctionReturn(0);
    PetscInt count = 0, matrix_rows = 0;
    const PetscInt *row = NULL, *size = NULL;
    PetscErrorCode error = 0;
    PetscCall(MatGetSize(matrix, &matrix_rows, NULL));
    PetscCall(ISGetLocalSize((IS)sizes, &count));
    PetscCall(ISGetIndices((IS)rows, &row));
    PetscCall(ISGetIndices((IS)sizes, &size));
    for (PetscInt i = 0, first = 0; i < count && !error; first += size[i++])
        error = append_patch(sets, i, size[i], row + first, matrix_rows);
    PetscCall(ISRestoreIndices((IS)rows, &row));
    PetscCall(ISRestoreIndices((IS)sizes, &size));
    PetscCall(error);
    PetscFunctionReturn(0);
}
