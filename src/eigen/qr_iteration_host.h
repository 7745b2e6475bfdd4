/* The implicit QR iteration on a real symmetric tridiagonal or upper bidiagonal matrix whose norm is near 1.
 */
#ifndef SHOAL_EIGEN_QR_ITERATION_HOST_H
#define SHOAL_EIGEN_QR_ITERATION_HOST_H

#include "eigen/block_host.h"
#include "eigen/rotate_columns.h"

typedef enum { LEFT, RIGHT, SIDE_COUNT } vector_side;

typedef struct {
    int n;
    real *diagonal, *beside;
    int *ranking;              /* where the sorted values are in the diagonal */
    real *vectors[SIDE_COUNT]; /* or NULL. A tridiagonal matrix has only left ones. */
    ptrdiff_t column_step;     /* of those */
    rotation *sweep[SIDE_COUNT];
} two_diagonals;

/* With room for the vectors of the first `sides` sides. */
two_diagonals TYPED(take_two_diagonals_host)(scratch_cursor *cursor, int n, int sides);

/* Each leaves the values in the diagonal, and returns whether it converged. Eigenvalues are ranked in
 * ascending order, and singular values in descending order. */
bool TYPED(diagonalise_tridiagonal_host)(const host_tools *tools, const two_diagonals *matrix);
bool TYPED(diagonalise_bidiagonal_host)(const host_tools *tools, const two_diagonals *matrix);

/* Writes one side's vectors in the order of the ranking, above rows of zeros. */
void TYPED(copy_ranked_vectors_host)(const two_diagonals *matrix, vector_side side, matrix_view to);

static inline real ranked_value(const two_diagonals *matrix, int rank) {
    return matrix->diagonal[matrix->ranking[rank]];
}

#endif
