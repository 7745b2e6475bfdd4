/* The front ends of the calls in <shoal/arrays.h>. */
#include "common/arrays.h"

#include "core/check.h"
#include "core/memory.h"
#include "core/queue.h"
#include "cuda/arrays.h"
#include "host/arrays.h"

#include <inttypes.h>
#include <math.h>

static bool check_sizes(const routine_call *call, int rank, const int64_t *sizes, bool *is_empty) {
    for (int axis = 0; axis < rank; axis++) {
        if (sizes[axis] < 0)
            return REFUSE(call, "sizes[%d] is %" PRId64 ", but must not be negative", axis, sizes[axis]);
        *is_empty = *is_empty || sizes[axis] == 0;
    }
    return true;
}

static bool check_span(const routine_call *call, const char *name, int rank, const int64_t *sizes,
                       const int64_t *steps) {
    double span = 0;
    for (int axis = 0; axis < rank; axis++)
        span += (double)(sizes[axis] - 1) * fabs((double)steps[axis]);
    return span < LONGEST_SPAN / 16 || REFUSE(call, "%s span %g elements, which no memory holds", name, span);
}

static void insert_axis(array_copy *copy, copy_axis axis) {
    int place = copy->rank++;
    for (; place > 0 && copy->axes[place - 1].to > axis.to; place--)
        copy->axes[place] = copy->axes[place - 1];
    copy->axes[place] = axis;
}

static bool check_apart(const routine_call *call, const array_copy *copy) {
    int64_t span = (int64_t)copy->element_size, before = 0, after = span;
    bool is_in_place = copy->from == copy->to;
    for (const copy_axis *axis = copy->axes; axis < copy->axes + copy->rank; axis++) {
        if (axis->to < span)
            return REFUSE(call, "to_steps has a step of %" PRId64 ", but that must be at least %" PRId64,
                          axis->to / (int64_t)copy->element_size, span / (int64_t)copy->element_size);
        span += (axis->size - 1) * axis->to;
        *(axis->from < 0 ? &before : &after) += (axis->size - 1) * axis->from;
        is_in_place = is_in_place && axis->from == axis->to;
    }
    const int64_t distance = (int64_t)((uintptr_t)copy->to - (uintptr_t)copy->from);
    return is_in_place || distance >= after || distance + span <= before || REFUSE(call, "to overlaps from");
}

/* Makes one axis of those that continue each other in both arrays. */
static void join_axes(array_copy *copy) {
    int rank = 0;
    for (const copy_axis *axis = copy->axes; axis < copy->axes + copy->rank; axis++) {
        if (axis->size == 1)
            continue;
        copy_axis *last = rank > 0 ? &copy->axes[rank - 1] : NULL;
        if (last && axis->to == last->size * last->to && axis->from == last->size * last->from &&
            !axis->depth && !last->depth)
            last->size *= axis->size;
        else
            copy->axes[rank++] = *axis;
    }
    copy->rank = rank;
    while (rank <= SHOAL_MAX_ARRAY_RANK)
        copy->axes[rank++] = (copy_axis){.size = 1};
}

shoal_status shoal_run_copy(const routine_call *call, array_copy *copy) {
    join_axes(copy);
    return FOR_BACKEND(call, shoal_copy_array_cuda, shoal_copy_array_host)(call, copy);
}

shoal_status shoal_copy_array(shoal_queue queue, shoal_uplo uplo, int rank, const int64_t *sizes,
                              size_t element_size, const void *from, const int64_t *from_steps, void *to,
                              const int64_t *to_steps) {
    const routine_call *call = THIS_CALL(queue);
    bool is_empty = false;
    if (!(shoal_check_queue(call) && shoal_check_uplo_or_full(call, uplo) &&
          shoal_check_range(call, "rank", rank, uplo == SHOAL_FULL ? 0 : 2, SHOAL_MAX_ARRAY_RANK) &&
          (rank == 0 || (shoal_check_not_null(call, "sizes", sizes) &&
                         shoal_check_not_null(call, "from_steps", from_steps) &&
                         shoal_check_not_null(call, "to_steps", to_steps))) &&
          check_sizes(call, rank, sizes, &is_empty) &&
          (element_size == 4 || element_size == 8 || element_size == 16 ||
           REFUSE(call, "element_size is %zu, but must be 4, 8 or 16", element_size))))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (is_empty)
        return SHOAL_SUCCESS;
    if (!(shoal_check_pointer(call, "from", from, 4) &&
          check_span(call, "from_steps", rank, sizes, from_steps) && shoal_check_pointer(call, "to", to, 4) &&
          check_span(call, "to_steps", rank, sizes, to_steps)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    array_copy copy = {.from = from, .to = to, .element_size = element_size};
    const int64_t bytes = (int64_t)element_size, depth = depth_of_row(uplo);
    for (int axis = 0; axis < rank; axis++)
        if (sizes[axis] > 1)
            insert_axis(&copy, (copy_axis){sizes[axis], from_steps[axis] * bytes, to_steps[axis] * bytes,
                                           axis == 0   ? depth
                                           : axis == 1 ? -depth
                                                       : 0});
    if (!check_apart(call, &copy))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    return from == to && uplo == SHOAL_FULL ? SHOAL_SUCCESS : shoal_run_copy(call, &copy);
}

shoal_status shoal_find_failure(shoal_queue queue, const int *info, int64_t batch, int64_t *block) {
    const routine_call *call = THIS_CALL(queue);
    if (!(shoal_check_queue(call) && (batch <= 0 || shoal_check_pointer(call, "info", info, _Alignof(int))) &&
          shoal_check_not_negative(call, "batch", batch) && shoal_check_not_null(call, "block", block)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    const shoal_status status = shoal_wait(call);
    return status ? status
                  : FOR_BACKEND(call, shoal_find_failure_cuda, shoal_find_failure_host)(call, info, batch,
                                                                                        block);
}
