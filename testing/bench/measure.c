#include "measure.h"

#include "accuracy.h"
#include "call_cost.h"
#include "mix.h"
#include "reference/ratios.h"
#include "sparse/sparse_workload.h"
#include "staging.h"

#include <math.h>
#include <omp.h>

enum { LARGE_GPU_GEMM = 4096, LARGE_HOST_GEMM = 1024 };

static peer_form peer_of(const workload *work, int form) {
#if BENCH_HAS_CUDA
    if (work->bench->is_gpu)
        return gpu_peer(work, form);
#endif
    return host_peer(work, form);
}

/* cuBLAS's QR takes seconds on large blocks, so after its first case it is spared a slow warm-up. */
static double time_of_peer(workload *work, bench_step run) {
    static bool has_run[GTSV + 1];
    const bool is_loaded_qr = is_qr(work->routine) && has_run[work->routine->family];
    has_run[work->routine->family] = true;
    return (is_loaded_qr ? median_time_of_loaded_code : median_time)(work->bench, workload_restore, run,
                                                                     work);
}

/* Keeps the vendor's faster form. */
static void time_peer(workload *work, measurement *result) {
    for (int form = 0; form < PEER_FORMS; form++) {
        const peer_form peer = peer_of(work, form);
        const double time = peer.name ? time_of_peer(work, peer.run) : NAN;
        if (!isnan(time) && !(result->peer_us <= time)) {
            result->peer_us = time;
            result->peer = peer.name;
        }
    }
}

static void time_workload(workload *work, timing_method method, measurement *result) {
    switch (method) {
    case TIME_ALONE:
        result->time_us = median_time(work->bench, workload_restore, workload_run, work);
        break;
    case TIME_WITH_SYNC:
        result->time_us = median_wall_time(work->bench, workload_restore, workload_run, work);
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
    if (!isnan(result->time_us)) {
        result->error_ratio = workload_error(&work);
        if (!bench->only_checks && method == TIME_ALONE)
            time_peer(&work, result);
    }
    workload_free(&work);
}

static void measure_mix(const machine *bench, const bench_case *which, measurement *result) {
    mixed_workload mix;
    if (mix_create(&mix, bench, which))
        result->time_us = median_time(bench, mix_restore, mix_run, &mix);
    if (!isnan(result->time_us)) {
        result->error_ratio = mix_error(&mix);
        if (!bench->only_checks)
            result->fixed_us = median_time(bench, mix_restore, mix_run_parts, &mix);
        if (result->fixed_us > 0)
            add_note(result, "%.2f times the fixed-size calls", result->time_us / result->fixed_us);
    }
    mix_free(&mix);
}

static measurement measure(const machine *bench, const bench_case *which, timing_method method) {
    const bench_routine *routine = which->routine;
    measurement result = {.time_us = NAN, .peer_us = NAN};
    bench_case parts[MAX_MIX_PARTS] = {*which};
    double memory = 0;
    for (int part = routine->mix ? parts_of_mix(which, parts) : 1; part-- > 0;) {
        const double batch = (double)parts[part].batch;
        result.bytes += batch * least_bytes(routine, parts[part].n, sizeof(scalar));
        result.flops += batch * least_flops(routine, parts[part].n) * REAL_FLOPS_PER_FLOP;
        memory += workload_bytes(&parts[part]);
    }
    /* The host would promise more memory than it has, and then kill the process. */
    if (memory > 0.8 * bench->memory_bytes) {
        result.failure = "it does not fit in memory";
        return result;
    }
    if (routine->mix)
        measure_mix(bench, which, &result);
    else
        measure_fixed(bench, which, method, &result);
    if (isnan(result.time_us)) {
        /* A kernel that failed has left no message yet. */
        shoal_queue_sync(bench->queue);
        result.failure = shoal_last_error();
    }
    result.is_right =
        !result.failure && result.error_ratio < (routine->family <= TRSM ? BLAS_THRESHOLD : LAPACK_THRESHOLD);
    return result;
}

static double gemm_rate(const machine *bench) {
    const bench_routine gemm = {.family = GEMM};
    const bench_case large = {&gemm, bench->is_gpu ? LARGE_GPU_GEMM : LARGE_HOST_GEMM,
                              bench->is_gpu ? 1 : omp_get_max_threads()};
    measurement result = {.peer_us = NAN};
    workload work;
    if (workload_create(&work, bench, &large))
        time_peer(&work, &result);
    workload_free(&work);
    return (double)large.batch * least_flops(&gemm, large.n) * REAL_FLOPS_PER_FLOP / result.peer_us;
}

const bench_precision PER_PRECISION(precision) = {PRECISION_LETTER, measure, measure_sparse, gemm_rate,
                                                  print_accuracy};
