/* A _vbatched call whose caller has left out arrays. A size without one is its bound, which extent_at gives
 * by itself. A leading dimension without one is tight, and gets its values here on the way to the back end.
 * The rules keep it at INT32_MAX, which every block passes. */
#ifndef SHOAL_COMMON_TIGHT_H
#define SHOAL_COMMON_TIGHT_H

#include "core/call.h"
#include "core/packed.h"

typedef struct {
    size_rules rules;                    /* for the back end */
    matrix_operand *matrices[MAX_RULES]; /* of its problem, in the order of rules.leading; NULL ends them */
    bool is_written[MAX_RULES];
    void *scratch[MAX_RULES];
} tight_call;

/* Refuses a size that has no array and whose bound is past a GPU's limit, since every block would be bad. */
bool shoal_check_limits(const routine_call *call, const size_rules *rules);

/* Sets *chosen to what `choice` makes of each block's two sizes, in a positive batch. If that takes an
 * array, it is *scratch, which the caller returns even after a failure. */
shoal_status shoal_choose_extents(const routine_call *call, extent_choice choice, extent first, extent second,
                                  int64_t batch, extent *chosen, void **scratch);

/* Checks the limits, and sets the leading dimensions that were left out. The batch is positive. */
shoal_status shoal_begin_tight(const routine_call *call, tight_call *tight, int64_t batch);

/* Follows shoal_begin_tight even if that failed. Returns `status`, or else a failure of its own. */
shoal_status shoal_end_tight(const routine_call *call, const tight_call *tight, shoal_status status);

#endif
