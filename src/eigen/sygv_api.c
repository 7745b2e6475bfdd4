/* The front end of sygv and hegv, which go to the back ends of syev. */
#include "eigen/front_end.h"
#include "eigen/generated/sygv_arguments.h"

shoal_status TYPED(sygv_front_end)(const routine_call *call, sygv_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.leading[LDA].rows = rules.leading[LDB].rows = N;

    const extent n = problem->n;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n.bound > 0;
    const operand_role a = role_for_job(role_of_a(problem, has_work), problem->job),
                       b = role_of_b(problem, has_work), w = role_of_w(problem, has_work);
    if (!(shoal_check_queue(call) && check_job(call, problem->job) && shoal_check_uplo(call, problem->uplo) &&
          shoal_check_sizes(call, &rules, batch) && shoal_check_matrix(call, &a, problem->a, n.bound) &&
          shoal_check_matrix(call, &b, problem->b, n.bound) &&
          shoal_check_flat(call, &w, problem->w, n.bound) && shoal_check_info(call, problem->info, batch) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, footprint_for_job(&a, problem),
                      triangle_of(matrix_footprint(&b, &problem->b, n, n), problem->uplo, SHOAL_NON_UNIT),
                      flat_footprint(&w, &problem->w, n))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_on_gpu(call, &rules.sizes[N], LARGEST_IN_SCRATCH);
    problem->is_generalised = true;
    return has_work ? run_sygv(call, problem, &rules, BACKEND_OF(syev, call))
                    : settle_without_work(call, &rules, batch);
}
