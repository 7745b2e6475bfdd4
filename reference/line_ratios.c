#include "reference/line_ratios.h"

#include "reference/norms.h"
#include "reference/workspace.h"

#include <lapacke.h>

#if IS_COMPLEX
typedef long double _Complex wide_scalar;
#else
typedef long double wide_scalar;
#endif

typedef struct {
    int row, column;
    scalar value;
} matrix_entry;

/* A square matrix, of whatever storage. */
typedef struct {
    int n;
    size_t count;
    matrix_entry *entries;
    wide *row_sizes;
} entry_list;

static entry_list empty_list(int n, int most_in_row) {
    return (entry_list){n, 0, zeros_or_exit(packed_count(n, most_in_row), sizeof(matrix_entry)),
                        zeros_or_exit((size_t)n, sizeof(wide))};
}

static void add_entry(entry_list *list, int row, int column, scalar value) {
    list->entries[list->count++] = (matrix_entry){row, column, value};
    list->row_sizes[row] = worse(list->row_sizes[row], modulus(value));
}

static void free_list(const entry_list *list) {
    free(list->entries), free(list->row_sizes);
}

static double ratio_of_list(const entry_list *list, const scalar *b, const scalar *x, bool equilibrates) {
    wide_scalar *products = zeros_or_exit((size_t)list->n, sizeof *products);
    wide *column_sums = zeros_or_exit((size_t)list->n, sizeof *column_sums), residual = 0, norm = 0;
    for (const matrix_entry *entry = list->entries; entry < list->entries + list->count; entry++) {
        products[entry->row] += (wide_scalar)entry->value * x[entry->column];
        column_sums[entry->column] +=
            modulus(entry->value) / (equilibrates ? list->row_sizes[entry->row] : 1);
    }
    for (int i = 0; i < list->n; i++) {
        residual += fabs(b[i] - products[i]) / (equilibrates ? list->row_sizes[i] : 1);
        norm = worse(norm, column_sums[i]);
    }
    free(products), free(column_sums);
    return quotient(residual, ROUNDOFF * norm * one_norm(list->n, 1, x, false));
}

/* Frees the list. */
static solve_ratios ratios_of_list(const entry_list *list, int nrhs, const scalar *b, const scalar *x) {
    solve_ratios worst = {0, 0};
    for (size_t start = 0; start < packed_count(list->n, nrhs); start += (size_t)list->n) {
        worst.plain = fmax(worst.plain, ratio_of_list(list, b + start, x + start, false));
        worst.equilibrated = fmax(worst.equilibrated, ratio_of_list(list, b + start, x + start, true));
    }
    free_list(list);
    return worst;
}

static entry_list entries_of_line(const line_system *line) {
    const int b = line->b;
    entry_list list = empty_list(line->rows * b, (2 * line->sides + 1) * b);
    for (int diagonal = 0; diagonal <= 2 * line->sides; diagonal++)
        for (int row = 0; row < line->rows; row++)
            for (int at = 0, other = coupled_to(line, diagonal, row); other >= 0 && at < b * b; at++)
                add_entry(&list, row * b + at % b, other * b + at / b,
                          *line_entry(line, diagonal, row, at % b, at / b));
    return list;
}

solve_ratios ratios_of_line(const line_system *line, const scalar *b, const scalar *x) {
    const entry_list list = entries_of_line(line);
    return ratios_of_list(&list, 1, b, x);
}

/* A ring's rows of blocks go in the order 0, rows - 1, 1, rows - 2, ... */
static int place_of(const line_system *line, int unknown) {
    const int row = unknown / line->b;
    return line->is_periodic ? shorter_side(2 * row, 2 * (line->rows - row) - 1) * line->b + unknown % line->b
                             : unknown;
}

