/* A graph that makes its own pointer arrays and leading dimensions follows the sizes of each replay. */
#include "support/streams.h"

#include <math.h>

enum { BATCH = 3000, MAX_M = 5, REPLAYS = 2 };

/* Block i fits a constant to m[i] equations 2 x = 2 i. */
static void set_problems(int *m, double *a, double *b) {
    int *sizes = case_memory(BATCH, sizeof *sizes);
    double *twos = case_memory((size_t)BATCH * MAX_M, sizeof *twos),
           *sides = case_memory((size_t)BATCH * MAX_M, sizeof *sides);
    size_t used = 0;
    for (int block = 0; block < BATCH; block++) {
        sizes[block] = 1 + random_below(&test_random, MAX_M);
        for (int row = 0; row < sizes[block]; row++, used++)
            twos[used] = 2, sides[used] = 2 * block;
    }
    EXPECT_SUCCESS(shoal_copy(test_queue, m, sizes, BATCH * sizeof *m));
    EXPECT_SUCCESS(shoal_copy(test_queue, a, twos, used * sizeof *a));
    EXPECT_SUCCESS(shoal_copy(test_queue, b, sides, used * sizeof *b));
}

static void *zeros(size_t count, size_t element_size) {
    return case_upload(case_memory(count, element_size), count * element_size);
}

TEST(a_graph_replays_with_new_sizes) {
    begin_case("packed gels in a graph");
    int *m = zeros(BATCH, sizeof *m);
    double *a = zeros((size_t)BATCH * MAX_M, sizeof *a), *b = zeros((size_t)BATCH * MAX_M, sizeof *b);
    void *a_blocks = zeros(BATCH, sizeof a), *b_blocks = zeros(BATCH, sizeof b);
    const own_stream own = open_stream();
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replay = NULL;
    EXPECT_CUDA(cudaStreamBeginCapture(own.stream, cudaStreamCaptureModeGlobal));
    EXPECT_SUCCESS(shoal_pointers_from_sizes(own.queue, m, NULL, MAX_M, 1, a, sizeof *a, a_blocks, BATCH));
    EXPECT_SUCCESS(shoal_pointers_from_sizes(own.queue, m, NULL, MAX_M, 1, b, sizeof *b, b_blocks, BATCH));
    EXPECT_SUCCESS(shoal_dgels_vbatched(own.queue, SHOAL_NO_TRANS, m, NULL, NULL, MAX_M, 1, 1, a_blocks, NULL,
                                        b_blocks, NULL, NULL, BATCH));
    EXPECT_CUDA(cudaStreamEndCapture(own.stream, &graph));
    EXPECT_CUDA(cudaGraphInstantiate(&replay, graph, 0));
    for (int turn = 0; turn < REPLAYS; turn++) {
        set_problems(m, a, b);
        EXPECT_CUDA(cudaGraphLaunch(replay, own.stream));
        EXPECT_SUCCESS(shoal_queue_sync(own.queue));
        const int *sizes = case_download(m, BATCH * sizeof *m);
        const double *x = case_download(b, sizeof *b * BATCH * MAX_M);
        for (int block = 0; block < BATCH; x += sizes[block++])
            EXPECT(fabs(*x - block) <= 1e-13 * block, "block %d has the solution %g", block, *x);
    }
    EXPECT_CUDA(cudaGraphExecDestroy(replay));
    EXPECT_CUDA(cudaGraphDestroy(graph));
    close_stream(own);
}
