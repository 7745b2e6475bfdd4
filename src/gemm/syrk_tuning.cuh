// Size classes of syrk, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "cuda/kept_kernels.cuh"
#include "gemm/gemm_tuning.cuh"

namespace shoal::tuning {

// Classed by the order of C.
template <auto... Fields> struct SyrkRow {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX});
    static constexpr int depth = field_or<Fields...>(Depth{size});
    static constexpr int resident_warps = field_or<Fields...>(ResidentWarps{0});
    static constexpr int warps = field_or<Fields...>(Warps{4});
};

template <class T>
using SyrkRowClasses = std::conditional_t<
    std::is_same_v<T, double>,
    SizeClasses<SyrkRow<UpTo{2}>, SyrkRow<UpTo{4}>, SyrkRow<UpTo{6}>, SyrkRow<UpTo{8}>, SyrkRow<UpTo{10}>>,
    SizeClasses<SyrkRow<UpTo{4}>, SyrkRow<UpTo{8}>>>;

template <class T>
using SyrkMmaClasses =
    std::conditional_t<std::is_same_v<T, double>,
                       SizeClasses<SyrkRow<UpTo{16}>, SyrkRow<UpTo{24}, ResidentWarps{16}, Warps{2}>,
                                   SyrkRow<UpTo{32}, ResidentWarps{12}, Warps{2}>,
                                   SyrkRow<UpTo{40}, Depth{8}, ResidentWarps{16}>,
                                   SyrkRow<UpTo{48}, Depth{12}, ResidentWarps{12}>,
                                   SyrkRow<UpTo{56}, Depth{8}, ResidentWarps{8}, Warps{2}>>,
                       std::conditional_t<is_complex<T>,
                                          SizeClasses<SyrkRow<UpTo{16}, ResidentWarps{20}>,
                                                      SyrkRow<UpTo{24}, Depth{8}, ResidentWarps{16}>,
                                                      SyrkRow<UpTo{32}, Depth{8}, ResidentWarps{12}>>,
                                          SizeClasses<SyrkRow<UpTo{16}>, SyrkRow<UpTo{32}, Depth{16}>>>>;

template <class T>
using SyrkStagedShape = std::conditional_t<is_complex<T>,
                                           StagedRow<Rows{32}, Columns{32}, WarpsDown{2}, WarpsAcross{2},
                                                     Depth{128 / sizeof(T)}, Stages{3}, ResidentCtas{4}>,
                                           StagedRow<Rows{64}, Columns{64}, WarpsDown{2}, WarpsAcross{2},
                                                     Depth{32}, Stages{2}, ResidentCtas{3}, TermsAtOnce{8}>>;

// Mirrored stores cost more here than the other half of the sums. gemm's own kernels sum every entry in the
// same order, so in real numbers their result is exactly symmetric. A larger product could go to cuBLAS.
template <class T> constexpr bool is_full_syrk_a_gemm(int n) {
    return std::is_same_v<T, double> && n > 16 && n <= 64;
}

template <class... Larger>
using SyrkTilesWith =
    SizeClasses<TileRow<Side{8}, Share{2}, Depth{16}>, TileRow<Side{8}, Share{3}, Depth{8}>, Larger...>;

template <class T>
using AllSyrkTiles = std::conditional_t<
    is_complex<T>, SyrkTilesWith<TileRow<Side{8}, Share{4}, Depth{8}>>,
    std::conditional_t<
        is_single<T>,
        SyrkTilesWith<TileRow<Side{8}, Share{4}, Depth{16}>, TileRow<Side{8}, Share{6}, Depth{16}>,
                      TileRow<Side{8}, Share{8}, Depth{8}>>,
        SyrkTilesWith<TileRow<Side{8}, Share{4}, Depth{16}>, TileRow<Side{8}, Share{6}, Depth{8}>>>>;

// For a card without fast FP64 tensor cores. A build that hardly meets one has room for only one tile.
template <class T>
using SyrkTileShapes = std::conditional_t<is_built_for_hopper_alone,
                                          SizeClasses<TileRow<Side{8}, Share{3}, Depth{8}>>, AllSyrkTiles<T>>;

} // namespace shoal::tuning
