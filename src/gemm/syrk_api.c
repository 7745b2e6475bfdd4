/* The front end of syrk and herk. */
#include "gemm/generated/syrk_arguments.h"
#include "host/scalar.h"

static void take_other_op(syrk_problem *problem) {
    transpose_steps(&problem->a);
    problem->trans = problem->trans == SHOAL_NO_TRANS ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
}

/* A row-major C is the column-major conjugate, which is the product that A^T gives with the other op. */
static void read_by_columns(syrk_problem *problem) {
    if (is_by_rows(&problem->c))
        take_other_op(problem);
    transpose_into_uplo(&problem->c, &problem->uplo);
    if (!IS_COMPLEX && is_by_rows(&problem->a))
        take_other_op(problem);
}

shoal_status TYPED(syrk_front_end)(const routine_call *call, syrk_problem *problem) {
    const extent n = problem->n, k = problem->k;
    const bool is_plain = problem->trans == SHOAL_NO_TRANS, is_full = problem->uplo == SHOAL_FULL;
    size_rules rules = named_rules(call, problem);
    rules.sizes[K].may_be_zero = true;
    rules.leading[LDA].rows = is_plain ? N : K;
    rules.leading[LDC].rows = N;

    const int64_t batch = problem->batch.count;
    const bool has_output = batch > 0 && n.bound > 0;
    const bool has_product = has_output && k.bound > 0 && unpack_scalar(problem->alpha) != 0;
    const bool has_work = has_output && (has_product || unpack_scalar(problem->beta) != 1);
    const operand_role a = role_of_a(problem, has_product), c = role_of_c(problem, has_output);
    const footprint whole = matrix_footprint(&c, &problem->c, n, n);
    if (!(shoal_check_queue(call) && shoal_check_uplo_or_full(call, problem->uplo) &&
          shoal_check_adjoint(call, problem->trans, IS_COMPLEX) && shoal_check_sizes(call, &rules, batch) &&
          shoal_check_matrix(call, &a, problem->a, rows_of(&rules, LDA)) &&
          shoal_check_matrix(call, &c, problem->c, n.bound) &&
          shoal_check_not_negative(call, "batch", batch) &&
          (!has_work ||
           CHECK_APART(call, &rules, matrix_footprint(&a, &problem->a, is_plain ? n : k, is_plain ? k : n),
                       is_full ? whole : triangle_of(whole, problem->uplo, SHOAL_NON_UNIT)))))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    problem->n = limited_if_vast(call, &rules.sizes[N]);
    if (!has_product) {
        problem->k = fixed(0);
        problem->alpha = pack_scalar(0);
        problem->a = no_matrix();
    }
    read_by_columns(problem);
    return RUN_OR_JUDGE(syrk, call, problem, &rules, has_work);
}
