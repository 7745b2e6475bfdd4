// The threads that work on one block. All of them make each call, with the same arguments, and all get the
// same result. A routine synchronises its team before it starts and before it returns.
#pragma once

#include <shoal/device/detail/crew.cuh>
#include <shoal/device/detail/lanes.cuh>

namespace shoal::device {

// One thread, anywhere in any kernel. Its neighbours may do something else, or have returned.
struct Thread {
    using Group = LoneThread;
    static constexpr int size = 1;
    static constexpr bool is_thread = true, is_cta = false;

    static SHOAL_DEVICE bool is_leader() { return true; }
    static SHOAL_DEVICE void sync() {}

    // Calls visit(i) for each i below Count, once in the whole team.
    template <int Count, class Visit> static SHOAL_DEVICE void for_each(Visit visit) {
        SHOAL_UNROLL
        for (int i = 0; i < Count; i++)
            visit(i);
    }
};

// `Size` neighbouring lanes, in a CTA of `CtaThreads` in any shape. A warp holds 32 / Size teams, and all its
// lanes make each call together. Lanes left over count as members of its first team, and store nothing.
template <int Size, int CtaThreads> struct Lanes {
    static_assert(Size >= 1 && Size <= warp_size, "a team of lanes is part of one warp");
    static_assert(CtaThreads > 0 && CtaThreads % warp_size == 0, "teams of lanes need a CTA of whole warps");

    using Group = LaneTeam<Size>;
    static constexpr int size = Size, per_cta = CtaThreads / warp_size * Group::per_warp;
    static constexpr bool is_thread = false, is_cta = false;

    SHOAL_DEVICE Lanes() { insist(cta_threads() == CtaThreads); }

    // Which of the CTA's teams this is.
    static SHOAL_DEVICE int index() { return warp_index() * Group::per_warp + Group().slot; }

    static SHOAL_DEVICE bool is_leader() { return Group().lane == 0 && !Group().is_spare; }
    static SHOAL_DEVICE void sync() { sync_warp(); }

    template <int Count, class Visit> static SHOAL_DEVICE void for_each(Visit visit) {
        const Group group;
        for (int done = 0; done < Count; done += Size)
            if (!group.is_spare && (Count % Size == 0 || done + group.lane < Count))
                visit(done + group.lane);
    }
};

// A whole CTA of `Threads`, in any shape.
template <int Threads> struct Cta {
    static_assert(Threads > 0 && Threads % warp_size == 0, "a CTA that is a team must be whole warps");

    using Group = LaneTeam<warp_size>;
    static constexpr int size = Threads, per_cta = 1;
    static constexpr bool is_thread = false, is_cta = true;

    SHOAL_DEVICE Cta() { insist(cta_threads() == Threads); }

    static SHOAL_DEVICE int index() { return 0; }
    static SHOAL_DEVICE bool is_leader() { return thread_index() == 0; }
    static SHOAL_DEVICE void sync() { sync_cta(); }

    template <int Count, class Visit> static SHOAL_DEVICE void for_each(Visit visit) {
        for (int i = thread_index(); i < Count; i += Threads)
            visit(i);
    }
};

namespace detail {

// Opens a routine. A team cannot work on an array of which each member has its own.
template <class Team, class... Entries>
SHOAL_DEVICE void begin(const Team &team, const Entries *...operands) {
    if constexpr (Team::size > 1)
        insist((!is_in_local_memory(operands) && ...));
    team.sync();
}

// For work that a Group does to one column. Each warp of a CTA takes its own.
template <int Columns, class Team, class Visit>
SHOAL_DEVICE void for_each_column(const Team &team, Visit visit) {
    if constexpr (Team::is_thread) {
        team.template for_each<Columns>(visit);
    } else {
        SHOAL_NO_UNROLL
        for (int column = Team::is_cta ? warp_uniform(warp_index()) : 0; column < Columns;
             column += Team::is_cta ? Team::size / warp_size : 1)
            visit(column);
    }
}

template <class Team> struct Barrier {
    static SHOAL_DEVICE void sync() { Team::sync(); }

    static SHOAL_DEVICE bool any(bool vote) {
        if constexpr (Team::is_cta)
            return sync_cta_any(vote);
        else
            return Team::sync(), Team::Group::any_in_step(vote);
    }
};

template <class Team> SHOAL_DEVICE Crew<Barrier<Team>> crew_of(int steps) {
    const typename Team::Group group;
    const int lane = group.is_spare ? Crew<Barrier<Team>>::idle : group.lane;
    return {Team::is_cta ? thread_index() : lane, Team::size, steps};
}

// For algorithms in which lanes hold whole rows.
template <class Team, int Rows> SHOAL_DEVICE void require_room_in_registers() {
    static_assert(
        Rows <= warp_size && Rows <= 16 * Team::size,
        "a thread or a team of lanes takes at most 32 rows, and 16 for each lane: use a larger team");
}

} // namespace detail
} // namespace shoal::device
