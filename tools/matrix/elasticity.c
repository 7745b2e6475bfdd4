#include "matrix/elasticity.h"

#include <math.h>

enum { AXES = 3, CORNERS = 8, ELEMENT_UNKNOWNS = AXES * CORNERS, NEIGHBORHOOD = 27 };

typedef struct {
    int x, y, z;
} grid_point;

typedef struct {
    int elements_per_side;
    /* For a Young's modulus of 1: the elements are congruent, so each is a multiple of this one. */
    double stiffness[ELEMENT_UNKNOWNS][ELEMENT_UNKNOWNS];
} cube_mesh;

/* The 3 x 3 block of the matrix that couples one node to another. */
typedef struct {
    int first_column;
    double value[AXES][AXES];
} node_coupling;

double elasticity_youngs_modulus(int x, int y, int z) {
    /* Multiplying by 2^64 over the golden ratio and folding the halves scatters neighboring elements. */
    const uint64_t multiplier = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t hash = ((uint64_t)x << 40 ^ (uint64_t)y << 20 ^ (uint64_t)z) + 1;
    hash *= multiplier;
    hash = (hash ^ hash >> 32) * multiplier;
    return 1.0 + 9.0 * ((double)(hash >> 48) / 65536.0);
}

/* Bit `axis` of a corner's number is its offset along that axis. */
static int corner_offset(int corner, int axis) {
    return corner >> axis & 1;
}

/* The gradient of a corner's shape function on the unit cube, at the Gauss point nearest corner `point`. */
static void shape_gradient(int corner, int point, double gradient[AXES]) {
    const double gauss_offset = 0.5 / sqrt(3.0);
    for (int direction = 0; direction < AXES; direction++) {
        gradient[direction] = corner_offset(corner, direction) ? 1.0 : -1.0;
        for (int axis = 0; axis < AXES; axis++) {
            const bool same_side = corner_offset(corner, axis) == corner_offset(point, axis);
            if (axis != direction)
                gradient[direction] *= same_side ? 0.5 + gauss_offset : 0.5 - gauss_offset;
        }
    }
}

/* Integrates lambda div u div v + 2 mu strain(u) : strain(v) over the unit cube for two element unknowns. */
static double unit_stiffness(int row, int column) {
    const double nu = ELASTICITY_POISSON_RATIO;
    const double lambda = nu / ((1.0 + nu) * (1.0 - 2.0 * nu));
    const double mu = 0.5 / (1.0 + nu);
    const int i = row % AXES, j = column % AXES;
    double sum = 0.0;
    for (int point = 0; point < CORNERS; point++) {
        double a[AXES], b[AXES];
        shape_gradient(row / AXES, point, a);
        shape_gradient(column / AXES, point, b);
        sum += lambda * a[i] * b[j] + mu * a[j] * b[i];
        if (i == j)
            sum += mu * (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]);
    }
    return sum / CORNERS;
}

static cube_mesh make_mesh(int elements_per_side) {
    cube_mesh mesh = {.elements_per_side = elements_per_side};
    /* Volume scales as h^3 and each gradient as 1/h. Mirroring keeps the symmetry exact under rounding. */
    for (int row = 0; row < ELEMENT_UNKNOWNS; row++)
        for (int column = 0; column <= row; column++)
            mesh.stiffness[row][column] = mesh.stiffness[column][row] =
                unit_stiffness(row, column) / elements_per_side;
    return mesh;
}

static bool is_free_node(grid_point node, int n) {
    return node.x >= 0 && node.x <= n && node.y >= 0 && node.y <= n && node.z >= 1 && node.z <= n;
}

static int first_unknown(grid_point node, int n) {
    return AXES * (node.x + (n + 1) * (node.y + (n + 1) * (node.z - 1)));
}

static int corner_of(grid_point node, grid_point element) {
    return (node.x - element.x) + 2 * (node.y - element.y) + 4 * (node.z - element.z);
}

/* Along one axis, the first and last element that touch both of two nodes at most one step apart. */
static int first_shared(int a, int b) {
    const int higher = a > b ? a : b;
    return higher > 0 ? higher - 1 : 0;
}

