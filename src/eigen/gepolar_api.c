/* The front end of gepolar, which goes to the back ends of gesvd. */
#include "eigen/front_end.h"
#include "eigen/generated/gepolar_arguments.h"

shoal_status TYPED(gepolar_front_end)(const routine_call *call, gepolar_problem *problem) {
    const extent m = problem->m, n = problem->n;
    const int64_t batch = problem->batch.count;
    size_rules rules = named_rules(call, problem);
    rules.sizes[N].stays_within = m;
    rules.leading[LDA].rows = rules.leading[LDU].rows = M;
    rules.leading[LDP].rows = N;
    problem->has_p = problem->p.starts.base != NULL;
    if (!problem->has_p)
        ignore_output(&problem->p, &rules.leading[LDP]);

    const bool has_work = batch > 0 && m.bound > 0 && n.bound > 0;
    const operand_role a = role_of_a(problem, has_work), u = role_of_u(problem, has_work),
                       p = role_of_p(problem, has_work && problem->has_p);
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) && check_sides(call, problem) &&
          shoal_check_within(call, &rules, N, M) && shoal_check_matrix(call, &a, problem->a, m.bound) &&
          shoal_check_matrix(call, &u, problem->u, m.bound) &&
          (!problem->has_p || shoal_check_matrix(call, &p, problem->p, n.bound)) &&
          shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, matrix_footprint(&a, &problem->a, m, n),
                      matrix_footprint(&u, &problem->u, m, n), matrix_footprint(&p, &problem->p, n, n))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    limit_sides(call, &rules, problem);
    /* The caller's bounds need not be in order, but every valid block's sizes are. */
    problem->n = at_most(problem->n, problem->m.bound);
    problem->job = SHOAL_VECTORS, problem->is_polar = true;
    problem->s = untouched(), problem->vt = no_matrix();
    return has_work ? run_gepolar(call, problem, &rules, BACKEND_OF(gesvd, call))
                    : settle_without_work(call, &rules, batch);
}
