/* Fills the arrays that describe packed blocks, on a GPU. The batch is positive. */
#ifndef SHOAL_CUDA_PACKED_H
#define SHOAL_CUDA_PACKED_H

#include "core/call.h"
#include "core/packed.h"

SHOAL_INTERNAL shoal_status shoal_point_by_sizes_cuda(const routine_call *call, const pointer_array *array,
                                                      const size_rules *rules);
SHOAL_INTERNAL shoal_status shoal_point_by_offsets_cuda(const routine_call *call, const pointer_array *array,
                                                        const int64_t *offsets);
SHOAL_INTERNAL shoal_status shoal_point_to_lines_cuda(const routine_call *call, const grid_lines *lines);
SHOAL_INTERNAL shoal_status shoal_choose_extents_cuda(const routine_call *call, extent_choice choice,
                                                      extent first, extent second, int *chosen,
                                                      int64_t batch);

#endif
