/* Wall-clock time, for differences. */
#ifndef SOLVE_CLOCK_H
#define SOLVE_CLOCK_H

#include <time.h>

static inline double now_in_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
