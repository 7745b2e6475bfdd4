/* The promises that concern the CUDA runtime: streams, graphs, the current device and where memory lives. */
#include "cuda/pipeline.h"
#include "reference/ratios.h"
#include "support/gtsv_checks.h"
#include "support/qr_checks.h"
#include "support/size_sweep.h"
#include "support/streams.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum { PATIENCE_MS = 20000 };

/* This comes first, so that kernels are also loaded under capture. */
TEST(a_graph_replays_with_new_data) {
    for (int i = 0; i < COUNT_OF(regimes); i++) {
        begin_case("graph, n %d", regimes[i][0]);
        pipeline p = make_pipeline(regimes[i][0], regimes[i][1]);
        const own_stream own = open_stream();
        cudaGraph_t graph = NULL;
        cudaGraphExec_t replay = NULL;
        EXPECT_CUDA(cudaStreamBeginCapture(own.stream, cudaStreamCaptureModeGlobal));
        EXPECT(enqueue_everything(own.queue, &p), "%s", shoal_last_error());
        EXPECT_CUDA(cudaStreamEndCapture(own.stream, &graph));
        EXPECT_CUDA(cudaGraphInstantiate(&replay, graph, 0));
        for (int answer = 1; answer <= 2; answer++) {
            set_right_sides(&p, 2 * answer);
            EXPECT_CUDA(cudaGraphLaunch(replay, own.stream));
            EXPECT_SUCCESS(shoal_queue_sync(own.queue));
            expect_answer(&p, answer);
        }
        EXPECT_CUDA(cudaGraphExecDestroy(replay));
        EXPECT_CUDA(cudaGraphDestroy(graph));
        close_stream(own);
    }
}

/* Each stream is gone before the queue hears of the next. */
TEST(a_queue_follows_its_caller_from_stream_to_stream) {
    shoal_queue queue = NULL;
    EXPECT_SUCCESS(shoal_queue_create(&queue));
    for (int i = 0; i < COUNT_OF(regimes); i++) {
        begin_case("another stream, n %d", regimes[i][0]);
        pipeline p = make_pipeline(regimes[i][0], regimes[i][1]);
        const own_stream own = open_stream();
        set_right_sides(&p, 2);
        EXPECT_SUCCESS(shoal_queue_set_stream(queue, own.stream));
        EXPECT_CUDA(cudaStreamBeginCapture(own.stream, cudaStreamCaptureModeGlobal));
        EXPECT(enqueue_everything(queue, &p), "%s", shoal_last_error());
        int64_t block = 0;
        EXPECT_FAILURE(shoal_find_failure(queue, NULL, 0, &block), SHOAL_ERROR_CAPTURING, "captur");
        run_captured(own);
        expect_answer(&p, 1);
        set_right_sides(&p, 4);
        EXPECT(enqueue_everything(queue, &p), "%s", shoal_last_error());
        close_stream(own);
        expect_answer(&p, 2);
    }
    EXPECT_SUCCESS(shoal_queue_set_stream(queue, NULL));
    EXPECT_SUCCESS(shoal_queue_destroy(queue));
}

/* The pipeline's reflectors do nothing, so here the blocks are random. `a` becomes Q, and `c` starts as A and
 * becomes R. */
