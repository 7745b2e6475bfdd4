/* shoal_?getrf_ and shoal_?getrs_, batched and strided, and their front ends. */
#include "core/front_end.h"
#include "getrf/getrf.h"

#include <shoal/getrf.h>

static bool check_pivots(const routine_call *call, block_starts pivots, operand_access access, bool touched,
                         int length, int64_t batch) {
    return shoal_check_flat(call, OPERAND_ROLE(int, "ipiv", "ipiv", access, touched &&pivots.base, batch),
                            pivots, length);
}

static shoal_status getrf(const routine_call *call, getrf_problem *problem) {
    const int m = problem->m.bound, n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && m > 0 && n > 0;
    if (!(shoal_check_queue(call) && shoal_check_not_negative(call, "m", m) &&
          shoal_check_not_negative(call, "n", n) &&
          shoal_check_matrix(call, OUTPUT("A", "a", has_work, batch), problem->a, m) &&
          check_pivots(call, problem->pivots, OPERAND_WRITTEN, has_work, m < n ? m : n, batch) &&
          shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (batch == 0 || (!has_work && !problem->info))
        return SHOAL_SUCCESS;
    if (!has_work)
        *problem = (getrf_problem){.a.starts = untouched(), .info = problem->info, .batch = problem->batch};
    return RUN_ON_BACKEND(getrf, call, problem);
}

shoal_status TYPED(getrf_batched)(shoal_queue queue, int m, int n, scalar *const *A, int lda, int *ipiv,
                                  int64_t ldipiv, int *info, int64_t batch) {
    getrf_problem problem = {
        fixed(m), fixed(n), {by_pointers(A), fixed(lda)}, by_stride(ipiv, ldipiv), info, all_blocks(batch)};
    return getrf(THIS_CALL(queue), &problem);
}

shoal_status TYPED(getrf_strided)(shoal_queue queue, int m, int n, scalar *A, int lda, int64_t stridea,
                                  int *ipiv, int64_t ldipiv, int *info, int64_t batch) {
    getrf_problem problem = {
        fixed(m), fixed(n),         {by_stride(A, stridea), fixed(lda)}, by_stride(ipiv, ldipiv),
        info,     all_blocks(batch)};
    return getrf(THIS_CALL(queue), &problem);
}

static shoal_status getrs(const routine_call *call, const getrs_problem *problem) {
    const int n = problem->n.bound, nrhs = problem->nrhs.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n > 0 && nrhs > 0;
    if (!(shoal_check_queue(call) && shoal_check_trans(call, "trans", problem->trans) &&
          shoal_check_not_negative(call, "n", n) && shoal_check_not_negative(call, "nrhs", nrhs) &&
          shoal_check_matrix(call, INPUT("A", "a", has_work, batch), problem->a, n) &&
          check_pivots(call, problem->pivots, OPERAND_READ, has_work, n, batch) &&
          shoal_check_matrix(call, OUTPUT("B", "b", has_work, batch), problem->b, n) &&
          shoal_check_not_negative(call, "batch", batch)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    return has_work ? RUN_ON_BACKEND(getrs, call, problem) : SHOAL_SUCCESS;
}

shoal_status TYPED(getrs_batched)(shoal_queue queue, shoal_trans trans, int n, int nrhs,
                                  const scalar *const *A, int lda, const int *ipiv, int64_t ldipiv,
                                  scalar *const *B, int ldb, int64_t batch) {
    const getrs_problem problem = {trans,
                                   fixed(n),
                                   fixed(nrhs),
                                   {by_pointers(A), fixed(lda)},
                                   by_stride(ipiv, ldipiv),
                                   {by_pointers(B), fixed(ldb)},
                                   all_blocks(batch)};
    return getrs(THIS_CALL(queue), &problem);
}

shoal_status TYPED(getrs_strided)(shoal_queue queue, shoal_trans trans, int n, int nrhs, const scalar *A,
                                  int lda, int64_t stridea, const int *ipiv, int64_t ldipiv, scalar *B,
                                  int ldb, int64_t strideb, int64_t batch) {
    const getrs_problem problem = {trans,
                                   fixed(n),
                                   fixed(nrhs),
                                   {by_stride(A, stridea), fixed(lda)},
                                   by_stride(ipiv, ldipiv),
                                   {by_stride(B, strideb), fixed(ldb)},
                                   all_blocks(batch)};
    return getrs(THIS_CALL(queue), &problem);
}
