/* The front end of gtsv and gtsv_periodic. */
#include "tridiag/generated/gtsv_arguments.h"

static bool check_method(const routine_call *call, shoal_gtsv_method method) {
    return (unsigned)method <= SHOAL_GTSV_CR_RD ||
           REFUSE(call, "method is %d, but must be a SHOAL_GTSV_ value", (int)method);
}

/* A plain system ignores dl[0] and du[n - 1]. */
static footprint off_diagonal(const operand_role *role, const gtsv_problem *problem, bool is_lower) {
    const vector_operand *diagonal = is_lower ? &problem->lower : &problem->upper;
    const footprint whole = vector_footprint(role, diagonal, problem->n);
    return problem->is_periodic ? whole : without_end(whole, is_lower == (diagonal->increment > 0));
}

shoal_status TYPED(gtsv_front_end)(const routine_call *call, gtsv_problem *problem) {
    size_rules rules = named_rules(call, problem);

    const int n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n > 0;
    const bool is_coupled = has_work && (n > 1 || problem->is_periodic);
    const operand_role dl = role_of_dl(problem, is_coupled), d = role_of_d(problem, has_work),
                       du = role_of_du(problem, is_coupled), x = role_of_x(problem, has_work);
    if (!(shoal_check_queue(call) && check_method(call, problem->method) &&
          shoal_check_sizes(call, &rules, batch) && shoal_check_vector(call, &dl, problem->lower, n) &&
          shoal_check_vector(call, &d, problem->diagonal, n) &&
          shoal_check_vector(call, &du, problem->upper, n) && shoal_check_vector(call, &x, problem->x, n) &&
          shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, off_diagonal(&dl, problem, true),
                      vector_footprint(&d, &problem->diagonal, problem->n), off_diagonal(&du, problem, false),
                      vector_footprint(&x, &problem->x, problem->n))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    /* Systems of one length need no bins, and a GPU's solves in pieces rely on an array where there are. */
    if (!problem->n.each)
        problem->n = rules.sizes[N].values = fixed(n);
    if (!is_coupled)
        problem->lower.starts = problem->upper.starts = untouched();
    if (!has_work)
        problem->diagonal.starts = problem->x.starts = untouched();
    return RUN_OR_JUDGE(gtsv, call, problem, &rules, has_work || only_clears_info(&rules, batch, has_work));
}
