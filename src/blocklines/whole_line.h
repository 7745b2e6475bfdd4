/* btsv, bttrf or bttrs of one line by one team. A solution is tested, and refined until it passes. A matrix
 * whose block elimination cannot get there is factored as a band, a ring in the order of
 * lines/factor_layout.h. */
#ifndef SHOAL_BLOCKLINES_WHOLE_LINE_H
#define SHOAL_BLOCKLINES_WHOLE_LINE_H

#include "blocklines/block_steps.h"

PORTABLE band_view band_of_line(const block_line *line) {
    const int n = line->rows * line->b, side = (line->problem->is_periodic ? 3 : 2) * line->b - 1;
    return band_in(block_at(line, BEFORE, 0), band_rows(side, side), n, n, side, side);
}

PORTABLE int *band_pivots_of(const block_line *line) {
    return (int *)(scales_of(line) + (int64_t)line->rows * line->b);
}

PORTABLE int place_in_band(const block_line *line, int unknown) {
    return position_of_row(unknown / line->b, line->rows, line->problem->is_periodic) * line->b +
           unknown % line->b;
}

/* Returns whether the matrix is regular. */
PORTABLE bool factor_as_band(block_team team, const block_line *line) {
    const band_view band = band_of_line(line);
    const int b = line->b, n = band.a.rows;
    team_sync(team);
    FOR_OWN (team, unknown, 0, n) {
        const int row = unknown / b, place = place_in_band(line, unknown);
        FOR_ALL (j, place - smaller(band.kl, place), place + smaller(band.ku, n - 1 - place) + 1)
            *entry(band.a, place, j) = scalar_of(0, 0);
        FOR_ALL (plane, GIVEN_LOWER, GIVEN_UPPER + 1) {
            const int other = coupled_row(line->rows, line->problem->is_periodic, plane, row);
            FOR_ALL (j, 0, other >= 0 ? b : 0) {
                scalar *const target = entry(band.a, place, place_in_band(line, other * b) + j);
                *target = *target + block_at(line, plane, row)[j * b + unknown % b];
            }
        }
    }
    team_sync(team);
    return factor_band(team, band, band_pivots_of(line)) == 0 &&
           !has_noise_pivot(team, band, band_pivots_of(line), BITS_OF_ONE);
}

PORTABLE bool factor_by_blocks(block_team team, const block_line *line, int form) {
    FOR_ALL (height, 0, top_height(line->rows, form) + 1) {
        const tree_level level = level_at(line->rows, form, height);
        FOR_ALL (run, 0, runs_of(level))
            if (!factor_run(team, line, level, run))
                return false;
    }
    return true;
}

PORTABLE void solve_step(block_team team, const block_line *line, int form) {
    const int n = line->rows * line->b, top = top_height(line->rows, form);
    team_sync(team);
    if (form == AS_A_BAND) {
        FOR_OWN (team, i, 0, n)
            line->from_after[place_in_band(line, i)] = line->step[i];
        solve_band(team, band_of_line(line), band_pivots_of(line), line->from_after);
        FOR_OWN (team, i, 0, n)
            line->step[i] = line->from_after[place_in_band(line, i)];
        return;
    }
    FOR_ALL (pass, -top - 1, top + 1) {
        const tree_level level = level_at(line->rows, form, pass < 0 ? top + 1 + pass : top - pass);
        FOR_ALL (run, 0, runs_of(level))
            if (pass < 0)
                reduce_run(team, line, level, run);
            else
                substitute_run(team, line, level, run);
    }
}

/* Only a solution that needed no refinement passes easily. */
PORTABLE residual_grade solve_and_refine(block_team team, const block_line *line, int form) {
    real mean = 0;
    FOR_ALL (solves, 0, MOST_REFINEMENTS + 2) {
        team_sync(team);
        const int grade = -team_max(team, -(int)take_residuals(team, line, 0, line->rows, solves > 0, mean));
        if (solves > 0 && grade != FAILS)
            return solves == 1 ? (residual_grade)grade : PASSES;
        /* bttrf's probe must leave other right-hand sides some refinements to spare. */
        if (solves > (has_right_side(line->problem) || form == AS_A_BAND ? (int)MOST_REFINEMENTS : 1))
            break;
        solve_step(team, line, form);
        if (!take_step(team, line->rows * line->b, line->step, solves == 0, line->solution, &mean))
            break;
        if (form == TRUSTED_IN_ORDER)
            return isfinite(mean) ? PASSES : FAILS;
    }
    return FAILS;
}

PORTABLE void finish_line(block_team team, const block_line *line, factor_label label) {
    const block_line_problem *problem = line->problem;
    if (team.rank == 0 && !has_right_side(problem))
        write_label(line->factors, label);
    if (team.rank == 0 && problem->info)
        problem->info[line->number] = label.info;
}

PORTABLE void solve_whole_line(block_team team, const block_line *line) {
    const block_line_problem *problem = line->problem;
    const bool factors = has_matrix(problem);
    const int failure = line->rows * line->b;
    factor_label label = label_of_blocks(line);
    if (factors) {
        label.form = keeps_factors(problem) && line->rows >= SHORTEST_KEPT_AS_TREE ? IN_A_TREE : IN_ORDER;
        label.info = team_any(team, !gather_rows(team, line, 0, line->rows)) ? failure : 0;
    } else {
        label = read_label(line->factors, label, WRONG_BLOCK_FACTORS);
    }
    while (label.info == 0) {
        const bool is_factored =
            !factors ||
            (label.form == AS_A_BAND ? factor_as_band(team, line) : factor_by_blocks(team, line, label.form));
        int grade = is_factored ? PASSES_EASILY : FAILS;
        team_sync(team);
        if (is_factored && !has_right_side(problem) && label.form != AS_A_BAND)
            grade = -team_max(team, -(int)grade_factors(team, line, 0, line->rows));
        if (grade != FAILS)
            grade = smaller(grade, (int)solve_and_refine(team, line, label.form));
        if (grade == PASSES_EASILY && label.form == IN_ORDER)
            label.form = TRUSTED_IN_ORDER;
        if (grade != FAILS)
            break;
        label.info = factors && label.form != AS_A_BAND ? 0 : failure;
        label.form = AS_A_BAND;
    }
    team_sync(team);
    write_rows(team, line, 0, line->rows, label.info == 0);
    finish_line(team, line, label);
}

#endif
