// A few lanes of a warp that work on one block together.
#pragma once

#include <shoal/device/detail/scalar.cuh>

namespace shoal {

template <int Value> constexpr bool is_power_of_two = (Value & (Value - 1)) == 0;

template <class Integer>
SHOAL_HOST_DEVICE constexpr Integer divide_rounding_up(Integer value, int64_t divisor) {
    return static_cast<Integer>((value + divisor - 1) / divisor);
}

SHOAL_DEVICE int lane_index() {
    return thread_index() % warp_size;
}

SHOAL_DEVICE int warp_index() {
    return thread_index() / warp_size;
}

// The first of the lanes whose bits are set.
SHOAL_DEVICE int lowest_of(unsigned lanes) {
    return count_bits((lanes & (0 - lanes)) - 1);
}

// The sum over each aligned run of `Lanes` lanes, with the same bits in all of them.
template <int Lanes, class T> SHOAL_DEVICE T sum_over_lanes(T value) {
    static_assert(is_power_of_two<Lanes>);
    SHOAL_UNROLL
    for (int distance = 1; distance < Lanes; distance *= 2)
        value = value + shuffle_xor(value, distance);
    return value;
}

// Teams of any `Lanes` from 1 to 32 tile a warp. Warp operations need all 32 lanes, so lanes left over
// repeat the work of the first team, and must store nothing.
template <int Lanes> struct LaneTeam {
    static constexpr int lanes = Lanes;
    static constexpr int per_warp = warp_size / Lanes;
    static constexpr bool tiles_exactly = is_power_of_two<Lanes>;

    int lane;      // within the team
    int slot;      // the team's number within its warp
    bool is_spare; // a lane left over

    SHOAL_DEVICE LaneTeam() {
        lane = lane_index() % Lanes;
        is_spare = !tiles_exactly && lane_index() >= per_warp * Lanes;
        slot = is_spare ? 0 : lane_index() / Lanes;
    }

    SHOAL_DEVICE int warp_lane(int member) const { return slot * Lanes + member; }

    template <class T> SHOAL_DEVICE T broadcast(T value, int member) const {
        if constexpr (Lanes == 1)
            return value;
        else if constexpr (tiles_exactly)
            return shuffle(value, member, Lanes);
        else
            return shuffle(value, warp_lane(member));
    }

    // The value of the member `distance` further on, in a pairing that meets every member within the
    // distances 1, 2, 4 ... below Lanes. Some are met twice, so it serves for maxima but not for sums.
    template <class T> SHOAL_DEVICE T partner(T value, int distance) const {
        if constexpr (tiles_exactly)
            return shuffle_xor(value, distance);
        else
            return shuffle(value, warp_lane(lane + distance - (lane + distance >= Lanes ? Lanes : 0)));
    }

    SHOAL_DEVICE int max(int value) const {
        if constexpr (per_warp == 1) {
            return warp_max(value);
        } else {
            SHOAL_UNROLL
            for (int distance = 1; distance < Lanes; distance *= 2)
                value = larger(value, partner(value, distance));
            return value;
        }
    }

    // With the same bits in all members.
    template <class T> SHOAL_DEVICE T sum(T value) const {
        if constexpr (tiles_exactly) {
            return sum_over_lanes<Lanes>(value);
        } else {
            T total = broadcast(value, 0);
            SHOAL_UNROLL
            for (int member = 1; member < Lanes; member++)
                total = total + broadcast(value, member);
            return total;
        }
    }

    SHOAL_DEVICE bool any(bool vote) const {
        if constexpr (Lanes == 1)
            return vote;
        else
            return (warp_ballot(vote) >> warp_lane(0) & whole_warp >> (warp_size - Lanes)) != 0;
    }

    // Whether any lane that keeps in step with this one votes. A branch on that leaves the warp whole.
    static SHOAL_DEVICE bool any_in_step(bool vote) { return warp_any(vote); }

    static SHOAL_DEVICE void sync() { sync_warp(); }
};

// A team of one that keeps in step with no other, and so may run in divergent code.
struct LoneThread : LaneTeam<1> {
    SHOAL_DEVICE LoneThread() { slot = 0; }
    static SHOAL_DEVICE bool any_in_step(bool vote) { return vote; }
    static SHOAL_DEVICE void sync() {}
};

} // namespace shoal
