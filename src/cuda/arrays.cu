#include "cuda/arrays.h"

#include "cuda/launch.cuh"
#include "cuda/scratch.cuh"

namespace shoal {
namespace {

// A launch counts its elements in 30 bits.
constexpr int index_bits = 30;
constexpr int most_axes = 8;

int64_t most_in_a_launch(const routine_call *call) {
    return std::min(int64_t{1} << index_bits, call->queue->gpu.max_ctas_per_launch * 1024);
}

// Divides an index by a product and a shift.
struct Axis {
    unsigned size, multiplier;
    int shift, depth;
    int64_t from, to;

    static Axis of(const copy_axis &axis) {
        int shift = index_bits;
        while (int64_t{1} << (shift - index_bits) < axis.size)
            shift++;
        return {static_cast<unsigned>(axis.size),
                static_cast<unsigned>(divide_rounding_up(int64_t{1} << shift, axis.size)),
                shift,
                static_cast<int>(axis.depth),
                axis.from,
                axis.to};
    }
};

// Threads go through the elements in the order of `to`, so stores are whole lines. A CTA covers whole small
// blocks, or several columns of a larger one, so L1 turns its gathers into whole lines too.
template <class Word> struct CopyArray {
    static constexpr int Terms = 8, threads = 256, resident_ctas = 0, units_per_cta = Terms * threads;
    static constexpr size_t shared_bytes = 0;

    struct Problem {
        const char *from;
        char *to;
        int64_t depth;
        unsigned count;
        int rank;
        bool keeps_other_triangle;
        Axis axes[most_axes];
    };

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const unsigned first = static_cast<unsigned>(cta) * units_per_cta + thread_index();
        unsigned rest[Terms];
        int64_t from[Terms] = {}, to[Terms] = {};
        int depth[Terms] = {};
        SHOAL_UNROLL
        for (int t = 0; t < Terms; t++)
            rest[t] = first + t * threads;
        SHOAL_NO_UNROLL
        for (int a = 0; a < problem.rank; a++) {
            const Axis axis = problem.axes[a];
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++) {
                const auto outer = static_cast<unsigned>(uint64_t{rest[t]} * axis.multiplier >> axis.shift);
                const unsigned index = rest[t] - outer * axis.size;
                from[t] += index * axis.from, to[t] += index * axis.to,
                    depth[t] += static_cast<int>(index) * axis.depth;
                rest[t] = outer;
            }
        }
        Word words[Terms];
        SHOAL_UNROLL
        for (int t = 0; t < Terms; t++)
            words[t] = first + t * threads < problem.count && problem.depth + depth[t] >= 0
                           ? *in_global_memory(reinterpret_cast<const Word *>(problem.from + from[t]))
                           : 0;
        SHOAL_UNROLL
        for (int t = 0; t < Terms; t++)
            if (first + t * threads < problem.count &&
                (!problem.keeps_other_triangle || problem.depth + depth[t] >= 0))
                *in_global_memory(reinterpret_cast<Word *>(problem.to + to[t])) = words[t];
    }
};

// The part of the copy that starts at `start` and has its first `rank` axes. One that is too much for a
// launch is cut along its last.
template <class Word>
shoal_status copy_part(const routine_call *call, const array_copy &copy, int rank, const copy_axis &start) {
    int64_t inner = 1;
    for (int a = 0; a + 1 < rank; a++)
        inner *= copy.axes[a].size;
    const copy_axis &last = copy.axes[rank - 1];
    const int64_t run = rank > most_axes ? 0 : most_in_a_launch(call) / inner;
    shoal_status status = SHOAL_SUCCESS;
    for (int64_t k = 0; k < last.size && !status; k += std::max<int64_t>(run, 1)) {
        const copy_axis own = {std::min(run, last.size - k), start.from + k * last.from,
                               start.to + k * last.to, start.depth + k * last.depth};
        if (run == 0) {
            status = copy_part<Word>(call, copy, rank - 1, own);
            continue;
        }
        typename CopyArray<Word>::Problem problem = {copy.from + own.from,
                                                     copy.to + own.to,
                                                     own.depth,
                                                     static_cast<unsigned>(inner * own.size),
                                                     rank,
                                                     copy.keeps_other_triangle,
                                                     {}};
        for (int a = 0; a + 1 < rank; a++)
            problem.axes[a] = Axis::of(copy.axes[a]);
        problem.axes[rank - 1] = Axis::of({own.size, last.from, last.to, last.depth});
        status = launch<CopyArray<Word>>(call, problem, all_blocks(problem.count));
    }
    return status;
}

template <class Word> shoal_status copy_in_words(const routine_call *call, array_copy copy) {
    const auto bytes = static_cast<int64_t>(copy.element_size), word = int64_t{sizeof(Word)};
    if (bytes > word) {
        std::copy_backward(copy.axes, copy.axes + copy.rank, copy.axes + copy.rank + 1);
        copy.axes[0] = {bytes / word, word, word, 0};
        copy.rank++;
    }
    return copy_part<Word>(call, copy, std::max(copy.rank, 1), {});
}

// Counts from the end, so that a maximum finds the first.
struct FindFailure {
    static constexpr int Terms = 8, threads = 256, resident_ctas = 0, units_per_cta = Terms * threads;
    static constexpr size_t shared_bytes = 0;

    struct Problem {
        const int *info;
        int count;
        int *from_end;
    };

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int from_end = 0;
        SHOAL_UNROLL
        for (int t = 0; t < Terms; t++) {
            const int block = static_cast<int>(cta) * units_per_cta + t * threads + thread_index();
            from_end = block < problem.count && problem.info[block] != 0
                           ? larger(from_end, problem.count - block)
                           : from_end;
        }
        from_end = warp_max(from_end);
        if (from_end > 0 && lane_index() == 0)
            atomic_max(problem.from_end, from_end);
    }
};

} // namespace
} // namespace shoal

shoal_status shoal_copy_array_cuda(const routine_call *call, const array_copy *copy) {
    const uintptr_t bits =
        reinterpret_cast<uintptr_t>(copy->from) | reinterpret_cast<uintptr_t>(copy->to) | copy->element_size;
    return bits % sizeof(uint64_t) == 0 ? shoal::copy_in_words<uint64_t>(call, *copy)
                                        : shoal::copy_in_words<uint32_t>(call, *copy);
}

shoal_status shoal_find_failure_cuda(const routine_call *call, const int *info, int64_t batch,
                                     int64_t *block) {
    using namespace shoal;
    return with_scratch(call, sizeof(int), [&](void *slot) {
        shoal_status status = shoal_gpu_zero(call, slot, sizeof(int));
        int64_t end = 0;
        int from_end = 0;
        while (end < batch && !from_end && !status) {
            const auto count = static_cast<int>(std::min(batch - end, most_in_a_launch(call)));
            status =
                launch<FindFailure>(call, {info + end, count, static_cast<int *>(slot)}, all_blocks(count));
            status = status ? status : shoal_gpu_copy(call, &from_end, slot, sizeof from_end);
            end += count;
        }
        if (!status)
            *block = from_end ? end - from_end : -1;
        return status;
    });
}
