/* The stages of making a block-Jacobi preconditioner `m`. */
#ifndef SHOAL_SPARSE_BLOCK_JACOBI_H
#define SHOAL_SPARSE_BLOCK_JACOBI_H

#include "sparse/operator.h"

bool shoal_check_blocking(const routine_call *call, const shoal_block_jacobi_options *options, int n);

/* Sets the count and the largest size of the blocks, and host_starts unless they are uniform. */
shoal_status shoal_choose_blocks(const routine_call *call, shoal_operator m,
                                 const shoal_block_jacobi_options *options);

/* Inverts the blocks of `values` into m, and fills in the report but for its first bad row. With
 * SHOAL_ERROR_SINGULAR, which has no message yet, an m that had inverses is unchanged. */
shoal_status shoal_set_inverses(const routine_call *call, shoal_operator m, const void *values,
                                shoal_block_jacobi_report *report);

static inline int first_row_on_host(const block_jacobi *jacobi, int block) {
    inverse_layout layout = jacobi->layout;
    layout.starts = jacobi->host_starts;
    return first_row_of(&layout, block);
}

static inline int size_on_host(const block_jacobi *jacobi, int block) {
    return first_row_on_host(jacobi, block + 1) - first_row_on_host(jacobi, block);
}

#endif
