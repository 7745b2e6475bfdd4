#include "stepped.h"

typedef struct {
    routine_call call; /* first, for run_call */
    workload *packed;
} stepped_workload;

static bool is_laid_out(const workload *work, int slot) {
    return work->shapes[slot].kind == MATRICES || work->shapes[slot].kind == VECTORS;
}

static bool copy_operands(const stepped_workload *work, bool to_steps) {
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (!is_laid_out(work->packed, slot))
            continue;
        const operand_shape shape = work->packed->shapes[slot];
        const argument *packed = &work->packed->call.of[slot], *own = &work->call.of[slot];
        const int64_t sizes[] = {shape.rows, shape.columns, work->packed->arrays[slot].batch},
                      by_columns[] = {1, shape.rows, packed->stride},
                      steps[] = {own->increment, own->ld, own->stride};
        if (shoal_copy_array(work->call.queue, SHOAL_FULL, 3, sizes, sizeof(scalar),
                             (to_steps ? packed : own)->data, to_steps ? by_columns : steps,
                             (to_steps ? own : packed)->data, to_steps ? steps : by_columns))
            return false;
    }
    return true;
}

static bool restore(void *context) {
    const stepped_workload *work = context;
    return workload_restore(work->packed) && copy_operands(work, true);
}

static bool lay_out(stepped_workload *work, int slot) {
    const operand_shape shape = work->packed->shapes[slot];
    const batch_array *array = &work->packed->arrays[slot];
    argument *own = &work->call.of[slot];
    const bool is_by_rows = work->call.variant->layout == ROW_MAJOR;
    own->increment = is_by_rows ? shape.columns : array->batch;
    own->ld = is_by_rows ? 1 : (int)(array->batch * shape.rows);
    own->stride = is_by_rows || own->stride == 0 ? own->stride : 1;
    return array->batch * shape.rows <= INT32_MAX &&
           !shoal_malloc(work->call.queue, &own->data, array_bytes(array));
}

double time_stepped(workload *work) {
    stepped_workload stepped = {work->call, work};
    stepped.call.has_steps = true;
    bool is_made = true;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        is_made = is_made && (!is_laid_out(work, slot) || lay_out(&stepped, slot));
    double time = is_made ? median_time(work->bench, restore, run_call, &stepped) : NAN;
    time = !isnan(time) && copy_operands(&stepped, false) ? time : NAN;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (stepped.call.of[slot].data != work->call.of[slot].data)
            shoal_free(work->call.queue, stepped.call.of[slot].data);
    return time;
}
