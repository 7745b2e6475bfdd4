/* Vectors here run down a column, with complex entries as they lie in memory. */
#include "host/kernels.h"

#include "host/column.h"
#include "host/lanes.h"
#include "host/tiles.h"

enum {
    STRIP = SHORT_TRIANGLE, /* the columns that a matrix-vector product reads side by side */
    DOT_COLUMNS = 4,
    SUBSTITUTED_ROWS = 8 / PARTS
};

/* dots[j] = x^H columns[j], or x^T columns[j]. The partial vector comes first: a factorisation shortens its
 * columns from the top, so the whole ones then stay where they were. */
TILE_CODE void dot_tile(int width, scalar dots[DOT_COLUMNS], const scalar *x, bool conjugates_x,
                        scalar *const *columns, int length, intptr_t ahead) {
    vector sums[DOT_COLUMNS][PARTS];
    const int odd = (length - 1) % PER_VECTOR + 1;
    const vector_part first = first_entries(odd);
    const vector head = load_part(x, first);
    UNROLLED
    for (int j = 0; j < width; j++) {
        const vector entries = load_part(columns[j], first);
        if (ahead)
            prefetch(columns[j], ahead);
        sums[j][PARTS - 1] = entries * parts_swapped(head);
        sums[j][0] = entries * head;
    }
    for (int i = odd; i < length; i += PER_VECTOR) {
        const vector factors = load_vector(x + i);
        UNROLLED
        for (int j = 0; j < width; j++) {
            const vector entries = load_vector(columns[j] + i);
            if (ahead)
                prefetch(columns[j] + i, ahead);
            sums[j][0] += entries * factors;
            if (IS_COMPLEX)
                sums[j][PARTS - 1] += entries * parts_swapped(factors);
        }
    }
    vector parts[DOT_COLUMNS * PARTS];
    UNROLLED
    for (int j = 0; j < DOT_COLUMNS; j++) {
        const vector *own = sums[smaller(j, width - 1)];
        parts[j * PARTS + PARTS - 1] = conjugates_x ? -conjugates(own[PARTS - 1]) : own[PARTS - 1];
        parts[(ptrdiff_t)j * PARTS] = conjugates_x ? own[0] : conjugates(own[0]);
    }
    UNROLLED
    for (int i = 0; i < width * PARTS; i += 4)
        store_four_sums(dots + i / PARTS, parts[i], parts[i + 1], parts[i + 2], parts[i + 3]);
}

/* y = alpha A x + beta y for the rows x terms entries from `first` on of an A with contiguous rows. */
static void multiply_by_dots(scalar alpha, const matrix_view *a, scalar *first, int rows, int terms,
                             const scalar *x, scalar beta, scalar *y, intptr_t ahead) {
    for (int done = 0; done < rows; done += DOT_COLUMNS) {
        const int count = smaller(DOT_COLUMNS, rows - done);
        scalar *starts[DOT_COLUMNS], dots[DOT_COLUMNS];
        UNROLLED
        for (int i = 0; i < DOT_COLUMNS; i++)
            starts[i] = first + (done + smaller(i, count - 1)) * a->row_step;
        dot_tile(DOT_COLUMNS, dots, x, a->conjugated, starts, terms, ahead);
        UNROLLED
        for (int i = 0; i < DOT_COLUMNS; i++) {
            if (i == count)
                break;
            const scalar term = plain_product(alpha, conjugate_if(a->conjugated, dots[i]));
            y[done + i] = beta == 0 ? term : term + plain_product(beta, y[done + i]);
        }
    }
}

TILE_CODE vector plus_strip(vector sum, const matrix_view *a, const scalar *from, int width,
                            const scalar *factors, const vector_part *part, intptr_t ahead) {
    UNROLLED
    for (int j = 0; j < STRIP; j++, from += a->column_step) {
        if (j == width)
            break;
        prefetch(from, ahead);
        /* A partial load waits even for a line of which it uses nothing. */
        if (part)
            prefetch(from, ahead + VECTOR_BYTES - 1);
        const vector entries = part ? load_part(from, *part) : load_vector(from);
        sum += scaled(a->conjugated ? conjugates(entries) : entries, factors[j]);
    }
    return sum;
}

