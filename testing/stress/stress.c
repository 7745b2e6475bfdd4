/* Random calls from several threads, each with its own queue, against the oracles. A case depends only on the
 * seed, its number and the options, so one that fails can be run alone. */
#include "reference/workspace.h"
#include "stress/plans.h"
#include "stress/streams.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum {
    EXIT_USAGE = 2,
    MOST_FAILURES = 20,
    REPORTS = 10,
    LEAST_CASES_TO_REPORT = 20000,
    HOST_QUEUE_THREADS = 2
};

static int seed = 1, first = 0, cases = 1000, threads = 4, graphs = 5, largest = LARGEST_DENSE_SIZE,
           spectral = LARGEST_DENSE_SIZE, patience = 300;

static const struct {
    const char *name;
    int *value, lowest, highest;
    const char *meaning;
} options[] = {
    {"--seed", &seed, 0, INT_MAX, "picks the sequence of cases"},
    {"--first", &first, 0, INT_MAX / 4, "the number of the first case"},
    {"--cases", &cases, 1, INT_MAX / 4, "how many to run"},
    {"--threads", &threads, 1, 64, "each has its own queue, and on a GPU its own stream"},
    {"--graphs", &graphs, 0, 100, "the percentage of cases that a GPU runs in a graph"},
    {"--largest", &largest, 1, LARGEST_DENSE_SIZE, "bounds dense sizes, and its square tridiagonal ones"},
    {"--spectral", &spectral, 1, LARGEST_DENSE_SIZE, "bounds those of syev, sygv, gesvd and gepolar too"},
    {"--patience", &patience, 1, INT_MAX, "the seconds after which a case counts as hung"}};

static bool uses_graphs;
static atomic_int taken, finished_workers, failures, in_graphs, passed[ROUTINE_COUNT];
static atomic_llong blocks;

static void print_usage(FILE *to) {
    fprintf(to, "usage: stress [OPTION N]...\nRuns random calls on the back end that SHOAL_BACKEND names.\n");
    for (int i = 0; i < COUNT_OF(options); i++)
        fprintf(to, "  %-10s %s (%d)\n", options[i].name, options[i].meaning, *options[i].value);
}

/* `text` is NULL after the last argument. */
static bool set_option(const char *name, const char *text) {
    for (int i = 0; i < COUNT_OF(options); i++) {
        if (strcmp(name, options[i].name) != 0)
            continue;
        char *end = NULL;
        errno = 0;
        const long value = text ? strtol(text, &end, 10) : 0;
        if (!text || end == text || *end || errno || value < options[i].lowest ||
            value > options[i].highest) {
            fprintf(stderr, "%s needs a whole number from %d to %d\n", name, options[i].lowest,
                    options[i].highest);
            return false;
        }
        *options[i].value = (int)value;
        return true;
    }
    fprintf(stderr, "There is no option %s\n", name);
    print_usage(stderr);
    return false;
}

typedef struct {
    pthread_t thread;
    arena own;
    atomic_int number;  /* of its current case */
    atomic_llong begun; /* that case's start by seconds_now, or 0 between cases */
} worker;

static long long seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + 1;
}

static void run_case(void *context) {
    const worker *self = context;
    begin_case("replay with --seed %d --first %d --cases 1", seed, self->number);
    const bool is_in_graph = random_below(&test_random, 100) < graphs && uses_graphs;
    describe_case(" --largest %d --spectral %d --graphs %d", largest, spectral, is_in_graph ? 100 : 0);
    const case_plan plan = draw_plan(largest, spectral);
    const prepared_case prepared = prepare_case(plan);
    send_arena();
    if (is_in_graph)
        run_in_graph(prepared, self->own.queue);
    else
        EXPECT_SUCCESS(prepared.enqueue(prepared.call, self->own.queue));
    if (plan.form == VBATCHED)
        EXPECT_SUCCESS(shoal_queue_sync(self->own.queue));
    fetch_arena();
    prepared.check(prepared.call, false);
    expect_nothing_else_changed("the call wrote outside its outputs");
    passed[plan.routine]++;
    in_graphs += is_in_graph;
    blocks += plan.batch;
}

