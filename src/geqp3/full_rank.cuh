// gelsy's fast way, for a block that is not wide. Unpivoted QR gives its solution if the rank is plainly
// full. The other blocks are listed with A and B as they were, and the kernel that pivots takes them.
#pragma once

#include "common/doubt.h"
#include "cuda/doubted_list.cuh"
#include "cuda/lane_group.cuh"
#include "geqp3/pivoted_kernel.cuh"

namespace shoal {

struct GelsyRound : PivotedProblem {
    DoubtedList doubted;
};

// The leading bits of an entry of B, which are 0 only for 0.
template <class T> SHOAL_DEVICE int right_side_bits(T value) {
    return size_bits(value) | (value != T(0));
}

// For the largest in a column.
SHOAL_DEVICE bool is_ordinary_right_side(int bits) {
    return bits == 0 || !is_extreme(bits);
}

// Overwrites x with the solution for the upper triangle of r, whose diagonal is real. Returns whether that is
// finite, r is in the ordinary range, and its least singular value is well above the tolerance. The warp's
// groups keep in step by `most_columns`, and `probes` is room for two more vectors.
//
// The same pass solves for two probes, whose lengths estimate the inverse's norm. The first picks each sign
// so as to grow, as LINPACK does, so it exceeds the reciprocal of every diagonal entry. The second has fixed
// signs that no structure is orthogonal to.
//
// A lane has `AtOnce` entries of r in flight, and more than one means that r is in global memory.
template <int AtOnce = 1, class T, class Group>
SHOAL_DEVICE bool solve_if_full_rank(const Group &group, const Matrix<T> &r, int most_columns, T *x,
                                     T *probes, Real<T> tolerance) {
    using R = Real<T>;
    const int n = r.columns, first = group.is_spare ? n : group.lane;
    T *const growing = probes, *const fixed = probes + n;
    SHOAL_NO_UNROLL
    for (int i = first; i < n; i += Group::lanes)
        growing[i] = T(0), fixed[i] = probe_entry(i);
    // Lengths are measured in this unit, so that their squares are in range.
    const R unit = n > 0 ? std::fabs(real_part(r(0, 0))) : 0;
    R growing_square = 0, fixed_square = 0;
    int bits = 0;
    SHOAL_NO_UNROLL
    for (int k = most_columns - 1; k >= 0; k--) {
        sync_warp();
        if (k >= n)
            continue;
        constexpr int lead = 6, sector = 32 / sizeof(T);
        for (int i = first * sector; AtOnce > 1 && i <= k - lead; i += Group::lanes * sector)
            prefetch(r.address(i, k - lead));
        const R diagonal = real_part(r(k, k)), inverse = -reciprocal_in_range(diagonal);
        const T solved = x[k] * inverse, from_fixed = fixed[k] * inverse,
                from_growing = (growing[k] + T(std::copysign(R(1), real_part(growing[k])))) * inverse;
        growing_square = add_square(growing_square, from_growing * unit);
        fixed_square = add_square(fixed_square, from_fixed * unit);
        bits = larger(bits, real_size_bits(diagonal));
        SHOAL_NO_UNROLL
        for (int top = first; top < k; top += AtOnce * Group::lanes) {
            T above[AtOnce];
            SHOAL_UNROLL
            for (int e = 0, i = top; e < AtOnce; e++, i += Group::lanes)
                above[e] = i < k ? r(i, k) : T(0);
            SHOAL_UNROLL
            for (int e = 0, i = top; e < AtOnce && i < k; e++, i += Group::lanes) {
                const T sum = x[i], growing_sum = growing[i], fixed_sum = fixed[i];
                bits = larger(bits, size_bits(above[e]));
                x[i] = multiply_add(above[e], solved, sum);
                growing[i] = multiply_add(above[e], from_growing, growing_sum);
                fixed[i] = multiply_add(above[e], from_fixed, fixed_sum);
            }
        }
    }
    sync_warp();
    bool is_spoilt = false;
    SHOAL_NO_UNROLL
    for (int i = first; i < n; i += Group::lanes) {
        x[i] = x[i] * reciprocal_in_range(real_part(r(i, i)));
        is_spoilt |= !is_finite(x[i]);
    }
    bits = group.max(bits);
    // Double precision can afford a far wider margin around the default tolerance.
    constexpr R margin = 16, least_share = is_single<T> ? 0 : 0x1p-34;
    // No column is longer than sqrt(n) times the largest entry.
    const R largest = bits_as<R>(uint64_t{static_cast<unsigned>(bits)} << (is_single<T> ? 0 : 32));
    const R reach = larger(margin * tolerance, least_share) * (largest * reciprocal_in_range(unit)),
            limit = reach * reach * R(n);
    return !group.any(is_spoilt) && !is_extreme(bits) && growing_square * limit < 1 &&
           fixed_square * limit < 1;
}

// One thread calls this.
SHOAL_DEVICE void report_full_rank(const GelsyRound &round, int64_t block, bool is_sure) {
    if (!is_sure)
        round.doubted.add(round.batch, block);
    else if (round.rank)
        round.rank[block] = extent_at(round.n, block);
}

} // namespace shoal
