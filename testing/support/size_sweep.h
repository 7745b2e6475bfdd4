/* Sizes at which a GPU's kernels change, and options that rotate through them. A case is a size and a turn,
 * which counts the cases. Where not all cases run, the precisions take the large sizes in turn. */
#ifndef TESTING_SIZE_SWEEP_H
#define TESTING_SIZE_SWEEP_H

#include "support/trial.h"

typedef void sized_case(int n, int turn);

/* Every size to 34, the multiples of 8 to 136 and the sizes after them, and some up to 400, or 1030 for all
 * cases. */
void for_each_size(sized_case *run);

/* A size or two for each kind of kernel, up to 161. */
void for_each_regime(sized_case *run);

/* Each k for n to 17. For a few larger n, the ends and the k around multiples of 8. */
void for_each_split(void (*run)(int n, int k, int turn));

/* Counts from 0 to 40, in an order that does not follow the turn's other options. */
int some_right_sides(int turn);

/* Any k from 1 to n. */
int some_split(int n, int turn);

/* Ragged, and no larger than the back end can afford at that size. */
int swept_batch(int n);

/* Begins a trial that is filled as its description says. The turn chooses the layout, the form and, unless
 * `is` names one, the triangle. */
trial begin_turn(const routine_description *routine, routine_call is, int turn, int batch);

#endif
