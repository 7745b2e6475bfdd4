#include "reference/copies.h"
#include "routines/routine.h"

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = (operand_shape){"A", MATRICES, UPDATED, call->n, call->n, WHOLE};
    of[PIVOTS] = (operand_shape){"ipiv", FLAT_INTEGERS, WRITTEN | MAY_BE_NULL, call->k, 1, WHOLE};
    of[INFO] = INFO_SHAPE;
}

#define ARGUMENTS "n k max_n max_k A lda ipiv ldipiv info"
#define CALL(form)                                                                                           \
    (SHOAL(geschur_##form))(call->queue, TWO_SIZES(form, n, k), MATRIX(form, A), FLAT(PIVOTS), DATA(INFO),   \
                            call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return geschur_ratio(call->n, call->k, block->given[A], block->result[A], block->result[PIVOTS]);
}

#if FOR_TESTS
/* A call without pivots is judged by LAPACK's, so A11 is then dominant with its rows rotated, which leaves no
 * choice. */
static void fill(group *blocks) {
    const operand *a = &blocks->of[A];
    const int n = blocks->is.n, k = blocks->is.k;
    if (blocks->is.has_pivots) {
        blocks->notes = fill_for_elimination(a, true);
        return;
    }
    blocks->notes = fill_with_kinds(a, KIND_RANDOM + 1);
    for (int block = 0; block < a->count; block++)
        for (int j = 0; j < k; j++)
            given_block(a, block)[packed_index(n, (j + block + 1) % k, j)] += (real)(2 * k + 2);
}

/* A packed copy of the first rows, which starts with A11. */
static scalar *top_rows(int n, int k, const scalar *a) {
    scalar *top = submatrix(a, n, 0, 0, k, n), *kept = case_copy(top, packed_count(k, n));
    free(top);
    return kept;
}

static void check(const group *blocks, const block_data *block) {
    const int n = blocks->is.n, k = blocks->is.k, *told = block->result[INFO];
    const scalar *result = block->result[A], *top = top_rows(n, k, block->given[A]),
                 *factors = top_rows(n, k, result);
    int *lapacks = case_memory((size_t)k, sizeof *lapacks);
    const bool is_singular = oracle_getrf(k, k, case_copy(top, packed_count(k, k)), lapacks) != 0;
    const bool shows_failure =
        k < n ? isnan(creal(result[packed_index(n, k, k)])) : is_singular || first_zero_pivot(k, n, factors);
    const int info = told ? *told : shows_failure ? UNTOLD_FAILURE : 0;
    expect_fitting_info(k, top, ((const matrix_kind *)blocks->notes)[block->number - blocks->first], info,
                        block->number);
    if (info != 0) {
        expect_complement_of_nan(SHOAL_FULL, n, k, result, block->number);
        return;
    }
    const int *pivots = blocks->is.has_pivots ? block->result[PIVOTS] : lapacks;
    expect_factors(k, n, top, factors, pivots, 0, block->number);
    EXPECT_RATIO(geschur_ratio(n, k, block->given[A], result, pivots), LAPACK_THRESHOLD, block->number);
}
#endif

static block_cost least_cost(const routine_call *call) {
    const double n = call->n;
    return (block_cost){2 * cholesky_flops(n, call->k), 2 * n * n, .integers = call->k + 1, .pointers = 1};
}

static void host_peer(const routine_call *call, void *const *of) {
    const int k = call->k, rest = call->n - k;
    scalar *a = of[A], *right = a + packed_index(LD(A), 0, k);
    LAPACKE(getrf)(LAPACK_COL_MAJOR, k, call->n, a, LD(A), of[PIVOTS]);
    CBLAS(trsm)
    (CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, rest, k, CBLAS_SCALAR(1), a, LD(A),
     a + k, LD(A));
    CBLAS(gemm)
    (CblasColMajor, CblasNoTrans, CblasNoTrans, rest, rest, k, CBLAS_SCALAR(-1), a + k, LD(A), right, LD(A),
     CBLAS_SCALAR(1), right + k, LD(A));
}

static const bench_variant variants[] = {{"geschur", .k = HALF_THE_ROWS, .is_default = true}, {0}};

DESCRIBE(geschur, .traits = ALLOCATES_MIDWAY | ALLOCATES_WITHOUT_PIVOTS, .constrain = make_n_longest,
         .fill = IF_TESTS(fill), .check = IF_TESTS(check));
