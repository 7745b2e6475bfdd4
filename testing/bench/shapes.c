/* Shapes are the same in every precision, so this file is compiled for one. */
#include "shapes.h"

#include "workload.h"

#include <stdio.h>

enum {
    SIZE_KINDS = 4,
    STREAMING_ENTRIES = 1 << 27,
    FEWEST_BLOCKS = 16,
    LONGEST_SIDE = 512,
    LONGEST_SUM = 8192
};

static bool has_side(const bench_variant *variant, int kind) {
    return has_size(d_routines[variant->routine], kind);
}

bool takes_shapes(const bench_variant *variant) {
    return !own_size(variant) && !variant->nrhs && !variant->length &&
           !has_trait(variant->routine, TAKES_LINES);
}

void name_sides(const bench_variant *variant, char *text, size_t room) {
    size_t used = 0;
    for (int kind = 0; kind < SIZE_KINDS; kind++)
        if (has_side(variant, kind))
            used += (size_t)snprintf(text + used, room - used, "%s%s", used ? " x " : "",
                                     name_of_size(d_routines[variant->routine], kind));
}

/* Where it returns false, it has bent the sizes to the routine's rules. */
bool give_shape(const bench_variant *plain, block_shape shape, shaped_case *shaped) {
    bench_variant *variant = &shaped->variant;
    *variant = *plain;
    int *const sizes[SIZE_KINDS] = {&variant->m, &variant->n, &variant->k, &variant->nrhs};
    int count = 0;
    bool is_kept = true;
    for (int kind = 0; kind < SIZE_KINDS; kind++)
        if (has_side(plain, kind))
            is_kept &= (*sizes[kind] = shape.sides[count++]) > 0;
    routine_call call = call_of(&(const bench_case){variant, variant->n, 1});
    if (call.routine->constrain)
        call.routine->constrain(&call);
    const int allowed[SIZE_KINDS] = {call.m, call.n, call.k, call.nrhs};
    size_t used = (size_t)snprintf(shaped->name, sizeof shaped->name, "%s", plain->name);
    for (int kind = 0, named = 0; kind < SIZE_KINDS; kind++) {
        if (!has_side(plain, kind))
            continue;
        is_kept &= *sizes[kind] == allowed[kind];
        *sizes[kind] = allowed[kind];
        used += (size_t)snprintf(shaped->name + used, sizeof shaped->name - used, "%c%d", named++ ? 'x' : '-',
                                 allowed[kind]);
    }
    variant->name = shaped->name;
    shaped->batch = has_trait(variant->routine, IS_SPECTRAL)
                        ? standard_batch(variant, variant->n)
                        : (int64_t)fmax(1, STREAMING_ENTRIES / call.routine->least_cost(&call).scalars);
    return is_kept && (count == MOST_SIDES || shape.sides[count] == 0);
}

static double draw_between(random_source *random, double least, double most) {
    return least * pow(most / least, (random_real(random) + 1) / 2);
}

void draw_shape(const bench_variant *variant, random_source *random, shaped_case *shaped) {
    block_shape shape;
    for (int side = 0; side < MOST_SIDES; side++) {
        const bool is_sum = variant->routine == gemm_index && side == 2;
        shape.sides[side] = (int)draw_between(random, 2, is_sum ? LONGEST_SUM : LONGEST_SIDE);
    }
    /* The vendor's LU takes only square blocks. */
    if (variant->routine == getrf_index && random_below(random, 2) == 0)
        shape.sides[1] = shape.sides[0];
    give_shape(variant, shape, shaped);
    if (random_below(random, 4) == 0)
        shaped->batch = (int64_t)draw_between(random, FEWEST_BLOCKS, (double)shaped->batch);
}
