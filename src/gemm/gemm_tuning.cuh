// Size classes of gemm and gemv, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "cuda/tuning_fields.cuh"
#include <shoal/device/detail/scalar.cuh>

namespace shoal::tuning {

enum class Depth;     // the terms of the sum in one slice of A and B
enum class WarpsDown; // a CTA's warps form a grid over its tile
enum class WarpsAcross;
enum class Stages;            // slices in shared memory at once
enum class TermsAtOnce;       // in one tensor-core instruction
enum class KnowsOrientations; // whether the loop is compiled for each pair of transposes
enum class Side;
enum class Share;
enum class Outputs; // entries of y for a group of lanes
enum class Streams; // whether the caches may drop A first

// Classed by the largest of m, n and k.
template <auto... Fields> struct ByRowsRow {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX});
    static constexpr int lanes = field_or<Fields...>(Lanes{1});
    static constexpr bool staged = field_or<Fields...>(Staged{false});
    static constexpr int warps = field_or<Fields...>(Warps{4});
};

template <class T>
using GemmRowClasses = ByElementSize<
    T,
    SizeClasses<ByRowsRow<UpTo{2}, Lanes{2}>, ByRowsRow<UpTo{4}, Lanes{4}, Staged{true}>,
                ByRowsRow<UpTo{6}, Lanes{6}, Staged{true}>, ByRowsRow<UpTo{8}, Lanes{8}, Staged{true}>,
                ByRowsRow<UpTo{12}, Lanes{6}, Staged{true}>, ByRowsRow<UpTo{16}, Lanes{16}, Staged{true}>,
                ByRowsRow<UpTo{20}, Lanes{10}, Staged{true}>, ByRowsRow<UpTo{24}, Lanes{12}, Staged{true}>,
                ByRowsRow<UpTo{32}, Lanes{32}, Staged{true}>>,
    SizeClasses<ByRowsRow<UpTo{2}, Lanes{2}>, ByRowsRow<UpTo{4}, Lanes{4}, Staged{true}>,
                ByRowsRow<UpTo{6}, Lanes{6}, Staged{true}>, ByRowsRow<UpTo{8}, Lanes{8}, Staged{true}>,
                ByRowsRow<UpTo{12}, Lanes{12}, Staged{true}>, ByRowsRow<UpTo{16}, Lanes{16}, Staged{true}>,
                ByRowsRow<UpTo{20}, Lanes{20}, Staged{true}>, ByRowsRow<UpTo{24}, Lanes{24}, Staged{true}>,
                ByRowsRow<UpTo{32}, Lanes{32}, Staged{true}, Warps{2}>>,
    SizeClasses<ByRowsRow<UpTo{2}, Lanes{2}>, ByRowsRow<UpTo{4}, Lanes{4}, Staged{true}>,
                ByRowsRow<UpTo{6}, Lanes{6}, Staged{true}>, ByRowsRow<UpTo{8}, Lanes{8}, Staged{true}>,
                ByRowsRow<UpTo{16}, Lanes{16}, Staged{true}, Warps{2}>>>;

template <auto... Fields> struct MmaRow {
    static constexpr int rows = field_or<Fields...>(Rows{0});
    static constexpr int columns = field_or<Fields...>(Columns{0});
    static constexpr int depth = field_or<Fields...>(Depth{0});
    static constexpr int resident_warps = field_or<Fields...>(ResidentWarps{0});
    static constexpr int warps = field_or<Fields...>(Warps{4});
};

