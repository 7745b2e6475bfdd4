#include "patches.h"

#include "ranks.h"

#include <string.h>

/* The making of the patches, in the region's rows. */
typedef struct {
    rank_region *region;
    row_sets seeds, grown;               /* a grown patch starts with its seed's rows */
    PetscInt *seeds_with, *patches_with; /* for each row, on all ranks together */
} patch_work;

static PetscErrorCode count_sets_with(rank_region *region, const row_sets *sets, PetscInt **counts) {
    PetscFunctionBegin;
    PetscCall(PetscCalloc1(region->size, counts));
    for (PetscInt i = 0; i < sets->count; i++)
        for (PetscInt k = sets->start[i]; k < sets->start[i + 1]; k++)
            (*counts)[sets->rows[k]]++;
    PetscCall(shoal_region_add_counts(region, *counts));
    PetscFunctionReturn(0);
}

static PetscErrorCode renumber(const row_sets *seeds, patch_work *work) {
    PetscFunctionBegin;
    PetscInt rows[SHOAL_MAX_JACOBI_BLOCK];
    for (PetscInt i = 0; i < seeds->count; i++) {
        const PetscInt size = seeds->start[i + 1] - seeds->start[i];
        for (PetscInt k = 0; k < size; k++)
            PetscCall(PetscFindInt(seeds->rows[seeds->start[i] + k], work->region->size, work->region->rows,
                                   &rows[k]));
        PetscCall(shoal_sets_append(&work->seeds, size, rows));
    }
    PetscFunctionReturn(0);
}

/* A row in no patch would always get 0, and a solver would then converge without solving for it. */
static PetscErrorCode seed_remaining_rows(Mat whole, patch_work *work) {
    PetscFunctionBegin;
    PetscInt first = 0, end = 0, *seeds_with = NULL;
    PetscCall(MatGetOwnershipRange(whole, &first, &end));
    PetscCall(count_sets_with(work->region, &work->seeds, &seeds_with));
    work->seeds_with = seeds_with;
    for (PetscInt row = 0; row < work->region->size; row++)
        if (seeds_with[row] == 0 && work->region->rows[row] >= first && work->region->rows[row] < end) {
            PetscCall(shoal_sets_append(&work->seeds, 1, &row));
            seeds_with[row] = 1;
        }
    PetscFunctionReturn(0);
}

typedef struct {
    const PetscInt *row_start, *column;
    PetscInt *last_patch; /* 1 more than the number of the latest patch that took each row */
} row_graph;

/* Adds the columns of the patch's rows to it, `overlap` times. */
static PetscErrorCode grow_patch(patch_work *work, row_graph graph, PetscInt patch, PetscInt overlap) {
    PetscFunctionBegin;
    PetscInt rows[SHOAL_MAX_JACOBI_BLOCK], size = 0, visited = 0;
    const PetscInt *seed = work->seeds.rows + work->seeds.start[patch];
    for (; size < work->seeds.start[patch + 1] - work->seeds.start[patch]; size++) {
        rows[size] = seed[size];
        graph.last_patch[seed[size]] = patch + 1;
    }
    for (PetscInt layer = 0; layer < overlap && visited < size; layer++)
        for (const PetscInt layer_end = size; visited < layer_end; visited++)
            for (PetscInt k = graph.row_start[rows[visited]]; k < graph.row_start[rows[visited] + 1]; k++) {
                const PetscInt row = graph.column[k];
                if (graph.last_patch[row] > patch)
                    continue;
                PetscCheck(size < SHOAL_MAX_JACOBI_BLOCK, PETSC_COMM_SELF, PETSC_ERR_ARG_OUTOFRANGE,
                           "With -pc_shoal_overlap %" PetscInt_FMT ", the patch at row %" PetscInt_FMT
                           " has more than %d rows. Choose less overlap or smaller blocks",
                           overlap, work->region->rows[seed[0]], SHOAL_MAX_JACOBI_BLOCK);
                graph.last_patch[row] = patch + 1;
                rows[size++] = row;
            }
    PetscCall(shoal_sets_append(&work->grown, size, rows));
    PetscFunctionReturn(0);
}

static PetscErrorCode grow(patch_work *work, PetscInt overlap) {
    PetscFunctionBegin;
    Mat matrix = work->region->matrix;
    row_graph graph = {0};
    PetscInt rows = 0;
    PetscBool is_done = PETSC_FALSE;
    PetscErrorCode error = 0;
    PetscCall(
        MatGetRowIJ(matrix, 0, PETSC_FALSE, PETSC_FALSE, &rows, &graph.row_start, &graph.column, &is_done));
    PetscCheck(is_done, PETSC_COMM_SELF, PETSC_ERR_SUP, "-pc_type shoal cannot get this matrix's pattern");
    PetscCall(PetscCalloc1(rows, &graph.last_patch));
    for (PetscInt patch = 0; patch < work->seeds.count && !error; patch++)
        error = grow_patch(work, graph, patch, overlap);
    PetscCall(PetscFree(graph.last_patch));
    PetscCall(MatRestoreRowIJ(matrix, 0, PETSC_FALSE, PETSC_FALSE, &rows, &graph.row_start, &graph.column,
                              &is_done));
    PetscCall(error);
    PetscFunctionReturn(0);
}

static double weight_of(const patch_work *work, PetscInt weighing, PetscInt row, bool is_in_seed) {
    if (weighing == WEIGH_RESTRICTED)
        return is_in_seed ? 1.0 / (double)work->seeds_with[row] : 0;
    return weighing == WEIGH_NOTHING ? 1 : 1.0 / (double)work->patches_with[row];
}

