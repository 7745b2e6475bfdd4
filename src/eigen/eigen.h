/* Checked batches of eigenproblems and singular value decompositions, as the front ends hand them to a back
 * end. The batch and the bounds of the sizes are positive, and `rules` is NULL for fixed sizes. */
#ifndef SHOAL_EIGEN_EIGEN_H
#define SHOAL_EIGEN_EIGEN_H

#include "core/call.h"
#include "core/precision.h"
#include "core/size_rules.h"

#include <shoal/eigen.h>

/* The info of a block that is not finite or does not converge. */
enum { NO_DECOMPOSITION = 1 };

/* syev leaves b untouched. info may be NULL. */
typedef struct {
    shoal_job job;
    shoal_uplo uplo;
    extent n;
    matrix_operand a, b;
    block_starts w;
    int *info;
    block_set batch;
    bool is_generalised;
} syev_problem;

typedef syev_problem sygv_problem;

/* An operand that is not wanted is untouched. gepolar has SHOAL_VECTORS, and neither s nor vt. */
typedef struct {
    shoal_job job;
    extent m, n;
    matrix_operand a;
    block_starts s;
    matrix_operand u, vt, p;
    int *info;
    block_set batch;
    bool is_polar, has_p;
} gesvd_problem;

typedef gesvd_problem gepolar_problem;

SHOAL_INTERNAL shoal_status TYPED(syev_host)(const routine_call *call, const syev_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(syev_cuda)(const routine_call *call, const syev_problem *problem,
                                             const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gesvd_host)(const routine_call *call, const gesvd_problem *problem,
                                              const size_rules *rules);
SHOAL_INTERNAL shoal_status TYPED(gesvd_cuda)(const routine_call *call, const gesvd_problem *problem,
                                              const size_rules *rules);

#endif
