/* The ranks' reports of a set-up together. */
#ifndef SHOAL_PETSC_SUMMARY_H
#define SHOAL_PETSC_SUMMARY_H

#include "rank_jacobi.h"

/* Each group is reduced as an array of int64_t. */
typedef struct {
    struct {
        int64_t blocks, singular, nearly_singular, not_finite, in_16_bits, in_32_bits, in_64_bits,
            inverse_bytes;
    } sum;
    struct {
        int64_t size, builds, refreshes;
    } most;
    int64_t first_bad_row; /* in the whole matrix, or INT64_MAX */
} pc_summary;

typedef struct {
    char text[200];
} sentence;

static inline bool has_bad_blocks(const pc_summary *all) {
    return all->first_bad_row != INT64_MAX;
}

PetscErrorCode shoal_summarise(MPI_Comm ranks, const rank_jacobi *jacobi, int64_t first_bad_row,
                               pc_summary *all);
sentence shoal_describe_bad_blocks(const pc_summary *all);

/* `noun` is "blocks" or "patches". */
PetscErrorCode shoal_summary_view(const pc_summary *all, const char *noun, PetscViewer viewer);

#endif
