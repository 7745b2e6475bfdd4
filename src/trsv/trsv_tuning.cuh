// Size classes of trsv, trsm and trmm, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "trsv/substitution_row.cuh"

namespace shoal::tuning {

template <class T>
using TrsvClasses =
    std::conditional_t<is_complex<T>,
                       SizeClasses<SubstitutionRow<UpTo{3}, Lanes{1}>, SubstitutionRow<UpTo{4}, Lanes{2}>,
                                   SubstitutionRow<UpTo{8}, Lanes{8}>, SubstitutionRow<UpTo{12}, Lanes{6}>,
                                   SubstitutionRow<UpTo{16}, Lanes{16}>, SubstitutionRow<UpTo{24}, Lanes{24}>,
                                   SubstitutionRow<UpTo{32}, Lanes{32}>>,
                       SizeClasses<SubstitutionRow<UpTo{3}, Lanes{1}>, SubstitutionRow<UpTo{4}, Lanes{2}>,
                                   SubstitutionRow<UpTo{6}, Lanes{2}>, SubstitutionRow<UpTo{8}, Lanes{8}>,
                                   SubstitutionRow<UpTo{12}, Lanes{6}>, SubstitutionRow<UpTo{16}, Lanes{16}>,
                                   SubstitutionRow<UpTo{18}, Lanes{9}>, SubstitutionRow<UpTo{20}, Lanes{20}>,
                                   SubstitutionRow<UpTo{24}, Lanes{24}>, SubstitutionRow<UpTo{28}, Lanes{28}>,
                                   SubstitutionRow<UpTo{32}, Lanes{32}>, SubstitutionRow<UpTo{36}, Lanes{16}>,
                                   SubstitutionRow<UpTo{42}, Lanes{16}>>>;

template <class T>
using TransposedTrsvClasses = std::conditional_t<
    is_complex<T>,
    SizeClasses<SubstitutionRow<UpTo{4}, Lanes{2}>, SubstitutionRow<UpTo{8}, Lanes{8}>,
                SubstitutionRow<UpTo{16}, Lanes{16}>, SubstitutionRow<UpTo{24}, Lanes{24}, Crosses{false}>,
                SubstitutionRow<UpTo{32}, Lanes{32}>>,
    SizeClasses<SubstitutionRow<UpTo{3}, Lanes{1}>, SubstitutionRow<UpTo{4}, Lanes{2}>,
                SubstitutionRow<UpTo{6}, Lanes{2}>, SubstitutionRow<UpTo{8}, Lanes{8}>,
                SubstitutionRow<UpTo{12}, Lanes{6}, Crosses{false}>, SubstitutionRow<UpTo{16}, Lanes{16}>,
                SubstitutionRow<UpTo{20}, Lanes{10}, Crosses{false}>,
                SubstitutionRow<UpTo{24}, Lanes{24}, Crosses{false}>, SubstitutionRow<UpTo{32}, Lanes{32}>>>;

// Classed by the triangle's order.
template <auto... Fields> struct TrsmRow {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX});
    static constexpr int warps = field_or<Fields...>(Warps{2});
};

template <class... Larger>
using CoarseTrsmClassesWith =
    SizeClasses<TrsmRow<UpTo{2}, Warps{4}>, TrsmRow<UpTo{4}, Warps{4}>, TrsmRow<UpTo{8}>, TrsmRow<UpTo{12}>,
                TrsmRow<UpTo{16}, Warps{1}>, TrsmRow<UpTo{24}, Warps{1}>, Larger...>;

template <class T>
using TrsmClasses = std::conditional_t<
    !std::is_same_v<T, double>,
    std::conditional_t<is_single<T>, CoarseTrsmClassesWith<TrsmRow<UpTo{32}, Warps{1}>>,
                       CoarseTrsmClassesWith<>>,
    SizeClasses<TrsmRow<UpTo{2}, Warps{4}>, TrsmRow<UpTo{4}, Warps{4}>, TrsmRow<UpTo{6}>, TrsmRow<UpTo{8}>,
                TrsmRow<UpTo{10}>, TrsmRow<UpTo{12}>, TrsmRow<UpTo{16}, Warps{1}>,
                TrsmRow<UpTo{20}, Warps{1}>, TrsmRow<UpTo{24}, Warps{1}>, TrsmRow<UpTo{32}, Warps{1}>>>;

template <class T>
using TrmmClasses = std::conditional_t<
    std::is_same_v<T, double>,
    SizeClasses<TrsmRow<UpTo{2}, Warps{4}>, TrsmRow<UpTo{4}, Warps{4}>, TrsmRow<UpTo{6}>, TrsmRow<UpTo{8}>,
                TrsmRow<UpTo{10}, Warps{1}>, TrsmRow<UpTo{12}>, TrsmRow<UpTo{16}, Warps{1}>>,
    SizeClasses<TrsmRow<UpTo{4}, Warps{4}>, TrsmRow<UpTo{8}>, TrsmRow<UpTo{12}>>>;

// At the most, in a strip of that order.
template <class T> constexpr int trmm_rows_per_warp(int order) {
    return order <= (std::is_same_v<T, double> ? 48 : 56) ? order : std::max(order / 4 + 1, 32);
}

// It takes orders that strips cannot, and beats them on those just above 32 in all but double precision.
using TrsmOfAnyOrder = TrsmRow<UpTo{12}, Warps{1}>;
template <class T> constexpr int smallest_trsm_in_strips = std::is_same_v<T, double> ? 33 : 37;

// Complex doubles have no class of 32, and take such a triangle in these squares.
using TrsmOfTwoSquares = TrsmRow<UpTo{16}, Warps{1}>;

// Beyond this order, with more than a strip of right-hand sides, most of a solve goes to gemm.
template <class T> constexpr int largest_unsplit_triangle = std::is_same_v<T, double> ? 384 : 128;

} // namespace shoal::tuning
