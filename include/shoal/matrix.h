/* More ways to make a matrix, and its formats. The results are operators, under shoal/operator.h's rules.
 * Their products repeat bit for bit. On failure a result is NULL. Options and descriptions are in host
 * memory. */
#ifndef SHOAL_MATRIX_H
#define SHOAL_MATRIX_H

#include <shoal/operator.h>

/* shoal_?csr_create and shoal_?bsr_create for any shape. Solvers and preconditioners need square matrices. */
SHOAL_API shoal_status shoal_scsr_create_rectangular(shoal_queue queue, int rows, int columns,
                                                     const void *row_start, const int *column,
                                                     const float *values, int layout, shoal_operator *a);
SHOAL_API shoal_status shoal_dcsr_create_rectangular(shoal_queue queue, int rows, int columns,
                                                     const void *row_start, const int *column,
                                                     const double *values, int layout, shoal_operator *a);
SHOAL_API shoal_status shoal_ccsr_create_rectangular(shoal_queue queue, int rows, int columns,
                                                     const void *row_start, const int *column,
                                                     const shoal_complex_float *values, int layout,
                                                     shoal_operator *a);
SHOAL_API shoal_status shoal_zcsr_create_rectangular(shoal_queue queue, int rows, int columns,
                                                     const void *row_start, const int *column,
                                                     const shoal_complex_double *values, int layout,
                                                     shoal_operator *a);
SHOAL_API shoal_status shoal_sbsr_create_rectangular(shoal_queue queue, int block_rows, int block_columns,
                                                     int block_size, const void *row_start, const int *column,
                                                     const float *values, int layout, shoal_operator *a);
SHOAL_API shoal_status shoal_dbsr_create_rectangular(shoal_queue queue, int block_rows, int block_columns,
                                                     int block_size, const void *row_start, const int *column,
                                                     const double *values, int layout, shoal_operator *a);
SHOAL_API shoal_status shoal_cbsr_create_rectangular(shoal_queue queue, int block_rows, int block_columns,
                                                     int block_size, const void *row_start, const int *column,
                                                     const shoal_complex_float *values, int layout,
                                                     shoal_operator *a);
SHOAL_API shoal_status shoal_zbsr_create_rectangular(shoal_queue queue, int block_rows, int block_columns,
                                                     int block_size, const void *row_start, const int *column,
                                                     const shoal_complex_double *values, int layout,
                                                     shoal_operator *a);

/* A CSR matrix from `count` triplets in the queue's memory, at most 2^31 - 2. They may be in any order, and
 * duplicates add in the order given. `layout` is SHOAL_ZERO_BASED or SHOAL_ONE_BASED. All is copied, so the
 * arrays may be freed, except that shoal_matrix_refresh reads `values` again. */
SHOAL_API shoal_status shoal_scoo_create(shoal_queue queue, int rows, int columns, int64_t count,
                                         const int *row, const int *column, const float *values, int layout,
                                         shoal_operator *a);
SHOAL_API shoal_status shoal_dcoo_create(shoal_queue queue, int rows, int columns, int64_t count,
                                         const int *row, const int *column, const double *values, int layout,
                                         shoal_operator *a);
SHOAL_API shoal_status shoal_ccoo_create(shoal_queue queue, int rows, int columns, int64_t count,
                                         const int *row, const int *column, const shoal_complex_float *values,
                                         int layout, shoal_operator *a);
SHOAL_API shoal_status shoal_zcoo_create(shoal_queue queue, int rows, int columns, int64_t count,
                                         const int *row, const int *column,
                                         const shoal_complex_double *values, int layout, shoal_operator *a);

/* A column-major matrix in the queue's memory. It is not copied, and its values may change between calls. */
SHOAL_API shoal_status shoal_sdense_create(shoal_queue queue, int rows, int columns, const float *values,
                                           int ld, shoal_operator *a);
SHOAL_API shoal_status shoal_ddense_create(shoal_queue queue, int rows, int columns, const double *values,
                                           int ld, shoal_operator *a);
SHOAL_API shoal_status shoal_cdense_create(shoal_queue queue, int rows, int columns,
                                           const shoal_complex_float *values, int ld, shoal_operator *a);
