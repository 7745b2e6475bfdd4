#include "matrix.h"

#include <shoal/gemm.h>

#include <inttypes.h>
#include <stdlib.h>

/* A block's entries are counted in 32 bits. */
enum { LARGEST_BLOCK = 16384 };

static bool find_place(const char *name, N_Vector vector, work_place *place) {
    if (!vector)
        return REFUSE("%s is NULL", name);
    return N_VGetVectorID(vector) == SUNDIALS_NVEC_CUDA ? !shoal_sundials_place_on_gpu(vector, place)
                                                        : !shoal_sundials_place_on_host(vector, place);
}

static bool check_same_place(const char *name, const work_place *given, const work_place *own) {
    if (given->runs != own->runs)
        return REFUSE("%s and the matrix must both be on the host, or both on a GPU", name);
    if (given->device != own->device)
        return REFUSE("%s is used on GPU %d, but the matrix is on GPU %d", name, given->device, own->device);
    return given->stream == own->stream ||
           REFUSE("%s is on another CUDA stream than the matrix. Call N_VSetKernelExecPolicy_Cuda before "
                  "making both the integrator and the matrix",
                  name);
}

bool shoal_sundials_open_vector(const placed_blocks *blocks, const char *name, N_Vector vector,
                                sunrealtype **entries) {
    work_place place;
    if (!find_place(name, vector, &place) || !check_same_place(name, &place, &blocks->place))
        return false;
    const int64_t length = N_VGetLength(vector), rows = blocks->count * blocks->size;
    if (length != rows)
        return REFUSE("%s has %" PRId64 " entries, but the matrix has %" PRId64 " rows", name, length, rows);
    *entries = place.runs->entries_of(vector);
    return *entries || rows == 0 || REFUSE("%s has no array of entries", name);
}

bool shoal_sundials_check_alike(const placed_blocks *a, const placed_blocks *b) {
    return check_same_place("the other matrix", &b->place, &a->place) &&
           ((a->size == b->size && a->count == b->count) ||
            REFUSE("one matrix has %" PRId64 " blocks of %d rows, and the other %" PRId64 " of %d", a->count,
                   a->size, b->count, b->size));
}

static SUNMatrix_ID get_id(SUNMatrix matrix) {
    (void)matrix;
    return SUNMATRIX_CUSTOM;
}

static void destroy(SUNMatrix matrix) {
    block_matrix *content = matrix->content;
    if (content && content->queue) {
        shoal_free(content->queue, content->blocks.entries);
        shoal_queue_destroy(content->queue);
    }
    free(content);
    SUNMatFreeEmpty(matrix);
}

block_matrix *shoal_sundials_open_matrix(SUNMatrix matrix) {
    if (matrix && matrix->ops && matrix->ops->destroy == destroy)
        return matrix->content;
    shoal_sundials_fail(BAD_INPUT, "the matrix is %s",
                        matrix ? "not from shoal_sundials_create_matrix" : "NULL");
    return NULL;
}

static const placed_blocks *to_overwrite(SUNMatrix matrix) {
    block_matrix *content = matrix->content;
    content->factorisation = 0;
    return &content->blocks;
}

static bool check_pair(SUNMatrix a, SUNMatrix b) {
    const block_matrix *first = shoal_sundials_open_matrix(a), *second = shoal_sundials_open_matrix(b);
    return first && second && shoal_sundials_check_alike(&first->blocks, &second->blocks);
}

static const placed_blocks *blocks_of(SUNMatrix matrix) {
    return &((const block_matrix *)matrix->content)->blocks;
}

static int zero(SUNMatrix a) {
    return blocks_of(a)->place.runs->zero(to_overwrite(a));
}

static int copy(SUNMatrix from, SUNMatrix to) {
    if (!check_pair(from, to))
        return BAD_INPUT;
    return from == to ? 0 : blocks_of(to)->place.runs->copy(to_overwrite(to), blocks_of(from)->entries);
}

static int scale_add(sunrealtype c, SUNMatrix a, SUNMatrix b) {
    return check_pair(a, b) ? blocks_of(a)->place.runs->scale_add(to_overwrite(a), c, blocks_of(b)->entries)
                            : BAD_INPUT;
}

static int scale_add_identity(sunrealtype c, SUNMatrix a) {
    return blocks_of(a)->place.runs->scale_add_identity(to_overwrite(a), c);
}

