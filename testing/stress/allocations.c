/* Allocation failures, on the back end that SHOAL_BACKEND names. */
#include "stress/allocations.h"

#include "stress/failing_heap.h"

#include <stdio.h>
#include <stdlib.h>

static shoal_status create_on_host(shoal_queue *queue) {
    return shoal_queue_create_host(queue, 2);
}

static void check_creation(shoal_status (*create)(shoal_queue *), shoal_queue not_null) {
    for (int number = 0;; number++) {
        shoal_queue queue = not_null;
        fail_allocation(number);
        const shoal_status status = create(&queue);
        if (!stop_failing()) {
            EXPECT_SUCCESS(status);
            EXPECT_SUCCESS(shoal_queue_destroy(queue));
            return;
        }
        expect_out_of_memory(status, number);
        EXPECT(queue == NULL, "the queue is not NULL");
    }
}

static void check_queues_and_memory(void *queue) {
    begin_case("queues and shoal_malloc");
    check_creation(shoal_queue_create, queue);
    check_creation(create_on_host, queue);
    void *memory = queue;
    fail_allocation(0);
    const shoal_status status = shoal_malloc(queue, &memory, 8);
    stop_failing();
    expect_out_of_memory(status, 0);
    EXPECT(memory == NULL, "the pointer is not NULL");
    EXPECT(live_allocations() == 0, "%d allocations leaked", live_allocations());
}

static int fail_in_queues(const arena *own) {
    return !passes(own, check_queues_and_memory, own->queue);
}

/* A part in which nothing could be made to fail has tested nothing. */
static bool run_part(const char *name, int (*part)(const arena *), const arena *own) {
    const int before = failed_allocations(), wrong = part(own), injected = failed_allocations() - before;
    printf("%s: %d allocations were made to fail, and %d cases went wrong\n", name, injected, wrong);
    return wrong == 0 && injected > 0;
}

int main(void) {
    shoal_queue queue = NULL;
    if (shoal_queue_create(&queue)) {
        fprintf(stderr, "%s\n", shoal_last_error());
        return EXIT_FAILURE;
    }
    describe_crashes();
    const arena own = open_arena(queue);
    bool is_sound = run_part("Queues", fail_in_queues, &own);
    is_sound &= run_part("Dense and tridiagonal routines", fail_in_dense_calls, &own);
    is_sound &= run_part("Sparse objects", fail_in_sparse_calls, &own);
    close_arena(own);
    return shoal_queue_destroy(queue) == SHOAL_SUCCESS && is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
