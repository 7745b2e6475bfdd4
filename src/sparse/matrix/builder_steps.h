/* The steps of builder.c. */
#ifndef SHOAL_SPARSE_MATRIX_BUILDER_STEPS_H
#define SHOAL_SPARSE_MATRIX_BUILDER_STEPS_H

#include "sparse/steps.h"

typedef struct {
    int *numbers;
    int value;
} filling;

STEP_CODE void fill_ints_at(const filling *fill, int64_t i) {
    fill->numbers[i] = fill->value;
}

enum { NUMBERS_PER_SUM = 128 };

/* Finds the sum of each run of numbers. In the second pass, `sums` holds those of all the runs before. */
typedef struct {
    int *numbers;
    int64_t count;
    int64_t *sums;
    bool is_second_pass;
} adding_up;

STEP_CODE void add_up_run_at(const adding_up *all, int64_t run) {
    int64_t sum = all->is_second_pass ? all->sums[run] : 0;
    for (int64_t i = run * NUMBERS_PER_SUM; i < (run + 1) * NUMBERS_PER_SUM && i <= all->count; i++) {
        const int number = i < all->count ? all->numbers[i] : 0;
        if (all->is_second_pass)
            all->numbers[i] = (int)sum;
        sum += number;
    }
    all->sums[run] = sum;
}

DEFINE_STEP(fill_ints, filling)
DEFINE_STEP(add_up_run, adding_up)

#endif