static int last_shared(int a, int b, int n) {
    const int lower = a < b ? a : b;
    return lower < n ? lower : n - 1;
}

static void add_element(const cube_mesh *mesh, grid_point element, grid_point a, grid_point b,
                        node_coupling *coupling) {
    const double modulus = elasticity_youngs_modulus(element.x, element.y, element.z);
    const int row = AXES * corner_of(a, element), column = AXES * corner_of(b, element);
    for (int i = 0; i < AXES; i++)
        for (int j = 0; j < AXES; j++)
            coupling->value[i][j] += modulus * mesh->stiffness[row + i][column + j];
}

static node_coupling couple_nodes(const cube_mesh *mesh, grid_point a, grid_point b) {
    const int n = mesh->elements_per_side;
    node_coupling coupling = {.first_column = first_unknown(b, n)};
    for (int z = first_shared(a.z, b.z); z <= last_shared(a.z, b.z, n); z++)
        for (int y = first_shared(a.y, b.y); y <= last_shared(a.y, b.y, n); y++)
            for (int x = first_shared(a.x, b.x); x <= last_shared(a.x, b.x, n); x++)
                add_element(mesh, (grid_point){x, y, z}, a, b, &coupling);
    return coupling;
}

/* Gathering by node yields finished, sorted rows; scattering by element would need a large triplet list.
 * The rows start at entry `next`. Returns the entry that follows them. */
static int64_t write_node_rows(const cube_mesh *mesh, grid_point node, int64_t next, sparse_matrix *matrix) {
    node_coupling couplings[NEIGHBORHOOD];
    int neighbors = 0;
    for (int k = 0; k < NEIGHBORHOOD; k++) {
        const grid_point neighbor = {node.x + k % 3 - 1, node.y + k / 3 % 3 - 1, node.z + k / 9 - 1};
        if (is_free_node(neighbor, mesh->elements_per_side))
            couplings[neighbors++] = couple_nodes(mesh, node, neighbor);
    }
    for (int i = 0; i < AXES; i++) {
        const int row = first_unknown(node, mesh->elements_per_side) + i;
        for (int k = 0; k < neighbors; k++) {
            for (int j = 0; j < AXES; j++, next++) {
                matrix->column[next] = couplings[k].first_column + j;
                matrix->value[next] = couplings[k].value[i][j];
            }
        }
        matrix->row_start[row + 1] = next;
    }
    return next;
}

/* On a line of `nodes`, the ordered pairs at most one step apart that start at one of the first `count`. */
static int64_t pairs_before(int count, int nodes) {
    return 3 * count - (count > 0) - (count == nodes);
}

/* The entries in the rows that precede those of the node (0, y, z). */
static int64_t entries_before(int y, int z, int n) {
    const int64_t in_line = pairs_before(n + 1, n + 1), below = pairs_before(z - 1, n),
                  layers_touched = pairs_before(z, n) - below;
    return (below * in_line + layers_touched * pairs_before(y, n + 1)) * in_line * AXES * AXES;
}

bool elasticity_assemble(int elements_per_side, sparse_matrix *matrix) {
    *matrix = (sparse_matrix){0};
    const int n = elements_per_side;
    if (n < 1 || n > ELASTICITY_MAX_ELEMENTS_PER_SIDE)
        return false;
    const int unknowns = AXES * n * (n + 1) * (n + 1);
    if (!sparse_matrix_allocate(unknowns, unknowns, (size_t)entries_before(n + 1, n, n), false, matrix))
        return false;

    const cube_mesh mesh = make_mesh(n);
    /* The first touch of the pages costs more than the arithmetic, and the threads share both. */
#pragma omp parallel for collapse(2)
    for (int z = 1; z <= n; z++) {
        for (int y = 0; y <= n; y++) {
            int64_t next = entries_before(y, z, n);
            for (int x = 0; x <= n; x++)
                next = write_node_rows(&mesh, (grid_point){x, y, z}, next, matrix);
        }
    }
    return true;
}
