/* Test matrices for the band and line solvers, drawn from test_random, and the checks of their solutions. */
#ifndef TESTING_LINE_SYSTEMS_H
#define TESTING_LINE_SYSTEMS_H

#include "reference/line_ratios.h"
#include "support/tridiagonals.h"

typedef enum {
    LINE_DOMINANT,
    LINE_TURNED,  /* the same with the rows of each block in another order, so it needs pivoting within blocks
                   */
    LINE_CROSSED, /* well-conditioned, with pairs of rows of blocks that need each other's pivots */
    /* From here on they may be ill-conditioned. */
    LINE_STIFF,   /* an implicit step of strong diffusion or hyperdiffusion, which is not dominant */
    LINE_UNITS,   /* dominant, with unknowns in units that differ by a thousand */
    LINE_GENERAL, /* random, and so perhaps singular to rounding */
    LINE_ZERO_COLUMN,
    LINE_KIND_COUNT
} line_kind;

/* Entries that must be ignored become NaN. */
void generate_line(const line_system *line, line_kind kind);

/* A regular system stays regular. */
void scale_line_rows(const line_system *line, row_scaling how, scalar *b);

/* `info` may be NULL. A regular system must be solved, and a well-conditioned one as LAPACK solves it. */
void expect_line_solved(const line_system *line, line_kind kind, const scalar *b, const scalar *x,
                        const int *info, int number);

/* Of the same kinds, as far as a band can be. What must not be read becomes NaN. */
void generate_band(const band_system *band, line_kind kind);
void scale_band_rows(const band_system *band, row_scaling how, int nrhs, scalar *b);

/* Requires the bits of the entries that lie outside the matrix. */
void expect_corners_kept(const band_system *band, const scalar *factors, int number);

#endif
