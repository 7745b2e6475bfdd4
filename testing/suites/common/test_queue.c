/* Queues, memory and messages. */
#include "support/suite.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

TEST(a_host_queue_describes_itself) {
    begin_case("host queue");
    shoal_queue queue = NULL;
    shoal_backend backend = SHOAL_BACKEND_CUDA;
    int device = 0;
    void *stream = &device;
    EXPECT_SUCCESS(shoal_queue_create_host(&queue, INT32_MAX));
    EXPECT_SUCCESS(shoal_queue_get_backend(queue, &backend));
    EXPECT_SUCCESS(shoal_queue_get_device(queue, &device));
    EXPECT_SUCCESS(shoal_queue_get_stream(queue, &stream));
    EXPECT(backend == SHOAL_BACKEND_HOST && device == -1 && !stream, "it claims device %d", device);
    EXPECT_REFUSED(shoal_queue_set_stream(queue, NULL), "has no stream");
    EXPECT_SUCCESS(shoal_queue_sync(queue));
    EXPECT_SUCCESS(shoal_queue_destroy(queue));
    EXPECT_SUCCESS(shoal_queue_destroy(NULL));
}

/* The back end that shoal_queue_create picks, or -1 if it fails. */
static int backend_with(const char *setting, shoal_status *status) {
    const char *before = getenv("SHOAL_BACKEND");
    char *saved = strdup(before ? before : "");
    setenv("SHOAL_BACKEND", setting, 1);
    shoal_queue queue = test_queue;
    *status = shoal_queue_create(&queue);
    setenv("SHOAL_BACKEND", saved, 1);
    free(saved);
    if (!queue)
        return -1;
    shoal_backend backend = SHOAL_BACKEND_HOST;
    EXPECT_SUCCESS(shoal_queue_get_backend(queue, &backend));
    EXPECT_SUCCESS(shoal_queue_destroy(queue));
    return (int)backend;
}

TEST(the_environment_picks_the_back_end) {
    begin_case("SHOAL_BACKEND");
    shoal_status status = SHOAL_SUCCESS;
    assert_int_equal(backend_with("host", &status), SHOAL_BACKEND_HOST);
    assert_int_equal(backend_with("gpu", &status), -1);
    EXPECT_REFUSED(status, "SHOAL_BACKEND is \"gpu\"");
    const int insisted = backend_with("cuda", &status);
    if (insisted != SHOAL_BACKEND_CUDA)
        EXPECT_FAILURE(status, SHOAL_ERROR_NO_DEVICE, "CUDA");
    assert_int_equal(backend_with("", &status),
                     insisted == SHOAL_BACKEND_CUDA ? SHOAL_BACKEND_CUDA : SHOAL_BACKEND_HOST);
}

TEST(copies_go_in_every_direction) {
    begin_case("copies");
    const char text[] = "there and back";
    void *first = case_upload(text, sizeof text), *second = NULL;
    EXPECT_SUCCESS(shoal_malloc(test_queue, &second, sizeof text));
    EXPECT_SUCCESS(shoal_copy(test_queue, second, first, sizeof text));
    assert_string_equal(case_download(second, sizeof text), text);
    EXPECT_SUCCESS(shoal_free(test_queue, second));
    EXPECT_SUCCESS(shoal_malloc(test_queue, &second, 0));
    assert_null(second);
    EXPECT_SUCCESS(shoal_copy(test_queue, NULL, NULL, 0));
    EXPECT_SUCCESS(shoal_free(test_queue, NULL));
}

TEST(an_impossible_allocation_leaves_the_queue_usable) {
    begin_case("too much memory");
    void *memory = &memory;
    EXPECT_FAILURE(shoal_malloc(test_queue, &memory, SIZE_MAX / 2 + 1), SHOAL_ERROR_OUT_OF_MEMORY, "memory");
    assert_null(memory);
    assert_non_null(case_upload("x", 1));
    EXPECT_SUCCESS(shoal_queue_sync(test_queue));
}

