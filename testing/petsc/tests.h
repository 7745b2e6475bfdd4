/* The tests that test_petsc.c runs besides its own. */
#ifndef TESTING_PETSC_TESTS_H
#define TESTING_PETSC_TESTS_H

#include <petscsys.h>

/* test_patches.c */
PetscErrorCode patches_match_the_textbook(void);
PetscErrorCode weights_add_up_to_one(void);
PetscErrorCode rows_in_no_patch_are_solved_for(void);
PetscErrorCode patches_follow_changes(void);
PetscErrorCode patches_follow_new_triplets(void);
PetscErrorCode bad_patches_are_refused(void);

#if defined(PETSC_HAVE_CUDA) && PETSC_VERSION_GE(3, 21, 0)
#define HAS_GPU_TYPES 1
#else
#define HAS_GPU_TYPES 0
#endif

/* test_gpu_types.c, for -gpu_types alone */
PetscErrorCode nothing_leaves_the_gpu(void);
PetscErrorCode the_back_end_follows_the_matrix(void);
PetscErrorCode work_keeps_to_the_current_stream(void);

#endif
