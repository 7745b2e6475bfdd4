/* Static condensation on elements of mixed polynomial orders, from their matrices to the whole solution.
 *
 * A tapered bar, -((1 + x) u')' = 1 on [0, 1], is held at 0 and free at 1. An element of order p has p - 1
 * inner modes (i) and two end displacements (e), and its load f is a further row. poschur turns
 *
 *     Kii                  L
 *     Kei   Kee     into   We   S         where Kii = L L^T.
 *     fi    fe   0         wf   g   *
 *
 * The springs S and loads g make a tridiagonal system for the ends. Then ui = L^-T (wf^T - We^T ue). */
#include <shoal/shoal.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ELEMENTS = 100, MAX_INNER = 6, OUTER = 3, MAX_ROWS = MAX_INNER + OUTER };

static const double width = 1.0 / ELEMENTS;

/* One copy is on the host, and one in the queue's memory. The blocks and `modes` are packed without gaps. */
typedef struct {
    int inner[ELEMENTS], rows[ELEMENTS], info[ELEMENTS];
    int64_t w_offsets[ELEMENTS];
    double blocks[ELEMENTS * MAX_ROWS * MAX_ROWS], modes[ELEMENTS * MAX_INNER];
    double beside[ELEMENTS + 1], diagonal[ELEMENTS], u[ELEMENTS]; /* at each element's right end */
    double weights[ELEMENTS][OUTER];                              /* of W's rows: -ue and 1 */
    double *block_at[ELEMENTS], *w_at[ELEMENTS], *weights_at[ELEMENTS], *modes_at[ELEMENTS];
} mesh;

/* On [-1, 1], inner mode j has the slope P(j + 1), a Legendre polynomial, and the ends have -1/2 and 1/2. */
static double stiffness(int element, int inner, int row, int column) {
    const int a = row < inner ? row + 1 : 0, b = column < inner ? column + 1 : 0;
    const double slopes = (a ? 1 : row - inner - 0.5) * (b ? 1 : column - inner - 0.5);
    const double mean = a == b ? (1 + (element + 0.5) * width) / (2 * a + 1) : 0;
    const double taper = abs(a - b) == 1 ? width / 2 * fmax(a, b) / ((2 * a + 1) * (2 * b + 1)) : 0;
    return 4 / width * slopes * (mean + taper);
}

/* The lower triangles, for orders from 3 to 7. */
static void build_elements(mesh *m) {
    double *block = m->blocks;
    for (int e = 0; e < ELEMENTS; e++) {
        const int inner = m->inner[e] = 2 + e % (MAX_INNER - 1), n = m->rows[e] = inner + OUTER;
        m->w_offsets[e] = block - m->blocks + inner;
        for (int column = 0; column < n - 1; column++, block += n) {
            for (int row = column; row < n - 1; row++)
                block[row] = stiffness(e, inner, row, column);
            block[n - 1] = column >= inner ? width / 2 : column == 0 ? -width / 3 : 0;
        }
        block += n;
    }
}

/* A NULL array of sizes means the bound, and a NULL array of leading dimensions means tight. */
static bool condense(shoal_queue q, mesh *m) {
    return !shoal_pointers_from_sizes(q, m->rows, m->rows, MAX_ROWS, MAX_ROWS, m->blocks, sizeof(double),
                                      m->block_at, ELEMENTS) &&
           !shoal_dposchur_vbatched(q, SHOAL_LOWER, m->rows, m->inner, MAX_ROWS, MAX_INNER, m->block_at, NULL,
                                    m->info, ELEMENTS);
}

static bool assemble(mesh *m) {
    for (int e = 0; e < ELEMENTS; e++) {
        if (m->info[e] != 0) {
            fprintf(stderr, "Element %d is not positive definite.\n", e);
            return false;
        }
        const int64_t n = m->rows[e];
        const double *left = m->blocks + m->w_offsets[e] + n * m->inner[e], *right = left + n;
        if (e > 0)
            m->diagonal[e - 1] += left[0], m->u[e - 1] += left[2];
        m->beside[e] = left[1], m->diagonal[e] = right[1], m->u[e] = right[2];
    }
    return true;
}

