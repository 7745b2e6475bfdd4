#include "diffusion.h"

#include "blocks.h"
#include "reference/line_ratios.h"
#include "reference/ratios.h"
#include "table.h"

#include <math.h>

enum { MAX_DIAGONALS = 5, SPECIES = 3 };

/* The systems along the lines of a side^3 grid with b species at each point. */
typedef struct {
    shoal_queue queue;
    int side, b;
    int reach;                      /* the diagonals on each side of the main one */
    batch diagonals[MAX_DIAGONALS]; /* from the lowest */
    batch heat;
    shoal_gtsv_method method;
    const batch *factors;
} diffusion_step;

/* Conductivity times the time step over the squared spacing, at a point of the unit cube. */
static double conductance(double x, double y, double z) {
    return 2 + sin(9 * x + 4 * y) * cos(7 * z);
}

/* Backward Euler at one point. Five diagonals add a fourth difference, which damps the shortest waves. Where
 * there are several species, each turns into the next. */
static void fill_point(const diffusion_step *step, int line, int point, double before, double after) {
    const double second[MAX_DIAGONALS] = {0, -before, 1 + before + after, -after, 0};
    const double fourth[MAX_DIAGONALS] = {1, -4, 6, -4, 1}, damping = step->reach == 2 ? 0.25 : 0;
    const double reaction_rate = 3;
    const int b = step->b;
    const size_t start = packed_count(b * b, point);
    for (int i = 0; i < b; i++) {
        for (int k = 0; k <= 2 * step->reach; k++) {
            const int term = k + MAX_DIAGONALS / 2 - step->reach;
            given_at(&step->diagonals[k], line)[start + packed_index(b, i, i)] =
                second[term] + damping * fourth[term];
        }
        if (i + 1 < b) {
            double *block = given_at(&step->diagonals[step->reach], line) + start;
            block[packed_index(b, i, i)] += reaction_rate;
            block[packed_index(b, i + 1, i)] -= reaction_rate;
        }
    }
}

/* The walls are at 0, and the first species starts from a spot in the middle. */
static void discretise(const diffusion_step *step) {
    const int side = step->side;
    const double spacing = 1.0 / (side + 1);
    for (int line = 0; line < side * side; line++) {
        const int across = line % side, up = line / side;
        const double y = (across + 1) * spacing, z = (up + 1) * spacing;
        for (int i = 0; i < side; i++) {
            const double x = (i + 1) * spacing;
            fill_point(step, line, i, conductance(x - spacing / 2, y, z), conductance(x + spacing / 2, y, z));
            given_at(&step->heat, line)[packed_count(step->b, i)] =
                exp(-20 * (pow(x - 0.5, 2) + pow(y - 0.5, 2) + pow(z - 0.5, 2)));
        }
    }
}

static diffusion_step step_create(shoal_queue queue, int side, int b, int reach) {
    const int64_t lines = (int64_t)side * side;
    diffusion_step step = {queue, side, b, reach, .heat = batch_create(queue, packed_count(b, side), lines)};
    for (int k = 0; k <= 2 * reach; k++)
        step.diagonals[k] = batch_create(queue, packed_count(b * b, side), lines);
    discretise(&step);
    for (int k = 0; k <= 2 * reach; k++)
        batch_upload(&step.diagonals[k]);
    return step;
}

static void step_free(diffusion_step *step) {
    for (int k = 0; k <= 2 * step->reach; k++)
        batch_free(&step->diagonals[k]);
    batch_free(&step->heat);
}

static shoal_status solve_tridiagonal(const void *context) {
    const diffusion_step *step = context;
    const batch *a = step->diagonals;
    const int n = step->side;
    return shoal_dgtsv_strided(step->queue, step->method, n, a[0].data, a[1].data, a[2].data, 1, n,
                               step->heat.data, 1, n, NULL, step->heat.count);
}

static shoal_status solve_factored(const void *context) {
    const diffusion_step *step = context;
    return shoal_dgttrs_strided(step->queue, step->side, step->factors->data, (int64_t)step->factors->length,
                                step->heat.data, 1, step->side, NULL, step->heat.count);
}

static shoal_status solve_pentadiagonal(const void *context) {
    const diffusion_step *step = context;
    const batch *a = step->diagonals;
    const int n = step->side;
    return shoal_dgpsv_strided(step->queue, n, a[0].data, a[1].data, a[2].data, a[3].data, a[4].data, 1, n,
                               step->heat.data, 1, n, NULL, step->heat.count);
}

static shoal_status solve_block_tridiagonal(const void *context) {
    const diffusion_step *step = context;
    const batch *a = step->diagonals;
    return shoal_dbtsv_batched(step->queue, step->side, step->b, a[0].pointers, a[1].pointers, a[2].pointers,
                               step->heat.pointers, NULL, step->heat.count);
}

static bool run_solver(const char *name, shoal_status (*solve)(const void *), const diffusion_step *step) {
    const batch *heat = &step->heat;
    demo_row row = {name, step->side, heat->count, .microseconds = run_timed(solve, step, heat, 1),
                    .threshold = LAPACK_THRESHOLD};
    for (int64_t line = 0; line < heat->count; line++) {
        line_system system = {.rows = step->side, .b = step->b, .sides = step->reach};
        for (int k = 0; k <= 2 * step->reach; k++)
            system.diagonals[k] = given_at(&step->diagonals[k], line);
        row.ratio =
            fmax(row.ratio, ratios_of_line(&system, given_at(heat, line), result_at(heat, line)).plain);
    }
    return print_row(&row);
}

/* Only the solve is timed, since a simulation factors once for all its steps. */
static bool run_with_factors(diffusion_step step) {
    const batch *a = step.diagonals;
    int64_t length = 0;
    require(shoal_gttrf_length(step.side, &length));
    batch factors = batch_create(step.queue, (size_t)length, step.heat.count);
    require(shoal_dgttrf_strided(step.queue, step.side, a[0].data, a[1].data, a[2].data, 1, step.side,
                                 factors.data, length, NULL, factors.count));
    step.factors = &factors;
    const bool passes = run_solver("dgttrs", solve_factored, &step);
    batch_free(&factors);
    return passes;
}

bool demonstrate_diffusion(shoal_queue queue, int side) {
    const struct {
        const char *name;
        shoal_gtsv_method method;
    } methods[] = {{"dgtsv auto", SHOAL_GTSV_AUTO},
                   {"dgtsv Thomas", SHOAL_GTSV_THOMAS},
                   {"dgtsv CR-PCR", SHOAL_GTSV_CR_PCR}};
    bool all_pass = true;
    diffusion_step step = step_create(queue, side, 1, 1);
    for (size_t i = 0; i < sizeof methods / sizeof methods[0]; i++) {
        step.method = methods[i].method;
        all_pass &= run_solver(methods[i].name, solve_tridiagonal, &step);
    }
    all_pass &= run_with_factors(step);
    step_free(&step);

    step = step_create(queue, side, 1, 2);
    all_pass &= run_solver("dgpsv", solve_pentadiagonal, &step);
    step_free(&step);

    step = step_create(queue, side / SPECIES, SPECIES, 1);
    all_pass &= run_solver("dbtsv 3 x 3", solve_block_tridiagonal, &step);
    step_free(&step);
    return all_pass;
}
