// Pieces for the general kernels, in which a whole CTA works on one block of any size.
#pragma once

#include "core/launch.cuh"
#include "core/view.cuh"

namespace shoal {

// Shared memory starts with room for one partial result from each warp. A copy of the block may follow.
constexpr size_t cta_header_bytes = size_t{16} * warp_size;

// Combines every thread's value and gives all threads the same result. `combine` is commutative.
template <class Value, class Combine> SHOAL_DEVICE Value combine_over_cta(Value value, Combine combine) {
    static_assert(warp_size * sizeof(Value) <= cta_header_bytes);
    for (int distance = 1; distance < warp_size; distance *= 2)
        value = combine(value, value.from_lane(lane_index() ^ distance));
    Value *partial = shared_memory<Value>();
    sync_cta();
    if (lane_index() == 0)
        partial[warp_index()] = value;
    sync_cta();
    value = partial[0];
    for (int warp = 1; warp < cta_threads() / warp_size; warp++)
        value = combine(value, partial[warp]);
    return value;
}

// Warps take columns and lanes take rows.
template <int Threads, class T> SHOAL_DEVICE void copy_by_cta(const Matrix<T> &to, const Matrix<T> &from) {
    for (int column = warp_index(); column < from.columns; column += Threads / warp_size)
        for (int row = lane_index(); row < from.rows; row += warp_size)
            to(row, column) = from(row, column);
}

// Runs work(block) on the block itself or, if `OnChip`, on a copy in shared memory that it then writes back.
template <int Threads, bool OnChip, class T, class Work>
SHOAL_DEVICE void work_on_block(const Matrix<T> &block, Work work) {
    if constexpr (OnChip) {
        // An odd leading dimension spreads a row over the banks.
        const Matrix<T> copy = {shared_memory<T>() + cta_header_bytes / sizeof(T), block.rows, block.columns,
                                1, block.rows | 1};
        copy_by_cta<Threads>(copy, block);
        sync_cta();
        work(copy);
        sync_cta();
        copy_by_cta<Threads>(block, copy);
    } else {
        work(block);
    }
}

// Launches Kernel<T, threads, on_chip> with a CTA for each m x n block: on chip where the block fits, and
// with more threads where few CTAs will share a multiprocessor.
template <template <class, int, bool> class Kernel, class T, class Problem>
shoal_status launch_cta_per_block(const routine_call *call, const Problem &problem) {
    const size_t limit = call->queue->gpu.shared_bytes_per_cta;
    const size_t entries = static_cast<size_t>(problem.m.bound | 1) * static_cast<size_t>(problem.n.bound);
    if (entries > (limit - cta_header_bytes) / sizeof(T))
        return launch<Kernel<T, 512, false>>(call, problem, problem.batch);
    const size_t bytes = cta_header_bytes + entries * sizeof(T);
    return bytes > limit / 4 ? launch<Kernel<T, 512, true>>(call, problem, problem.batch, 1, bytes)
                             : launch<Kernel<T, 128, true>>(call, problem, problem.batch, 1, bytes);
}

} // namespace shoal
