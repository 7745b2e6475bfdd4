/* The front end of gbtrs. */
#include "banded/front_end.h"
#include "banded/generated/gbtrs_arguments.h"

shoal_status TYPED(gbtrs_front_end)(const routine_call *call, gbtrs_problem *problem) {
    size_rules rules = named_rules(call, problem);
    add_band_rules(&rules, KL);
    rules.sizes[NRHS].is_shared_out = true;
    rules.leading[LDB].rows = N;

    const int n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n > 0 && problem->nrhs.bound > 0;
    const operand_role ab = role_of_ab(problem, has_work), b = role_of_b(problem, has_work),
                       ipiv = role_of_ipiv(problem, has_work);
    if (!(shoal_check_queue(call) && shoal_check_trans(call, "trans", problem->trans) &&
          shoal_check_sizes(call, &rules, batch) && check_band(call, &ab, problem) &&
          shoal_check_flat(call, &ipiv, problem->pivots, n) && shoal_check_matrix(call, &b, problem->b, n) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, band_footprint(&ab, problem),
                      flat_footprint(&ipiv, &problem->pivots, problem->n),
                      matrix_footprint(&b, &problem->b, problem->n, problem->nrhs))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->m = problem->n;
    return RUN_OR_JUDGE(gbtrs, call, problem, &rules, has_work);
}
