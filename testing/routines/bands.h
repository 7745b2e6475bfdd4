/* What the descriptions of gbtrf, gbtrs and gbsv share. */
#ifndef TESTING_ROUTINES_BANDS_H
#define TESTING_ROUTINES_BANDS_H

#include "routines/routine.h"

#define BAND_SIZES                                                                                           \
    (const int[]) {                                                                                          \
        2, 4, 8, 16, 0                                                                                       \
    }
enum { BAND_LENGTH = 256 };

static inline operand_shape band_shape(const routine_call *call, operand_use use) {
    return (operand_shape){"AB", MATRICES, use, band_height(call->kl, call->ku), call->n, WHOLE};
}

static inline band_system band_of(const routine_call *call, const void *ab) {
    return (band_system){call->m, call->n, call->kl, call->ku, (scalar *)ab};
}

static inline void make_band_dominant(const routine_call *call, void *ab, int ld) {
    for (int j = 0; j < call->n; j++)
        ((scalar *)ab)[packed_index(ld, call->kl + call->ku, j)] +=
            (real)(2 * band_height(call->kl, call->ku));
}

static inline int factor_by_lapack(const routine_call *call, scalar *ab, int *pivots) {
    return LAPACKE(gbtrf)(LAPACK_COL_MAJOR, call->m, call->n, call->kl, call->ku, ab,
                          band_height(call->kl, call->ku), pivots);
}

#if FOR_TESTS
/* Blocks of the first `kinds` kinds. Returns the kind of each. */
static inline line_kind *fill_bands(const group *blocks, const operand *bands, int kinds) {
    line_kind *drawn = case_memory((size_t)bands->count, sizeof *drawn);
    for (int i = 0; i < bands->count; i++) {
        const band_system band = band_of(&blocks->is, given_block(bands, i));
        generate_band(&band, drawn[i] = (line_kind)random_below(&test_random, kinds));
    }
    return drawn;
}

/* The 1-based step of the first zero on U's diagonal, or 0. */
static inline int first_zero_in_band(const routine_call *call, const void *factors) {
    const band_system lu = band_of(call, factors);
    for (int k = 0; k < shorter_side(call->m, call->n); k++)
        if (*entry_of_band(&lu, k, k) == 0)
            return k + 1;
    return 0;
}
#endif

#endif
