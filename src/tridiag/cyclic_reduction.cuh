// Cyclic reduction (CR) of one tridiagonal system by a team of threads, ending in parallel cyclic reduction
// (PCR).
//
// Each thread holds `Chunk` consecutive equations in registers. The first levels of CR leave it one, and need
// only one equation from the next thread each. Further levels run across the team until `pcr_size` unknowns
// are left. PCR solves for those, and substitution retraces the levels. A pcr_size of 1 is plain CR, which is
// stable on diagonally dominant systems; PCR saves steps on the way back but can lose accuracy.
#pragma once

#include "core/lane_group.cuh"
#include "core/view.cuh"

namespace shoal {

// lower x[i - s] + x[i] + upper x[i + s] = right, at the level of distance s.
template <class T> struct Equation { T lower, upper, right; };

// How the `Size` threads of a team see each other's values: by shuffles in a warp, else through shared
// memory. Every thread of the CTA must make the same calls. A member that does not exist answers with the
// caller's own value, which the caller multiplies by 0; a neighbouring system's could be NaN.
template <class T, int Size, int Threads> class Team {
public:
    static constexpr bool fits_warp = Size <= warp_size;

    // Two sets of slots, used in turn, need one barrier for each exchange.
    struct Mailboxes {
        Equation<T> slots[2][fits_warp ? 1 : Threads];
    };

    const int member = thread_index() % Size;

    SHOAL_DEVICE explicit Team(Mailboxes &shared) : mailboxes(shared) {}

    SHOAL_DEVICE void offer(const Equation<T> &equation) {
        if constexpr (fits_warp) {
            offered = equation;
        } else {
            turn ^= 1;
            mailboxes.slots[turn][thread_index()] = equation;
            sync_cta();
        }
    }

    // What the member `distance` further on last offered.
    SHOAL_DEVICE Equation<T> take(int distance) const {
        return {take(distance, &Equation<T>::lower), take(distance, &Equation<T>::upper),
                take(distance, &Equation<T>::right)};
    }

    SHOAL_DEVICE T take(int distance, T Equation<T>::*field) const {
        const int other = thread_index() + (is_within(member + distance, Size) ? distance : 0);
        if constexpr (Size == 1)
            return offered.*field;
        else if constexpr (fits_warp)
            return shuffle(offered.*field, other);
        else
            return mailboxes.slots[turn][other].*field;
    }

private:
    Mailboxes &mailboxes;
    Equation<T> offered = {};
    int turn = 0;
};

template <class T, int Chunk, int TeamSize, int Threads> struct CyclicReduction {
    using Members = Team<T, TeamSize, Threads>;

    Equation<T> equations[Chunk]; // after solve, each `right` is the unknown
    bool is_dominant = true;      // every row is
    bool is_in_range = true;      // no diagonal or pivot was too large to invert

    // A row whose diagonal only balances its one neighbour that counts, as at a Neumann boundary.
    bool has_open_top = false, has_open_bottom = false;

    SHOAL_DEVICE void set(int i, T lower, T diagonal, T upper, T right) {
        is_dominant &= magnitude(diagonal) >= magnitude(lower) + magnitude(upper);
        has_open_top |= magnitude(diagonal) == magnitude(upper);
        has_open_bottom |= magnitude(diagonal) == magnitude(lower);
        equations[i] = divided({lower, upper, right}, diagonal);
    }

    SHOAL_DEVICE void solve(Members &team, int pcr_size) {
        SHOAL_UNROLL
        for (int distance = 1; distance < Chunk; distance *= 2) {
            team.offer(equations[distance - 1]);
            const Equation<T> from_next = team.take(1);
            SHOAL_UNROLL
            for (int i = 2 * distance - 1; i < Chunk; i += 2 * distance)
                absorb(equations[i], equations[i - distance],
                       i + 1 < Chunk ? equations[(i + distance) % Chunk] : from_next);
        }
        solve_across(team, equations[Chunk - 1], larger(TeamSize / pcr_size, 1));

        team.offer(equations[Chunk - 1]);
        const T from_previous = team.take(-1, &Equation<T>::right);
        SHOAL_UNROLL
        for (int distance = Chunk / 2; distance > 0; distance /= 2) {
            SHOAL_UNROLL
            for (int i = distance - 1; i < Chunk; i += 2 * distance)
                substitute(equations[i],
                           i < distance ? from_previous : equations[(i - distance + Chunk) % Chunk].right,
                           equations[i + distance].right);
        }
    }

private:
    SHOAL_DEVICE Equation<T> divided(const Equation<T> &equation, T diagonal) {
        const T inverse = reciprocal_in_range(diagonal);
        is_in_range &= inverse != T(0);
        return {equation.lower * inverse, equation.upper * inverse, equation.right * inverse};
    }

    // Eliminates the unknowns of the two neighbours, which doubles the equation's distance.
    SHOAL_DEVICE void absorb(Equation<T> &own, const Equation<T> &above, const Equation<T> &below) {
        const T pivot = multiply_add(-own.upper, below.lower, multiply_add(-own.lower, above.upper, T(1)));
        Equation<T> merged = own;
        substitute(merged, above.right, below.right);
        own = divided({-own.lower * above.lower, -own.upper * below.upper, merged.right}, pivot);
    }

    static SHOAL_DEVICE void substitute(Equation<T> &own, T above, T below) {
        own.right = multiply_add(-own.upper, below, multiply_add(-own.lower, above, own.right));
    }

    // One equation for each member. Every `spacing`-th goes on to PCR, which is CR's step taken by all of
    // them.
    SHOAL_DEVICE void solve_across(Members &team, Equation<T> &own, int spacing) {
        const int count = team.member + 1;
        SHOAL_UNROLL
        for (int distance = 1; distance < TeamSize; distance *= 2) {
            team.offer(own);
            const Equation<T> above = team.take(-distance), below = team.take(distance);
            if ((count & (smaller(2 * distance, spacing) - 1)) == 0)
                absorb(own, above, below);
        }
        SHOAL_UNROLL
        for (int distance = TeamSize / 2; distance > 0; distance /= 2) {
            if (distance >= spacing)
                continue;
            team.offer(own);
            const T above = team.take(-distance, &Equation<T>::right),
                    below = team.take(distance, &Equation<T>::right);
            if ((count & (2 * distance - 1)) == distance)
                substitute(own, above, below);
        }
    }
};

} // namespace shoal
