#include "support/tridiagonals.h"

#include <tgmath.h>

typedef struct {
    scalar lower, diagonal, upper;
} matrix_row;

operand lines(layout form, int n, int increment, int64_t count) {
    return increment == INTERLEAVED ? interleaved_vectors(form, n, count)
                                    : vectors(form, n, increment, count);
}

systems make_systems(gtsv_case is, layout form, int inca, int incx, int64_t batch) {
    const systems s = {is,
                       lines(form, is.n, inca, batch),
                       lines(form, is.n, inca, batch),
                       lines(form, is.n, inca, batch),
                       lines(form, is.n, incx, batch),
                       {0}};
    for (int64_t block = 0; block < batch; block++)
        generate(&s, block, DOMINANT);
    return s;
}

systems begin_systems(gtsv_case is, layout form, int inca, int incx, int64_t batch) {
    begin_case("%s gtsv method %d, n %d, increments %d and %d, layout %d",
               is.is_periodic ? "periodic" : "plain", is.method, is.n, inca, incx, form);
    return make_systems(is, form, inca, incx, batch);
}

void share_matrix(systems *s, int incx, int64_t batch) {
    s->x = lines(s->x.form, s->is.n, incx, batch);
    fill_random(&s->x);
}

static void set_row(const systems *s, int64_t block, int i, matrix_row row) {
    given_block(&s->lower, block)[i] = s->is.is_periodic || i > 0 ? row.lower : NAN;
    given_block(&s->diagonal, block)[i] = row.diagonal;
    given_block(&s->upper, block)[i] = s->is.is_periodic || i + 1 < s->is.n ? row.upper : NAN;
    given_block(&s->x, block)[i] = random_scalar();
}

void generate_constant(const systems *s, int64_t block, scalar lower, scalar diagonal, scalar upper) {
    for (int i = 0; i < s->is.n; i++)
        set_row(s, block, i, (matrix_row){lower, diagonal, upper});
}

static real random_conductance(system_kind kind) {
    return kind == NEUMANN ? (real)(1 << random_below(&test_random, 11))
                           : (real)pow(100, 1 + random_real(&test_random));
}

/* A ring's two ends share one conductance. A line's ends are held at 0 in DIFFUSION, and otherwise insulated.
 */
static void generate_diffusion(const systems *s, int64_t block, system_kind kind) {
    const real at_ends = s->is.is_periodic || kind == DIFFUSION ? random_conductance(kind) : 0;
    real left = at_ends;
    for (int i = 0; i < s->is.n; i++) {
        const real right = i + 1 < s->is.n ? random_conductance(kind) : at_ends;
        set_row(s, block, i, (matrix_row){-left, (real)(kind == DIFFUSION) + left + right, -right});
        left = right;
    }
}

/* d^2 / (dl du) is real and between 2 and 4, so pivots keep passing close to 0. Just above 2, in even blocks,
 * the first step of cyclic reduction all but cancels the diagonal. */
static void generate_waves(const systems *s, int64_t block) {
    const double size = block % 2 ? 1.2 + random_real(&test_random) / 6 : 1 + 0x1p-12;
    generate_constant(s, block, 1, IS_COMPLEX ? make_scalar(size, size) : make_scalar(size * sqrt(2.0), 0),
                      IS_COMPLEX ? make_scalar(0, 1) : 1);
}

static scalar random_small_integer(void) {
    return (real)(random_below(&test_random, 5) - 2);
}

static matrix_row random_row(system_kind kind, int i, int n) {
    scalar (*const draw)(void) = kind == SMALL_INTEGERS ? random_small_integer : random_scalar;
    matrix_row row;
    row.lower = draw(), row.diagonal = draw(), row.upper = draw();
    if (kind == DOMINANT || kind == ZERO_COLUMN)
        row.diagonal += (real)((i % 3 ? 1 : -1) * (LEAST_DOMINANT_DIAGONAL + 1));
    if (kind != ZERO_DIAGONAL)
        return row;
    return i % 2       ? (matrix_row){3, 0, row.upper}
           : i + 1 < n ? (matrix_row){row.lower, 0, -3}
                       : (matrix_row){row.lower, 3, row.upper};
}

static void clear_column(const systems *s, int64_t block, int column) {
    const int n = s->is.n;
    given_block(&s->diagonal, block)[column] = 0;
    if (s->is.is_periodic || column > 0)
        given_block(&s->upper, block)[(column + n - 1) % n] = 0;
    if (s->is.is_periodic || column + 1 < n)
        given_block(&s->lower, block)[(column + 1) % n] = 0;
}

void generate(const systems *s, int64_t block, system_kind kind) {
    const int n = s->is.n;
    if (n == 0)
        return;
    if (kind == DIFFUSION || kind == NEUMANN || kind == ZERO_ROW_SUMS)
        generate_diffusion(s, block, kind);
    else if (kind == INDEFINITE)
        generate_waves(s, block);
    else if (kind == WEAKLY_DOMINANT)
        generate_constant(s, block, -1, 2, -1);
    else
        for (int i = 0; i < n; i++)
            set_row(s, block, i, random_row(kind, i, n));
    if (kind == WEAKLY_DOMINANT && s->is.is_periodic)
        given_block(&s->diagonal, block)[random_below(&test_random, n)] = 3;
    if (kind == ZERO_COLUMN)
        clear_column(s, block, n / 2);
}

void scale_system(const systems *s, int64_t block, real scale) {
    const operand *const parts[] = {&s->lower, &s->diagonal, &s->upper, &s->x};
    for (int part = 0; part < COUNT_OF(parts); part++)
        for (int i = 0; i < s->is.n; i++)
            given_block(parts[part], block)[i] *= scale;
}
