/* shoal_?trsv_batched and shoal_?trsv_strided, and their front end. */
#include "core/front_end.h"
#include "trsv/trsv.h"

#include <shoal/trsv.h>

static shoal_status trsv(const routine_call *call, const trsv_problem *problem) {
    const int n = problem->n.bound;
    const int64_t batch = problem->batch;
    const bool has_work = batch > 0 && n > 0;
    if (!(shoal_check_queue(call) && shoal_check_uplo(call, problem->uplo) &&
          shoal_check_trans(call, "trans", problem->trans) && shoal_check_diag(call, problem->diag) &&
          shoal_check_not_negative(call, "n", n) &&
          shoal_check_matrix(call, INPUT("A", "a", has_work, batch), problem->a, n) &&
          shoal_check_vector(call, OUTPUT("x", "x", has_work, batch), problem->x, n) &&
          shoal_check_not_negative(call, "batch", batch)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    return has_work ? RUN_ON_BACKEND(trsv, call, problem) : SHOAL_SUCCESS;
}

shoal_status TYPED(trsv_batched)(shoal_queue queue, shoal_uplo uplo, shoal_trans trans, shoal_diag diag,
                                 int n, const scalar *const *A, int lda, scalar *const *x, int64_t incx,
                                 int64_t batch) {
    const trsv_problem problem = {
        uplo, trans, diag, fixed(n), {by_pointers(A), fixed(lda)}, {by_pointers(x), incx}, batch};
    return trsv(THIS_CALL(queue), &problem);
}

shoal_status TYPED(trsv_strided)(shoal_queue queue, shoal_uplo uplo, shoal_trans trans, shoal_diag diag,
                                 int n, const scalar *A, int lda, int64_t stridea, scalar *x, int64_t incx,
                                 int64_t stridex, int64_t batch) {
    const trsv_problem problem = {
        uplo, trans, diag, fixed(n), {by_stride(A, stridea), fixed(lda)}, {by_stride(x, stridex), incx},
        batch};
    return trsv(THIS_CALL(queue), &problem);
}
