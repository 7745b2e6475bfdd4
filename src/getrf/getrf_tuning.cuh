// Size classes of the LU family, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "cuda/kept_kernels.cuh"
#include "cuda/lane_group.cuh"
#include "getrf/lu_problem.cuh"
#include "trsv/trsv_tuning.cuh"

namespace shoal::tuning {

enum class InLoops; // whether the steps are loops, as in lu_in_loops.cuh, or unrolled

template <auto... Fields> struct LuRow {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX});
    static constexpr int lanes = field_or<Fields...>(Lanes{1});
    static constexpr bool staged = field_or<Fields...>(Staged{false});
    static constexpr bool in_loops = field_or<Fields...>(InLoops{false});
    static constexpr int resident_warps = field_or<Fields...>(ResidentWarps{0});
    static constexpr int warps = field_or<Fields...>(Warps{2});
};

// Left to itself, the compiler would give a kernel registers for its rows and for the careful path at once.
// Unless its row says otherwise, this many warps leave it what the fast path needs.
template <class T, class Tuning, LuJob Job, bool IsListed> constexpr int resident_lu_warps() {
    if (Job == LuJob::factor || Tuning::resident_warps > 0)
        return Tuning::resident_warps;
    const int rows = divide_rounding_up(Tuning::size, Tuning::lanes), words = sizeof(T) / sizeof(int);
    const int registers = rows * (Tuning::size * words + 16) + (Job == LuJob::solve ? 30 : 22) +
                          (is_complex<T> ? 4 * words : 0) + (IsListed ? 16 : 0);
    return std::min((2048 / registers + 2) / 4 * 4, 36);
}

template <auto... Fields> using LoopRow = LuRow<InLoops{true}, Fields...>;

template <class T>
using GetrfClasses = ByPrecision<
    T,
    // s
    SizeClasses<
        LuRow<UpTo{2}, Lanes{1}, Staged{true}>, LuRow<UpTo{3}, Lanes{1}, Staged{true}>,
        LuRow<UpTo{4}, Lanes{1}, Staged{true}>, LuRow<UpTo{6}, Lanes{1}, Staged{true}>,
        LuRow<UpTo{8}, Lanes{2}, Staged{true}>, LoopRow<UpTo{12}, Lanes{4}, ResidentWarps{24}>,
        LoopRow<UpTo{16}, Lanes{8}, ResidentWarps{28}>, LoopRow<UpTo{18}, Lanes{6}, ResidentWarps{20}>,
        LoopRow<UpTo{24}, Lanes{8}, ResidentWarps{16}>, LoopRow<UpTo{32}, Lanes{32}, ResidentWarps{32}>,
        LoopRow<UpTo{36}, Lanes{12}, ResidentWarps{12}>, LoopRow<UpTo{48}, Lanes{16}, ResidentWarps{8}>,
        LoopRow<UpTo{64}, Lanes{32}, ResidentWarps{12}>>,
    // d
    SizeClasses<
        LuRow<UpTo{2}, Lanes{1}, Staged{true}>, LuRow<UpTo{3}, Lanes{1}, Staged{true}>,
        LuRow<UpTo{4}, Lanes{2}, Staged{true}>, LuRow<UpTo{5}, Lanes{1}, Staged{true}>,
        LuRow<UpTo{6}, Lanes{2}, Staged{true}>, LuRow<UpTo{8}, Lanes{8}>, LuRow<UpTo{10}, Lanes{10}>,
        LoopRow<UpTo{12}, Lanes{4}, ResidentWarps{16}>, LuRow<UpTo{16}, Lanes{16}>,
        LoopRow<UpTo{18}, Lanes{6}, ResidentWarps{12}>, LoopRow<UpTo{20}, Lanes{10}, ResidentWarps{16}>,
        LoopRow<UpTo{24}, Lanes{8}, ResidentWarps{8}>, LoopRow<UpTo{32}, Lanes{32}, ResidentWarps{16}>>,
    // c
    SizeClasses<LuRow<UpTo{2}, Lanes{1}, Staged{true}>, LuRow<UpTo{4}, Lanes{4}>, LuRow<UpTo{6}, Lanes{6}>,
                LuRow<UpTo{8}, Lanes{8}>, LoopRow<UpTo{10}, Lanes{5}, ResidentWarps{20}>,
                LuRow<UpTo{16}, Lanes{16}>, LoopRow<UpTo{20}, Lanes{10}, ResidentWarps{16}>,
                LoopRow<UpTo{24}, Lanes{8}, ResidentWarps{8}>,
                LoopRow<UpTo{32}, Lanes{32}, ResidentWarps{16}>>,
    // z
    SizeClasses<LuRow<UpTo{2}, Lanes{1}, Staged{true}>, LuRow<UpTo{4}, Lanes{4}>, LuRow<UpTo{8}, Lanes{8}>,
                LoopRow<UpTo{12}, Lanes{6}, ResidentWarps{12}>, LuRow<UpTo{16}, Lanes{16}>,
                LoopRow<UpTo{20}, Lanes{10}, ResidentWarps{8}>,
                LoopRow<UpTo{24}, Lanes{12}, ResidentWarps{8}>,
                LoopRow<UpTo{32}, Lanes{32}, ResidentWarps{12}>>>;