static void *work(void *context) {
    worker *self = context;
    for (int index = taken++; index < cases && failures < MOST_FAILURES; index = taken++) {
        if (cases >= LEAST_CASES_TO_REPORT && index > 0 && index % (cases / REPORTS) == 0)
            fprintf(stderr, "%d cases begun, %d failed\n", index, failures);
        self->number = first + index;
        self->begun = seconds_now();
        failures += !passes(&self->own, run_case, self);
        self->begun = 0;
    }
    finished_workers++;
    return NULL;
}

static bool is_hung(const worker *each, int seconds) {
    const long long begun = each->begun;
    return begun && seconds_now() - begun > seconds;
}

/* A kernel that never ends may hold up the other threads too, so all that are late are named. Exit handlers
 * could wait for it. */
static void wait_for_workers(const worker *workers, const worker *end) {
    while (finished_workers < threads) {
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
        bool gives_up = false;
        for (const worker *each = workers; each < end; each++)
            gives_up = gives_up || is_hung(each, patience);
        for (const worker *each = workers; gives_up && each < end; each++)
            if (is_hung(each, patience / 2))
                fprintf(stderr,
                        "HUNG: replay with --seed %d --first %d --cases 1 --largest %d --spectral %d "
                        "--graphs %d\n",
                        seed, each->number, largest, spectral, graphs);
        if (gives_up)
            fflush(stdout), _Exit(EXIT_FAILURE);
    }
    for (const worker *each = workers; each < end; each++)
        pthread_join(each->thread, NULL);
}

static void succeed_or_exit(shoal_status status) {
    if (status == SHOAL_SUCCESS)
        return;
    printf("%s: %s\n", status == SHOAL_ERROR_NO_DEVICE ? "Skipped" : "FAILED", shoal_last_error());
    exit(status == SHOAL_ERROR_NO_DEVICE ? EXIT_SKIPPED : EXIT_FAILURE);
}

static bool backend_is_cuda(void) {
    shoal_queue queue = NULL;
    shoal_backend backend = SHOAL_BACKEND_HOST;
    succeed_or_exit(shoal_queue_create(&queue));
    succeed_or_exit(shoal_queue_get_backend(queue, &backend));
    succeed_or_exit(shoal_queue_destroy(queue));
    return backend == SHOAL_BACKEND_CUDA;
}

/* Returns how many cases passed. */
static int report(bool is_cuda) {
    int total = 0;
    for (int which = 0; which < ROUTINE_COUNT; which++) {
        printf("%s %d%s", d_routines[which]->name, passed[which], which + 1 < ROUTINE_COUNT ? ", " : "\n");
        total += passed[which];
    }
    printf("Back end %s, seed %d, %d threads: %d of %d cases passed, with %lld blocks and %d graphs; %d "
           "failed\n",
           is_cuda ? "cuda" : "host", seed, threads, total, cases, blocks, in_graphs, failures);
    fflush(stdout);
    return total;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    for (int i = 1; i < argc; i += 2)
        if (!set_option(argv[i], argv[i + 1]))
            return EXIT_USAGE;
    const bool is_cuda = backend_is_cuda();
    uses_graphs = is_cuda && has_streams;
    describe_crashes();

    /* Queues are opened and closed while no thread can be capturing. */
    worker *const workers = zeros_or_exit((size_t)threads, sizeof *workers), *const end = workers + threads;
    for (worker *each = workers; each < end; each++) {
        shoal_queue queue = NULL;
        succeed_or_exit(is_cuda ? open_stream_queue(&queue)
                                : shoal_queue_create_host(&queue, HOST_QUEUE_THREADS));
        each->own = open_arena(queue);
    }
    for (worker *each = workers; each < end; each++)
        if (pthread_create(&each->thread, NULL, work, each) != 0) {
            fprintf(stderr, "The system refused a thread\n");
            exit(EXIT_FAILURE);
        }
    wait_for_workers(workers, end);
    const int total = report(is_cuda);
    for (const worker *each = workers; each < end; each++) {
        close_arena(each->own);
        succeed_or_exit(is_cuda ? close_stream_queue(each->own.queue) : shoal_queue_destroy(each->own.queue));
    }
    free(workers);
    return total == cases ? EXIT_SUCCESS : EXIT_FAILURE;
}
