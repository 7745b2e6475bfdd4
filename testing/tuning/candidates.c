/* Takes the place of a table in the library, and runs the candidate that was selected last. scripts/tune
 * compiles each candidate to a function with the type of run_tuned_row. */
#include "common/tuned.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

typedef bool tuned_runner(const routine_call *call, tuned_routine routine, const void *problem,
                          shoal_status *status);

tuned_runner shoal_srun_tuned_row, shoal_crun_tuned_row, shoal_zrun_tuned_row;
bool select_candidate(const char *name);
bool candidate_has_run(void);

static tuned_runner *selected;
static bool has_run;

bool select_candidate(const char *name) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "shoal_candidate_%s", name);
    const void *address = dlsym(dlopen(NULL, RTLD_NOW), symbol);
    memcpy(&selected, &address, sizeof selected);
    has_run = strcmp(name, "usual") == 0;
    return selected || has_run;
}

bool candidate_has_run(void) {
    return has_run;
}

/* A trial calls a routine of its candidate's precision alone. */
static bool run_selected(const routine_call *call, tuned_routine routine, const void *problem,
                         shoal_status *status) {
    const bool runs = selected && selected(call, routine, problem, status);
    has_run = has_run || runs;
    return runs;
}

#define DEFINE_FOR(letter)                                                                                   \
    bool shoal_##letter##run_tuned_row(const routine_call *call, tuned_routine routine, const void *problem, \
                                       shoal_status *status) {                                               \
        return run_selected(call, routine, problem, status);                                                 \
    }
DEFINE_FOR(s)
DEFINE_FOR(d)
DEFINE_FOR(c)
DEFINE_FOR(z)
