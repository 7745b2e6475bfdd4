#include "stress/arena.h"

#include "reference/workspace.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

enum { WIDEST_ALIGNMENT = 256, LEAST_ALIGNMENT = 16, NAN_BYTE = 0xff };

typedef union allocation {
    union allocation *next;
    max_align_t alignment;
} allocation;

_Thread_local random_source thread_random;

static _Thread_local struct {
    const arena *own;
    size_t used;
    allocation *allocations;
    char description[512];
    jmp_buf on_failure;
} current;

arena open_arena(shoal_queue queue) {
    void *memory = NULL;
    if (shoal_malloc(queue, &memory, ARENA_BYTES)) {
        fprintf(stderr, "%s\n", shoal_last_error());
        exit(EXIT_FAILURE);
    }
    return (arena){queue, memory, zeros_or_exit(ARENA_BYTES, 1), zeros_or_exit(ARENA_BYTES, 1)};
}

void close_arena(arena own) {
    shoal_free(own.queue, own.memory);
    free(own.sent);
    free(own.fetched);
}

static void free_case_memory(void) {
    while (current.allocations) {
        allocation *first = current.allocations;
        current.allocations = first->next;
        free(first);
    }
    current.used = 0;
}

bool passes(const arena *own, void (*run)(void *context), void *context) {
    current.own = own;
    if (setjmp(current.on_failure)) {
        free_case_memory();
        return false;
    }
    run(context);
    free_case_memory();
    return true;
}

void begin_case(const char *format, ...) {
    free_case_memory();
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(current.description, sizeof current.description, format, arguments);
    va_end(arguments);
    test_random.state = 0;
    for (const char *letter = current.description; *letter; letter++)
        test_random.state = random_bits(&test_random) + (unsigned char)*letter;
}

void describe_case(const char *format, ...) {
    const size_t length = strlen(current.description);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(current.description + length, sizeof current.description - length, format, arguments);
    va_end(arguments);
}

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
static struct sigaction earlier_actions[COUNT_OF(fatal_signals)];

static void say(const char *text) {
    (void)!write(STDERR_FILENO, text, strlen(text));
}

/* On return a fault comes again, and goes to the earlier handler: a sanitizer's, or the default. An abort may
 * have come from another process, which does not repeat it. */
static void describe_crash(int number) {
    say("CRASHED: "), say(current.description), say("\n");
    for (int i = 0; i < COUNT_OF(fatal_signals); i++)
        if (fatal_signals[i] == number)
            sigaction(number, &earlier_actions[i], NULL);
    if (number == SIGABRT)
        raise(number);
}

void describe_crashes(void) {
    const struct sigaction action = {.sa_handler = describe_crash};
    for (int i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, &earlier_actions[i]);
}

void fail_case(const char *file, int line, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    printf("FAILED: %s\n    %s (%s:%d)\n", current.description, message, file, line);
    fflush(stdout);
    longjmp(current.on_failure, 1);
}

void expect_ratio(const char *file, int line, double ratio, double threshold, int64_t block) {
    if (!(ratio < threshold))
        fail_case(file, line, "block %" PRId64 " has the ratio %g, which is not below %g", block, ratio,
                  threshold);
}

void *case_memory(size_t count, size_t element_size) {
    allocation *header = zeros_or_exit(1, sizeof *header + count * element_size);
    header->next = current.allocations;
    current.allocations = header;
    return header + 1;
}

/* Most uploads are as aligned as the arena. A gap of NaN lies on both sides of each. */
void *case_upload(const void *contents, size_t bytes) {
    const int steps =
        random_below(&test_random, 4) ? 0 : random_below(&test_random, WIDEST_ALIGNMENT / LEAST_ALIGNMENT);
    const size_t start =
        (current.used / WIDEST_ALIGNMENT + 1) * WIDEST_ALIGNMENT + (size_t)steps * LEAST_ALIGNMENT;
    const size_t end = start + bytes + LEAST_ALIGNMENT;
    EXPECT(end <= ARENA_BYTES, "the case does not fit in the test's arena");
    char *image = current.own->sent;
    memset(image + current.used, NAN_BYTE, start - current.used);
    memcpy(image + start, contents, bytes);
    memset(image + start + bytes, NAN_BYTE, LEAST_ALIGNMENT);
    current.used = end;
    return current.own->memory + start;
}

void *case_download(const void *memory, size_t bytes) {
    void *copy = case_memory(bytes, 1);
    if (bytes == 0)
        return copy;
    const ptrdiff_t start = (const char *)memory - current.own->memory;
    memcpy(copy, current.own->fetched + start, bytes);
    memcpy(current.own->fetched + start, current.own->sent + start, bytes);
    return copy;
}

void send_arena(void) {
    EXPECT_SUCCESS(shoal_copy(current.own->queue, current.own->memory, current.own->sent, current.used));
}

void fetch_arena(void) {
    EXPECT_SUCCESS(shoal_copy(current.own->queue, current.own->fetched, current.own->memory, current.used));
}

void expect_nothing_else_changed(const char *complaint) {
    const char *sent = current.own->sent, *fetched = current.own->fetched;
    if (memcmp(sent, fetched, current.used) == 0)
        return;
    size_t byte = 0;
    while (sent[byte] == fetched[byte])
        byte++;
    fail_case(__FILE__, __LINE__, "%s, first at byte %zu of %zu", complaint, byte, current.used);
}
