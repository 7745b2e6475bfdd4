/* Products and passes over the rows of a matrix, on the host. A thread takes a run of rows through all the
 * vectors, so that its part of the matrix comes from memory once. */
#include "sparse/host_runs.h"
#include "sparse/matrix/row_sums.h"
#include "sparse/matrix/tile_values.h"
#include "sparse/results.h"

enum { ROWS_PER_RUN = 64, TERMS_PER_RUN = 4096, ROWS_AT_ONCE = 32 };

static const scalar *x_of(const product_vectors *vectors, int64_t vector) {
    return (const scalar *)vectors->x + vector * vectors->ldx;
}

static scalar csr_row_product(const sparse_product *problem, int64_t row, const scalar *x) {
    const sparse_view *matrix = &problem->matrix;
    const scalar *values = matrix->values;
    const int64_t first = start_of(matrix, row), end = start_of(matrix, row + 1);
    scalar sum = 0;
    if (matrix->origin)
        for (int64_t k = first; k < end; k++)
            sum += conjugate_if(problem->conjugates, values[matrix->origin[k]]) * x[matrix->column[k]];
    else
        for (int64_t k = first; k < end; k++)
            sum += values[k] * x[matrix->column[k] - matrix->base];
    return sum;
}

static void multiply_block_row(const sparse_product *problem, int64_t row, int vector) {
    const sparse_view *matrix = &problem->matrix;
    const int64_t side = matrix->block_size;
    const int64_t across = matrix->blocks_are_row_major ? 1 : side,
                  down = matrix->blocks_are_row_major ? side : 1;
    for (int64_t top = 0; top < side; top += ROWS_AT_ONCE) {
        const int64_t height = side - top < ROWS_AT_ONCE ? side - top : ROWS_AT_ONCE;
        scalar sums[ROWS_AT_ONCE];
        memset(sums, 0, (size_t)height * sizeof *sums);
        for (int64_t k = start_of(matrix, row), end = start_of(matrix, row + 1); k < end; k++) {
            const scalar *block = (const scalar *)matrix->values + k * side * side + top * down,
                         *part = x_of(&problem->vectors, vector) + (matrix->column[k] - matrix->base) * side;
            for (int64_t j = 0; j < side; j++)
                for (int64_t i = 0; i < height; i++)
                    sums[i] += block[i * down + j * across] * part[j];
        }
        for (int64_t i = 0; i < height; i++)
            put_result(&problem->vectors, row * side + top + i, vector, sums[i]);
    }
}

/* Runs are equal in their count of entries and rows together. */
static int64_t items_per_run(const sparse_view *matrix) {
    return runs_of(TERMS_PER_RUN, (int64_t)matrix->block_size * matrix->block_size);
}

static int64_t first_row_of_run(const sparse_view *matrix, int64_t run) {
    const int64_t items = run * items_per_run(matrix);
    int64_t low = 0;
    for (int64_t high = matrix->rows; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (start_of(matrix, middle) + middle < items)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void multiply_run(const void *context, int64_t run, void *scratch) {
    (void)scratch;
    const sparse_product problem = *(const sparse_product *)context;
    const int64_t first = first_row_of_run(&problem.matrix, run),
                  end = first_row_of_run(&problem.matrix, run + 1);
    for (int vector = 0; vector < problem.vectors.count; vector++)
        for (int64_t row = first; row < end; row++) {
            if (problem.matrix.block_size == 1)
                put_result(&problem.vectors, row, vector,
                           csr_row_product(&problem, row, x_of(&problem.vectors, vector)));
            else
                multiply_block_row(context, row, vector);
        }
}

shoal_status TYPED(sparse_multiply_host)(const routine_call *call, const sparse_product *problem) {
    const sparse_view *matrix = &problem->matrix;
    const int64_t runs = runs_of(matrix->entries + matrix->rows, items_per_run(matrix));
    return for_each_run(call, multiply_run, problem, runs,
                        (double)values_in(matrix) * problem->vectors.count / (double)runs);
}

static void multiply_slice(const void *context, int64_t slice, void *scratch) {
    (void)scratch;
    const sliced_product *problem = context;
    const sliced_view *matrix = &problem->matrix;
    const scalar *values = matrix->values;
    const int64_t top = slice * ROWS_IN_SLICE, height = end_of_run(slice, ROWS_IN_SLICE, matrix->rows) - top;
    const row_slots slots = slots_of_row(matrix, top);
    for (int vector = 0; vector < problem->vectors.count; vector++) {
        const scalar *x = x_of(&problem->vectors, vector);
        scalar sums[ROWS_IN_SLICE] = {0};
        for (int64_t k = 0, slot = slots.first; k < slots.count; k++, slot += slots.stride)
            for (int64_t i = 0; i < height; i++) {
                const int column = matrix->column ? matrix->column[slot + i]
                                                  : column_on_diagonal(matrix, top + i, matrix->offset[k]);
                if (column != PADDING && (matrix->column || values[slot + i] != 0))
                    sums[i] += values[slot + i] * x[column];
            }
        for (int64_t i = 0; i < height; i++)
            put_result(&problem->vectors, top + i, vector, sums[i]);
    }
}

shoal_status TYPED(sliced_multiply_host)(const routine_call *call, const sliced_product *problem) {
    return for_each_run(call, multiply_slice, problem, slices_of(problem->matrix.rows),
                        (double)ROWS_IN_SLICE * problem->matrix.width * problem->vectors.count);
}

static void multiply_band(const void *context, int64_t band, void *scratch) {
    (void)scratch;
    const tiled_product *problem = context;
    const tiled_view *matrix = &problem->matrix;
    for (int vector = 0; vector < problem->vectors.count; vector++)
        for (int position = 0; position < matrix->height; position++) {
            const int row = matrix->row[band * matrix->height + position];
            if (row != PADDING)
                put_result(&problem->vectors, row, vector,
                           tile_row_product(matrix, band, position, x_of(&problem->vectors, vector)));
        }
}

shoal_status TYPED(tiled_multiply_host)(const routine_call *call, const tiled_product *problem) {
    const tiled_view *matrix = &problem->matrix;
    const double slots = (double)matrix->band_start[matrix->bands] * TILE_WIDTH * matrix->height;
    return for_each_run(call, multiply_band, problem, matrix->bands,
                        slots * problem->vectors.count / matrix->bands);
}

static void pass_over_run(const void *context, int64_t run, void *scratch) {
    (void)scratch;
    const row_pass *pass = context;
    const int64_t end = end_of_run(run, ROWS_PER_RUN, (int64_t)pass->matrix.rows * pass->matrix.block_size);
    for (int row = (int)run * ROWS_PER_RUN; row < end; row++)
        finish_row(pass, row, total_of_row(&pass->matrix, row, pass->x, 0, 1));
}

shoal_status TYPED(pass_over_rows_host)(const routine_call *call, const row_pass *pass) {
    enum { OPERATIONS_PER_TERM = 5 };
    const sparse_view *matrix = &pass->matrix;
    const int64_t runs = runs_of((int64_t)matrix->rows * matrix->block_size, ROWS_PER_RUN);
    return for_each_run(call, pass_over_run, pass, runs,
                        OPERATIONS_PER_TERM * (double)values_in(matrix) / (double)runs);
}
