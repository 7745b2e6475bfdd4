/* The matrices of the sparse cases, apart from their precision. Those that many cases share are made on first
 * need and kept. */
#ifndef BENCH_SPARSE_PROBLEM_H
#define BENCH_SPARSE_PROBLEM_H

#include "bench/batch_array.h"
#include "bench/machine.h"
#include "cases.h"
#include "matrix/sparse_matrix.h"

enum { UNKNOWNS_PER_NODE = 3, LONGEST_STENCIL = 27, MOST_VECTORS = 256 };

/* A matrix in the queue's memory, with 32-bit starts. CSR counts as having blocks of 1. */
typedef struct {
    matrix_format format;
    int block_size;
    const sparse_matrix *pattern; /* on the host, with an entry for each block */
    const sparse_matrix *source;  /* on the host, entry by entry; NULL if the values repeat their pool */
    int *row_start, *column;
    batch_array values;
    void *doubled_values; /* another matrix on the same pattern, once a refresh has needed one */
    shoal_operator a;
} queue_matrix;

typedef struct {
    const machine *bench;
    int unknowns; /* every matrix has at least this many rows */
    int elements_per_side;
    sparse_matrix elasticity, nodes;
    queue_matrix uploaded[FORMAT_COUNT]; /* the elasticity matrix in the current precision */

    /* The pattern that the formats are on, and what its last cases have made that the next can use. */
    const named_pattern *named;
    sparse_matrix pattern;
    queue_matrix on_pattern;
    const sparse_routine *converted_for;
    shoal_operator converted;
    struct {
        double time_us;
        const char *name;
    } peers[MOST_VECTORS + 1];
    char message[512];
} sparse_problem;

/* It allocates nothing. 0 unknowns are the standard number for the machine. */
sparse_problem problem_of(const machine *bench, int unknowns);
void problem_end_precision(sparse_problem *problem);
void problem_free(sparse_problem *problem);

/* The elasticity matrix, and the pattern of its 3 x 3 blocks. NULL if memory runs out. */
const sparse_matrix *problem_elasticity(sparse_problem *problem);
const sparse_matrix *problem_nodes(sparse_problem *problem);

/* Makes it the current pattern. On failure it returns the cause. */
const char *problem_turn_to(sparse_problem *problem, const named_pattern *named);

/* The 7-point or 27-point Laplacian on the smallest cube of at least `rows` points. False if memory runs out.
 */
bool assemble_laplacian(int rows, bool has_27_points, sparse_matrix *matrix);

/* The starts of rows `first` to `end`, counted from that of `first`, as ints in the queue's memory. */
bool upload_starts(shoal_queue queue, const sparse_matrix *pattern, int first, int end, int **row_start);

/* matrix_free must follow, even after a failure. It also accepts a matrix that is all zeros. */
bool matrix_upload_pattern(shoal_queue queue, queue_matrix *matrix);
void matrix_free(shoal_queue queue, queue_matrix *matrix);

static inline int entries_of(const sparse_matrix *pattern) {
    return (int)pattern->row_start[pattern->rows];
}

static inline int rows_of(const queue_matrix *matrix) {
    return matrix->pattern->rows * matrix->block_size;
}

static inline int columns_of(const queue_matrix *matrix) {
    return matrix->pattern->columns * matrix->block_size;
}

static inline int64_t values_in_block(const queue_matrix *matrix) {
    return (int64_t)matrix->block_size * matrix->block_size;
}

static inline int64_t value_count(const queue_matrix *matrix) {
    return entries_of(matrix->pattern) * values_in_block(matrix);
}

static inline double pattern_bytes(const queue_matrix *matrix) {
    return (entries_of(matrix->pattern) + matrix->pattern->rows + 1.0) * sizeof(int);
}

/* Where a row and a column of a block meet, among its values. */
static inline int place_in_block(const queue_matrix *matrix, int row, int column) {
    return matrix->format == BSR_BY_ROWS ? row * matrix->block_size + column
                                         : column * matrix->block_size + row;
}

#endif
