/* Fixed pseudo-random numbers, which any thread can make for any element of a vector. */
#ifndef SHOAL_SPARSE_KRYLOV_PROBES_H
#define SHOAL_SPARSE_KRYLOV_PROBES_H

#include "sparse/row_weights.h"

PORTABLE uint64_t probe_bits(int probe, int64_t i) {
    uint64_t bits = ((uint64_t)probe << 32) + (uint64_t)i + 1;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15;
    return bits;
}

/* An element of a probe: a vector of numbers with either sign, and sizes from 1/2 to 1. Terms seldom cancel
 * in an operator's product with it, which therefore shows how large they are. */
PORTABLE real probe_element(int probe, int64_t i) {
    const uint64_t bits = probe_bits(probe, i);
    const real size = (real)(bits >> 40 | 1 << 23) * (real)0x1p-24;
    return bits >> 63 ? -size : size;
}

#endif
