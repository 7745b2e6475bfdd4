/* Temporary arrays for the oracles, which run in tests and tools and have no use for a partial answer. */
#ifndef REFERENCE_WORKSPACE_H
#define REFERENCE_WORKSPACE_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Never NULL, even for a count of 0. */
static inline void *zeros_or_exit(size_t count, size_t element_size) {
    void *memory = calloc(count ? count : 1, element_size);
    if (!memory) {
        fprintf(stderr, "no host memory for %zu elements of %zu bytes\n", count, element_size);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static inline void *copy_or_exit(const void *source, size_t count, size_t element_size) {
    void *memory = zeros_or_exit(count, element_size);
    return count ? memcpy(memory, source, count * element_size) : memory;
}

#endif
