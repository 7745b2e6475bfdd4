// Row interchanges on chip, one after another, by a warp with a lane for each column.
#pragma once

#include <shoal/device/detail/lanes.cuh>

namespace shoal {

// Steps `first` to before `end`, whose pivots count the first row as 1.
struct Interchanges {
    const int *pivots;
    int first, end;
    bool is_backwards;

    // To the rows of `columns` entries that start `ld` apart.
    template <class Entry> SHOAL_DEVICE void apply(Entry *entries, int columns, int ld) const {
        const int lane = lane_index(), direction = is_backwards ? -1 : 1;
        Entry *const column = entries + lane;
        SHOAL_NO_UNROLL
        for (int done = 0; done < end - first; done += warp_size) {
            const int start = is_backwards ? end - 1 - done : first + done, own = start + direction * lane;
            const int count = smaller(end - first - done, warp_size);
            const int partner = (lane < count ? pivots[own] - 1 : own) * ld;
            if (!warp_any(partner != own * ld))
                continue;
            int there = shuffle(partner, 0);
            SHOAL_UNROLL_TWICE
            for (int i = 1, here = start * ld; i <= count; i++, here += direction * ld) {
                const int next = shuffle(partner, i);
                if (lane < columns) {
                    const Entry leaving = column[here], arriving = column[there];
                    column[there] = leaving, column[here] = arriving;
                }
                there = next;
            }
        }
        sync_warp();
    }
};

} // namespace shoal
