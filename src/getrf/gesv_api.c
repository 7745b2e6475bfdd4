/* shoal_?gesv_ and shoal_?geinv_ in their three forms, and their front ends. */
#include "core/front_end.h"
#include "getrf/check_pivots.h"
#include "getrf/getrf.h"

#include <shoal/gesv.h>

/* A GPU takes scratch for a block at the bounds, however loose they are. */
static extent varying_within_scratch(const int *each, int bound) {
    enum { LARGEST_SIZE = 4096 };
    return at_most(varying(each, bound), LARGEST_SIZE);
}

static shoal_status gesv(const routine_call *call, gesv_problem *problem) {
    const size_rules rules = {
        call->routine,
        {{"n", problem->n, .position = 2}, {"nrhs", problem->nrhs, .may_be_zero = true, .position = 3}},
        {{"lda", problem->a.ld, .rows = 0, .position = 7}, {"ldb", problem->b.ld, .rows = 0, .position = 11}},
        problem->info};
    const int n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n > 0, solves = has_work && problem->nrhs.bound > 0;
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_matrix(call, OUTPUT("A", "a", has_work, batch), problem->a, n) &&
          check_pivots(call, problem->pivots, OPERAND_WRITTEN, has_work, n, batch) &&
          shoal_check_matrix(call, OUTPUT("B", "b", solves, batch), problem->b, n) &&
          shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    const bool clears_info = only_clears_info(&rules, batch, has_work);
    if (clears_info)
        *problem = (gesv_problem){.a.starts = untouched(), .info = problem->info, .batch = problem->batch};
    if (!solves)
        problem->b = (matrix_operand){untouched(), fixed(0)};
    return RUN_OR_JUDGE(gesv, call, problem, &rules, has_work || clears_info);
}

shoal_status TYPED(gesv_batched)(shoal_queue queue, int n, int nrhs, scalar *const *A, int lda, int *ipiv,
                                 int64_t ldipiv, scalar *const *B, int ldb, int *info, int64_t batch) {
    gesv_problem problem = {fixed(n),
                            fixed(nrhs),
                            {by_pointers(A), fixed(lda)},
                            by_stride(ipiv, ldipiv),
                            {by_pointers(B), fixed(ldb)},
                            info,
                            all_blocks(batch)};
    return gesv(THIS_CALL(queue), &problem);
}

shoal_status TYPED(gesv_strided)(shoal_queue queue, int n, int nrhs, scalar *A, int lda, int64_t stridea,
                                 int *ipiv, int64_t ldipiv, scalar *B, int ldb, int64_t strideb, int *info,
                                 int64_t batch) {
    gesv_problem problem = {fixed(n),
                            fixed(nrhs),
                            {by_stride(A, stridea), fixed(lda)},
                            by_stride(ipiv, ldipiv),
                            {by_stride(B, strideb), fixed(ldb)},
                            info,
                            all_blocks(batch)};
    return gesv(THIS_CALL(queue), &problem);
}

shoal_status TYPED(gesv_vbatched)(shoal_queue queue, const int *n, const int *nrhs, int max_n, int max_nrhs,
                                  scalar *const *A, const int *lda, int *ipiv, int64_t ldipiv,
                                  scalar *const *B, const int *ldb, int *info, int64_t batch) {
    gesv_problem problem = {varying_within_scratch(n, max_n),
                            varying_within_scratch(nrhs, max_nrhs),
                            {by_pointers(A), varying_ld(lda)},
                            by_stride(ipiv, ldipiv),
                            {by_pointers(B), varying_ld(ldb)},
                            info,
                            all_blocks(batch)};
    return gesv(THIS_CALL(queue), &problem);
}

static shoal_status geinv(const routine_call *call, geinv_problem *problem) {
    const size_rules rules = {call->routine,
                              {{"n", problem->n, .position = 2}},
                              {{"lda", problem->a.ld, .rows = 0, .position = 5},
                               {"ldainv", problem->inverse.ld, .rows = 0, .position = 7}},
                              problem->info};
    const int n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n > 0;
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_matrix(call, INPUT("A", "a", has_work, batch), problem->a, n) &&
          shoal_check_matrix(call, OUTPUT("Ainv", "ainv", has_work, batch), problem->inverse, n) &&
          shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    const bool clears_info = only_clears_info(&rules, batch, has_work);
    if (clears_info)
        problem->a = problem->inverse = (matrix_operand){untouched(), fixed(0)};
    return RUN_OR_JUDGE(geinv, call, problem, &rules, has_work || clears_info);
}

shoal_status TYPED(geinv_batched)(shoal_queue queue, int n, const scalar *const *A, int lda,
                                  scalar *const *Ainv, int ldainv, int *info, int64_t batch) {
    geinv_problem problem = {
        fixed(n), {by_pointers(A), fixed(lda)}, {by_pointers(Ainv), fixed(ldainv)}, info, all_blocks(batch)};
    return geinv(THIS_CALL(queue), &problem);
}

shoal_status TYPED(geinv_strided)(shoal_queue queue, int n, const scalar *A, int lda, int64_t stridea,
                                  scalar *Ainv, int ldainv, int64_t strideainv, int *info, int64_t batch) {
    geinv_problem problem = {fixed(n),
                             {by_stride(A, stridea), fixed(lda)},
                             {by_stride(Ainv, strideainv), fixed(ldainv)},
                             info,
                             all_blocks(batch)};
    return geinv(THIS_CALL(queue), &problem);
}

shoal_status TYPED(geinv_vbatched)(shoal_queue queue, const int *n, int max_n, const scalar *const *A,
                                   const int *lda, scalar *const *Ainv, const int *ldainv, int *info,
                                   int64_t batch) {
    geinv_problem problem = {varying_within_scratch(n, max_n),
                             {by_pointers(A), varying_ld(lda)},
                             {by_pointers(Ainv), varying_ld(ldainv)},
                             info,
                             all_blocks(batch)};
    return geinv(THIS_CALL(queue), &problem);
}
