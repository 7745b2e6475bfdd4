// How one of the library's kernels becomes a __global__ function. The tests' SIMT runner has a twin of this
// header.
#pragma once

#include <shoal/device/detail/hardware.cuh>

#include <algorithm>

#define SHOAL_BUILT_ARCHITECTURES __CUDA_ARCH_LIST__

namespace shoal {

// The tuning tables may ask for more threads or CTAs on a multiprocessor than a smaller card has room for.
// ptxas would then warn, and ignore the whole request.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ == 800 || (__CUDA_ARCH__ >= 900 && __CUDA_ARCH__ < 1100)
constexpr int most_resident_threads = 2048, most_resident_ctas = 32;
#else
constexpr int most_resident_threads = __CUDA_ARCH__ < 800 ? 1024 : 1536,
              most_resident_ctas = __CUDA_ARCH__ < 890 ? 16 : 24;
#endif

template <class Kernel>
constexpr int resident_ctas_here = std::min({Kernel::resident_ctas, most_resident_ctas,
                                             most_resident_threads / Kernel::threads});

template <class Kernel>
__global__ void __launch_bounds__(Kernel::threads, resident_ctas_here<Kernel>)
    kernel_entry(const __grid_constant__ typename Kernel::Arguments arguments) {
#if __CUDA_ARCH__ >= 900
    // A kernel may be started while the one before it still runs, which hides most of the gap between them.
    // It touches no memory until that one is complete.
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
    Kernel::run(arguments, blockIdx.x, gridDim.x);
}

template <class Kernel> const void *kernel_handle() {
    return reinterpret_cast<const void *>(kernel_entry<Kernel>);
}

} // namespace shoal
