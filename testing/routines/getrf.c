#include "routines/routine.h"

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = (operand_shape){"A", MATRICES, UPDATED, call->m, call->n, WHOLE};
    of[PIVOTS] = (operand_shape){"ipiv", FLAT_INTEGERS, WRITTEN | MAY_BE_NULL, shorter_side(call->m, call->n),
                                 1,      WHOLE};
    of[INFO] = INFO_SHAPE;
}

#define ARGUMENTS "m n max_m max_n A lda ipiv ldipiv info"
#define CALL(form)                                                                                           \
    (SHOAL(getrf_##form))(call->queue, TWO_SIZES(form, m, n), MATRIX(form, A), FLAT(PIVOTS), DATA(INFO),     \
                          call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return lu_ratio(call->m, call->n, block->given[A], block->result[A], block->result[PIVOTS]);
}

#if FOR_TESTS
static void fill(group *blocks) {
    if (blocks->is.has_pivots)
        fill_for_elimination(&blocks->of[A], false);
    else
        fill_dominant(&blocks->of[A]);
}

static void check(const group *blocks, const block_data *block) {
    const int m = blocks->is.m, n = blocks->is.n, *info = block->result[INFO];
    if (blocks->is.has_pivots) {
        expect_factors(m, n, block->given[A], block->result[A], block->result[PIVOTS],
                       info ? *info : first_zero_pivot(m, n, block->result[A]), block->number);
    } else {
        expect_small_ratio(blocks, block);
        expect_info(info ? *info : 0, 0, block->number);
    }
}
#endif

static block_cost least_cost(const routine_call *call) {
    const double m = longer_side(call->m, call->n), n = shorter_side(call->m, call->n);
    return (block_cost){(3 * m - n) * n * n / 3, 2 * m * n, .integers = n + 1, .pointers = 1};
}

static void host_peer(const routine_call *call, void *const *of) {
    LAPACKE(getrf)(LAPACK_COL_MAJOR, call->m, call->n, of[A], LD(A), of[PIVOTS]);
}

#if BENCH_HAS_CUDA
static bool by_cublas(const routine_call *call, gpu_vendor *gpu) {
    return call->m == call->n && !VENDOR(cublas, getrfBatched)(gpu->cublas, call->n, POINTERS(A), LD(A),
                                                               DATA(PIVOTS), DATA(INFO), (int)call->batch);
}
#endif

static const bench_variant variants[] = {{"getrf", .is_default = true}, MIXES("getrf"), {0}};

DESCRIBE(getrf, .fill = IF_TESTS(fill), .check = IF_TESTS(check),
         .gpu_peers = {{"getrfBatched", IF_CUDA(by_cublas)}});
