/* The front end of poinv. */
#include "common/scratch_limit.h"
#include "potrf/generated/poinv_arguments.h"

shoal_status TYPED(poinv_front_end)(const routine_call *call, poinv_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.leading[LDA].rows = rules.leading[LDAINV].rows = N;

    const extent n = problem->n;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n.bound > 0;
    const operand_role a = role_of_a(problem, has_work), ainv = role_of_ainv(problem, has_work);
    const operand_role separate_a =
        role_of_a(problem, has_work && !is_in_place(&problem->a, &problem->inverse, n, batch));
    if (!(shoal_check_queue(call) && shoal_check_uplo(call, problem->uplo) &&
          shoal_check_sizes(call, &rules, batch) && shoal_check_matrix(call, &a, problem->a, n.bound) &&
          shoal_check_matrix(call, &ainv, problem->inverse, n.bound) &&
          shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(
              call, &rules,
              triangle_of(matrix_footprint(&separate_a, &problem->a, n, n), problem->uplo, SHOAL_NON_UNIT),
              matrix_footprint(&ainv, &problem->inverse, n, n))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_on_gpu(call, &rules.sizes[N], LARGEST_IN_SCRATCH);
    /* The inverse of the conjugate is the transpose of the inverse. */
    if (is_by_rows(&problem->a) && is_by_rows(&problem->inverse)) {
        transpose_into_uplo(&problem->a, &problem->uplo);
        transpose_steps(&problem->inverse);
    }
    return has_work ? RUN_OR_JUDGE(poinv, call, problem, &rules, true)
                    : settle_without_work(call, &rules, batch);
}
