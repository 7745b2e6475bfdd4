/* Cases of any shape: those that --shapes lists, and those that --random-shapes draws. */
#ifndef BENCH_SHAPES_H
#define BENCH_SHAPES_H

#include "cases.h"
#include "support/random.h"

#include <stddef.h>

enum { MOST_SIDES = 3 };

/* In the order of a routine's arguments, with 0 for those that it lacks. */
typedef struct {
    int sides[MOST_SIDES];
} block_shape;

/* `variant` names `name`, so a copy of it is of no use. */
typedef struct {
    char name[64];
    bench_variant variant;
    int64_t batch;
} shaped_case;

/* Whether a variant has no shape of its own, and so can be given one. */
bool takes_shapes(const bench_variant *variant);

/* Writes such a list as "m x n x nrhs". */
void name_sides(const bench_variant *variant, char *text, size_t room);

/* Returns false if the routine has more or fewer sizes, or does not allow these. The batch streams through
 * memory. */
bool give_shape(const bench_variant *plain, block_shape shape, shaped_case *shaped);

/* The logarithms of the sizes and of the batch are spread evenly. */
void draw_shape(const bench_variant *variant, random_source *random, shaped_case *shaped);

#endif
