/* syrk and herk on the host. The products that a triangle cuts, or that two triangles share, pass through a
 * tile. */
#include "gemm/gemm.h"
#include "gemm/multiply_host.h"

extern const lane_kernel EACH_LEVEL_OF(syrk_lanes);

enum { TILE = IS_COMPLEX ? 16 : 32 };

static inline scalar plus_old(scalar term, real beta, const scalar *old) {
    return beta == 0 ? term : term + beta * *old;
}

/* The entries on and below the diagonal, in the tile that starts at (row, column), and their mirror images if
 * `is_full`. */
static void add_tile(const host_tools *tools, real alpha, matrix_view a, real beta, matrix_view c,
                     bool is_full, int row, int column) {
    _Alignas(CACHE_LINE) scalar entries[TILE * TILE];
    const matrix_view tile = {entries, smaller(TILE, c.rows - row), smaller(TILE, c.rows - column), 1, TILE,
                              false};
    multiply(tools, alpha, part_of(a, row, 0, tile.rows, a.columns),
             conjugated(transposed(part_of(a, column, 0, tile.columns, a.columns))), 0, tile);
    for (int j = 0; j < tile.columns; j++) {
        const scalar *terms = entry(tile, 0, j);
        scalar *below = entry(c, row, column + j), *above = entry(c, column + j, row);
        const int first = row == column ? j + 1 : 0;
        if (row == column)
            below[j * c.row_step] = real_part(plus_old(terms[j], beta, below + j * c.row_step));
        for (int i = first; i < tile.rows; i++)
            below[i * c.row_step] = plus_old(terms[i], beta, below + i * c.row_step);
        for (int i = first; is_full && i < tile.rows; i++)
            above[i * c.column_step] =
                plus_old(conjugate_if(true, terms[i]), beta, above + i * c.column_step);
    }
}

/* One triangle is halved around a product, down to a tile. */
void TYPED(add_gram_host)(const host_tools *tools, real alpha, matrix_view a, real beta, matrix_view c,
                          bool is_full) {
    const int n = c.rows;
    if (is_full || n <= TILE) {
        for (int column = 0; column < n; column += TILE)
            for (int row = column; row < n; row += TILE)
                add_tile(tools, alpha, a, beta, c, is_full, row, column);
        return;
    }
    const int half = first_half(n);
    const matrix_view top = part_of(a, 0, 0, half, a.columns), bottom = corner_from(a, half, 0);
    TYPED(add_gram_host)(tools, alpha, top, beta, part_of(c, 0, 0, half, half), false);
    multiply(tools, alpha, bottom, conjugated(transposed(top)), beta, part_of(c, half, 0, n - half, half));
    TYPED(add_gram_host)(tools, alpha, bottom, beta, corner_from(c, half, half), false);
}

/* An upper triangle is the lower one of the transpose, which is the conjugate. */
static void update_block(const void *context, int64_t block, const host_tools *tools) {
    const syrk_problem *problem = context;
    const int n = extent_at(problem->n, block), k = extent_at(problem->k, block);
    const real alpha = real_part(unpack_scalar(problem->alpha)),
               beta = real_part(unpack_scalar(problem->beta));
    if (k == 0 && beta == 1)
        return;
    const bool is_upper = problem->uplo == SHOAL_UPPER;
    const matrix_view c = matrix_at(problem->c, block, is_upper ? SHOAL_TRANS : SHOAL_NO_TRANS, n, n);
    /* Without terms, A may have no address. */
    const matrix_view a = k > 0 ? matrix_at(problem->a, block, problem->trans, n, k) : part_of(c, 0, 0, n, 0);
    TYPED(add_gram_host)(tools, alpha, is_upper ? conjugated(a) : a, beta, c, problem->uplo == SHOAL_FULL);
}

shoal_status TYPED(syrk_host)(const routine_call *call, const syrk_problem *problem,
                              const size_rules *rules) {
    const int64_t batch = problem->batch.count;
    const size_t n = largest_valid(problem->n, batch), k = largest_valid(problem->k, batch);
    return shoal_host_run_routine(call, rules,
                                  &(const host_routine){update_block,
                                                        {ADDRESSES_OF(syrk_lanes)},
                                                        problem,
                                                        batch,
                                                        (double)(n * n) * (double)(k + 1) / 2,
                                                        0});
}
