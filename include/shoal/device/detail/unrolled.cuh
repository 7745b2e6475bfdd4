// A loop whose index is known when compiling, so that the arrays it indexes stay in registers.
#pragma once

#include <shoal/device/detail/scalar.cuh>

namespace shoal {

template <int First, int End, class Visit> SHOAL_DEVICE void unrolled(Visit visit) {
    SHOAL_UNROLL
    for (int i = First; i < End; i++)
        visit(i);
}

} // namespace shoal
