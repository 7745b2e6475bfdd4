#include "core/check.h"

#include "core/gpu.h"
#include "core/stepped.h"

#include <inttypes.h>
#include <stdio.h>

/* Whether `count` elements, `step` apart, fit in an address space. */
static bool is_addressable(int64_t step, int64_t count, size_t element_size) {
    int64_t elements = 0;
    int64_t bytes = 0;
    return count <= 1 || (!__builtin_mul_overflow(step, count - 1, &elements) &&
                          !__builtin_mul_overflow(elements, (int64_t)element_size, &bytes));
}

bool shoal_check_pointer(const routine_call *call, const char *name, const void *pointer, size_t alignment) {
    if (!shoal_check_not_null(call, name, pointer))
        return false;
    if ((uintptr_t)pointer % alignment != 0)
        return REFUSE(call, "%s is not aligned to %zu bytes", name, alignment);
    /* A kernel that faults takes the caller's whole CUDA context with it. */
    if (on_gpu(call) && !shoal_gpu_can_reach(call, pointer))
        return REFUSE(call, "%s is in host memory, but must be in the memory of the queue's GPU", name);
    return true;
}

static bool check_size(const routine_call *call, const char *name, extent size, int64_t batch) {
    if (size.bound < 0)
        return REFUSE(call, "%s%s is %d, but must not be negative", size.varies ? "max_" : "", name,
                      size.bound);
    return !size.each || batch <= 0 || shoal_check_pointer(call, name, size.each, _Alignof(int));
}

bool shoal_check_sizes(const routine_call *call, const size_rules *rules, int64_t batch) {
    for (int i = 0; i < MAX_RULES && rules->sizes[i].name; i++)
        if (!check_size(call, rules->sizes[i].name, rules->sizes[i].values, batch))
            return false;
    return true;
}

bool shoal_check_within(const routine_call *call, const size_rules *rules, int index, int limit_index) {
    const size_rule *size = &rules->sizes[index], *limit = &rules->sizes[limit_index];
    return size->values.varies || size->values.bound <= limit->values.bound ||
           REFUSE(call, "%s is %d, but must be at most %s, which is %d", size->name, size->values.bound,
                  limit->name, limit->values.bound);
}

/* The argument is named <prefix><suffix>. */
static bool check_step(const routine_call *call, const operand_role *role, const char *prefix, int64_t step) {
    return step >= 0 ||
           REFUSE(call, "%s%s is %" PRId64 ", but must not be negative", prefix, role->suffix, step);
}

static bool check_starts(const routine_call *call, const operand_role *role, block_starts starts,
                         const char *prefix) {
    const int64_t stride = starts.stride;
    if (!check_step(call, role, prefix, stride))
        return false;
    if (role->access == OPERAND_UNTOUCHED)
        return true;
    if (starts.is_pointer_array)
        return shoal_check_pointer(call, role->name, starts.base, _Alignof(void *));
    if (stride == 0 && role->access == OPERAND_WRITTEN && role->batch > 1)
        return REFUSE(call, "%s%s is 0, but the blocks of the output %s must be apart", prefix, role->suffix,
                      role->name);
    if (!is_addressable(stride, role->batch, role->element_size))
        return REFUSE(call, "%s%s is %" PRId64 ", which overflows an address over %" PRId64 " blocks", prefix,
                      role->suffix, stride, role->batch);
    return shoal_check_pointer(call, role->name, starts.base, role->alignment);
}

static bool check_varying_ld(const routine_call *call, const operand_role *role, extent ld) {
    char name[16];
    snprintf(name, sizeof name, "ld%s", role->suffix);
    return check_size(call, name, ld, role->batch);
}

bool shoal_check_matrix(const routine_call *call, const operand_role *role, matrix_operand matrix, int rows) {
    if (matrix.stepped)
        return check_step(call, role, "rowstep", matrix.stepped->row_step) &&
               check_step(call, role, "colstep", matrix.stepped->column_step) &&
               check_starts(call, role, matrix.starts, "stride");
    if (matrix.ld.each && !check_varying_ld(call, role, matrix.ld))
        return false;
    if (matrix.ld.bound < rows)
        return REFUSE(call, "ld%s is %d, but must be at least %d, the number of rows of %s", role->suffix,
                      matrix.ld.bound, rows, role->name);
    return check_starts(call, role, matrix.starts, "stride");
}

bool shoal_check_vector(const routine_call *call, const operand_role *role, vector_operand vector,
                        int length) {
    /* Interleaved storage has increment = batch, and an empty batch succeeds. */
    if (vector.increment == 0 && role->batch > 0)
        return REFUSE(call, "inc%s must not be 0", role->suffix);
    if (!is_addressable(vector.increment, length > 2 ? length : 2, role->element_size))
        return REFUSE(call, "inc%s is %" PRId64 ", which overflows an address", role->suffix,
                      vector.increment);
    return check_starts(call, role, vector.starts, "stride");
}

bool shoal_check_flat(const routine_call *call, const operand_role *role, block_starts flat, int length) {
    if (role->access != OPERAND_UNTOUCHED && role->batch > 1 && flat.stride > 0 && flat.stride < length)
        return REFUSE(call, "ld%s is %" PRId64 ", but must be at least %d, the length of a block's %s",
                      role->suffix, flat.stride, length, role->name);
    return check_starts(call, role, flat, "ld");
}

bool shoal_check_info(const routine_call *call, const int *info, int64_t batch) {
    return !info || batch == 0 || shoal_check_pointer(call, "info", info, _Alignof(int));
}
