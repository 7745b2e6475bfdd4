#include "measure.h"

#include "accuracy.h"
#include "call_cost.h"
#include "mix.h"
#include "reference/workspace.h"
#include "sparse/sparse_workload.h"
#include "staging.h"
#include "stepped.h"

#include <math.h>
#include <omp.h>

enum { LARGE_GPU_GEMM = 4096, LARGE_HOST_GEMM = 1024 };

/* The host's peer. */
static bool loop_over_blocks(void *context) {
    const workload *work = context;
#pragma omp parallel
    {
        void *of[] = {[WORKSPACE] = zeros_or_exit((size_t)workspace_count(&work->call), sizeof(scalar))};
#pragma omp for schedule(static)
        for (int64_t block = 0; block < work->call.batch; block++) {
            for (int slot = 0; slot < INFO; slot++)
                of[slot] = block_in(&work->arrays[slot], work->arrays[slot].data, block);
            work->call.routine->host_peer(&work->call, of);
        }
        free(of[WORKSPACE]);
    }
    return true;
}

static bool run_gpu_peer(void *context) {
    workload *work = context;
    return work->peer->run(&work->call, &work->vendor);
}

/* cuBLAS's QR takes seconds on large blocks, so after its first case it is spared a slow warm-up. */
static void keep_if_faster(workload *work, const char *name, bench_step run, measurement *result) {
    static bool has_run[ROUTINE_COUNT];
    const int routine = work->call.variant->routine;
    const bool is_loaded_qr = has_trait(routine, IS_QR) && has_run[routine];
    has_run[routine] = true;
    const double time =
        (is_loaded_qr ? median_time_of_loaded_code : median_time)(work->bench, workload_restore, run, work);
    if (!isnan(time) && !(result->peer_us <= time)) {
        result->peer_us = time;
        result->peer = name;
    }
}

/* Keeps the vendor's fastest form. */
static void time_peers(workload *work, measurement *result) {
    if (work->call.variant->has_no_peer)
        return;
    /* LAPACK has no increments. */
    if (!work->bench->is_gpu && !work->call.variant->is_interleaved)
        keep_if_faster(work, "OpenBLAS loop", loop_over_blocks, result);
    for (int form = 0; work->bench->is_gpu && form < MAX_GPU_PEERS; form++) {
        work->peer = &work->call.routine->gpu_peers[form];
        if (work->peer->run)
            keep_if_faster(work, work->peer->name, run_gpu_peer, result);
    }
}

static void time_workload(workload *work, timing_method method, measurement *result) {
    switch (method) {
    case TIME_ALONE:
        result->time_us = median_time(work->bench, workload_restore, run_call, work);
        break;
    case TIME_WITH_SYNC:
        result->time_us = median_wall_time(work->bench, workload_restore, run_call, work);
        break;
    case TIME_WITH_COPIES:
#if BENCH_HAS_CUDA
        result->time_us = time_with_copies(work);
#endif
        break;
    case TIME_EACH_BLOCK:
        time_single_calls(work, result);
        break;
    }
}

static void measure_fixed(const machine *bench, const bench_case *which, timing_method method,
                          measurement *result) {
    workload work;
    if (workload_create(&work, bench, which))
        time_workload(&work, method, result);
    if (!isnan(result->time_us) && which->variant->layout) {
        result->fixed_us = bench->only_checks ? 0 : result->time_us;
        result->time_us = time_stepped(&work);
        if (result->fixed_us > 0)
            add_note(result, "%.2f times _strided", result->time_us / result->fixed_us);
    }
    if (!isnan(result->time_us)) {
        result->error_ratio = workload_error(&work);
        if (!bench->only_checks && method == TIME_ALONE && !which->variant->layout)
            time_peers(&work, result);
    }
    workload_free(&work);
}

static void measure_mix(const machine *bench, const bench_case *which, measurement *result) {
    mixed_workload mix;
    if (mix_create(&mix, bench, which))
        result->time_us = median_time(bench, mix_restore, run_call, &mix);
    if (!isnan(result->time_us)) {
        result->error_ratio = mix_error(&mix);
        if (!bench->only_checks)
            result->fixed_us = median_time(bench, mix_restore, mix_run_parts, &mix);
        if (result->fixed_us > 0)
            add_note(result, "%.2f times the fixed-size calls", result->time_us / result->fixed_us);
    }
    mix_free(&mix);
}

static block_cost least_cost_of(const bench_case *which) {
    const routine_call call = call_of(which);
    return call.routine->least_cost(&call);
}

static measurement measure(const machine *bench, const bench_case *which, timing_method method) {
    const bench_variant *variant = which->variant;
    measurement result = {.time_us = NAN, .peer_us = NAN};
    bench_case parts[MAX_MIX_PARTS] = {*which};
    double memory = 0;
    for (int part = variant->mix ? parts_of_mix(which, parts) : 1; part-- > 0;) {
        const double batch = (double)parts[part].batch;
        const block_cost cost = least_cost_of(&parts[part]);
        result.bytes += batch * (cost.scalars * sizeof(scalar) + cost.integers * sizeof(int) +
                                 cost.pointers * sizeof(void *));
        result.flops += batch * cost.flops * REAL_FLOPS_PER_FLOP;
        memory += workload_bytes(&parts[part]);
    }
    /* The host would promise more memory than it has, and then kill the process. */
    if (memory > 0.8 * bench->memory_bytes) {
        result.failure = "it does not fit in memory";
        return result;
    }
    if (variant->mix)
        measure_mix(bench, which, &result);
    else
        measure_fixed(bench, which, method, &result);
    if (isnan(result.time_us)) {
        /* A kernel that failed has left no message yet. */
        shoal_queue_sync(bench->queue);
        result.failure = shoal_last_error();
    }
    result.is_right = !result.failure && result.error_ratio < threshold_of(call_of(which).routine);
    return result;
}

static double gemm_rate(const machine *bench) {
    const bench_variant gemm = {.routine = gemm_index};
    const bench_case large = {&gemm, bench->is_gpu ? LARGE_GPU_GEMM : LARGE_HOST_GEMM,
                              bench->is_gpu ? 1 : omp_get_max_threads()};
    measurement result = {.peer_us = NAN};
    workload work;
    if (workload_create(&work, bench, &large))
        time_peers(&work, &result);
    workload_free(&work);
    return (double)large.batch * least_cost_of(&large).flops * REAL_FLOPS_PER_FLOP / result.peer_us;
}

const bench_precision PER_PRECISION(precision) = {PRECISION_LETTER, measure, measure_sparse, gemm_rate,
                                                  print_accuracy};
