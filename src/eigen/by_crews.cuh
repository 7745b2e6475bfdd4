// The kernel that gives each block a crew and room for a copy: in shared memory if it fits there, and
// otherwise in a slot of scratch.
//
// On chip a CTA has several crews, and the lanes of one more warp lead them.
#pragma once

#include "cuda/slots.cuh"
#include "eigen/eigen_tuning.cuh"
#include <shoal/device/detail/shifted_qr.cuh>

namespace shoal {

struct CtaBarrier {
    static SHOAL_DEVICE void sync() { sync_cta(); }
    static SHOAL_DEVICE bool any(bool vote) { return sync_cta_any(vote); }
};

constexpr int crew_in_scratch = 512;

// What each block needs.
struct CrewNeeds {
    int size;
    size_t room_bytes, copy_bytes;

    bool fit_on_chip(const routine_call *call) const {
        return room_bytes + copy_bytes + 128 <= call->queue->gpu.shared_bytes_per_cta;
    }
};

// A Job has its types of Entry and Crews, the call's `batch`, start(call), which comes once the room is sure,
// and take(rank, crew size, is alone in the CTA, block, exists, memory).
template <class Job, bool IsOnChip> struct ByCrews : ShapedAtLaunch {
    struct Problem {
        Job job;
        CrewNeeds each;
        int crews;
        Slots slots;
    };

    static constexpr int threads = IsOnChip ? Job::Crews::most_threads + warp_size : crew_in_scratch,
                         resident_ctas = IsOnChip ? tuning::crew_ctas_per_multiprocessor : 1;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const block_set &batch = problem.job.batch;
        const int size = problem.each.size, crews = problem.crews;
        if constexpr (IsOnChip) {
            const bool is_spare = thread_index() >= crews * size;
            const int own = is_spare ? 0 : thread_index() / size,
                      led = thread_index() - (cta_threads() - warp_size);
            const int64_t index = cta * crews + own, count = count_of(batch);
            const auto room = [&](int crew) {
                const int offset = crew * static_cast<int>(problem.each.room_bytes);
                return shared_memory<char>() + offset;
            };
            const int copy_offset = own * static_cast<int>(problem.each.copy_bytes);
            problem.job.take(
                is_spare ? Crew<CtaBarrier>::idle : thread_index() - own * size, size, crews == 1,
                block_in(batch, smaller(index, count - 1)), index < count,
                {room(own), room(crews) + copy_offset, is_within(led, crews) ? room(led) : nullptr});
        } else {
            problem.slots.for_own_blocks(cta, batch, [&](int64_t block, char *memory) {
                problem.job.take(thread_index(), size, true, block, true,
                                 CrewMemory::alone(memory, problem.each.room_bytes, thread_index()));
            });
        }
    }
};

// As many as leave room and work for the other CTAs of a multiprocessor.
template <class Crews> int crews_per_cta(const routine_call *call, const CrewNeeds &each, int64_t blocks) {
    constexpr int ctas = tuning::crew_ctas_per_multiprocessor;
    const int64_t even_share = divide_rounding_up(blocks, int64_t{call->queue->gpu.multiprocessors} * ctas);
    int crews = static_cast<int>(std::min<int64_t>({even_share, warp_size, Crews::most_threads / each.size}));
    while (crews > 1 && resident_by_bytes(call, (each.room_bytes + each.copy_bytes) * crews) < ctas)
        crews--;
    return crews;
}

template <class Job> shoal_status run_by_crews(const routine_call *call, const Job &job, CrewNeeds each) {
    if (!each.fit_on_chip(call)) {
        each.size = crew_in_scratch;
        return with_slots(call, job.batch.count, each.room_bytes + each.copy_bytes,
                          {tuning::spectral_slots_per_multiprocessor}, [&](const Slots &slots) {
                              const shoal_status status = job.start(call);
                              return status ? status
                                            : launch<ByCrews<Job, false>>(call, {job, each, 1, slots},
                                                                          all_blocks(slots.count),
                                                                          {1, 1, each.size, 0});
                          });
    }
    // Each crew's rows then start in the banks where those of the crew before it end.
    each.copy_bytes += (each.size * sizeof(typename Job::Entry) + 128 - each.copy_bytes % 128) % 128;
    const int crews = crews_per_cta<typename Job::Crews>(call, each, job.batch.count);
    const int warps = divide_rounding_up(crews * each.size, warp_size) + 1;
    const shoal_status status = job.start(call);
    return status ? status
                  : launch<ByCrews<Job, true>>(
                        call, {job, each, crews, {}}, job.batch,
                        {1, crews, warps * warp_size, (each.room_bytes + each.copy_bytes) * crews});
}

} // namespace shoal
