// Size classes of the determinants. They are chosen from instruction counts for an NVIDIA H100, not measured.
#pragma once

#include "cuda/tuning_fields.cuh"
#include <shoal/device/detail/scalar.cuh>

namespace shoal::tuning {

enum class AnySize; // whether a thread's class also serves smaller blocks, and lists

template <auto... Fields> struct GedetRow {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX});
    static constexpr int warps = field_or<Fields...>(Warps{2});
    static constexpr int resident_warps = field_or<Fields...>(ResidentWarps{0});
    static constexpr bool takes_lists = field_or<Fields...>(AnySize{false});
};

using GeneralThreadClass = GedetRow<UpTo{4}, AnySize{true}>;

// For exactly these sizes.
template <class T>
using ExactThreadClasses =
    std::conditional_t<std::is_same_v<T, double>,
                       SizeClasses<GedetRow<UpTo{2}, Warps{4}>, GedetRow<UpTo{3}, Warps{4}>>, SizeClasses<>>;

template <class T>
using GedetLaneClasses =
    std::conditional_t<std::is_same_v<T, double>,
                       SizeClasses<GedetRow<UpTo{8}>, GedetRow<UpTo{16}, ResidentWarps{28}>,
                                   GedetRow<UpTo{32}, ResidentWarps{16}>>,
                       std::conditional_t<is_complex<T>, SizeClasses<>, SizeClasses<GedetRow<UpTo{8}>>>>;

// Otherwise geinvdet is gedet followed by geinv at every size.
template <class T> constexpr bool inverts_in_threads = !is_complex<T>;

// In every precision, geinv takes steps up to this order.
constexpr int largest_geinvdet_with_steps = 20;

// A pass over a copy of this order takes one thread, and over a larger one a CTA.
constexpr int largest_pass_in_thread = 5;

// On each multiprocessor, for doubted blocks that take a warp each.
constexpr int careful_warps = 16;

// The host cannot count a bin's blocks, so it launches every round that the whole batch would need. Beyond
// this many, a bin of large blocks is probably almost empty, and takes the careful path.
constexpr int most_rounds_for_a_list = 64;

} // namespace shoal::tuning
