// Size classes and crews of the eigen family, measured on an NVIDIA H200, whose multiprocessors are an
// H100's.
#pragma once

#include "cuda/tuning_fields.cuh"
#include <shoal/device/detail/scalar.cuh>

namespace shoal::tuning {

enum class Method { jacobi, shifted_qr }; // the first is for one lane

template <auto... Fields> struct SpectralRow {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX});
    static constexpr int warps = field_or<Fields...>(Warps{2});
    static constexpr int lanes = field_or<Fields...>(Lanes{1});
    static constexpr auto method = static_cast<Method>(field_or<Fields...>(Method::jacobi));
};

template <int Size, int LaneCount>
using QrInLanes = SpectralRow<UpTo{Size}, Lanes{LaneCount}, Warps{1}, Method::shifted_qr>;

template <class... Larger>
using RealSyevClassesWith =
    SizeClasses<SpectralRow<UpTo{2}>, SpectralRow<UpTo{3}>, SpectralRow<UpTo{4}>, Larger...>;

template <class T>
using SyevClasses =
    std::conditional_t<is_complex<T>, SizeClasses<SpectralRow<UpTo{4}>>,
                       std::conditional_t<is_single<T>, RealSyevClassesWith<QrInLanes<8, 1>>,
                                          RealSyevClassesWith<QrInLanes<6, 1>, QrInLanes<8, 1>,
                                                              QrInLanes<12, 2>, QrInLanes<16, 4>>>>;

template <class T>
using GesvdClasses =
    std::conditional_t<is_complex<T>, SizeClasses<SpectralRow<UpTo{3}>>,
                       SizeClasses<SpectralRow<UpTo{2}>, SpectralRow<UpTo{3}>, SpectralRow<UpTo{4}>>>;

// So that one CTA has work while another waits for its leaders.
constexpr int crew_ctas_per_multiprocessor = 2;

enum class Threads;    // of a CTA, without its leaders. More would leave each too few registers.
enum class PairedUpTo; // so many rows, a thread takes two of them

template <auto... Fields> struct CrewRow {
    static constexpr int most_threads = field_or<Fields...>(Threads{224});

    static constexpr int size_for(int rows) {
        return rows <= field_or<Fields...>(PairedUpTo{0}) ? (rows + 1) / 2 : std::min(rows, most_threads);
    }
};

using SyevCrews = CrewRow<Threads{224}, PairedUpTo{40}>;
template <class T> using GesvdCrews = CrewRow<Threads{sizeof(T) == 16 ? 224 : 288}, PairedUpTo{12}>;

// For copies in scratch. The lanes that share a column there read whole sectors.
constexpr int spectral_slots_per_multiprocessor = 2, fewest_parts_in_scratch = 8;

} // namespace shoal::tuning
