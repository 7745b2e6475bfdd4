/* shoal_?gemm_batched and shoal_?gemm_strided, and their front end. */
#include "core/front_end.h"
#include "core/host_scalar.h"
#include "gemm/gemm.h"

#include <shoal/gemm.h>

static shoal_status gemm(const routine_call *call, gemm_problem *problem) {
    const int m = problem->m.bound, n = problem->n.bound, k = problem->k.bound;
    const int64_t batch = problem->batch;
    const bool has_output = batch > 0 && m > 0 && n > 0;
    const bool has_product = has_output && k > 0 && unpack_scalar(problem->alpha) != 0;
    const int a_rows = problem->transa == SHOAL_NO_TRANS ? m : k;
    const int b_rows = problem->transb == SHOAL_NO_TRANS ? k : n;
    if (!(shoal_check_queue(call) && shoal_check_trans(call, "transa", problem->transa) &&
          shoal_check_trans(call, "transb", problem->transb) && shoal_check_not_negative(call, "m", m) &&
          shoal_check_not_negative(call, "n", n) && shoal_check_not_negative(call, "k", k) &&
          shoal_check_matrix(call, INPUT("A", "a", has_product, batch), problem->a, a_rows) &&
          shoal_check_matrix(call, INPUT("B", "b", has_product, batch), problem->b, b_rows) &&
          shoal_check_matrix(call, OUTPUT("C", "c", has_output, batch), problem->c, m) &&
          shoal_check_not_negative(call, "batch", batch)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (!has_output || (!has_product && unpack_scalar(problem->beta) == 1))
        return SHOAL_SUCCESS;
    if (!has_product) {
        problem->k = fixed(0);
        problem->alpha = pack_scalar(0);
        problem->a = problem->b = (matrix_operand){untouched(), fixed(0)};
    }
    return RUN_ON_BACKEND(gemm, call, problem);
}

shoal_status TYPED(gemm_batched)(shoal_queue queue, shoal_trans transa, shoal_trans transb, int m, int n,
                                 int k, scalar alpha, const scalar *const *A, int lda, const scalar *const *B,
                                 int ldb, scalar beta, scalar *const *C, int ldc, int64_t batch) {
    gemm_problem problem = {transa,
                            transb,
                            fixed(m),
                            fixed(n),
                            fixed(k),
                            pack_scalar(alpha),
                            {by_pointers(A), fixed(lda)},
                            {by_pointers(B), fixed(ldb)},
                            pack_scalar(beta),
                            {by_pointers(C), fixed(ldc)},
                            batch};
    return gemm(THIS_CALL(queue), &problem);
}

shoal_status TYPED(gemm_strided)(shoal_queue queue, shoal_trans transa, shoal_trans transb, int m, int n,
                                 int k, scalar alpha, const scalar *A, int lda, int64_t stridea,
                                 const scalar *B, int ldb, int64_t strideb, scalar beta, scalar *C, int ldc,
                                 int64_t stridec, int64_t batch) {
    gemm_problem problem = {transa,
                            transb,
                            fixed(m),
                            fixed(n),
                            fixed(k),
                            pack_scalar(alpha),
                            {by_stride(A, stridea), fixed(lda)},
                            {by_stride(B, strideb), fixed(ldb)},
                            pack_scalar(beta),
                            {by_stride(C, stridec), fixed(ldc)},
                            batch};
    return gemm(THIS_CALL(queue), &problem);
}
