/* gemm, gemv, trsv and trsm. Whatever a call must not read is NaN. */
#include "reference/ratios.h"
#include "stress/call.h"
#include "support/lu_checks.h"

#include <math.h>

static void fill_if_read(const operand *blocks, bool is_read) {
    if (is_read)
        fill_random(blocks);
    else
        fill_with(blocks, NAN);
}

static operand *add_factor(const drawn_call *call, group *blocks, int index, shoal_trans trans, int rows,
                           int columns) {
    return trans == SHOAL_NO_TRANS ? add_matrices(call, blocks, index, rows, columns)
                                   : add_matrices(call, blocks, index, columns, rows);
}

static void fill_gemm(drawn_call *call, group *blocks) {
    const int *size = blocks->size;
    fill_if_read(add_factor(call, blocks, 0, call->trans, size[M], size[K]), call->alpha != 0);
    fill_if_read(add_factor(call, blocks, 1, call->transb, size[K], size[N]), call->alpha != 0);
    fill_if_read(add_matrices(call, blocks, 2, size[M], size[N]), call->beta != 0);
}

static shoal_status enqueue_gemm(const drawn_call *call, shoal_queue queue) {
    const argument a = call->of[0], b = call->of[1], c = call->of[2];
    const int m = call->bound[M], n = call->bound[N], k = call->bound[K], batch = call->plan.batch;
    if (call->plan.form == BATCHED)
        return SHOAL(gemm_batched)(queue, call->trans, call->transb, m, n, k, call->alpha, a.pointers, a.ld,
                                   b.pointers, b.ld, call->beta, c.pointers, c.ld, batch);
    if (call->plan.form == STRIDED)
        return SHOAL(gemm_strided)(queue, call->trans, call->transb, m, n, k, call->alpha, a.base, a.ld,
                                   a.stride, b.base, b.ld, b.stride, call->beta, c.base, c.ld, c.stride,
                                   batch);
    return SHOAL(gemm_vbatched)(queue, call->trans, call->transb, call->each[M], call->each[N], call->each[K],
                                m, n, k, call->alpha, a.pointers, a.lds, b.pointers, b.lds, call->beta,
                                c.pointers, c.lds, batch);
}

static void check_gemm(const drawn_call *call, const group *blocks, int i) {
    const operand *of = blocks->of;
    EXPECT_RATIO(gemm_ratio(call->trans, call->transb, blocks->size[M], blocks->size[N], blocks->size[K],
                            call->alpha, given_block(&of[0], i), given_block(&of[1], i), call->beta,
                            given_block(&of[2], i), result_block(&of[2], i)),
                 BLAS_THRESHOLD, blocks->first + i);
}

const routine_rules gemm_rules = {3, 1U << 2, NULL, fill_gemm, enqueue_gemm, check_gemm};

static void fill_gemv(drawn_call *call, group *blocks) {
    const int m = blocks->size[M], n = blocks->size[N];
    const bool is_plain = call->trans == SHOAL_NO_TRANS;
    fill_if_read(add_matrices(call, blocks, 0, m, n), call->alpha != 0);
    fill_if_read(add_vectors(call, blocks, 1, is_plain ? n : m), call->alpha != 0);
    fill_if_read(add_vectors(call, blocks, 2, is_plain ? m : n), call->beta != 0);
}

static shoal_status enqueue_gemv(const drawn_call *call, shoal_queue queue) {
    const argument a = call->of[0], x = call->of[1], y = call->of[2];
    const int m = call->bound[M], n = call->bound[N], batch = call->plan.batch;
    if (call->plan.form == BATCHED)
        return SHOAL(gemv_batched)(queue, call->trans, m, n, call->alpha, a.pointers, a.ld, x.pointers,
                                   x.increment, call->beta, y.pointers, y.increment, batch);
    if (call->plan.form == STRIDED)
        return SHOAL(gemv_strided)(queue, call->trans, m, n, call->alpha, a.base, a.ld, a.stride, x.base,
                                   x.increment, x.stride, call->beta, y.base, y.increment, y.stride, batch);
    return SHOAL(gemv_vbatched)(queue, call->trans, call->each[M], call->each[N], m, n, call->alpha,
                                a.pointers, a.lds, x.pointers, x.increment, call->beta, y.pointers,
                                y.increment, batch);
}

