/* The heat equation u_t = u_xx + u_yy + u_zz in the unit cube, with u = 0 on its faces, by Douglas's
 * alternating-direction method. With L = Lx + Ly + Lz the second differences, a step of length k is
 *
 *     (I - k/2 Lx) (I - k/2 Ly) (I - k/2 Lz) change = k L u,    u += change.
 *
 * Each factor is a batch of tridiagonal solves along one axis of the grid, in place. All lines have one
 * matrix, which is factored once. The error is of second order in space and time, which two grids show. */
#include <shoal/shoal.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static const double pi = 3.14159265358979323846, end_time = 0.02;

/* The n^3 inner points of a grid. x is contiguous, then come y and z. */
typedef struct {
    shoal_queue queue;
    int n;
    double *u, *change;     /* on the host */
    double *grid, *factors; /* in the queue's memory */
} heat_solver;

static int64_t points_of(const heat_solver *s) {
    return (int64_t)s->n * s->n * s->n;
}

/* A mode with another wave number on each axis, so that solving along a wrong axis shows. */
static double exact_solution(int n, int64_t point, double time) {
    const int64_t i = point % n, j = point / n % n, k = point / n / n;
    const double angle = pi / (n + 1);
    return exp(-(1 + 4 + 9) * pi * pi * time) * sin(angle * (double)(i + 1)) *
           sin(2 * angle * (double)(j + 1)) * sin(3 * angle * (double)(k + 1));
}

/* Returns a copy in the queue's memory, or NULL. */
static void *upload(shoal_queue queue, const void *contents, size_t bytes) {
    void *memory = NULL;
    if (shoal_malloc(queue, &memory, bytes) || shoal_copy(queue, memory, contents, bytes)) {
        shoal_free(queue, memory);
        return NULL;
    }
    return memory;
}

/* `ratio` is k / h^2. The two off-diagonals are equal, so one array serves for both. */
static bool factor_matrix(heat_solver *s, double ratio) {
    const size_t n = (size_t)s->n;
    double *entries = malloc(2 * n * sizeof *entries);
    if (!entries)
        return false;
    for (size_t i = 0; i < n; i++) {
        entries[i] = 1 + ratio;
        entries[n + i] = -ratio / 2;
    }
    double *diagonal = upload(s->queue, entries, 2 * n * sizeof *entries);
    free(entries);
    int64_t length = 0;
    void *factors = NULL;
    const bool is_factored = diagonal && !shoal_gttrf_length(s->n, &length) &&
                             !shoal_malloc(s->queue, &factors, (size_t)length * sizeof *s->factors) &&
                             !shoal_dgttrf_strided(s->queue, s->n, diagonal + n, diagonal, diagonal + n, 1, 0,
                                                   factors, length, NULL, 1);
    s->factors = factors;
    shoal_free(s->queue, diagonal);
    return is_factored;
}

static bool set_up(heat_solver *s, double ratio) {
    s->u = calloc((size_t)points_of(s), sizeof *s->u);
    s->change = calloc((size_t)points_of(s), sizeof *s->change);
    if (!s->u || !s->change)
        return false;
    for (int64_t point = 0; point < points_of(s); point++)
        s->u[point] = exact_solution(s->n, point, 0);
    s->grid = upload(s->queue, s->change, (size_t)points_of(s) * sizeof *s->grid);
    return s->grid && factor_matrix(s, ratio);
}

static void tear_down(const heat_solver *s) {
    shoal_free(s->queue, s->grid);
    shoal_free(s->queue, s->factors);
    free(s->u);
    free(s->change);
}

/* h^2 L u at one point. */
static double second_differences(const heat_solver *s, int64_t point) {
    double sum = -6 * s->u[point];
    for (int64_t distance = 1; distance < points_of(s); distance *= s->n) {
        const int64_t place = point / distance % s->n;
        sum += (place > 0 ? s->u[point - distance] : 0) + (place < s->n - 1 ? s->u[point + distance] : 0);
    }
    return sum;
}

/* A system that fails leaves NaN, which reaches the error, so these calls need no info. An ldf of 0 gives all
 * lines the same factors. */
static bool solve_along_each_axis(const heat_solver *s) {
    const int sizes[] = {s->n, s->n, s->n};
    const int64_t steps[] = {1, s->n, (int64_t)s->n * s->n};
    for (int axis = 0; axis < 3; axis++)
        if (shoal_dgttrs_grid(s->queue, 3, sizes, axis, s->factors, 0, s->grid, steps, NULL))
            return false;
    return true;
}

/* The explicit part runs on the host, which keeps this program plain C. A GPU code would give it a kernel. */
static bool take_step(const heat_solver *s, double ratio) {
    const int64_t points = points_of(s);
    const size_t bytes = (size_t)points * sizeof *s->grid;
    for (int64_t point = 0; point < points; point++)
        s->change[point] = ratio * second_differences(s, point);
    if (shoal_copy(s->queue, s->grid, s->change, bytes) || !solve_along_each_axis(s) ||
        shoal_copy(s->queue, s->change, s->grid, bytes))
        return false;
    for (int64_t point = 0; point < points; point++)
        s->u[point] += s->change[point];
    return true;
}

/* In the 2-norm, relative to the exact solution. */
static double error_at_the_end(const heat_solver *s) {
    double squared_error = 0, squared_size = 0;
    for (int64_t point = 0; point < points_of(s); point++) {
        const double exact = exact_solution(s->n, point, end_time);
        squared_error += (s->u[point] - exact) * (s->u[point] - exact);
        squared_size += exact * exact;
    }
    return sqrt(squared_error / squared_size);
}

/* Returns the error with `cells` cells along each side, or NaN. */
static double simulate(shoal_queue queue, int cells, int steps) {
    const double ratio = end_time / steps * cells * cells;
    heat_solver solver = {.queue = queue, .n = cells - 1};
    bool is_running = set_up(&solver, ratio);
    for (int step = 0; is_running && step < steps; step++)
        is_running = take_step(&solver, ratio);
    const double error = is_running ? error_at_the_end(&solver) : NAN;
    if (is_running)
        printf("%d^3 cells, %2d steps: relative error %.3e\n", cells, steps, error);
    else
        fprintf(stderr, "%s\n", *shoal_last_error() ? shoal_last_error() : "out of host memory");
    tear_down(&solver);
    return error;
}

int main(void) {
    shoal_queue queue = NULL;
    if (shoal_queue_create(&queue)) {
        fprintf(stderr, "%s\n", shoal_last_error());
        return EXIT_FAILURE;
    }
    /* Both steps are beyond the explicit method's limit of h^2 / 6. */
    const double coarse = simulate(queue, 24, 16), fine = simulate(queue, 48, 32);
    shoal_queue_destroy(queue);
    const double order = log2(coarse / fine);
    const bool is_right = fabs(order - 2) < 0.1 && fine < 0.01;
    printf("order of convergence %.2f: %s\n", order, is_right ? "ok" : "WRONG");
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
