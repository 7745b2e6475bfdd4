// Size classes of gelsy. Those up to 16 were chosen from instruction counts for an NVIDIA H100, and the rest
// were timed on an H200.
#pragma once

#include "geqrf/geqrf_tuning.cuh"

namespace shoal::tuning {

template <auto... Fields> struct GelsyRow : QrRow<Fields...> {
    static constexpr int resident_warps = field_or<Fields...>(ResidentWarps{0});
};

// The first that holds the block serves. The right-hand side takes one more column in the grid of lanes.
template <class T>
using GelsyClasses =
    std::conditional_t<std::is_same_v<T, double>,
                       SizeClasses<GelsyRow<UpTo{4}, Warps{2}, ResidentWarps{28}>,
                                   GelsyRow<UpTo{8}, ColumnLanes{3}, Warps{2}, ResidentWarps{16}>,
                                   GelsyRow<UpTo{32}, RowLanes{4}, Columns{4}, ResidentWarps{16}>,
                                   GelsyRow<UpTo{16}, ColumnLanes{6}, ResidentWarps{12}>,
                                   GelsyRow<UpTo{24}, RowLanes{2}, ColumnLanes{5}>>,
                       std::conditional_t<is_complex<T>, SizeClasses<>,
                                          SizeClasses<GelsyRow<UpTo{4}, Warps{2}>,
                                                      GelsyRow<UpTo{8}, ColumnLanes{3}, Warps{2}>>>>;

// Up to this, one launch that pivots is cheaper than copies for geqrf.
constexpr int largest_gelsy_without_copies = 8;

// A whole block stays on chip where a multiprocessor holds this many. A shorter one is better copied for
// geqrf's registers, which a list cannot be.
constexpr int fewest_gelsy_tiles = 3, fewest_rows_for_gelsy_tile = 25;

// geqrf takes so many right-hand sides along. More go to ormqr, since geqrf would factor them too.
constexpr int most_sides_through_geqrf = 8;

// A few lanes review a small block's R, and a warp a larger one.
constexpr int few_lanes_for_review = 8, largest_review_by_few_lanes = 64;
constexpr int lanes_for_copy = 8; // of a column

// Crews share a warp as long as their blocks take no more shared memory than this together.
constexpr size_t most_bytes_for_crews = size_t{16} << 10;

// For blocks that pivot in place in global memory.
constexpr int pivoting_ctas_per_multiprocessor = 4;

} // namespace shoal::tuning
