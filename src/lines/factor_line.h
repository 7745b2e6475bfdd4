/* Elimination of one tridiagonal or pentadiagonal line by one thread, with its rows equilibrated.
 *
 * A GPU's callers pass constants for `sides` and `is_periodic`, so the rows of a step stay in registers. */
#ifndef SHOAL_LINES_FACTOR_LINE_H
#define SHOAL_LINES_FACTOR_LINE_H

#include "common/row_test.h"
#include "lines/label.h"
#include "lines/lines.h"

/* The forms in a label. Solves without interchanges read less, so that is tried first. */
enum { WITHOUT_INTERCHANGES, WITH_INTERCHANGES };

/* The info of a solve whose F is wrong: minus the place of that argument in _vbatched. */
enum { WRONG_LINE_FACTORS = -4 };

/* Without interchanges, a step may change an equilibrated row by this much in all. A dominant row stays
 * below. */
#define MOST_CHANGE ((real)4)

/* The entries that join the two halves of a ring die away. Below this they would soon be subnormal, and slow.
 */
#define NEGLIGIBLE (REAL_MIN / (real)REAL_EPSILON)

typedef struct {
    scalar *data;
    int64_t step, plane_step;
} line_factors;

PORTABLE scalar *factor_at(line_factors factors, int plane, int position) {
    return factors.data + plane * factors.plane_step + position * factors.step;
}

PORTABLE line_factors factors_after_label(scalar *start, int n) {
    const line_factors factors = {start + LABEL_ENTRIES, 1, padded_length(n)};
    return factors;
}

typedef struct {
    const scalar *diagonals[5]; /* from the lowest that it has */
    int64_t step;
    int n;
} line_matrix;

PORTABLE line_matrix matrix_of_line(const line_problem *problem, int64_t line, int sides) {
    line_matrix matrix = {{NULL}, problem->diagonal.increment, extent_at(problem->n, line)};
    PORTABLE_UNROLL
    for (int i = 0; i <= 2 * sides; i++)
        matrix.diagonals[i] =
            (const scalar *)block_start(diagonal_at(problem, i - sides)->starts, line, sizeof(scalar)) +
            first_element_offset(matrix.step, matrix.n);
    return matrix;
}

/* The column of a row's entry, which in a plain line may be outside it. */
PORTABLE int column_beside(int row, int offset, int n, bool is_periodic) {
    const int column = row + offset;
    return !is_periodic ? column : n == 1 ? 0 : column < 0 ? column + n : column >= n ? column - n : column;
}

typedef struct {
    scalar at[5];
} given_row;

PORTABLE given_row row_of_line(const line_matrix *matrix, int sides, bool is_periodic, int position) {
    const int n = matrix->n, row = row_at(position, n, is_periodic);
    given_row given;
    PORTABLE_UNROLL
    for (int i = 0; i <= 2 * sides; i++) {
        const bool exists = position < n && (is_periodic || (unsigned)(row + i - sides) < (unsigned)n);
        given.at[i] =
            exists ? matrix->diagonals[i][row * matrix->step] : scalar_of(position >= n && i == sides, 0);
    }
    return given;
}

/* The sum of the magnitudes of what elimination took from the pivot at a position, which was `below` it. */
PORTABLE real terms_of_line_pivot(line_factors factors, int width, int position, int below) {
    real terms = 0;
    int row = position + below;
    FOR_ALL (back, 1, smaller(2 * width, position) + 1) {
        const int j = position - back;
        if (row - j <= width)
            terms += magnitude(*factor_at(factors, lower_plane(row - j), j)) *
                     magnitude(*factor_at(factors, upper_plane(width, back), j)) /
                     magnitude(*factor_at(factors, pivot_plane(width), j));
        row = row == j + (int)real_part(*factor_at(factors, interchange_plane(width), j)) ? j : row;
    }
    return terms;
}

PORTABLE scalar unless_negligible(scalar value, bool is_periodic) {
    return is_periodic && magnitude(value) < NEGLIGIBLE ? scalar_of(0, 0) : value;
}

/* The rows that a step works on, from its column on. */
typedef struct {
    scalar at[WIDEST_LINE + 1][2 * WIDEST_LINE + 1];
    bool has_nonzero_sum; /* in any row so far. Without one, a constant vector solves A x = 0. */
} line_window;

/* Makes the row at a position the window's last. Returns the leading bits of its largest entry. */
PORTABLE int take_in_row(line_window *window, given_row given, int n, int sides, bool is_periodic,
                         int position) {
    const int width = line_width(sides, is_periodic), row = row_at(position, n, is_periodic);
    int bits = size_bits(given.at[sides]);
    scalar sum = scalar_of(0, 0);
    PORTABLE_UNROLL
    for (int i = 0; i < sides; i++) {
        bits = larger(bits, larger(size_bits(given.at[i]), size_bits(given.at[2 * sides - i])));
        sum = sum + (given.at[i] + given.at[2 * sides - i]);
    }
    window->has_nonzero_sum =
        window->has_nonzero_sum || (position < n && magnitude(sum + given.at[sides]) != 0);
    PORTABLE_UNROLL
    for (int j = 0; j <= 2 * width; j++)
        window->at[width][j] = scalar_of(0, 0);
    PORTABLE_UNROLL
    for (int i = 0; i <= 2 * sides; i++) {
        const int column = column_beside(row, i - sides, n, is_periodic);
        const int place =
            is_periodic && position >= n ? width : position_of_row(column, n, is_periodic) - position + width;
        const scalar value = given.at[i] * row_scale(bits);
        PORTABLE_UNROLL
        for (int j = 0; j <= 2 * width; j++)
            window->at[width][j] = j == place ? window->at[width][j] + value : window->at[width][j];
    }
    return bits;
}

