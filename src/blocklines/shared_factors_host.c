/* bttrs on the host for lines that share trusted factors. A group of lines is transposed into scratch, where
 * each row's unknowns form a matrix with a row for each line. A step is then a product whose vectors run
 * across lines. */
#include "blocklines/shared_factors.h"
#include "blocklines/substitution.h"

enum { GROUP_LINES = 32 };

typedef struct {
    const block_line *factored;
    const host_kernels *kernels;
    scalar *sides; /* those of each row, and then a spare */
    int count;
} line_group;

static scalar *sides_of_row(const line_group *group, int row) {
    return group->sides + (int64_t)row * group->factored->b * GROUP_LINES;
}

/* Sets the row `to` to the plane's block times the row `from`, or subtracts that from it. */
static void multiply_rows(const line_group *group, block_plane plane, int row, int from, int to) {
    const int b = group->factored->b;
    const matrix_view given = {sides_of_row(group, from), GROUP_LINES, b, 1, GROUP_LINES, false},
                      transposed = {block_at(group->factored, plane, row), b, b, b, 1, false},
                      result = {sides_of_row(group, to), GROUP_LINES, b, 1, GROUP_LINES, false};
    group->kernels->multiply(plane == DIAGONAL ? 1 : -1, &given, &transposed, plane != DIAGONAL, &result,
                             &(const product_distances){0});
}

/* Each solution lands one row further on, since a product cannot work in place. */
static void substitute(const line_group *group) {
    const int last = group->factored->rows - 1;
    const bool is_ring = group->factored->problem->is_periodic;
    for (int row = 0; row < last; row++) {
        multiply_rows(group, TO_AFTER, row, row, row + 1);
        if (is_ring)
            multiply_rows(group, TO_BEFORE, row, row, last);
    }
    for (int row = last; row >= 0; row--) {
        if (row < last)
            multiply_rows(group, AFTER, row, row + 2, row);
        if (row < last && is_ring)
            multiply_rows(group, BEFORE, row, last + 1, row);
        multiply_rows(group, DIAGONAL, row, row, row + 1);
    }
}

static void solve_group(const void *context, int64_t index, void *scratch) {
    const line_group *model = context;
    const block_line_problem *problem = model->factored->problem;
    const int rows = model->factored->rows, b = model->factored->b;
    const int64_t first = index * GROUP_LINES, left = problem->batch.count - first,
                  step = cell_step(problem->x, b);
    const line_group group = {model->factored, model->kernels, scratch,
                              left < GROUP_LINES ? (int)left : GROUP_LINES};
    scalar *starts[GROUP_LINES];
    for (int line = 0; line < GROUP_LINES; line++)
        starts[line] = block_start(problem->x.starts, first + smaller(line, group.count - 1), sizeof(scalar));
    for (int row = 0; row < rows; row++)
        for (int i = 0; i < b; i++) {
            const real scale = real_part(scales_of(group.factored)[row * b + i]);
            scalar *const sides = sides_of_row(&group, row) + (int64_t)i * GROUP_LINES;
            for (int line = 0; line < GROUP_LINES; line++)
                sides[line] = starts[line][row * step + i] * scale;
        }
    substitute(&group);
    for (int row = 0; row < rows; row++)
        for (int line = 0; line < group.count; line++)
            for (int i = 0; i < b; i++)
                starts[line][row * step + i] = sides_of_row(&group, row + 1)[i * GROUP_LINES + line];
    for (int line = 0; line < group.count; line++)
        judge_substituted_line(problem, first + line);
}

shoal_status TYPED(try_with_shared_factors)(const routine_call *call, const block_line_problem *problem,
                                            bool *is_done) {
    enum { FEWEST_LINES = 4, MOST_UNKNOWNS = 1 << 14 };
    *is_done = false;
    const int64_t batch = problem->batch.count, unknowns = (int64_t)problem->rows.bound * problem->b.bound;
    if (has_matrix(problem) || problem->rows.varies || problem->factors.stride != 0 || batch < FEWEST_LINES ||
        unknowns > MOST_UNKNOWNS)
        return SHOAL_SUCCESS;
    const block_line factored = {.problem = problem,
                                 .rows = problem->rows.bound,
                                 .b = problem->b.bound,
                                 .factors = (scalar *)problem->factors.base};
    const factor_label label = read_label(factored.factors, label_of_blocks(&factored), WRONG_BLOCK_FACTORS);
    if (label.info != 0 || label.form != TRUSTED_IN_ORDER)
        return SHOAL_SUCCESS;
    *is_done = true;
    host_tools tools = {0};
    const shoal_status status = shoal_host_level(call, &tools.level);
    const line_group model = {&factored, kernels_of(&tools), NULL, 0};
    const size_t entries = (size_t)(unknowns + factored.b) * GROUP_LINES;
    return status ? status
                  : shoal_host_run_valid(
                        call, NULL,
                        &(const host_work){solve_group, &model, (batch - 1) / GROUP_LINES + 1,
                                           6.0 * (double)entries * factored.b, entries * sizeof(scalar)});
}
