#include "sparse/jacobi/blocking.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_LIMIT = 32 };

bool shoal_check_blocking(const routine_call *call, const shoal_block_jacobi_options *options, int n) {
    if (!shoal_check_range(call, "options->blocking", options->blocking, SHOAL_BLOCKS_DETECTED,
                           SHOAL_BLOCKS_GIVEN))
        return false;
    if (options->blocking != SHOAL_BLOCKS_GIVEN)
        return shoal_check_range(call, "options->size", options->size, 0, SHOAL_MAX_JACOBI_BLOCK) &&
               (!options->sizes ||
                REFUSE(call, "options->sizes is set, but options->blocking is not SHOAL_BLOCKS_GIVEN"));
    if (!shoal_check_not_negative(call, "options->count", options->count) ||
        (options->count > 0 && !shoal_check_not_null(call, "options->sizes", options->sizes)))
        return false;
    int64_t rows = 0;
    for (int block = 0; block < options->count; block++) {
        const int size = options->sizes[block];
        if (size < 1 || size > SHOAL_MAX_JACOBI_BLOCK)
            return REFUSE(call, "options->sizes[%d] is %d, but must be from 1 to %d", block, size,
                          SHOAL_MAX_JACOBI_BLOCK);
        rows += size;
    }
    return rows == n ||
           REFUSE(call, "options->sizes add up to %" PRId64 ", but the matrix has %d rows", rows, n);
}

/* Fills in `matches`, in host memory, with whether each row has the pattern of the one before. */
static shoal_status compare_rows(const routine_call *call, const sparse_view *matrix, uint8_t *matches) {
    const size_t bytes = (size_t)matrix->rows;
    if (matrix->is_sorted)
        return shoal_transfer(call, matches, matrix->twin_distance, bytes);
    void *scratch = NULL;
    shoal_status status = shoal_take_scratch(call, &scratch, bytes);
    if (!status)
        status = FOR_BACKEND(call, shoal_compare_rows_cuda, shoal_compare_rows_host)(
            call, &(const comparison){.matrix = *matrix, .matches = scratch});
    if (!status)
        status = shoal_transfer(call, matches, scratch, bytes);
    return first_failure(status, shoal_return_scratch(call, scratch));
}

/* Runs of matching rows join the last block while they fit, and a run that is too long by itself is cut.
 * Returns the number of blocks, and gives their first rows unless `starts` is NULL. */
static int merge_runs(const sparse_view *matrix, const uint8_t *matches, int limit, int *starts) {
    int count = 0, room = 0;
    for (int first = 0, end = 0; first < matrix->rows; first = end) {
        for (end++; end < matrix->rows && matches[end];)
            end++;
        const int end_row = end * matrix->block_size;
        int rest = (end - first) * matrix->block_size;
        while (rest > room) {
            if (starts)
                starts[count] = end_row - rest;
            count++;
            room = rest > limit ? 0 : limit;
            rest -= limit - room;
        }
        room -= rest;
    }
    return count;
}

/* A BSR matrix's own blocks stay whole, unless the limit is below their size. */
static int limit_for(int wanted, int side) {
    const int usual = side > DEFAULT_LIMIT && side <= SHOAL_MAX_JACOBI_BLOCK ? side : DEFAULT_LIMIT;
    const int limit = wanted ? wanted : usual;
    return limit < side ? limit : limit - limit % side;
}

static shoal_status detect(const routine_call *call, block_jacobi *jacobi, int limit) {
    const sparse_view *matrix = jacobi->matrix;
    uint8_t *matches = shoal_host_array(call, (size_t)matrix->rows, 1);
    shoal_status status = matches ? compare_rows(call, matrix, matches) : SHOAL_ERROR_OUT_OF_MEMORY;
    if (!status) {
        jacobi->layout.count = merge_runs(matrix, matches, limit, NULL);
        jacobi->host_starts = shoal_host_array(call, (size_t)jacobi->layout.count + 1, sizeof(int));
        if (jacobi->host_starts)
            merge_runs(matrix, matches, limit, jacobi->host_starts);
        else
            status = SHOAL_ERROR_OUT_OF_MEMORY;
    }
    free(matches);
    return status;
}

static shoal_status take_sizes(const routine_call *call, block_jacobi *jacobi, const int *sizes, int count) {
    int *starts = jacobi->host_starts = shoal_host_array(call, (size_t)count + 1, sizeof(int));
    for (int block = 0; starts && block < count; block++)
        starts[block + 1] = starts[block] + sizes[block];
    jacobi->layout.count = count;
    return starts ? SHOAL_SUCCESS : SHOAL_ERROR_OUT_OF_MEMORY;
}

/* Blocks that turn out uniform drop their table. */
static void measure_listed(block_jacobi *jacobi) {
    inverse_layout *layout = &jacobi->layout;
    int *starts = jacobi->host_starts;
    starts[layout->count] = layout->n;
    for (int block = 0; block < layout->count; block++) {
        const int size = starts[block + 1] - starts[block];
        layout->largest = size > layout->largest ? size : layout->largest;
        jacobi->entries += (int64_t)size * size;
    }
    if (starts[layout->count - 1] == (int64_t)(layout->count - 1) * layout->largest) {
        free(starts);
        jacobi->host_starts = NULL;
    }
}

static shoal_status make_uniform(const routine_call *call, block_jacobi *jacobi, int size) {
    inverse_layout *layout = &jacobi->layout;
    if (size > SHOAL_MAX_JACOBI_BLOCK)
        return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT,
                          "the matrix's block size is %d, so options->size must be from 1 to %d", size,
                          SHOAL_MAX_JACOBI_BLOCK);
    layout->largest = size < layout->n ? size : layout->n;
    layout->count = (layout->n - 1) / size + 1;
    const int64_t last = size_on_host(jacobi, layout->count - 1);
    jacobi->entries = (layout->n - last) * size + last * last;
    return SHOAL_SUCCESS;
}

shoal_status shoal_choose_blocks(const routine_call *call, block_jacobi *jacobi,
                                 const shoal_block_jacobi_options *options) {
    if (options->blocking == SHOAL_BLOCKS_UNIFORM)
        return make_uniform(call, jacobi, options->size ? options->size : jacobi->matrix->block_size);
    /* All the rows of a dense matrix match. */
    if (options->blocking == SHOAL_BLOCKS_DETECTED && jacobi->matrix->dense_ld)
        return make_uniform(call, jacobi, limit_for(options->size, 1));
    const shoal_status status =
        options->blocking == SHOAL_BLOCKS_GIVEN
            ? take_sizes(call, jacobi, options->sizes, options->count)
            : detect(call, jacobi, limit_for(options->size, jacobi->matrix->block_size));
    if (!status)
        measure_listed(jacobi);
    return status;
}
