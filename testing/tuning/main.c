/* usage: shoal-trials --card | shoal-trials <PLAN
 * A line of the plan is a precision, a routine of shoal-bench, a size and the candidates to time on it. */
#include "common/messages.h"
#include "trials.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char program_name[] = "shoal-trials";

enum { MOST_CANDIDATES = 256 };

static const bench_variant *variant_named(const char *name) {
    for (int i = 0; name && i < variant_count; i++)
        if (strcmp(bench_variants[i].name, name) == 0)
            return &bench_variants[i];
    return NULL;
}

static bool run_line(const machine *bench, char *line) {
    static const char letters[] = "sdcz", spaces[] = " \n";
    static trial_runner *const runners[] = {s_run_trials, d_run_trials, c_run_trials, z_run_trials};
    const char *precision = strtok(line, spaces), *letter = precision ? strchr(letters, precision[0]) : NULL;
    const bench_variant *variant = variant_named(strtok(NULL, spaces));
    const char *size = strtok(NULL, spaces);
    const int n = size ? atoi(size) : 0;
    if (!letter || !variant || n < 1) {
        fputs("shoal-trials: a line of the plan lacks its precision, routine or size\n", stderr);
        return false;
    }
    trial trials[MOST_CANDIDATES];
    int count = 0;
    for (const char *name = NULL; count < MOST_CANDIDATES && (name = strtok(NULL, spaces));)
        trials[count++] = (trial){variant, n, name};
    return count == 0 || runners[letter - letters](bench, trials, count);
}

int main(int argc, char **argv) {
    const bool describes = argc == 2 && strcmp(argv[1], "--card") == 0;
    if (argc > 1 && !describes) {
        fputs("usage: shoal-trials --card | shoal-trials <PLAN\nscripts/tune runs this program.\n", stderr);
        return 2;
    }
    machine bench;
    if (!machine_open(&bench, "cuda", false))
        return EXIT_FAILURE;
    list_variants();
    bool is_sound = !describes || describe_card(&bench);
    char *line = NULL;
    size_t room = 0;
    while (!describes && is_sound && getline(&line, &room, stdin) > 0)
        is_sound = run_line(&bench, line);
    free(line);
    machine_close(&bench);
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
