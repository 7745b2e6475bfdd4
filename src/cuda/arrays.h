#ifndef SHOAL_CUDA_ARRAYS_H
#define SHOAL_CUDA_ARRAYS_H

#include "core/array_copy.h"

SHOAL_INTERNAL shoal_status shoal_copy_array_cuda(const routine_call *call, const array_copy *copy);
SHOAL_INTERNAL shoal_status shoal_find_failure_cuda(const routine_call *call, const int *info, int64_t batch,
                                                    int64_t *block);

#endif
