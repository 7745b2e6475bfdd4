/* The front end of gesvd. */
#include "eigen/front_end.h"
#include "eigen/generated/gesvd_arguments.h"

/* The rules' place for min(m, n), which ldvt must reach. It has no name, so it is not judged itself. */
enum { K = N + 1 };

static bool check_vectors(const routine_call *call, const operand_role *role, matrix_operand vectors,
                          int rows, bool has_work) {
    return (vectors.starts.base || !has_work ||
            REFUSE(call, "%s must not be NULL with SHOAL_VECTORS", role->name)) &&
           shoal_check_matrix(call, role, vectors, rows);
}

static shoal_status run_or_settle(const routine_call *call, const gesvd_problem *problem,
                                  const size_rules *rules, bool has_work) {
    return has_work ? RUN_OR_JUDGE(gesvd, call, problem, rules, true)
                    : settle_without_work(call, rules, problem->batch.count);
}

static shoal_status run_with_varying_k(const routine_call *call, const gesvd_problem *problem,
                                       size_rules *rules, bool has_work) {
    void *scratch = NULL;
    shoal_status status = shoal_choose_extents(call, SMALLER_EXTENT, problem->m, problem->n,
                                               problem->batch.count, &rules->sizes[K].values, &scratch);
    if (!status)
        status = run_or_settle(call, problem, rules, has_work);
    return scratch ? first_failure(status, shoal_return_scratch(call, scratch)) : status;
}

shoal_status TYPED(gesvd_front_end)(const routine_call *call, gesvd_problem *problem) {
    const extent m = problem->m, n = problem->n, k = at_most(m, n.bound);
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && k.bound > 0, has_vectors = problem->job == SHOAL_VECTORS;
    size_rules rules = named_rules(call, problem);
    rules.leading[LDA].rows = rules.leading[LDU].rows = M;
    rules.leading[LDVT].rows = K;
    if (!has_vectors) {
        ignore_output(&problem->u, &rules.leading[LDU]);
        ignore_output(&problem->vt, &rules.leading[LDVT]);
    }

    const operand_role a = role_of_a(problem, has_work), s = role_of_s(problem, has_work),
                       u = role_of_u(problem, has_work && has_vectors),
                       vt = role_of_vt(problem, has_work && has_vectors);
    if (!(shoal_check_queue(call) && check_job(call, problem->job) &&
          shoal_check_sizes(call, &rules, batch) && check_sides(call, problem) &&
          shoal_check_matrix(call, &a, problem->a, m.bound) &&
          shoal_check_flat(call, &s, problem->s, k.bound) &&
          (!has_vectors || (check_vectors(call, &u, problem->u, m.bound, has_work) &&
                            check_vectors(call, &vt, problem->vt, k.bound, has_work))) &&
          shoal_check_info(call, problem->info, batch) && shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, matrix_footprint(&a, &problem->a, m, n),
                      flat_footprint(&s, &problem->s, k), matrix_footprint(&u, &problem->u, m, k),
                      matrix_footprint(&vt, &problem->vt, k, n))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    limit_sides(call, &rules, problem);
    problem->p = no_matrix();
    return batch > 0 && has_vectors && sizes_vary(&rules)
               ? run_with_varying_k(call, problem, &rules, has_work)
               : run_or_settle(call, problem, &rules, has_work);
}