template <class T>
using GesvClasses = ByPrecision<
    T,
    // s
    SizeClasses<
        LuRow<UpTo{2}, Lanes{1}, Staged{true}>, LuRow<UpTo{3}, Lanes{1}, Staged{true}>,
        LuRow<UpTo{4}, Lanes{1}, Staged{true}>, LuRow<UpTo{6}, Lanes{1}, Staged{true}>,
        LuRow<UpTo{8}, Lanes{2}, Staged{true}>, LoopRow<UpTo{12}, Lanes{4}, ResidentWarps{16}>,
        LoopRow<UpTo{16}, Lanes{8}, ResidentWarps{24}>, LoopRow<UpTo{18}, Lanes{6}, ResidentWarps{16}>,
        LoopRow<UpTo{24}, Lanes{8}, ResidentWarps{16}>, LoopRow<UpTo{32}, Lanes{16}, ResidentWarps{16}>,
        LoopRow<UpTo{36}, Lanes{9}, ResidentWarps{8}>, LoopRow<UpTo{48}, Lanes{16}, ResidentWarps{8}>,
        LoopRow<UpTo{64}, Lanes{32}, ResidentWarps{12}>>,
    // d
    SizeClasses<
        LuRow<UpTo{2}, Lanes{1}, Staged{true}, ResidentWarps{32}, Warps{4}>,
        LuRow<UpTo{3}, Lanes{1}, Staged{true}, ResidentWarps{24}, Warps{4}>,
        LuRow<UpTo{4}, Lanes{2}, Staged{true}, ResidentWarps{32}>,
        LuRow<UpTo{5}, Lanes{1}, Staged{true}, ResidentWarps{16}>,
        LuRow<UpTo{6}, Lanes{2}, Staged{true}, ResidentWarps{20}>,
        LuRow<UpTo{8}, Lanes{8}, ResidentWarps{36}>, LuRow<UpTo{10}, Lanes{10}, ResidentWarps{32}>,
        LoopRow<UpTo{12}, Lanes{4}, ResidentWarps{12}>, LoopRow<UpTo{16}, Lanes{8}, ResidentWarps{16}>,
        LoopRow<UpTo{18}, Lanes{6}, ResidentWarps{12}>, LoopRow<UpTo{20}, Lanes{10}, ResidentWarps{12}>,
        LoopRow<UpTo{24}, Lanes{8}, ResidentWarps{8}>, LoopRow<UpTo{28}, Lanes{14}, ResidentWarps{12}>,
        LoopRow<UpTo{32}, Lanes{32}, ResidentWarps{16}>>,
    // c
    SizeClasses<
        LuRow<UpTo{2}, Lanes{1}, Staged{true}>, LuRow<UpTo{4}, Lanes{4}>, LuRow<UpTo{6}, Lanes{6}>,
        LuRow<UpTo{8}, Lanes{8}>, LoopRow<UpTo{10}, Lanes{5}, ResidentWarps{16}>,
        LoopRow<UpTo{16}, Lanes{8}, ResidentWarps{16}>, LoopRow<UpTo{20}, Lanes{10}, ResidentWarps{12}>,
        LoopRow<UpTo{24}, Lanes{8}, ResidentWarps{8}>, LoopRow<UpTo{32}, Lanes{32}, ResidentWarps{16}>>,
    // z
    SizeClasses<LuRow<UpTo{2}, Lanes{1}, Staged{true}>, LuRow<UpTo{4}, Lanes{4}>, LuRow<UpTo{8}, Lanes{8}>,
                LoopRow<UpTo{12}, Lanes{6}, ResidentWarps{12}>, LuRow<UpTo{16}, Lanes{16}>,
                LoopRow<UpTo{20}, Lanes{10}, ResidentWarps{8}>,
                LoopRow<UpTo{28}, Lanes{28}, ResidentWarps{12}>,
                LoopRow<UpTo{32}, Lanes{32}, ResidentWarps{8}>>>;

