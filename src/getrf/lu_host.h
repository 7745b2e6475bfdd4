/* LU of one block on the host, and the solve with its factors. `pivots` is NULL for no pivoting. */
#ifndef SHOAL_GETRF_LU_HOST_H
#define SHOAL_GETRF_LU_HOST_H

#include "host/kernels.h"

/* Returns info. */
int TYPED(factor_lu_host)(const host_tools *tools, matrix_view a, int *pivots);

/* `factors` is op(A): transposed, its lower triangle is the one with a stored diagonal. */
void TYPED(solve_lu_host)(const host_tools *tools, matrix_view factors, bool is_transposed, const int *pivots,
                          matrix_view x, intptr_t ahead);

/* One block of a geinv_problem. The scratch has careful_lu_bytes. */
void TYPED(invert_block_host)(const void *context, int64_t block, const host_tools *tools);

#endif
