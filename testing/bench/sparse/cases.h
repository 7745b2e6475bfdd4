/* What shoal-bench --sparse can time. */
#ifndef BENCH_SPARSE_CASES_H
#define BENCH_SPARSE_CASES_H

#include "patterns.h"

#include <shoal/shoal.h>

#include <stdbool.h>

/* The most are those of the largest elasticity matrix. */
enum { FEWEST_UNKNOWNS = 100, MOST_UNKNOWNS = 3060300 };

typedef enum {
    PRODUCT,
    FORMAT_PRODUCT,
    OPERATOR_CREATE,
    JACOBI_APPLY,
    JACOBI_SETUP,
    JACOBI_REFRESH,
    SOLVE
} sparse_family;

typedef enum { CSR, BSR_BY_COLUMNS, BSR_BY_ROWS, FORMAT_COUNT } matrix_format;

typedef enum { UNIFORM_BLOCKS, MIXED_BLOCKS, DETECTED_BLOCKS, NO_BLOCKS } block_choice;

typedef struct {
    const char *name;
    const int *sizes; /* the standard ones, up to a 0; NULL for a routine that has no blocks */
    double storage_tolerance;
    sparse_family family;
    matrix_format format;
    block_choice blocks; /* of the preconditioner */
    shoal_solver_method method;
    bool is_laplacian, is_transposed, skips_check; /* a refresh that may fall back needs no checking pass */
    /* A format's product has no sizes, but standard numbers of vectors for each kind of pattern. */
    const int *vectors[PATTERN_KINDS];
    shoal_format conversion;
    shoal_storage storage;
} sparse_routine;

extern const sparse_routine sparse_routines[];
extern const int sparse_routine_count;

/* The size is that of the matrix's blocks in a product, the number of vectors in a format's, and otherwise
 * that of the largest inverse. */
typedef struct {
    const sparse_routine *routine;
    int size;
    const named_pattern *pattern; /* only for a format */
} sparse_case;

/* The list ends with a 0. */
const int *standard_sizes(const sparse_routine *routine);

#endif
