// Which kernels a build keeps. That depends on its architectures, because the library has a limit on its
// size.
#pragma once

#include "cuda/kernel_entry.cuh"
#include "cuda/size_classes.cuh"
#include <shoal/device/detail/scalar.cuh>

namespace shoal {

// Whether the build has code for an architecture in this range, where 900 means sm_90.
constexpr bool is_built_for(int oldest, int newest) {
    for (const int architecture : {SHOAL_BUILT_ARCHITECTURES})
        if (oldest <= architecture && architecture <= newest)
            return true;
    return false;
}

// A build only for cards without fast FP64 tensor cores leaves out the kernels that are chosen for them.
constexpr bool has_mma_kernels = is_built_for(800, 800) || is_built_for(900, 1099);

// A build for Hopper alone meets a card without them only through its PTX.
constexpr bool is_built_for_hopper_alone = !is_built_for(0, 899) && !is_built_for(901, 9999);

template <int... Sizes> struct IsOfAnotherSize {
    template <class Row> static constexpr bool holds_for = ((Row::size != Sizes) && ...);
};

// The code for other architectures is larger, so a build without sm_90 has no room for the complex classes of
// the `Spare` sizes. The next larger kernel serves their blocks.
template <class T, class Table, int... Spare>
using KeptClasses = std::conditional_t<is_built_for(900, 900) || !is_complex<T>, Table,
                                       decltype(rows_where<IsOfAnotherSize<Spare...>>(Table{}))>;

} // namespace shoal
