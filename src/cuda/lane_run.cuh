// Teams of lanes whose size is known only at launch, and what they need to stream along a line.
#pragma once

#include "cuda/launch.cuh"

namespace shoal {

// An aligned run of lanes, a power of two of them, with one unit of a launch's work. Runs past the end repeat
// the last unit, and may not store.
struct LaneRun {
    int lanes, lane;
    int64_t unit;
    bool may_store;

    SHOAL_DEVICE LaneRun(int size, int64_t cta, int64_t units)
        : lanes(size), lane(thread_index() & (size - 1)) {
        const int64_t wanted = cta * (cta_threads() / size) + thread_index() / size;
        unit = smaller(wanted, units - 1), may_store = wanted < units;
    }

    // Lane numbers wrap around.
    template <class T> SHOAL_DEVICE T broadcast(T value, int member) const {
        return shuffle(value, member, lanes);
    }

    // A bit for each member that votes.
    SHOAL_DEVICE unsigned ballot(bool vote) const {
        return warp_ballot(vote) >> (lane_index() - lane) & whole_warp >> (warp_size - lanes);
    }

    template <class T, class Combine> SHOAL_DEVICE T combine(T value, Combine both) const {
        SHOAL_UNROLL
        for (int distance = 1; distance < warp_size; distance *= 2)
            if (distance < lanes)
                value = both(value, shuffle_xor(value, distance));
        return value;
    }

    template <class T> SHOAL_DEVICE T max(T value) const {
        return combine(value, [](T a, T b) { return larger(a, b); });
    }
};

// Some lanes ask for `count` contiguous entries. Memory serves a long run much faster than its pieces one by
// one.
template <class T> SHOAL_DEVICE void prefetch_run(const T *first, int count, int lane, int lanes) {
    constexpr int per_request = 64 / sizeof(T);
    SHOAL_NO_UNROLL
    for (int i = lane * per_request; i < count; i += lanes * per_request)
        prefetch(first + i);
}

} // namespace shoal
