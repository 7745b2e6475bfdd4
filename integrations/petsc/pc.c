#include "pc.h"

#include "apply.h"
#include "ranks.h"
#include "state.h"

#include <shoal_petsc.h>

/* What a rank can find out alone. */
static PetscErrorCode prepare_rank(PC pc, bool has_given_patches, shoal_block_jacobi_options *options,
                                   row_sets *seeds) {
    PetscFunctionBegin;
    pc_state *state = pc->data;
    queue_choice choice;
    PetscCall(shoal_part_check(pc->pmat));
    PetscCall(shoal_settings_choose_queue(&state->settings, pc->pmat, &choice));
    PetscCall(shoal_rank_use_queue(&state->jacobi, choice));
    if (has_given_patches) {
        PetscCall(shoal_sets_from_attached(pc, pc->pmat, seeds));
        PetscFunctionReturn(0);
    }
    PetscCall(shoal_settings_choose_blocks(&state->settings, pc->pmat, options));
    if (state->settings.overlap > 0)
        PetscCall(shoal_sets_from_blocks(pc->pmat, options, seeds));
    PetscFunctionReturn(0);
}

static PetscErrorCode invert(PC pc, shoal_block_jacobi_options *options, row_sets *seeds) {
    PetscFunctionBegin;
    pc_state *state = pc->data;
    MPI_Comm ranks = PetscObjectComm((PetscObject)pc);
    /* The report tells of bad blocks. Asking for a failure instead would make a refresh invert twice. */
    const shoal_block_jacobi_options for_any_blocks = {
        .on_singular = SHOAL_SINGULAR_USES_DIAGONAL, .storage_tolerance = state->settings.storage_tolerance};
    bool has_given_patches = false, are_new = false;
    *options = for_any_blocks;
    PetscCall(shoal_sets_are_attached(pc, &has_given_patches));
    PetscCall(holds_on_any_rank(ranks, &has_given_patches));
    PetscCall(share_error(ranks, prepare_rank(pc, has_given_patches, options, seeds)));
    if (!has_given_patches && state->settings.overlap == 0) {
        PetscCall(share_error(ranks, shoal_rank_set_up(&state->jacobi, pc->pmat, options, NULL)));
        PetscFunctionReturn(0);
    }
    PetscCall(shoal_patches_update(&state->patches, pc->pmat, seeds, &state->settings, &are_new));
    if (are_new)
        PetscCall(shoal_rank_forget_inverses(&state->jacobi));
    PetscCall(share_error(ranks, shoal_rank_set_up(&state->jacobi, state->patches.region.matrix,
                                                   &for_any_blocks, &state->patches.in_region)));
    PetscFunctionReturn(0);
}

static PetscErrorCode summarise(PC pc) {
    PetscFunctionBegin;
    pc_state *state = pc->data;
    const shoal_block_jacobi_report *report = &state->jacobi.report;
    PetscInt first_row = 0;
    int64_t first_bad_row = INT64_MAX;
    PetscCall(MatGetOwnershipRange(pc->pmat, &first_row, NULL));
    if (report->first_bad_block >= 0)
        first_bad_row = state->patches.exist ? first_row_of_patch(&state->patches, report->first_bad_block)
                                             : (int64_t)first_row + report->first_bad_row;
    PetscCall(shoal_summarise(PetscObjectComm((PetscObject)pc), &state->jacobi, first_bad_row, &state->all));
    state->has_summary = true;
    PetscFunctionReturn(0);
}

