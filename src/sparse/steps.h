/* A step does a little independent work for each of many indices. Its code is both C and CUDA C++.
 *
 * DEFINE_STEP(name, type) takes a function name_at(const type *, int64_t index). In one .cu file it makes the
 * kernel. In C it makes name(call, count, const type *), which runs the step on the call's back end. */
#ifndef SHOAL_SPARSE_STEPS_H
#define SHOAL_SPARSE_STEPS_H

#if defined(SHOAL_PRECISION_S) || defined(SHOAL_PRECISION_D) || defined(SHOAL_PRECISION_C) ||                \
    defined(SHOAL_PRECISION_Z)
#include "core/precision.h"
#define STEP_ON_GPU(name) TYPED(name##_cuda)
#else
#define STEP_ON_GPU(name) shoal_##name##_cuda
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type name */
#ifdef __cplusplus
#include "cuda/launch.cuh"

#define STEP_CODE static SHOAL_DEVICE

#define DEFINE_STEP(name, type)                                                                              \
    namespace {                                                                                              \
    struct name##_kernel : shoal::GroupKernel<1, 8> {                                                        \
        struct Problem {                                                                                     \
            type step;                                                                                       \
            int64_t count;                                                                                   \
        };                                                                                                   \
        static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {                                  \
            if (const int64_t index = cta * threads + shoal::thread_index(); index < problem.count)          \
                name##_at(&problem.step, index);                                                             \
        }                                                                                                    \
    };                                                                                                       \
    }                                                                                                        \
    SHOAL_INTERNAL shoal_status STEP_ON_GPU(name)(const routine_call *call, int64_t count,                   \
                                                  const type *step) {                                        \
        return shoal::launch<name##_kernel>(call, {*step, count}, all_blocks(count));                        \
    }

using shoal::atomic_add;
#else
#include "core/queue.h"
#include "sparse/host_runs.h"

#define STEP_CODE static inline

typedef struct {
    const void *step;
    int64_t count;
} host_step;

enum { INDICES_PER_RUN = 256 };

#define DEFINE_STEP(name, type)                                                                              \
    shoal_status STEP_ON_GPU(name)(const routine_call *call, int64_t count, const type *step);               \
    static inline void name##_run(const void *context, int64_t run, void *scratch) {                         \
        (void)scratch;                                                                                       \
        const host_step *all = context;                                                                      \
        const type step = *(const type *)all->step;                                                          \
        for (int64_t i = run * INDICES_PER_RUN, end = end_of_run(run, INDICES_PER_RUN, all->count); i < end; \
             i++)                                                                                            \
            name##_at(&step, i);                                                                             \
    }                                                                                                        \
    static inline shoal_status name(const routine_call *call, int64_t count, const type *step) {             \
        if (count == 0)                                                                                      \
            return SHOAL_SUCCESS;                                                                            \
        return FOR_BACKEND(call, STEP_ON_GPU(name)(call, count, step),                                       \
                           for_each_run(call, name##_run, &(const host_step){step, count},                   \
                                        runs_of(count, INDICES_PER_RUN), 2 * INDICES_PER_RUN));              \
    }

/* Returns the earlier value. */
static inline int atomic_add(int *address, int value) { /* NOLINT(readability-non-const-parameter) */
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

STEP_CODE void raise_to(int *most, int value) { /* NOLINT(readability-non-const-parameter) */
#ifdef __cplusplus
    if (*(volatile int *)most < value)
        shoal::atomic_max(most, value);
#else
    int seen = __atomic_load_n(most, __ATOMIC_RELAXED);
    while (seen < value &&
           !__atomic_compare_exchange_n(most, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

#endif
