#include "machine.h"

#include <cblas.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Slow cases get fewer runs. One more warms up. */
enum { RUNS = 7, SLOW_RUNS = 3, SLOW_US = 3000, VERY_SLOW_US = 30000, TOO_SLOW_TO_REPEAT_US = 200000 };
enum { CACHE_LINE = 64, COPY_PIECE = 1 << 20 };

typedef double (*bench_timer)(const machine *bench, bench_step run, void *context);

static bool flush_cache(const machine *bench) {
#if BENCH_HAS_CUDA
    if (bench->is_gpu)
        return gpu_enqueue_cache_flush(bench) && !shoal_queue_sync(bench->queue);
#endif
    const volatile char *filler = bench->cache_filler;
#pragma omp parallel for
    for (size_t i = 0; i < CACHE_FILLER_BYTES; i += CACHE_LINE)
        (void)filler[i];
    return true;
}

static double wall_time_once(const machine *bench, bench_step run, void *context) {
    if (!flush_cache(bench))
        return NAN;
    const double start = omp_get_wtime();
    return run(context) && !shoal_queue_sync(bench->queue) ? 1e6 * (omp_get_wtime() - start) : NAN;
}

static double time_once(const machine *bench, bench_step run, void *context) {
#if BENCH_HAS_CUDA
    if (bench->is_gpu)
        return gpu_time_once(bench, run, context);
#endif
    return wall_time_once(bench, run, context);
}

static int compare_times(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double median_of(double *times, int count) {
    qsort(times, (size_t)count, sizeof *times, compare_times);
    return times[count / 2];
}

static double median_or_warm_up(const machine *bench, bench_timer timer, bench_step restore, bench_step run,
                                void *context, double longest_warm_up) {
    if (bench->only_checks)
        return (!restore || restore(context)) && run(context) && !shoal_queue_sync(bench->queue) ? 0 : NAN;
    double times[1 + RUNS];
    int runs = RUNS;
    for (int i = 0; i <= runs; i++) {
        times[i] = !restore || restore(context) ? timer(bench, run, context) : NAN;
        if (isnan(times[i]) || (i == 0 && times[i] > longest_warm_up) || (i == 1 && times[i] > VERY_SLOW_US))
            return times[i];
        if (i == 1 && times[i] > SLOW_US)
            runs = SLOW_RUNS;
    }
    return median_of(times + 1, runs);
}

double median_time(const machine *bench, bench_step restore, bench_step run, void *context) {
    return median_or_warm_up(bench, time_once, restore, run, context, INFINITY);
}

double median_wall_time(const machine *bench, bench_step restore, bench_step run, void *context) {
    return median_or_warm_up(bench, wall_time_once, restore, run, context, INFINITY);
}

double median_time_of_loaded_code(const machine *bench, bench_step restore, bench_step run, void *context) {
    return median_or_warm_up(bench, time_once, restore, run, context, TOO_SLOW_TO_REPEAT_US);
}

typedef struct {
    const machine *bench;
    char *to, *from;
    size_t bytes;
} copy_job;

static bool copy_once(void *context) {
    const copy_job *job = context;
#if BENCH_HAS_CUDA
    if (job->bench->is_gpu)
        return gpu_enqueue_copy(job->to, job->from, job->bytes);
#endif
#pragma omp parallel for
    for (size_t done = 0; done < job->bytes; done += COPY_PIECE)
        memcpy(job->to + done, job->from + done, COPY_PIECE);
    return true;
}

static bool measure_copy_bandwidth(machine *bench) {
    const size_t bytes = (size_t)CACHE_FILLER_BYTES * (bench->is_gpu ? 4 : 1);
    void *memory = NULL;
    if (shoal_malloc(bench->queue, &memory, 2 * bytes))
        return false;
    copy_job job = {bench, memory, (char *)memory + bytes, bytes};
    /* Untouched host pages would all be one page of zeros. */
    if (!bench->is_gpu)
        memset(memory, 1, 2 * bytes);
    bench->copy_bytes_per_us = 2.0 * (double)bytes / median_time(bench, NULL, copy_once, &job);
    return !shoal_free(bench->queue, memory) && !isnan(bench->copy_bytes_per_us);
}

static bool host_open(machine *bench) {
    char line[256], model[128] = "host";
    FILE *description = fopen("/proc/cpuinfo", "r");
    while (description && fgets(line, sizeof line, description) &&
           sscanf(line, "model name : %127[^\n]", model) != 1)
        continue;
    if (description)
        fclose(description);
    snprintf(bench->name, sizeof bench->name, "%s (%d threads)", model, omp_get_max_threads());
    bench->memory_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    memset(bench->cache_filler, 1, CACHE_FILLER_BYTES);
    return true;
}

static bool open_processor(machine *bench) {
#if BENCH_HAS_CUDA
    if (bench->is_gpu)
        return gpu_open(bench);
#endif
    return host_open(bench);
}

bool machine_open(machine *bench, const char *backend, bool only_checks) {
    *bench = (machine){.only_checks = only_checks};
    /* The host's peer is an OpenMP loop, whose threads must not start more. */
    openblas_set_num_threads(1);
    if (backend)
        setenv("SHOAL_BACKEND", backend, 1);
    shoal_backend kind = SHOAL_BACKEND_HOST;
    const bool has_queue = !shoal_queue_create(&bench->queue) &&
                           !shoal_queue_get_backend(bench->queue, &kind) &&
                           !shoal_malloc(bench->queue, &bench->cache_filler, CACHE_FILLER_BYTES);
    bench->is_gpu = kind == SHOAL_BACKEND_CUDA;
    if (has_queue && open_processor(bench) && (only_checks || measure_copy_bandwidth(bench)))
        return true;
    fprintf(stderr, "shoal-bench: cannot start. %s\n", shoal_last_error());
    machine_close(bench);
    return false;
}

void machine_close(machine *bench) {
#if BENCH_HAS_CUDA
    gpu_close(bench);
#endif
    if (bench->queue)
        shoal_free(bench->queue, bench->cache_filler);
    shoal_queue_destroy(bench->queue);
}
