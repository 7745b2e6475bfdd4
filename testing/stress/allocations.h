/* Each of these makes every allocation of some calls fail in turn, and returns how many cases went wrong. A
 * call must then return SHOAL_ERROR_OUT_OF_MEMORY having written nothing, or be right; and it must not leak.
 */
#ifndef TESTING_STRESS_ALLOCATIONS_H
#define TESTING_STRESS_ALLOCATIONS_H

#include "stress/arena.h"

int fail_in_dense_calls(const arena *own);
int fail_in_sparse_calls(const arena *own);

#endif
