/* The sparse interface and CUDA graphs: which calls can be captured, and which refuse. */
#include "support/jacobi_checks.h"
#include "support/product_checks.h"
#include "support/solver_checks.h"
#include "support/streams.h"

#include <math.h>

enum { VECTORS = 3 };

/* y = op(A) x, captured. */
typedef struct {
    own_stream own;
    operand x, y;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
} recording;

static recording record_apply(shoal_operator a, int n, shoal_trans trans) {
    recording r = {open_stream(), matrices(STRIDED_TIGHT, n, VECTORS, 1),
                   matrices(STRIDED_PADDED, n, VECTORS, 1), NULL, NULL};
    fill_with(&r.y, NAN);
    upload(&r.x), upload(&r.y);
    EXPECT_CUDA(cudaStreamBeginCapture(r.own.stream, cudaStreamCaptureModeGlobal));
    EXPECT_SUCCESS(shoal_doperator_apply(r.own.queue, a, trans, VECTORS, r.x.base, r.x.ld, r.y.base, r.y.ld));
    EXPECT_CUDA(cudaStreamEndCapture(r.own.stream, &r.graph));
    EXPECT_CUDA(cudaGraphInstantiate(&r.replay, r.graph, 0));
    expect_unchanged(&r.y);
    return r;
}

static void replay_with_new_vectors(recording *r) {
    fill_random(&r->x);
    EXPECT_SUCCESS(
        shoal_copy(test_queue, r->x.base, r->x.given, packed_count(r->x.rows, VECTORS) * sizeof(scalar)));
    EXPECT_CUDA(cudaGraphLaunch(r->replay, r->own.stream));
    EXPECT_SUCCESS(shoal_queue_sync(r->own.queue));
    download(&r->y);
}

static void discard(const recording *r) {
    EXPECT_CUDA(cudaGraphExecDestroy(r->replay));
    EXPECT_CUDA(cudaGraphDestroy(r->graph));
    close_stream(r->own);
}

/* Returns how many there are. A node that allocated or copied would fail the test. */
static size_t expect_only_kernels(cudaGraph_t graph) {
    size_t count = 0;
    EXPECT_CUDA(cudaGraphGetNodes(graph, NULL, &count));
    cudaGraphNode_t *nodes = case_memory(count, sizeof(cudaGraphNode_t));
    EXPECT_CUDA(cudaGraphGetNodes(graph, nodes, &count));
    for (size_t i = 0; i < count; i++) {
        enum cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
        EXPECT_CUDA(cudaGraphNodeGetType(nodes[i], &type));
        EXPECT(type == cudaGraphNodeTypeKernel, "node %zu has the type %d", i, type);
    }
    return count;
}

/* This comes first, so that kernels are also loaded under capture. */
TEST(a_graph_multiplies_by_new_values) {
    const int sizes[] = {CSR, 3, 11, 33};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        begin_case("product in a graph, blocks of %d", sizes[i]);
        sparse a = {.n = 10 * 33};
        for (int k = 0; k < 9000; k++) /* row 0 is far longer than the rest */
            add_entry(&a, k % 3 ? 0 : random_below(&test_random, a.n), random_below(&test_random, a.n), 0);
        stored_matrix stored = store(&a, some_storage(sizes[i], i));
        shoal_operator op = operator_of(&stored);
        recording r = record_apply(op, a.n, SHOAL_NO_TRANS);
        expect_only_kernels(r.graph);
        for (int run = 0; run < 2; run++) {
            renew_values(&a);
            overwrite_values(&stored, &a);
            replay_with_new_vectors(&r);
            expect_product(&a, VECTORS, r.x.given, r.y.result);
        }
        discard(&r);
        destroy_operator(op);
    }
}