TEST(a_graph_does_qr) {
    for (int i = 0; i < COUNT_OF(regimes); i++) {
        const int n = regimes[i][0], m = n + 3;
        begin_case("QR in a graph, n %d", n);
        operand a = matrices(POINTERS_TIGHT, m, n, BATCH), b = matrices(POINTERS_TIGHT, m, 1, BATCH),
                tau = vectors(STRIDED_TIGHT, n, 1, BATCH);
        fill_random(&a), fill_random(&b);
        operand c = a, fitted = a;
        upload(&a), upload(&b), upload(&c), upload(&fitted), upload(&tau);
        const own_stream own = open_stream();
        EXPECT_CUDA(cudaStreamBeginCapture(own.stream, cudaStreamCaptureModeGlobal));
        EXPECT_SUCCESS(shoal_dgeqrf_batched(own.queue, m, n, a.pointers, m, tau.base, n, BATCH));
        EXPECT_SUCCESS(shoal_dormqr_batched(own.queue, SHOAL_LEFT, SHOAL_TRANS, m, n, n, a.pointers, m,
                                            tau.base, n, c.pointers, m, BATCH));
        EXPECT_SUCCESS(shoal_dorgqr_batched(own.queue, m, n, n, a.pointers, m, tau.base, n, BATCH));
        EXPECT_SUCCESS(shoal_dgels_batched(own.queue, SHOAL_NO_TRANS, m, n, 1, fitted.pointers, m, b.pointers,
                                           m, NULL, BATCH));
        run_captured(own);
        close_stream(own);
        download(&a), download(&b), download(&c), download(&fitted);
        for (int block = 0; block < BATCH; block++) {
            EXPECT_RATIO(explicit_qr_ratio(m, n, given_block(&a, block), result_block(&a, block),
                                           result_block(&c, block)),
                         LAPACK_THRESHOLD, block);
            expect_info(expect_gels(SHOAL_NO_TRANS, &fitted, &b, block, NULL, block), 0, block);
        }
    }
}

/* Turn 1 is _vbatched, and the last size needs scratch. */
TEST(a_graph_finds_spectra) {
    const int sizes[] = {3, 20, 180};
    for (int routine = 0; routine < ROUTINE_COUNT; routine++)
        for (int i = 0; i < 2 * COUNT_OF(sizes) && d_routines[routine]->traits & IS_SPECTRAL; i++) {
            const routine_call is = {.m = sizes[i / 2], .n = sizes[i / 2], .job = SHOAL_VECTORS};
            trial t = begin_turn(d_routines[routine], is, i % 2, BATCH);
            upload_trial(&t);
            const own_stream own = open_stream();
            t.is.queue = own.queue;
            EXPECT_CUDA(cudaStreamBeginCapture(own.stream, cudaStreamCaptureModeGlobal));
            EXPECT_SUCCESS(t.is.routine->enqueue(&t.is));
            run_captured(own);
            close_stream(own);
            download_trial(&t);
            check_as_described(&t);
        }
}

/* The long lines go in pieces, or by cyclic reduction. */
TEST(a_graph_solves_bands_and_lines) {
    const routine_description *const routines[] = {&ROUTINE(gbsv), &ROUTINE(gpsv_periodic), &ROUTINE(gttrs),
                                                   &ROUTINE(btsv), &ROUTINE(bttrs)};
    for (int i = 0; i < 4 * COUNT_OF(routines); i++) {
        routine_call is = {routines[i / 4], .n = i & 2 ? 3300 : 37, .nrhs = 2, .kl = 3, .ku = 3, .b = 4};
        is.routine->constrain(&is);
        trial t = begin_turn(is.routine, is, i % 2, BATCH);
        upload_trial(&t);
        const own_stream own = open_stream();
        t.is.queue = own.queue;
        EXPECT_CUDA(cudaStreamBeginCapture(own.stream, cudaStreamCaptureModeGlobal));
        EXPECT_SUCCESS(t.is.routine->enqueue(&t.is));
        run_captured(own);
        close_stream(own);
        download_trial(&t);
        check_as_described(&t);
    }
}