constexpr int smallest_mma_size = 7, largest_listed_mma_size = 48;
template <class T>
using GemmMmaShapes = std::conditional_t<
    is_complex<T>,
    SizeClasses<MmaRow<Rows{8}, Columns{8}, Depth{8}>, MmaRow<Rows{16}, Columns{16}, Depth{16}>,
                MmaRow<Rows{24}, Columns{24}, Depth{8}>, MmaRow<Rows{32}, Columns{8}, Depth{8}>>,
    SizeClasses<MmaRow<Rows{8}, Columns{8}, Depth{8}>, MmaRow<Rows{16}, Columns{16}, Depth{16}>,
                MmaRow<Rows{24}, Columns{24}, Depth{24}>, MmaRow<Rows{32}, Columns{32}, Depth{16}>,
                MmaRow<Rows{40}, Columns{40}, Depth{12}>, MmaRow<Rows{32}, Columns{16}, Depth{12}>,
                MmaRow<Rows{32}, Columns{8}, Depth{16}>, MmaRow<Rows{8}, Columns{32}, Depth{16}>>>;

template <class T>
using GemmListedMmaShapes = std::conditional_t<
    is_complex<T>,
    SizeClasses<MmaRow<Rows{8}, Columns{8}, Depth{8}>, MmaRow<Rows{16}, Columns{16}, Depth{16}>,
                MmaRow<Rows{24}, Columns{24}, Depth{8}>>,
    SizeClasses<MmaRow<Rows{8}, Columns{8}, Depth{8}>, MmaRow<Rows{16}, Columns{16}, Depth{16}>,
                MmaRow<Rows{24}, Columns{24}, Depth{24}>, MmaRow<Rows{32}, Columns{32}, Depth{16}>>>;

// Real doubles have three more tables. A short sum is all stores, and wants many light warps.
using ShortSumShapes = SizeClasses<MmaRow<Rows{32}, Columns{16}, Depth{4}>>;

constexpr bool is_short_sum(int m, int n, int k) {
    return k <= 4 && m > 24 && n > 8;
}

// So little work is done soonest with a warp for every square of 8, and all its loads in flight at once.
using SmallestTileShapes = SizeClasses<MmaRow<Rows{8}, Columns{8}, Depth{32}>>;

constexpr bool leaves_warps_idle(int m, int n, int k, int64_t batch, int multiprocessors) {
    return k > 16 && k <= 64 &&
           (m / 8.0 + 1) * (n / 8.0 + 1) * static_cast<double>(batch) <= 12.0 * multiprocessors;
}

// A staged tile would be mostly padding for these.
using ThinShapes =
    SizeClasses<MmaRow<Rows{24}, Columns{8}, Depth{32}>, MmaRow<Rows{8}, Columns{24}, Depth{32}>>;

constexpr bool is_thin_product(int m, int n, int k) {
    return k >= 48 && std::min(m, n) <= 8 && std::max(m, n) > 16 && std::max(m, n) <= 24;
}

// The instruction for 8 terms is faster, where there are registers to spare for it.
template <auto... Fields> struct StagedRow {
    static constexpr int rows = field_or<Fields...>(Rows{0});
    static constexpr int columns = field_or<Fields...>(Columns{0});
    static constexpr int warps_down = field_or<Fields...>(WarpsDown{1});
    static constexpr int warps_across = field_or<Fields...>(WarpsAcross{1});
    static constexpr int depth = field_or<Fields...>(Depth{0});
    static constexpr int stages = field_or<Fields...>(Stages{1});
    static constexpr int resident_ctas = field_or<Fields...>(ResidentCtas{1});
    static constexpr int terms_at_once = field_or<Fields...>(TermsAtOnce{4});
    static constexpr bool knows_orientations = field_or<Fields...>(KnowsOrientations{false});
};

