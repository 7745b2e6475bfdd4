/* Vectors here run down a column, with complex entries as they lie in memory. */
#include "core/host_kernels.h"

#include "core/host_column.h"
#include "core/host_lanes.h"

enum {
    /* A tile of C takes three quarters of the registers. A complex entry needs two sums. */
    TILE_VECTORS = 3,
    TILE_ROWS = TILE_VECTORS * PER_VECTOR,
    TILE_COLUMNS = (VECTOR_BYTES == 64 ? 8 : 4) / PARTS,
    PANEL_DEPTH = 128,
    STREAMS = 8, /* the columns of a long matrix that are read side by side */
    FIRST_CACHE_BYTES = 32 << 10,
    DOT_COLUMNS = 4,
    SUBSTITUTED_ROWS = 8 / PARTS
};

/* Up to TILE_ROWS rows of A, and what they meet. */
typedef struct {
    const scalar *a;
    int64_t a_vector_step, a_term_step;
    int terms, last_count; /* the entries in the last vector */
    matrix_view b;
    scalar alpha, beta, *c;
    int64_t ldc;
} panel_product;

/* Columns beyond B's last repeat it, and are not stored. */
TILE_CODE void multiply_tile(int vectors, int columns, const panel_product *p, int first_column) {
    const int stored = smaller(columns, p->b.columns - first_column);
    const vector_part last = first_entries(p->last_count);
    const real *b[TILE_COLUMNS];
    vector sums[TILE_COLUMNS][TILE_VECTORS][PARTS];
    UNROLLED
    for (int j = 0; j < columns; j++) {
        b[j] = (const real *)entry(p->b, 0, first_column + smaller(j, stored - 1));
        UNROLLED
        for (int v = 0; v < vectors; v++)
            sums[j][v][0] = broadcast(0), sums[j][v][PARTS - 1] = broadcast(0);
    }
    const scalar *a = p->a;
    int64_t b_offset = 0;
    for (int l = p->terms; l > 0; l--, a += p->a_term_step, b_offset += p->b.row_step * PARTS) {
        vector column[TILE_VECTORS];
        UNROLLED
        for (int v = 0; v < vectors; v++)
            column[v] = v < vectors - 1 ? load_vector(a + v * p->a_vector_step)
                                        : load_part(a + v * p->a_vector_step, last);
        UNROLLED
        for (int j = 0; j < columns * PARTS; j++) {
            const vector factor = broadcast(b[j / PARTS][b_offset + j % PARTS]);
            UNROLLED
            for (int v = 0; v < vectors; v++)
                sums[j / PARTS][v][j % PARTS] += column[v] * factor;
        }
    }
    const scalar alpha = p->alpha, beta = p->beta;
    const bool is_conjugated = p->b.conjugated;
    const int64_t ldc = p->ldc;
    scalar *c = p->c + first_column * ldc;
    /* All loads come first: one that overlaps the unused end of a partial store would wait for it. */
    UNROLLED
    for (int j = 0; j < columns; j++) {
        UNROLLED
        for (int v = 0; v < vectors; v++) {
            const vector turned = times_i(sums[j][v][PARTS - 1]);
            sums[j][v][0] = scaled(IS_COMPLEX ? sums[j][v][0] + (is_conjugated ? -turned : turned) : sums[j][v][0], alpha);
        }
        if (beta == 0 || j >= stored)
            continue;
        UNROLLED
        for (int v = 0; v < vectors; v++) {
            const scalar *at = c + j * ldc + (int64_t)v * PER_VECTOR;
            sums[j][v][0] += scaled(v < vectors - 1 ? load_vector(at) : load_part(at, last), beta);
        }
    }
    UNROLLED
    for (int j = 0; j < columns; j++) {
        if (j >= stored)
            break;
        UNROLLED
        for (int v = 0; v < vectors - 1; v++)
            store_vector(c + j * ldc + (int64_t)v * PER_VECTOR, sums[j][v][0]);
        store_part(c + j * ldc + (int64_t)(vectors - 1) * PER_VECTOR, last, sums[j][vectors - 1][0]);
    }
}

TILE_CODE void multiply_panel(int vectors, const panel_product *p) {
    int j = 0;
    for (; p->b.columns - j > TILE_COLUMNS / 2; j += TILE_COLUMNS)
        multiply_tile(vectors, TILE_COLUMNS, p, j);
    if (TILE_COLUMNS > 2 && p->b.columns - j > 1)
        multiply_tile(vectors, TILE_COLUMNS / 2, p, j);
    else if (p->b.columns > j)
        multiply_tile(vectors, 1, p, j);
}

