/* The front end of geinv. */
#include "common/scratch_limit.h"
#include "getrf/generated/geinv_arguments.h"

shoal_status TYPED(geinv_front_end)(const routine_call *call, geinv_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.leading[LDA].rows = rules.leading[LDAINV].rows = N;

    const int n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n > 0;
    const operand_role a = role_of_a(problem, has_work), ainv = role_of_ainv(problem, has_work);
    const operand_role separate_a =
        role_of_a(problem, has_work && !is_in_place(&problem->a, &problem->inverse, problem->n, batch));
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_matrix(call, &a, problem->a, n) &&
          shoal_check_matrix(call, &ainv, problem->inverse, n) &&
          shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, matrix_footprint(&separate_a, &problem->a, problem->n, problem->n),
                      matrix_footprint(&ainv, &problem->inverse, problem->n, problem->n))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_on_gpu(call, &rules.sizes[N], LARGEST_IN_SCRATCH);
    const bool clears_info = only_clears_info(&rules, batch, has_work);
    if (clears_info)
        problem->a = problem->inverse = no_matrix();
    return RUN_OR_JUDGE(geinv, call, problem, &rules, has_work || clears_info);
}