int oracle_line(const line_system *line, scalar *x) {
    const entry_list list = entries_of_line(line);
    const int n = list.n, side = ((line->is_periodic ? 2 : 1) * line->sides + 1) * line->b - 1;
    if (n == 0)
        return free_list(&list), 0;
    const band_system band = {n, n, side, side,
                              zeros_or_exit(packed_count(band_height(side, side), n), sizeof(scalar))};
    scalar *b = zeros_or_exit((size_t)n, sizeof *b);
    int *pivots = zeros_or_exit((size_t)n, sizeof *pivots);
    for (int i = 0; i < n; i++) {
        list.row_sizes[i] = list.row_sizes[i] > 0 ? ldexp((wide)1, ilogb(list.row_sizes[i])) : 1;
        b[place_of(line, i)] = (scalar)(x[i] / list.row_sizes[i]);
    }
    for (const matrix_entry *entry = list.entries; entry < list.entries + list.count; entry++)
        *entry_of_band(&band, place_of(line, entry->row), place_of(line, entry->column)) +=
            (scalar)(entry->value / list.row_sizes[entry->row]);
    const int info =
        LAPACKE(gbsv)(LAPACK_COL_MAJOR, n, side, side, 1, band.ab, band_height(side, side), pivots, b, n);
    for (int i = 0; i < n; i++)
        x[i] = b[place_of(line, i)];
    free_list(&list), free(band.ab), free(b), free(pivots);
    return info;
}

solve_ratios ratios_of_band(shoal_trans trans, const band_system *band, int nrhs, const scalar *b,
                            const scalar *x) {
    entry_list list = empty_list(band->n, shorter_side(band->kl + band->ku + 1, band->n));
    FOR_BAND_ENTRIES (band, i, j) {
        const scalar value = *entry_of_band(band, i, j);
        if (trans == SHOAL_NO_TRANS)
            add_entry(&list, i, j, value);
        else
            add_entry(&list, j, i, trans == SHOAL_TRANS ? value : make_scalar(creal(value), -cimag(value)));
    }
    return ratios_of_list(&list, nrhs, b, x);
}

static bool has_sound_steps(const band_system *lu, const int *pivots) {
    for (int k = 0; k < shorter_side(lu->m, lu->n); k++) {
        const int end = shorter_side(k + lu->kl + 1, lu->m);
        if (pivots[k] <= k || pivots[k] > end)
            return false;
        /* Complex pivots are chosen by |re| + |im|. */
        for (int i = k + 1; i < end; i++)
            if (!(modulus(*entry_of_band(lu, i, k)) <= (IS_COMPLEX ? 1.4143L : 1.0001L)))
                return false;
    }
    return true;
}

double band_lu_ratio(const band_system *band, scalar *factors, const int *pivots) {
    const int m = band->m, kl = band->kl, reach = kl + band->ku;
    const band_system lu = {m, band->n, kl, band->ku, factors};
    if (!has_sound_steps(&lu, pivots))
        return INFINITY;
    wide_scalar *column = zeros_or_exit((size_t)m, sizeof *column);
    wide error = 0, norm = 0;
    for (int j = 0; j < band->n; j++) {
        const int first = longer_side(j - reach, 0), end = shorter_side(j + kl + 1, m);
        for (int i = first; i < end; i++)
            column[i] = i <= j ? *entry_of_band(&lu, i, j) : 0;
        for (int k = shorter_side(j, m - 1); k >= first; k--) {
            const wide_scalar upper = column[k];
            for (int i = k + 1; i < shorter_side(k + kl + 1, m); i++)
                column[i] += upper * *entry_of_band(&lu, i, k);
            column[k] = column[pivots[k] - 1], column[pivots[k] - 1] = upper;
        }
        wide difference = 0, size = 0;
        for (int i = first; i < end; i++) {
            const scalar given = j - i <= band->ku ? *entry_of_band(band, i, j) : 0;
            difference += fabs(column[i] - given), size += modulus(given);
        }
        error = worse(error, difference), norm = worse(norm, size);
    }
    free(column);
    return quotient(error, (wide)ROUNDOFF * band->n * norm);
}
