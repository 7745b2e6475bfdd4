/* The front end of ormqr and unmqr. */
#include "geqrf/generated/ormqr_arguments.h"
#include "host/scalar.h"

shoal_status TYPED(ormqr_front_end)(const routine_call *call, ormqr_problem *problem) {
    const bool is_left = problem->side == SHOAL_LEFT;
    const extent m = problem->m, n = problem->n, k = problem->k, order = is_left ? m : n;
    size_rules rules = named_rules(call, problem);
    rules.sizes[is_left ? N : M].is_shared_out = true;
    rules.sizes[K].stays_within = order;
    rules.leading[LDA].rows = is_left ? M : N;
    rules.leading[LDC].rows = M;

    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && m.bound > 0 && n.bound > 0 && k.bound > 0;
    const operand_role a = role_of_a(problem, has_work), tau = role_of_tau(problem, has_work),
                       c = role_of_c(problem, has_work);
    if (!(shoal_check_queue(call) && shoal_check_side(call, problem->side) &&
          shoal_check_adjoint(call, problem->trans, IS_COMPLEX) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_within(call, &rules, K, is_left ? M : N) &&
          shoal_check_matrix(call, &a, problem->a, order.bound) &&
          shoal_check_flat(call, &tau, problem->tau, k.bound) &&
          shoal_check_matrix(call, &c, problem->c, m.bound) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules,
                      triangle_of(matrix_footprint(&a, &problem->a, order, k), SHOAL_LOWER, SHOAL_UNIT),
                      flat_footprint(&tau, &problem->tau, k), matrix_footprint(&c, &problem->c, m, n))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->k = at_most(k, order.bound);
    return RUN_OR_JUDGE(ormqr, call, problem, &rules, has_work);
}
