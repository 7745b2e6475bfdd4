// Size classes of getrf and getrs, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "trsv/trsv_tuning.cuh"

namespace shoal {

template <int Size, int Lanes, bool Staged = false, int ResidentWarps = 0, int Warps = 2> struct LuTuning {
    static constexpr int size = Size, lanes = Lanes, warps = Warps, resident_warps = ResidentWarps;
    static constexpr bool staged = Staged;
};

template <class T>
using GetrfClasses =
    SizeClasses<LuTuning<2, 1, true>, LuTuning<3, 3>, LuTuning<4, 4>, LuTuning<6, 2, true>, LuTuning<8, 8>,
                LuTuning<10, 5>, LuTuning<16, 16>, LuTuning<24, 8>, LuTuning<32, 32>>;

template <class T> using GetrsClasses = TrsvClasses<T>;

} // namespace shoal
