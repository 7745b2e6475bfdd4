#include "rank_jacobi.h"

#include "calls.h"

#include <string.h>

static const bool has_wide_indices = sizeof(PetscInt) > sizeof(int);

static bool is_on_host(const rank_jacobi *jacobi) {
    return jacobi->choice.backend == SHOAL_BACKEND_HOST;
}

/* Every use of the queue starts here, since PETSc may have destroyed the stream of the last. */
static PetscErrorCode keep_to_stream(const rank_jacobi *jacobi) {
    return jacobi->follows_petsc ? shoal_gpu_follow(jacobi->queue) : 0;
}

static PetscErrorCode release(shoal_queue queue, queue_buffer *buffer) {
    PetscFunctionBegin;
    void *memory = buffer->memory;
    *buffer = (queue_buffer){0};
    CALL_SHOAL(shoal_free(queue, memory));
    PetscFunctionReturn(0);
}

static PetscErrorCode reserve(shoal_queue queue, queue_buffer *buffer, size_t bytes) {
    PetscFunctionBegin;
    if (bytes > buffer->bytes) {
        PetscCall(release(queue, buffer));
        CALL_SHOAL(shoal_malloc(queue, &buffer->memory, bytes));
        buffer->bytes = bytes;
    }
    PetscFunctionReturn(0);
}