template <class T>
using GemmStagedShapes = std::conditional_t<
    is_single<T>,
    std::conditional_t<is_complex<T>,
                       SizeClasses<StagedRow<Rows{32}, Columns{32}, WarpsDown{1}, WarpsAcross{2}, Depth{16},
                                             Stages{2}, ResidentCtas{5}>,
                                   StagedRow<Rows{48}, Columns{24}, WarpsDown{3}, WarpsAcross{1}, Depth{16},
                                             Stages{2}, ResidentCtas{4}>,
                                   StagedRow<Rows{64}, Columns{32}, WarpsDown{2}, WarpsAcross{2}, Depth{16},
                                             Stages{3}, ResidentCtas{3}>>,
                       SizeClasses<StagedRow<Rows{48}, Columns{48}, WarpsDown{3}, WarpsAcross{1}, Depth{16},
                                             Stages{3}, ResidentCtas{5}>,
                                   StagedRow<Rows{64}, Columns{64}, WarpsDown{2}, WarpsAcross{2}, Depth{32},
                                             Stages{2}, ResidentCtas{3}, TermsAtOnce{8}>>>,
    std::conditional_t<
        is_complex<T>,
        SizeClasses<StagedRow<Rows{32}, Columns{32}, WarpsDown{1}, WarpsAcross{2}, Depth{8}, Stages{3},
                              ResidentCtas{5}>,
                    StagedRow<Rows{48}, Columns{24}, WarpsDown{3}, WarpsAcross{1}, Depth{8}, Stages{3},
                              ResidentCtas{4}>,
                    StagedRow<Rows{64}, Columns{32}, WarpsDown{2}, WarpsAcross{1}, Depth{8}, Stages{3},
                              ResidentCtas{4}, KnowsOrientations{true}>>,
        SizeClasses<StagedRow<Rows{32}, Columns{32}, WarpsDown{2}, WarpsAcross{1}, Depth{16}, Stages{3},
                              ResidentCtas{8}>,
                    StagedRow<Rows{48}, Columns{48}, WarpsDown{3}, WarpsAcross{1}, Depth{16}, Stages{3},
                              ResidentCtas{5}>,
                    StagedRow<Rows{64}, Columns{64}, WarpsDown{2}, WarpsAcross{2}, Depth{16}, Stages{3},
                              ResidentCtas{3}, TermsAtOnce{8}, KnowsOrientations{true}>,
                    StagedRow<Rows{96}, Columns{96}, WarpsDown{3}, WarpsAcross{2}, Depth{16}, Stages{3},
                              ResidentCtas{2}>,
                    StagedRow<Rows{112}, Columns{56}, WarpsDown{7}, WarpsAcross{1}, Depth{16}, Stages{3},
                              ResidentCtas{2}, KnowsOrientations{true}>,
                    StagedRow<Rows{128}, Columns{64}, WarpsDown{2}, WarpsAcross{2}, Depth{16}, Stages{3},
                              ResidentCtas{2}, TermsAtOnce{8}, KnowsOrientations{true}>,
                    StagedRow<Rows{64}, Columns{128}, WarpsDown{2}, WarpsAcross{4}, Depth{16}, Stages{3},
                              ResidentCtas{2}, KnowsOrientations{true}>,
                    StagedRow<Rows{80}, Columns{80}, WarpsDown{5}, WarpsAcross{1}, Depth{16}, Stages{2},
                              ResidentCtas{3}>,
                    StagedRow<Rows{32}, Columns{32}, WarpsDown{2}, WarpsAcross{2}, Depth{32}, Stages{3},
                              ResidentCtas{4}>,
                    StagedRow<Rows{64}, Columns{32}, WarpsDown{2}, WarpsAcross{1}, Depth{16}, Stages{3},
                              ResidentCtas{5}>,
                    StagedRow<Rows{64}, Columns{16}, WarpsDown{4}, WarpsAcross{1}, Depth{32}, Stages{2},
                              ResidentCtas{5}>,
                    StagedRow<Rows{16}, Columns{64}, WarpsDown{1}, WarpsAcross{2}, Depth{16}, Stages{3},
                              ResidentCtas{6}>>>>;

// For real numbers only: complex ones are no faster in it.
template <class T>
using GemmResidentShape =
    StagedRow<Rows{128}, Columns{128}, WarpsDown{2}, WarpsAcross{4}, Depth{128 / sizeof(T)}, Stages{5},
              ResidentCtas{1}, TermsAtOnce{8}, KnowsOrientations{true}>;

