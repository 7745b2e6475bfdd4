// The twin of src/cuda/kernel_entry.cuh on the SIMT runner.
#pragma once

#include <shoal/device/detail/hardware.cuh>

// Together, these two keep every kernel.
#ifndef SHOAL_BUILT_ARCHITECTURES
#define SHOAL_BUILT_ARCHITECTURES 750, 900
#endif

namespace shoal {

template <class Kernel> void kernel_entry(void **arguments, int64_t cta, int64_t ctas) {
    Kernel::run(*static_cast<const typename Kernel::Arguments *>(arguments[0]), cta, ctas);
}

template <class Kernel> const void *kernel_handle() {
    return reinterpret_cast<const void *>(&kernel_entry<Kernel>);
}

} // namespace shoal
