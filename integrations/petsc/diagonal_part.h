/* A rank's diagonal part of a PETSc matrix, as the arrays of a CSR or BSR matrix. */
#ifndef SHOAL_PETSC_DIAGONAL_PART_H
#define SHOAL_PETSC_DIAGONAL_PART_H

#include "on_gpu.h"

typedef struct {
    Mat matrix; /* a reference to PETSc's own part, or an AIJ copy of one of another type */
    bool is_blocked;
    PetscInt block_rows, block_size;    /* the size is 1 unless is_blocked */
    const PetscInt *row_start, *column; /* in host memory */
    const PetscScalar *values;          /* there too, unless on_gpu has them */
    gpu_arrays on_gpu;
} diagonal_part;

/* What stays the same for as long as only a part's values change. */
typedef struct {
    PetscObjectId matrix;
    PetscObjectState nonzero_state;
    const PetscInt *row_start, *column;
    const int *gpu_row_start, *gpu_column;
    PetscInt entries;
} pattern_identity;

/* Refuses a matrix that the preconditioner cannot take. */
PetscErrorCode shoal_part_check(Mat whole);

/* Borrows the arrays of AIJ and BAIJ, and converts other types. What is on the queue's GPU stays there. */
PetscErrorCode shoal_part_open(Mat whole, shoal_queue queue, diagonal_part *part);
PetscErrorCode shoal_part_close(diagonal_part *part);

PetscErrorCode shoal_part_identify(const diagonal_part *part, pattern_identity *identity);

static inline PetscInt part_entries(const diagonal_part *part) {
    return part->row_start[part->block_rows];
}

static inline bool same_pattern(const pattern_identity *a, const pattern_identity *b) {
    return a->matrix == b->matrix && a->nonzero_state == b->nonzero_state && a->row_start == b->row_start &&
           a->column == b->column && a->gpu_row_start == b->gpu_row_start && a->gpu_column == b->gpu_column &&
           a->entries == b->entries;
}

#endif
