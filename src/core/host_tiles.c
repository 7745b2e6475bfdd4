#include "core/host_tiles.h"

#include "core/host_column.h"
#include "core/host_lanes.h"

enum { FIRST_CACHE_BYTES = 32 << 10 };

typedef vector tile_sums[TILE_COLUMNS][MOST_VECTORS][PARTS];

TILE_CODE void add_terms(int vectors, int columns, tile_sums sums, const panel_product *p, const scalar *a, const scalar *b, int terms) {
    const vector_part last = first_entries(p->rows - (vectors - 1) * PER_VECTOR);
    const int64_t a_step = p->a_term_step, b_step = p->b_term_step, ldb = p->b_column_step;
    do {
        vector column[MOST_VECTORS];
        UNROLLED
        for (int v = 0; v < vectors; v++)
            column[v] = v < vectors - 1 ? load_vector(a + (int64_t)v * PER_VECTOR) : load_part(a + (int64_t)v * PER_VECTOR, last);
        UNROLLED
        for (int j = 0; j < columns * PARTS; j++) {
            const vector factor = broadcast(((const real *)(b + j / PARTS * ldb))[j % PARTS]);
            UNROLLED
            for (int v = 0; v < vectors; v++)
                sums[j / PARTS][v][j % PARTS] += column[v] * factor;
        }
        a += a_step;
        b += b_step;
    } while (--terms > 0);
}

/* All loads come first: one that overlaps the unused end of a partial store would wait for it. */
TILE_CODE void store_tile(int vectors, int columns, tile_sums sums, const panel_product *p, scalar *c) {
    const vector_part last = first_entries(p->rows - (vectors - 1) * PER_VECTOR);
    const int64_t ldc = p->ldc;
    UNROLLED
    for (int i = 0; i < columns * MOST_VECTORS; i++) {
        vector *sum = sums[i / MOST_VECTORS][i % MOST_VECTORS];
        if (i % MOST_VECTORS >= vectors)
            continue;
        const vector turned = times_i(sum[PARTS - 1]);
        sum[0] = scaled(IS_COMPLEX ? sum[0] + (p->conjugates_b ? -turned : turned) : sum[0], p->alpha);
    }
    if (p->beta != 0) {
        UNROLLED
        for (int j = 0; j < columns; j++) {
            UNROLLED
            for (int v = 0; v < vectors; v++) {
                const scalar *at = c + j * ldc + (int64_t)v * PER_VECTOR;
                sums[j][v][0] += scaled(v < vectors - 1 ? load_vector(at) : load_part(at, last), p->beta);
            }
        }
    }
    UNROLLED
    for (int j = 0; j < columns; j++, c += ldc) {
        UNROLLED
        for (int v = 0; v < vectors - 1; v++)
            store_vector(c + (int64_t)v * PER_VECTOR, sums[j][v][0]);
        store_part(c + (int64_t)(vectors - 1) * PER_VECTOR, last, sums[j][vectors - 1][0]);
    }
}

TILE_CODE void multiply_tile(int vectors, int columns, const panel_product *p, int first_column) {
    tile_sums sums;
    UNROLLED
    for (int j = 0; j < columns * PARTS; j++) {
        UNROLLED
        for (int v = 0; v < vectors; v++)
            sums[j / PARTS][v][j % PARTS] = broadcast(0);
    }
    if (p->coming)
        prefetch_a_turn(p->coming);
    add_terms(vectors, columns, sums, p, p->a, p->b + first_column * p->b_column_step, p->terms);
    store_tile(vectors, columns, sums, p, p->c + first_column * p->ldc);
}

/* Whole tiles, and then at most one of each smaller power of two. */
TILE_CODE void multiply_tiles(int vectors, const panel_product *p) {
    const int widest = vectors < MOST_VECTORS ? TILE_COLUMNS : TILE_COLUMNS / 2;
    int j = 0;
    for (; p->columns - j >= widest; j += widest)
        multiply_tile(vectors, widest, p, j);
    if (widest > 4 && p->columns & 4)
        multiply_tile(vectors, 4, p, j), j += 4;
    if (widest > 2 && p->columns & 2)
        multiply_tile(vectors, 2, p, j), j += 2;
    if (widest > 1 && p->columns & 1)
        multiply_tile(vectors, 1, p, j);
}