/* Copies each PER_VECTOR rows of A to a row of `packed`. */
static void pack(vector packed[TILE_VECTORS][PANEL_DEPTH], matrix_view a) {
    for (int first = 0, v = 0; first < a.rows; first += PER_VECTOR, v++) {
        const int count = smaller(PER_VECTOR, a.rows - first);
        if (a.row_step == 1) {
            const vector_part part = first_entries(count);
            for (int l = 0; l < a.columns; l++)
                packed[v][l] = load_part(entry(a, first, l), part);
        } else if (!IS_COMPLEX) {
            lane_homes rows;
            rows.row_step = a.column_step;
            for (int lane = 0; lane < LANES; lane++)
                rows.at[lane] = entry(a, first + smaller(lane, count - 1), 0);
            LEVELED(gather_run)((lanes *)packed[v], &rows, 0, a.columns);
        } else {
            for (int i = 0; i < count; i++)
                for (int l = 0; l < a.columns; l++)
                    memcpy((char *)&packed[v][l] + (size_t)i * sizeof(scalar), entry(a, first + i, l), sizeof(scalar));
        }
        for (int l = 0; IS_COMPLEX && a.conjugated && l < a.columns; l++)
            packed[v][l] = conjugates(packed[v][l]);
    }
}

/* dots[j] = x^H columns[j], or x^T columns[j]. */
TILE_CODE void dot_tile(int width, scalar *dots, const scalar *x, bool conjugates_x, scalar *const *columns,
                        int length) {
    vector sums[DOT_COLUMNS][PARTS];
    const int whole = (length - 1) / PER_VECTOR * PER_VECTOR;
    const vector_part last = first_entries(length - whole);
    const vector end = load_part(x + whole, last);
    UNROLLED
    for (int j = 0; j < width; j++) {
        const vector entries = load_part(columns[j] + whole, last);
        sums[j][PARTS - 1] = entries * parts_swapped(end);
        sums[j][0] = entries * end;
    }
    for (int i = 0; i < whole; i += PER_VECTOR) {
        const vector factors = load_vector(x + i);
        UNROLLED
        for (int j = 0; j < width; j++) {
            const vector entries = load_vector(columns[j] + i);
            sums[j][0] += entries * factors;
            if (IS_COMPLEX)
                sums[j][PARTS - 1] += entries * parts_swapped(factors);
        }
    }
    UNROLLED
    for (int j = 0; j < width; j++) {
        const real parts[2] = {sum_of_lanes(conjugates_x ? sums[j][0] : conjugates(sums[j][0])),
                               sum_of_lanes(conjugates_x ? -conjugates(sums[j][PARTS - 1]) : sums[j][PARTS - 1])};
        memcpy(&dots[j], parts, sizeof(scalar));
    }
}

/* For one contiguous column of B, and an A with contiguous rows. */
static void multiply_by_dots(scalar alpha, const matrix_view *a, const matrix_view *b, scalar beta, scalar *y) {
    for (int first = 0; first < a->rows; first += DOT_COLUMNS) {
        const int count = smaller(DOT_COLUMNS, a->rows - first);
        scalar *rows[DOT_COLUMNS], dots[DOT_COLUMNS];
        UNROLLED
        for (int i = 0; i < DOT_COLUMNS; i++)
            rows[i] = entry(*a, first + smaller(i, count - 1), 0);
        dot_tile(DOT_COLUMNS, dots, b->data, a->conjugated != b->conjugated, rows, a->columns);
        for (int i = 0; i < count; i++) {
            const scalar term = alpha * conjugate_if(a->conjugated, dots[i]);
            y[first + i] = beta == 0 ? term : term + beta * y[first + i];
        }
    }
}

/* A panel of A stays in the first cache while all of B passes it. */
static void multiply(scalar alpha, const matrix_view *a, const matrix_view *b, scalar beta, const matrix_view *c) {
    const int m = c->rows, n = c->columns, k = a->columns;
    if (n == 1 && a->row_step != 1 && a->column_step == 1 && b->row_step == 1) {
        multiply_by_dots(alpha, a, b, beta, c->data);
        return;
    }
    const int depth = n == 1 && m > TILE_ROWS ? STREAMS : PANEL_DEPTH;
    const bool is_spread = smaller(k, depth) * a->column_step > FIRST_CACHE_BYTES / (int64_t)sizeof(scalar);
    const bool packs = a->row_step != 1 || (IS_COMPLEX && a->conjugated) || (is_spread && n > 2 * TILE_COLUMNS);
    vector packed[TILE_VECTORS][PANEL_DEPTH];
    for (int l = 0, terms = 0; l < k; l += terms) {
        terms = smaller(depth, k - l);
        for (int i = 0, rows = 0; i < m; i += rows) {
            /* Two panels of two vectors beat one of three and one of one. */
            rows = m - i <= TILE_ROWS ? m - i : m - i <= 4 * PER_VECTOR ? 2 * PER_VECTOR : TILE_ROWS;
            if (packs)
                pack(packed, part_of(*a, i, l, rows, terms));
            const panel_product p = {packs ? (const scalar *)packed : entry(*a, i, l),
                                     packs ? PANEL_DEPTH * PER_VECTOR : PER_VECTOR,
                                     packs ? PER_VECTOR : a->column_step,
                                     terms,
                                     (rows - 1) % PER_VECTOR + 1,
                                     part_of(*b, l, 0, terms, n),
                                     alpha,
                                     l == 0 ? beta : 1,
                                     c->data + i,
                                     c->column_step};
            if (rows > 2 * PER_VECTOR)
                multiply_panel(3, &p);
            else if (rows > PER_VECTOR)
                multiply_panel(2, &p);
            else
                multiply_panel(1, &p);
        }
    }
}

