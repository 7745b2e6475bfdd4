/* The front end of gemv. */
#include "gemm/generated/gemv_arguments.h"
#include "host/scalar.h"

/* `problem` arrives with m and n as its outputs and terms. */
shoal_status TYPED(gemv_front_end)(const routine_call *call, gemv_problem *problem) {
    const extent m = problem->outputs, n = problem->terms;
    size_rules rules = named_rules(call, problem);
    rules.sizes[M].is_shared_out = rules.sizes[N].is_shared_out = true;
    rules.leading[LDA].rows = M;

    if (problem->trans != SHOAL_NO_TRANS)
        problem->outputs = n, problem->terms = m;
    const int64_t batch = problem->batch.count;
    const bool has_output = batch > 0 && m.bound > 0 && n.bound > 0;
    const bool has_product = has_output && unpack_scalar(problem->alpha) != 0;
    const bool has_work = has_output && (has_product || unpack_scalar(problem->beta) != 1);
    const operand_role a = role_of_a(problem, has_product), x = role_of_x(problem, has_product),
                       y = role_of_y(problem, has_output);
    if (!(shoal_check_queue(call) && shoal_check_trans(call, "trans", problem->trans) &&
          shoal_check_sizes(call, &rules, batch) && shoal_check_matrix(call, &a, problem->a, m.bound) &&
          shoal_check_vector(call, &x, problem->x, problem->terms.bound) &&
          shoal_check_vector(call, &y, problem->y, problem->outputs.bound) &&
          shoal_check_not_negative(call, "batch", batch) &&
          (!has_work || CHECK_APART(call, &rules, matrix_footprint(&a, &problem->a, m, n),
                                    vector_footprint(&x, &problem->x, problem->terms),
                                    vector_footprint(&y, &problem->y, problem->outputs)))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    if (!has_product) {
        problem->terms = fixed(0);
        problem->a = no_matrix();
        problem->x.starts = untouched();
    }
    transpose_into_op(&problem->a, &problem->trans, IS_COMPLEX);
    return RUN_OR_JUDGE(gemv, call, problem, &rules, has_work);
}