/* y = A factors + beta y for the rows x width entries from `first` on of an A with contiguous columns. */
TILE_CODE void add_strip(const matrix_view *matrix, const scalar *first, int rows, int width,
                         const scalar *factors, scalar beta, scalar *y, intptr_t ahead) {
    const matrix_view a = {.column_step = matrix->column_step,
                           .conjugated = IS_COMPLEX && matrix->conjugated};
    int i = 0;
    for (; i + PER_VECTOR <= rows; i += PER_VECTOR) {
        const vector old = beta == 0   ? broadcast(0)
                           : beta == 1 ? load_vector(y + i)
                                       : scaled(load_vector(y + i), beta);
        store_vector(y + i, plus_strip(old, &a, first + i, width, factors, NULL, ahead));
    }
    if (i < rows) {
        const vector_part part = first_entries(rows - i);
        const vector old = beta == 0   ? broadcast(0)
                           : beta == 1 ? load_part(y + i, part)
                                       : scaled(load_part(y + i, part), beta);
        store_part(y + i, part, plus_strip(old, &a, first + i, width, factors, &part, ahead));
    }
}

/* Within a large block, it is the next strip that is worth prefetching. */
static intptr_t distance_to_next_strip(const matrix_view *a) {
    return (a->row_step == 1 ? a->column_step : a->row_step) * STRIP * (intptr_t)sizeof(scalar);
}

static void multiply_vector(scalar alpha, const matrix_view *a, const scalar *x, scalar beta, scalar *y,
                            intptr_t ahead) {
    /* If y fits in registers, whole columns can be read in order. */
    if (a->row_step == 1 && !(IS_COMPLEX && a->conjugated) && a->rows > TILE_ROWS && a->rows <= MOST_ROWS &&
        a->columns > STRIP) {
        LEVELED(multiply_panel)
        (&(const panel_product){
            a->rows, 1, a->columns, alpha, beta, a->data, x, y, a->column_step, 1, 0, 0, false, {0}});
        return;
    }
    if (!ahead && a->columns > STRIP)
        ahead = distance_to_next_strip(a);
    if (a->row_step != 1) {
        multiply_by_dots(alpha, a, a->data, a->rows, a->columns, x, beta, y, ahead);
        return;
    }
    for (int first = 0; first < a->columns; first += STRIP) {
        const int width = smaller(STRIP, a->columns - first);
        scalar factors[STRIP];
        UNROLLED
        for (int j = 0; j < STRIP; j++)
            factors[j] = plain_product(alpha, x[first + smaller(j, width - 1)]);
        add_strip(a, entry(*a, 0, first), a->rows, width, factors, first == 0 ? beta : 1, y, ahead);
    }
}

/* A complex division is a slow call, which the real diagonals of Cholesky and QR factors can do without. */
static inline scalar over_diagonal(scalar value, scalar diagonal) {
    return imaginary_part(diagonal) == 0 ? value / real_part(diagonal) : value / diagonal;
}

/* Solves a lower triangle in registers, and leaves the negated solution in `factors` too. */
TILE_CODE void substitute_short(matrix_view lower, shoal_diag diag, vector_view x,
                                scalar factors[SHORT_TRIANGLE]) {
    UNROLLED
    for (int i = 0; i < SHORT_TRIANGLE; i++)
        factors[i] = 0;
    UNROLLED
    for (int i = 0; i < SHORT_TRIANGLE; i++) {
        if (i == lower.rows)
            break;
        scalar rest = *element(x, i);
        UNROLLED
        for (int j = 0; j < i; j++)
            rest += plain_product(value_at(lower, i, j), factors[j]);
        if (diag != SHOAL_UNIT)
            rest = over_diagonal(rest, value_at(lower, i, i));
        *element(x, i) = rest;
        factors[i] = -rest;
    }
}

/* A short triangle at a time. The product beside it runs along the direction in which A is stored. */
static void substitute_vector(const matrix_view *a, bool forwards, shoal_diag diag, scalar *x,
                              intptr_t ahead) {
    const int n = a->rows, sign = forwards ? 1 : -1;
    const bool by_columns = a->row_step == 1;
    /* Its columns come in the order in which they are solved. */
    const matrix_view strips = {.column_step = sign * a->column_step, .conjugated = a->conjugated};
    if (!ahead && n > STRIP)
        ahead = sign * distance_to_next_strip(a);
    for (int done = 0; done < n; done += SHORT_TRIANGLE) {
        const int order = smaller(SHORT_TRIANGLE, n - done), left = n - done - order,
                  start = forwards ? done : n - 1 - done;
        const int top = forwards ? done : left, solved = forwards ? 0 : n - done,
                  unsolved = forwards ? done + order : 0;
        /* The lines that the product does not ask for: those of the triangle, and the last beside it. */
        const int64_t across = by_columns ? a->column_step : a->row_step;
        const scalar *line = a->data + top * across;
        for (int i = 0; ahead && i < order; i++, line += across) {
            prefetch(line + top, ahead);
            prefetch(line + top + order - 1, ahead);
            if (forwards == by_columns)
                prefetch(line + n - 1, ahead);
        }
        if (!by_columns && done > 0)
            multiply_by_dots(-1, a, entry(*a, top, solved), order, done, x + solved, 1, x + top, ahead);
        scalar factors[SHORT_TRIANGLE];
        substitute_short((matrix_view){entry(*a, start, start), order, order, sign * a->row_step,
                                       strips.column_step, a->conjugated},
                         diag, (vector_view){x + start, sign}, factors);
        if (by_columns && left > 0)
            add_strip(&strips, entry(*a, unsolved, start), left, STRIP, factors, 1, x + unsolved, ahead);
    }
}