/* Where the queue cannot read *array, copies it to the buffer and points *array there. */
static PetscErrorCode stage(rank_jacobi *jacobi, queue_buffer *buffer, const void **array, size_t bytes) {
    PetscFunctionBegin;
    if (!is_on_host(jacobi)) {
        PetscCall(reserve(jacobi->queue, buffer, bytes));
        CALL_SHOAL(shoal_copy(jacobi->queue, buffer->memory, *array, bytes));
        *array = buffer->memory;
    }
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_rank_forget_inverses(rank_jacobi *jacobi) {
    PetscFunctionBegin;
    PetscCall(keep_to_stream(jacobi));
    shoal_operator inverses = jacobi->inverses;
    jacobi->inverses = NULL;
    CALL_SHOAL(shoal_operator_destroy(jacobi->queue, inverses));
    PetscCall(release(jacobi->queue, &jacobi->row_start));
    PetscCall(release(jacobi->queue, &jacobi->column));
    PetscCall(PetscFree(jacobi->narrow_columns));
    PetscCall(PetscFree(jacobi->options.sizes));
    PetscFunctionReturn(0);
}

static PetscErrorCode keep_options(rank_jacobi *jacobi, const shoal_block_jacobi_options *options) {
    PetscFunctionBegin;
    int *sizes = NULL;
    PetscCall(PetscMalloc1(options->count, &sizes));
    for (int i = 0; i < options->count; i++)
        sizes[i] = options->sizes[i];
    jacobi->options = *options;
    jacobi->options.sizes = sizes;
    PetscFunctionReturn(0);
}

static bool same_options(const shoal_block_jacobi_options *a, const shoal_block_jacobi_options *b) {
    return a->blocking == b->blocking && a->size == b->size && a->storage_tolerance == b->storage_tolerance &&
           a->count == b->count &&
           (a->count == 0 || memcmp(a->sizes, b->sizes, (size_t)a->count * sizeof(int)) == 0);
}

static PetscErrorCode create_matrix(rank_jacobi *jacobi, const diagonal_part *part, const void *values,
                                    shoal_operator *matrix) {
    PetscFunctionBegin;
    const size_t entries = (size_t)part_entries(part);
    const int block_rows = (int)part->block_rows, layout = has_wide_indices ? SHOAL_64_BIT_STARTS : 0;
    const void *row_start = part->row_start, *column = part->column;
    if (has_wide_indices) {
        PetscCall(PetscMalloc1(entries, &jacobi->narrow_columns));
        for (size_t i = 0; i < entries; i++)
            jacobi->narrow_columns[i] = (int)part->column[i];
        column = jacobi->narrow_columns;
    }
    if (part->on_gpu.column) {
        row_start = part->on_gpu.row_start;
        column = part->on_gpu.column;
    } else {
        PetscCall(stage(jacobi, &jacobi->row_start, &row_start, ((size_t)block_rows + 1) * sizeof(PetscInt)));
        PetscCall(stage(jacobi, &jacobi->column, &column, entries * sizeof(int)));
    }
    if (part->is_blocked)
        CALL_SHOAL(TYPED(bsr_create)(jacobi->queue, block_rows, (int)part->block_size, row_start, column,
                                     values, layout, matrix));
    else
        CALL_SHOAL(TYPED(csr_create)(jacobi->queue, block_rows, row_start, column, values, layout, matrix));
    PetscFunctionReturn(0);
}

static PetscErrorCode build(rank_jacobi *jacobi, const diagonal_part *part, const void *values,
                            const shoal_patches *patches) {
    PetscFunctionBegin;
    shoal_queue queue = jacobi->queue;
    shoal_operator matrix = NULL;
    jacobi->rows = (int)(part->block_rows * part->block_size);
    PetscCall(create_matrix(jacobi, part, values, &matrix));
    const shoal_status status = patches ? shoal_schwarz_create(queue, matrix, patches, &jacobi->options,
                                                               &jacobi->inverses, &jacobi->report)
                                        : shoal_block_jacobi_create(queue, matrix, &jacobi->options,
                                                                    &jacobi->inverses, &jacobi->report);
    CALL_SHOAL(shoal_operator_destroy(queue, matrix));
    CALL_SHOAL(status);
    PetscFunctionReturn(0);
}

static PetscErrorCode invert_part(rank_jacobi *jacobi, const diagonal_part *part,
                                  const shoal_block_jacobi_options *options, const shoal_patches *patches) {
    PetscFunctionBegin;
    pattern_identity pattern;
    const void *values = part->on_gpu.values;
    jacobi->follows_petsc = jacobi->follows_petsc || values;
    PetscCall(keep_to_stream(jacobi));
    PetscCall(shoal_part_identify(part, &pattern));
    const bool can_refresh = jacobi->inverses && same_pattern(&pattern, &jacobi->pattern) &&
                             same_options(options, &jacobi->options);
    if (!can_refresh) {
        PetscCall(shoal_rank_forget_inverses(jacobi));
        PetscCall(keep_options(jacobi, options));
        jacobi->pattern = pattern;
    }
    if (!values) {
        const size_t count = (size_t)part_entries(part) * (size_t)part->block_size * (size_t)part->block_size;
        values = part->values;
        PetscCall(stage(jacobi, &jacobi->values, &values, count * sizeof(PetscScalar)));
    }
    if (can_refresh) {
        CALL_SHOAL(TYPED(block_jacobi_refresh)(jacobi->queue, jacobi->inverses, values, &jacobi->report));
        jacobi->refreshes++;
    } else {
        PetscCall(build(jacobi, part, values, patches));
        jacobi->builds++;
    }
    /* The values are far larger than the inverses, and the next set-up brings new ones. */
    PetscCall(release(jacobi->queue, &jacobi->values));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_rank_use_queue(rank_jacobi *jacobi, queue_choice choice) {
    PetscFunctionBegin;
    if (jacobi->queue && choice.backend == jacobi->choice.backend &&
        choice.threads == jacobi->choice.threads && choice.device == jacobi->choice.device)
        PetscFunctionReturn(0);
    PetscCall(shoal_rank_reset(jacobi));
    jacobi->choice = choice;
    CALL_SHOAL(is_on_host(jacobi) ? shoal_queue_create_host(&jacobi->queue, choice.threads)
                                  : shoal_queue_create_cuda(&jacobi->queue, choice.device, NULL));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_rank_set_up(rank_jacobi *jacobi, Mat matrix, const shoal_block_jacobi_options *options,
                                 const shoal_patches *patches) {
    PetscFunctionBegin;
    diagonal_part part;
    PetscCall(shoal_part_open(matrix, jacobi->queue, &part));
    const PetscErrorCode error = invert_part(jacobi, &part, options, patches);
    PetscCall(shoal_part_close(&part));
    PetscCall(error);
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_rank_shares_gpu(rank_jacobi *jacobi, PetscObject operand, bool *is_there) {
    PetscFunctionBegin;
    PetscCall(shoal_gpu_holds(jacobi->queue, operand, is_there));
    jacobi->follows_petsc = jacobi->follows_petsc || *is_there;
    PetscFunctionReturn(0);
}

/* Vectors are copied one by one, because what lies between them is not ours to read or write. */
static PetscErrorCode copy_vectors(const rank_jacobi *jacobi, PetscInt vectors, PetscScalar *to,
                                   PetscInt ld_to, const PetscScalar *from, PetscInt ld_from) {
    PetscFunctionBegin;
    for (size_t j = 0; j < (size_t)vectors; j++)
        CALL_SHOAL(shoal_copy(jacobi->queue, to + j * ld_to, from + j * ld_from,
                              (size_t)jacobi->rows * sizeof(PetscScalar)));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_rank_apply(rank_jacobi *jacobi, const rank_product *product) {
    PetscFunctionBegin;
    if (jacobi->rows == 0)
        PetscFunctionReturn(0);
    const PetscInt vectors = product->vectors,
                   largest = PetscMax(vectors, PetscMax(product->ldx, product->ldy));
    PetscCheck((int)largest == largest, PETSC_COMM_SELF, PETSC_ERR_SUP,
               "-pc_type shoal needs the vectors' number and leading dimensions to fit an int");
    const size_t bytes = (size_t)jacobi->rows * (size_t)vectors * sizeof(PetscScalar);
    const bool copies_x = !is_on_host(jacobi) && !product->x_is_on_gpu;
    const bool copies_y = !is_on_host(jacobi) && !product->y_is_on_gpu;
    rank_product placed = *product;
    PetscCall(keep_to_stream(jacobi));
    if (copies_x) {
        PetscCall(reserve(jacobi->queue, &jacobi->x, bytes));
        PetscCall(copy_vectors(jacobi, vectors, jacobi->x.memory, jacobi->rows, product->x, product->ldx));
        placed.x = jacobi->x.memory;
        placed.ldx = jacobi->rows;
    }
    if (copies_y) {
        PetscCall(reserve(jacobi->queue, &jacobi->y, bytes));
        placed.y = jacobi->y.memory;
        placed.ldy = jacobi->rows;
    }
    CALL_SHOAL(TYPED(operator_apply)(jacobi->queue, jacobi->inverses, product->trans, (int)vectors, placed.x,
                                     (int)placed.ldx, placed.y, (int)placed.ldy));
    if (copies_y)
        PetscCall(copy_vectors(jacobi, vectors, product->y, product->ldy, placed.y, placed.ldy));
    if (jacobi->follows_petsc)
        PetscCall(shoal_gpu_hand_back(jacobi->queue));
    PetscFunctionReturn(0);
}

PetscErrorCode shoal_rank_reset(rank_jacobi *jacobi) {
    PetscFunctionBegin;
    shoal_queue queue = jacobi->queue;
    if (queue) {
        PetscCall(shoal_rank_forget_inverses(jacobi));
        PetscCall(release(queue, &jacobi->values));
        PetscCall(release(queue, &jacobi->x));
        PetscCall(release(queue, &jacobi->y));
    }
    *jacobi = (rank_jacobi){0};
    CALL_SHOAL(shoal_queue_destroy(queue));
    PetscFunctionReturn(0);
}
