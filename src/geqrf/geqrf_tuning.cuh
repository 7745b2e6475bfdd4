// Size classes of geqrf, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "core/size_classes.cuh"

namespace shoal {

template <int Size, int RowLanes, int ColumnLanes, int ResidentWarps = 0, int Warps = 1> struct QrTuning {
    static constexpr int size = Size, row_lanes = RowLanes, column_lanes = ColumnLanes;
    static constexpr int warps = Warps, resident_warps = ResidentWarps;
};

template <class T>
using GeqrfClasses =
    SizeClasses<QrTuning<2, 1, 1, 0, 4>, QrTuning<3, 1, 1, 0, 2>, QrTuning<4, 1, 1, 0, 2>, QrTuning<6, 1, 2>,
                QrTuning<8, 1, 2>, QrTuning<10, 1, 5>, QrTuning<12, 1, 4>, QrTuning<16, 1, 8>,
                QrTuning<20, 2, 4>, QrTuning<24, 2, 4>, QrTuning<28, 4, 4>, QrTuning<32, 2, 16>>;

} // namespace shoal
