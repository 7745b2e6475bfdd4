/* Each loop is a few instructions for a block, far below any routine's work on it, so one thread runs it. */
#include "host/packed.h"

#include "core/queue.h"
#include "host/loop.h"

shoal_status shoal_point_by_sizes_host(const routine_call *call, const pointer_array *array,
                                       const size_rules *rules) {
    uint64_t offset = 0;
    for (int64_t block = 0; block < array->batch; block++) {
        if (is_out_of_bounds(rules, block))
            (void)shoal_host_block_has_work(rules, block, &call->queue->unreported);
        set_pointer(array, block, offset);
        offset += room_of(rules, block);
    }
    return SHOAL_SUCCESS;
}

shoal_status shoal_point_by_offsets_host(const routine_call *call, const pointer_array *array,
                                         const int64_t *offsets) {
    (void)call;
    for (int64_t block = 0; block < array->batch; block++)
        set_pointer(array, block, (uint64_t)offsets[block]);
    return SHOAL_SUCCESS;
}

shoal_status shoal_point_to_lines_host(const routine_call *call, const grid_lines *lines) {
    (void)call;
    for (int64_t line = 0; line < lines->arrays->batch; line++)
        point_to_line(lines, line);
    return SHOAL_SUCCESS;
}

shoal_status shoal_choose_extents_host(const routine_call *call, extent_choice choice, extent first,
                                       extent second, int *chosen, int64_t batch) {
    (void)call;
    for (int64_t block = 0; block < batch; block++)
        chosen[block] = chosen_extent_at(choice, first, second, block);
    return SHOAL_SUCCESS;
}
