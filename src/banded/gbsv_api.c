/* The front end of gbsv. */
#include "banded/front_end.h"
#include "banded/generated/gbsv_arguments.h"
#include "common/scratch_limit.h"

/* A GPU takes scratch for a copy of a band at the bounds, which may be as large as gesv's largest block. */
static void limit_sizes(const routine_call *call, size_rules *rules, gbsv_problem *problem) {
    enum { WIDEST_SIDE = 1024, VECTORS = 4 };
    problem->kl = limited_on_gpu(call, &rules->sizes[KL], WIDEST_SIDE);
    problem->ku = limited_on_gpu(call, &rules->sizes[KU], WIDEST_SIDE);
    const int64_t rows = (int64_t)band_rows(problem->kl.bound, problem->ku.bound) + VECTORS;
    problem->m = problem->n = limited_on_gpu(call, &rules->sizes[N],
                                             (int)((int64_t)LARGEST_IN_SCRATCH * LARGEST_IN_SCRATCH / rows));
}

shoal_status TYPED(gbsv_front_end)(const routine_call *call, gbsv_problem *problem) {
    size_rules rules = named_rules(call, problem);
    add_band_rules(&rules, KL);
    rules.sizes[NRHS].may_be_zero = rules.sizes[NRHS].is_shared_out = true;
    rules.leading[LDB].rows = N;

    const int n = problem->n.bound;
    const int64_t batch = problem->batch.count;
    const bool has_work = batch > 0 && n > 0, solves = has_work && problem->nrhs.bound > 0;
    const operand_role ab = role_of_ab(problem, has_work), b = role_of_b(problem, solves),
                       ipiv = role_of_ipiv(problem, has_work);
    if (!(shoal_check_queue(call) && shoal_check_sizes(call, &rules, batch) &&
          check_band(call, &ab, problem) && shoal_check_flat(call, &ipiv, problem->pivots, n) &&
          shoal_check_matrix(call, &b, problem->b, n) && shoal_check_info(call, problem->info, batch) &&
          shoal_check_not_negative(call, "batch", batch) &&
          CHECK_APART(call, &rules, band_footprint(&ab, problem),
                      flat_footprint(&ipiv, &problem->pivots, problem->n),
                      matrix_footprint(&b, &problem->b, problem->n, problem->nrhs))))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    if (!has_work)
        return settle_without_work(call, &rules, batch);

    limit_sizes(call, &rules, problem);
    problem->trans = SHOAL_NO_TRANS;
    if (!solves)
        problem->b = no_matrix();
    return RUN_OR_JUDGE(gbsv, call, problem, &rules, true);
}
