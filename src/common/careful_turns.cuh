// The careful path, from a kernel that gives each block a group of lanes.
//
// It is out of line, and reads and writes the block in memory. The first lane of a group takes a tiny block
// alone, with the workspace on its stack. For larger blocks the whole warp takes the doubted ones in turn.
//
// Any kernel must enter it by a call that ends the block's work. A value that outlived the call would be kept
// in memory all along the fast path, which can then take five times as long.
#pragma once

#include "common/team.h"

namespace shoal {

// Every size class shares these two copies, which spares the compiler most of its work.
template <class System, auto Solve, int Threads>
SHOAL_COLD void solve_out_of_line(System system, void *workspace) {
    Solve({Threads > 1 ? lane_index() : 0, Threads}, &system, workspace);
}

// Solve(team, &system, workspace) needs `Bytes`.
template <class System, auto Solve, size_t Bytes> struct CarefulTurns {
    static constexpr bool is_alone = Bytes <= 640;
    static constexpr size_t bytes_per_warp = is_alone ? 0 : Bytes;

    // The whole warp calls it. `room` is shared memory of the warp's own, which gets its contents back.
    template <class Group>
    static SHOAL_DEVICE void take(const Group &group, bool is_doubted, const System &own, void *room) {
        const bool asks = is_doubted && group.may_store && group.lane == 0;
        sync_warp();
        if constexpr (!is_alone)
            by_warp(own, warp_ballot(asks), room);
        else if (asks)
            by_thread(own);
        sync_warp();
    }

private:
    static SHOAL_COLD void by_thread(System own) {
        alignas(16) char workspace[Bytes];
        solve_out_of_line<System, Solve, 1>(own, workspace);
    }

    static SHOAL_COLD void by_warp(System own, unsigned asking, void *room) {
        constexpr int room_words = Bytes / sizeof(int);
        int kept[divide_rounding_up(room_words, warp_size)];
        SHOAL_NO_UNROLL
        for (int word = lane_index(); word < room_words; word += warp_size)
            kept[word / warp_size] = static_cast<int *>(room)[word];
        sync_warp();
        SHOAL_NO_UNROLL
        for (; asking != 0; asking &= asking - 1) {
            int words[sizeof(System) / sizeof(int)];
            memcpy(words, &own, sizeof own);
            SHOAL_UNROLL
            for (int &word : words)
                word = shuffle(word, lowest_of(asking));
            solve_out_of_line<System, Solve, warp_size>(bits_as<System>(words), room);
            sync_warp();
        }
        SHOAL_NO_UNROLL
        for (int word = lane_index(); word < room_words; word += warp_size)
            static_cast<int *>(room)[word] = kept[word / warp_size];
    }
};

} // namespace shoal
