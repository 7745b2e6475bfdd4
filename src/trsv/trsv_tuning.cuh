// Size classes of trsv, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "core/size_classes.cuh"

namespace shoal {

// For trsv and getrs alike.
template <int Size, int Lanes, int Warps = 2> struct SubstitutionTuning {
    static constexpr int size = Size, lanes = Lanes, warps = Warps;
    // Whether a transposed block goes through shared memory. The cache serves a smaller one as well.
    static constexpr bool crosses = Size > 8;
};

template <class T>
using TrsvClasses =
    SizeClasses<SubstitutionTuning<3, 1>, SubstitutionTuning<4, 2>, SubstitutionTuning<6, 2>,
                SubstitutionTuning<8, 8>, SubstitutionTuning<16, 16>, SubstitutionTuning<20, 20>,
                SubstitutionTuning<24, 24>, SubstitutionTuning<32, 32>>;

} // namespace shoal
