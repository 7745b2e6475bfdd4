// Size classes and crews of the eigen family, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "cuda/tuning_fields.cuh"
#include <shoal/device/detail/eigen_in_thread.cuh>

namespace shoal::tuning {

template <auto... Fields> struct SpectralRow {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX});
    static constexpr int warps = field_or<Fields...>(Warps{2});
    static constexpr int resident_warps = field_or<Fields...>(ResidentWarps{0});
    static constexpr auto method = static_cast<EigenMethod>(field_or<Fields...>(EigenMethod::jacobi));
};

// A thread for each block.
template <class T>
using SyevClasses = std::conditional_t<
    is_complex<T>, SizeClasses<SpectralRow<UpTo{2}>, SpectralRow<UpTo{4}>>,
    SizeClasses<SpectralRow<UpTo{2}>, SpectralRow<UpTo{3}>, SpectralRow<UpTo{4}, EigenMethod::shifted_qr>,
                SpectralRow<UpTo{6}, EigenMethod::shifted_qr>,
                SpectralRow<UpTo{8}, EigenMethod::shifted_qr, Warps{1}>>>;

template <class T>
using GesvdClasses =
    std::conditional_t<is_complex<T>, SizeClasses<SpectralRow<UpTo{2}>, SpectralRow<UpTo{3}>>,
                       SizeClasses<SpectralRow<UpTo{2}>, SpectralRow<UpTo{3}>, SpectralRow<UpTo{4}>>>;

// Threads for a block with so many rows to rotate.
constexpr int crew_for(int rows) {
    return rows <= 32 ? (rows + 1) / 2 : rows;
}

// While the leaders of one sweep, the others can work.
constexpr int crew_ctas_per_multiprocessor = 3;

// For copies in scratch. The lanes that share a column there read whole sectors.
constexpr int spectral_slots_per_multiprocessor = 2, fewest_parts_in_scratch = 8;

} // namespace shoal::tuning
