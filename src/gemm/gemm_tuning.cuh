// Size classes of gemm, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "core/size_classes.cuh"

namespace shoal {

// Classed by the largest of m, n and k.
template <int Size, int Lanes, bool Staged, int Warps = 4> struct RowTuning {
    static constexpr int size = Size, lanes = Lanes, warps = Warps;
    static constexpr bool staged = Staged;
};

// Classed by the larger of m and n.
template <int Size, int Depth, int ResidentWarps = 0, int Warps = 4> struct MmaTuning {
    static constexpr int size = Size, depth = Depth, warps = Warps, resident_warps = ResidentWarps;
};

template <class T>
using GemmRowClasses = SizeClasses<RowTuning<2, 2, false>, RowTuning<4, 4, true>, RowTuning<6, 6, true>,
                                   RowTuning<8, 8, true>, RowTuning<12, 6, true>, RowTuning<16, 16, true>,
                                   RowTuning<20, 10, true>, RowTuning<24, 12, true>, RowTuning<32, 32, true>>;

constexpr int smallest_mma_size = 7;
using GemmMmaClasses = SizeClasses<MmaTuning<8, 8>, MmaTuning<16, 16>, MmaTuning<24, 24>>;
using LargeMmaTuning = MmaTuning<32, 16>;

} // namespace shoal