static PetscErrorCode describe(const patch_work *work, PetscInt weighing, shoal_patches *patches) {
    PetscFunctionBegin;
    const row_sets *grown = &work->grown;
    int *start = NULL, *rows = NULL;
    double *weights = NULL;
    PetscCall(PetscCalloc1(grown->count + 1, &start));
    PetscCall(PetscMalloc1(listed_rows(grown), &rows));
    PetscCall(PetscMalloc1(listed_rows(grown), &weights));
    for (PetscInt i = 0; i < grown->count; i++) {
        const PetscInt seed_end = grown->start[i] + work->seeds.start[i + 1] - work->seeds.start[i];
        start[i + 1] = (int)grown->start[i + 1];
        for (PetscInt k = grown->start[i]; k < grown->start[i + 1]; k++) {
            rows[k] = (int)grown->rows[k];
            weights[k] = weight_of(work, weighing, grown->rows[k], k < seed_end);
        }
    }
    *patches = (shoal_patches){.count = (int)grown->count,
                               .start = start,
                               .rows = rows,
                               .weights = weights,
                               .weighing = weighing == WEIGH_BOTH_SIDES ? SHOAL_WEIGH_BOTH_SIDES
                                                                        : SHOAL_WEIGH_RESULTS};
    PetscFunctionReturn(0);
}

static PetscErrorCode make(rank_patches *patches, Mat whole, const pc_settings *settings, patch_work *work) {
    PetscFunctionBegin;
    PetscCall(shoal_region_create(whole, &patches->seeds, settings->overlap, work->region));
    PetscCall(renumber(&patches->seeds, work));
    PetscCall(seed_remaining_rows(whole, work));
    PetscCall(share_error(PetscObjectComm((PetscObject)whole), grow(work, settings->overlap)));
    PetscCall(count_sets_with(work->region, &work->grown, &work->patches_with));
    PetscCall(describe(work, settings->weighing, &patches->in_region));
    patches->exist = true;
    PetscFunctionReturn(0);
}

static PetscErrorCode identify(Mat whole, whole_pattern *pattern) {
    PetscFunctionBegin;
    Mat parts[3] = {whole, whole, whole};
    PetscBool has_parts = PETSC_FALSE;
    PetscCall(PetscObjectBaseTypeCompare((PetscObject)whole, MATMPIAIJ, &has_parts));
    if (has_parts)
        PetscCall(MatMPIAIJGetSeqAIJ(whole, &parts[1], &parts[2], NULL));
    for (int i = 0; i < 3; i++) {
        PetscCall(PetscObjectGetId((PetscObject)parts[i], &pattern->id[i]));
        PetscCall(MatGetNonzeroState(parts[i], &pattern->nonzero_state[i]));
    }
    PetscFunctionReturn(0);
}

static PetscErrorCode update_for_aij(rank_patches *patches, Mat whole, row_sets *seeds,
                                     const pc_settings *settings, bool *are_new) {
    PetscFunctionBegin;
    whole_pattern pattern;
    PetscCall(identify(whole, &pattern));
    *are_new = !patches->exist || memcmp(&pattern, &patches->pattern, sizeof pattern) != 0 ||
               !shoal_sets_are_equal(seeds, &patches->seeds);
    PetscCall(holds_on_any_rank(PetscObjectComm((PetscObject)whole), are_new));
    if (!*are_new) {
        PetscCall(shoal_sets_free(seeds));
        PetscCall(shoal_region_refresh(whole, &patches->region));
        PetscFunctionReturn(0);
    }
    PetscCall(shoal_patches_reset(patches));
    patches->pattern = pattern;
    patches->seeds = *seeds;
    *seeds = (row_sets){0};
    patch_work work = {.region = &patches->region};
    const PetscErrorCode error = make(patches, whole, settings, &work);
    PetscCall(shoal_sets_free(&work.seeds));
    PetscCall(shoal_sets_free(&work.grown));
    PetscCall(PetscFree(work.seeds_with));
    PetscCall(PetscFree(work.patches_with));
    PetscCall(error);
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_patches_update(rank_patches *patches, Mat whole, row_sets *seeds,
                                    const pc_settings *settings, bool *are_new) {
    PetscFunctionBegin;
    Mat converted = NULL;
    PetscBool is_aij = PETSC_FALSE;
    /* Only AIJ gives up any set of rows, whatever its blocks. */
    PetscCall(PetscObjectBaseTypeCompareAny((PetscObject)whole, &is_aij, MATSEQAIJ, MATMPIAIJ, ""));
    if (!is_aij)
        PetscCall(MatConvert(whole, MATAIJ, MAT_INITIAL_MATRIX, &converted));
    const PetscErrorCode error =
        update_for_aij(patches, is_aij ? whole : converted, seeds, settings, are_new);
    PetscCall(MatDestroy(&converted));
    PetscCall(error);
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_patches_reset(rank_patches *patches) {
    PetscFunctionBegin;
    PetscCall(shoal_region_destroy(&patches->region));
    PetscCall(shoal_sets_free(&patches->seeds));
    PetscCall(PetscFree(patches->in_region.start));
    PetscCall(PetscFree(patches->in_region.rows));
    PetscCall(PetscFree(patches->in_region.weights));
    *patches = (rank_patches){0};
    PetscFunctionReturn(0);
}
