// Size classes of the Cholesky family, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "cuda/tuning_fields.cuh"
#include "potrf/cholesky_problem.cuh"

#include <shoal/device/detail/scalar.cuh>

namespace shoal::tuning {

template <auto... Fields> struct CholeskyRow {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX});
    static constexpr int lanes = field_or<Fields...>(Lanes{1});
    static constexpr int warps = field_or<Fields...>(Warps{2});
};

template <class... Larger>
using DoubleCholeskyClassesWith =
    SizeClasses<CholeskyRow<UpTo{2}, Lanes{1}, Warps{4}>, CholeskyRow<UpTo{3}, Lanes{1}, Warps{4}>,
                CholeskyRow<UpTo{4}, Lanes{2}, Warps{4}>, CholeskyRow<UpTo{6}, Lanes{3}, Warps{4}>,
                CholeskyRow<UpTo{8}, Lanes{8}, Warps{4}>, Larger...>;

// posv and poschur share these.
using DoublePotrfClasses = DoubleCholeskyClassesWith<
    CholeskyRow<UpTo{10}, Lanes{4}>, CholeskyRow<UpTo{14}, Lanes{7}>,
    CholeskyRow<UpTo{16}, Lanes{16}, Warps{8}>, CholeskyRow<UpTo{18}, Lanes{9}, Warps{4}>,
    CholeskyRow<UpTo{20}, Lanes{10}, Warps{1}>, CholeskyRow<UpTo{24}, Lanes{8}, Warps{1}>,
    CholeskyRow<UpTo{28}, Lanes{14}, Warps{1}>>;

// At 16, a lane for each row would take 1.4 times as long with many right-hand sides.
using DoublePotrsClasses =
    DoubleCholeskyClassesWith<CholeskyRow<UpTo{12}, Lanes{4}>, CholeskyRow<UpTo{16}, Lanes{8}>,
                              CholeskyRow<UpTo{18}, Lanes{9}, Warps{4}>,
                              CholeskyRow<UpTo{20}, Lanes{10}, Warps{1}>,
                              CholeskyRow<UpTo{24}, Lanes{8}, Warps{1}>, CholeskyRow<UpTo{28}, Lanes{28}>>;

using DoublePoinvClasses =
    SizeClasses<CholeskyRow<UpTo{2}, Lanes{1}, Warps{4}>, CholeskyRow<UpTo{3}, Lanes{1}, Warps{4}>,
                CholeskyRow<UpTo{4}, Lanes{1}, Warps{4}>, CholeskyRow<UpTo{6}, Lanes{2}>,
                CholeskyRow<UpTo{8}, Lanes{4}>, CholeskyRow<UpTo{12}, Lanes{4}>,
                CholeskyRow<UpTo{16}, Lanes{8}>, CholeskyRow<UpTo{20}, Lanes{10}, Warps{1}>,
                CholeskyRow<UpTo{24}, Lanes{8}, Warps{1}>>;

template <class T, CholeskyJob Job>
using CholeskyClasses = std::conditional_t<
    is_complex<T>,
    SizeClasses<CholeskyRow<UpTo{4}, Lanes{2}, Warps{4}>, CholeskyRow<UpTo{8}, Lanes{8}>,
                CholeskyRow<UpTo{16}, Lanes{16}>>,
    std::conditional_t<is_single<T>,
                       SizeClasses<CholeskyRow<UpTo{4}, Lanes{1}, Warps{4}>, CholeskyRow<UpTo{8}, Lanes{4}>,
                                   CholeskyRow<UpTo{16}, Lanes{8}>>,
                       std::conditional_t<Job == CholeskyJob::factor, DoublePotrfClasses,
                                          std::conditional_t<Job == CholeskyJob::solve, DoublePotrsClasses,
                                                             DoublePoinvClasses>>>>;

constexpr int most_cholesky_warps = 8;

// For a tile of order n, of which a multiprocessor has that many at a time. It should get about 24 warps.
constexpr int cholesky_warps(int n, int tiles) {
    const int wanted = std::min((24 + tiles / 2) / std::max(tiles, 1), (n + 15) / 16);
    return wanted >= 6 ? 8 : wanted >= 3 ? 4 : std::max(wanted, 1);
}

// A block stays whole on chip where a multiprocessor holds this many.
constexpr int fewest_cholesky_tiles(CholeskyJob job) {
    return job == CholeskyJob::factor ? 2 : job == CholeskyJob::solve ? 3 : 1;
}

// Fewer right-hand sides take their turns in a group of lanes, or a warp each.
template <class T> constexpr int fewest_right_sides_for_potrs_strips(int n) {
    return n <= (std::is_same_v<T, double> ? 24 : 16) ? 65 : n <= 32 ? 4 : 3;
}

} // namespace shoal::tuning
