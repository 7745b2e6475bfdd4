/* shoal_?gtsv_batched and shoal_?gtsv_strided, and their front end. */
#include "core/front_end.h"
#include "tridiag/tridiag.h"

static shoal_status check_method(const routine_call *call, shoal_gtsv_method method) {
    switch (method) {
    case SHOAL_GTSV_AUTO:
    case SHOAL_GTSV_PIVOT:
    case SHOAL_GTSV_THOMAS:
    case SHOAL_GTSV_CR:
    case SHOAL_GTSV_CR_PCR:
        return SHOAL_SUCCESS;
    case SHOAL_GTSV_PCR:
    case SHOAL_GTSV_RD:
    case SHOAL_GTSV_CR_RD:
        return shoal_fail(call, SHOAL_ERROR_NOT_SUPPORTED,
                          "method is PCR, RD or CR_RD, which this version lacks; use SHOAL_GTSV_AUTO");
    }
    return shoal_fail(call, SHOAL_ERROR_INVALID_ARGUMENT, "method is %d, but must be a SHOAL_GTSV_ value",
                      (int)method);
}

static shoal_status gtsv(const routine_call *call, gtsv_problem *problem) {
    const int n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n > 0;
    const bool is_coupled = has_work && n > 1;
    if (!shoal_check_queue(call))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    const shoal_status method_status = check_method(call, problem->method);
    if (method_status)
        return method_status;
    if (!(shoal_check_not_negative(call, "n", n) &&
          shoal_check_vector(call, INPUT("dl", "a", is_coupled, batch), problem->lower, n) &&
          shoal_check_vector(call, INPUT("d", "a", has_work, batch), problem->diagonal, n) &&
          shoal_check_vector(call, INPUT("du", "a", is_coupled, batch), problem->upper, n) &&
          shoal_check_vector(call, OUTPUT("x", "x", has_work, batch), problem->x, n) &&
          shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch)))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (batch == 0 || (!has_work && !problem->info))
        return SHOAL_SUCCESS;
    if (!is_coupled)
        problem->lower.starts = problem->upper.starts = untouched();
    if (!has_work)
        problem->diagonal.starts = problem->x.starts = untouched();
    return RUN_ON_BACKEND(gtsv, call, problem);
}

shoal_status TYPED(gtsv_batched)(shoal_queue queue, shoal_gtsv_method method, int n, const scalar *const *dl,
                                 const scalar *const *d, const scalar *const *du, int64_t inca,
                                 scalar *const *x, int64_t incx, int *info, int64_t batch) {
    gtsv_problem problem = {method,
                            fixed(n),
                            {by_pointers(dl), inca},
                            {by_pointers(d), inca},
                            {by_pointers(du), inca},
                            {by_pointers(x), incx},
                            info,
                            all_blocks(batch)};
    return gtsv(THIS_CALL(queue), &problem);
}

shoal_status TYPED(gtsv_strided)(shoal_queue queue, shoal_gtsv_method method, int n, const scalar *dl,
                                 const scalar *d, const scalar *du, int64_t inca, int64_t stridea, scalar *x,
                                 int64_t incx, int64_t stridex, int *info, int64_t batch) {
    gtsv_problem problem = {method,
                            fixed(n),
                            {by_stride(dl, stridea), inca},
                            {by_stride(d, stridea), inca},
                            {by_stride(du, stridea), inca},
                            {by_stride(x, stridex), incx},
                            info,
                            all_blocks(batch)};
    return gtsv(THIS_CALL(queue), &problem);
}