static int multiply(SUNMatrix matrix, N_Vector x, N_Vector y) {
    const block_matrix *content = matrix->content;
    const placed_blocks *a = &content->blocks;
    const int n = a->size;
    sunrealtype *from = NULL, *to = NULL;
    if (!shoal_sundials_open_vector(a, "x", x, &from) || !shoal_sundials_open_vector(a, "y", y, &to))
        return BAD_INPUT;
    return code_of(TYPED(gemv_strided)(content->queue, SHOAL_NO_TRANS, n, n, 1, a->entries, n, (int64_t)n * n,
                                       from, 1, n, 0, to, 1, n, a->count));
}

static SUNMatrix clone(SUNMatrix matrix);

/* Takes the shape, the place and the quotients from `model`. */
static SUNMatrix create(SUNContext context, const block_matrix *model) {
    SUNMatrix matrix = SUNMatNewEmpty(context);
    block_matrix *content = matrix ? malloc(sizeof *content) : NULL;
    if (!content) {
        SUNMatFreeEmpty(matrix);
        shoal_sundials_fail(FAILED, "there is no memory for the matrix");
        return NULL;
    }
    *content = (block_matrix){.blocks = model->blocks, .quotients = model->quotients};
    matrix->content = content;
    matrix->ops->getid = get_id;
    matrix->ops->clone = clone;
    matrix->ops->destroy = destroy;
    matrix->ops->zero = zero;
    matrix->ops->copy = copy;
    matrix->ops->scaleadd = scale_add;
    matrix->ops->scaleaddi = scale_add_identity;
    matrix->ops->matvec = multiply;

    placed_blocks *blocks = &content->blocks;
    void *entries = NULL;
    const bool has_memory =
        !code_of(blocks->place.runs->create_queue(&blocks->place, &content->queue)) &&
        !code_of(shoal_malloc(content->queue, &entries, (size_t)entry_count(blocks) * sizeof(sunrealtype)));
    blocks->entries = entries;
    if (has_memory && !zero(matrix))
        return matrix;
    destroy(matrix);
    return NULL;
}

static SUNMatrix clone(SUNMatrix matrix) {
    return create(matrix->sunctx, matrix->content);
}

/* SUNDIALS lays out its tables of functions anew in minor releases. */
static bool check_program(int major, int minor, size_t real_bytes, size_t index_bytes) {
    return (major == SUNDIALS_VERSION_MAJOR && minor == SUNDIALS_VERSION_MINOR &&
            real_bytes == sizeof(sunrealtype) && index_bytes == sizeof(sunindextype)) ||
           REFUSE(
               "libshoal_sundials was built for SUNDIALS %d.%d with reals of %zu bytes and indices of %zu, "
               "but this program for %d.%d with %zu and %zu",
               SUNDIALS_VERSION_MAJOR, SUNDIALS_VERSION_MINOR, sizeof(sunrealtype), sizeof(sunindextype),
               major, minor, real_bytes, index_bytes);
}

static bool check_block_size(int size, int64_t length) {
    if (size < 1 || size > LARGEST_BLOCK)
        return REFUSE("block_size is %d, but must be from 1 to %d", size, LARGEST_BLOCK);
    return length % size == 0 ||
           REFUSE("y has %" PRId64 " entries, which is no whole number of blocks of %d", length, size);
}

SUNMatrix shoal_sundials_create_matrix_for(int major, int minor, size_t real_bytes, size_t index_bytes,
                                           N_Vector y, int block_size) {
    block_matrix model = {.blocks.size = block_size};
    if (!check_program(major, minor, real_bytes, index_bytes) || !find_place("y", y, &model.blocks.place) ||
        !check_block_size(block_size, N_VGetLength(y)))
        return NULL;
    model.blocks.count = N_VGetLength(y) / block_size;
    return create(y->sunctx, &model);
}

shoal_sundials_blocks shoal_sundials_get_blocks(SUNMatrix matrix) {
    const block_matrix *content = shoal_sundials_open_matrix(matrix);
    if (!content)
        return (shoal_sundials_blocks){0};
    return (shoal_sundials_blocks){.entries = content->blocks.entries,
                                   .size = content->blocks.size,
                                   .count = content->blocks.count,
                                   .queue = content->queue};
}