static void check_gemv(const drawn_call *call, const group *blocks, int i) {
    const operand *a = &blocks->of[0], *x = &blocks->of[1], *y = &blocks->of[2];
    if (x->rows == 0)
        expect_kept((size_t)y->rows, given_block(y, i), result_block(y, i), blocks->first + i);
    else
        EXPECT_RATIO(gemm_ratio(call->trans, SHOAL_NO_TRANS, y->rows, 1, x->rows, call->alpha,
                                given_block(a, i), given_block(x, i), call->beta, given_block(y, i),
                                result_block(y, i)),
                     BLAS_THRESHOLD, blocks->first + i);
}

const routine_rules gemv_rules = {3, 1U << 2, NULL, fill_gemv, enqueue_gemv, check_gemv};

static void fill_trsv(drawn_call *call, group *blocks) {
    const int n = blocks->size[N];
    fill_triangles(add_matrices(call, blocks, 0, n, n), call->uplo, call->diag);
    fill_random(add_vectors(call, blocks, 1, n));
}

static shoal_status enqueue_trsv(const drawn_call *call, shoal_queue queue) {
    const argument a = call->of[0], x = call->of[1];
    const int n = call->bound[N], batch = call->plan.batch;
    if (call->plan.form == BATCHED)
        return SHOAL(trsv_batched)(queue, call->uplo, call->trans, call->diag, n, a.pointers, a.ld,
                                   x.pointers, x.increment, batch);
    if (call->plan.form == STRIDED)
        return SHOAL(trsv_strided)(queue, call->uplo, call->trans, call->diag, n, a.base, a.ld, a.stride,
                                   x.base, x.increment, x.stride, batch);
    return SHOAL(trsv_vbatched)(queue, call->uplo, call->trans, call->diag, call->each[N], n, a.pointers,
                                a.lds, x.pointers, x.increment, batch);
}

static void check_trsv(const drawn_call *call, const group *blocks, int i) {
    const operand *a = &blocks->of[0], *x = &blocks->of[1];
    EXPECT_RATIO(trsv_ratio(call->uplo, call->trans, call->diag, x->rows, given_block(a, i),
                            given_block(x, i), result_block(x, i)),
                 BLAS_THRESHOLD, blocks->first + i);
}

const routine_rules trsv_rules = {2, 1U << 1, make_square, fill_trsv, enqueue_trsv, check_trsv};

static void fill_trsm(drawn_call *call, group *blocks) {
    const int order = blocks->size[call->side == SHOAL_LEFT ? M : N];
    const operand *a = add_matrices(call, blocks, 0, order, order);
    if (call->alpha == 0)
        fill_with(a, NAN);
    else
        fill_triangles(a, call->uplo, call->diag);
    fill_if_read(add_matrices(call, blocks, 1, blocks->size[M], blocks->size[N]), call->alpha != 0);
}

static shoal_status enqueue_trsm(const drawn_call *call, shoal_queue queue) {
    const argument a = call->of[0], b = call->of[1];
    const int m = call->bound[M], n = call->bound[N], batch = call->plan.batch;
    if (call->plan.form == BATCHED)
        return SHOAL(trsm_batched)(queue, call->side, call->uplo, call->trans, call->diag, m, n, call->alpha,
                                   a.pointers, a.ld, b.pointers, b.ld, batch);
    if (call->plan.form == STRIDED)
        return SHOAL(trsm_strided)(queue, call->side, call->uplo, call->trans, call->diag, m, n, call->alpha,
                                   a.base, a.ld, a.stride, b.base, b.ld, b.stride, batch);
    return SHOAL(trsm_vbatched)(queue, call->side, call->uplo, call->trans, call->diag, call->each[M],
                                call->each[N], m, n, call->alpha, a.pointers, a.lds, b.pointers, b.lds,
                                batch);
}

static void check_trsm(const drawn_call *call, const group *blocks, int i) {
    const operand *a = &blocks->of[0], *b = &blocks->of[1];
    if (call->alpha != 0)
        EXPECT_RATIO(trsm_ratio(call->side, call->uplo, call->trans, call->diag, b->rows, b->columns,
                                call->alpha, given_block(a, i), given_block(b, i), result_block(b, i)),
                     BLAS_THRESHOLD, blocks->first + i);
    for (size_t entry = 0; call->alpha == 0 && entry < packed_count(b->rows, b->columns); entry++)
        EXPECT(result_block(b, i)[entry] == 0, "alpha is 0, but block %d is not", blocks->first + i);
}

const routine_rules trsm_rules = {2, 1U << 1, NULL, fill_trsm, enqueue_trsm, check_trsm};