/* The middle axis needs pointers, which the graph must keep. */
TEST(a_graph_solves_along_the_middle_axis) {
    enum { N = 5, POINTS = N * N * N };
    begin_case("grid in a graph");
    operand beside = vectors(STRIDED_TIGHT, N, 1, 1), diagonal = vectors(STRIDED_TIGHT, N, 1, 1),
            x = vectors(STRIDED_TIGHT, POINTS, 1, 1);
    int64_t length = 0;
    EXPECT_SUCCESS(shoal_gttrf_periodic_length(N, &length));
    operand factors = vectors(STRIDED_TIGHT, (int)length, 1, 1);
    fill_with(&beside, 1), fill_with(&diagonal, 6), fill_with(&x, 64);
    upload(&beside), upload(&diagonal), upload(&x), upload(&factors);
    EXPECT_SUCCESS(shoal_dgttrf_periodic_strided(test_queue, N, beside.base, diagonal.base, beside.base, 1, 0,
                                                 factors.base, length, NULL, 1));
    EXPECT_SUCCESS(shoal_queue_sync(test_queue));
    const own_stream own = open_stream();
    EXPECT_CUDA(cudaStreamBeginCapture(own.stream, cudaStreamCaptureModeGlobal));
    for (int solve = 0; solve < 2; solve++)
        EXPECT_SUCCESS(shoal_dgttrs_periodic_grid(own.queue, 3, (const int[]){N, N, N}, 1, factors.base, 0,
                                                  x.base, (const int64_t[]){1, N, (int64_t)N * N}, NULL));
    run_captured(own);
    close_stream(own);
    download(&x);
    for (int i = 0; i < POINTS; i++)
        EXPECT(fabs(x.result[i] - 1) < 1e-14, "point %d is %g", i, x.result[i]);
}

/* `lengths` is NULL for a call of fixed size. */
static shoal_status enqueue_lines(shoal_queue queue, const systems *s, const int *lengths) {
    if (!lengths)
        return enqueue_gtsv(queue, s, s->info.memory);
    return (s->is.is_periodic ? shoal_dgtsv_periodic_vbatched : shoal_dgtsv_vbatched)(
        queue, s->is.method, lengths, s->is.n, (const double *const *)s->lower.pointers,
        (const double *const *)s->diagonal.pointers, (const double *const *)s->upper.pointers, 1,
        s->x.pointers, 1, s->info.memory, BATCH);
}

/* Which system needs pivoting changes between the replays, so no such choice can be part of the graph. */
static void check_replays_of_gtsv(gtsv_case is, bool is_vbatched) {
    systems s = begin_systems(is, POINTERS_TIGHT, 1, 1, BATCH);
    upload_systems(&s);
    const int n = is.n, *lengths = is_vbatched
                                       ? case_upload((const int[BATCH]){n, n, n, n, n}, BATCH * sizeof n)
                                       : NULL;
    const own_stream own = open_stream();
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replay = NULL;
    EXPECT_CUDA(cudaStreamBeginCapture(own.stream, cudaStreamCaptureModeGlobal));
    EXPECT_SUCCESS(enqueue_lines(own.queue, &s, lengths));
    EXPECT_CUDA(cudaStreamEndCapture(own.stream, &graph));
    EXPECT_CUDA(cudaGraphInstantiate(&replay, graph, 0));
    for (int run = 0; run < 2; run++) {
        for (int block = 0; block < BATCH; block++)
            generate(&s, block,
                     block == run                     ? ZERO_COLUMN
                     : block == run + 1 && pivots(is) ? ZERO_DIAGONAL
                                                      : DOMINANT);
        const operand *const parts[] = {&s.lower, &s.diagonal, &s.upper, &s.x};
        for (int i = 0; i < COUNT_OF(parts); i++)
            EXPECT_SUCCESS(shoal_copy(test_queue, parts[i]->base, parts[i]->given,
                                      packed_count(n, BATCH) * sizeof(double)));
        EXPECT_CUDA(cudaGraphLaunch(replay, own.stream));
        EXPECT_SUCCESS(shoal_queue_sync(own.queue));
        download(&s.x), download_integers(&s.info);
        for (int block = 0; block < BATCH; block++)
            (block == run ? expect_failed : expect_solved)(&s, block);
    }
    EXPECT_CUDA(cudaGraphExecDestroy(replay));
    EXPECT_CUDA(cudaGraphDestroy(graph));
    close_stream(own);
}

static void check_graphs_of_gtsv(gtsv_case is) {
    check_replays_of_gtsv(is, false);
    check_replays_of_gtsv(is, true);
}

TEST(a_graph_solves_periodic_long_and_variable_lines) {
    const int lengths[] = {20, 700, 40000};
    for (int i = 0; i < COUNT_OF(lengths); i++)
        for_methods(lengths[i], 0, STABLE_METHODS, PLAIN_AND_PERIODIC, check_graphs_of_gtsv);
}

