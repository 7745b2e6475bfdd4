// How a kernel that works on strips is launched. The rules were measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "core/queue.h"
#include "cuda/launch.cuh"
#include "cuda/strip.cuh"

namespace shoal {

// Its most threads are those of a whole multiprocessor. With more, registers would spill, and shared memory
// leaves too little L1 to catch them.
template <class T> struct StripKernel : TakesLists {
    static constexpr int threads = sizeof(T) == 4 ? 512 : 384, resident_ctas = 1, units_per_cta = 1;
    static constexpr size_t shared_bytes = SIZE_MAX; // unknown
};

// For a factorisation whose caller has no use for the strips as they pass.
struct IgnoreStrip {
    template <class T> SHOAL_DEVICE void operator()(const Strip<T> & /*strip*/, int /*first*/) const {}
};

// A kernel's shared memory starts with the strip, which the careful path may overwrite.
template <class T> struct StripShape {
    int rows, width; // of the largest strip
    bool widens;

    SHOAL_HOST_DEVICE size_t bytes_of_rows(int count) const {
        return sizeof(T) * static_cast<size_t>(count) * static_cast<size_t>(packet_ld<T>(width));
    }

    SHOAL_HOST_DEVICE size_t bytes() const { return bytes_of_rows(rows); }

    // For a block of that many rows, and what is left of its columns.
    SHOAL_DEVICE Strip<T> strip(int block_rows, int columns_left) const {
        return {{shared_memory<T>(), whole_panels(block_rows), whole_panels(smaller(columns_left, width)),
                 packet_ld<T>(width)},
                widens};
    }

    // What lies that many bytes beyond the strip.
    template <class Part> SHOAL_DEVICE Part *beyond(size_t offset = 0) const {
        return reinterpret_cast<Part *>(shared_memory<char>() + static_cast<unsigned>(bytes() + offset));
    }
};

template <class T> struct StripPlan {
    StripShape<T> shape = {};
    int threads = 0; // 0 if no strip fits
    size_t bytes = 0;
    int resident_ctas = 0;

    bool fits() const { return threads > 0; }
};

// Limits on the size of a block were measured with 227 KiB of shared memory. They follow a card's own.
inline int scaled_to_card(const routine_call *call, int size) {
    return static_cast<int>(call->queue->gpu.shared_bytes_per_cta / 1024 * static_cast<size_t>(size) / 227);
}

// What a kernel asks of its strips.
struct StripNeeds {
    int rows, columns;
    int rows_per_warp = INT32_MAX; // at the most
    bool are_slabs = false;        // one CTA makes a factor of them, so all but the last are whole slabs
    int64_t blocks = INT32_MAX;    // few of them get more warps each
    int widest = 0; // 0 for the usual. Only a strip that is the whole block may be wider than that.
};

// The multiprocessors take CTAs in waves, which should be even, and a wave shares out their warps.
inline int warps_for_strips(int64_t ctas_each, int most_resident, int most_warps) {
    const auto resident =
        static_cast<int>(divide_rounding_up(ctas_each, divide_rounding_up(ctas_each, most_resident)));
    return (most_warps + resident * 5 / 8) / resident;
}

// The widest strips that fit. extra_bytes(shape, threads) is the shared memory that the kernel needs beyond
// one.
template <class T, class ExtraBytes>
StripPlan<T> plan_strips(const routine_call *call, const StripNeeds &needs, ExtraBytes extra_bytes) {
    const gpu_properties &gpu = call->queue->gpu;
    constexpr int most_warps = StripKernel<T>::threads / warp_size;
    const int rows = std::max(needs.rows, 1), columns = std::max(needs.columns, 1);
    const int fewest_warps = divide_rounding_up(rows, needs.rows_per_warp);
    if (rows > MAX_VARYING_SIZE || fewest_warps > most_warps)
        return {};
    const int narrowest = needs.are_slabs ? square_size : panel_width;
    for (int widest = needs.widest ? std::max(needs.widest, narrowest) : widest_strip<T>; widest >= narrowest;
         widest = widest > widest_strip<T> ? widest_strip<T> : widest / 2) {
        const int strips = divide_rounding_up(columns, widest);
        const int width = needs.are_slabs ? std::min(columns, widest) : divide_rounding_up(columns, strips);
        const StripShape<T> shape = {whole_panels(rows), whole_panels(width), gpu.fast_fp64_mma};
        const auto bytes_with = [&](int warps) {
            return shape.bytes() + extra_bytes(shape, warps * warp_size);
        };
        const int64_t ctas = std::clamp<int64_t>(needs.blocks, 1, INT32_MAX) * (needs.are_slabs ? 1 : strips);
        const int most_resident =
            std::clamp(resident_by_bytes(call, bytes_with(fewest_warps)), 1, most_warps / fewest_warps);
        const int shared_out =
            warps_for_strips(divide_rounding_up(ctas, gpu.multiprocessors), most_resident, most_warps);
        const int wanted =
            std::max(std::min(shared_out, divide_rounding_up(rows, int64_t{2} * square_size)), fewest_warps);
        for (const int warps : {wanted, fewest_warps})
            if (const int resident = resident_by_bytes(call, bytes_with(warps)); resident > 0)
                return {shape, warps * warp_size, bytes_with(warps), std::min(resident, most_warps / warps)};
    }
    return {};
}

template <class Kernel, class T>
shoal_status launch_strips(const routine_call *call, const StripPlan<T> &plan,
                           const typename Kernel::Problem &problem, const block_set &blocks,
                           int64_t ctas_per_block = 1) {
    return launch<Kernel>(call, problem, blocks, ctas_per_block, plan.bytes, plan.threads);
}

} // namespace shoal
