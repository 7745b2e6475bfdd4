/* How a _stepped call reaches a back end. A matrix that is column-major after all goes as it is. The others
 * go to kernels that take steps, where there are such, or else through column-major copies in scratch, a
 * round of blocks at a time. */
#ifndef SHOAL_COMMON_STAGING_H
#define SHOAL_COMMON_STAGING_H

#include "core/call.h"
#include "core/size_rules.h"
#include "core/stepped.h"

/* Where a problem keeps an operand. A list of these ends with a width of 0. */
typedef struct {
    uint16_t offset;
    uint8_t width; /* of its elements */
    uint8_t kind;
} problem_field;

enum { MATRIX_FIELD, STARTS_FIELD, POINTER_FIELD };

typedef struct {
    routine_call call; /* for the back end */
    void *problem;
    const problem_field *fields;
    block_set *blocks;
    bool may_take_steps;
    shoal_status status; /* of the last round */

    enum { NOT_BEGUN, OFFERED_STEPS, IN_ROUNDS } phase;
    struct {
        matrix_operand *operand, given;
        char *copy;
    } staged[MAX_RULES];
    int staged_count;
    matrix_operand *replaced, *replacing; /* an input whose result goes in its place, and that result */
    size_t width;
    int64_t batch, round_size;
    void *scratch;
} staging;

/* The rounds change the problem, whose batch is `blocks`. `may_take_steps` says whether a GPU's back end
 * looks for steps, and so can decline them with NO_KERNEL_FOR_STEPS. */
void shoal_begin_rounds(const routine_call *call, staging *rounds, void *problem, const problem_field *fields,
                        block_set *blocks, bool may_take_steps);

/* Returns true if the problem is ready for the back end, whose status must go in `status` before this is
 * called again. That is the whole call's once it returns false. */
bool shoal_next_round(staging *rounds);

#endif
