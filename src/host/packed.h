/* Fills the arrays that describe packed blocks, on the host. The batch is positive. */
#ifndef SHOAL_HOST_PACKED_H
#define SHOAL_HOST_PACKED_H

#include "core/call.h"
#include "core/packed.h"

shoal_status shoal_point_by_sizes_host(const routine_call *call, const pointer_array *array,
                                       const size_rules *rules);
shoal_status shoal_point_by_offsets_host(const routine_call *call, const pointer_array *array,
                                         const int64_t *offsets);
shoal_status shoal_point_to_lines_host(const routine_call *call, const grid_lines *lines);
shoal_status shoal_choose_extents_host(const routine_call *call, extent_choice choice, extent first,
                                       extent second, int *chosen, int64_t batch);

#endif
