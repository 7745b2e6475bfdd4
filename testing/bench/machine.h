/* The processor under test: its queue, its clock and its copy bandwidth. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include <shoal/shoal.h>

#include <stdbool.h>

/* Returns false if it fails. */
typedef bool (*bench_step)(void *context);

typedef struct {
    char name[160];
    shoal_queue queue;
    bool is_gpu;
    bool only_checks; /* each step runs once, untimed, and the vendor not at all */
    double memory_bytes;
    double copy_bytes_per_us; /* reads and writes together */
    void *cache_filler;
    void *cublas, *cusparse, *cusolver; /* handles, on a GPU */
} machine;

/* `backend` is "cuda", "host" or NULL. On failure it says why on stderr. */
bool machine_open(machine *bench, const char *backend, bool only_checks);
void machine_close(machine *bench);

/* The median time of `run` in microseconds, or NaN if a step fails. Before each run it calls `restore`,
 * unless that is NULL, and empties the cache. If the machine only checks, it runs once and returns 0. */
double median_time(const machine *bench, bench_step restore, bench_step run, void *context);

/* The same by the host's clock, from an idle processor to an idle processor, for calls that block. */
double median_wall_time(const machine *bench, bench_step restore, bench_step run, void *context);

/* As median_time, but a warm-up of more than 200 ms is the measurement. A first call can take that long just
 * to load its kernels, so this is only for code that has already run. */
double median_time_of_loaded_code(const machine *bench, bench_step restore, bench_step run, void *context);

/* Sorts the times. */
double median_of(double *times, int count);

enum { CACHE_FILLER_BYTES = 256 << 20 };

/* gpu_machine.c, in a build with CUDA. */
bool gpu_open(machine *bench);
void gpu_close(machine *bench);
double gpu_time_once(const machine *bench, bench_step run, void *context);
bool gpu_enqueue_cache_flush(const machine *bench);
bool gpu_enqueue_copy(void *to, const void *from, size_t bytes);
bool gpu_enqueue_upload(void *to, const void *from, size_t bytes);
bool gpu_enqueue_download(void *to, const void *from, size_t bytes);
bool gpu_enqueue_spoil(void *data, size_t bytes); /* with -1 or NaN */
bool gpu_wait(void);
void *gpu_allocate_pinned(size_t bytes); /* says on stderr why it fails */
void gpu_free_pinned(void *memory);

#endif
