#include "accuracy.h"

#include "reference/ratios.h"
#include "reference/workspace.h"
#include "support/random.h"

#include <math.h>

/* Very long systems come in fewer than SYSTEMS. */
enum { SYSTEMS = 36, MOST_UNKNOWNS = 1 << 22 };

typedef enum { DOMINANT, POISSON, DIFFUSION, GENERAL, KIND_COUNT } system_kind;
static const char *const kind_names[KIND_COUNT] = {"dominant", "Poisson", "diffusion", "general"};

static const struct {
    const char *name;
    shoal_gtsv_method method;
} methods[] = {{"AUTO", SHOAL_GTSV_AUTO},     {"PIVOT", SHOAL_GTSV_PIVOT}, {"THOMAS", SHOAL_GTSV_THOMAS},
               {"CR", SHOAL_GTSV_CR},         {"PCR", SHOAL_GTSV_PCR},     {"RD", SHOAL_GTSV_RD},
               {"CR_PCR", SHOAL_GTSV_CR_PCR}, {"CR_RD", SHOAL_GTSV_CR_RD}};
enum { METHOD_COUNT = sizeof methods / sizeof methods[0], PIVOTING_METHODS = 2 };

typedef enum { LOWER, DIAGONAL, UPPER, RIGHT_SIDE, SOLUTION, PART_COUNT } part;

/* The parts lie end to end, on the host and in the queue's memory. */
typedef struct {
    shoal_queue queue;
    int n, count;
    scalar *host;
    void *memory, *info;
} trial;

static size_t offset_of(const trial *t, part which, int system) {
    return packed_index(t->n, 0, (int)which * t->count + system);
}

static scalar *on_host(const trial *t, part which, int system) {
    return t->host + offset_of(t, which, system);
}

static scalar *on_queue(const trial *t, part which) {
    return (scalar *)t->memory + offset_of(t, which, 0);
}

static scalar random_entry(random_source *random) {
    const double real_part = random_real(random);
    return make_scalar(real_part, IS_COMPLEX ? random_real(random) : 0);
}

/* Log-uniform from 1 to 1e4 for DIFFUSION. */
static real conductance(system_kind kind, random_source *random) {
    return kind == DIFFUSION ? (real)pow(100, 1 + random_real(random)) : 1;
}

static void generate(const trial *t, system_kind kind, int system) {
    const real dominance = IS_COMPLEX ? 5 : 3;
    random_source random = {(uint64_t)system * KIND_COUNT + kind};
    scalar *lower = on_host(t, LOWER, system), *diagonal = on_host(t, DIAGONAL, system),
           *upper = on_host(t, UPPER, system);
    real left = conductance(kind, &random);
    for (int i = 0; i < t->n; i++) {
        if (kind == POISSON || kind == DIFFUSION) {
            const real right = conductance(kind, &random);
            lower[i] = -left, upper[i] = -right, diagonal[i] = (real)(kind == DIFFUSION) + left + right;
            left = right;
        } else {
            lower[i] = random_entry(&random), upper[i] = random_entry(&random);
            diagonal[i] = random_entry(&random) + (kind == DOMINANT ? dominance : 0);
        }
        on_host(t, RIGHT_SIDE, system)[i] = random_entry(&random);
    }
}

/* Infinite if a system got a positive info, and NaN if the call could not run. */
static double worst_ratio(const trial *t, shoal_gtsv_method method) {
    const size_t bytes = packed_count(t->n, t->count) * sizeof(scalar);
    int info[SYSTEMS];
    if (shoal_copy(t->queue, on_queue(t, SOLUTION), on_queue(t, RIGHT_SIDE), bytes) ||
        SHOAL(gtsv_strided)(t->queue, method, t->n, on_queue(t, LOWER), on_queue(t, DIAGONAL),
                            on_queue(t, UPPER), 1, t->n, on_queue(t, SOLUTION), 1, t->n, t->info, t->count) ||
        shoal_copy(t->queue, on_host(t, SOLUTION, 0), on_queue(t, SOLUTION), bytes) ||
        shoal_copy(t->queue, info, t->info, (size_t)t->count * sizeof *info))
        return NAN;
    double worst = 0;
    for (int i = 0; i < t->count; i++) {
        if (info[i] != 0)
            return INFINITY;
        /* A solution that is not finite, yet passed for a success, must not read as a reported failure. */
        worst = fmax(worst, fmin(DBL_MAX, gtsv_ratio(t->n, on_host(t, LOWER, i), on_host(t, DIAGONAL, i),
                                                     on_host(t, UPPER, i), on_host(t, RIGHT_SIDE, i),
                                                     on_host(t, SOLUTION, i))));
    }
    return worst;
}

static bool measure_all(const trial *t, double ratios[METHOD_COUNT][KIND_COUNT]) {
    for (system_kind kind = 0; kind < KIND_COUNT; kind++) {
        for (int system = 0; system < t->count; system++)
            generate(t, kind, system);
        if (shoal_copy(t->queue, t->memory, t->host, offset_of(t, SOLUTION, 0) * sizeof(scalar)))
            return false;
        for (int m = 0; m < METHOD_COUNT; m++) {
            ratios[m][kind] = worst_ratio(t, methods[m].method);
            if (isnan(ratios[m][kind]))
                return false;
        }
    }
    return true;
}

/* Returns whether the methods that pivot passed. */
static bool print_table(double ratios[METHOD_COUNT][KIND_COUNT]) {
    bool all_pass = true;
    printf("%-8s", "method");
    for (system_kind kind = 0; kind < KIND_COUNT; kind++)
        printf(" %10s", kind_names[kind]);
    for (int m = 0; m < METHOD_COUNT; m++) {
        bool passes = true;
        printf("\n%-8s", methods[m].name);
        for (system_kind kind = 0; kind < KIND_COUNT; kind++) {
            if (isinf(ratios[m][kind]))
                printf(" %10s", "fails");
            else
                printf(" %10.3g", ratios[m][kind]);
            passes = passes && (m >= PIVOTING_METHODS || ratios[m][kind] < LAPACK_THRESHOLD);
        }
        fputs(passes ? "" : "  WRONG", stdout);
        all_pass = all_pass && passes;
    }
    puts("\n");
    return all_pass;
}

bool print_accuracy(const machine *bench, int n) {
    trial t = {bench->queue, n, .count = longer_side(1, shorter_side(SYSTEMS, MOST_UNKNOWNS / n))};
    const size_t bytes = offset_of(&t, PART_COUNT, 0) * sizeof(scalar);
    printf("%s: worst residual ratio of %sgtsv over %d systems of n = %d\n", bench->name, PRECISION_LETTER,
           t.count, n);
    if (2 * (double)bytes > 0.8 * bench->memory_bytes) {
        puts("NOT RUN: it does not fit in memory\n");
        return false;
    }
    t.host = zeros_or_exit(bytes, 1);
    double ratios[METHOD_COUNT][KIND_COUNT];
    const bool has_run = !shoal_malloc(t.queue, &t.memory, bytes) &&
                         !shoal_malloc(t.queue, &t.info, SYSTEMS * sizeof(int)) && measure_all(&t, ratios);
    if (!has_run)
        printf("NOT RUN: %s\n\n", shoal_last_error());
    shoal_free(t.queue, t.memory);
    shoal_free(t.queue, t.info);
    free(t.host);
    return has_run && print_table(ratios);
}
