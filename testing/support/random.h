/* A seeded generator (SplitMix64), so that every run sees the same data on every machine. */
#ifndef TESTING_RANDOM_H
#define TESTING_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} random_source;

static inline uint64_t random_bits(random_source *source) {
    uint64_t bits = source->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* Uniform in [-1, 1). */
static inline double random_real(random_source *source) {
    return (double)(random_bits(source) >> 11) * 0x1p-52 - 1;
}

/* Uniform in 0..count-1. */
static inline int random_below(random_source *source, int count) {
    return (int)(random_bits(source) % (uint64_t)count);
}

#endif
