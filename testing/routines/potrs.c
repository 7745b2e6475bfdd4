#include "routines/routine.h"

static void shapes(const routine_call *call, operand_shape *of) {
    of[A] = (operand_shape){"A", MATRICES, READ, call->n, call->n, stored_part(call)};
    of[C] = (operand_shape){"B", MATRICES, UPDATED, call->n, call->nrhs, WHOLE};
    of[INFO] = (operand_shape){"info", FLAT_INTEGERS, UNUSED, 1, 1, WHOLE}; /* for cuSOLVER */
}

#define ARGUMENTS "uplo n nrhs max_n max_nrhs A lda B ldb"
#define CALL(form)                                                                                           \
    (SHOAL(potrs_##form))(call->queue, call->uplo, TWO_SIZES(form, n, nrhs), MATRIX(form, A),                \
                          MATRIX(form, C), call->batch)

static double ratio(const routine_call *call, const block_data *block) {
    return factored_solve_ratio(call->uplo, call->n, call->nrhs, block->given[A], block->given[C],
                                block->result[C]);
}

static int factor_by_lapack(const routine_call *call, scalar *a) {
    return LAPACKE(potrf)(LAPACK_COL_MAJOR, lapack_uplo(call), call->n, a, longer_side(call->n, 1));
}

#if FOR_TESTS
/* As OpenBLAS needs it in a block, and potrs in a factor. */
static void make_diagonal_real(int n, scalar *block) {
    for (int j = 0; j < n; j++)
        block[packed_index(n, j, j)] = (real)block[packed_index(n, j, j)];
}

static void fill(group *blocks) {
    const operand *a = &blocks->of[A];
    fill_definite(a, blocks->is.uplo, DEFINITE_KIND_COUNT);
    fill_definite_right_sides(a, &blocks->of[C]);
    for (int i = 0; i < a->count; i++) {
        scalar *block = given_block(a, i);
        make_diagonal_real(a->rows, block);
        expect_info(factor_by_lapack(&blocks->is, block), 0, i);
        spoil_unread_parts(blocks->is.uplo, a->rows, block);
        make_diagonal_real(a->rows, block);
    }
}
#endif

static void prepare(const routine_call *call, void *const *of) {
    make_a_definite(call, of);
    factor_by_lapack(call, of[A]);
}

static block_cost least_cost(const routine_call *call) {
    const double n = call->n;
    return (block_cost){2 * n * n * call->nrhs, triangle_count(n) + 2 * n * call->nrhs, .pointers = 2};
}

static void host_peer(const routine_call *call, void *const *of) {
    LAPACKE(potrs)(LAPACK_COL_MAJOR, lapack_uplo(call), call->n, call->nrhs, of[A], LD(A), of[C], LD(C));
}

#if BENCH_HAS_CUDA
static bool by_cusolver(const routine_call *call, gpu_vendor *gpu) {
    return call->nrhs == 1 &&
           !VENDOR(cusolverDn, potrsBatched)(gpu->cusolver, cublas_uplo(call->uplo), call->n, 1, POINTERS(A),
                                             LD(A), POINTERS(C), LD(C), DATA(INFO), (int)call->batch);
}

static bool substitute(const routine_call *call, gpu_vendor *gpu, bool forwards) {
    return !VENDOR(cublas, trsmBatched)(gpu->cublas, CUBLAS_SIDE_LEFT, cublas_uplo(call->uplo),
                                        forwards == (call->uplo == SHOAL_LOWER) ? CUBLAS_OP_N : CUBLAS_OP_C,
                                        CUBLAS_DIAG_NON_UNIT, call->n, call->nrhs, one, POINTERS(A), LD(A),
                                        POINTERS(C), LD(C), (int)call->batch);
}

static bool by_cublas(const routine_call *call, gpu_vendor *gpu) {
    return substitute(call, gpu, true) && substitute(call, gpu, false);
}
#endif

static const bench_variant variants[] = {
    {"potrs", .is_default = true}, {"potrs-u", .uplo = SHOAL_UPPER}, {MANY_RIGHT_SIDES("potrs")}, {0}};

DESCRIBE(potrs, .constrain = make_square, .fill = IF_TESTS(fill), .check = IF_TESTS(expect_small_ratio),
         .prepare = prepare,
         .gpu_peers = {{"potrsBatched", IF_CUDA(by_cusolver)}, {"trsmBatched", IF_CUDA(by_cublas)}});
