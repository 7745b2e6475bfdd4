/* The steps of QR on a group of blocks, for the routines that build on it. */
#ifndef SHOAL_GEQRF_QR_LANES_H
#define SHOAL_GEQRF_QR_LANES_H

#include "common/doubt.h"
#include "host/lanes.h"
#include "host/tuning.h"

/* Makes column k's reflector, and applies its adjoint to the later columns. A lane whose squares overflow or
 * vanish is cleared in `is_safe`. */
void LEVELED(reduce_column_in_lanes)(const lane_view *a, int k, lanes *tau, integers *is_safe);

/* c = Q c or Q^H c. It prefetches the next group's first columns of as many rows from `coming`, unless NULL.
 */
void LEVELED(apply_q_in_lanes)(const lane_view *vectors, const lanes *tau, bool is_adjoint,
                               const lane_view *c, const lane_homes *coming);

/* Overwrites b with the shortest solutions of (Q R)^H X = B. The right-hand sides are its first rows. */
void LEVELED(solve_least_norm_in_lanes)(const lane_view *factors, const lanes *tau, const lane_view *b);

static inline integers has_ordinary_entries(lane_view b) {
    integers is_ordinary = broadcast_integer(-1);
    for (int j = 0; j < b.columns; j++)
        for (int i = 0; i < b.rows; i++) {
            const vector size = magnitudes(*lane_entry(b, i, j));
            is_ordinary &= (size == 0) | is_between(size, 1 / LARGEST_ORDINARY, LARGEST_ORDINARY);
        }
    return is_ordinary;
}

static inline void find_tau(lane_homes *homes, block_starts tau, const block_group *group) {
    find_vectors(homes, (vector_operand){tau, 1}, group, 0);
}

/* For an m x n block and its tau, or 0 if it is too large or empty. */
static inline size_t factor_bytes(int m, int n) {
    const int steps = smaller(m, n);
    return steps > 0 && larger(m, n) <= QR_ROWS_IN_LANES && m * n <= QR_IN_LANES * QR_IN_LANES
               ? lane_bytes(m, n) + lane_bytes(steps, 1)
               : 0;
}

#endif
