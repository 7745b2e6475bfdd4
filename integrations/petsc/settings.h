/* The -pc_shoal_* options, and the queue and the blocks that they stand for. */
#ifndef SHOAL_PETSC_SETTINGS_H
#define SHOAL_PETSC_SETTINGS_H

#include "rank_jacobi.h"

#if PETSC_VERSION_GE(3, 23, 0)
typedef PetscOptionItems option_items;
#else
typedef PetscOptionItems *option_items;
#endif

enum { BACKEND_AUTO = SHOAL_BACKEND_CUDA + 1 };
enum { WEIGH_BOTH_SIDES, WEIGH_RESULTS, WEIGH_RESTRICTED, WEIGH_NOTHING };

typedef struct {
    PetscInt block_size; /* 0 for the matrix's */
    PetscBool detect, fallback;
    PetscReal storage_tolerance;
    PetscInt overlap, weighing;
    PetscInt backend, threads, device; /* the device is NO_GPU until an option names one */
} pc_settings;

/* One thread, because MPI programs usually have a rank on every core. */
static const pc_settings default_settings = {.backend = BACKEND_AUTO, .threads = 1, .device = NO_GPU};

/* Changes what the options name, or nothing if one of them is bad. PETSc's macros need the first name. */
PetscErrorCode shoal_settings_read(option_items PetscOptionsObject, pc_settings *settings,
                                   bool *have_changed);

/* `queue` is NULL before a set-up has chosen one. */
PetscErrorCode shoal_settings_view(const pc_settings *settings, const queue_choice *queue, bool has_patches,
                                   PetscViewer viewer);

PetscErrorCode shoal_settings_choose_queue(const pc_settings *settings, Mat matrix, queue_choice *choice);

/* Sets the options that say which the blocks are. The caller gives options->sizes to PetscFree. */
PetscErrorCode shoal_settings_choose_blocks(const pc_settings *settings, Mat matrix,
                                            shoal_block_jacobi_options *options);

#endif