static bool solve_for_ends(shoal_queue q, mesh *m) {
    return !shoal_dgtsv_strided(q, SHOAL_GTSV_AUTO, ELEMENTS, m->beside, m->diagonal, m->beside + 1, 1, 0,
                                m->u, 1, ELEMENTS, NULL, 1);
}

static void gather_ends(mesh *m) {
    for (int e = 0; e < ELEMENTS; e++)
        m->weights[e][0] = e > 0 ? -m->u[e - 1] : 0, m->weights[e][1] = -m->u[e], m->weights[e][2] = 1;
}

/* L and W are used where they lie, so their leading dimension is the whole block's. */
static bool substitute_back(shoal_queue q, mesh *m) {
    return !shoal_pointers_from_offsets(q, m->w_offsets, m->blocks, sizeof(double), m->w_at, ELEMENTS) &&
           !shoal_pointers_from_sizes(q, NULL, NULL, OUTER, 1, m->weights, sizeof(double), m->weights_at,
                                      ELEMENTS) &&
           !shoal_pointers_from_sizes(q, m->inner, NULL, MAX_INNER, 1, m->modes, sizeof(double), m->modes_at,
                                      ELEMENTS) &&
           !shoal_dgemv_vbatched(q, SHOAL_TRANS, NULL, m->inner, OUTER, MAX_INNER, 1, m->w_at, m->rows,
                                 m->weights_at, 1, 0, m->modes_at, 1, ELEMENTS) &&
           !shoal_dtrsv_vbatched(q, SHOAL_LOWER, SHOAL_TRANS, SHOAL_NON_UNIT, m->inner, MAX_INNER,
                                 m->block_at, m->rows, m->modes_at, 1, ELEMENTS);
}

/* At a point t within each element. The ends alone miss u = 2 ln(1 + x) - x by 1e-4 in this norm. */
static bool matches_exact_solution(const mesh *m) {
    const double t = 0.5, *mode = m->modes;
    double legendre[MAX_INNER + 2] = {1, t}, squared_error = 0;
    for (int j = 1; j <= MAX_INNER; j++)
        legendre[j + 1] = ((2 * j + 1) * t * legendre[j] - j * legendre[j - 1]) / (j + 1);
    for (int e = 0; e < ELEMENTS; e++) {
        const double x = (e + (1 + t) / 2) * width;
        double u = (e > 0 ? m->u[e - 1] : 0) * (1 - t) / 2 + m->u[e] * (1 + t) / 2;
        for (int j = 1; j <= m->inner[e]; j++)
            u += *mode++ * (legendre[j + 1] - legendre[j - 1]) / (2 * j + 1);
        squared_error += pow(u - (2 * log1p(x) - x), 2);
    }
    const bool is_right = sqrt(squared_error) < 1e-9;
    printf("%d condensed elements differ from the exact solution by %.1e: %s\n", ELEMENTS,
           sqrt(squared_error), is_right ? "ok" : "WRONG");
    return is_right;
}

/* For brevity the whole mesh goes there and back. A real program would assemble and gather on the GPU. */
static bool run(bool (*step)(shoal_queue, mesh *), shoal_queue q, mesh *host, mesh *there) {
    const bool has_run = !shoal_copy(q, there, host, sizeof *host) && step(q, there) &&
                         !shoal_copy(q, host, there, sizeof *host);
    if (!has_run)
        fprintf(stderr, "%s\n", shoal_last_error());
    return has_run;
}

static bool solve(shoal_queue q, mesh *host, mesh *there) {
    build_elements(host);
    if (!run(condense, q, host, there) || !assemble(host) || !run(solve_for_ends, q, host, there))
        return false;
    gather_ends(host);
    return run(substitute_back, q, host, there);
}

int main(void) {
    static mesh host;
    shoal_queue queue = NULL;
    void *memory = NULL;
    if (shoal_queue_create(&queue) || shoal_malloc(queue, &memory, sizeof host))
        fprintf(stderr, "%s\n", shoal_last_error());
    const bool is_right = memory && solve(queue, &host, memory) && matches_exact_solution(&host);
    shoal_free(queue, memory);
    shoal_queue_destroy(queue);
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
