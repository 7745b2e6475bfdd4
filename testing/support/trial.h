/* One call of any routine on blocks of one size, built from its description. */
#ifndef TESTING_TRIAL_H
#define TESTING_TRIAL_H

#include "routines/routine.h"
#include "support/qr_checks.h"

typedef struct {
    routine_call is;
    union {
        operand of[PIVOTS]; /* an input with one block is shared */
        struct {
            operand a;
            union {
                operand b, tau;
            };
            union {
                operand c, x; /* a solve's B is x */
            };
        };
    };
    int *given_pivots; /* packed, for a routine that reads them */
    integers pivots, info;
    bool has_info;
    const void *notes; /* from the description's `fill` to its `check` */
} trial;

/* The operands that the call reads are random, and the others NaN. A vector takes its increment from `is`,
 * or 1. The call is _vbatched if `is` says so, and otherwise of the layout's form. It has pivots and an info.
 */
trial make_trial(const routine_description *routine, routine_call is, layout form, int64_t batch);

/* The same, after a begin_case that describes it. */
trial begin_trial(const routine_description *routine, routine_call is, layout form, int64_t batch);

/* Leaves a whole call in `is`. */
void upload_trial(trial *t);

/* Downloads the outputs, and requires that the inputs are kept. */
void download_trial(trial *t);

/* Uploads, calls and downloads. */
void run_trial(trial *t);

/* By the routine's residual ratio. */
double ratio_of_block(const trial *t, int64_t block);
void expect_right(const trial *t, int64_t block);
void run_and_check(trial t);

/* The description's own `fill`, with its hard and failing blocks, and its `check` of every block after a run.
 */
void fill_as_described(trial *t);
void check_as_described(const trial *t);
void run_as_described(trial *t);

/* Whether entry (i, j) of C depends on entry (row, column) of an input. */
typedef bool dependence(const routine_call *call, int row, int column, int i, int j);

/* Runs with `value`, which is not finite, in one entry of the second block's operand. Just those entries of C
 * that depend on it must be spoilt, and the others right. */
void run_with_a_spoilt_entry(trial *t, int slot, int row, int column, scalar value, dependence *depends);

#endif
