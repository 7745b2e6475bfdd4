/* The front end of gels. */
#include "geqrf/generated/gels_arguments.h"
#include "host/scalar.h"

shoal_status TYPED(gels_front_end)(const routine_call *call, gels_problem *problem) {
    size_rules rules = named_rules(call, problem);
    /* Where every n is 0, a block whose m is 0 is empty. Judging it writes its info, even in a call without
     * work. */
    rules.sizes[M].may_be_zero = problem->n.bound > 0;
    rules.sizes[N].may_be_zero = true;
    rules.leading[LDA].rows = rules.leading[LDB].rows = M;
    rules.leading[LDB].also_reaches = problem->n;

    const int m = problem->m.bound, n = problem->n.bound, rows_of_b = m > n ? m : n;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && rows_of_b > 0 && problem->nrhs.bound > 0,
               factors = has_work && m > 0 && n > 0;
    const operand_role a = role_of_a(problem, factors), b = role_of_b(problem, has_work);
    if (!(shoal_check_queue(call) && shoal_check_adjoint(call, problem->trans, IS_COMPLEX) &&
          shoal_check_sizes(call, &rules, batch) && shoal_check_matrix(call, &a, problem->a, m) &&
          shoal_check_matrix(call, &b, problem->b, rows_of_b) &&
          shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, matrix_footprint(&a, &problem->a, problem->m, problem->n),
                      matrix_footprint(&b, &problem->b, m > n ? problem->m : problem->n, problem->nrhs))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = columns_to_factor(call, &rules);
    const bool clears_info = only_clears_info(&rules, batch, has_work);
    if (clears_info)
        *problem = (gels_problem){
            .trans = problem->trans, .b.starts = untouched(), .info = problem->info, .batch = problem->batch};
    if (!factors)
        problem->a = no_matrix();
    return RUN_OR_JUDGE(gels, call, problem, &rules, has_work || clears_info);
}
