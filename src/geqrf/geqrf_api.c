/* shoal_?geqrf_batched and shoal_?geqrf_strided, and their front end. */
#include "core/front_end.h"
#include "geqrf/geqrf.h"

#include <shoal/geqrf.h>

static shoal_status geqrf(const routine_call *call, const geqrf_problem *problem) {
    const int m = problem->m.bound, n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && m > 0 && n > 0;
    if (!(shoal_check_queue(call) && shoal_check_not_negative(call, "m", m) &&
          shoal_check_not_negative(call, "n", n) &&
          shoal_check_matrix(call, OUTPUT("A", "a", has_work, batch), problem->a, m) &&
          shoal_check_flat(call, OUTPUT("tau", "tau", has_work, batch), problem->tau, m < n ? m : n) &&
          shoal_check_not_negative(call, "batch", batch)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    return has_work ? RUN_ON_BACKEND(geqrf, call, problem) : SHOAL_SUCCESS;
}

shoal_status TYPED(geqrf_batched)(shoal_queue queue, int m, int n, scalar *const *A, int lda, scalar *tau,
                                  int64_t ldtau, int64_t batch) {
    const geqrf_problem problem = {
        fixed(m), fixed(n), {by_pointers(A), fixed(lda)}, by_stride(tau, ldtau), all_blocks(batch)};
    return geqrf(THIS_CALL(queue), &problem);
}

shoal_status TYPED(geqrf_strided)(shoal_queue queue, int m, int n, scalar *A, int lda, int64_t stridea,
                                  scalar *tau, int64_t ldtau, int64_t batch) {
    const geqrf_problem problem = {
        fixed(m), fixed(n), {by_stride(A, stridea), fixed(lda)}, by_stride(tau, ldtau), all_blocks(batch)};
    return geqrf(THIS_CALL(queue), &problem);
}
