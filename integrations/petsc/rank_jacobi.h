/* One rank's inverses. Nothing here communicates. The queue reads PETSc's arrays where they are, except that
 * a GPU gets copies of those in host memory. */
#ifndef SHOAL_PETSC_RANK_JACOBI_H
#define SHOAL_PETSC_RANK_JACOBI_H

#include "diagonal_part.h"

#include <shoal/block_jacobi.h>

/* Memory of the queue's that grows on demand. */
typedef struct {
    void *memory;
    size_t bytes;
} queue_buffer;

typedef struct {
    shoal_backend backend;
    int threads, device; /* one for each back end; the other is 0 */
} queue_choice;

/* Starts as {0}. */
typedef struct {
    queue_choice choice;
    shoal_queue queue;
    bool follows_petsc; /* it has used PETSc's arrays on its GPU, and so keeps to PETSc's stream */
    shoal_operator inverses;
    shoal_block_jacobi_report report; /* of the latest set-up */
    int builds, refreshes;

    /* What the inverses were built for. */
    int rows;
    pattern_identity pattern;
    shoal_block_jacobi_options options; /* owns its sizes */
    int *narrow_columns;                /* where PetscInt is wider than int */

    queue_buffer row_start, column, values, x, y;
} rank_jacobi;

/* Y = M X, or M's transpose. The arrays are in host memory unless they are said to be on the queue's GPU. */
typedef struct {
    shoal_trans trans;
    PetscInt vectors, ldx, ldy;
    const PetscScalar *x;
    PetscScalar *y;
    bool x_is_on_gpu, y_is_on_gpu;
} rank_product;

/* Comes before set-up. Another choice than the last starts afresh. */
PetscErrorCode shoal_rank_use_queue(rank_jacobi *jacobi, queue_choice choice);

/* Inverts the blocks of the matrix's diagonal part, or its patches if those are not NULL. It only refreshes
 * the inverses if just the values have changed, so forget them when the patches change. Blocks without an
 * inverse are no error here: the report has them. */
PetscErrorCode shoal_rank_set_up(rank_jacobi *jacobi, Mat matrix, const shoal_block_jacobi_options *options,
                                 const shoal_patches *patches);
PetscErrorCode shoal_rank_forget_inverses(rank_jacobi *jacobi);

/* Whether a vector or a dense matrix is on the queue's GPU. */
PetscErrorCode shoal_rank_shares_gpu(rank_jacobi *jacobi, PetscObject operand, bool *is_there);

PetscErrorCode shoal_rank_apply(rank_jacobi *jacobi, const rank_product *product);

/* Frees everything, the queue too, and leaves {0}. */
PetscErrorCode shoal_rank_reset(rank_jacobi *jacobi);

#endif
