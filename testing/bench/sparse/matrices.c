#include "matrices.h"

#include "reference/workspace.h"
#include "support/random.h"

/* The pools' lengths are different primes, so that neither repeats in step with rows or blocks. */
enum { VALUE_POOL = 65521, VECTOR_POOL = 100003, STAGED_VALUES = 1 << 22 };

static batch_array array_of(shoal_queue queue, int64_t count, int pool_length) {
    return (batch_array){.queue = queue,
                         .element_size = sizeof(scalar),
                         .length = 1,
                         .batch = count,
                         .pool_blocks = pool_length};
}

static bool fill_at_random(const batch_array *array) {
    random_source source = {(uint64_t)array->batch};
    scalar *pool = array->pool;
    for (int64_t i = 0; i < array->pool_blocks; i++) {
        const double real_part = random_real(&source);
        pool[i] = make_scalar(real_part, random_real(&source));
    }
    return array_restore(array);
}

bool vector_create(shoal_queue queue, int64_t length, bool is_random, batch_array *vector) {
    *vector = array_of(queue, length + SHOAL_MAX_JACOBI_BLOCK, VECTOR_POOL);
    return array_allocate(vector, false) && (is_random ? fill_at_random(vector) : array_restore(vector));
}

static void convert_block_row(const queue_matrix *matrix, int block_row, double factor, scalar *to) {
    const int size = matrix->block_size;
    for (int row = 0; row < size; row++) {
        const int64_t *start = matrix->source->row_start + (int64_t)block_row * size + row;
        scalar *block = to;
        for (int64_t entry = start[0]; entry < start[1]; block += values_in_block(matrix))
            for (int column = 0; column < size; column++)
                block[place_in_block(matrix, row, column)] =
                    make_scalar(factor * matrix->source->value[entry++], 0);
    }
}

/* In pieces, since touching gigabytes of new host memory would take longer than the copies. */
static bool upload_source(shoal_queue queue, const queue_matrix *matrix, double factor, scalar *to) {
    const int64_t *start = matrix->pattern->row_start, in_block = values_in_block(matrix);
    const int64_t total = value_count(matrix), room = total < STAGED_VALUES ? total : STAGED_VALUES;
    scalar *staged = zeros_or_exit((size_t)room, sizeof *staged);
    bool is_copied = true;
    for (int first = 0, end = 0; is_copied && first < matrix->pattern->rows; first = end) {
        while (end < matrix->pattern->rows && (start[end + 1] - start[first]) * in_block <= room)
            end++;
#pragma omp parallel for
        for (int row = first; row < end; row++)
            convert_block_row(matrix, row, factor, staged + (start[row] - start[first]) * in_block);
        is_copied = !shoal_copy(queue, to + start[first] * in_block, staged,
                                (size_t)((start[end] - start[first]) * in_block) * sizeof *staged);
    }
    free(staged);
    return is_copied;
}

bool matrix_make_operator(shoal_queue queue, const queue_matrix *matrix, shoal_operator *a) {
    const int rows = matrix->pattern->rows;
    if (matrix->format == CSR)
        return !SHOAL(csr_create_rectangular)(queue, rows, matrix->pattern->columns, matrix->row_start,
                                              matrix->column, matrix->values.data, SHOAL_ZERO_BASED, a);
    return !SHOAL(bsr_create)(queue, rows, matrix->block_size, matrix->row_start, matrix->column,
                              matrix->values.data,
                              matrix->format == BSR_BY_ROWS ? SHOAL_ROW_MAJOR_BLOCKS : SHOAL_ZERO_BASED, a);
}

bool matrix_upload(shoal_queue queue, queue_matrix *matrix) {
    matrix->values = array_of(queue, value_count(matrix), VALUE_POOL);
    return matrix_upload_pattern(queue, matrix) && array_allocate(&matrix->values, false) &&
           (matrix->source ? upload_source(queue, matrix, 1, matrix->values.data)
                           : fill_at_random(&matrix->values)) &&
           matrix_make_operator(queue, matrix, &matrix->a);
}

bool matrix_upload_doubled(shoal_queue queue, queue_matrix *matrix) {
    return matrix->doubled_values ||
           (!shoal_malloc(queue, &matrix->doubled_values, (size_t)value_count(matrix) * sizeof(scalar)) &&
            upload_source(queue, matrix, 2, matrix->doubled_values));
}

queue_matrix *uploaded_elasticity(sparse_problem *problem, matrix_format format) {
    queue_matrix *matrix = &problem->uploaded[format];
    if (matrix->a)
        return matrix;
    *matrix = (queue_matrix){.format = format,
                             .block_size = format == CSR ? 1 : UNKNOWNS_PER_NODE,
                             .pattern = format == CSR ? problem_elasticity(problem) : problem_nodes(problem),
                             .source = &problem->elasticity};
    if (matrix->pattern && matrix_upload(problem->bench->queue, matrix))
        return matrix;
    matrix_free(problem->bench->queue, matrix);
    return NULL;
}
