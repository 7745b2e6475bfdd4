/* Batches of tridiagonal test systems, plain or periodic, drawn from test_random. */
#ifndef TESTING_TRIDIAGONALS_H
#define TESTING_TRIDIAGONALS_H

#include "support/generators.h"

typedef struct {
    shoal_gtsv_method method;
    bool is_periodic;
    int n;
    int turn; /* a counter by which to vary layouts, where trying all of them would be slow */
} gtsv_case;

/* Diagonals with one block are shared by the batch. */
typedef struct {
    gtsv_case is;
    operand lower, diagonal, upper, x;
    integers info;
} systems;

typedef enum {
    DOMINANT,        /* by rows and by columns, and well-conditioned */
    DIFFUSION,       /* an implicit step whose coefficients span 1e4 */
    WEAKLY_DOMINANT, /* (-1, 2, -1), with one heavier row in a ring */
    GENERAL,
    ZERO_DIAGONAL, /* well-conditioned: the rows are strongly coupled in pairs */
    INDEFINITE,    /* waves; complex ones are dominant by |re| + |im|, but not by modulus */
    /* The rest are singular, or may be. */
    SMALL_INTEGERS,
    NEUMANN,       /* diffusion without a mass term, whose plain elimination is exact */
    ZERO_ROW_SUMS, /* singular, but rounding hides that from elimination */
    ZERO_COLUMN
} system_kind;

/* The least modulus on the diagonal of a DOMINANT system. */
enum { LEAST_DOMINANT_DIAGONAL = IS_COMPLEX ? 4 : 2 };

/* An increment that stands for interleaved storage. */
enum { INTERLEAVED = 0 };

operand lines(layout form, int n, int increment, int64_t count);

/* DOMINANT systems. begin_systems also begins a case. */
systems make_systems(gtsv_case is, layout form, int inca, int incx, int64_t batch);
systems begin_systems(gtsv_case is, layout form, int inca, int incx, int64_t batch);

/* Gives the one matrix of `s` a batch of random right-hand sides. */
void share_matrix(systems *s, int incx, int64_t batch);

/* These fill one system and its right-hand side. A plain system's corners, which must be ignored, are NaN. */
void generate(const systems *s, int64_t block, system_kind kind);
void generate_constant(const systems *s, int64_t block, scalar lower, scalar diagonal, scalar upper);

void scale_system(const systems *s, int64_t block, real scale);

#endif
