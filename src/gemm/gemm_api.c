/* The front end of gemm. */
#include "gemm/generated/gemm_arguments.h"
#include "host/scalar.h"

/* A row-major C is the column-major C^T = op(B^T) op(A^T). */
static void read_by_columns(gemm_problem *problem) {
    if (is_by_rows(&problem->c)) {
        const gemm_problem given = *problem;
        problem->a = given.b, problem->transa = given.transb, problem->m = given.n;
        problem->b = given.a, problem->transb = given.transa, problem->n = given.m;
        transpose_steps(&problem->a), transpose_steps(&problem->b), transpose_steps(&problem->c);
    }
    transpose_into_op(&problem->a, &problem->transa, IS_COMPLEX);
    transpose_into_op(&problem->b, &problem->transb, IS_COMPLEX);
}

shoal_status TYPED(gemm_front_end)(const routine_call *call, gemm_problem *problem) {
    const extent m = problem->m, n = problem->n, k = problem->k;
    const bool plain_a = problem->transa == SHOAL_NO_TRANS, plain_b = problem->transb == SHOAL_NO_TRANS;
    size_rules rules = named_rules(call, problem);
    rules.sizes[K].may_be_zero = true;
    rules.leading[LDA].rows = plain_a ? M : K;
    rules.leading[LDB].rows = plain_b ? K : N;
    rules.leading[LDC].rows = M;

    const int64_t batch = problem->batch.count;
    const bool has_output = batch > 0 && m.bound > 0 && n.bound > 0;
    const bool has_product = has_output && k.bound > 0 && unpack_scalar(problem->alpha) != 0;
    const bool has_work = has_output && (has_product || unpack_scalar(problem->beta) != 1);
    const operand_role a = role_of_a(problem, has_product), b = role_of_b(problem, has_product),
                       c = role_of_c(problem, has_output);
    if (!(shoal_check_queue(call) && shoal_check_trans(call, "transa", problem->transa) &&
          shoal_check_trans(call, "transb", problem->transb) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_matrix(call, &a, problem->a, rows_of(&rules, LDA)) &&
          shoal_check_matrix(call, &b, problem->b, rows_of(&rules, LDB)) &&
          shoal_check_matrix(call, &c, problem->c, rows_of(&rules, LDC)) &&
          shoal_check_not_negative(call, "batch", batch) &&
          (!has_work ||
           CHECK_APART(call, &rules, matrix_footprint(&a, &problem->a, plain_a ? m : k, plain_a ? k : m),
                       matrix_footprint(&b, &problem->b, plain_b ? k : n, plain_b ? n : k),
                       matrix_footprint(&c, &problem->c, m, n)))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    if (!has_product) {
        problem->k = fixed(0);
        problem->alpha = pack_scalar(0);
        problem->a = problem->b = no_matrix();
    }
    read_by_columns(problem);
    return RUN_OR_JUDGE(gemm, call, problem, &rules, has_work);
}
