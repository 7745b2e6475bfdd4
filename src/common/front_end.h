/* What the front ends of all families use. A front end takes the problem that a generated wrapper has filled,
 * checks it, settles the cases without work and hands the rest to a back end. */
#ifndef SHOAL_COMMON_FRONT_END_H
#define SHOAL_COMMON_FRONT_END_H

#include "common/staging.h"
#include "common/tight.h"
#include "core/check.h"
#include "core/memory.h"
#include "core/overlap.h"
#include "core/precision.h"
#include "core/queue.h"
#include "cuda/size_bins.h"
#include "host/loop.h"

#include <string.h>

#define BACKEND_OF(routine, call) FOR_BACKEND(call, TYPED(routine##_cuda), TYPED(routine##_host))

/* Hands a checked problem to <routine>_cuda or <routine>_host. */
#define RUN_ON_BACKEND(routine, call, ...) BACKEND_OF(routine, call)(call, __VA_ARGS__)

/* The same for a routine with a _vbatched form, whose blocks must be judged even where the call has no work.
 * run_<routine> is generated. It sets the leading dimensions that the caller has left out, and deals with
 * steps. */
#define RUN_OR_JUDGE(routine, call, problem, rules, has_work)                                                \
    ((has_work) ? run_##routine(call, problem, rules, BACKEND_OF(routine, call))                             \
                : only_judge(call, rules, (problem)->batch.count))

/* Whether a call without work must reach the back end all the same, to have zeros written to its info. With
 * variable sizes, judging the blocks does that. */
static inline bool only_clears_info(const size_rules *rules, int64_t batch, bool has_work) {
    return !has_work && batch > 0 && rules->info && !sizes_vary(rules);
}

static inline shoal_status only_judge(const routine_call *call, const size_rules *rules, int64_t batch) {
    if (batch == 0 || !sizes_vary(rules))
        return SHOAL_SUCCESS;
    if (!shoal_check_limits(call, rules))
        return SHOAL_ERROR_INVALID_ARGUMENT;
#if SHOAL_HAS_GPU_KERNELS
    if (on_gpu(call))
        return shoal_run_in_bins(call, rules, batch, NULL, NULL);
#endif
    return shoal_host_run_valid(call, rules, &(const host_work){.batch = batch});
}

/* Ends a call whose blocks, if they are valid, have no work and succeed. */
static inline shoal_status settle_without_work(const routine_call *call, const size_rules *rules,
                                               int64_t batch) {
    return only_clears_info(rules, batch, false) ? shoal_clear(call, rules->info, sizeof(int) * (size_t)batch)
                                                 : only_judge(call, rules, batch);
}

/* Lowers the bound on a variable size to the most that a GPU takes, and returns the size. */
static inline extent limited_on_gpu(const routine_call *call, size_rule *size, int limit) {
    /* Without an array that would shrink every block, so RUN_OR_JUDGE then refuses the call. */
    if (on_gpu(call) && size->values.varies && size->values.bound > limit)
        size->values.bound = limit, size->is_limited = true;
    return size->values;
}

/* For a size by whose bound a GPU makes launches or deals out tiles. */
static inline extent limited_if_vast(const routine_call *call, size_rule *size) {
    return is_vast(size->values) ? limited_on_gpu(call, size, MAX_VARYING_SIZE) : size->values;
}

/* The n of a factorisation, whose rules start with m and n. A GPU makes launches for each step that the
 * bounds allow, so they cannot both be taken at their word if both are vast. */
static inline extent columns_to_factor(const routine_call *call, size_rules *rules) {
    size_rule *m = &rules->sizes[0], *n = &rules->sizes[1];
    return is_vast(m->values) ? limited_if_vast(call, n) : n->values;
}

/* The bound on the rows of the matrix whose leading dimension is the rules' `index`-th. */
static inline int rows_of(const size_rules *rules, int index) {
    return rules->sizes[rules->leading[index].rows].values.bound;
}

/* Whether a square block's result replaces it. Variable leading dimensions are taken to be equal. */
static inline bool is_in_place(const matrix_operand *a, const matrix_operand *result, extent n,
                               int64_t batch) {
    return a->starts.base == result->starts.base &&
           (a->starts.stride == result->starts.stride || batch == 1) &&
           (n.bound == 1 || (a->stepped ? a->stepped->row_step == result->stepped->row_step &&
                                              a->stepped->column_step == result->stepped->column_step
                                        : a->ld.bound == result->ld.bound));
}

static inline any_scalar pack_scalar(scalar value) {
    any_scalar packed = {{0}};
    memcpy(&packed, &value, sizeof value);
    return packed;
}

#endif