/* `size` is 0 for mixed sizes. With a tolerance, the inverses start as small as they can be. */
static void check_graph_of_block_jacobi(int size, shoal_trans trans, double tolerance) {
    begin_case("block-Jacobi in a graph, size %d, trans %d, tolerance %g", size, trans, tolerance);
    int sizes[41];
    for (int i = 0; i < COUNT_OF(sizes); i++)
        sizes[i] = size ? size : i == 7 ? 130 : 1 + random_below(&test_random, 40);
    blocked matrix = sound_blocks(COUNT_OF(sizes), sizes);
    shoal_block_jacobi_options options = given_blocks(&matrix);
    options.storage_tolerance = tolerance;
    stored_matrix stored = store(&matrix.a, (storage){0});
    shoal_operator a = operator_of(&stored), m = NULL;
    EXPECT_SUCCESS(shoal_block_jacobi_create(test_queue, a, &options, &m, NULL));
    recording r = record_apply(m, matrix.a.n, trans);
    const size_t launches = expect_only_kernels(r.graph);
    EXPECT(launches == 1, "apply takes %zu launches", launches);
    for (int run = 0; run < 3; run++) {
        if (run > 0) {
            if (tolerance > 0)
                mix_formats(&matrix, run);
            else
                renew_blocks(&matrix);
            overwrite_values(&stored, &matrix.a);
            EXPECT_SUCCESS(shoal_dblock_jacobi_refresh(r.own.queue, m, stored.values.base, NULL));
        }
        for (int i = 0; run == 0 && tolerance > 0 && i < matrix.count; i++)
            matrix.blocks[i].bits = 16;
        expect_blocks(&matrix, m);
        replay_with_new_vectors(&r);
        expect_preconditioned(&matrix, trans, VECTORS, r.x.given, r.y.result);
    }
    discard(&r);
    destroy_operator(m), destroy_operator(a);
}

TEST(block_jacobi_is_one_launch_that_outlasts_a_refresh) {
    const int sizes[] = {0, 1, 3, 32, 70};
    for (int i = 0; i < COUNT_OF(sizes); i++)
        for (int turn = 0; turn < 4; turn++)
            check_graph_of_block_jacobi(sizes[i], turn % 2 ? SHOAL_TRANS : SHOAL_NO_TRANS,
                                        turn / 2 ? USUAL_TOLERANCE : 0);
}

/* A refresh, a smoother on patches and a restriction, as a multigrid cycle has them. */
static void enqueue_cycle(shoal_queue q, shoal_operator a, shoal_operator smoother, int n, scalar *b) {
    EXPECT_SUCCESS(shoal_matrix_refresh(q, a));
    EXPECT_SUCCESS(shoal_doperator_apply(q, smoother, SHOAL_NO_TRANS, 1, b, n, b + n, n));
    EXPECT_SUCCESS(shoal_dsmooth(q, smoother, b, b + n));
    EXPECT_SUCCESS(shoal_doperator_apply(q, a, SHOAL_TRANS, 1, b + n, n, b + n + n, n));
}

TEST(a_graph_refreshes_smooths_and_transposes) {
    enum { N = 300, LENGTH = 3 * N };
    begin_case("a cycle in a graph");
    sparse a = random_rows(N, N, 5);
    int *start = case_memory(N, sizeof *start), *rows = case_memory(LENGTH, sizeof *rows);
    for (int i = 0; i < N; i++)
        add_entry(&a, i, i, 9), start[i] = 2 * i, rows[i + i] = i, rows[i + i + 1] = i + 1;
    stored_matrix stored = store(&a, (storage){0});
    shoal_operator csr = operator_of(&stored),
                   op = converted(csr, (shoal_convert_options){.format = SHOAL_FORMAT_HYBRID}), m = NULL,
                   smoother = NULL;
    EXPECT_SUCCESS(shoal_schwarz_create(test_queue, op, &(const shoal_patches){N - 1, start, .rows = rows},
                                        NULL, &m, NULL));
    EXPECT_SUCCESS(shoal_smoother_create(test_queue, op, m, &(const shoal_smoother_options){.highest = 2},
                                         &smoother, NULL));
    const scalar *given = random_vector(LENGTH);
    scalar *replayed = case_upload(given, LENGTH * sizeof *given),
           *direct = case_upload(given, LENGTH * sizeof *given);
    const own_stream own = open_stream();
    EXPECT_CUDA(cudaStreamBeginCapture(own.stream, cudaStreamCaptureModeGlobal));
    EXPECT_FAILURE(shoal_doperator_apply(own.queue, op, SHOAL_TRANS, 0, NULL, N, NULL, N),
                   SHOAL_ERROR_CAPTURING, "first transposed product");
    EXPECT_SUCCESS(shoal_matrix_refresh(own.queue, op));
    run_captured(own);
    EXPECT_SUCCESS(shoal_doperator_apply(own.queue, op, SHOAL_TRANS, 0, NULL, N, NULL, N));
    for (int k = 0; k < a.count; k++)
        a.entries[k].value *= 1.25;
    overwrite_values(&stored, &a);
    EXPECT_CUDA(cudaStreamBeginCapture(own.stream, cudaStreamCaptureModeGlobal));
    enqueue_cycle(own.queue, op, smoother, N, replayed);
    run_captured(own);
    check_product(&a, op, (product_case){.vectors = 1});
    enqueue_cycle(test_queue, op, smoother, N, direct);
    expect_same_bits(LENGTH, case_download(replayed, LENGTH * sizeof *given),
                     case_download(direct, LENGTH * sizeof *given));
    close_stream(own);
    destroy_operator(smoother), destroy_operator(m), destroy_operator(op), destroy_operator(csr);
}

