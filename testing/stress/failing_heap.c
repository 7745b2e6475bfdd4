#include "stress/failing_heap.h"

#include "support/suite.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LIVE = 1024 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_watching;
static int before_failure, failures, live_count;
static void *live[MOST_LIVE];

void fail_allocation(int number) {
    is_watching = true, before_failure = number;
}

bool stop_failing(void) {
    is_watching = false;
    return before_failure < 0;
}

int live_allocations(void) {
    return live_count;
}

int failed_allocations(void) {
    return failures;
}

void expect_out_of_memory(shoal_status status, int number) {
    EXPECT(status == SHOAL_ERROR_OUT_OF_MEMORY && strstr(shoal_last_error(), "memory"),
           "allocation %d failed, and the call gave %s: %s", number, shoal_status_name(status),
           shoal_last_error());
}

static bool must_fail(void) {
    pthread_mutex_lock(&lock);
    const bool fails = is_watching && before_failure-- == 0;
    failures += fails;
    pthread_mutex_unlock(&lock);
    return fails;
}

static void *remember(void *memory) {
    pthread_mutex_lock(&lock);
    if (live_count == MOST_LIVE)
        abort();
    if (is_watching && memory)
        live[live_count++] = memory;
    pthread_mutex_unlock(&lock);
    return memory;
}

static void forget(const void *memory) {
    pthread_mutex_lock(&lock);
    for (int i = 0; i < live_count; i++)
        if (live[i] == memory)
            live[i] = live[--live_count];
    pthread_mutex_unlock(&lock);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap fixes these names */
void *__real_malloc(size_t bytes), *__wrap_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t bytes),
    *__wrap_aligned_alloc(size_t alignment, size_t bytes);
void __real_free(void *memory), __wrap_free(void *memory);

void *__wrap_malloc(size_t bytes) {
    return must_fail() ? NULL : remember(__real_malloc(bytes));
}

void *__wrap_calloc(size_t count, size_t size) {
    return must_fail() ? NULL : remember(__real_calloc(count, size));
}

void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
    return must_fail() ? NULL : remember(__real_aligned_alloc(alignment, bytes));
}

void __wrap_free(void *memory) {
    forget(memory);
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier) */
