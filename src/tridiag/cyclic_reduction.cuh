// Cyclic reduction (CR) by a team, alone or as a hybrid.
//
// A member reduces its chunk in registers, until only the last equation is left. Further levels run across
// the team, and substitution retraces them. Plain CR is stable on diagonally dominant systems. A hybrid stops
// at a small system and hands it to PCR or RD, which saves steps but can lose digits.
#pragma once

#include "tridiag/parallel_reduction.cuh"
#include "tridiag/recursive_doubling.cuh"

namespace shoal {

// One equation for each member. Every `spacing`-th is left for PCR or RD.
template <class Team, class T, int Sides, class Turn>
SHOAL_DEVICE void reduce_across(const Team &team, Equation<T, Sides> &own, shoal_gtsv_method method,
                                int spacing, const Turn &turn) {
    using Posted = Equation<T, Sides>;
    const int rank = team.stand_in_rank();
    // A level changes no equation that it reads from another member, so one barrier is enough.
    const auto take_level = [&](int member, int distance, auto update) {
        if (member < team.size) {
            const Team other = team.standing_in(rank, member);
            Posted equation = other.template from<Posted>(0);
            update(equation, other.template from<Posted>(-distance), other.template from<Posted>(distance));
            other.post(equation);
        }
        sync_cta();
    };
    team.exchange(own);
    SHOAL_NO_UNROLL
    for (int distance = 1; distance < spacing; distance *= 2)
        take_level(2 * distance * (rank + 1) - 1, distance,
                   [](Posted &equation, const Posted &above, const Posted &below) {
                       equation.absorb(above, below);
                   });
    if (2 * spacing <= team.size) {
        const Posted reduced = team.template from<Posted>(0);
        Chunk<T, Sides, 1> rest = {{reduced}};
        if (method == SHOAL_GTSV_CR_PCR)
            solve_by_pcr(team, rest, spacing);
        else
            solve_by_rd(team, rest, spacing);
        if (((team.member + 1) & (spacing - 1)) != 0)
            rest[0] = reduced;
        team.exchange(rest[0]);
    }
    if (turn.is_wanted) {
        Posted reduced = team.template from<Posted>(0);
        turn(reduced);
        team.post(reduced);
        sync_cta();
    }
    SHOAL_NO_UNROLL
    for (int distance = spacing / 2; distance > 0; distance /= 2)
        take_level(distance * (2 * rank + 1) - 1, distance,
                   [](Posted &equation, const Posted &above, const Posted &below) {
                       equation.substitute(above, below);
                   });
    own = team.template from<Posted>(0);
}

// If `turn.is_wanted`, it changes the right-hand sides of every equation between reduction and substitution.
template <class Team, class T, int Sides, int Count, class Turn>
SHOAL_DEVICE void solve_by_cr(const Team &team, Chunk<T, Sides, Count> &own, shoal_gtsv_method method,
                              int spacing, const Turn &turn) {
    using Posted = Equation<T, Sides>;
    constexpr int last = Count - 1;
    SHOAL_UNROLL
    for (int distance = 1; distance < Count / 2; distance *= 2) {
        SHOAL_UNROLL
        for (int i = 2 * distance - 1; i < last; i += 2 * distance)
            own[i].absorb(own[i - distance], own[i + distance]);
    }
    // The rows at both ends, in terms of the last unknowns of this chunk and the one before. The last
    // equation then takes all its levels at once, for one exchange.
    Posted top = own[last / 2], bottom = top;
    SHOAL_UNROLL
    for (int distance = Count / 4; distance > 0; distance /= 2) {
        Posted higher = own[distance - 1], lower = own[last - distance];
        higher.subtract(higher.upper, top);
        higher.lower = multiply_add(-higher.upper, top.lower, higher.lower);
        higher.upper = -higher.upper * top.upper;
        lower.subtract(lower.lower, bottom);
        lower.upper = multiply_add(-lower.lower, bottom.upper, lower.upper);
        lower.lower = -lower.lower * bottom.lower;
        top = higher, bottom = lower;
    }
    team.post(top);
    sync_cta();
    own[last].absorb(bottom, team.template from<Posted>(1));
    reduce_across(team, own[last], method, spacing, turn);
    SHOAL_UNROLL
    for (int i = 0; i < last && turn.is_wanted; i++)
        turn(own[i]);

    const Posted before = team.template from<Posted>(-1);
    SHOAL_UNROLL
    for (int distance = Count / 2; distance > 0; distance /= 2) {
        SHOAL_UNROLL
        for (int i = distance - 1; i < Count; i += 2 * distance)
            own[i].substitute(i < distance ? before : own[(i - distance + Count) % Count], own[i + distance]);
    }
}

} // namespace shoal
