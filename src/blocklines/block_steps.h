/* The steps of block elimination, each of which a team can take on its own part of a line.
 *
 * A level's rows are cut into runs. Eliminating all of a run but its last row touches only that one and the
 * last of the run before, so runs are independent, and their last rows are the next level. One run for the
 * whole line is Thomas's algorithm, and short runs are cyclic reduction. A ring's first run follows its last
 * row. */
#ifndef SHOAL_BLOCKLINES_BLOCK_STEPS_H
#define SHOAL_BLOCKLINES_BLOCK_STEPS_H

#include "blocklines/block_algebra.h"

enum { TREE_RUN = 4 };

typedef struct {
    int span; /* between its rows */
    int count, run_length;
} tree_level;

/* The level after the last one with runs has only the line's last row, as a run of its own. */
SHOAL_SHARED_CODE tree_level level_at(int rows, int form, int height) {
    tree_level level = {1, rows, form == IN_A_TREE ? (int)TREE_RUN : rows};
    for (int i = 0; i < height; i++)
        level.span *= level.run_length, level.count = (level.count - 1) / level.run_length + 1;
    return level;
}

SHOAL_SHARED_CODE int runs_of(tree_level level) {
    return (level.count - 1) / level.run_length + 1;
}

SHOAL_SHARED_CODE int top_height(int rows, int form) {
    int height = 0;
    while (level_at(rows, form, height).count > 1)
        height++;
    return height;
}

/* A row that is eliminated, and its neighbours then, or -1. The last has neither. */
typedef struct {
    int before, row, after;
} row_turn;

PORTABLE int turns_in_run(tree_level level, int run) {
    return level.count == 1 ? 1 : smaller(level.run_length, level.count - run * level.run_length) - 1;
}

PORTABLE row_turn turn_in_run(const block_line *line, tree_level level, int run, int turn) {
    const int last = line->rows - 1, first = run * level.run_length,
              row = (first + turn + 1) * level.span - 1;
    const row_turn top = {-1, last, -1};
    const row_turn below = {run > 0                      ? first * level.span - 1
                            : line->problem->is_periodic ? last
                                                         : -1,
                            row, row + smaller(level.span, last - row)};
    return level.count == 1 ? top : below;
}

/* Copies the rows from `first` to before `end` into the factors, equilibrated. Returns whether the member's
 * are finite. */
PORTABLE bool gather_rows(block_team team, const block_line *line, int first, int end) {
    const block_line_problem *problem = line->problem;
    const int b = line->b;
    bool is_finite_so_far = true;
    FOR_OWN (team, unknown, first * b, end * b) {
        const int row = unknown / b, i = unknown - row * b;
        int bits = 0;
        FOR_ALL (copies, 0, 2) {
            const real scale = row_scale(bits);
            FOR_ALL (plane, GIVEN_LOWER, GIVEN_UPPER + 1) {
                const bool exists = coupled_row(line->rows, problem->is_periodic, plane, row) >= 0;
                const scalar *const given = cell_at(line,
                                                    plane == GIVEN_LOWER   ? &problem->lower
                                                    : plane == GIVEN_UPPER ? &problem->upper
                                                                           : &problem->diagonal,
                                                    b * b, row) +
                                            i;
                scalar *const kept = block_at(line, plane, row) + i, *const working =
                                                                         block_at(line, plane + BEFORE, row) +
                                                                         i;
                scalar *const added = block_at(line, FROM_AFTER, row) + i;
                for (int at = 0; at < b * b; at += b) {
                    const scalar value = exists ? given[at] : scalar_of(0, 0);
                    if (!copies)
                        bits = larger(bits, size_bits(value));
                    else
                        kept[at] = working[at] = value * scale, added[at] = scalar_of(0, 0);
                }
            }
        }
        scales_of(line)[unknown] = scalar_of(row_scale(bits), 0);
        is_finite_so_far = is_finite_so_far && bits < BITS_OF_INFINITY;
    }
    return is_finite_so_far;
}