// Only other warps of the same CTA cover a tile's end, which takes longer where it reads C.
constexpr int fewest_terms_for_resident(bool reads_c) {
    return reads_c ? 256 : 160;
}

// For doubles only.
template <class T>
using GemmListedStagedShapes = SizeClasses<std::conditional_t<
    is_complex<T>,
    StagedRow<Rows{32}, Columns{32}, WarpsDown{1}, WarpsAcross{2}, Depth{8}, Stages{3}, ResidentCtas{4}>,
    StagedRow<Rows{64}, Columns{64}, WarpsDown{2}, WarpsAcross{2}, Depth{16}, Stages{3}, ResidentCtas{3}>>>;

// Small products fill the staged tiles badly, as do real doubles a little above 32. Long sums
// of doubles gain all the same, since several slices are on their way at once.
template <class T> constexpr bool staging_pays(int m, int n, int k) {
    const int least = std::min(m, n), most = std::max(m, n);
    if (!is_single<T> && k >= 48 &&
        (is_complex<T> ? most >= 16 && least >= 8 : most >= (least >= 8 ? 12 : 17)))
        return true;
    return k >= 16 && (is_complex<T>  ? least > 24
                       : is_single<T> ? least > 32
                                      : least >= 30 && (most <= 32 || most > 40));
}

// A CTA of Side x Side threads, each with Share x Share entries.
template <auto... Fields> struct TileRow {
    static constexpr int side = field_or<Fields...>(Side{0});
    static constexpr int share = field_or<Fields...>(Share{0});
    static constexpr int depth = field_or<Fields...>(Depth{0});
};

template <class T>
using GemmTileShapes =
    ByPrecision<T,
                // s
                SizeClasses<TileRow<Side{8}, Share{5}, Depth{8}>, TileRow<Side{8}, Share{6}, Depth{16}>,
                            TileRow<Side{8}, Share{8}, Depth{16}>>,
                // d
                SizeClasses<TileRow<Side{8}, Share{5}, Depth{8}>, TileRow<Side{8}, Share{6}, Depth{8}>,
                            TileRow<Side{8}, Share{8}, Depth{8}>>,
                // c
                SizeClasses<TileRow<Side{8}, Share{5}, Depth{8}>, TileRow<Side{8}, Share{6}, Depth{8}>,
                            TileRow<Side{16}, Share{4}, Depth{16}>>,
                // z
                SizeClasses<TileRow<Side{8}, Share{3}, Depth{8}>, TileRow<Side{8}, Share{4}, Depth{8}>>>;

// For variable sizes whose bounds allow more tiles than this in a block.
using OwnTileTuning = TileRow<Side{16}, Share{3}, Depth{16}>;
constexpr int64_t most_tiles_by_bounds = 1 << 18;

// Classed by k.
template <auto... Fields> struct SharedRow {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX});
    static constexpr int resident_warps = field_or<Fields...>(ResidentWarps{0});
    static constexpr int warps = field_or<Fields...>(Warps{4});
};

// Only cards without fast tensor cores take doubles through the shorter table.
template <class T, bool UsesMma>
using GemmSharedClasses =
    std::conditional_t<UsesMma || is_single<T>,
                       SizeClasses<SharedRow<UpTo{12}>, SharedRow<UpTo{24}>, SharedRow<UpTo{36}>,
                                   SharedRow<UpTo{48}>, SharedRow<UpTo{64}>>,
                       SizeClasses<SharedRow<UpTo{12}>, SharedRow<UpTo{36}>, SharedRow<UpTo{64}>>>;

// A whole number of waves, whether 1, 2, 3, 4 or 6 CTAs fit at once.
constexpr int shared_ctas_per_multiprocessor = 12;