template <class T>
using GeinvClasses = ByPrecision<
    T,
    // s
    SizeClasses<
        LuRow<UpTo{2}, Lanes{1}, Staged{true}>, LuRow<UpTo{3}, Lanes{1}, Staged{true}>,
        LuRow<UpTo{4}, Lanes{2}, Staged{true}>, LuRow<UpTo{6}, Lanes{2}, Staged{true}>,
        LuRow<UpTo{8}, Lanes{8}>, LoopRow<UpTo{12}, Lanes{4}, ResidentWarps{16}>,
        LoopRow<UpTo{16}, Lanes{8}, ResidentWarps{24}>, LoopRow<UpTo{18}, Lanes{6}, ResidentWarps{16}>,
        LoopRow<UpTo{20}, Lanes{10}, ResidentWarps{20}>, LoopRow<UpTo{24}, Lanes{8}, ResidentWarps{12}>,
        LoopRow<UpTo{28}, Lanes{14}, ResidentWarps{16}>, LoopRow<UpTo{32}, Lanes{16}, ResidentWarps{16}>,
        LoopRow<UpTo{36}, Lanes{9}, ResidentWarps{8}>, LoopRow<UpTo{48}, Lanes{16}, ResidentWarps{8}>,
        LoopRow<UpTo{64}, Lanes{32}, ResidentWarps{12}>>,
    // d
    SizeClasses<LuRow<UpTo{2}, Lanes{1}, Staged{true}, ResidentWarps{32}>,
                LuRow<UpTo{3}, Lanes{1}, Staged{true}, ResidentWarps{24}>,
                LuRow<UpTo{4}, Lanes{2}, Staged{true}, ResidentWarps{28}>,
                LuRow<UpTo{5}, Lanes{1}, Staged{true}, ResidentWarps{16}>,
                LuRow<UpTo{6}, Lanes{2}, Staged{true}, ResidentWarps{20}>,
                LuRow<UpTo{8}, Lanes{8}, ResidentWarps{36}>, LoopRow<UpTo{12}, Lanes{4}, ResidentWarps{12}>,
                LoopRow<UpTo{16}, Lanes{8}, ResidentWarps{16}>, LoopRow<UpTo{18}, Lanes{6}, ResidentWarps{8}>,
                LoopRow<UpTo{20}, Lanes{10}, ResidentWarps{12}>,
                LoopRow<UpTo{24}, Lanes{8}, ResidentWarps{8}>,
                LoopRow<UpTo{28}, Lanes{10}, ResidentWarps{8}>>,
    // c
    SizeClasses<
        LuRow<UpTo{2}, Lanes{1}, Staged{true}>, LuRow<UpTo{4}, Lanes{4}>, LuRow<UpTo{6}, Lanes{6}>,
        LuRow<UpTo{8}, Lanes{8}>, LoopRow<UpTo{10}, Lanes{5}, ResidentWarps{16}>,
        LoopRow<UpTo{12}, Lanes{4}, ResidentWarps{12}>, LoopRow<UpTo{16}, Lanes{8}, ResidentWarps{16}>,
        LoopRow<UpTo{20}, Lanes{10}, ResidentWarps{12}>, LoopRow<UpTo{24}, Lanes{8}, ResidentWarps{8}>,
        LoopRow<UpTo{28}, Lanes{14}, ResidentWarps{12}>>,
    // z
    SizeClasses<LuRow<UpTo{2}, Lanes{1}, Staged{true}>, LuRow<UpTo{4}, Lanes{4}>, LuRow<UpTo{8}, Lanes{8}>,
                LoopRow<UpTo{12}, Lanes{6}, ResidentWarps{12}>,
                LoopRow<UpTo{16}, Lanes{16}, ResidentWarps{16}>,
                LoopRow<UpTo{20}, Lanes{10}, ResidentWarps{8}>>>;

