/* The demo's table of results. */
#ifndef DEMO_TABLE_H
#define DEMO_TABLE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *routine;
    int n;
    int64_t blocks;
    int64_t singular; /* blocks left out of the ratio, because they have no solution to check */
    double microseconds;
    double ratio, threshold;
} demo_row;

void print_heading(void);

/* Returns whether the row passes. */
bool print_row(const demo_row *row);

#endif