/* Returns false if a pivot is tiny. */
PORTABLE bool factor_run(block_team team, const block_line *line, tree_level level, int run) {
    const int entries = line->b * line->b;
    FOR_ALL (index, 0, turns_in_run(level, run)) {
        const row_turn turn = turn_in_run(line, level, run, index);
        scalar *const inverse = block_at(line, DIAGONAL, turn.row), *const square =
                                                                        line->has_square
                                                                            ? line->room +
                                                                                  (int64_t)3 * line->b
                                                                            : inverse;
        scalar *const before = block_at(line, BEFORE, turn.row), *const after =
                                                                     block_at(line, AFTER, turn.row);
        const scalar *const added = block_at(line, FROM_AFTER, turn.row);
        const bool closes_ring = turn.after < 0 && line->problem->is_periodic;
        team_sync(team);
        FOR_OWN (team, i, 0, entries)
            square[i] = inverse[i] + added[i] + (closes_ring ? before[i] + after[i] : scalar_of(0, 0));
        if (!invert_block(team, line->b, square, line->room))
            return false;
        team_sync(team);
        FOR_OWN (team, i, 0, line->has_square ? entries : 0)
            inverse[i] = square[i];
        if (turn.after < 0)
            break;
        scalar *const to_after = block_at(line, TO_AFTER, turn.row), *const to_before =
                                                                         block_at(line, TO_BEFORE, turn.row);
        multiply_blocks(line, SET_TO_PRODUCT, block_at(line, BEFORE, turn.after), square, to_after);
        if (turn.before >= 0)
            multiply_blocks(line, SET_TO_PRODUCT, block_at(line, AFTER, turn.before), square, to_before);
        FOR_OWN (team, i, 0, turn.before < 0 && keeps_factors(line->problem) ? entries : 0)
            to_before[i] = scalar_of(0, 0);
        team_sync(team);
        multiply_blocks(line, SUBTRACT_PRODUCT, to_after, after, block_at(line, DIAGONAL, turn.after));
        if (turn.before < 0)
            continue;
        multiply_blocks(line, SET_TO_MINUS_PRODUCT, to_after, before, block_at(line, BEFORE, turn.after));
        multiply_blocks(line, SUBTRACT_PRODUCT, to_before, before, block_at(line, FROM_AFTER, turn.before));
        multiply_blocks(line, SET_TO_MINUS_PRODUCT, to_before, after, block_at(line, AFTER, turn.before));
    }
    return true;
}

PORTABLE scalar *part_at(const block_line *line, scalar *vector, int row) {
    return vector + (int64_t)row * line->b;
}

PORTABLE void reduce_run(block_team team, const block_line *line, tree_level level, int run) {
    FOR_ALL (index, 0, turns_in_run(level, run)) {
        const row_turn turn = turn_in_run(line, level, run, index);
        scalar *const own = part_at(line, line->step, turn.row), *const added = part_at(
                                                                     line, line->from_after, turn.row);
        FOR_OWN (team, i, 0, line->b)
            added[i] = added[i] + own[i];
        team_sync(team);
        if (turn.after >= 0)
            multiply_vector(line, SUBTRACT_PRODUCT, block_at(line, TO_AFTER, turn.row), added,
                            part_at(line, line->step, turn.after));
        if (turn.before >= 0)
            multiply_vector(line, SUBTRACT_PRODUCT, block_at(line, TO_BEFORE, turn.row), added,
                            part_at(line, line->from_after, turn.before));
    }
}

/* An eliminated row's right-hand side is in `from_after`. */
PORTABLE void substitute_run(block_team team, const block_line *line, tree_level level, int run) {
    const int turns = turns_in_run(level, run);
    FOR_ALL (done, 0, turns) {
        const row_turn turn = turn_in_run(line, level, run, turns - 1 - done);
        scalar *const rest = part_at(line, line->from_after, turn.row);
        team_sync(team);
        if (turn.after >= 0)
            multiply_vector(line, SUBTRACT_PRODUCT, block_at(line, AFTER, turn.row),
                            part_at(line, line->step, turn.after), rest);
        if (turn.before >= 0)
            multiply_vector(line, SUBTRACT_PRODUCT, block_at(line, BEFORE, turn.row),
                            part_at(line, line->step, turn.before), rest);
        team_sync(team);
        multiply_vector(line, SET_TO_PRODUCT, block_at(line, DIAGONAL, turn.row), rest,
                        part_at(line, line->step, turn.row));
    }
}

