// A solver's sweep in one launch.
//
// Threads stride over the elements. Each CTA leaves its sums in memory, and the last to finish adds those up
// in a fixed order and makes the scalar step. So the bits do not depend on which CTA that is.
#pragma once

#include "cuda/launch.cuh"
#include "sparse/krylov/state.h"
#include <shoal/device/detail/cta.cuh>

namespace shoal {

template <class Steps, int When, int Sums> struct Sweep {
    static constexpr int threads = 256, warps = threads / warp_size, units_per_cta = 1;
    // Left to itself, the compiler saves registers by splitting the loads of a projection into two rounds.
    static constexpr int resident_ctas = Sums < PROJECTIONS_PER_SWEEP ? 0 : IS_COMPLEX ? 2 : 4;
    // A whole number of waves, whether 4, 6 or 8 CTAs fit on a multiprocessor.
    static constexpr int ctas_per_multiprocessor = 24;
    static constexpr size_t shared_bytes = sizeof(double) * warps * Sums;

    struct Problem {
        sweep_problem sweep;
        int parts;
    };

    static shoal_status enqueue(const routine_call *call, const sweep_problem &sweep) {
        const int parts = std::min({divide_rounding_up(sweep.n, threads), int{MAX_SWEEP_PARTS},
                                    call->queue->gpu.multiprocessors * ctas_per_multiprocessor});
        return launch<Sweep>(call, {sweep, parts}, all_blocks(parts));
    }

    // Leaves the CTA's sums in thread 0.
    static SHOAL_DEVICE void sum_over_cta(double (&sums)[MAX_SUMS]) {
        SHOAL_UNROLL
        for (int i = 0; i < Sums; i++)
            sums[i] = sum_over_lanes<warp_size>(sums[i]);
        combine_warps<Sums>(
            sums, [](double a, double b) { return a + b; }, warps, thread_index() == 0);
    }

    // Whether this CTA is the last, in which case `sums` become those of all.
    static SHOAL_DEVICE bool gather(const Problem &problem, int64_t cta, double (&sums)[MAX_SUMS]) {
        volatile double *partial = problem.sweep.partial_sums;
        int *finished = &problem.sweep.state->finished_parts;
        bool is_last = false;
        if (thread_index() == 0) {
            SHOAL_UNROLL
            for (int i = 0; i < Sums; i++)
                partial[int64_t{i} * MAX_SWEEP_PARTS + cta] = sums[i];
            memory_fence();
            is_last = atomic_add(finished, 1) == problem.parts - 1;
            memory_fence();
        }
        if (!sync_cta_any(is_last))
            return false;
        SHOAL_UNROLL
        for (int i = 0; i < Sums; i++)
            sums[i] = 0;
        for (int part = thread_index(); part < problem.parts; part += threads) {
            SHOAL_UNROLL
            for (int i = 0; i < Sums; i++)
                sums[i] += partial[i * MAX_SWEEP_PARTS + part];
        }
        if (thread_index() == 0)
            *finished = 0;
        sum_over_cta(sums);
        return true;
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const sweep_problem &sweep = problem.sweep;
        sweeper own = sweeper_for(sweep.state);
        if (When == UNLESS_HALTED && sweep.state->halted)
            return;
        SHOAL_NO_UNROLL
        for (int64_t i = cta * threads + thread_index(); i < sweep.n; i += int64_t{problem.parts} * threads)
            Steps::on_element(&sweep, &own, i);
        if constexpr (Sums > 0) {
            sum_over_cta(own.sums);
            if ((problem.parts == 1 || gather(problem, cta, own.sums)) && thread_index() == 0)
                Steps::on_sums(&sweep, own.sums);
        }
    }
};

} // namespace shoal

// sweeps.h says how to use it.
#define DEFINE_SUMMING_SWEEP(name, element, when, sum_count, finish)                                         \
    struct TYPED(name##_steps) {                                                                             \
        static SHOAL_DEVICE void on_element(const sweep_problem *sweep, sweeper *own, int64_t i) {           \
            element(sweep, own, i);                                                                          \
        }                                                                                                    \
        static SHOAL_DEVICE void on_sums(const sweep_problem *sweep, const double *sums) {                   \
            finish(sweep, sums);                                                                             \
        }                                                                                                    \
    };                                                                                                       \
    SHOAL_INTERNAL shoal_status TYPED(name##_cuda)(const routine_call *call, const sweep_problem *sweep) {   \
        return shoal::Sweep<TYPED(name##_steps), when, sum_count>::enqueue(call, *sweep);                    \
    }
