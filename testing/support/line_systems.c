#include "support/line_systems.h"

#include "reference/ratios.h"

#include <stdlib.h>
#include <string.h>

static void set_block(const line_system *line, int diagonal, int row, scalar (*value)(void)) {
    for (int at = 0; at < line->b * line->b; at++)
        *line_entry(line, diagonal, row, at, 0) = value();
}

static scalar nothing(void) {
    return 0;
}

static scalar not_a_number(void) {
    return make_scalar(NAN, NAN);
}

/* Adds to the diagonal of a block, shifted along by `turn`. */
static void add_to_block(const line_system *line, int diagonal, int row, int turn, real value) {
    for (int i = 0; i < line->b; i++)
        *line_entry(line, diagonal, row, i, (i + turn) % line->b) += value;
}

static void generate_row(const line_system *line, line_kind kind, int row, real stiffness) {
    const int sides = line->sides, partner = row % 2 ? -1 : row + 1 < line->rows;
    const real heavy = (real)((IS_COMPLEX ? 3 : 2) * (2 * sides + 1) * line->b);
    const real stencil[2][5] = {{-1, 2, -1}, {1, -4, 6, -4, 1}};
    for (int diagonal = 0; diagonal <= 2 * sides; diagonal++) {
        set_block(line, diagonal, row, kind == LINE_STIFF ? nothing : random_scalar);
        if (kind == LINE_STIFF)
            add_to_block(line, diagonal, row, 0,
                         stiffness * stencil[sides - 1][diagonal] + (real)(diagonal == sides));
    }
    if (kind == LINE_CROSSED)
        set_block(line, sides, row, nothing);
    if (kind != LINE_STIFF && kind != LINE_GENERAL)
        add_to_block(line, sides + (kind == LINE_CROSSED ? partner : 0), row,
                     kind == LINE_TURNED ? row + 1 : 0, heavy);
}

void generate_line(const line_system *line, line_kind kind) {
    const int unknowns = line->rows * line->b,
              zeroed = kind == LINE_ZERO_COLUMN && unknowns > 0 ? random_below(&test_random, unknowns) : -1;
    const real stiffness = (real)(1 << random_below(&test_random, IS_SINGLE ? 9 : 20));
    for (int row = 0; row < line->rows; row++) {
        generate_row(line, kind, row, stiffness);
        for (int diagonal = 0; diagonal <= 2 * line->sides; diagonal++) {
            const int other = coupled_to(line, diagonal, row);
            for (int at = 0; other >= 0 && at < line->b * line->b; at++) {
                const int column = other * line->b + at / line->b;
                *line_entry(line, diagonal, row, at, 0) *= column == zeroed                        ? 0
                                                           : kind == LINE_UNITS && column % 3 == 1 ? 1000
                                                                                                   : (real)1;
            }
            if (other < 0)
                set_block(line, diagonal, row, not_a_number);
        }
    }
}

/* What a row is multiplied by, or for a penalty what its diagonal entry becomes; 1 to leave it. */
static real draw_scale(row_scaling how, int row, int rows) {
    const int reach = IS_SINGLE ? 90 : 900;
    switch (how) {
    case PENALTY_ROWS:
        return row == 0 || row == rows - 1 || random_below(&test_random, 9) == 0 ? (real)1e30 : 1;
    case FEW_ROWS:
        return random_below(&test_random, 7) > 0 ? 1
               : random_below(&test_random, 2)   ? (real)1e22
                                                 : (real)1e-22;
    case SCATTERED_ROWS:
        return (real)ldexp(1.37, random_below(&test_random, 2 * reach) - reach);
    default:
        return (real)pow(10, 3 * abs(row % 20 - 10) - 15);
    }
}

void scale_line_rows(const line_system *line, row_scaling how, scalar *b) {
    for (int unknown = 0; unknown < line->rows * line->b; unknown++) {
        const int row = unknown / line->b, i = unknown % line->b;
        const real scale = draw_scale(how, unknown, line->rows * line->b);
        b[unknown] *= scale;
        if (how == PENALTY_ROWS && scale > 1)
            *line_entry(line, line->sides, row, i, i) = scale;
        for (int at = 0; how != PENALTY_ROWS && at < (2 * line->sides + 1) * line->b; at++)
            *line_entry(line, at / line->b, row, i, at % line->b) *= scale;
    }
}