TEST(bad_arguments) {
    begin_case("bad arguments");
    shoal_queue queue = test_queue;
    void *pointer = NULL;
    int number = 0;
    EXPECT_REFUSED(shoal_queue_create(NULL), "shoal_queue_create: queue must not be NULL");
    EXPECT_REFUSED(shoal_queue_create_host(NULL, 0), "queue must not be NULL");
    EXPECT_REFUSED(shoal_queue_create_cuda(NULL, 0, NULL), "queue must not be NULL");
    EXPECT_REFUSED(shoal_queue_create_host(&queue, -1), "threads is -1");
    assert_null(queue);
    EXPECT_REFUSED(shoal_queue_create_cuda(&queue, -1, NULL), "device is -1");
    if (queue_is_cuda())
        EXPECT_REFUSED(shoal_queue_create_cuda(&queue, 1000, NULL), "device is 1000");
    EXPECT_REFUSED(shoal_queue_sync(NULL), "queue must not be NULL");
    EXPECT_REFUSED(shoal_queue_get_backend(test_queue, NULL), "backend must not be NULL");
    EXPECT_REFUSED(shoal_queue_get_device(NULL, &number), "queue must not be NULL");
    EXPECT_REFUSED(shoal_queue_get_stream(test_queue, NULL), "stream must not be NULL");
    EXPECT_REFUSED(shoal_malloc(NULL, &pointer, 8), "queue must not be NULL");
    EXPECT_REFUSED(shoal_malloc(test_queue, NULL, 8), "pointer must not be NULL");
    EXPECT_REFUSED(shoal_free(NULL, NULL), "queue must not be NULL");
    EXPECT_REFUSED(shoal_copy(NULL, &number, &pointer, 1), "queue must not be NULL");
    EXPECT_REFUSED(shoal_copy(test_queue, NULL, &number, 1), "to must not be NULL");
    EXPECT_REFUSED(shoal_copy(test_queue, &number, NULL, 1), "from must not be NULL");
}

static void *fail_in_another_thread(void *saw_own_messages) {
    const bool started_empty = *shoal_last_error() == '\0';
    shoal_free(NULL, NULL);
    *(bool *)saw_own_messages = started_empty && strstr(shoal_last_error(), "shoal_free");
    return NULL;
}

TEST(messages_belong_to_their_thread) {
    begin_case("messages");
    const shoal_status status = shoal_queue_sync(NULL);
    bool saw_own_messages = false;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fail_in_another_thread, &saw_own_messages), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_true(saw_own_messages);
    EXPECT_SUCCESS(shoal_queue_sync(test_queue));
    EXPECT_REFUSED(status, "shoal_queue_sync: queue");
    assert_string_equal(shoal_status_name(status), "SHOAL_ERROR_INVALID_ARGUMENT");
    assert_string_equal(shoal_status_name((shoal_status)99), "not a shoal_status");
}

enum { THREADS = 8, SIZE = 5, BATCH = 300, ROUNDS = 10 };

typedef struct {
    double diagonal;
    bool is_right;
} solver_task;

/* Solves diagonal I x = diagonal on a queue of its own. */
static void *solve_on_own_queue(void *argument) {
    solver_task *task = argument;
    struct {
        double a[SIZE * SIZE], x[BATCH * SIZE];
    } host = {{0}, {0}}, *data = NULL;
    shoal_queue queue = NULL;
    void *memory = NULL;
    bool is_right = !shoal_queue_create(&queue) && !shoal_malloc(queue, &memory, sizeof host);
    data = memory;
    for (int round = 0; is_right && round < ROUNDS; round++) {
        for (int i = 0; i < BATCH * SIZE; i++)
            host.x[i] = host.a[(size_t)i % SIZE * (SIZE + 1)] = task->diagonal;
        is_right = !shoal_copy(queue, data, &host, sizeof host) &&
                   !shoal_dgetrf_strided(queue, SIZE, SIZE, data->a, SIZE, 0, NULL, 0, NULL, 1) &&
                   !shoal_dgetrs_strided(queue, SHOAL_NO_TRANS, SIZE, 1, data->a, SIZE, 0, NULL, 0, data->x,
                                         SIZE, SIZE, BATCH) &&
                   !shoal_copy(queue, &host, data, sizeof host);
        for (int i = 0; i < BATCH * SIZE; i++)
            is_right = is_right && host.x[i] == 1;
    }
    task->is_right = !shoal_free(queue, memory) && !shoal_queue_destroy(queue) && is_right;
    return NULL;
}

TEST(queues_are_independent) {
    pthread_t threads[THREADS];
    solver_task tasks[THREADS];
    for (int t = 0; t < THREADS; t++) {
        tasks[t] = (solver_task){t + 1, false};
        assert_int_equal(pthread_create(&threads[t], NULL, solve_on_own_queue, &tasks[t]), 0);
    }
    for (int t = 0; t < THREADS; t++)
        assert_int_equal(pthread_join(threads[t], NULL), 0);
    for (int t = 0; t < THREADS; t++)
        assert_true(tasks[t].is_right);
}
