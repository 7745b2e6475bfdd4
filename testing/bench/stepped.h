/* A case's _stepped call, on copies of its operands in the variant's layout. */
#ifndef BENCH_STEPPED_H
#define BENCH_STEPPED_H

#include "workload.h"

#define time_stepped PER_PRECISION(time_stepped)

/* Leaves the results in the workload's own arrays. Returns NAN after a failure. */
double time_stepped(workload *work);

#endif
