/* shoal-trials, which measures for scripts/tune. */
#ifndef TUNING_TRIALS_H
#define TUNING_TRIALS_H

#include "bench/cases.h"
#include "bench/machine.h"

typedef struct {
    const bench_variant *variant;
    int n;
    const char *candidate; /* "usual" for the library's own choice */
} trial;

/* Prints the card's properties and rates as JSON. */
bool describe_card(const machine *bench);

/* Makes the library's next calls take that candidate's kernel. False if the program has no such one. */
bool select_candidate(const char *name);
bool candidate_has_run(void);

/* Each prints a line for each of the trials, which are all of one variant and size. False if the GPU has
 * failed, after which nothing more can run in this process. */
typedef bool trial_runner(const machine *bench, const trial *trials, int count);
trial_runner s_run_trials, d_run_trials, c_run_trials, z_run_trials;

#endif