// A tiny operand stays in the cache by itself, and a large one crowds out the warps.
constexpr bool sharing_pays(int rows, int k) {
    return std::max(rows, k) > 6 && rows <= 128 && k <= 64;
}

// Long sums are shared out where the tiles of C are thin, or too few for the card. A larger C fills it
// anyway, and a longer sum would overflow the numbers of its squares. Real doubles have thin staged tiles,
// which do better unless they are few, or C is flat.
template <class T>
constexpr bool splitting_sums_pays(int m, int n, int k, int64_t batch, int multiprocessors) {
    const int least = std::min(m, n), most = std::max(m, n);
    const double share = static_cast<double>(batch) / multiprocessors;
    const bool are_few = (m / 32.0 + 1) * (n / 32.0 + 1) * share < 2;
    if (k > 1 << 30 || least > 128)
        return false;
    if (std::is_same_v<T, double> && m <= 16 && n <= 512 && k >= 512)
        return true;
    if (most <= 16 || (least <= 8 && (are_few || k >= 1024 || !std::is_same_v<T, double>)))
        return k >= (are_few ? 96 : 256);
    return k >= 1024 && (are_few || (least <= 16 && most > 64 && most * share < 384));
}

// Beyond this, a shared A is better staged again for each tile of one wide product.
constexpr int widest_kept_operand = 48;

// cuBLAS wins on large products, except that the tensor-core kernels beat its real double ones by pointer
// array, and keep up in single precision. It is not worth loading for a little work.
template <class T>
constexpr bool cublas_is_faster(int m, int n, int k, int64_t batch, bool by_pointers, bool has_mma) {
    const int least = std::min({m, n, k});
    if (std::is_same_v<T, double>)
        return least > 128 && !(by_pointers && has_mma);
    if (is_single<T> && has_mma)
        return least > (is_complex<T> ? 256 : 768);
    return least >= 128 || (least > (is_single<T> ? 48
                                     : has_mma    ? 112
                                                  : 80) &&
                            static_cast<double>(batch) * m * n * k >= 0x1p26);
}

// Classed by the length of a sum. Without a number of resident warps, the compiler saves registers by making
// the loads wait for each other.
template <auto... Fields> struct GemvRow {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX});
    static constexpr int lanes = field_or<Fields...>(Lanes{1});
    static constexpr int terms = field_or<Fields...>(Terms{1});
    static constexpr int outputs = field_or<Fields...>(Outputs{1});
    // In a short block, later loads still need the cache lines that earlier ones fetched.
    static constexpr bool streams = field_or<Fields...>(Streams{size > 64});
    static constexpr int resident_warps = field_or<Fields...>(ResidentWarps{0});
    static constexpr int warps = field_or<Fields...>(Warps{4});
};

template <int Size> using ShortGemv = GemvRow<UpTo{Size}, Lanes{1}, Terms{Size}, Warps{8}>;

template <class T>
using SingleGemvClasses = SizeClasses<ShortGemv<2>, ShortGemv<4>, ShortGemv<6>,
                                      GemvRow<UpTo{32}, Lanes{1}, Terms{8}, ResidentWarps{32}, Warps{8}>,
                                      GemvRow<UpTo{INT_MAX}, Lanes{1}, Terms{128 / sizeof(T)},
                                              ResidentWarps{16}, Warps{sizeof(T) == 4 ? 8 : 4}>>;

template <class T>
using GemvClasses = std::conditional_t<
    is_single<T>, SingleGemvClasses<T>,
    std::conditional_t<is_complex<T>,
                       SizeClasses<ShortGemv<2>, ShortGemv<4>, ShortGemv<6>,
                                   GemvRow<UpTo{48}, Lanes{1}, Terms{8}, ResidentWarps{16}>,
                                   GemvRow<UpTo{INT_MAX}, Lanes{2}, Terms{8}, ResidentWarps{16}>>,
                       SizeClasses<ShortGemv<2>, ShortGemv<4>,
                                   GemvRow<UpTo{6}, Lanes{1}, Terms{3}, ResidentWarps{64}, Warps{8}>,
                                   GemvRow<UpTo{20}, Lanes{1}, Terms{12}, ResidentWarps{24}>,
                                   GemvRow<UpTo{32}, Lanes{1}, Terms{16}, ResidentWarps{16}>,
                                   GemvRow<UpTo{INT_MAX}, Lanes{1}, Terms{16}, ResidentWarps{16}>>>>;

