// A loop over entries in memory that keeps several loads in flight.
#pragma once

#include <shoal/device/detail/scalar.cuh>

namespace shoal {

// Entries that a thread loads before it stores any, since the compiler cannot tell that they are apart.
constexpr int entries_in_flight = 4;

// store(i, load(i)) for i = first, first + step ... below end.
template <class Load, class Store>
SHOAL_DEVICE void update_in_runs(int first, int end, int step, Load load, Store store) {
    int i = first;
    SHOAL_NO_UNROLL
    for (; i < end - (entries_in_flight - 1) * step; i += entries_in_flight * step) {
        decltype(load(0)) loaded[entries_in_flight];
        SHOAL_UNROLL
        for (int j = 0; j < entries_in_flight; j++)
            loaded[j] = load(i + j * step);
        SHOAL_UNROLL
        for (int j = 0; j < entries_in_flight; j++)
            store(i + j * step, loaded[j]);
    }
    SHOAL_NO_UNROLL
    for (; i < end; i += step)
        store(i, load(i));
}

template <class T> struct EntryPair { T first, second; };

} // namespace shoal
