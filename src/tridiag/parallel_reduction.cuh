// Parallel cyclic reduction (PCR): every equation absorbs its neighbours at every level, so none is left to
// substitute back. It takes n log n work, and loses digits where coefficients vary widely.
#pragma once

#include "tridiag/team.cuh"

namespace shoal {

// The system is that of every `spacing`-th member, which needs chunks of one equation if it is above 1.
template <class Team, class T, int Sides, int Count>
SHOAL_DEVICE void solve_by_pcr(const Team &team, Chunk<T, Sides, Count> &own, int spacing) {
    using Posted = Chunk<T, Sides, Count>;
    SHOAL_UNROLL
    for (int distance = 1; distance < Count; distance *= 2) {
        team.exchange(own);
        SHOAL_UNROLL
        for (int i = 0; i < Count; i++)
            own[i].absorb(team.template from<Posted>(i < distance ? -1 : 0)[(i - distance + Count) % Count],
                          team.template from<Posted>(i + distance < Count ? 0 : 1)[(i + distance) % Count]);
    }
    SHOAL_NO_UNROLL
    for (int distance = spacing; distance < team.size; distance *= 2) {
        team.exchange(own);
        SHOAL_UNROLL
        for (int i = 0; i < Count; i++)
            own[i].absorb(team.template from<Posted>(-distance)[i], team.template from<Posted>(distance)[i]);
    }
}

} // namespace shoal
