/* From CSR arrays to a converged solve: CG with block-Jacobi, on a matrix with two unknowns at each node. */
#include <shoal/shoal.h>
#include <stdio.h>

enum { N = 6, ENTRIES = 20 };

typedef struct {
    int row_start[N + 1], column[ENTRIES];
    double values[ENTRIES], b[N], x[N]; /* x starts as the first guess */
} sparse_system;

int main(void) {
    sparse_system host = {.row_start = {0, 3, 6, 10, 14, 17, 20},
                          .column = {0, 1, 2, 0, 1, 3, 0, 2, 3, 4, 1, 2, 3, 5, 2, 4, 5, 3, 4, 5},
                          .values = {5, 2, -1, 2, 5, -1, -1, 5, 2, -1, -1, 2, 5, -1, -1, 5, 2, -1, 2, 5},
                          .b = {6, 8, 17, 18, 34, 36}};
    const shoal_block_jacobi_options blocks = {.blocking = SHOAL_BLOCKS_UNIFORM, .size = 2};
    shoal_queue q = NULL;
    void *memory = NULL;
    shoal_operator a = NULL, m = NULL;
    shoal_solver cg = NULL;
    shoal_solve_report report;

    int failed = shoal_queue_create(&q) || shoal_malloc(q, &memory, sizeof host);
    sparse_system *s = memory;
    failed = failed || shoal_copy(q, s, &host, sizeof host) ||
             shoal_dcsr_create(q, N, s->row_start, s->column, s->values, SHOAL_ZERO_BASED, &a) ||
             shoal_block_jacobi_create(q, a, &blocks, &m, NULL) ||
             shoal_solver_create(q, SHOAL_SOLVER_CG, a, m, 0, &cg) ||
             shoal_dsolve(q, cg, s->b, s->x, 1e-10, 100, &report) ||
             shoal_copy(q, host.x, s->x, sizeof host.x);
    if (failed)
        fprintf(stderr, "%s\n", shoal_last_error());
    else
        printf("x = (%g, %g, %g, %g, %g, %g) after %d iterations, residual %.1e\n", host.x[0], host.x[1],
               host.x[2], host.x[3], host.x[4], host.x[5], report.iterations, report.residual);

    shoal_solver_destroy(q, cg);
    shoal_operator_destroy(q, m);
    shoal_operator_destroy(q, a);
    shoal_free(q, memory);
    shoal_queue_destroy(q);
    return failed;
}
