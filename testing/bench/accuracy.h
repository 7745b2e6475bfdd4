/* The table of shoal-bench --accuracy, in one precision. */
#ifndef BENCH_ACCURACY_H
#define BENCH_ACCURACY_H

#include "machine.h"
#include "reference/scalar.h"

#define print_accuracy PER_PRECISION(print_accuracy)

/* Prints each gtsv method's worst residual ratio on each kind of system of n unknowns. Returns false if AUTO
 * or PIVOT missed LAPACK's threshold, or if a call could not run. */
bool print_accuracy(const machine *bench, int n);

#endif
