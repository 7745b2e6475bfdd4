#include "common/tight.h"

#include "core/check_value.h"
#include "core/memory.h"
#include "core/queue.h"
#include "cuda/packed.h"
#include "host/packed.h"

bool shoal_check_limits(const routine_call *call, const size_rules *rules) {
    for (const size_rule *size = rules->sizes; size < rules->sizes + MAX_RULES; size++)
        if (size->is_limited && !size->values.each)
            return REFUSE(call,
                          "%s is NULL, so every block has max_%s, which must then be at most %d, a GPU's "
                          "limit with these bounds; the fixed-size forms have none",
                          size->name, size->name, size->values.bound);
    return true;
}

static bool is_left_out(const matrix_operand *matrix) {
    return matrix->ld.varies && !matrix->ld.each;
}

/* A result that replaces another operand must have its leading dimension. So if either is tight, a block
 * for which the other is not is bad. */
static void keep_in_place_alike(tight_call *tight) {
    matrix_operand *const *matrices = tight->matrices;
    for (int i = 0; i < MAX_RULES && matrices[i]; i++)
        for (int other = 0; other < MAX_RULES && matrices[other]; other++)
            if (matrices[i]->ld.each && is_left_out(matrices[other]) &&
                matrices[i]->starts.base == matrices[other]->starts.base &&
                (tight->is_written[i] || tight->is_written[other]))
                tight->rules.leading[i].stays_within =
                    tight->rules.sizes[tight->rules.leading[other].rows].values;
}

shoal_status shoal_choose_extents(const routine_call *call, extent_choice choice, extent first, extent second,
                                  int64_t batch, extent *chosen, void **scratch) {
    if (first.each == second.each && (!first.each || choice != ROWS_OF_BAND)) {
        *chosen =
            first.each ? varying_ld(first.each) : varying(NULL, chosen_extent_at(choice, first, second, 0));
        return SHOAL_SUCCESS;
    }
    const shoal_status status = shoal_take_scratch(call, scratch, sizeof(int) * (size_t)batch);
    if (status)
        return status;
    *chosen = varying_ld(*scratch);
    return FOR_BACKEND(call, shoal_choose_extents_cuda, shoal_choose_extents_host)(call, choice, first,
                                                                                   second, *scratch, batch);
}

static shoal_status set_tight(const routine_call *call, tight_call *tight, int index, int64_t batch) {
    const size_rule *rule = &tight->rules.leading[index];
    const extent rows = tight->rules.sizes[rule->rows].values, also = rule->also_reaches;
    const extent other = rule->holds_band ? tight->rules.sizes[rule->rows + 1].values
                         : also.varies    ? also
                                          : rows;
    return shoal_choose_extents(call, rule->holds_band ? ROWS_OF_BAND : LARGER_EXTENT, rows, other, batch,
                                &tight->matrices[index]->ld, &tight->scratch[index]);
}

shoal_status shoal_begin_tight(const routine_call *call, tight_call *tight, int64_t batch) {
    if (!shoal_check_limits(call, &tight->rules))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    keep_in_place_alike(tight);
    shoal_status status = SHOAL_SUCCESS;
    for (int i = 0; i < MAX_RULES && tight->matrices[i] && !status; i++)
        if (is_left_out(tight->matrices[i]))
            status = set_tight(call, tight, i, batch);
    return status;
}

shoal_status shoal_end_tight(const routine_call *call, const tight_call *tight, shoal_status status) {
    for (int i = 0; i < MAX_RULES; i++)
        if (tight->scratch[i])
            status = first_failure(status, shoal_return_scratch(call, tight->scratch[i]));
    return status;
}
