/* The methods. Each file has a method's sweeps, which are both C and CUDA C++, and then its sequence, which
 * is C. */
#ifndef SHOAL_SPARSE_KRYLOV_METHODS_H
#define SHOAL_SPARSE_KRYLOV_METHODS_H

#include "sparse/krylov/bicgstab.h"
#include "sparse/krylov/cg.h"
#include "sparse/krylov/cgs.h"
#include "sparse/krylov/gmres.h"
#include "sparse/krylov/idr.h"
#include "sparse/krylov/jacobi_iteration.h"

#ifndef __cplusplus
static const krylov_method *const methods[LAST_METHOD + 1] = {[SHOAL_SOLVER_JACOBI] = &jacobi_iteration,
                                                              [SHOAL_SOLVER_CG] = &cg,
                                                              [SHOAL_SOLVER_BICGSTAB] = &bicgstab,
                                                              [SHOAL_SOLVER_GMRES] = &gmres,
                                                              [SHOAL_SOLVER_CGS] = &cgs,
                                                              [SHOAL_SOLVER_FCG] = &fcg,
                                                              [SHOAL_SOLVER_IDR] = &idr,
                                                              [SHOAL_SOLVER_FGMRES] = &gmres};
#endif

#endif