/* Factors copies of one block and forms their Q in a graph. Returns its number of nodes. */
static size_t nodes_to_form_q(int batch) {
    begin_case("Q of %d copies", batch);
    operand a = matrices(POINTERS_TIGHT, 3, 2, batch), tau = vectors(STRIDED_TIGHT, 2, 1, batch);
    for (int block = 0; block < batch; block++)
        set_by_rows(&a, block, (const double[]){3, 0, 4, 0, 0, 2});
    operand r = a;
    upload(&a), upload(&r), upload(&tau);
    const own_stream own = open_stream();
    EXPECT_CUDA(cudaStreamBeginCapture(own.stream, cudaStreamCaptureModeGlobal));
    EXPECT_SUCCESS(shoal_dgeqrf_batched(own.queue, 3, 2, a.pointers, 3, tau.base, 2, batch));
    EXPECT_CUDA(cudaMemcpyAsync(r.base, a.base, packed_count(6, batch) * sizeof(double),
                                cudaMemcpyDeviceToDevice, own.stream));
    EXPECT_SUCCESS(shoal_dorgqr_batched(own.queue, 3, 2, 2, a.pointers, 3, tau.base, 2, batch));
    const size_t nodes = run_captured(own);
    close_stream(own);
    download(&a), download(&r);
    for (int block = 0; block < batch; block++) {
        const double *factors = result_block(&r, block),
                     sizes[] = {fabs(factors[0]), factors[3], fabs(factors[4])};
        EXPECT_RATIO(relative_difference(3, sizes, (const double[]){5, 0, 2}) / ROUNDOFF, LAPACK_THRESHOLD,
                     block);
        EXPECT_RATIO(explicit_qr_ratio(3, 2, given_block(&a, block), result_block(&a, block), factors),
                     LAPACK_THRESHOLD, block);
    }
    return nodes;
}

TEST(launches_to_form_q_do_not_grow_with_the_batch) {
    const size_t for_few = nodes_to_form_q(2), for_many = nodes_to_form_q(8192);
    EXPECT(for_many <= for_few, "the graph has %zu nodes instead of %zu", for_many, for_few);
}

TEST(blocking_calls_refuse_a_capture_and_leave_it_whole) {
    begin_case("capture");
    int number = 0;
    void *memory = case_upload(&number, sizeof number), *more = NULL;
    const own_stream own = open_stream();
    cudaGraph_t graph = NULL;
    EXPECT_CUDA(cudaStreamBeginCapture(own.stream, cudaStreamCaptureModeGlobal));
    EXPECT_FAILURE(shoal_queue_sync(own.queue), SHOAL_ERROR_CAPTURING, "captured");
    EXPECT_FAILURE(shoal_copy(own.queue, memory, &number, sizeof number), SHOAL_ERROR_CAPTURING, "captured");
    EXPECT_FAILURE(shoal_malloc(own.queue, &more, 8), SHOAL_ERROR_CAPTURING, "captured");
    EXPECT_FAILURE(shoal_free(own.queue, memory), SHOAL_ERROR_CAPTURING, "captured");
    EXPECT_FAILURE(shoal_queue_destroy(own.queue), SHOAL_ERROR_CAPTURING, "captured");
    EXPECT_CUDA(cudaStreamEndCapture(own.stream, &graph));
    EXPECT_CUDA(cudaGraphDestroy(graph));
    close_stream(own);
}

typedef struct {
    atomic_bool is_open, gave_up;
} gate;

static void wait_at_gate(void *context) {
    gate *barrier = context;
    for (int waited = 0; !barrier->is_open && !barrier->gave_up; waited++) {
        nanosleep(&(const struct timespec){.tv_nsec = 1000000}, NULL);
        barrier->gave_up = waited == PATIENCE_MS;
    }
}

