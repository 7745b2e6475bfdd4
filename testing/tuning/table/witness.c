/* Stands between the library and its table, and fails a suite in which no row of the table has run. */
#include "common/tuned.h"

#include <stdio.h>
#include <stdlib.h>

/* The linker's --wrap gives these their names. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
bool __real_shoal_drun_tuned_row(const routine_call *call, tuned_routine routine, const void *problem,
                                 shoal_status *status);
bool __wrap_shoal_drun_tuned_row(const routine_call *call, tuned_routine routine, const void *problem,
                                 shoal_status *status);

static bool has_run;

bool __wrap_shoal_drun_tuned_row(const routine_call *call, tuned_routine routine, const void *problem,
                                 shoal_status *status) {
    const bool runs = __real_shoal_drun_tuned_row(call, routine, problem, status);
    has_run = has_run || (runs && routine == WITNESSED);
    return runs;
}
/* NOLINTEND(bugprone-reserved-identifier) */

__attribute__((destructor)) static void testify(void) {
    if (!has_run) {
        fputs("No row of the table has run.\n", stderr);
        _Exit(EXIT_FAILURE);
    }
}
