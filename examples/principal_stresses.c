/* Rotations and principal stresses at the Gauss points of a deformed mesh of hexahedra.
 *
 *     F = dx/dX = R U                                gepolar: the rotation R and the stretch U
 *     S = (mu (F F^T - I) + lambda ln J I) / J       a neo-Hookean stress, where J = det F
 *     S = Q diag(w) Q^T                              syev: the principal stresses w and their directions Q
 *
 * The unit cube is swollen, warped and turned: x = T (a X + c (Y Z, Z X, X Y)), for a rotation T. Trilinear
 * elements reproduce that exactly, so R must be T, and U must be a I + c [0 Z Y; Z 0 X; Y X 0]. On the cube's
 * diagonal two principal stresses are equal. */
#include <shoal/shoal.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 8, CORNERS = 8, POINTS = SIDE * SIDE * SIDE * CORNERS };

/* Blocks are column-major, so the first index is the column. */
typedef double tensor[3][3];

static const double swelling = 1.1, warping = 0.3, mu = 1, lambda = 4;
static const tensor turn = {
    {2.0 / 3, 2.0 / 3, -1.0 / 3}, {-1.0 / 3, 2.0 / 3, 2.0 / 3}, {2.0 / 3, -1.0 / 3, 2.0 / 3}};

/* One copy is on the host, and one in the queue's memory. */
typedef struct {
    double position[POINTS][3], volume[POINTS]; /* X and J */
    tensor gradient[POINTS], rotation[POINTS], stretch[POINTS];
    tensor stress[POINTS]; /* syev leaves the directions here */
    double principal[POINTS][3];
    int polar_info[POINTS], eigen_info[POINTS];
} fields;

/* Component i of a node's deformed position. */
static double deformed(const double node[3], int i) {
    double sum = 0;
    for (int k = 0; k < 3; k++)
        sum += turn[k][i] * (swelling * node[k] + warping * node[(k + 1) % 3] * node[(k + 2) % 3]);
    return sum;
}

/* F from the element's nodes. The bits of a corner's number, and of a Gauss point's, give its side on each
 * axis. */
static void find_gradient(fields *f, int point) {
    const int element = point / CORNERS,
              cell[] = {element % SIDE, element / SIDE % SIDE, element / SIDE / SIDE};
    double local[3];
    for (int k = 0; k < 3; k++) {
        local[k] = 0.5 + (point >> k & 1 ? 0.5 : -0.5) / sqrt(3);
        f->position[point][k] = (cell[k] + local[k]) / SIDE;
    }
    for (int corner = 0; corner < CORNERS; corner++) {
        double node[3], weights[3];
        for (int k = 0; k < 3; k++) {
            node[k] = (double)(cell[k] + (corner >> k & 1)) / SIDE;
            weights[k] = corner >> k & 1 ? local[k] : 1 - local[k];
        }
        for (int j = 0; j < 3; j++) {
            const double slope =
                (corner >> j & 1 ? SIDE : -SIDE) * weights[(j + 1) % 3] * weights[(j + 2) % 3];
            for (int i = 0; i < 3; i++)
                f->gradient[point][j][i] += slope * deformed(node, i);
        }
    }
}

/* Only the lower triangle, which is all that syev reads. */
static void find_stress(fields *f, int point) {
    double(*g)[3] = f->gradient[point], volume = 0;
    for (int k = 0; k < 3; k++)
        volume += g[0][k] * (g[1][(k + 1) % 3] * g[2][(k + 2) % 3] - g[1][(k + 2) % 3] * g[2][(k + 1) % 3]);
    f->volume[point] = volume;
    for (int j = 0; j < 3; j++)
        for (int i = j; i < 3; i++) {
            const double square = g[0][i] * g[0][j] + g[1][i] * g[1][j] + g[2][i] * g[2][j];
            f->stress[point][j][i] = (mu * square + (i == j ? lambda * log(volume) - mu : 0)) / volume;
        }
}

static bool decompose(shoal_queue q, fields *f) {
    return !shoal_dgepolar_strided(q, 3, 3, f->gradient[0][0], 3, 9, f->rotation[0][0], 3, 9,
                                   f->stretch[0][0], 3, 9, f->polar_info, POINTS) &&
           !shoal_dsyev_strided(q, SHOAL_VECTORS, SHOAL_LOWER, 3, f->stress[0][0], 3, 9, f->principal[0], 3,
                                f->eigen_info, POINTS);
}

static double exact_stretch(const double position[3], int i, int j) {
    return i == j ? swelling : warping * position[3 - i - j];
}

/* The squared error of a point. Principal direction k, turned back by T, must be a unit eigenvector of U, for
 * the stretch that gives its stress. Those three stretches must multiply to J. */
static double error_at(const fields *f, int point) {
    const double *position = f->position[point], volume = f->volume[point];
    double error = 0, product = 1;
    for (int k = 0; k < 3; k++) {
        const double stretch = sqrt(1 + (volume * f->principal[point][k] - lambda * log(volume)) / mu),
                     *direction = f->stress[point][k];
        double back[3], square = 0;
        for (int i = 0; i < 3; i++) {
            back[i] = turn[i][0] * direction[0] + turn[i][1] * direction[1] + turn[i][2] * direction[2];
            square += back[i] * back[i];
        }
        for (int i = 0; i < 3; i++) {
            double residual = -stretch * back[i];
            for (int j = 0; j < 3; j++)
                residual += exact_stretch(position, i, j) * back[j];
            error += pow(residual, 2) + pow(f->rotation[point][k][i] - turn[k][i], 2) +
                     pow(f->stretch[point][k][i] - exact_stretch(position, i, k), 2);
        }
        error += pow(square - 1, 2), product *= stretch;
    }
    return error + pow(product - volume, 2);
}

static bool report(const fields *f) {
    double squared_error = 0, tension = -INFINITY, shear = 0;
    for (int point = 0; point < POINTS; point++) {
        if (f->polar_info[point] != 0 || f->eigen_info[point] != 0) {
            fprintf(stderr, "Point %d has a tensor that is not finite.\n", point);
            return false;
        }
        const double *ascending = f->principal[point];
        tension = fmax(tension, ascending[2]), shear = fmax(shear, (ascending[2] - ascending[0]) / 2);
        squared_error += error_at(f, point);
    }
    const double error = sqrt(squared_error / POINTS);
    const bool is_right = error < 1e-13;
    printf("The largest tension is %.4f, and the largest shear %.4f.\n", tension, shear);
    printf("%d points differ from the exact rotations and stresses by %.1e: %s\n", POINTS, error,
           is_right ? "ok" : "WRONG");
    return is_right;
}

/* For brevity the tensors are formed on the host. A real program would form them on the GPU. */
int main(void) {
    static fields host;
    for (int point = 0; point < POINTS; point++)
        find_gradient(&host, point), find_stress(&host, point);
    shoal_queue queue = NULL;
    void *there = NULL;
    const bool has_run = !shoal_queue_create(&queue) && !shoal_malloc(queue, &there, sizeof host) &&
                         !shoal_copy(queue, there, &host, sizeof host) && decompose(queue, there) &&
                         !shoal_copy(queue, &host, there, sizeof host);
    if (!has_run)
        fprintf(stderr, "%s\n", shoal_last_error());
    shoal_free(queue, there);
    shoal_queue_destroy(queue);
    return has_run && report(&host) ? EXIT_SUCCESS : EXIT_FAILURE;
}
