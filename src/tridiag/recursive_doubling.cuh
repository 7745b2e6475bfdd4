// Thomas's algorithm by a team. Its three recurrences pass from member to member, or recursive doubling (RD)
// turns each into a scan of 2 x 2 products.
//
// This is Stone's RD. The form that marches x from its first entry divides by the upper diagonal, and cancels
// away all digits of a dominant system within a few dozen rows.
#pragma once

#include "tridiag/team.cuh"

namespace shoal {

// q -> (a q + b) / (c q + d), for the entries q of U's superdiagonal. Only the ratios count, so each product
// is rescaled; it would otherwise overflow or vanish within a hundred rows.
template <class T> struct FractionMap {
    T a = T(1), b = T(0), c = T(0), d = T(1);

    SHOAL_DEVICE FractionMap after(const FractionMap &first) const {
        const FractionMap product = {
            multiply_add(a, first.a, b * first.c), multiply_add(a, first.b, b * first.d),
            multiply_add(c, first.a, d * first.c), multiply_add(c, first.b, d * first.d)};
        const Real<T> scale = unit_scale(larger(larger(magnitude(product.a), magnitude(product.b)),
                                                larger(magnitude(product.c), magnitude(product.d))));
        return {product.a * scale, product.b * scale, product.c * scale, product.d * scale};
    }
};

// y -> right - lower y, for both substitutions.
template <class T, int Sides> struct AffineMap {
    Equation<T, Sides> equation = {T(-1), T(0), {}};

    SHOAL_DEVICE AffineMap after(const AffineMap &first) const {
        AffineMap product = *this;
        product.equation.subtract(equation.lower, first.equation);
        product.equation.lower = -equation.lower * first.equation.lower;
        return product;
    }
};

// The composite of the maps that come before the caller's, from members `stride` apart.
template <class Team, class Map> SHOAL_DEVICE Map scan_before(const Team &team, Map own, int stride) {
    SHOAL_NO_UNROLL
    for (int distance = stride; larger(distance, -distance) < team.size; distance *= 2) {
        team.exchange(own);
        if (team.has(-distance))
            own = own.after(team.template from<Map>(-distance));
    }
    team.exchange(own);
    return team.has(-stride) ? team.template from<Map>(-stride) : Map{};
}

// Divides a member's equations by their pivots, given U's entry above them.
template <class T, int Sides, int Count>
SHOAL_DEVICE void factor_chunk(Chunk<T, Sides, Count> &own, T above) {
    SHOAL_UNROLL
    for (int i = 0; i < Count; i++)
        own[i].divide_by(multiply_add(-own[i].lower, i == 0 ? above : own[larger(i - 1, 0)].upper, T(1)));
}

template <class T, int Sides, int Count>
SHOAL_DEVICE void substitute_down(Chunk<T, Sides, Count> &own, const Equation<T, Sides> &above) {
    SHOAL_UNROLL
    for (int i = 0; i < Count; i++)
        own[i].subtract(own[i].lower, i == 0 ? above : own[larger(i - 1, 0)]);
}

template <class T, int Sides, int Count>
SHOAL_DEVICE void substitute_up(Chunk<T, Sides, Count> &own, const Equation<T, Sides> &below) {
    SHOAL_UNROLL
    for (int i = Count - 1; i >= 0; i--)
        own[i].subtract(own[i].upper, i == Count - 1 ? below : own[smaller(i + 1, Count - 1)]);
}

// The system is that of every `spacing`-th member.
template <class Team, class T, int Sides, int Count>
SHOAL_DEVICE void solve_by_rd(const Team &team, Chunk<T, Sides, Count> &own, int spacing) {
    using Affine = AffineMap<T, Sides>;
    FractionMap<T> pivots = {T(0), own[0].upper, -own[0].lower, T(1)};
    SHOAL_UNROLL
    for (int i = 1; i < Count; i++)
        pivots = FractionMap<T>{T(0), own[i].upper, -own[i].lower, T(1)}.after(pivots);
    pivots = scan_before(team, pivots, spacing);
    factor_chunk(own, pivots.b * inverse_or_nan(pivots.d));

    Affine down = {own[0]};
    SHOAL_UNROLL
    for (int i = 1; i < Count; i++)
        down = Affine{own[i]}.after(down);
    substitute_down(own, scan_before(team, down, spacing).equation);

    Affine up;
    SHOAL_UNROLL
    for (int i = Count - 1; i >= 0; i--) {
        Affine step = {own[i]};
        step.equation.lower = own[i].upper;
        up = step.after(up);
    }
    substitute_up(own, scan_before(team, up, -spacing).equation);
}

template <class Team, class T, int Sides, int Count>
SHOAL_DEVICE void solve_by_thomas(const Team &team, Chunk<T, Sides, Count> &own) {
    using Posted = Equation<T, Sides>;
    SHOAL_NO_UNROLL
    for (int turn = 0; turn < team.size; turn++) {
        if (team.member == turn) {
            const Posted above = team.has(-1) ? team.template from<Posted>(-1) : Posted{};
            factor_chunk(own, above.upper);
            substitute_down(own, above);
            team.post(own[Count - 1]);
        }
        sync_cta();
    }
    SHOAL_NO_UNROLL
    for (int turn = team.size - 1; turn >= 0; turn--) {
        if (team.member == turn) {
            substitute_up(own, team.has(1) ? team.template from<Posted>(1) : Posted{});
            team.post(own[0]);
        }
        sync_cta();
    }
}

} // namespace shoal
