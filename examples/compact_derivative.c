/* The gradient of a periodic field, by Lele's sixth-order compact scheme. Along each axis,
 *
 *     g[i-1] / 3 + g[i] + g[i+1] / 3 = 14/9 (f[i+1] - f[i-1]) / 2h + 1/9 (f[i+2] - f[i-2]) / 4h.
 *
 * The left side is a periodic tridiagonal matrix, which is factored once for each axis. The grid has ghost
 * cells for the right side's stencil, and the solves step over them. Two grids show the order. */
#include <shoal/shoal.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { AXES = 3, GHOSTS = 2 };

static const double two_pi = 6.28318530717958647692;

/* The unit cube. x is contiguous, then come y and z. */
typedef struct {
    int sizes[AXES]; /* without the ghost cells */
    int64_t steps[AXES], first_inner, cells;
} padded_grid;

static padded_grid make_grid(int nx, int ny, int nz) {
    padded_grid grid = {{nx, ny, nz}, .cells = 1};
    for (int axis = 0; axis < AXES; axis++) {
        grid.steps[axis] = grid.cells;
        grid.first_inner += GHOSTS * grid.cells;
        grid.cells *= grid.sizes[axis] + 2 * GHOSTS;
    }
    return grid;
}

static int index_along(const padded_grid *grid, int64_t cell, int axis) {
    return (int)(cell / grid->steps[axis] % (grid->sizes[axis] + 2 * GHOSTS)) - GHOSTS;
}

static bool is_inner(const padded_grid *grid, int64_t cell) {
    for (int axis = 0; axis < AXES; axis++)
        if (index_along(grid, cell, axis) < 0 || index_along(grid, cell, axis) >= grid->sizes[axis])
            return false;
    return true;
}

/* The field is the sine of this. Each axis has another wave number, so that solving along a wrong one shows.
 */
static double phase_at(const padded_grid *grid, int64_t cell) {
    double phase = 0;
    for (int axis = 0; axis < AXES; axis++)
        phase += two_pi * (axis + 1) * index_along(grid, cell, axis) / grid->sizes[axis];
    return phase;
}

/* Returns the factors for a ring of n points, in the queue's memory, or NULL. */
static double *factor_left_side(shoal_queue queue, int n) {
    const size_t bytes = 2 * (size_t)n * sizeof(double);
    double *entries = malloc(bytes);
    for (int i = 0; entries && i < n; i++)
        entries[i] = 1, entries[n + i] = 1.0 / 3;
    int64_t length = 0;
    void *matrix = NULL, *factors = NULL;
    bool is_made = entries && !shoal_malloc(queue, &matrix, bytes) &&
                   !shoal_copy(queue, matrix, entries, bytes) && !shoal_gttrf_periodic_length(n, &length) &&
                   !shoal_malloc(queue, &factors, (size_t)length * sizeof(double));
    if (is_made) {
        const double *diagonal = matrix, *beside = diagonal + n;
        is_made = !shoal_dgttrf_periodic_strided(queue, n, beside, diagonal, beside, 1, 0, factors, length,
                                                 NULL, 1);
    }
    free(entries);
    shoal_free(queue, matrix);
    if (!is_made)
        shoal_free(queue, factors);
    return is_made ? factors : NULL;
}

/* Overwrites the inner cells of g with the derivative of f. The right side is made on the host, which keeps
 * this program plain C. A line that failed would hold NaN, so the solve needs no info. */
static bool differentiate(shoal_queue queue, const padded_grid *grid, int axis, const double *f, double *g) {
    const int64_t step = grid->steps[axis];
    const size_t bytes = (size_t)grid->cells * sizeof *g;
    for (int64_t cell = 0; cell < grid->cells; cell++)
        if (is_inner(grid, cell))
            g[cell] = grid->sizes[axis] * (7.0 / 9 * (f[cell + step] - f[cell - step]) +
                                           1.0 / 36 * (f[cell + 2 * step] - f[cell - 2 * step]));
    double *factors = factor_left_side(queue, grid->sizes[axis]);
    void *on_queue = NULL;
    const bool is_done =
        factors && !shoal_malloc(queue, &on_queue, bytes) && !shoal_copy(queue, on_queue, g, bytes) &&
        !shoal_dgttrs_periodic_grid(queue, AXES, grid->sizes, axis, factors, 0,
                                    (double *)on_queue + grid->first_inner, grid->steps, NULL) &&
        !shoal_copy(queue, g, on_queue, bytes);
    shoal_free(queue, factors);
    shoal_free(queue, on_queue);
    return is_done;
}

/* In the 2-norm, relative to the exact derivative; or NaN. */
static double error_along(shoal_queue queue, padded_grid grid, int axis) {
    double *f = calloc((size_t)grid.cells, sizeof *f), *g = calloc((size_t)grid.cells, sizeof *g);
    for (int64_t cell = 0; f && cell < grid.cells; cell++)
        f[cell] = sin(phase_at(&grid, cell));
    const bool is_done = f && g && differentiate(queue, &grid, axis, f, g);
    if (!is_done)
        fprintf(stderr, "%s\n", *shoal_last_error() ? shoal_last_error() : "out of host memory");
    double squared_error = 0, squared_size = 0;
    for (int64_t cell = 0; is_done && cell < grid.cells; cell++) {
        if (!is_inner(&grid, cell))
            continue;
        const double exact = two_pi * (axis + 1) * cos(phase_at(&grid, cell));
        squared_error += (g[cell] - exact) * (g[cell] - exact);
        squared_size += exact * exact;
    }
    free(f);
    free(g);
    return is_done ? sqrt(squared_error / squared_size) : NAN;
}

int main(void) {
    shoal_queue queue = NULL;
    if (shoal_queue_create(&queue)) {
        fprintf(stderr, "%s\n", shoal_last_error());
        return EXIT_FAILURE;
    }
    double orders[AXES];
    bool is_right = true;
    for (int axis = 0; axis < AXES; axis++) {
        const double coarse = error_along(queue, make_grid(12, 20, 33), axis),
                     fine = error_along(queue, make_grid(24, 40, 66), axis);
        printf("d/d%c: relative error %.3e, and %.3e with half the spacing\n", "xyz"[axis], coarse, fine);
        orders[axis] = log2(coarse / fine);
        is_right = is_right && fabs(orders[axis] - 6) < 0.1;
    }
    shoal_queue_destroy(queue);
    printf("orders of convergence %.2f, %.2f, %.2f: %s\n", orders[0], orders[1], orders[2],
           is_right ? "ok" : "WRONG");
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
