#include "problem.h"

#include "matrix/elasticity.h"
#include "matrix/matrix_market.h"
#include "reference/workspace.h"

#include <string.h>

enum { GPU_UNKNOWNS = 3000000, HOST_UNKNOWNS = 30000 };

sparse_problem problem_of(const machine *bench, int unknowns) {
    const int standard = bench->is_gpu ? GPU_UNKNOWNS : HOST_UNKNOWNS;
    sparse_problem problem = {.bench = bench, .unknowns = unknowns ? unknowns : standard};
    int side = 1;
    while (UNKNOWNS_PER_NODE * side * (side + 1) * (side + 1) < problem.unknowns)
        side++;
    problem.elements_per_side = side;
    return problem;
}

static void leave_pattern(sparse_problem *problem) {
    shoal_operator_destroy(problem->bench->queue, problem->converted);
    matrix_free(problem->bench->queue, &problem->on_pattern);
    sparse_matrix_free(&problem->pattern);
    problem->named = NULL, problem->converted_for = NULL, problem->converted = NULL;
    memset(problem->peers, 0, sizeof problem->peers);
}

const char *problem_turn_to(sparse_problem *problem, const named_pattern *named) {
    if (named != problem->named) {
        leave_pattern(problem);
        problem->named = named;
        if (named->make)
            named->make((int)(named->share * problem->unknowns) + 2, &problem->pattern);
        else
            matrix_market_read(named->name, &problem->pattern, problem->message, sizeof problem->message);
    }
    if (!problem->pattern.row_start)
        return named->make ? "it does not fit in memory" : problem->message;
    return problem->pattern.row_start[problem->pattern.rows] > 0 ? NULL : "the matrix has no entries";
}

void problem_end_precision(sparse_problem *problem) {
    leave_pattern(problem);
    for (int format = 0; format < FORMAT_COUNT; format++)
        matrix_free(problem->bench->queue, &problem->uploaded[format]);
}

void problem_free(sparse_problem *problem) {
    problem_end_precision(problem);
    sparse_matrix_free(&problem->elasticity);
    sparse_matrix_free(&problem->nodes);
}

const sparse_matrix *problem_elasticity(sparse_problem *problem) {
    return problem->elasticity.rows || elasticity_assemble(problem->elements_per_side, &problem->elasticity)
               ? &problem->elasticity
               : NULL;
}

const sparse_matrix *problem_nodes(sparse_problem *problem) {
    enum { BLOCK_VALUES = UNKNOWNS_PER_NODE * UNKNOWNS_PER_NODE };
    sparse_matrix *nodes = &problem->nodes;
    if (nodes->rows)
        return nodes;
    const sparse_matrix *full = problem_elasticity(problem);
    const int rows = full ? full->rows / UNKNOWNS_PER_NODE : 0;
    if (!full || !sparse_matrix_allocate(rows, rows, (size_t)entries_of(full) / BLOCK_VALUES, false, nodes))
        return NULL;
#pragma omp parallel for
    for (int node = 0; node < rows; node++) {
        const int64_t *start = full->row_start + (int64_t)node * UNKNOWNS_PER_NODE;
        int64_t next = start[0] / BLOCK_VALUES;
        for (int64_t entry = start[0]; entry < start[1]; entry += UNKNOWNS_PER_NODE)
            nodes->column[next++] = full->column[entry] / UNKNOWNS_PER_NODE;
        nodes->row_start[node + 1] = next;
    }
    return nodes;
}

/* Writes a point's row in rising order, and returns its length. */
static int stencil_of(int point, int side, bool has_27_points, int columns[LONGEST_STENCIL]) {
    const int x = point % side, y = point / side % side, z = point / side / side;
    int count = 0;
    for (int dz = -(z > 0); dz <= (z + 1 < side); dz++)
        for (int dy = -(y > 0); dy <= (y + 1 < side); dy++)
            for (int dx = -(x > 0); dx <= (x + 1 < side); dx++)
                if (has_27_points || abs(dx) + abs(dy) + abs(dz) <= 1)
                    columns[count++] = point + dx + side * (dy + side * dz);
    return count;
}

bool assemble_laplacian(int rows, bool has_27_points, sparse_matrix *matrix) {
    int side = 1;
    while (side * side * side < rows)
        side++;
    const int points = side * side * side, neighbors = has_27_points ? LONGEST_STENCIL - 1 : 6;
    if (!sparse_matrix_allocate(points, points, (size_t)points * (size_t)(neighbors + 1), false, matrix))
        return false;
    int64_t *start = matrix->row_start;
#pragma omp parallel for
    for (int point = 0; point < points; point++)
        start[point + 1] = stencil_of(point, side, has_27_points, (int[LONGEST_STENCIL]){0});
    for (int point = 0; point < points; point++)
        start[point + 1] += start[point];
#pragma omp parallel for
    for (int point = 0; point < points; point++) {
        stencil_of(point, side, has_27_points, matrix->column + start[point]);
        for (int64_t entry = start[point]; entry < start[point + 1]; entry++)
            matrix->value[entry] = matrix->column[entry] == point ? neighbors : -1;
    }
    return true;
}

static bool upload_ints(shoal_queue queue, const int *from, size_t count, int **to) {
    void *memory = NULL;
    const bool is_allocated = !shoal_malloc(queue, &memory, count * sizeof *from);
    *to = memory;
    return is_allocated && !shoal_copy(queue, memory, from, count * sizeof *from);
}

bool upload_starts(shoal_queue queue, const sparse_matrix *pattern, int first, int end, int **row_start) {
    const size_t count = (size_t)(end - first) + 1;
    int *starts = zeros_or_exit(count, sizeof *starts);
    for (int row = first; row <= end; row++)
        starts[row - first] = (int)(pattern->row_start[row] - pattern->row_start[first]);
    const bool is_uploaded = upload_ints(queue, starts, count, row_start);
    free(starts);
    return is_uploaded;
}

bool matrix_upload_pattern(shoal_queue queue, queue_matrix *matrix) {
    const sparse_matrix *pattern = matrix->pattern;
    return upload_starts(queue, pattern, 0, pattern->rows, &matrix->row_start) &&
           upload_ints(queue, pattern->column, (size_t)entries_of(pattern), &matrix->column);
}

void matrix_free(shoal_queue queue, queue_matrix *matrix) {
    shoal_operator_destroy(queue, matrix->a);
    shoal_free(queue, matrix->row_start);
    shoal_free(queue, matrix->column);
    shoal_free(queue, matrix->doubled_values);
    array_free(&matrix->values);
    *matrix = (queue_matrix){0};
}