// Lanes share each sum where a lane for each entry of y would leave the card idle, or read part of a sector.
template <class T>
using SharedSumGemv =
    GemvRow<UpTo{INT_MAX}, Lanes{8}, Terms{is_complex<T> ? 8 : 16}, ResidentWarps{16}, Streams{false}>;

// `threads_each` is the batch's entries of y for each multiprocessor.
constexpr bool shares_gemv_sums(int outputs, int terms, double threads_each) {
    return (terms > 32 && threads_each <= 96) || (terms > 64 && outputs < 8);
}

// Neighbouring warps need the same lines of a long block whose columns are not whole lines.
template <class T>
using RaggedGemv =
    GemvRow<UpTo{INT_MAX}, Lanes{1}, Terms{128 / sizeof(T)}, ResidentWarps{16}, Warps{8}, Streams{false}>;

template <class T> constexpr bool is_ragged_gemv(int terms, int ld, double threads_each) {
    return terms > 128 && threads_each >= 768 && sizeof(T) * static_cast<size_t>(ld) % 128 != 0;
}

template <class T>
using TransposedGemvClasses = ByElementSize<
    T,
    SizeClasses<ShortGemv<2>, ShortGemv<4>, ShortGemv<6>,
                GemvRow<UpTo{8}, Lanes{2}, Terms{4}, Outputs{2}, ResidentWarps{48}>,
                GemvRow<UpTo{16}, Lanes{2}, Terms{8}, Outputs{2}, ResidentWarps{32}>,
                GemvRow<UpTo{20}, Lanes{4}, Terms{5}, Outputs{4}, ResidentWarps{32}>,
                GemvRow<UpTo{48}, Lanes{4}, Terms{8}, Outputs{2}, ResidentWarps{32}>,
                GemvRow<UpTo{INT_MAX}, Lanes{16}, Terms{4}, Outputs{2}, ResidentWarps{48}>>,
    SizeClasses<ShortGemv<2>, ShortGemv<4>, GemvRow<UpTo{6}, Lanes{1}, Terms{6}, ResidentWarps{32}, Warps{8}>,
                GemvRow<UpTo{8}, Lanes{2}, Terms{4}, Outputs{2}, ResidentWarps{32}>,
                GemvRow<UpTo{20}, Lanes{4}, Terms{4}, Outputs{4}, ResidentWarps{24}>,
                GemvRow<UpTo{48}, Lanes{8}, Terms{4}, Outputs{4}, ResidentWarps{24}>,
                GemvRow<UpTo{64}, Lanes{16}, Terms{4}, Outputs{4}, ResidentWarps{32}>,
                GemvRow<UpTo{INT_MAX}, Lanes{16}, Terms{4}, Outputs{4}, ResidentWarps{24}>>,
    SizeClasses<ShortGemv<2>, ShortGemv<4>, GemvRow<UpTo{6}, Lanes{1}, Terms{6}, ResidentWarps{32}, Warps{8}>,
                GemvRow<UpTo{20}, Lanes{4}, Terms{4}, Outputs{4}, ResidentWarps{16}>,
                GemvRow<UpTo{48}, Lanes{8}, Terms{4}, Outputs{4}, ResidentWarps{16}>,
                GemvRow<UpTo{INT_MAX}, Lanes{16}, Terms{4}, Outputs{4}, ResidentWarps{16}>>>;

} // namespace shoal::tuning