/* The stream is held up until the calls have returned, so one that waited for it would time the gate out. */
TEST(routines_only_enqueue) {
    for (int i = 0; i < COUNT_OF(regimes); i++) {
        begin_case("enqueue, n %d", regimes[i][0]);
        pipeline p = make_pipeline(regimes[i][0], regimes[i][1]);
        const own_stream own = open_stream();
        /* CUDA itself may wait the first time that it loads a kernel, and so may cuBLAS. */
        EXPECT(enqueue_everything(own.queue, &p) && !shoal_queue_sync(own.queue), "%s", shoal_last_error());
        set_right_sides(&p, 6);
        gate barrier = {false, false};
        EXPECT_CUDA(cudaLaunchHostFunc(own.stream, wait_at_gate, &barrier));
        const bool is_enqueued = enqueue_everything(own.queue, &p);
        barrier.is_open = true;
        close_stream(own);
        EXPECT(is_enqueued && !barrier.gave_up, "a routine failed or waited for its stream");
        expect_answer(&p, 3);
    }
}

typedef struct {
    own_stream own;
    pipeline work;
    bool is_done;
} thread_task;

static void *run_pipeline(void *context) {
    thread_task *task = context;
    task->is_done = enqueue_everything(task->own.queue, &task->work) && !shoal_queue_sync(task->own.queue);
    return NULL;
}

TEST(threads_with_their_own_streams) {
    enum { THREADS = 8 };
    begin_case("threads");
    thread_task tasks[THREADS];
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++) {
        tasks[t] = (thread_task){open_stream(), make_pipeline(20 + 15 * t, 300 + 700 * t), false};
        set_right_sides(&tasks[t].work, 2.0 * (t + 1));
    }
    for (int t = 0; t < THREADS; t++)
        assert_int_equal(pthread_create(&threads[t], NULL, run_pipeline, &tasks[t]), 0);
    for (int t = 0; t < THREADS; t++)
        assert_int_equal(pthread_join(threads[t], NULL), 0);
    for (int t = 0; t < THREADS; t++) {
        assert_true(tasks[t].is_done);
        expect_answer(&tasks[t].work, t + 1);
        close_stream(tasks[t].own);
    }
}

TEST(the_current_device_is_kept) {
    int count = 0, device = -1;
    begin_case("two devices");
    EXPECT_CUDA(cudaGetDeviceCount(&count));
    if (count < 2)
        skip();
    EXPECT_CUDA(cudaSetDevice(1));
    pipeline p = make_pipeline(4, 5000);
    set_right_sides(&p, 2);
    EXPECT(enqueue_everything(test_queue, &p), "%s", shoal_last_error());
    expect_answer(&p, 1);
    EXPECT_CUDA(cudaGetDevice(&device));
    EXPECT_CUDA(cudaSetDevice(0));
    assert_int_equal(device, 1);
}

TEST(host_memory_is_refused_unless_the_gpu_can_read_it) {
    begin_case("host memory");
    int reads_pageable = 0;
    EXPECT_CUDA(cudaDeviceGetAttribute(&reads_pageable, cudaDevAttrPageableMemoryAccess, 0));
    double *pinned = NULL;
    EXPECT_CUDA(cudaMallocHost((void **)&pinned, 2 * sizeof *pinned));
    pinned[0] = 2, pinned[1] = 6;
    EXPECT_SUCCESS(shoal_dtrsv_strided(test_queue, SHOAL_LOWER, SHOAL_NO_TRANS, SHOAL_NON_UNIT, 1, pinned, 1,
                                       0, pinned + 1, 1, 0, 1));
    EXPECT_SUCCESS(shoal_queue_sync(test_queue));
    EXPECT(pinned[1] == 3, "pinned memory gave %g", pinned[1]);
    double *on_stack[] = {pinned};
    int info = 0;
    if (!reads_pageable) {
        EXPECT_REFUSED(shoal_dgetrf_batched(test_queue, 1, 1, on_stack, 1, NULL, 0, NULL, 1),
                       "A is in host memory");
        EXPECT_REFUSED(shoal_dgetrf_strided(test_queue, 1, 1, pinned, 1, 0, NULL, 0, &info, 1),
                       "info is in host memory");
    }
    EXPECT_CUDA(cudaFreeHost(pinned));
}
