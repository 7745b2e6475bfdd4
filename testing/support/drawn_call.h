/* A drawn call, as a routine's `fill` and `check` see it. routine.h includes this. */
#ifndef TESTING_DRAWN_CALL_H
#define TESTING_DRAWN_CALL_H

#include "support/case_plan.h"
#include "support/qr_checks.h"
#include "support/tridiagonals.h"

/* Blocks of one size. Only _vbatched has several groups. */
struct group {
    const drawn_call *whole;
    routine_call is;        /* their sizes and options */
    int first, count;       /* in the batch */
    operand of[SLOT_COUNT]; /* but for the flat ones, which block_at finds. A shared input has one block. */
    operand unprepared;     /* for a `fill` that factors A */
    const void *notes;      /* from `fill` to `check` */
};

/* Block i of the group. An output has no result if the call passed NULL for it. */
block_data block_at(const group *blocks, int i);

/* The whole batch's, or NULL. */
const int *infos_of(const group *blocks);

/* Whether the call ran out of memory, and has left this output of the block as it was. */
bool was_not_reached(const group *blocks, const block_data *block, int slot);

void expect_small_ratio(const group *blocks, const block_data *block);

/* Returns the info of a solve by elimination, which must fit A. The notes must be the blocks' kinds. */
int checked_info(const group *blocks, const block_data *block, int result_slot);

#endif
