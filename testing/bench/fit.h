/* What a sweep over batch sizes says. The batches rise, and a time of NaN marks a point that is missing. */
#ifndef BENCH_FIT_H
#define BENCH_FIT_H

#include <stdint.h>

/* time = latency + batch / rate */
typedef struct {
    double latency_us, blocks_per_us;
    double typical_error, worst_error; /* root mean square and largest, as shares of the measured times */
} batch_fit;

/* Minimises the relative errors, so that short and long times count alike, with a latency of at least 0.
 * Every field is NaN if there are fewer than two points, or if the time does not grow with the batch. */
batch_fit fit_times(int count, const int64_t *batches, const double *times_us);

/* The least batch whose batch / time is that share of the rate. */
double batch_for_share(const batch_fit *fit, double share);

typedef enum {
    LEADS_UNKNOWN,   /* no batch has both times */
    LEADS_ALWAYS,    /* from `batch`, the first */
    LEADS_FROM,      /* from `batch` on, interpolated between two points */
    LEADS_LATER,     /* behind at `batch`, the last, but its rate is the higher */
    LEADS_SOMETIMES, /* behind at `batch`, the last, but ahead at an earlier one */
    LEADS_NEVER
} lead_kind;

typedef struct {
    lead_kind kind;
    int64_t batch;
} crossover;

/* Where the challenger becomes the faster for good. It goes by the measured times, since a crossover often
 * lies at the bend of a curve, where a line fits worst. */
crossover find_crossover(int count, const int64_t *batches, const double *challenger_us,
                         const double *holder_us);

#endif
