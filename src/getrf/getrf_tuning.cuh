// Size classes of getrf and getrs, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "trsv/trsv_tuning.cuh"

namespace shoal {

template <int Size, int Lanes, bool Staged = false, int ResidentWarps = 0, int Warps = 2> struct LuTuning {
    static constexpr int size = Size, lanes = Lanes, warps = Warps, resident_warps = ResidentWarps;
    static constexpr bool staged = Staged;
};

template <class T>
using GetrfClasses = std::conditional_t<
    sizeof(T) == sizeof(float),
    SizeClasses<LuTuning<2, 1, false, 0, 8>, LuTuning<3, 1, true>, LuTuning<4, 1, true>, LuTuning<6, 1, true>,
                LuTuning<8, 2, true>, LuTuning<10, 5, true>, LuTuning<12, 4, true>, LuTuning<16, 16>,
                LuTuning<20, 10, true>, LuTuning<24, 24>, LuTuning<28, 28>, LuTuning<32, 32>>,
    SizeClasses<LuTuning<2, 1, false, 0, 8>, LuTuning<3, 1, true>, LuTuning<4, 2, true>, LuTuning<5, 1, true>,
                LuTuning<6, 2, true>, LuTuning<8, 8>, LuTuning<10, 10>, LuTuning<12, 4, true>,
                LuTuning<16, 16>, LuTuning<20, 20>, LuTuning<24, 24>, LuTuning<28, 28>,
                LuTuning<32, 32, false, 20>>>;

template <class T>
using GetrsClasses =
    SizeClasses<SubstitutionTuning<3, 1>, SubstitutionTuning<4, 2>, SubstitutionTuning<6, 2>,
                SubstitutionTuning<8, 8>, SubstitutionTuning<12, 4>, SubstitutionTuning<16, 16>,
                SubstitutionTuning<20, 10>, SubstitutionTuning<24, 8>, SubstitutionTuning<32, 32>>;

} // namespace shoal
