/* The front end of poschur. */
#include "common/scratch_limit.h"
#include "potrf/generated/poschur_arguments.h"

shoal_status TYPED(poschur_front_end)(const routine_call *call, poschur_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.sizes[K].stays_within = problem->n;
    rules.leading[LDA].rows = N;

    const extent n = problem->n;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n.bound > 0 && problem->k.bound > 0;
    const operand_role a = role_of_a(problem, has_work);
    if (!(shoal_check_queue(call) && shoal_check_uplo(call, problem->uplo) &&
          shoal_check_sizes(call, &rules, batch) && shoal_check_within(call, &rules, K, N) &&
          shoal_check_matrix(call, &a, problem->a, n.bound) && shoal_check_info(call, problem->info, batch) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules,
                      triangle_of(matrix_footprint(&a, &problem->a, n, n), problem->uplo, SHOAL_NON_UNIT))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_on_gpu(call, &rules.sizes[N], LARGEST_IN_SCRATCH);
    problem->k = at_most(problem->k, problem->n.bound);
    transpose_into_uplo(&problem->a, &problem->uplo);
    return has_work ? RUN_OR_JUDGE(poschur, call, problem, &rules, true)
                    : settle_without_work(call, &rules, batch);
}
