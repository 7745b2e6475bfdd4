/* Matrices with known diagonal blocks, and what a block-Jacobi preconditioner must report and compute. */
#ifndef TESTING_JACOBI_CHECKS_H
#define TESTING_JACOBI_CHECKS_H

#include "support/sparse.h"

enum { FULL_BITS = 8 * sizeof(real) };

#define USUAL_TOLERANCE 0.1

/* A matrix, and the blocks that its preconditioner should have. Start from {0}. */
typedef struct {
    sparse a;
    int count, capacity;
    shoal_block *blocks;
    int *first_entry; /* of each block, in the matrix's list */
} blocked;

/* A packed block whose condition number is at most 3. Its rows are shuffled and it has zeros, so that
 * elimination must pivot. */
scalar *sound_block(int size);

/* Extends the matrix by a packed diagonal block. Returns its description, as regular and in FULL_BITS, which
 * the caller may change until the next block is appended. */
shoal_block *append_block(blocked *matrix, int size, const scalar *block);

/* Changes a block's values. Returns its description, as append_block does. */
shoal_block *replace_block(blocked *matrix, int number, const scalar *block);

/* Puts entries beside each block and far from it. They are NaN, since no inverse may depend on them. */
void surround_blocks(blocked *matrix);

/* Sound blocks, surrounded. */
blocked sound_blocks(int count, const int *sizes);

/* Makes every block a new sound one. */
void renew_blocks(blocked *matrix);

/* Gives a block new values, whose condition number calls for `bits` under USUAL_TOLERANCE. A block of one
 * row takes 16 all the same. */
void set_format(blocked *matrix, int number, int bits);

/* Gives the blocks every format in turn. */
void mix_formats(blocked *matrix, int turn);

shoal_block_jacobi_options given_blocks(const blocked *matrix);

void expect_report(const blocked *matrix, const shoal_block_jacobi_report *report);
void expect_blocks(const blocked *matrix, shoal_operator m);

/* Y is op(M) X, as closely as each block's condition number and format allow. */
void expect_preconditioned(const blocked *matrix, shoal_trans trans, int nrhs, const scalar *x,
                           const scalar *y);

/* Applies m to random vectors, and judges the result. */
void check_apply(const blocked *matrix, shoal_operator m, shoal_trans trans, int nrhs, layout form);

/* LAPACK's inverses of uniform diagonal blocks, as a matrix. */
sparse inverse_blocks(const sparse *a, int size);

#endif
