#include "apply.h"

#include "state.h"

#include <math.h>

/* Older releases lack these, and shoal_gpu_holds keeps them from being called there. */
#if PETSC_VERSION_LT(3, 19, 0)
#define MatDenseGetArrayReadAndMemType(matrix, array, memory) PETSC_ERR_SUP
#define MatDenseGetArrayWriteAndMemType(matrix, array, memory) PETSC_ERR_SUP
#define MatDenseRestoreArrayReadAndMemType(matrix, array) PETSC_ERR_SUP
#define MatDenseRestoreArrayWriteAndMemType(matrix, array) PETSC_ERR_SUP
#endif

/* After a failed set-up the result is infinite, which is how PETSc's solvers learn that they must stop. */
static PetscErrorCode apply_to_arrays(PC pc, const rank_product *product) {
    PetscFunctionBegin;
    pc_state *state = pc->data;
    if (state->can_apply) {
        PetscCall(shoal_rank_apply(&state->jacobi, product));
        PetscFunctionReturn(0);
    }
    PetscInt rows = 0;
    PetscCall(MatGetLocalSize(pc->pmat, NULL, &rows));
    for (size_t j = 0; j < (size_t)product->vectors; j++)
        for (PetscInt i = 0; i < rows; i++)
            product->y[i + j * product->ldy] = INFINITY;
    PetscFunctionReturn(0);
}

static PetscErrorCode locate(PC pc, PetscObject x, PetscObject y, rank_product *product) {
    PetscFunctionBegin;
    pc_state *state = pc->data;
    if (state->can_apply) {
        PetscCall(shoal_rank_shares_gpu(&state->jacobi, x, &product->x_is_on_gpu));
        PetscCall(shoal_rank_shares_gpu(&state->jacobi, y, &product->y_is_on_gpu));
    }
    PetscFunctionReturn(0);
}

static PetscErrorCode apply_on_rank(PC pc, shoal_trans trans, Vec x, Vec y) {
    PetscFunctionBegin;
    rank_product product = {.trans = trans, .vectors = 1};
    PetscMemType memory = PETSC_MEMTYPE_HOST;
    PetscCall(VecGetLocalSize(x, &product.ldx));
    product.ldy = product.ldx;
    PetscCall(locate(pc, (PetscObject)x, (PetscObject)y, &product));
    const bool reads_gpu = product.x_is_on_gpu, writes_gpu = product.y_is_on_gpu;
    PetscCall(reads_gpu ? VecGetArrayReadAndMemType(x, &product.x, &memory) : VecGetArrayRead(x, &product.x));
    PetscCall(writes_gpu ? VecGetArrayWriteAndMemType(y, &product.y, &memory)
                         : VecGetArrayWrite(y, &product.y));
    PetscCall(apply_to_arrays(pc, &product));
    PetscCall(writes_gpu ? VecRestoreArrayWriteAndMemType(y, &product.y)
                         : VecRestoreArrayWrite(y, &product.y));
    PetscCall(reads_gpu ? VecRestoreArrayReadAndMemType(x, &product.x) : VecRestoreArrayRead(x, &product.x));
    PetscFunctionReturn(0);
}

static PetscErrorCode apply_in_region(PC pc, const rank_region *region, shoal_trans trans, Vec x, Vec y) {
    PetscFunctionBegin;
    PetscCall(VecScatterBegin(region->gather, x, region->x, INSERT_VALUES, SCATTER_FORWARD));
    PetscCall(VecSet(y, 0));
    PetscCall(VecScatterEnd(region->gather, x, region->x, INSERT_VALUES, SCATTER_FORWARD));
    PetscCall(apply_on_rank(pc, trans, region->x, region->y));
    PetscCall(VecScatterBegin(region->gather, region->y, y, ADD_VALUES, SCATTER_REVERSE));
    PetscCall(VecScatterEnd(region->gather, region->y, y, ADD_VALUES, SCATTER_REVERSE));
    PetscFunctionReturn(0);
}

static PetscErrorCode apply_to_vector(PC pc, shoal_trans trans, Vec x, Vec y) {
    PetscFunctionBegin;
    const pc_state *state = pc->data;
    PetscInt rows = 0, x_rows = 0, y_rows = 0;
    /* PCApplyTranspose, unlike PCApply, leaves this check to us. */
    PetscCall(MatGetLocalSize(pc->pmat, NULL, &rows));
    PetscCall(VecGetLocalSize(x, &x_rows));
    PetscCall(VecGetLocalSize(y, &y_rows));
    PetscCheck(x_rows == rows && y_rows == rows, PETSC_COMM_SELF, PETSC_ERR_ARG_SIZ,
               "The vectors have %" PetscInt_FMT " and %" PetscInt_FMT
               " local rows, but the matrix has %" PetscInt_FMT,
               x_rows, y_rows, rows);
    if (state->can_apply && state->patches.region.gather)
        PetscCall(apply_in_region(pc, &state->patches.region, trans, x, y));
    else
        PetscCall(apply_on_rank(pc, trans, x, y));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_pc_apply(PC pc, Vec x, Vec y) {
    return apply_to_vector(pc, SHOAL_NO_TRANS, x, y);
}

PetscErrorCode shoal_pc_apply_transposed(PC pc, Vec x, Vec y) {
    return apply_to_vector(pc, SHOAL_TRANS, x, y);
}

PetscErrorCode shoal_pc_apply_to_matrix(PC pc, Mat x, Mat y) {
    PetscFunctionBegin;
    rank_product product = {.trans = SHOAL_NO_TRANS};
    PetscCall(MatGetSize(x, NULL, &product.vectors));
    PetscCall(MatDenseGetLDA(x, &product.ldx));
    PetscCall(MatDenseGetLDA(y, &product.ldy));
    PetscCall(locate(pc, (PetscObject)x, (PetscObject)y, &product));
    const bool reads_gpu = product.x_is_on_gpu, writes_gpu = product.y_is_on_gpu;
    PetscCall(reads_gpu ? MatDenseGetArrayReadAndMemType(x, &product.x, NULL)
                        : MatDenseGetArrayRead(x, &product.x));
    PetscCall(writes_gpu ? MatDenseGetArrayWriteAndMemType(y, &product.y, NULL)
                         : MatDenseGetArrayWrite(y, &product.y));
    PetscCall(apply_to_arrays(pc, &product));
    PetscCall(writes_gpu ? MatDenseRestoreArrayWriteAndMemType(y, &product.y)
                         : MatDenseRestoreArrayWrite(y, &product.y));
    PetscCall(reads_gpu ? MatDenseRestoreArrayReadAndMemType(x, &product.x)
                        : MatDenseRestoreArrayRead(x, &product.x));
    PetscFunctionReturn(0);
}
