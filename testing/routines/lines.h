/* What the descriptions of the pentadiagonal, block-tridiagonal and factored lines share. Their n is a line's
 * length, which btsv calls rows. */
#ifndef TESTING_ROUTINES_LINES_H
#define TESTING_ROUTINES_LINES_H

#include "routines/routine.h"

/* Block-tridiagonal and tridiagonal lines leave out the outer two diagonals. */
enum { DIAGONAL = A, LOWER = B, X = C, UPPER = D, FAR_LOWER = E, FAR_UPPER = F, FACTORS = G };

static inline bool has_blocks(const routine_call *call) {
    return call->routine->traits & TAKES_BLOCK_LINES;
}

/* The diagonals are in `of`, by slot. */
static inline line_system line_of(const routine_call *call, void *const *of) {
    if (call->is_pentadiagonal)
        return (line_system){call->n,
                             1,
                             2,
                             call->is_periodic,
                             {of[FAR_LOWER], of[LOWER], of[DIAGONAL], of[UPPER], of[FAR_UPPER]}};
    return (line_system){
        call->n, has_blocks(call) ? call->b : 1, 1, call->is_periodic, {of[LOWER], of[DIAGONAL], of[UPPER]}};
}

static inline void line_shapes(const routine_call *call, bool is_pentadiagonal, operand_shape *of) {
    const bool blocks = has_blocks(call);
    const int b = blocks ? call->b : 1, length = call->n * b * b;
    const block_part below = call->is_periodic ? WHOLE : BUT_FIRST,
                     above = call->is_periodic ? WHOLE : BUT_LAST;
    of[DIAGONAL] = (operand_shape){blocks ? "D" : "d", VECTORS, READ, length, 1, WHOLE};
    of[LOWER] = (operand_shape){blocks ? "L" : "dl", VECTORS_LIKE_A, READ, length, 1, below};
    of[UPPER] = (operand_shape){blocks ? "U" : "du", VECTORS_LIKE_A, READ, length, 1, above};
    if (is_pentadiagonal) {
        of[FAR_LOWER] =
            (operand_shape){"ds", VECTORS_LIKE_A, READ, length, 1, call->is_periodic ? WHOLE : BUT_FIRST_TWO};
        of[FAR_UPPER] =
            (operand_shape){"dw", VECTORS_LIKE_A, READ, length, 1, call->is_periodic ? WHOLE : BUT_LAST_TWO};
    }
    of[X] = (operand_shape){"x", VECTORS, UPDATED, call->n * b, 1, WHOLE};
    of[INFO] = INFO_SHAPE;
}

static inline double line_ratio(const routine_call *call, const block_data *block) {
    const line_system line = line_of(call, block->given);
    const solve_ratios ratios = ratios_of_line(&line, block->given[X], block->result[X]);
    return fmax(ratios.plain, ratios.equilibrated);
}

/* For the main diagonal of a line whose entries are random. */
static inline void make_line_dominant(const routine_call *call, void *a, int ld) {
    (void)ld;
    scalar *diagonal = a;
    const int b = has_blocks(call) ? call->b : 1,
              rows = has_blocks(call) ? call->n : shorter_side(call->n, LONGEST_LINE_POOL);
    for (int i = 0; i < rows * b; i++)
        diagonal[packed_index(b, i % b, i)] +=
            (real)((IS_COMPLEX ? 6 : 4) * (call->is_pentadiagonal ? 2 : b));
}

/* A general line of blocks needs pivoting within them, and no more. */
static inline void prepare_line(const routine_call *call, void *const *of) {
    scalar *diagonal = of[DIAGONAL];
    if (!call->variant->is_general)
        make_line_dominant(call, diagonal, 0);
    for (int i = 0; call->variant->is_general && has_blocks(call) && i < call->n * call->b; i++)
        diagonal[packed_index(call->b, (i + 1) % call->b, i)] += (real)(6 * call->b);
}

/* LAPACK's gbsv, with the copy into its storage. */
static inline void line_peer(const routine_call *call, void *const *of) {
    const line_system line = line_of(call, of);
    oracle_line(&line, of[X]);
}

/* Whether the call's lines have one matrix, which is then factored once. */
static inline bool factors_one_line(const routine_call *call) {
    return call->form == STRIDED && STRIDE(DIAGONAL) == 0 && call->batch > 0;
}

#if FOR_TESTS
static inline line_system line_in_group(const group *blocks, int i) {
    void *of[PIVOTS];
    for (int slot = 0; slot < FACTORS; slot++)
        of[slot] = blocks->of[slot].given ? given_block(&blocks->of[slot], i) : NULL;
    return line_of(&blocks->is, of);
}

/* Only a dominant line is sure to stay regular with penalties. A shared matrix has one scale for each row,
 * which the other right-hand sides would not get. */
static inline void fill_lines(group *blocks) {
    const int count = (int)blocks->of[DIAGONAL].count;
    const bool is_hard = random_below(&test_random, 4) > 0,
               scales_rows = count == blocks->count && random_below(&test_random, 2);
    line_kind *kinds = case_memory((size_t)count, sizeof *kinds);
    for (int i = 0; i < count && i < blocks->count; i++) {
        const line_system line = line_in_group(blocks, i);
        const row_scaling how = (row_scaling)random_below(&test_random, ROW_SCALING_COUNT);
        generate_line(&line, kinds[i] = is_hard ? (line_kind)random_below(&test_random, LINE_KIND_COUNT)
                                                : LINE_DOMINANT);
        if (scales_rows && (how != PENALTY_ROWS || kinds[i] == LINE_DOMINANT))
            scale_line_rows(&line, how, given_block(&blocks->of[X], i));
    }
    blocks->notes = kinds;
}

static inline void check_line(const group *blocks, const block_data *block) {
    const line_system line = line_of(&blocks->is, block->given);
    const line_kind kind =
        ((const line_kind *)blocks->notes)[(block->number - blocks->first) % blocks->of[DIAGONAL].count];
    expect_line_solved(&line, kind, block->given[X], block->result[X], block->result[INFO], block->number);
}
#endif

#define LINE_PARTS                                                                                           \
    .fill = IF_TESTS(fill_lines), .check = IF_TESTS(check_line), .prepare = prepare_line,                    \
    .make_regular = make_line_dominant

#endif
