/* The block-Jacobi preconditioner: the inverses of a sparse matrix's diagonal blocks, as an operator. Apply
 * it with shoal_?operator_apply or hand it to a solver, and end with shoal_operator_destroy.
 *
 * These calls may block, and so return SHOAL_ERROR_CAPTURING while the queue's stream is being captured.
 * Their structs and arrays are in host memory, except for a matrix's values. Rows and blocks count from 0. */
#ifndef SHOAL_BLOCK_JACOBI_H
#define SHOAL_BLOCK_JACOBI_H

#include <shoal/operator.h>

enum { SHOAL_MAX_JACOBI_BLOCK = 512 };

typedef enum shoal_blocking {
    SHOAL_BLOCKS_DETECTED = 0, /* runs of rows with equal patterns, merged while they fit in `size` rows */
    SHOAL_BLOCKS_UNIFORM = 1,  /* `size` rows each; the last may have fewer */
    SHOAL_BLOCKS_GIVEN = 2     /* `count` blocks whose `sizes` add up to n */
} shoal_blocking;

/* What happens if a block is not SHOAL_BLOCK_REGULAR. */
typedef enum shoal_on_singular {
    SHOAL_SINGULAR_FAILS = 0, /* the call returns SHOAL_ERROR_SINGULAR */
    SHOAL_SINGULAR_USES_DIAGONAL =
        1 /* its rows are divided by their diagonal entries, where that is finite */
} shoal_on_singular;

/* Start from {0}: zero is the default of every member, now and in later versions. */
typedef struct shoal_block_jacobi_options {
    shoal_blocking blocking;
    /* For uniform blocks, 0 is a BSR matrix's block size, or 1. For detected ones it is 32, or a BSR block
     * size from there to 512. */
    int size;
    const int *sizes; /* for given blocks only */
    int count;
    shoal_on_singular on_singular;
    /* From 0 to below 1. An inverse is kept as bfloat16 or float where its range allows, and the block's
     * condition number times that format's rounding error is at most this. 0.1 serves most solves. */
    double storage_tolerance;
    int64_t reserved[4]; /* must be 0 */
} shoal_block_jacobi_options;

typedef enum shoal_block_state {
    SHOAL_BLOCK_REGULAR = 0,
    SHOAL_BLOCK_SINGULAR = 1, /* a pivot is exactly zero */
    SHOAL_BLOCK_NEARLY_SINGULAR =
        2,                     /* rounding its entries could make it singular, or its inverse overflows */
    SHOAL_BLOCK_NOT_FINITE = 3 /* it holds a NaN or an infinity */
} shoal_block_state;

typedef struct shoal_block {
    int first_row, size;
    shoal_block_state state;
    int bits; /* of each real number in its inverse: 16, 32 or 64 */
} shoal_block;

typedef struct shoal_block_jacobi_report {
    int blocks, largest_size;
    int singular, nearly_singular, not_finite; /* how many blocks are in each state */
    int first_bad_block, first_bad_row;        /* the first of all those, or -1 */
    int in_16_bits, in_32_bits, in_64_bits;    /* how many inverses are in each format */
    int64_t inverse_bytes;                     /* what the inverses take of the queue's memory */
    int64_t peak_bytes;                        /* the most that the preconditioner took during the call */
    int64_t reserved[4];
} shoal_block_jacobi_report;

/* Inverts the diagonal blocks of `a`, a square matrix, in its precision. `options` and `report` may be
 * NULL. The report is also filled in with SHOAL_ERROR_SINGULAR. On failure *m is NULL. */
SHOAL_API shoal_status shoal_block_jacobi_create(shoal_queue queue, shoal_operator a,
                                                 const shoal_block_jacobi_options *options, shoal_operator *m,
                                                 shoal_block_jacobi_report *report);

/* Where the weight w of a patch's row is applied. */
typedef enum shoal_weighing {
    SHOAL_WEIGH_BOTH_SIDES = 0, /* sqrt(w) before and after the inverse, which keeps M Hermitian for CG */
    SHOAL_WEIGH_RESULTS = 1,    /* w after it; weights of 0 and 1 give restricted additive Schwarz */
    SHOAL_WEIGH_NOTHING = 2     /* the plain sum */
} shoal_weighing;

/* Patch i has rows[start[i]] up to rows[start[i + 1]], from 1 to 512 different ones in any order. Patches may
 * overlap. Start from {0}. */
typedef struct shoal_patches {
    int count;
    const int *start;
    const int *rows;
    const double
        *weights; /* one for each of `rows`; NULL is 1 over the number of patches that have the row */
    shoal_weighing weighing;
    int layout;          /* SHOAL_ONE_BASED if `start` and `rows` count from 1 */
    int64_t reserved[4]; /* must be 0 */
} shoal_patches;

/* Additive Schwarz: the weighted sum of the inverses of a's submatrices on the patches. A row in no patch
 * gets 0. The patches are copied, and are the result's blocks in this header's other calls, where a block's
 * first row is its patch's place in `rows`. Of the options, `blocking`, `size`, `sizes` and `count` must be
 * 0. */
SHOAL_API shoal_status shoal_schwarz_create(shoal_queue queue, shoal_operator a, const shoal_patches *patches,
                                            const shoal_block_jacobi_options *options, shoal_operator *m,
                                            shoal_block_jacobi_report *report);

/* Inverts the same blocks of new values on the same pattern. `values` may be the matrix's own array, changed
 * in place; the matrix's operator keeps the array that it has. For a converted matrix or one from triplets,
 * refresh that first and pass NULL. A call that is refused, or that returns SHOAL_ERROR_SINGULAR, leaves the
 * preconditioner as it was. Graphs that apply it stay valid. No other queue may be applying it meanwhile. */
SHOAL_API shoal_status shoal_sblock_jacobi_refresh(shoal_queue queue, shoal_operator m, const float *values,
                                                   shoal_block_jacobi_report *report);
SHOAL_API shoal_status shoal_dblock_jacobi_refresh(shoal_queue queue, shoal_operator m, const double *values,
                                                   shoal_block_jacobi_report *report);
SHOAL_API shoal_status shoal_cblock_jacobi_refresh(shoal_queue queue, shoal_operator m,
                                                   const shoal_complex_float *values,
                                                   shoal_block_jacobi_report *report);
SHOAL_API shoal_status shoal_zblock_jacobi_refresh(shoal_queue queue, shoal_operator m,
                                                   const shoal_complex_double *values,
                                                   shoal_block_jacobi_report *report);

/* Describes `count` blocks from number `first` on. With SHOAL_SINGULAR_USES_DIAGONAL this locates every bad
 * one. */
SHOAL_API shoal_status shoal_block_jacobi_get_blocks(shoal_queue queue, shoal_operator m, int first,
                                                     int count, shoal_block *blocks);

#endif
