// Size classes of gemm and gemv, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "core/scalar.cuh"
#include "core/size_classes.cuh"

#include <climits>

namespace shoal {

// Classed by the largest of m, n and k.
template <int Size, int Lanes, bool Staged, int Warps = 4> struct RowTuning {
    static constexpr int size = Size, lanes = Lanes, warps = Warps;
    static constexpr bool staged = Staged;
};

template <class T>
using GemmRowClasses =
    ByElementSize<T,
                  SizeClasses<RowTuning<2, 2, false>, RowTuning<4, 4, true>, RowTuning<6, 6, true>,
                              RowTuning<8, 8, true>, RowTuning<12, 6, true>, RowTuning<16, 16, true>,
                              RowTuning<20, 10, true>, RowTuning<24, 12, true>, RowTuning<32, 32, true>>,
                  SizeClasses<RowTuning<2, 2, false>, RowTuning<4, 4, true>, RowTuning<6, 6, true>,
                              RowTuning<8, 8, true>, RowTuning<12, 12, true>, RowTuning<16, 16, true>,
                              RowTuning<20, 20, true>, RowTuning<24, 24, true>, RowTuning<32, 32, true, 2>>,
                  SizeClasses<RowTuning<2, 2, false>, RowTuning<4, 4, true>, RowTuning<6, 6, true>,
                              RowTuning<8, 8, true>, RowTuning<16, 16, true, 2>>>;

template <int Rows, int Columns, int Depth, int ResidentWarps = 0, int Warps = 4> struct MmaTuning {
    static constexpr int rows = Rows, columns = Columns, depth = Depth, warps = Warps,
                         resident_warps = ResidentWarps;
};

constexpr int smallest_mma_size = 7;
template <class T>
using GemmMmaShapes = std::conditional_t<
    is_complex<T>,
    SizeClasses<MmaTuning<8, 8, 8>, MmaTuning<16, 16, 16>, MmaTuning<24, 24, 8>, MmaTuning<32, 8, 8>>,
    SizeClasses<MmaTuning<8, 8, 8>, MmaTuning<16, 16, 16>, MmaTuning<24, 24, 24>, MmaTuning<32, 32, 16>,
                MmaTuning<40, 40, 12>, MmaTuning<32, 16, 12>, MmaTuning<32, 8, 16>, MmaTuning<8, 32, 16>>>;

template <class T>
using GemmListedMmaShapes = std::conditional_t<
    is_complex<T>, SizeClasses<MmaTuning<8, 8, 8>, MmaTuning<16, 16, 16>, MmaTuning<24, 24, 8>>,
    SizeClasses<MmaTuning<8, 8, 8>, MmaTuning<16, 16, 16>, MmaTuning<24, 24, 24>, MmaTuning<32, 32, 16>>>;

// A CTA of Side x Side threads, each with Share x Share entries.
template <int Side, int Share, int Depth> struct TileTuning {
    static constexpr int side = Side, share = Share, depth = Depth;
};

template <class T>
using GemmTileShapes =
    ByElementSize<T, SizeClasses<TileTuning<8, 5, 8>, TileTuning<8, 6, 16>, TileTuning<8, 8, 16>>,
                  SizeClasses<TileTuning<8, 5, 8>, TileTuning<16, 3, 16>, TileTuning<16, 4, 16>>,
                  SizeClasses<TileTuning<8, 3, 8>, TileTuning<16, 3, 16>>>;

// Classed by k.
template <int Size, int ResidentWarps = 0, int Warps = 4> struct SharedTuning {
    static constexpr int size = Size, warps = Warps, resident_warps = ResidentWarps;
};

template <class T>
using GemmSharedClasses =
    SizeClasses<SharedTuning<12>, SharedTuning<24>, SharedTuning<36>, SharedTuning<48>, SharedTuning<64>>;

// A whole number of waves, whether 1, 2, 3, 4 or 6 CTAs fit at once.
constexpr int shared_ctas_per_multiprocessor = 12;

// A tiny operand stays in the cache by itself, and a large one crowds out the warps.
constexpr bool sharing_pays(int rows, int k) {
    return std::max(rows, k) > 6 && rows <= 128 && k <= 64;
}

// cuBLAS wins on large products, and in double precision on middling ones that fill its tiles. It is not
// worth loading for a little work.
template <class T> constexpr bool cublas_is_faster(int m, int n, int k, int64_t batch) {
    const int least = std::min({m, n, k}), tile = is_complex<T> ? 32 : 16;
    const bool fills_tiles = !is_single<T> && least >= 32 && m % tile == 0 && n % tile == 0;
    const bool is_large = least > (std::is_same_v<T, double> ? 95 : 48);
    return least >= 128 || ((fills_tiles || is_large) && static_cast<double>(batch) * m * n * k >= 0x1p26);
}

// Classed by the length of a sum.
template <int Size, int Lanes, int Terms, int ResidentWarps = 0, int Warps = 8> struct GemvTuning {
    static constexpr int size = Size, lanes = Lanes, terms = Terms, warps = Warps,
                         resident_warps = ResidentWarps;
};

template <class T>
using GemvClasses =
    SizeClasses<GemvTuning<2, 1, 2>, GemvTuning<4, 1, 4>, GemvTuning<6, 1, 6>, GemvTuning<INT_MAX, 1, 8>>;
template <class T>
using TransposedGemvClasses =
    SizeClasses<GemvTuning<2, 1, 2>, GemvTuning<4, 1, 4>, GemvTuning<6, 1, 6, 32>, GemvTuning<8, 2, 4>,
                GemvTuning<16, 2, 8, 32>, GemvTuning<32, 4, 8, 32>, GemvTuning<128, 8, 8, 32>,
                GemvTuning<INT_MAX, 32, 8>>;

} // namespace shoal