/* Returns how far below the first row the pivot was. */
PORTABLE int bring_up_pivot(line_window *window, int width) {
    int below = 0;
    real largest = magnitude(window->at[0][0]);
    PORTABLE_UNROLL
    for (int i = 1; i <= width; i++)
        if (magnitude(window->at[i][0]) > largest)
            largest = magnitude(window->at[i][0]), below = i;
    PORTABLE_UNROLL
    for (int i = 1; i <= width; i++) {
        PORTABLE_UNROLL
        for (int j = 0; j <= 2 * width; j++) {
            const scalar first = window->at[0][j], other = window->at[i][j];
            window->at[0][j] = i == below ? other : first, window->at[i][j] = i == below ? first : other;
        }
    }
    return below;
}

/* Clears the first column, and moves the window on. Returns the most that a row has changed by. */
PORTABLE real eliminate_column(line_window *window, int width, bool is_periodic, line_factors factors,
                               int position) {
    const scalar inverse = divided(scalar_of(1, 0), window->at[0][0]);
    scalar upper[2 * WIDEST_LINE + 1];
    real size = 0, largest_multiplier = 0;
    PORTABLE_UNROLL
    for (int j = 1; j <= 2 * width; j++) {
        upper[j] = unless_negligible(window->at[0][j], is_periodic);
        size += magnitude(upper[j]);
        if (position >= 0)
            *factor_at(factors, upper_plane(width, j), position) = upper[j] * inverse;
    }
    PORTABLE_UNROLL
    for (int i = 1; i <= width; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it loses track of the width */
        const scalar multiplier = unless_negligible(window->at[i][0] * inverse, is_periodic);
        largest_multiplier =
            magnitude(multiplier) > largest_multiplier ? magnitude(multiplier) : largest_multiplier;
        if (position >= 0)
            *factor_at(factors, lower_plane(i), position) = multiplier;
        PORTABLE_UNROLL
        for (int j = 1; j <= 2 * width; j++)
            window->at[i - 1][j - 1] = window->at[i][j] + -(multiplier * upper[j]);
        window->at[i - 1][width + width] = scalar_of(0, 0);
    }
    if (position >= 0)
        *factor_at(factors, pivot_plane(width), position) = inverse;
    return has_finite_value(inverse) ? largest_multiplier * size : (real)NAN;
}

/* Returns info. Without interchanges, a positive one may only mean that they are needed. */
PORTABLE int factor_line(const line_matrix *matrix, int sides, bool is_periodic, int form,
                         line_factors factors) {
    const int n = matrix->n, width = line_width(sides, is_periodic), end = padded_length(n);
    /* Rows of the identity come before the line too, so that its first rows arrive as all others do. */
    line_window window;
    PORTABLE_UNROLL
    for (int i = 0; i < width; i++) {
        PORTABLE_UNROLL
        for (int j = 0; j <= 2 * width; j++)
            window.at[i][j] = scalar_of(i == j, 0);
    }
    window.has_nonzero_sum = false;
    given_row coming = row_of_line(matrix, sides, is_periodic, 0);
    FOR_ALL (position, -width, end) {
        const int bits = take_in_row(&window, coming, n, sides, is_periodic, position + width);
        coming = row_of_line(matrix, sides, is_periodic, position + width + 1);
        if (position + width < end)
            *factor_at(factors, SCALE_PLANE, position + width) = scalar_of(row_scale(bits), 0);
        const int below = form == WITH_INTERCHANGES ? bring_up_pivot(&window, width) : 0;
        if (position >= 0)
            *factor_at(factors, interchange_plane(width), position) = scalar_of((real)below, 0);
        const scalar pivot = window.at[0][0];
        const bool is_noise =
            size_bits(pivot) < BITS_OF_ONE - TINY_PIVOT_BITS &&
            is_rounding_noise(magnitude(pivot), terms_of_line_pivot(factors, width, position, below));
        const real change = eliminate_column(&window, width, is_periodic, factors, position);
        /* No scale can bring a subnormal row to 1, so its changes would pass for small. */
        const bool is_stable =
            form == WITH_INTERCHANGES ? !is_nan(change) : change <= MOST_CHANGE && bits >= OCTAVE;
        if (bits >= BITS_OF_INFINITY || is_noise || !is_stable)
            return row_at(larger(smaller(position, n - 1), 0), n, is_periodic) + 1;
    }
    return window.has_nonzero_sum ? 0 : n;
}

PORTABLE factor_label label_of_line(const line_problem *problem, const scalar *factors, int n) {
    return read_label(factors, label_for(sides_of(problem), problem->is_periodic, n, 1), WRONG_LINE_FACTORS);
}

/* Writes a line's info, and NaN over its x if that is not 0. */
PORTABLE void end_line(const line_problem *problem, int64_t line, int info) {
    if (problem->info)
        problem->info[line] = info;
    const int n = info ? extent_at(problem->n, line) : 0;
    FOR_ALL (i, 0, n)
        ((scalar *)block_start(
            problem->x.starts, line,
            sizeof(scalar)))[first_element_offset(problem->x.increment, n) + i * problem->x.increment] =
            scalar_of(NAN, NAN);
}

/* Tries the forms from `first_form` on, until one succeeds. */
PORTABLE factor_label factor_in_first_form(const line_matrix *matrix, int sides, bool is_periodic,
                                           int first_form, line_factors factors) {
    factor_label label = label_for(sides, is_periodic, matrix->n, 1);
    FOR_ALL (form, first_form, WITH_INTERCHANGES + 1) {
        label.form = form;
        label.info = factor_line(matrix, sides, is_periodic, form, factors);
        if (label.info == 0)
            break;
    }
    return label;
}

#endif