/* Rows beyond the last repeat it, and are not stored. A product is summed negated, so that it subtracts its
 * terms as a solve does. */
TILE_CODE void triangle_tile(bool solves, matrix_view a, shoal_diag diag, lanes *x, ptrdiff_t x_step,
                             int first) {
    const int count = smaller(SUBSTITUTED_ROWS, a.rows - first);
    const scalar *rows[SUBSTITUTED_ROWS];
    lanes rest[SUBSTITUTED_ROWS];
    UNROLLED
    for (int i = 0; i < SUBSTITUTED_ROWS; i++) {
        rows[i] = entry(a, first + smaller(i, count - 1), 0);
        const int row = first + smaller(i, count - 1);
        rest[i] = x[row * x_step];
        if (!solves)
            rest[i] = negated(
                diag == SHOAL_UNIT ? rest[i] : times(rest[i], in_every_lane(rows[i][row * a.column_step])));
    }
    for (int l = 0; l < first; l++) {
        UNROLLED
        for (int i = 0; i < SUBSTITUTED_ROWS; i++)
            rest[i] = minus_product(rest[i], in_every_lane(rows[i][l * a.column_step]), x[l * x_step]);
    }
    lanes terms[SUBSTITUTED_ROWS];
    UNROLLED
    for (int i = 0; i < SUBSTITUTED_ROWS; i++) {
        if (i == count)
            break;
        UNROLLED
        for (int l = 0; l < i; l++)
            rest[i] = minus_product(rest[i], in_every_lane(rows[i][(first + l) * a.column_step]), terms[l]);
        if (solves && diag != SHOAL_UNIT)
            rest[i] = quotient(rest[i], in_every_lane(rows[i][(first + i) * a.column_step]));
        terms[i] = solves ? rest[i] : x[(first + i) * x_step];
        x[(first + i) * x_step] = solves ? rest[i] : negated(rest[i]);
    }
}

/* A lane for each right-hand side. A conjugated triangle conjugates those instead, on the way in and out. */
TILE_CODE void apply_triangle(bool solves, const matrix_view *a, shoal_diag diag, const matrix_view *x) {
    const bool is_reversed = x->row_step < 0;
    const matrix_view stored = is_reversed ? rows_reversed(*x) : *x;
    lanes entries[SMALL_TRIANGLE];
    const lane_view column = {entries, x->rows, 1, 1, 0};
    lane_homes homes;
    homes.row_step = stored.row_step;
    for (int j = 0; j < x->columns; j += LANES) {
        for (int lane = 0; lane < LANES; lane++)
            homes.at[lane] = entry(stored, 0, smaller(j + lane, x->columns - 1));
        LEVELED(gather_run)(entries, &homes, 0, x->rows);
        if (a->conjugated)
            conjugate_lanes(column);
        /* A product needs the earlier rows as they were, so it starts from the last. */
        const int last = (x->rows - 1) / SUBSTITUTED_ROWS * SUBSTITUTED_ROWS;
        for (int done = 0; done <= last; done += SUBSTITUTED_ROWS)
            triangle_tile(solves, *a, diag, is_reversed ? &entries[x->rows - 1] : entries,
                          is_reversed ? -1 : 1, solves ? done : last - done);
        if (a->conjugated)
            conjugate_lanes(column);
        LEVELED(scatter_run)(entries, &homes, 0, x->rows);
    }
}

static void substitute_matrix(const matrix_view *a, shoal_diag diag, const matrix_view *x) {
    apply_triangle(true, a, diag, x);
}

static void multiply_triangle(const matrix_view *a, shoal_diag diag, const matrix_view *x) {
    apply_triangle(false, a, diag, x);
}

