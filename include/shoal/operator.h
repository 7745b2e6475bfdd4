/* Linear operators: matrices, a caller's own function, and preconditioners. shoal/matrix.h has more kinds of
 * matrix.
 *
 * An operator has the precision of the call that made it. It works with any queue on the back end and device
 * of that call's, and several queues may apply it at once. Making and destroying one may block, and so
 * returns SHOAL_ERROR_CAPTURING while the queue's stream is being captured. */
#ifndef SHOAL_OPERATOR_H
#define SHOAL_OPERATOR_H

#include <shoal/queue.h>

typedef struct shoal_operator_state *shoal_operator;

/* Flags for a sparse matrix's `layout`, joined with |. */
enum {
    SHOAL_ZERO_BASED = 0,
    SHOAL_ONE_BASED = 1,       /* row_start and column count from 1 */
    SHOAL_64_BIT_STARTS = 2,   /* row_start holds int64_t, not int */
    SHOAL_ROW_MAJOR_BLOCKS = 4 /* in BSR; otherwise each block is column-major */
};

/* An n x n matrix in compressed sparse rows. Row i has the entries from row_start[i] up to row_start[i + 1]
 * of `column` and `values`. They may be in any order, and duplicates add.
 *
 * The arrays live in the queue's memory and are not copied. The values may change between calls, but
 * row_start and column must stay as they are until the last call that reads the matrix. Of a preconditioner's
 * calls, only making and refreshing it do. Every start and column is checked. On failure *a is NULL. */
SHOAL_API shoal_status shoal_scsr_create(shoal_queue queue, int n, const void *row_start, const int *column,
                                         const float *values, int layout, shoal_operator *a);
SHOAL_API shoal_status shoal_dcsr_create(shoal_queue queue, int n, const void *row_start, const int *column,
                                         const double *values, int layout, shoal_operator *a);
SHOAL_API shoal_status shoal_ccsr_create(shoal_queue queue, int n, const void *row_start, const int *column,
                                         const shoal_complex_float *values, int layout, shoal_operator *a);
SHOAL_API shoal_status shoal_zcsr_create(shoal_queue queue, int n, const void *row_start, const int *column,
                                         const shoal_complex_double *values, int layout, shoal_operator *a);

/* The same in block sparse rows: each entry is a dense block of block_size^2 values, and row_start and column
 * count blocks. n = block_rows * block_size must fit an int, and block_size is from 1 to 32768. */
SHOAL_API shoal_status shoal_sbsr_create(shoal_queue queue, int block_rows, int block_size,
                                         const void *row_start, const int *column, const float *values,
                                         int layout, shoal_operator *a);
SHOAL_API shoal_status shoal_dbsr_create(shoal_queue queue, int block_rows, int block_size,
                                         const void *row_start, const int *column, const double *values,
                                         int layout, shoal_operator *a);
SHOAL_API shoal_status shoal_cbsr_create(shoal_queue queue, int block_rows, int block_size,
                                         const void *row_start, const int *column,
                                         const shoal_complex_float *values, int layout, shoal_operator *a);
SHOAL_API shoal_status shoal_zbsr_create(shoal_queue queue, int block_rows, int block_size,
                                         const void *row_start, const int *column,
                                         const shoal_complex_double *values, int layout, shoal_operator *a);

/* Sets y = A x, where x and y are n elements of the operator's precision in the queue's memory. On CUDA it
 * should only enqueue work on the queue's stream. It returns 0, or anything else to make the call that is
 * applying it return SHOAL_ERROR_CALLBACK. */
typedef int (*shoal_operator_callback)(void *context, shoal_queue queue, const void *x, void *y);

/* An operator without a matrix. `context` must last while the operator, or a solver made from it, is in use.
 * On failure *a is NULL. */
SHOAL_API shoal_status shoal_scallback_create(shoal_queue queue, int n, shoal_operator_callback callback,
                                              void *context, shoal_operator *a);
SHOAL_API shoal_status shoal_dcallback_create(shoal_queue queue, int n, shoal_operator_callback callback,
                                              void *context, shoal_operator *a);
SHOAL_API shoal_status shoal_ccallback_create(shoal_queue queue, int n, shoal_operator_callback callback,
                                              void *context, shoal_operator *a);
SHOAL_API shoal_status shoal_zcallback_create(shoal_queue queue, int n, shoal_operator_callback callback,
                                              void *context, shoal_operator *a);

/* Y = op(A) X, for column-major X and Y with nrhs columns. They do not overlap, and Y is not read.
 *
 * On CUDA a built-in operator only enqueues work, and can be captured in a graph. Several vectors, very long
 * rows, patches and smoothers take scratch from the queue. A callback or a smoother cannot be transposed, and
 * returns SHOAL_ERROR_NOT_SUPPORTED. A sparse matrix's first transposed product, even one with nrhs 0, sorts
 * the pattern by columns and keeps that. It blocks, so make it before a capture. */
SHOAL_API shoal_status shoal_soperator_apply(shoal_queue queue, shoal_operator a, shoal_trans trans, int nrhs,
                                             const float *x, int ldx, float *y, int ldy);
SHOAL_API shoal_status shoal_doperator_apply(shoal_queue queue, shoal_operator a, shoal_trans trans, int nrhs,
                                             const double *x, int ldx, double *y, int ldy);
SHOAL_API shoal_status shoal_coperator_apply(shoal_queue queue, shoal_operator a, shoal_trans trans, int nrhs,
                                             const shoal_complex_float *x, int ldx, shoal_complex_float *y,
                                             int ldy);
SHOAL_API shoal_status shoal_zoperator_apply(shoal_queue queue, shoal_operator a, shoal_trans trans, int nrhs,
                                             const shoal_complex_double *x, int ldx, shoal_complex_double *y,
                                             int ldy);

/* Y = alpha op(A) X + beta Y, under the same rules. Y is not read if beta is 0, nor are A and X if alpha is.
 */
SHOAL_API shoal_status shoal_soperator_multiply(shoal_queue queue, shoal_operator a, shoal_trans trans,
                                                int nrhs, float alpha, const float *x, int ldx, float beta,
                                                float *y, int ldy);
SHOAL_API shoal_status shoal_doperator_multiply(shoal_queue queue, shoal_operator a, shoal_trans trans,
                                                int nrhs, double alpha, const double *x, int ldx, double beta,
                                                double *y, int ldy);
SHOAL_API shoal_status shoal_coperator_multiply(shoal_queue queue, shoal_operator a, shoal_trans trans,
                                                int nrhs, shoal_complex_float alpha,
                                                const shoal_complex_float *x, int ldx,
                                                shoal_complex_float beta, shoal_complex_float *y, int ldy);
SHOAL_API shoal_status shoal_zoperator_multiply(shoal_queue queue, shoal_operator a, shoal_trans trans,
                                                int nrhs, shoal_complex_double alpha,
                                                const shoal_complex_double *x, int ldx,
                                                shoal_complex_double beta, shoal_complex_double *y, int ldy);

/* Waits for the queue's work and gives the operator up. Preconditioners and solvers that were made from it
 * keep working, on the same arrays, so objects may be destroyed in any order. NULL is ignored. */
SHOAL_API shoal_status shoal_operator_destroy(shoal_queue queue, shoal_operator a);

#endif
