/* Descriptors of a batch's operands, for C and CUDA alike. Layout is run-time data, so that every form of a
 * routine reaches the same front end and the same kernels. */
#ifndef SHOAL_CORE_OPERAND_H
#define SHOAL_CORE_OPERAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define SHOAL_SHARED_CODE __host__ __device__ __forceinline__
#else
#define SHOAL_SHARED_CODE static inline
#endif

/* A size or leading dimension: `bound` for every block, or each block's own value, which is at most `bound`.
 * Kernels are chosen, and lanes kept in step, by the bound alone. */
typedef struct {
    const int *each;
    int bound;
    bool varies; /* it is of a _vbatched call, whose caller may still leave `each` NULL */
    int skipped; /* for a part of each block: what comes off each value */
} extent;

/* The largest size in the ordinary bins of a _vbatched call. No card holds so long a side on chip. */
enum { MAX_VARYING_SIZE = 16384 };

/* Where the blocks start: at the pointers in the array `base`, or `stride` elements apart from `base`. */
typedef struct {
    const void *base;
    int64_t stride;
    bool is_pointer_array;
    int first_row, first_column; /* for a part of each block */
} block_starts;

typedef struct stepped_matrix stepped_matrix;

/* A _stepped call's matrix has `stepped`, and no `ld`, until common/staging.h has dealt with it. A kernel
 * that takes steps may then get one with a `row_step`, whose `ld` is its column step. */
typedef struct {
    block_starts starts;
    extent ld;
    int row_step; /* or 0 */
    stepped_matrix *stepped;
} matrix_operand;

typedef struct {
    block_starts starts;
    int64_t increment;
} vector_operand;

/* The blocks that a call works on: 0 to count - 1, or the first + list[i] for i below *listed. Both of those
 * are in the queue's memory, and count is then only a bound. */
typedef struct {
    int64_t count, first;
    const int *list, *listed;
} block_set;

/* The bytes of a scalar argument of any precision. */
typedef struct {
    double storage[2];
} any_scalar;

/* Whether a size has a bound by which a GPU cannot afford to make launches. */
SHOAL_SHARED_CODE bool is_vast(extent size) {
    return size.varies && size.bound > 65536;
}

SHOAL_SHARED_CODE int extent_at(extent size, int64_t block) {
    return size.each ? size.each[block] : size.bound;
}

/* The same for a size that may be that of a part. A block that ends before the part has an empty one. */
SHOAL_SHARED_CODE int part_extent_at(extent size, int64_t block) {
    const int rest = size.each ? size.each[block] - size.skipped : size.bound;
    return rest < 0 ? 0 : rest < size.bound ? rest : size.bound;
}

SHOAL_SHARED_CODE extent after(extent size, int count) {
    size.bound = size.bound > count ? size.bound - count : 0;
    size.skipped += count;
    return size;
}

SHOAL_SHARED_CODE matrix_operand part_from(matrix_operand matrix, int row, int column) {
    matrix.starts.first_row += row;
    matrix.starts.first_column += column;
    return matrix;
}

SHOAL_SHARED_CODE extent at_most(extent size, int limit) {
    size.bound = size.bound < limit ? size.bound : limit;
    return size;
}

SHOAL_SHARED_CODE extent range_of(extent size, int first, int end) {
    return at_most(after(size, first), end - first);
}

SHOAL_SHARED_CODE block_set all_blocks(int64_t count) {
    const block_set blocks = {count, 0, NULL, NULL};
    return blocks;
}

/* Some of `blocks`, counted from its first. */
SHOAL_SHARED_CODE block_set listed_among(block_set blocks, const int *list, const int *listed) {
    blocks.list = list, blocks.listed = listed;
    return blocks;
}

SHOAL_SHARED_CODE int64_t count_of(block_set blocks) {
    return blocks.list ? *blocks.listed : blocks.count;
}

SHOAL_SHARED_CODE int64_t block_in(block_set blocks, int64_t index) {
    return blocks.list ? blocks.first + blocks.list[index] : index;
}

/* Whether several blocks are known to be one and the same. Equal pointers in an array cannot be seen. */
SHOAL_SHARED_CODE bool is_shared_by(block_starts starts, block_set blocks) {
    return !starts.is_pointer_array && starts.stride == 0 && blocks.count > 1;
}

/* Descriptors do not carry const: an algorithm's view of an input puts it back. */
SHOAL_SHARED_CODE void *block_start(block_starts starts, int64_t block, size_t element_size) {
    if (starts.is_pointer_array)
        return ((void *const *)starts.base)[block];
    return (char *)starts.base + block * starts.stride * (int64_t)element_size;
}

/* How far element 0 of a vector is from its start. As in BLAS, a negative increment runs from the far end. */
SHOAL_SHARED_CODE int64_t first_element_offset(int64_t increment, int length) {
    return increment < 0 && length > 0 ? -increment * (length - 1) : 0;
}

#ifndef __cplusplus

static inline extent fixed(int size) {
    return (extent){.bound = size};
}

static inline extent varying(const int *each, int bound) {
    return (extent){.each = each, .bound = bound, .varies = true};
}

/* Leading dimensions have no bound. */
static inline extent varying_ld(const int *each) {
    return varying(each, INT32_MAX);
}

static inline block_starts by_pointers(const void *array) {
    return (block_starts){.base = array, .is_pointer_array = true};
}

static inline block_starts by_stride(const void *base, int64_t stride) {
    return (block_starts){.base = base, .stride = stride};
}

/* Stands in for an operand that the call does not touch and that may be NULL. Locating a block of it reads
 * nothing. */
static inline block_starts untouched(void) {
    static const any_scalar nowhere;
    return by_stride(&nowhere, 0);
}

static inline matrix_operand no_matrix(void) {
    return (matrix_operand){.starts = untouched()};
}

#endif

#endif