template <class T, LuJob Job>
using AllLuClasses =
    std::conditional_t<Job == LuJob::factor, GetrfClasses<T>,
                       std::conditional_t<Job == LuJob::solve, GesvClasses<T>, GeinvClasses<T>>>;

template <class T, LuJob Job> using LuClasses = KeptClasses<T, AllLuClasses<T, Job>, 20>;

// With steps, a class that stores straight from registers would scatter its entries. Only tiny factors bear
// that.
template <LuJob Job> struct SuitsSteps {
    template <class Row>
    static constexpr bool holds_for = Row::staged || Row::in_loops ||
                                      Row::size <= (Job == LuJob::invert ? 4 : 8);
};

template <class T, LuJob Job>
using SteppedLuClasses = decltype(rows_where<SuitsSteps<Job>>(LuClasses<T, Job>{}));

// These replace the staged classes where the blocks are few.
template <class T>
using FewLuClasses = std::conditional_t<is_complex<T>, SizeClasses<LuRow<UpTo{4}, Lanes{4}>>,
                                        SizeClasses<LuRow<UpTo{4}, Lanes{4}>, LuRow<UpTo{8}, Lanes{8}>>>;

// In the other precisions, blocks above 16 go on chip. Classes of 32 are among the library's largest kernels.
template <class T>
using ListedLuClasses =
    std::conditional_t<std::is_same_v<T, double>,
                       SizeClasses<LuRow<UpTo{4}, Lanes{4}>, LuRow<UpTo{8}, Lanes{8}>,
                                   LuRow<UpTo{16}, Lanes{16}>, LuRow<UpTo{32}, Lanes{32}>>,
                       SizeClasses<LuRow<UpTo{8}, Lanes{8}>, LuRow<UpTo{16}, Lanes{16}>>>;

// gesv keeps a whole block on chip where a multiprocessor holds this many. geinv does wherever one fits.
constexpr int fewest_gesv_tiles(int nrhs) {
    return nrhs > 16 ? 3 : 2;
}

// A tile of single precision is small, and has room for more warps. Beyond 4, they load the schedulers evenly
// only as 8.
template <class T> constexpr int fewest_lu_warps(int n) {
    const int warps = is_single<T> && n > 48 ? n / 16 - (is_complex<T> ? 1 : 2) : 1;
    return warps > 5 ? 8 : std::min(warps, 4);
}

// Up to this order, gesv leaves so many right-hand sides to getrs, since they would crowd out other blocks.
constexpr int largest_gesv_by_getrs = 72, fewest_right_sides_for_getrs = 24;

