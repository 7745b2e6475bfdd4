// Size classes of trsv and trsm, measured on an NVIDIA H100 80GB HBM3.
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
                SubstitutionTuning<8, 8>, SubstitutionTuning<12, 6>, SubstitutionTuning<16, 16>,
                SubstitutionTuning<20, 20>, SubstitutionTuning<24, 24>, SubstitutionTuning<32, 32>>;

// Classed by the triangle's order.
template <int Size, int Warps = 2> struct TrsmTuning { static constexpr int size = Size, warps = Warps; };

template <class T>
using TrsmClasses =
    SizeClasses<TrsmTuning<2, 4>, TrsmTuning<4, 4>, TrsmTuning<6>, TrsmTuning<8>, TrsmTuning<10>,
                TrsmTuning<12>, TrsmTuning<16, 1>, TrsmTuning<20, 1>, TrsmTuning<24, 1>, TrsmTuning<32, 1>>;
using TrsmPanelTuning = TrsmTuning<32, 1>;

} // namespace shoal
