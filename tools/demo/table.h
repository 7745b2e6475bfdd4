/* The demo's table of results. */
#ifndef DEMO_TABLE_H
#define DEMO_TABLE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *routine;
    int n;
    int64_t blocks;
    int64_t left_out;   /* blocks that have no result to check */
    const char *reason; /* what those blocks are */
    double microseconds;
    double ratio, threshold;
} demo_row;

void print_heading(void);

/* Returns whether the row passes. */
bool print_row(const demo_row *row);

#endif