static PetscErrorCode set_up(PC pc) {
    PetscFunctionBegin;
    pc_state *state = pc->data;
    shoal_block_jacobi_options options = {0};
    row_sets seeds = {0};
    state->has_summary = state->can_apply = false;
    pc->failedreason = PC_SETUP_ERROR;
    const PetscErrorCode error = invert(pc, &options, &seeds);
    PetscCall(PetscFree(options.sizes));
    PetscCall(shoal_sets_free(&seeds));
    PetscCall(error);
    PetscCall(summarise(pc));
    /* Without this operation, PETSc applies the preconditioner to one column at a time. */
    pc->ops->matapply = state->patches.region.gather ? NULL : shoal_pc_apply_to_matrix;
    state->can_apply = state->settings.fallback || !has_bad_blocks(&state->all);
    pc->failedreason = state->can_apply ? PC_NOERROR : PC_FACTOR_NUMERIC_ZEROPIVOT;
    if (has_bad_blocks(&state->all)) {
        const sentence bad = shoal_describe_bad_blocks(&state->all);
        PetscCall(PetscInfo(pc, "Blocks without an inverse: %s\n", bad.text));
        PetscCheck(state->can_apply || !pc->erroriffailure, PetscObjectComm((PetscObject)pc),
                   PETSC_ERR_MAT_LU_ZRPVT,
                   "Blocks without an inverse: %s. -pc_shoal_fallback uses their diagonals", bad.text);
    }
    PetscFunctionReturn(0);
}

static PetscErrorCode view(PC pc, PetscViewer viewer) {
    PetscFunctionBegin;
    const pc_state *state = pc->data;
    PetscBool is_text = PETSC_FALSE;
    PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
    if (is_text)
        PetscCall(shoal_settings_view(&state->settings, state->jacobi.queue ? &state->jacobi.choice : NULL,
                                      state->patches.exist, viewer));
    if (is_text && state->has_summary)
        PetscCall(shoal_summary_view(&state->all, state->patches.exist ? "patches" : "blocks", viewer));
    PetscFunctionReturn(0);
}

static PetscErrorCode discard_set_up(PC pc) {
    PetscFunctionBegin;
    pc_state *state = pc->data;
    state->has_summary = state->can_apply = false;
    pc->failedreason = PC_NOERROR;
    /* PETSc would otherwise wait for the matrix to change. */
    pc->setupcalled = 0;
    PetscCall(shoal_rank_reset(&state->jacobi));
    PetscCall(shoal_patches_reset(&state->patches));
    PetscFunctionReturn(0);
}

/* The next matrix may have other rows, so the user's patches go too. */
static PetscErrorCode reset(PC pc) {
    PetscFunctionBegin;
    PetscCall(discard_set_up(pc));
    PetscCall(shoal_sets_attach(pc, 0, NULL));
    PetscFunctionReturn(0);
}

static PetscErrorCode set_from_options(PC pc, option_items items) {
    PetscFunctionBegin;
    pc_state *state = pc->data;
    bool have_changed = false;
    PetscCall(shoal_settings_read(items, &state->settings, &have_changed));
    if (have_changed)
        PetscCall(discard_set_up(pc));
    PetscFunctionReturn(0);
}

static PetscErrorCode destroy(PC pc) {
    PetscFunctionBegin;
    PetscCall(discard_set_up(pc));
    PetscCall(PetscFree(pc->data));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_petsc_set_patches(PC pc, PetscInt count, const IS patches[]) {
    PetscFunctionBegin;
    PetscCheck(pc, PETSC_COMM_SELF, PETSC_ERR_ARG_NULL, "pc is NULL");
    PetscCheck(count >= 0, PETSC_COMM_SELF, PETSC_ERR_ARG_OUTOFRANGE,
               "count is %" PetscInt_FMT ", but must be 0 or more", count);
    for (PetscInt i = 0; i < count; i++)
        PetscCheck(patches && patches[i], PETSC_COMM_SELF, PETSC_ERR_ARG_NULL,
                   "Patch %" PetscInt_FMT " is NULL", i);
    PetscCall(shoal_sets_attach(pc, count, patches));
    if (pc->ops->setup == set_up)
        PetscCall(discard_set_up(pc));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_pc_create(PC pc) {
    PetscFunctionBegin;
    pc_state *state = NULL;
    PetscCall(PetscNew(&state));
    state->settings = default_settings;
    pc->data = state;
    pc->ops->setfromoptions = set_from_options;
    pc->ops->setup = set_up;
    pc->ops->apply = shoal_pc_apply;
    pc->ops->applytranspose = shoal_pc_apply_transposed;
    pc->ops->view = view;
    pc->ops->reset = reset;
    pc->ops->destroy = destroy;
    PetscFunctionReturn(0);
}