#define EXPECT_CAPTURING(call) EXPECT_FAILURE(call, SHOAL_ERROR_CAPTURING, "captured")

TEST(blocking_calls_refuse_a_capture_and_leave_it_whole) {
    begin_case("capture");
    const sparse twice = sparse_by_rows(1, (const scalar[]){2});
    const stored_matrix stored = store(&twice, (storage){0});
    const scalar *values = stored.values.base;
    scalar *x = case_upload((const scalar[]){8, 0, 0}, 3 * sizeof *x);
    shoal_operator a = operator_of(&stored), m = NULL, made = NULL;
    EXPECT_SUCCESS(shoal_block_jacobi_create(test_queue, a, NULL, &m, NULL));
    shoal_solver solver = solver_of(SHOAL_SOLVER_CG, a, m, 0), another = NULL;
    shoal_block block;
    const own_stream own = open_stream();
    shoal_queue q = own.queue;

    EXPECT_CUDA(cudaStreamBeginCapture(own.stream, cudaStreamCaptureModeGlobal));
    EXPECT_SUCCESS(shoal_doperator_apply(q, m, SHOAL_NO_TRANS, 1, x, 1, x + 1, 1));
    EXPECT_CAPTURING(shoal_dcsr_create(q, 1, stored.row_start, stored.column, values, 0, &made));
    EXPECT_CAPTURING(shoal_dbsr_create(q, 1, 1, stored.row_start, stored.column, values, 0, &made));
    EXPECT_CAPTURING(shoal_dcoo_create(q, 1, 1, 1, stored.column, stored.column, values, 0, &made));
    EXPECT_CAPTURING(shoal_matrix_convert(q, a, NULL, &made));
    EXPECT_CAPTURING(shoal_smoother_create(q, a, m, NULL, &made, NULL));
    EXPECT_CAPTURING(shoal_dcallback_create(q, 1, forward, NULL, &made));
    EXPECT_CAPTURING(shoal_block_jacobi_create(q, a, NULL, &made, NULL));
    EXPECT_CAPTURING(shoal_dblock_jacobi_refresh(q, m, x, NULL));
    EXPECT_CAPTURING(shoal_block_jacobi_get_blocks(q, m, 0, 1, &block));
    EXPECT_CAPTURING(shoal_solver_create(q, SHOAL_SOLVER_CG, a, m, 0, &another));
    EXPECT_CAPTURING(shoal_dsolve(q, solver, x, x + 1, 0, 1, NULL));
    EXPECT_CAPTURING(shoal_solver_destroy(q, solver));
    EXPECT_CAPTURING(shoal_operator_destroy(q, m));
    EXPECT_CAPTURING(shoal_operator_destroy(q, a));
    EXPECT_SUCCESS(shoal_doperator_apply(q, m, SHOAL_NO_TRANS, 1, x + 1, 1, x + 2, 1));
    const size_t nodes = run_captured(own);

    EXPECT(nodes == 2 && !made && !another, "a refused call left a node or an object");
    expect_same_bits(3, case_download(x, 3 * sizeof *x), (const scalar[]){8, 4, 2});
    EXPECT_SUCCESS(shoal_dsolve(q, solver, x, x + 2, 0, 1, NULL));
    expect_same_bits(3, case_download(x, 3 * sizeof *x), (const scalar[]){8, 4, 4});
    destroy_solver(solver), destroy_operator(m), destroy_operator(a);
    close_stream(own);
}
