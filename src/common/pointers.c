/* The front ends of the calls that fill a pointer array. */
#include <shoal/pointers.h>

#include "core/overlap.h"
#include "core/queue.h"
#include "cuda/packed.h"
#include "host/packed.h"

static bool check_array(const routine_call *call, const void *base, bool needs_base,
                        const pointer_array *array) {
    return (!needs_base || shoal_check_pointer(call, "base", base, 1)) &&
           shoal_check_range(call, "element_size", (int64_t)array->element_size, 1, INT32_MAX) &&
           (array->batch <= 0 || shoal_check_pointer(call, "pointers", array->pointers, _Alignof(void *))) &&
           shoal_check_not_negative(call, "batch", array->batch);
}

/* The pointers must not replace the sizes or the offsets, which other threads still read. */
static bool check_apart(const routine_call *call, const pointer_array *array, const size_rules *rules,
                        const int64_t *offsets) {
    const operand_role output = {"pointers", "", OPERAND_WRITTEN, sizeof(void *), 1, array->batch},
                       input = {"offsets",       "", offsets ? OPERAND_READ : OPERAND_UNTOUCHED,
                                sizeof *offsets, 1,  array->batch};
    const block_starts written = by_stride(array->pointers, 1), read = by_stride(offsets, 1);
    return CHECK_APART(call, rules, flat_footprint(&output, &written, fixed(1)),
                       flat_footprint(&input, &read, fixed(1)));
}

shoal_status shoal_pointers_from_sizes(shoal_queue queue, const int *m, const int *n, int max_m, int max_n,
                                       const void *base, size_t element_size, void *pointers, int64_t batch) {
    const routine_call *call = THIS_CALL(queue);
    const pointer_array array = {(uintptr_t)base, element_size, pointers, batch};
    const size_rules rules = {
        .routine = shoal_maker_of_pointers,
        .sizes = {{"m", .values = varying(m, max_m)}, {"n", .values = varying(n, max_n)}}};
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          check_array(call, base, batch > 0 && max_m > 0 && max_n > 0, &array) &&
          check_apart(call, &array, &rules, NULL)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (batch == 0)
        return SHOAL_SUCCESS;
    return FOR_BACKEND(call, shoal_point_by_sizes_cuda, shoal_point_by_sizes_host)(call, &array, &rules);
}

shoal_status shoal_pointers_from_offsets(shoal_queue queue, const int64_t *offsets, const void *base,
                                         size_t element_size, void *pointers, int64_t batch) {
    const routine_call *call = THIS_CALL(queue);
    const pointer_array array = {(uintptr_t)base, element_size, pointers, batch};
    if (!(shoal_check_queue(call) &&
          (batch <= 0 || shoal_check_pointer(call, "offsets", offsets, _Alignof(int64_t))) &&
          check_array(call, base, batch > 0, &array) &&
          check_apart(call, &array, &(const size_rules){0}, offsets)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (batch == 0)
        return SHOAL_SUCCESS;
    return FOR_BACKEND(call, shoal_point_by_offsets_cuda, shoal_point_by_offsets_host)(call, &array, offsets);
}
