// A size class of trsv or getrs.
#pragma once

#include "cuda/tuning_fields.cuh"

namespace shoal::tuning {

enum class Crosses;

// `Crosses` sends a transposed block through shared memory. The cache serves a small one as well.
template <auto... Fields> struct SubstitutionRow {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX});
    static constexpr int lanes = field_or<Fields...>(Lanes{1});
    static constexpr bool crosses = field_or<Fields...>(Crosses{size > 8});
    static constexpr int resident_warps = field_or<Fields...>(ResidentWarps{0});
    static constexpr int warps = field_or<Fields...>(Warps{2});
};

} // namespace shoal::tuning