// getrf takes such a block as one wide strip, and so reads it once.
template <class T> constexpr int largest_lu_in_one_strip = is_complex<T> ? 64 : 88;

// Larger blocks are halved into panels of so many columns, since strips would read L too often.
template <class T> constexpr int largest_lu_in_strips = is_complex<T> ? 384 : 800;
constexpr int widest_lu_panel = 128;

template <class... Larger>
using RealGetrsClassesWith =
    SizeClasses<SubstitutionRow<UpTo{3}, Lanes{1}>, SubstitutionRow<UpTo{4}, Lanes{2}>,
                SubstitutionRow<UpTo{6}, Lanes{2}>, SubstitutionRow<UpTo{8}, Lanes{8}>,
                SubstitutionRow<UpTo{12}, Lanes{4}>, SubstitutionRow<UpTo{16}, Lanes{16}>,
                SubstitutionRow<UpTo{20}, Lanes{10}>, SubstitutionRow<UpTo{24}, Lanes{8}>,
                SubstitutionRow<UpTo{32}, Lanes{32}>, Larger...>;

// For lists, and for transposed blocks in all but double precision.
using CoarseGetrsClasses =
    SizeClasses<SubstitutionRow<UpTo{4}, Lanes{2}>, SubstitutionRow<UpTo{8}, Lanes{8}>,
                SubstitutionRow<UpTo{16}, Lanes{16}>, SubstitutionRow<UpTo{32}, Lanes{32}>>;

// A transposed block above 32 would need too much shared memory to cross in.
template <class T, bool Transposed>
using GetrsClasses = std::conditional_t<
    Transposed, std::conditional_t<std::is_same_v<T, double>, RealGetrsClassesWith<>, CoarseGetrsClasses>,
    std::conditional_t<
        is_complex<T>,
        SizeClasses<SubstitutionRow<UpTo{2}, Lanes{1}>, SubstitutionRow<UpTo{4}, Lanes{2}>,
                    SubstitutionRow<UpTo{8}, Lanes{8}>, SubstitutionRow<UpTo{10}, Lanes{10}>,
                    SubstitutionRow<UpTo{16}, Lanes{16}>, SubstitutionRow<UpTo{24}, Lanes{24}>,
                    SubstitutionRow<UpTo{32}, Lanes{32}>>,
        RealGetrsClassesWith<
            SubstitutionRow<UpTo{36}, Lanes{is_single<T> ? 18 : 32}, ResidentWarps{is_single<T> ? 0 : 12}>,
            SubstitutionRow<UpTo{42}, Lanes{21}>, SubstitutionRow<UpTo{48}, Lanes{24}>>>>;

template <class T>
using GetrsColumnClasses = std::conditional_t<
    is_complex<T>, SizeClasses<TrsmRow<UpTo{4}, Warps{4}>, TrsmRow<UpTo{8}>, TrsmRow<UpTo{16}, Warps{1}>>,
    SizeClasses<TrsmRow<UpTo{4}, Warps{4}>, TrsmRow<UpTo{6}>, TrsmRow<UpTo{8}>, TrsmRow<UpTo{16}, Warps{1}>,
                TrsmRow<UpTo{24}, Warps{1}>, TrsmRow<UpTo{32}, Warps{1}>>>;

template <class T> constexpr bool suits_getrs_by_columns(int n, int nrhs) {
    return n <= (is_complex<T> ? 16 : 32) && nrhs > std::max(n / 4, 4);
}

// Fewer right-hand sides go one by one through registers, or take a warp each.
constexpr int fewest_right_sides_for_strips(int n) {
    return n <= 16 ? INT_MAX : n <= 32 ? 9 : n <= 48 ? 3 : 2;
}

constexpr int fewest_right_sides_for_trsm = 8;
constexpr int largest_getrs_in_strips = 384;

} // namespace shoal::tuning