void expect_line_solved(const line_system *line, line_kind kind, const scalar *b, const scalar *x,
                        const int *info, int number) {
    const int n = line->rows * line->b;
    const bool has_failed = n > 0 && (kind == LINE_ZERO_COLUMN || (kind == LINE_GENERAL && !is_finite(x[0])));
    if (info)
        EXPECT(has_failed ? *info >= 1 && *info <= n : *info == 0, "line %d of kind %d has info %d", number,
               kind, *info);
    for (int i = 0; has_failed && i < n; i++)
        EXPECT(isnan((real)x[i]), "line %d failed, but left a number in row %d", number, i);
    if (n == 0 || (has_failed && kind != LINE_GENERAL))
        return;
    scalar *expected = case_copy(b, (size_t)n);
    const int oracles_info = kind <= LINE_CROSSED || has_failed ? oracle_line(line, expected) : 0;
    if (has_failed) {
        /* Then LAPACK's solution must show it to be nearly singular too. */
        double largest = 0;
        for (int i = 0; i < n; i++)
            largest = is_finite(expected[i]) ? fmax(largest, cabs((double complex)expected[i])) : INFINITY;
        EXPECT(oracles_info != 0 || largest > 1e-3 / ROUNDOFF,
               "line %d failed, but LAPACK's solution is only %g", number, largest);
        return;
    }
    const solve_ratios ratios = ratios_of_line(line, b, x);
    EXPECT_RATIO(ratios.plain, LAPACK_THRESHOLD, number);
    EXPECT_RATIO(ratios.equilibrated, LAPACK_THRESHOLD, number);
    if (kind <= LINE_CROSSED)
        EXPECT_RATIO(relative_difference((size_t)n, x, expected) / ROUNDOFF, LAPACK_THRESHOLD * sqrt(line->b),
                     number);
}

void generate_band(const band_system *band, line_kind kind) {
    const int steps = shorter_side(band->m, band->n),
              zeroed = kind == LINE_ZERO_COLUMN && steps > 0 ? random_below(&test_random, steps) : -1;
    const bool crosses = (kind == LINE_CROSSED || kind == LINE_TURNED) && band->kl > 0 && band->ku > 0;
    /* A random band that is wider on one side is singular to rounding unless it is short. */
    const bool is_random = kind == LINE_GENERAL && (band->kl == band->ku || steps <= 4);
    const real heavy = is_random ? 0 : (real)((IS_COMPLEX ? 3 : 2) * (band->kl + band->ku + 1));
    for (size_t at = 0; at < packed_count(band_height(band->kl, band->ku), band->n); at++)
        band->ab[at] = not_a_number();
    FOR_BAND_ENTRIES (band, i, j) {
        const int partner = crosses && (j ^ 1) < steps ? j ^ 1 : j;
        *entry_of_band(band, i, j) =
            (random_scalar() + (i == partner ? heavy : 0)) * (j == zeroed                        ? 0
                                                              : kind == LINE_UNITS && j % 3 == 1 ? 1000
                                                                                                 : (real)1);
    }
}

void scale_band_rows(const band_system *band, row_scaling how, int nrhs, scalar *b) {
    real *scales = case_memory((size_t)band->m, sizeof *scales);
    for (int i = 0; i < band->m; i++) {
        scales[i] = draw_scale(how, i, band->m);
        for (int j = 0; j < nrhs; j++)
            b[packed_index(band->m, i, j)] *= scales[i];
    }
    FOR_BAND_ENTRIES (band, i, j) {
        scalar *entry = entry_of_band(band, i, j);
        *entry = how != PENALTY_ROWS ? *entry * scales[i] : i == j && scales[i] > 1 ? scales[i] : *entry;
    }
}

void expect_corners_kept(const band_system *band, const scalar *factors, int number) {
    const int height = band_height(band->kl, band->ku);
    for (int j = 0; j < band->n; j++)
        for (int row = 0, i = j - band->kl - band->ku; row < height; row++, i++) {
            const size_t at = packed_index(height, row, j);
            EXPECT((i >= 0 && i < band->m) || memcmp(band->ab + at, factors + at, sizeof *factors) == 0,
                   "block %d was written outside its matrix, at (%d, %d)", number, i, j);
        }
}
