/* Additive Schwarz is block-Jacobi on a longer vector, which lists the patches' rows one patch after another.
 * One matrix spreads x over it, and another sums it up again. Both hold weights. */
#ifndef SHOAL_SPARSE_JACOBI_PATCHES_H
#define SHOAL_SPARSE_JACOBI_PATCHES_H

#include "sparse/jacobi/preconditioner.h"

bool shoal_check_patches(const routine_call *call, const shoal_patches *patches, int n);

/* Makes the two matrices and the blocks. A patch that has a row twice is refused here. */
shoal_status shoal_take_patches(const routine_call *call, block_jacobi *jacobi, const shoal_patches *patches);

shoal_status shoal_apply_patches(const routine_call *call, const block_jacobi *jacobi,
                                 const product_vectors *vectors);

#endif
