#include "diagonal_part.h"

#include <petsc/private/petscimpl.h>

#include <limits.h>

PetscErrorCode shoal_part_check(Mat whole) {
    PetscFunctionBegin;
    MatType type = NULL;
    PetscBool stores_entries = PETSC_FALSE, is_assembled = PETSC_FALSE, is_square = PETSC_FALSE;
    PetscInt rows = 0;
    PetscCall(MatGetType(whole, &type));
    PetscCall(PetscObjectBaseTypeCompareAny((PetscObject)whole, &stores_entries, MATSEQAIJ, MATMPIAIJ,
                                            MATSEQBAIJ, MATMPIBAIJ, MATSEQSBAIJ, MATMPISBAIJ, MATSEQSELL,
                                            MATMPISELL, MATSEQDENSE, MATMPIDENSE, ""));
    PetscCheck(stores_entries, PETSC_COMM_SELF, PETSC_ERR_SUP,
               "-pc_type shoal needs an AIJ, BAIJ, SBAIJ, SELL or dense matrix, but this one's type is %s",
               type ? type : "not set");
    PetscCall(MatAssembled(whole, &is_assembled));
    PetscCheck(is_assembled, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONGSTATE,
               "-pc_type shoal needs an assembled matrix: call MatAssemblyBegin and MatAssemblyEnd");
    PetscCall(MatHasCongruentLayouts(whole, &is_square));
    PetscCheck(is_square, PETSC_COMM_SELF, PETSC_ERR_ARG_SIZ,
               "-pc_type shoal needs a square matrix, with as many local columns as rows on each rank");
    PetscCall(MatGetLocalSize(whole, &rows, NULL));
    PetscCheck((int)rows == rows, PETSC_COMM_SELF, PETSC_ERR_SUP,
               "-pc_type shoal takes at most %d rows on a rank, but this one has %" PetscInt_FMT, INT_MAX,
               rows);
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_part_open(Mat whole, shoal_queue queue, diagonal_part *part) {
    PetscFunctionBegin;
    Mat own = NULL;
    PetscBool is_aij = PETSC_FALSE, is_baij = PETSC_FALSE, has_arrays = PETSC_FALSE;
    bool is_on_gpu = false;
    PetscCall(MatGetDiagonalBlock(whole, &own));
    PetscCall(PetscObjectBaseTypeCompare((PetscObject)own, MATSEQAIJ, &is_aij));
    PetscCall(PetscObjectBaseTypeCompare((PetscObject)own, MATSEQBAIJ, &is_baij));
    *part = (diagonal_part){.is_blocked = is_baij, .block_size = 1};
    if (is_aij || is_baij) {
        PetscCall(PetscObjectReference((PetscObject)own));
        part->matrix = own;
    } else {
        PetscCall(MatConvert(own, MATSEQAIJ, MAT_INITIAL_MATRIX, &part->matrix));
    }
    /* Counting from 0, unsymmetrised and in the matrix's own blocks, these are the matrix's own arrays. */
    PetscCall(MatGetRowIJ(part->matrix, 0, PETSC_FALSE, is_baij, &part->block_rows, &part->row_start,
                          &part->column, &has_arrays));
    PetscCheck(has_arrays, PETSC_COMM_SELF, PETSC_ERR_SUP, "-pc_type shoal cannot get this matrix's pattern");
    PetscCall(shoal_gpu_holds(queue, (PetscObject)part->matrix, &is_on_gpu));
    if (is_on_gpu && part_entries(part) > 0) {
        PetscCall(shoal_gpu_open_csr(part->matrix, &part->on_gpu));
    } else if (is_baij) {
        PetscScalar *values = NULL;
        PetscCall(MatGetBlockSize(own, &part->block_size));
        PetscCall(MatSeqBAIJGetArray(own, &values));
        part->values = values;
    } else {
        PetscCall(MatSeqAIJGetArrayRead(part->matrix, &part->values));
    }
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_part_close(diagonal_part *part) {
    PetscFunctionBegin;
    PetscBool is_done = PETSC_FALSE;
    if (part->on_gpu.values) {
        PetscCall(shoal_gpu_close_csr(part->matrix, &part->on_gpu));
    } else if (part->is_blocked) {
        PetscScalar *values = (PetscScalar *)part->values;
        PetscObjectState state = 0;
        /* BAIJ has no read-only access. If the matrix seemed changed, every PCApply would set up again. */
        PetscCall(PetscObjectStateGet((PetscObject)part->matrix, &state));
        PetscCall(MatSeqBAIJRestoreArray(part->matrix, &values));
        PetscCall(PetscObjectStateSet((PetscObject)part->matrix, state));
    } else {
        PetscCall(MatSeqAIJRestoreArrayRead(part->matrix, &part->values));
    }
    PetscCall(MatRestoreRowIJ(part->matrix, 0, PETSC_FALSE, part->is_blocked ? PETSC_TRUE : PETSC_FALSE,
                              &part->block_rows, &part->row_start, &part->column, &is_done));
    PetscCall(MatDestroy(&part->matrix));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_part_identify(const diagonal_part *part, pattern_identity *identity) {
    PetscFunctionBegin;
    *identity = (pattern_identity){.row_start = part->row_start,
                                   .column = part->column,
                                   .gpu_row_start = part->on_gpu.row_start,
                                   .gpu_column = part->on_gpu.column,
                                   .entries = part_entries(part)};
    PetscCall(PetscObjectGetId((PetscObject)part->matrix, &identity->matrix));
    PetscCall(MatGetNonzeroState(part->matrix, &identity->nonzero_state));
    PetscFunctionReturn(0);
}
