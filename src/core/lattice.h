/* Whether a sum of bounded multiples can fall in a range. Overlap between strided operands is that question.
 */
#ifndef SHOAL_CORE_LATTICE_H
#define SHOAL_CORE_LATTICE_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_LATTICE_TERMS = 8 };

/* This bounds the time for one pair of operands. Layouts that nest, or that share their steps, take a few. */
enum { MOST_TRIES = 2048 };

/* No memory is this large, and sums of a few such lengths cannot overflow. */
#define LONGEST_SPAN 0x1p57

/* Each term is `step` times a whole number from 0 to `most`. Sums and ranges stay within 2^61 of 0. */
typedef struct {
    struct {
        int64_t step, most;
    } terms[MAX_LATTICE_TERMS];
    int count;
} lattice;

void shoal_lattice_add(lattice *sums, int64_t step, int64_t most);

/* True only if some sum is from `low` to `high`. Two terms are settled at once, and more are tried value by
 * value. Each try comes off *budget, and the answer is false once that is spent. */
bool shoal_lattice_meets(lattice sums, int64_t low, int64_t high, int *budget);

#endif
