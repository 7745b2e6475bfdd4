/* The heat equation u_t = u_xx + u_yy + u_zz in the unit cube, with u = 0 on its faces, by Douglas's
 * alternating-direction method. With L = Lx + Ly + Lz the second differences, a step of length k is
 *
 *     (I - k/2 Lx) (I - k/2 Ly) (I - k/2 Lz) change = k L u,    u += change.
 *
 * Each factor is a batch of tridiagonal solves along one axis of the grid, in place, with one matrix for all
 * lines. The error is of second order in space and time, which two grids show. */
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
    double *u, *change;                  /* on the host */
    double *grid, *diagonal, *beside;    /* these and the rest are in the queue's memory */
    double **y_lines;                    /* where each line along y starts in `grid` */
    const double **diagonals, **besides; /* the shared matrix again, once for each of those lines */
} heat_solver;

static int64_t lines_of(const heat_solver *s) {
    return (int64_t)s->n * s->n;
}

static int64_t points_of(const heat_solver *s) {
    return lines_of(s) * s->n;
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
static bool upload_matrix(heat_solver *s, double ratio) {
    const size_t n = (size_t)s->n;
    double *entries = malloc(2 * n * sizeof *entries);
    if (!entries)
        return false;
    for (size_t i = 0; i < n; i++) {
        entries[i] = 1 + ratio;
        entries[n + i] = -ratio / 2;
    }
    s->diagonal = upload(s->queue, entries, n * sizeof *entries);
    s->beside = upload(s->queue, entries + n, n * sizeof *entries);
    free(entries);
    return s->diagonal && s->beside;
}

/* No one stride leads from each line along y to the next, so that axis takes pointer arrays. */
static bool upload_pointers(heat_solver *s) {
    const int64_t lines = lines_of(s);
    const size_t bytes = (size_t)lines * sizeof(double *);
    double **pointers = malloc(3 * bytes);
    if (!pointers)
        return false;
    for (int64_t line = 0; line < lines; line++) {
        pointers[line] = s->grid + line % s->n + line / s->n * lines;
        pointers[lines + line] = s->diagonal;
        pointers[2 * lines + line] = s->beside;
    }
    s->y_lines = upload(s->queue, pointers, bytes);
    s->diagonals = upload(s->queue, pointers + lines, bytes);
    s->besides = upload(s->queue, pointers + 2 * lines, bytes);
    free(pointers);
    return s->y_lines && s->diagonals && s->besides;
}

static bool set_up(heat_solver *s, double ratio) {
    s->u = calloc((size_t)points_of(s), sizeof *s->u);
    s->change = calloc((size_t)points_of(s), sizeof *s->change);
    if (!s->u || !s->change)
        return false;
    for (int64_t point = 0; point < points_of(s); point++)
        s->u[point] = exact_solution(s->n, point, 0);
    s->grid = upload(s->queue, s->change, (size_t)points_of(s) * sizeof *s->grid);
    return s->grid && upload_matrix(s, ratio) && upload_pointers(s);
}

static void tear_down(const heat_solver *s) {
    void *const on_queue[] = {s->grid, s->diagonal, s->beside, s->y_lines, s->diagonals, s->besides};
    for (size_t i = 0; i < sizeof on_queue / sizeof on_queue[0]; i++)
        shoal_free(s->queue, on_queue[i]);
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

/* A system that fails leaves NaN, which reaches the error, so these calls need no info. */
static bool solve_along_each_axis(const heat_solver *s) {
    const int n = s->n;
    const int64_t lines = lines_of(s);
    const shoal_gtsv_method method = SHOAL_GTSV_AUTO;
    return !shoal_dgtsv_strided(s->queue, method, n, s->beside, s->diagonal, s->beside, 1, 0, s->grid, 1, n,
                                NULL, lines) &&
           !shoal_dgtsv_batched(s->queue, method, n, s->besides, s->diagonals, s->besides, 1, s->y_lines, n,
                                NULL, lines) &&
           !shoal_dgtsv_strided(s->queue, method, n, s->beside, s->diagonal, s->beside, 1, 0, s->grid, lines,
                                1, NULL, lines);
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