TILE_CODE void reflect_tile(int width, const scalar *tail, int length, scalar tau, scalar *c, int64_t ldc) {
    scalar *below[DOT_COLUMNS] = {NULL}, weights[DOT_COLUMNS];
    UNROLLED
    for (int j = 0; j < width; j++)
        below[j] = c + j * ldc + 1;
    dot_tile(width, weights, tail, true, below, length, 0);
    const int odd = (length - 1) % PER_VECTOR + 1;
    const vector_part first = first_entries(odd);
    vector heads[DOT_COLUMNS];
    UNROLLED
    for (int j = 0; j < width; j++) {
        weights[j] = plain_product(tau, c[j * ldc] + weights[j]);
        c[j * ldc] -= weights[j];
        heads[j] = load_part(below[j], first) - scaled(load_part(tail, first), weights[j]);
    }
    for (int i = odd; i < length; i += PER_VECTOR) {
        const vector entries = load_vector(tail + i);
        UNROLLED
        for (int j = 0; j < width; j++)
            store_vector(below[j] + i, load_vector(below[j] + i) - scaled(entries, weights[j]));
    }
    UNROLLED
    for (int j = 0; j < width; j++)
        store_part(below[j], first, heads[j]);
}

static void reflect(const scalar *v, scalar tau, const matrix_view *c) {
    const matrix_view to = *c;
    int j = 0;
    for (; to.rows == 1 && j < to.columns; j++)
        *entry(to, 0, j) -= tau * *entry(to, 0, j);
    for (; j + DOT_COLUMNS <= to.columns; j += DOT_COLUMNS)
        reflect_tile(DOT_COLUMNS, v + 1, to.rows - 1, tau, entry(to, 0, j), to.column_step);
    for (; j < to.columns; j++)
        reflect_tile(1, v + 1, to.rows - 1, tau, entry(to, 0, j), to.column_step);
}

/* The vector that starts at entry i, with zeros beyond the end. */
static inline vector load_within(const scalar *x, int i, int count) {
    return count - i >= PER_VECTOR ? load_vector(x + i) : load_part(x + i, first_entries(count - i));
}

typedef struct {
    vector sizes;
    integers places;
} candidates;

static inline candidates better_of(candidates kept, vector sizes, integers places) {
    const integers wins = (sizes > kept.sizes) | ((sizes == kept.sizes) & (places < kept.places));
    return (candidates){either(wins, sizes, kept.sizes), either_integer(wins, places, kept.places)};
}

#define BETTER_ACROSS(best, distance)                                                                        \
    better_of(best, SHUFFLE((best).sizes, (best).sizes, LANE_ACROSS, distance),                              \
              SHUFFLE((best).places, (best).places, LANE_ACROSS, distance))

static int first_largest(const scalar *x, int count) {
    candidates best = {broadcast(0), broadcast_integer(0)};
    for (int i = 0; i < count; i += PER_VECTOR) {
        const vector parts = absolute(load_within(x, i, count)),
                     sizes = IS_COMPLEX ? parts + parts_swapped(parts) : parts;
        const integers wins = sizes > best.sizes;
        best = (candidates){either(wins, sizes, best.sizes),
                            either_integer(wins, lane_numbers() / PARTS + i, best.places)};
    }
    best = LANES > 8 ? BETTER_ACROSS(best, 8) : best;
    best = LANES > 4 ? BETTER_ACROSS(best, 4) : best;
    best = LANES > 2 ? BETTER_ACROSS(best, 2) : best;
    return (int)BETTER_ACROSS(best, 1).places[0];
}

/* Stretches are added in double, which keeps long single-precision columns accurate. */
static real sum_of_squares(const scalar *x, int count) {
    enum { STRETCH = 32 * PER_VECTOR };
    double total = 0;
    for (; count > 0; count -= STRETCH) {
        vector sums = broadcast(0);
        for (int i = 0; i < smaller(count, STRETCH); i += PER_VECTOR) {
            const vector entries = load_within(x, i, count);
            sums += entries * entries;
        }
        total += sum_of_lanes(sums);
        x += smaller(count, STRETCH);
    }
    return (real)total;
}

static void scale(scalar *x, int count, scalar factor) {
    for (; count >= PER_VECTOR; count -= PER_VECTOR, x += PER_VECTOR)
        store_vector(x, scaled(load_vector(x), factor));
    if (count > 0)
        store_part(x, first_entries(count), scaled(load_part(x, first_entries(count)), factor));
}

const host_kernels LEVELED(kernels) = {LEVELED(multiply_by_tiles),
                                       multiply_vector,
                                       substitute_vector,
                                       substitute_matrix,
                                       multiply_triangle,
                                       reflect,
                                       first_largest,
                                       sum_of_squares,
                                       scale};
