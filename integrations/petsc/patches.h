/* Overlapping patches, which may span ranks. Each grows from a seed: one of the user's patches, or a block.
 */
#ifndef SHOAL_PETSC_PATCHES_H
#define SHOAL_PETSC_PATCHES_H

#include "region.h"
#include "settings.h"

/* Of a matrix, its diagonal part and the rest. PETSc may replace a part, and leave the whole's state as it
 * was. */
typedef struct {
    PetscObjectId id[3];
    PetscObjectState nonzero_state[3];
} whole_pattern;

/* Starts as {0}. */
typedef struct {
    rank_region region;
    shoal_patches in_region; /* owns its arrays */

    /* What they were made for, if `exist`. */
    bool exist;
    row_sets seeds;
    whole_pattern pattern;
} rank_patches;

/* Brings the region's values up to date. If the seeds or the pattern have changed on any rank, it makes the
 * patches anew and says so. It takes the seeds' arrays. All ranks call it together. */
PetscErrorCode shoal_patches_update(rank_patches *patches, Mat whole, row_sets *seeds,
                                    const pc_settings *settings, bool *are_new);

/* The number in the whole matrix of the first row of a patch's seed. */
static inline PetscInt first_row_of_patch(const rank_patches *patches, int patch) {
    return patches->region.rows[patches->in_region.rows[patches->in_region.start[patch]]];
}

PetscErrorCode shoal_patches_reset(rank_patches *patches);

#endif
