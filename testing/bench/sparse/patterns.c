#include "patterns.h"

#include "matrix/elasticity.h"
#include "problem.h"
#include "reference/workspace.h"
#include "support/random.h"

#include <math.h>
#include <string.h>

/* Writes a row's columns, in any order and with repeats, and returns their number, which is at most `rows` +
 * 128. */
typedef int (*row_maker)(int rows, int row, random_source *random, int *columns);

static int compare_ints(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static int sorted_row(row_maker make, int rows, int row, int *columns) {
    random_source random = {(uint64_t)row << 20};
    const int count = make(rows, row, &random, columns);
    qsort(columns, (size_t)count, sizeof *columns, compare_ints);
    int kept = 0;
    for (int k = 0; k < count; k++)
        if (columns[k] >= 0 && columns[k] < rows && (kept == 0 || columns[k] != columns[kept - 1]))
            columns[kept++] = columns[k];
    return kept;
}

/* Without `columns` it finds the rows' lengths. */
static void visit_rows(row_maker make, int rows, int64_t *start, int *columns) {
#pragma omp parallel
    {
        int *own = zeros_or_exit((size_t)rows + 128, sizeof *own);
#pragma omp for schedule(dynamic, 1024)
        for (int row = 0; row < rows; row++) {
            const int count = sorted_row(make, rows, row, own);
            if (columns)
                memcpy(columns + start[row], own, (size_t)count * sizeof *own);
            else
                start[row + 1] = count;
        }
        free(own);
    }
}

static bool from_rows(row_maker make, int rows, sparse_matrix *pattern) {
    int64_t *start = zeros_or_exit((size_t)rows + 1, sizeof *start);
    visit_rows(make, rows, start, NULL);
    for (int row = 0; row < rows; row++)
        start[row + 1] += start[row];
    const bool is_allocated = sparse_matrix_allocate(rows, rows, (size_t)start[rows], false, pattern);
    if (is_allocated) {
        memcpy(pattern->row_start, start, ((size_t)rows + 1) * sizeof *start);
        visit_rows(make, rows, start, pattern->column);
    }
    free(start);
    return is_allocated;
}

static double random_share(random_source *random) {
    return (1 - random_real(random)) / 2;
}

static int side_of_cube(int points) {
    return (int)ceil(cbrt(points) - 1e-9);
}

enum { POINTS_PER_CELL = 4 };

static void place_point(int point, int side, double position[3]) {
    random_source random = {(uint64_t)point};
    for (int axis = 0, cell = point / POINTS_PER_CELL; axis < 3; axis++, cell /= side)
        position[axis] = cell % side + random_share(&random);
}

/* Random points, numbered cell by cell, that each meet about 15 others as in a tetrahedral mesh. */
static int mesh_row(int rows, int row, random_source *random, int *columns) {
    (void)random;
    const int side = side_of_cube(rows / POINTS_PER_CELL + 1);
    double own[3], other[3];
    place_point(row, side, own);
    int count = 0;
    for (int k = 0; k < 27 * POINTS_PER_CELL; k++) {
        const int cell = row / POINTS_PER_CELL + k % 3 - 1 + side * (k / 3 % 3 - 1 + side * (k / 9 % 3 - 1));
        const int point = cell * POINTS_PER_CELL + k / 27;
        place_point(point, side, other);
        double distance = 0;
        for (int axis = 0; axis < 3; axis++)
            distance += (own[axis] - other[axis]) * (own[axis] - other[axis]);
        if (distance < 0.93)
            columns[count++] = point;
    }
    return count;
}

static int scattered_row(int rows, int row, random_source *random, int *columns) {
    (void)rows;
    const int count = 8 + random_below(random, 20);
    for (int k = 0; k < count; k++)
        columns[k] = row + random_below(random, 6001) - 3000;
    return count;
}

/* A permutation, since the factor is a prime above any number of rows. */
static int shuffled(int64_t index, int rows) {
    return (int)(index * 1000000007 % rows);
}

/* The lengths of both rows and columns follow power laws. */
static int graph_row(int rows, int row, random_source *random, int *columns) {
    (void)row;
    const int count = (int)fmin(3 * pow(random_share(random), -1 / 1.25), rows / 10.0);
    for (int k = 0; k < count; k++)
        columns[k] = shuffled((int64_t)(rows * pow(random_share(random), 3)), rows);
    return count;
}

/* Mostly a few local connections, some far ones, and rare supply nets that touch thousands of nodes. */
static int circuit_row(int rows, int row, random_source *random, int *columns) {
    enum { NODES_PER_NET = 20000 };
    const bool is_net = row % NODES_PER_NET == 0;
    const int count = is_net ? 1 + random_below(random, rows / 100 + 1) : 3 + random_below(random, 5);
    columns[0] = row;
    for (int k = 1; k < count; k++) {
        const int kind = random_below(random, 10);
        columns[k] = is_net || kind == 0 ? random_below(random, rows)
                     : kind == 1         ? random_below(random, rows) / NODES_PER_NET * NODES_PER_NET
                                         : row + random_below(random, 201) - 100;
    }
    return count;
}

/* Rows of 4, and five that have over a quarter of the columns. */
static int hubs_row(int rows, int row, random_source *random, int *columns) {
    (void)random;
    const bool is_hub = row % (rows / 5 + 1) == 0;
    const int count = is_hub ? (int)((int64_t)rows * 4 / 15) : 4;
    for (int k = 0; k < count; k++)
        columns[k] = is_hub ? (int)((int64_t)k * 15 / 4) : row + k - 2;
    return count;
}

enum { HIDDEN_SIDE = 32, HIDDEN_PER_ROW = 3, STRAY_ENTRIES = 11 };

static int blocky_row(int rows, int row, random_source *random, int *columns) {
    random_source of_block = {(uint64_t)(row / HIDDEN_SIDE)};
    int count = 0;
    for (int block = 0; block < HIDDEN_PER_ROW; block++)
        for (int k = 0, first = (block ? random_below(&of_block, rows) : row) / HIDDEN_SIDE * HIDDEN_SIDE;
             k < HIDDEN_SIDE; k++)
            columns[count++] = first + k;
    for (int k = 0; k < STRAY_ENTRIES; k++)
        columns[count++] = random_below(random, rows);
    return count;
}

/* Nine tenths of the entries lie in dense blocks, whose rows and columns are spread over the whole matrix. */
static int hidden_row(int rows, int row, random_source *random, int *columns) {
    const int count = blocky_row(rows, shuffled(row, rows), random, columns);
    for (int k = 0; k < count; k++)
        columns[k] = shuffled(shuffled(columns[k], rows), rows);
    return count;
}

/* 27 diagonals, which do not stop at the cube's faces. */
static int diagonals_row(int rows, int row, random_source *random, int *columns) {
    (void)random;
    const int side = side_of_cube(rows);
    for (int k = 0; k < LONGEST_STENCIL; k++)
        columns[k] = row + k % 3 - 1 + side * (k / 3 % 3 - 1 + side * (k / 9 - 1));
    return LONGEST_STENCIL;
}

static bool make_7_points(int rows, sparse_matrix *pattern) {
    return assemble_laplacian(rows, false, pattern);
}

static bool make_27_points(int rows, sparse_matrix *pattern) {
    return assemble_laplacian(rows, true, pattern);
}

static bool make_elasticity(int rows, sparse_matrix *pattern) {
    return elasticity_assemble(side_of_cube(rows / UNKNOWNS_PER_NODE + 1), pattern);
}

static bool make_mesh(int rows, sparse_matrix *pattern) {
    return from_rows(mesh_row, rows, pattern);
}

static bool make_scattered(int rows, sparse_matrix *pattern) {
    return from_rows(scattered_row, rows, pattern);
}

static bool make_graph(int rows, sparse_matrix *pattern) {
    return from_rows(graph_row, rows, pattern);
}

static bool make_circuit(int rows, sparse_matrix *pattern) {
    return from_rows(circuit_row, rows, pattern);
}

static bool make_hubs(int rows, sparse_matrix *pattern) {
    return from_rows(hubs_row, rows, pattern);
}

static bool make_hidden(int rows, sparse_matrix *pattern) {
    return from_rows(hidden_row, rows, pattern);
}

static bool make_diagonals(int rows, sparse_matrix *pattern) {
    const int side = side_of_cube(rows);
    return from_rows(diagonals_row, side * side * side, pattern);
}

const named_pattern generated_patterns[GENERATED_PATTERNS] = {
    {"stencil-7", make_7_points, 1, 1, GENERAL_PATTERN},
    {"stencil-27", make_27_points, 0.5, 1, GENERAL_PATTERN},
    {"elasticity", make_elasticity, 0.2, 1, GENERAL_PATTERN},
    {"mesh", make_mesh, 0.6, 1, GENERAL_PATTERN},
    {"scattered", make_scattered, 0.5, 1, GENERAL_PATTERN},
    {"graph", make_graph, 0.6, 1, GENERAL_PATTERN},
    {"circuit", make_circuit, 1, 1, GENERAL_PATTERN},
    {"hubs", make_hubs, 1, 1, GENERAL_PATTERN},
    {"hidden", make_hidden, 0.125, 1, HIDDEN_BLOCKS},
    {"blocks-3", make_diagonals, 0.24, 3, PLAIN_BLOCKS},
    {"blocks-5", make_diagonals, 0.07, 5, PLAIN_BLOCKS},
    {"blocks-11", make_diagonals, 0.004, 11, PLAIN_BLOCKS},
    {"blocks-15", make_diagonals, 0.004, 15, PLAIN_BLOCKS},
    {"blocks-31", make_diagonals, 0.004, 31, PLAIN_BLOCKS}};

int short_name_of(const named_pattern *pattern, const char **start) {
    const char *slash = strrchr(pattern->name, '/');
    *start = slash ? slash + 1 : pattern->name;
    return (int)strcspn(*start, ".,\"\n");
}
