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
} extent;

/* Where the blocks start: at the pointers in the array `base`, or `stride` elements apart from `base`. */
typedef struct {
    const void *base;
    int64_t stride;
    bool is_pointer_array;
} block_starts;

typedef struct {
    block_starts starts;
    extent ld;
} matrix_operand;

typedef struct {
    block_starts starts;
    int64_t increment;
} vector_operand;

/* The bytes of a scalar argument of any precision. */
typedef struct {
    double storage[2];
} any_scalar;

SHOAL_SHARED_CODE int extent_at(extent size, int64_t block) {
    return size.each ? size.each[block] : size.bound;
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

#endif

#endif
