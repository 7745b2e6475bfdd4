/* A cube of elastic material sags under its weight. CG solves for the displacements, with a multigrid V-cycle
 * as its preconditioner, so that the count of iterations barely grows as the mesh is refined.
 *
 * Each level is assembled from triplets and converted to BSR. Its smoother is Chebyshev's polynomial over the
 * 3 x 3 blocks of the nodes. The coarsest level is one block of block-Jacobi, which solves it exactly. */
#include <shoal/shoal.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEVELS = 4, COARSEST_ELEMENTS = 3, AXES = 3, CORNERS = 8, PER_ELEMENT = AXES * CORNERS };

static shoal_queue queue;

static void require(shoal_status status) {
    if (status) {
        fprintf(stderr, "%s\n", shoal_last_error());
        exit(EXIT_FAILURE);
    }
}

static void *zeros(size_t count, size_t size) {
    void *array = calloc(count, size);
    if (!array) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return array;
}

/* Moves a host array to the queue's memory. */
static void *moved(void *array, size_t bytes) {
    void *copy = NULL;
    require(shoal_malloc(queue, &copy, bytes));
    require(shoal_copy(queue, copy, array, bytes));
    free(array);
    return copy;
}

static double *new_vector(int length) {
    return moved(zeros((size_t)length, sizeof(double)), (size_t)length * sizeof(double));
}

typedef struct {
    size_t count;
    int *row, *column;
    double *value;
} triplets;

static triplets room_for(size_t count) {
    return (triplets){0, zeros(count, sizeof(int)), zeros(count, sizeof(int)), zeros(count, sizeof(double))};
}

/* Clamped nodes have negative unknowns, and are left out. */
static void add(triplets *list, int row, int column, double value) {
    if (row >= 0 && column >= 0)
        list->row[list->count] = row, list->column[list->count] = column, list->value[list->count++] = value;
}

static shoal_operator matrix_of(triplets list, int rows, int columns) {
    int *row = moved(list.row, list.count * sizeof *row),
        *column = moved(list.column, list.count * sizeof *column);
    double *value = moved(list.value, list.count * sizeof *value);
    shoal_operator a = NULL;
    require(shoal_dcoo_create(queue, rows, columns, (int64_t)list.count, row, column, value, SHOAL_ZERO_BASED,
                              &a));
    require(shoal_free(queue, row));
    require(shoal_free(queue, column));
    require(shoal_free(queue, value));
    return a;
}

/* The mesh has n elements along each side, and its face z = 0 is clamped. */
static int unknowns_of(int n) {
    return AXES * (n + 1) * (n + 1) * n;
}

static int first_unknown(int n, int x, int y, int z) {
    return AXES * (x + (n + 1) * (y + (n + 1) * (z - 1)));
}

/* Of a corner's trilinear function on the unit cube, at one of the eight Gauss points. */
static double derivative(int corner, int axis, int point) {
    double value = corner >> axis & 1 ? 1 : -1;
    for (int other = 0; other < AXES; other++)
        if (other != axis)
            value *= 0.5 + ((corner ^ point) >> other & 1 ? -0.5 : 0.5) / sqrt(3);
    return value;
}

/* For a unit cube with Young's modulus 1 and Poisson's ratio 0.3. */
static double element_stiffness(int row, int column) {
    const double lambda = 0.3 / (1.3 * 0.4), mu = 0.5 / 1.3;
    const int a = row / AXES, i = row % AXES, b = column / AXES, j = column % AXES;
    double sum = 0;
    for (int point = 0; point < CORNERS; point++) {
        sum += lambda * derivative(a, i, point) * derivative(b, j, point) +
               mu * derivative(a, j, point) * derivative(b, i, point);
        for (int axis = 0; axis < AXES && i == j; axis++)
            sum += mu * derivative(a, axis, point) * derivative(b, axis, point);
    }
    return sum / CORNERS;
}

static shoal_operator stiffness_matrix(int n, double *load) {
    double element[PER_ELEMENT * PER_ELEMENT];
    for (int k = 0; k < PER_ELEMENT * PER_ELEMENT; k++)
        element[k] = element_stiffness(k / PER_ELEMENT, k % PER_ELEMENT) / n;
    triplets list = room_for((size_t)n * n * n * PER_ELEMENT * PER_ELEMENT);
    for (int e = 0; e < n * n * n; e++) {
        int unknown[PER_ELEMENT];
        for (int k = 0; k < PER_ELEMENT; k++) {
            const int corner = k / AXES;
            unknown[k] =
                first_unknown(n, e % n + corner % 2, e / n % n + corner / 2 % 2, e / n / n + corner / 4) +
                k % AXES;
            if (unknown[k] >= 0 && k % AXES == 2)
                load[unknown[k]] -= 1.0 / (CORNERS * n * n * n);
        }
        for (int k = 0; k < PER_ELEMENT * PER_ELEMENT; k++)
            add(&list, unknown[k / PER_ELEMENT], unknown[k % PER_ELEMENT], element[k]);
    }
    shoal_operator assembled = matrix_of(list, unknowns_of(n), unknowns_of(n)), blocked = NULL;
    require(shoal_matrix_convert(
        queue, assembled, &(const shoal_convert_options){SHOAL_FORMAT_BSR, .block_size = AXES}, &blocked));
    require(shoal_operator_destroy(queue, assembled));
    return blocked;
}