SHOAL_API shoal_status shoal_zdense_create(shoal_queue queue, int rows, int columns,
                                           const shoal_complex_double *values, int ld, shoal_operator *a);

typedef enum shoal_format {
    SHOAL_FORMAT_AUTO = 0,   /* Shoal chooses from the pattern */
    SHOAL_FORMAT_CSR = 1,    /* with sorted columns and no duplicates, like all that follow */
    SHOAL_FORMAT_COO = 2,    /* CSR that also has each entry's row */
    SHOAL_FORMAT_ELL = 3,    /* every row is padded to the longest */
    SHOAL_FORMAT_SELLP = 4,  /* slices of 32 rows, each padded to its own longest */
    SHOAL_FORMAT_HYBRID = 5, /* ELL as wide as a third of the rows can fill, and COO for the rest */
    SHOAL_FORMAT_DIA = 6,    /* whole diagonals */
    SHOAL_FORMAT_BSR = 7,
    SHOAL_FORMAT_SPLIT = 8, /* reordered rows, with dense tiles for the tensor cores and CSR for the rest */
    SHOAL_FORMAT_DENSE = 9
} shoal_format;

/* How the blocks of BSR and the tiles of SPLIT keep their values. Each row is scaled first, so nothing
 * overflows. Products are summed in float or better. */
typedef enum shoal_storage {
    SHOAL_STORE_FULL = 0,    /* in the matrix's precision */
    SHOAL_STORE_FLOAT = 1,   /* 24 bits of each value */
    SHOAL_STORE_HALF = 2,    /* 11 bits, and fewer for a value under 2^-28 of its row's largest */
    SHOAL_STORE_BFLOAT16 = 3 /* 8 bits */
} shoal_storage;

/* Start from {0}: zero is the default of every member, now and in later versions. */
typedef struct shoal_convert_options {
    shoal_format format;
    shoal_storage storage;
    shoal_trans trans; /* the result is op(A); 0 is SHOAL_NO_TRANS */
    int block_size;    /* for BSR; it divides both sizes, and 0 lets Shoal choose */
    double density;    /* for SPLIT, the share of a tile that must be entries, up to 1; 0 is 0.25 */
    /* The most values to store for each entry, padding included. 0 allows 10, and 2^25 values in any case. */
    double max_fill;
    int64_t reserved[4]; /* must be 0 */
} shoal_convert_options;

/* Copies any matrix of at most 2^31 - 2 entries to a format, in the queue's memory. `options` may be NULL.
 * The zeros of a dense matrix are dropped. A format with too much padding returns SHOAL_ERROR_NOT_SUPPORTED,
 * before its arrays are allocated. The padding of BSR and DENSE counts as entries, and so spreads a NaN of x.
 *
 * An untransposed product reads only the copy. Any other use may read the arrays of `a` as well, so keep
 * them, and refresh the copy after you change them. Solvers check their residuals against the full
 * values, so short storage can make a solve slow or fail, but not inaccurate. */
SHOAL_API shoal_status shoal_matrix_convert(shoal_queue queue, shoal_operator a,
                                            const shoal_convert_options *options, shoal_operator *converted);

/* Reads the values again, from the caller's array that the matrix stems from, and through every conversion on
 * the way. It only enqueues work, and can be captured. No other queue may be using those matrices meanwhile.
 * A conversion of a dense array returns SHOAL_ERROR_NOT_SUPPORTED, since its pattern may have changed. */
SHOAL_API shoal_status shoal_matrix_refresh(shoal_queue queue, shoal_operator a);

typedef struct shoal_matrix_description {
    int rows, columns;
    shoal_format format;
    shoal_storage storage;
    int block_size;
    int64_t entries;
    int64_t stored; /* values, padding included */
    int64_t rest;   /* the entries of HYBRID in COO, or those of SPLIT in CSR */
    /* The arrays of CSR, COO, BSR in full precision, DENSE or that rest, in the queue's memory. Others are
     * NULL, as is `row` outside COO. They last as long as the matrix. */
    const void *row_start;
    const int *row;
    const int *column;
    const void *values;
    int layout, ld;
    int64_t reserved[4];
} shoal_matrix_description;

SHOAL_API shoal_status shoal_matrix_describe(shoal_operator a, shoal_matrix_description *description);

#endif
