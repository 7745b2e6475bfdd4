#include "measure.h"

#include "reference/ratios.h"
#include "workload.h"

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

/* Keeps the vendor's faster form. */
static void time_peer(workload *work, measurement *result) {
    for (int form = 0; form < PEER_FORMS; form++) {
        const peer_form peer = peer_of(work, form);
        const double time = peer.name ? median_time(work->bench, workload_restore, peer.run, work) : NAN;
        if (!isnan(time) && !(result->peer_us <= time)) {
            result->peer_us = time;
            result->peer = peer.name;
        }
    }
}

static measurement measure(const machine *bench, const bench_case *which) {
    const double batch = (double)which->batch;
    const routine_family family = which->routine->family;
    measurement result = {.bytes = batch * least_bytes(which->routine, which->n, sizeof(scalar)),
                          .flops = batch * least_flops(which->routine, which->n),
                          .peer_us = NAN};
    /* The host would promise more memory than it has, and then kill the process. */
    const double entries = batch * which->n *
                           (family == GTSV   ? 4
                            : family == GEMM ? 3.0 * which->n
                                             : which->n + 2.0);
    if (entries * sizeof(scalar) + 3 * batch * sizeof(void *) > 0.8 * bench->memory_bytes) {
        result.failure = "it does not fit in memory";
        return result;
    }
    workload work;
    result.time_us = workload_create(&work, bench, which)
                         ? median_time(bench, workload_restore, workload_run, &work)
                         : NAN;
    if (isnan(result.time_us)) {
        /* A kernel that failed has left no message yet. */
        shoal_queue_sync(bench->queue);
        result.failure = shoal_last_error();
    } else {
        result.error_ratio = workload_error(&work);
        result.is_right =
            result.error_ratio < (family == GEMM || family == TRSV ? BLAS_THRESHOLD : LAPACK_THRESHOLD);
        time_peer(&work, &result);
    }
    workload_free(&work);
    return result;
}

static double gemm_rate(const machine *bench) {
    const bench_routine gemm = {.family = GEMM, .trans = SHOAL_NO_TRANS};
    const bench_case large = {&gemm, bench->is_gpu ? LARGE_GPU_GEMM : LARGE_HOST_GEMM,
                              bench->is_gpu ? 1 : omp_get_max_threads()};
    measurement result = {.peer_us = NAN};
    workload work;
    if (workload_create(&work, bench, &large))
        time_peer(&work, &result);
    workload_free(&work);
    return (double)large.batch * least_flops(&gemm, large.n) / result.peer_us;
}

const bench_precision PER_PRECISION(precision) = {PRECISION_LETTER, measure, gemm_rate};
