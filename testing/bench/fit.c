#include "fit.h"

#include <math.h>
#include <stdbool.h>

typedef struct {
    double latency_us, us_per_block;
} line;

/* Least squares with weights of 1 / time², about the weighted means, where sums do not cancel. */
static line fit_line(int count, const int64_t *batches, const double *times_us) {
    double weights = 0, mean_batch = 0, mean_time = 0;
    int points = 0;
    for (int i = 0; i < count; i++) {
        if (!(times_us[i] > 0))
            continue;
        const double weight = 1 / (times_us[i] * times_us[i]);
        points++;
        weights += weight;
        mean_batch += weight / weights * ((double)batches[i] - mean_batch);
        mean_time += weight / weights * (times_us[i] - mean_time);
    }
    if (points < 2)
        return (line){NAN, NAN};
    double variance = 0, covariance = 0;
    for (int i = 0; i < count; i++) {
        if (!(times_us[i] > 0))
            continue;
        const double weight = 1 / (times_us[i] * times_us[i]), offset = (double)batches[i] - mean_batch;
        variance += weight / weights * offset * offset;
        covariance += weight / weights * offset * (times_us[i] - mean_time);
    }
    const double slope = covariance / variance, latency = mean_time - slope * mean_batch;
    if (latency >= 0)
        return (line){latency, slope};
    return (line){0, (covariance + mean_batch * mean_time) / (variance + mean_batch * mean_batch)};
}

batch_fit fit_times(int count, const int64_t *batches, const double *times_us) {
    const line best = fit_line(count, batches, times_us);
    if (!(best.us_per_block > 0))
        return (batch_fit){NAN, NAN, NAN, NAN};
    double squares = 0, worst = 0;
    int points = 0;
    for (int i = 0; i < count; i++) {
        if (!(times_us[i] > 0))
            continue;
        const double error = (best.latency_us + best.us_per_block * (double)batches[i]) / times_us[i] - 1;
        points++;
        squares += error * error;
        worst = fmax(worst, fabs(error));
    }
    return (batch_fit){best.latency_us, 1 / best.us_per_block, sqrt(squares / points), worst};
}

double batch_for_share(const batch_fit *fit, double share) {
    const double batch = ceil(share / (1 - share) * fit->latency_us * fit->blocks_per_us);
    return batch < 1 ? 1 : batch;
}

crossover find_crossover(int count, const int64_t *batches, const double *challenger_us,
                         const double *holder_us) {
    crossover found = {LEADS_UNKNOWN, 0};
    bool has_led = false;
    double deficit = 0;
    for (int i = 0; i < count; i++) {
        const double lead = holder_us[i] - challenger_us[i];
        if (isnan(lead))
            continue;
        if (lead <= 0) {
            found = (crossover){has_led ? LEADS_SOMETIMES : LEADS_NEVER, batches[i]};
            deficit = -lead;
            continue;
        }
        has_led = true;
        if (found.kind == LEADS_UNKNOWN) {
            found = (crossover){LEADS_ALWAYS, batches[i]};
        } else if (found.kind == LEADS_NEVER || found.kind == LEADS_SOMETIMES) {
            const double to_tie = (double)(batches[i] - found.batch) * deficit / (deficit + lead);
            found = (crossover){LEADS_FROM, found.batch + (int64_t)to_tie + 1};
        }
    }
    if (found.kind == LEADS_NEVER && fit_times(count, batches, challenger_us).blocks_per_us >
                                         fit_times(count, batches, holder_us).blocks_per_us)
        found.kind = LEADS_LATER;
    return found;
}
