// A team whose size is known only at run time, and whose threads talk through memory and barriers.
#pragma once

#include <shoal/device/detail/scalar.cuh>

namespace shoal {

// Barrier::sync() waits for the crew, and perhaps for others.
template <class Barrier> struct Crew {
    static constexpr int idle = largest_int / 2; // a spare thread's rank, beyond every index that it meets

    int rank, size;
    int most_steps; // of the blocks of all who share the barrier

    static SHOAL_DEVICE void sync() { Barrier::sync(); }

    template <class Visit> SHOAL_DEVICE void for_own(int first, int end, Visit visit) const {
        SHOAL_NO_UNROLL
        for (unsigned i = static_cast<unsigned>(first) + rank; i < static_cast<unsigned>(end); i += size)
            visit(static_cast<int>(i));
    }
};

} // namespace shoal
