/* The steps on whole vectors that operators share. */
#ifndef SHOAL_SPARSE_VECTOR_STEPS_H
#define SHOAL_SPARSE_VECTOR_STEPS_H

#include "sparse/results.h"
#include "sparse/steps.h"

STEP_CODE void add_vectors_at(const vector_sum *sum, int64_t i) {
    const scalar *x = (const scalar *)sum->vectors.x;
    scalar *total = (scalar *)sum->total;
    const scalar old = total && !sum->replaces_total ? total[i] : scalar_of(0, 0);
    put_result(&sum->vectors, i, 0, x ? x[i] : scalar_of(0, 0));
    if (total)
        total[i] = old + ((const scalar *)sum->vectors.y)[i];
}

DEFINE_STEP(add_vectors, vector_sum)

#endif
