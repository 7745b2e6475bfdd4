/* Making a matrix's arrays. A builder remembers its first failure, after which it does nothing and its arrays
 * are NULL. It frees every array that it was not told to keep. */
#ifndef SHOAL_SPARSE_MATRIX_BUILDER_H
#define SHOAL_SPARSE_MATRIX_BUILDER_H

#include "core/memory.h"

#include <limits.h>
#include <stdbool.h>

enum { MOST_ARRAYS = 48, MOST_INDEXED = INT_MAX - 1 };

typedef struct {
    void *memory[MOST_ARRAYS];
} kept_arrays;

typedef struct {
    const routine_call *call;
    shoal_status status;
    kept_arrays held;
    bool is_kept[MOST_ARRAYS];
} builder;

/* Calls a function, such as a step, that takes the call and returns a status. */
#define BUILD(build, function, ...)                                                                          \
    ((build)->status = (build)->status ? (build)->status : function((build)->call, __VA_ARGS__))

/* In the queue's memory. Only the second sets its contents. */
void *shoal_build_array(builder *build, int64_t count, size_t element_size);
int *shoal_build_ints(builder *build, int64_t count, int value);

/* Both accept NULL. The first returns its argument. */
void *shoal_keep_array(builder *build, void *array);
void shoal_drop_array(builder *build, void *array);

/* Zeroed host memory for free(). The second fills it from the queue's memory. */
void *shoal_build_on_host(builder *build, int64_t count, size_t element_size);
int *shoal_fetch_ints(builder *build, const int *array, int64_t count);

/* Replaces each of `count` numbers by the sum of those before it, and puts the total after them. Returns the
 * total; the array is of no use if that is above INT_MAX. */
int64_t shoal_add_up(builder *build, int *numbers, int64_t count);

/* Waits for the work, and leaves the arrays to keep in `kept`. */
shoal_status shoal_end_building(builder *build, kept_arrays *kept);
shoal_status shoal_release_arrays(const routine_call *call, kept_arrays *kept);

#endif