static void substitute_vector(const matrix_view *a, shoal_diag diag, vector_view x) {
    const matrix_view lower = *a;
    scalar solved[SHORT_TRIANGLE];
    UNROLLED
    for (int i = 0; i < SHORT_TRIANGLE; i++) {
        if (i == lower.rows)
            break;
        scalar rest = *element(x, i);
        UNROLLED
        for (int j = 0; j < i; j++)
            rest -= plain_product(value_at(lower, i, j), solved[j]);
        *element(x, i) = solved[i] = diag == SHOAL_UNIT ? rest : rest / value_at(lower, i, i);
    }
}

/* Rows beyond the last repeat it, and are not stored. */
TILE_CODE void substitute_tile(matrix_view a, shoal_diag diag, lanes *x, ptrdiff_t x_step, int first) {
    const int count = smaller(SUBSTITUTED_ROWS, a.rows - first);
    const scalar *rows[SUBSTITUTED_ROWS];
    lanes rest[SUBSTITUTED_ROWS];
    UNROLLED
    for (int i = 0; i < SUBSTITUTED_ROWS; i++) {
        rows[i] = entry(a, first + smaller(i, count - 1), 0);
        rest[i] = x[(first + smaller(i, count - 1)) * x_step];
    }
    for (int l = 0; l < first; l++) {
        UNROLLED
        for (int i = 0; i < SUBSTITUTED_ROWS; i++)
            rest[i] = minus_product(rest[i], in_every_lane(rows[i][l * a.column_step]), x[l * x_step]);
    }
    UNROLLED
    for (int i = 0; i < SUBSTITUTED_ROWS; i++) {
        if (i == count)
            break;
        UNROLLED
        for (int l = 0; l < i; l++)
            rest[i] = minus_product(rest[i], in_every_lane(rows[i][(first + l) * a.column_step]), rest[l]);
        if (diag != SHOAL_UNIT)
            rest[i] = quotient(rest[i], in_every_lane(rows[i][(first + i) * a.column_step]));
        x[(first + i) * x_step] = rest[i];
    }
}

/* A lane for each right-hand side. A conjugated triangle conjugates those instead, on the way in and out. */
static void substitute_matrix(const matrix_view *a, shoal_diag diag, const matrix_view *x) {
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
        for (int first = 0; first < x->rows; first += SUBSTITUTED_ROWS)
            substitute_tile(*a, diag, is_reversed ? &entries[x->rows - 1] : entries, is_reversed ? -1 : 1, first);
        if (a->conjugated)
            conjugate_lanes(column);
        LEVELED(scatter_run)(entries, &homes, 0, x->rows);
    }
}

TILE_CODE void reflect_tile(int width, const scalar *tail, int length, scalar tau, scalar *c, int64_t ldc) {
    scalar *below[DOT_COLUMNS], weights[DOT_COLUMNS];
    UNROLLED
    for (int j = 0; j < width; j++)
        below[j] = c + j * ldc + 1;
    dot_tile(width, weights, tail, true, below, length);
    const int whole = (length - 1) / PER_VECTOR * PER_VECTOR;
    const vector_part last = first_entries(length - whole);
    vector ends[DOT_COLUMNS];
    UNROLLED
    for (int j = 0; j < width; j++) {
        weights[j] = plain_product(tau, c[j * ldc] + weights[j]);
        c[j * ldc] -= weights[j];
        ends[j] = load_part(below[j] + whole, last) - scaled(load_part(tail + whole, last), weights[j]);
    }
    for (int i = 0; i < whole; i += PER_VECTOR) {
        const vector entries = load_vector(tail + i);
        UNROLLED
        for (int j = 0; j < width; j++)
            store_vector(below[j] + i, load_vector(below[j] + i) - scaled(entries, weights[j]));
    }
    UNROLLED
    for (int j = 0; j < width; j++)
        store_part(below[j] + whole, last, ends[j]);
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
        const vector parts = absolute(load_within(x, i, count)), sizes = IS_COMPLEX ? parts + parts_swapped(parts) : parts;
        const integers wins = sizes > best.sizes;
        best = (candidates){either(wins, sizes, best.sizes), either_integer(wins, lane_numbers() / PARTS + i, best.places)};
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

const host_kernels LEVELED(kernels) = {multiply,      substitute_vector, substitute_matrix, reflect,
                                       first_largest, sum_of_squares,    scale};
