/* The front end of gesv. */
#include "common/scratch_limit.h"
#include "getrf/generated/gesv_arguments.h"

/* As many as keep B within the size of the largest A. Scratch pads a short block's columns. */
static int most_right_sides(int n) {
    enum { FEWEST_ROWS = 64 };
    return LARGEST_IN_SCRATCH * LARGEST_IN_SCRATCH / (n > FEWEST_ROWS ? n : FEWEST_ROWS);
}

shoal_status TYPED(gesv_front_end)(const routine_call *call, gesv_problem *problem) {
    size_rules rules = named_rules(call, problem);
    rules.sizes[NRHS].may_be_zero = true;
    rules.leading[LDA].rows = rules.leading[LDB].rows = N;

    const int n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n > 0, solves = has_work && problem->nrhs.bound > 0;
    const operand_role a = role_of_a(problem, has_work), b = role_of_b(problem, solves),
                       ipiv = role_of_ipiv(problem, has_work);
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_matrix(call, &a, problem->a, n) && shoal_check_flat(call, &ipiv, problem->pivots, n) &&
          shoal_check_matrix(call, &b, problem->b, n) && shoal_check_info(call, problem->info, batch) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, matrix_footprint(&a, &problem->a, problem->n, problem->n),
                      flat_footprint(&ipiv, &problem->pivots, problem->n),
                      matrix_footprint(&b, &problem->b, problem->n, problem->nrhs))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_on_gpu(call, &rules.sizes[N], LARGEST_IN_SCRATCH);
    problem->nrhs = limited_on_gpu(call, &rules.sizes[NRHS], most_right_sides(problem->n.bound));
    const bool clears_info = only_clears_info(&rules, batch, has_work);
    if (clears_info)
        *problem = (gesv_problem){.a.starts = untouched(), .info = problem->info, .batch = problem->batch};
    if (!solves)
        problem->b = no_matrix();
    return RUN_OR_JUDGE(gesv, call, problem, &rules, has_work || clears_info);
}
