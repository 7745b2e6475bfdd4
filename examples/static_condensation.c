/* Element stiffness matrices, and static condensation, for tapered bars of unit length.
 *
 * An element has two end displacements (e) and four inner bubble modes (i). With B the strains of its modes
 * at the Gauss points and D the weighted stiffness there, K = B^T D B. Eliminating the bubbles leaves
 *
 *     S = Kee - Kei Kii^-1 Kie,
 *
 * the spring between the two ends, whose exact stiffness is known. The parts of K are used where they lie. */
#include <shoal/shoal.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { ELEMENTS = 1000, POINTS = 5, ENDS = 2, INNER = 4, MODES = ENDS + INNER };

typedef struct {
    double b[MODES][POINTS]; /* column-major, and the same in every element */
    double db[ELEMENTS][MODES][POINTS];
    double k[ELEMENTS][MODES][MODES];
} mesh;

/* A bar's stiffness grows linearly along it, from 1 to 1 + taper. */
static double taper_of(int element) {
    return 0.5 * (element + 1) / ELEMENTS;
}

/* On [-1, 1], a bubble's strain is a Legendre polynomial. */
static void tabulate(mesh *m) {
    static const double points[POINTS] = {-0.906179845938664, -0.538469310105683, 0, 0.538469310105683,
                                          0.906179845938664};
    static const double weights[POINTS] = {0.236926885056189, 0.478628670499366, 0.568888888888889,
                                           0.478628670499366, 0.236926885056189};
    for (int p = 0; p < POINTS; p++) {
        const double x = points[p];
        m->b[0][p] = -1;
        m->b[1][p] = 1;
        for (int j = 1; j <= INNER; j++)
            m->b[j + 1][p] = ((2 * j - 1) * x * m->b[j][p] - (j - 1) * m->b[j - 1][p]) / j;
        for (int e = 0; e < ELEMENTS; e++)
            for (int mode = 0; mode < MODES; mode++)
                m->db[e][mode][p] = weights[p] / 2 * (1 + taper_of(e) * (x + 1) / 2) * m->b[mode][p];
    }
}

/* `m` is in the queue's memory. S replaces Kee. Kii is positive definite, so gesv needs no info. */
static bool condense(shoal_queue queue, mesh *m) {
    const int64_t stride = (int64_t)MODES * MODES;
    double *ee = &m->k[0][0][0], *ie = &m->k[0][0][ENDS], *ei = &m->k[0][ENDS][0], *ii = &m->k[0][ENDS][ENDS];
    return !shoal_dgemm_strided(queue, SHOAL_TRANS, SHOAL_NO_TRANS, MODES, MODES, POINTS, 1, m->b[0], POINTS,
                                0, m->db[0][0], POINTS, (int64_t)MODES * POINTS, 0, ee, MODES, stride,
                                ELEMENTS) &&
           !shoal_dgesv_strided(queue, INNER, ENDS, ii, MODES, stride, NULL, 0, ie, MODES, stride, NULL,
                                ELEMENTS) &&
           !shoal_dgemm_strided(queue, SHOAL_NO_TRANS, SHOAL_NO_TRANS, ENDS, ENDS, INNER, -1, ei, MODES,
                                stride, ie, MODES, stride, 1, ee, MODES, stride, ELEMENTS);
}

/* The exact spring is 1 / (the integral of 1 / stiffness). Kee alone misses it by up to 0.017. */
static bool matches_exact_springs(const mesh *m) {
    double squared_error = 0;
    for (int e = 0; e < ELEMENTS; e++) {
        const double spring = taper_of(e) / log1p(taper_of(e));
        for (int column = 0; column < ENDS; column++)
            for (int row = 0; row < ENDS; row++)
                squared_error += pow(m->k[e][column][row] - (row == column ? spring : -spring), 2);
    }
    const bool is_right = sqrt(squared_error) < 1e-8;
    printf("%d condensed elements differ from the exact springs by %.1e: %s\n", ELEMENTS, sqrt(squared_error),
           is_right ? "ok" : "WRONG");
    return is_right;
}

int main(void) {
    static mesh host;
    tabulate(&host);
    shoal_queue queue = NULL;
    void *memory = NULL;
    const bool has_run = !shoal_queue_create(&queue) && !shoal_malloc(queue, &memory, sizeof host) &&
                         !shoal_copy(queue, memory, &host, sizeof host) && condense(queue, memory) &&
                         !shoal_copy(queue, &host, memory, sizeof host);
    if (!has_run)
        fprintf(stderr, "%s\n", shoal_last_error());
    shoal_free(queue, memory);
    shoal_queue_destroy(queue);
    return has_run && matches_exact_springs(&host) ? EXIT_SUCCESS : EXIT_FAILURE;
}
