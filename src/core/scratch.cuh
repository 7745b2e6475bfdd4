// Scratch for the work that one function enqueues.
#pragma once

#include "core/gpu.h"

namespace shoal {

// Calls enqueue(scratch), and gives the scratch back in stream order whatever that returns.
template <class Enqueue> shoal_status with_scratch(const routine_call *call, size_t bytes, Enqueue enqueue) {
    void *scratch = nullptr;
    if (const shoal_status status = shoal_gpu_take_scratch(call, &scratch, bytes))
        return status;
    const shoal_status status = enqueue(scratch), returned = shoal_gpu_return_scratch(call, scratch);
    return status ? status : returned;
}

} // namespace shoal
