/* Timing and checking candidates on one case, as the benchmark does. */
#include "bench/workload.h"
#include "trials.h"

#include <math.h>
#include <stdio.h>

static const char *outcome_of(workload *work, const trial *which, double *time) {
    if (!select_candidate(which->candidate))
        return "absent";
    *time = median_time(work->bench, workload_restore, run_call, work);
    if (isnan(*time))
        return "failed";
    if (!candidate_has_run())
        return "declined";
    return workload_error(work) < threshold_of(work->call.routine) ? "ok" : "wrong";
}

bool PER_PRECISION(run_trials)(const machine *bench, const trial *trials, int count) {
    bench_case which = {trials->variant, trials->n, standard_batch(trials->variant, trials->n)};
    while (workload_bytes(&which) > 0.5 * bench->memory_bytes && which.batch > 1)
        which.batch /= 2;
    workload work;
    bool is_sound = workload_create(&work, bench, &which);
    for (int i = 0; i < count && is_sound; i++) {
        double time = NAN;
        const char *outcome = outcome_of(&work, &trials[i], &time);
        printf("%s,%s,%d,%lld,%s,%.2f,%s\n", PRECISION_LETTER, which.variant->name, which.n,
               (long long)which.batch, trials[i].candidate, time, outcome);
        fflush(stdout);
        is_sound = !shoal_queue_sync(bench->queue);
    }
    if (!is_sound)
        fprintf(stderr, "shoal-trials: %s\n", shoal_last_error());
    workload_free(&work);
    return is_sound;
}