void LEVELED(multiply_panel)(const panel_product *product) {
    if (product->rows > 3 * PER_VECTOR)
        multiply_tiles(4, product);
    else if (product->rows > 2 * PER_VECTOR)
        multiply_tiles(3, product);
    else if (product->rows > PER_VECTOR)
        multiply_tiles(2, product);
    else
        multiply_tiles(1, product);
}

void LEVELED(pack_panel)(vector packed[PANEL_DEPTH][MOST_VECTORS], const matrix_view *panel) {
    const matrix_view a = *panel;
    for (int first = 0, v = 0; first < a.rows; first += PER_VECTOR, v++) {
        const int count = smaller(PER_VECTOR, a.rows - first);
        if (a.row_step == 1) {
            const vector_part part = first_entries(count);
            for (int l = 0; l < a.columns; l++)
                packed[l][v] = load_part(entry(a, first, l), part);
        } else if (!IS_COMPLEX) {
            lane_homes rows;
            vector terms[PANEL_DEPTH];
            rows.row_step = a.column_step;
            for (int lane = 0; lane < LANES; lane++)
                rows.at[lane] = entry(a, first + smaller(lane, count - 1), 0);
            LEVELED(gather_run)((lanes *)terms, &rows, 0, a.columns);
 for (int l = 0; l < a.columns; l++)
 packed[l][v] = terms[l];
        } else {
            for (int i = 0; i < count; i++)
                for (int l = 0; l < a.columns; l++)
                    memcpy((char *)&packed[l][v] + (size_t)i * sizeof(scalar), entry(a, first + i, l), sizeof(scalar));
        }
        for (int l = 0; IS_COMPLEX && a.conjugated && l < a.columns; l++)
            packed[l][v] = conjugates(packed[l][v]);
    }
}

/* Spreads each span over the turns that a product will take. */
static void pace(coming_span *coming, int m, int n, int k) {
    const int tiles = larger(1, (m + PER_VECTOR) / TILE_ROWS) * ((n - 1) / TILE_COLUMNS + 1);
    const float share = 1 / ((float)CACHE_LINE * (float)tiles * (float)larger(1, k / PANEL_DEPTH));
    for (int i = 0; i < PRODUCT_SPANS; i++)
        coming[i].lines_per_turn = (int)((float)(coming[i].end - coming[i].next) * share) + 1;
}

/* A panel of A stays in the first cache while all of B passes it. */
void LEVELED(multiply_by_tiles)(scalar alpha, const matrix_view *a, const matrix_view *b, scalar beta, const matrix_view *c, coming_span *coming) {
    const int m = c->rows, n = c->columns, k = a->columns;
    const bool is_spread = smaller(k, PANEL_DEPTH) * a->column_step > FIRST_CACHE_BYTES / (int64_t)sizeof(scalar);
    const bool packs = a->row_step != 1 || (IS_COMPLEX && a->conjugated) || (is_spread && n > 2 * TILE_COLUMNS);
    if (coming)
        pace(coming, m, n, k);
    vector packed[PANEL_DEPTH][MOST_VECTORS];
    for (int l = 0, terms = 0; l < k; l += terms) {
        terms = smaller(PANEL_DEPTH, k - l);
        for (int i = 0, rows = 0; i < m; i += rows) {
            rows = m - i <= MOST_ROWS ? m - i : TILE_ROWS;
            const matrix_view panel = part_of(*a, i, l, rows, terms);
            if (packs)
                LEVELED(pack_panel)(packed, &panel);
            LEVELED(multiply_panel)(&(const panel_product){rows, n, terms, alpha, l == 0 ? beta : 1,
                packs ? (const scalar *)packed : panel.data, entry(*b, l, 0), c->data + i,
                packs ? MOST_ROWS : a->column_step,
                b->row_step, b->column_step, c->column_step, b->conjugated, coming});
        }
    }
}

