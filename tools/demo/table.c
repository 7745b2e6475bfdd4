#include "table.h"

#include <inttypes.h>
#include <stdio.h>

void print_heading(void) {
    printf("\n%-13s %4s %8s %10s %13s  %s\n", "routine", "n", "blocks", "time/us", "LAPACK ratio", "result");
}

bool print_row(const demo_row *row) {
    const bool passes = row->ratio < row->threshold;
    printf("%-13s %4d %8" PRId64 " %10.1f ", row->routine, row->n, row->blocks, row->microseconds);
    if (row->left_out == row->blocks)
        printf("%13s  not checked", "-");
    else
        printf("%13.2f  %s", row->ratio, passes ? "ok" : "WRONG");
    if (row->left_out)
        printf(" (%" PRId64 " %s)", row->left_out, row->reason);
    putchar('\n');
    return passes;
}
