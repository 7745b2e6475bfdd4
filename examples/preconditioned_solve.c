/* Two glued bars, assembled from triplets and solved by CG with and without block-Jacobi. */
#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>

static void check(shoal_status status) {
    if (status != SHOAL_SUCCESS) {
        fprintf(stderr, "%s\n", shoal_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Returns a copy of a host array in the queue's memory. */
static void *upload(shoal_queue queue, const void *array, size_t bytes) {
    void *copy = NULL;
    check(shoal_malloc(queue, &copy, bytes));
    check(shoal_copy(queue, copy, array, bytes));
    return copy;
}

enum { NODES = 1000, N = 2 * NODES, MAX_TRIPLETS = 14 * NODES };

typedef struct {
    int count, row[MAX_TRIPLETS], column[MAX_TRIPLETS];
    double value[MAX_TRIPLETS];
} triplets;

static void add(triplets *t, int row, int column, double value) {
    t->row[t->count] = row;
    t->column[t->count] = column;
    t->value[t->count++] = value;
}

static void add_spring(triplets *t, int i, int j, double stiffness) {
    add(t, i, i, stiffness);
    add(t, j, j, stiffness);
    add(t, i, j, -stiffness);
    add(t, j, i, -stiffness);
}

static shoal_operator assemble(shoal_queue queue) {
    static triplets t;
    for (int node = 0; node < NODES; node++) {
        const int top = 2 * node, bottom = top + 1;
        add_spring(&t, top, bottom, 1 + node); /* the glue */
        add(&t, bottom, bottom, 1);            /* the ground */
        if (node > 0) {
            add_spring(&t, top - 2, top, 1);
            add_spring(&t, bottom - 2, bottom, 1);
        }
    }
    triplets *there = upload(queue, &t, sizeof t);
    shoal_operator a = NULL;
    check(shoal_dcoo_create(queue, N, N, t.count, there->row, there->column, there->value, SHOAL_ZERO_BASED,
                            &a));
    check(shoal_free(queue, there));
    return a;
}

static void solve(shoal_queue queue, shoal_operator a, shoal_operator preconditioner, const char *name) {
    double b[N] = {0}, x[N] = {0};
    for (int top = 0; top < N; top += 2)
        b[top] = 1;
    double *queue_b = upload(queue, b, sizeof b);
    double *queue_x = upload(queue, x, sizeof x);

    const double tolerance = 1e-8;
    const int max_iterations = 5000;
    shoal_solver cg = NULL;
    shoal_solve_report report;
    check(shoal_solver_create(queue, SHOAL_SOLVER_CG, a, preconditioner, 0, &cg));
    check(shoal_dsolve(queue, cg, queue_b, queue_x, tolerance, max_iterations, &report));
    check(shoal_copy(queue, x, queue_x, sizeof x));
    printf("%s: x[0] = %.4f after %d iterations\n", name, x[0], report.iterations);

    check(shoal_solver_destroy(queue, cg));
    check(shoal_free(queue, queue_b));
    check(shoal_free(queue, queue_x));
}

int main(void) {
    shoal_queue queue = NULL;
    check(shoal_queue_create(&queue));
    shoal_operator a = assemble(queue);
    solve(queue, a, NULL, "no preconditioner");

    const shoal_block_jacobi_options options = {.blocking = SHOAL_BLOCKS_UNIFORM, .size = 2};
    shoal_operator m = NULL;
    check(shoal_block_jacobi_create(queue, a, &options, &m, NULL));
    solve(queue, a, m, "block-Jacobi");

    check(shoal_operator_destroy(queue, m));
    check(shoal_operator_destroy(queue, a));
    check(shoal_queue_destroy(queue));
    return EXIT_SUCCESS;
}
