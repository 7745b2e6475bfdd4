/* The C library's allocators, wrapped by the linker so that one allocation can be made to fail. The SIMT
 * runner's device memory and scratch come from them too. */
#ifndef TESTING_STRESS_FAILING_HEAP_H
#define TESTING_STRESS_FAILING_HEAP_H

#include <shoal/status.h>

#include <stdbool.h>

/* Of the allocations between these two, the one with that number fails, counting from 0. The second says
 * whether there were so many. */
void fail_allocation(int number);
bool stop_failing(void);

/* How many of the allocations made between those two are not yet freed. */
int live_allocations(void);

/* Fails the case unless `status` is SHOAL_ERROR_OUT_OF_MEMORY, with a message that says so. */
void expect_out_of_memory(shoal_status status, int number);

/* Over the whole run. */
int failed_allocations(void);

#endif
