#include "batch_array.h"

#include "reference/workspace.h"

static size_t block_bytes(const batch_array *array) {
    return array->length * array->element_size;
}

size_t array_bytes(const batch_array *array) {
    return block_bytes(array) * (size_t)array->batch;
}

size_t array_period(const batch_array *array) {
    const size_t whole_blocks = array->length * (size_t)array->pool_blocks;
    return array->longest_pool && array->longest_pool < array->length ? array->longest_pool : whole_blocks;
}

static bool make_pointers(batch_array *array) {
    const size_t count = (size_t)array->batch;
    char **pointers = zeros_or_exit(count, sizeof *pointers);
    for (size_t block = 0; block < count; block++)
        pointers[block] = (char *)array->data + block * block_bytes(array);
    const bool is_made = !shoal_malloc(array->queue, &array->pointers, count * sizeof *pointers) &&
                         !shoal_copy(array->queue, array->pointers, pointers, count * sizeof *pointers);
    free(pointers);
    return is_made;
}

bool array_allocate(batch_array *array, bool with_pointers) {
    if (array->pool_blocks > array->batch)
        array->pool_blocks = array->batch;
    if (shoal_malloc(array->queue, &array->data, array_bytes(array)))
        return false;
    array->pool = zeros_or_exit(array_period(array), array->element_size);
    return !with_pointers || make_pointers(array);
}

void array_free(batch_array *array) {
    if (!array->queue)
        return;
    shoal_free(array->queue, array->data);
    shoal_free(array->queue, array->pointers);
    free(array->pool);
    free(array->fetched);
    *array = (batch_array){0};
}

bool array_restore(const batch_array *array) {
    const size_t total = array_bytes(array);
    size_t filled = array_period(array) * array->element_size;
    if (shoal_copy(array->queue, array->data, array->pool, filled))
        return false;
    for (; filled < total; filled *= 2)
        if (shoal_copy(array->queue, (char *)array->data + filled, array->data,
                       filled < total - filled ? filled : total - filled))
            return false;
    return true;
}

/* `source` holds the array's first `period` elements, which repeat. */
static void gather(const batch_array *array, const char *source, size_t period, int64_t block, char *to) {
    const size_t side = array->interleaved > 1 ? (size_t)array->interleaved : 1;
    for (size_t i = 0, run = 0; i < array->length; i += run) {
        const size_t index =
            ((size_t)block % side + side * (i + (size_t)block / side * array->length)) % period;
        const size_t wanted = side > 1 ? 1 : array->length - i;
        run = wanted < period - index ? wanted : period - index;
        memcpy(to + i * array->element_size, source + index * array->element_size, run * array->element_size);
    }
}

void array_given(const batch_array *array, int64_t block, void *to) {
    gather(array, array->pool, array_period(array), block, to);
}

bool array_fetch(batch_array *array, int64_t block, void *to) {
    if (array->interleaved <= 1)
        return !shoal_copy(array->queue, to, (char *)array->data + (size_t)block * block_bytes(array),
                           block_bytes(array));
    if (!array->fetched) {
        array->fetched = zeros_or_exit(array_bytes(array), 1);
        if (shoal_copy(array->queue, array->fetched, array->data, array_bytes(array)))
            return false;
    }
    gather(array, array->fetched, array->length * (size_t)array->batch, block, to);
    return true;
}
