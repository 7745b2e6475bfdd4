// How the block-tridiagonal routines share out their work, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "cuda/tuning_fields.cuh"
#include <shoal/device/detail/scalar.cuh>

namespace shoal::tuning {

template <auto... Fields> struct ThomasRow {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX});
    static constexpr int resident_warps = field_or<Fields...>(ResidentWarps{16});
    // Whether registers suffice to load a row of blocks while the one before it is eliminated.
    static constexpr bool loads_early = size <= 8;
};

template <class T>
using ThomasClasses = std::conditional_t<
    std::is_same_v<T, double>,
    SizeClasses<ThomasRow<UpTo{2}>, ThomasRow<UpTo{3}>, ThomasRow<UpTo{4}>, ThomasRow<UpTo{5}>,
                ThomasRow<UpTo{8}, ResidentWarps{12}>, ThomasRow<UpTo{12}>>,
    std::conditional_t<is_complex<T>, SizeClasses<ThomasRow<UpTo{5}, ResidentWarps{is_single<T> ? 12 : 8}>>,
                       SizeClasses<ThomasRow<UpTo{3}>, ThomasRow<UpTo{5}>, ThomasRow<UpTo{8}>>>>;

template <class T>
using RingThomasClasses =
    std::conditional_t<is_complex<T>, SizeClasses<>,
                       SizeClasses<ThomasRow<UpTo{5}, ResidentWarps{is_single<T> ? 16 : 10}>>>;

// For a CTA that takes a line, or a run of one.
constexpr int block_team_threads(int b) {
    return b <= 16 ? 32 : b <= 20 ? 64 : b <= 32 ? 128 : 256;
}

// Cyclic reduction does three times the work in dozens of launches, so it needs lines that are few and long.
inline bool are_few_and_long(int64_t lines, int multiprocessors, int rows, int b) {
    return rows >= 256 && lines <= 4 * multiprocessors / std::max(b, 4);
}

} // namespace shoal::tuning
