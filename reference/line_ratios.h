/* The oracle and the residual ratios of band matrices and of lines. Operands are packed. */
#ifndef REFERENCE_LINE_RATIOS_H
#define REFERENCE_LINE_RATIOS_H

#include "reference/scalar.h"

#include <shoal/types.h>

#include <stdbool.h>

#define ratios_of_line PER_PRECISION(ratios_of_line)
#define oracle_line PER_PRECISION(oracle_line)
#define ratios_of_band PER_PRECISION(ratios_of_band)
#define band_lu_ratio PER_PRECISION(band_lu_ratio)

/* LAPACK's ratio |b - A x| / (eps |A| |x|) in the 1-norm, and the same with each row divided by its largest
 * entry. */
typedef struct {
    double plain, equilibrated;
} solve_ratios;

/* A line of b x b blocks, with `sides` diagonals of them on each side of the main one. They start from the
 * lowest. */
typedef struct {
    int rows, b, sides;
    bool is_periodic;
    scalar *diagonals[5];
} line_system;

/* The row of blocks to which one couples on a diagonal, or -1 for a block that is ignored. */
static inline int coupled_to(const line_system *line, int diagonal, int row) {
    const int other = row + diagonal - line->sides;
    return line->is_periodic                  ? (other + 2 * line->rows) % line->rows
           : other >= 0 && other < line->rows ? other
                                              : -1;
}

static inline scalar *line_entry(const line_system *line, int diagonal, int row, int i, int j) {
    return line->diagonals[diagonal] + packed_count(line->b * line->b, row) + packed_index(line->b, i, j);
}

/* Entries that coincide in a short ring count apart in the norm. */
solve_ratios ratios_of_line(const line_system *line, const scalar *b, const scalar *x);

/* LAPACK's gbsv, on equilibrated rows in an order that makes a band. Returns its info. */
int oracle_line(const line_system *line, scalar *x);

/* In LAPACK's storage for LU, with no more rows than it needs. */
typedef struct {
    int m, n, kl, ku;
    scalar *ab;
} band_system;

static inline int band_height(int kl, int ku) {
    return 2 * kl + ku + 1;
}

static inline scalar *entry_of_band(const band_system *band, int i, int j) {
    return band->ab + packed_index(band_height(band->kl, band->ku), band->kl + band->ku + i - j, j);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): i and j are declared */
#define FOR_BAND_ENTRIES(band, i, j)                                                                         \
    for (int j = 0; j < (band)->n; j++)                                                                      \
        for (int i = longer_side(j - (band)->ku, 0); i < shorter_side(j + (band)->kl + 1, (band)->m); i++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The worst over the columns. */
solve_ratios ratios_of_band(shoal_trans trans, const band_system *band, int nrhs, const scalar *b,
                            const scalar *x);

/* |P L U - A| / (n eps |A|). It is infinite for a pivot out of range, or a multiplier that partial pivoting
 * cannot give. */
double band_lu_ratio(const band_system *band, scalar *factors, const int *pivots);

#endif