typedef enum { FAILS, PASSES, PASSES_EASILY } residual_grade;

/* One solution can pass by luck, so bttrf also looks at the sizes of its factors. Where all are small, every
 * solve is accurate. Where the multipliers or couplings are huge, not even refinement can be relied on. This
 * grades the member's share of some rows. */
PORTABLE residual_grade grade_factors(block_team team, const block_line *line, int first, int end) {
    const real trusted = 4, refinable = IS_SINGLE ? 0x1p6F : 0x1p20F;
    const int b = line->b;
    int grade = PASSES_EASILY;
    FOR_OWN (team, unknown, first * b, end * b) {
        const int row = unknown / b, i = unknown - row * b;
        const bool is_last = row == line->rows - 1;
        FOR_ALL (plane, BEFORE, TO_AFTER + 1) {
            const bool is_coupling = plane == BEFORE || plane == AFTER;
            const scalar *const values = block_at(line, plane, row) + i;
            real size = 0;
            FOR_ALL (j, 0, is_last && plane != DIAGONAL ? 0 : b) {
                const real value = magnitude(values[(int64_t)j * b]);
                size = !is_coupling ? size + value : value > size ? value : size;
            }
            if (!(size <= (plane == DIAGONAL ? 2 * trusted : trusted)))
                grade = smaller(grade, (int)(size <= refinable || plane == DIAGONAL ? PASSES : FAILS));
        }
    }
    return (residual_grade)grade;
}

/* It fills the probe's fractions, or simple matrices would be solved without any rounding. */
#define PROBE_SCALE ((real)0.7390851332151607)

/* Sets `step` to the equilibrated residual of some rows, ready for a solve, and grades the member's. Without
 * `has_solution` that is 0. bttrf has no right-hand side, and tries its factors on that of a known solution.
 * A negative `mean` stands for that of the unknowns in each row. */
PORTABLE residual_grade take_residuals(block_team team, const block_line *line, int first, int end,
                                       bool has_solution, real mean) {
    const block_line_problem *problem = line->problem;
    const int b = line->b;
    const bool probes = !has_right_side(problem);
    int grade = PASSES_EASILY;
    FOR_OWN (team, unknown, first * b, end * b) {
        const int row = unknown / b, i = unknown - row * b;
        scalar side = probes ? scalar_of(0, 0)
                             : cell_at(line, &problem->x, b, row)[i] * real_part(scales_of(line)[unknown]);
        scalar product = scalar_of(0, 0);
        real terms = 0, largest = 0, near = 0;
        FOR_ALL (plane, GIVEN_LOWER, probes || has_solution ? GIVEN_UPPER + 1 : 0) {
            const int start = coupled_row(line->rows, problem->is_periodic, plane, row) * b;
            const scalar *const values = block_at(line, plane, row) + i;
            FOR_ALL (j, 0, start >= 0 ? b : 0) {
                const scalar value = values[(int64_t)j * b],
                             x = has_solution ? line->solution[start + j] : scalar_of(0, 0);
                side = probes ? side + value * (probe_entry(start + j) * PROBE_SCALE) : side;
                product = product + value * x;
                terms += magnitude(value) * magnitude(x), near += magnitude(x);
                largest = magnitude(value) > largest ? magnitude(value) : largest;
            }
        }
        const scalar residual = side + -product;
        const real size = mean < 0 ? near / (real)(3 * b) : mean;
        line->step[unknown] = residual, line->from_after[unknown] = scalar_of(0, 0);
        grade = smaller(grade, (int)is_small_residual(residual, terms, largest, size) +
                                   (int)is_small_residual(residual * (real)3, terms, largest, size));
    }
    return (residual_grade)grade;
}

/* Writes the solution of some rows to the caller's x, or NaN. */
PORTABLE void write_rows(block_team team, const block_line *line, int first, int end, bool is_solved) {
    FOR_OWN (team, unknown, first * line->b, has_right_side(line->problem) ? end * line->b : 0)
        cell_at(line, &line->problem->x, line->b, unknown / line->b)[unknown % line->b] =
            is_solved ? line->solution[unknown] : scalar_of(NAN, NAN);
}

#endif
