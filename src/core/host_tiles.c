#include "core/host_tiles.h"

#include "core/host_column.h"
#include "core/host_lanes.h"

enum { TERMS_PER_TURN = 16 /* of prefetching */, FIRST_CACHE_BYTES = 32 << 10 };

/* Columns beyond B's last repeat it, and are not stored. */
TILE_CODE void multiply_tile(int vectors, int columns, const panel_product *p, int first_column) {
    const int stored = smaller(columns, p->columns - first_column);
    const vector_part last = first_entries(p->rows - (vectors - 1) * PER_VECTOR);
    const real *b[TILE_COLUMNS];
    vector sums[TILE_COLUMNS][TILE_VECTORS][PARTS];
    UNROLLED
    for (int j = 0; j < columns; j++) {
        b[j] = (const real *)(p->b + (first_column + smaller(j, stored - 1)) * p->b_column_step);
        UNROLLED
        for (int v = 0; v < vectors; v++)
            sums[j][v][0] = broadcast(0), sums[j][v][PARTS - 1] = broadcast(0);
    }
    const scalar *a = p->a;
    int64_t b_offset = 0;
    const int64_t a_step = p->a_term_step, b_step = p->b_term_step * PARTS;
    for (int left = p->terms; left > 0;) {
    int turn = left;
    if (p->coming) {
        turn = left < 2 * TERMS_PER_TURN ? left : TERMS_PER_TURN;
        for (int i = 0; i < 3; i++)
            prefetch_a_turn(&p->coming[i]);
    }
    for (left -= turn; turn > 0; turn--, a += a_step, b_offset += b_step) {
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
    }
    const scalar alpha = p->alpha, beta = p->beta;
    const bool is_conjugated = p->conjugates_b;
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

TILE_CODE void multiply_tiles(int vectors, const panel_product *p) {
    enum { HALF = TILE_COLUMNS / 2 };
    int j = 0;
    for (; p->columns - j > HALF; j += TILE_COLUMNS)
        multiply_tile(vectors, TILE_COLUMNS, p, j);
    if (p->columns - j > HALF / 2)
        multiply_tile(vectors, HALF, p, j);
    else if (HALF > 1 && p->columns > j)
        multiply_tile(vectors, HALF / 2, p, j);
}

void LEVELED(multiply_panel)(const panel_product *product) {
    if (product->rows > 2 * PER_VECTOR)
        multiply_tiles(3, product);
    else if (product->rows > PER_VECTOR)
        multiply_tiles(2, product);
    else
        multiply_tiles(1, product);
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

/* Spreads each span over the turns that a product will take. */
static void pace(coming_span *coming, int m, int n, int k) {
    const int tiles = ((m - 1) / TILE_ROWS + 1) * ((n - 1) / TILE_COLUMNS + 1);
    const float share = 1 / ((float)CACHE_LINE * (float)tiles * (float)larger(1, k / TERMS_PER_TURN));
    for (int i = 0; i < 3; i++)
        coming[i].lines_per_turn = (int)((float)(coming[i].end - coming[i].next) * share) + 1;
}

/* A panel of A stays in the first cache while all of B passes it. */
void LEVELED(multiply_by_tiles)(scalar alpha, const matrix_view *a, const matrix_view *b, scalar beta, const matrix_view *c, coming_span *coming) {
    const int m = c->rows, n = c->columns, k = a->columns;
    const bool is_spread = smaller(k, PANEL_DEPTH) * a->column_step > FIRST_CACHE_BYTES / (int64_t)sizeof(scalar);
    const bool packs = a->row_step != 1 || (IS_COMPLEX && a->conjugated) || (is_spread && n > 2 * TILE_COLUMNS);
    if (coming)
        pace(coming, m, n, k);
    vector packed[TILE_VECTORS][PANEL_DEPTH];
    for (int l = 0, terms = 0; l < k; l += terms) {
        terms = smaller(PANEL_DEPTH, k - l);
        for (int i = 0, rows = 0; i < m; i += rows) {
            /* Two panels of two vectors beat one of three and one of one. */
            rows = m - i <= TILE_ROWS ? m - i : m - i <= 4 * PER_VECTOR ? 2 * PER_VECTOR : TILE_ROWS;
            if (packs)
                pack(packed, part_of(*a, i, l, rows, terms));
            LEVELED(multiply_panel)(&(const panel_product){rows, n, terms, alpha, l == 0 ? beta : 1,
                packs ? (const scalar *)packed : entry(*a, i, l), entry(*b, l, 0), c->data + i,
                packs ? PANEL_DEPTH * PER_VECTOR : PER_VECTOR, packs ? PER_VECTOR : a->column_step,
                b->row_step, b->column_step, c->column_step, b->conjugated, coming});
        }
    }
}