/* A fine node takes an eighth from each corner around it. Where corners coincide, their triplets add. */
static shoal_operator prolongation_to(int n) {
    triplets list = room_for((size_t)unknowns_of(n) * CORNERS);
    for (int row = 0; row < unknowns_of(n); row++) {
        const int node = row / AXES, x = node % (n + 1), y = node / (n + 1) % (n + 1),
                  z = node / (n + 1) / (n + 1) + 1;
        for (int corner = 0; corner < CORNERS; corner++)
            add(&list, row,
                first_unknown(n / 2, (x + corner % 2) / 2, (y + corner / 2 % 2) / 2, (z + corner / 4) / 2) +
                    row % AXES,
                1.0 / CORNERS);
    }
    return matrix_of(list, unknowns_of(n), unknowns_of(n / 2));
}

typedef struct level {
    int n;
    const struct level *coarser;
    shoal_operator a, smoother, prolongation;
    double *load, *b, *x, *r;
} level;

static level make_level(int elements, const level *coarser) {
    level own = {unknowns_of(elements), .coarser = coarser};
    double *load = zeros((size_t)own.n, sizeof *load);
    own.a = stiffness_matrix(elements, load);
    own.load = moved(load, (size_t)own.n * sizeof *load);
    own.b = new_vector(own.n), own.x = new_vector(own.n), own.r = new_vector(own.n);
    const shoal_block_jacobi_options blocks = {SHOAL_BLOCKS_UNIFORM, .size = coarser ? AXES : own.n};
    require(shoal_block_jacobi_create(queue, own.a, &blocks, &own.smoother, NULL));
    if (coarser) {
        shoal_operator nodal = own.smoother;
        require(shoal_smoother_create(queue, own.a, nodal, &(const shoal_smoother_options){.steps = 3},
                                      &own.smoother, NULL));
        require(shoal_operator_destroy(queue, nodal));
        own.prolongation = prolongation_to(elements);
    }
    return own;
}

/* x is about A^-1 b. The restricted residual is P^T b - P^T (A x). Every call only enqueues work. */
static int v_cycle(void *context, shoal_queue q, const void *b, void *x) { /* NOLINT(misc-no-recursion) */
    const level *own = context, *next = own->coarser;
    const int n = own->n;
    const shoal_status status = shoal_doperator_apply(q, own->smoother, SHOAL_NO_TRANS, 1, b, n, x, n);
    if (status || !next)
        return (int)status;
    return shoal_doperator_apply(q, own->a, SHOAL_NO_TRANS, 1, x, n, own->r, n) ||
           shoal_doperator_apply(q, own->prolongation, SHOAL_TRANS, 1, b, n, next->b, next->n) ||
           shoal_doperator_multiply(q, own->prolongation, SHOAL_TRANS, 1, -1, own->r, n, 1, next->b,
                                    next->n) ||
           v_cycle((void *)next, q, next->b, next->x) ||
           shoal_doperator_multiply(q, own->prolongation, SHOAL_NO_TRANS, 1, 1, next->x, next->n, 1, x, n) ||
           shoal_dsmooth(q, own->smoother, b, x);
}

static int solve_on(level *finest) {
    shoal_operator m = NULL;
    shoal_solver cg = NULL;
    shoal_solve_report report;
    double *x = new_vector(finest->n), sag = 0;
    require(shoal_dcallback_create(queue, finest->n, v_cycle, finest, &m));
    require(shoal_solver_create(queue, SHOAL_SOLVER_CG, finest->a, m, 0, &cg));
    require(shoal_dsolve(queue, cg, finest->load, x, 1e-8, 100, &report));
    require(shoal_copy(queue, &sag, x + finest->n - 1, sizeof sag));
    printf("%6d unknowns: %2d iterations, and a top corner moves by %.4f\n", finest->n, report.iterations,
           sag);
    require(shoal_solver_destroy(queue, cg));
    require(shoal_operator_destroy(queue, m));
    require(shoal_free(queue, x));
    return report.iterations;
}

static void free_level(const level *own) {
    const shoal_operator operators[] = {own->a, own->smoother, own->prolongation};
    double *const vectors[] = {own->load, own->b, own->x, own->r};
    for (size_t i = 0; i < sizeof operators / sizeof(shoal_operator); i++)
        require(shoal_operator_destroy(queue, operators[i]));
    for (size_t i = 0; i < sizeof vectors / sizeof vectors[0]; i++)
        require(shoal_free(queue, vectors[i]));
}

int main(void) {
    require(shoal_queue_create(&queue));
    level levels[LEVELS];
    int iterations[LEVELS] = {0};
    for (int i = 0; i < LEVELS; i++) {
        levels[i] = make_level(COARSEST_ELEMENTS << i, i > 0 ? &levels[i - 1] : NULL);
        iterations[i] = i > 0 ? solve_on(&levels[i]) : 0;
    }
    const int growth = iterations[LEVELS - 1] - iterations[1];
    printf("the count grows by %d: %s\n", growth, growth <= 3 ? "ok" : "TOO MUCH");
    for (int i = 0; i < LEVELS; i++)
        free_level(&levels[i]);
    require(shoal_queue_destroy(queue));
    return growth <= 3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
