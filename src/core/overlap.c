#include "core/overlap.h"

#include "core/lattice.h"

#include <inttypes.h>
#include <string.h>

/* Elements of `width` bytes at start + i rows.step + j columns.step + k blocks.step. */
typedef struct {
    int64_t count, step;
} axis;

typedef struct {
    uintptr_t start;
    int64_t width;
    axis rows, columns, blocks;
    bool is_lower;
} region;

static int64_t reach(axis along) {
    return (along.count - 1) * along.step;
}

/* From the first element to the last. */
static int64_t span(const region *memory) {
    return reach(memory->rows) + reach(memory->columns) + reach(memory->blocks);
}

/* Counted backwards from b's last element, a distance between two elements is a sum of positive terms. */
static bool boxes_meet(const region *a, const region *b, int *budget) {
    const uintptr_t last = b->start + (uintptr_t)span(b);
    if (a->start >= last + (uintptr_t)b->width || b->start >= a->start + (uintptr_t)(span(a) + a->width))
        return false;
    lattice distances = {.count = 0};
    const axis axes[MAX_LATTICE_TERMS] = {a->rows, a->columns, a->blocks, b->rows, b->columns, b->blocks};
    for (int i = 0; i < MAX_LATTICE_TERMS; i++)
        shoal_lattice_add(&distances, axes[i].step, axes[i].count - 1);
    const int64_t between = (int64_t)(last - a->start);
    return shoal_lattice_meets(distances, between - a->width + 1, between + b->width - 1, budget);
}

static region part_of(const region *whole, int64_t row, int64_t column, int64_t rows, int64_t columns,
                      bool is_lower) {
    region part = *whole;
    part.start += (uintptr_t)(row * whole->rows.step + column * whole->columns.step);
    part.rows.count = rows, part.columns.count = columns, part.is_lower = is_lower;
    return part;
}

static bool is_triangle(const region *memory) {
    return memory->is_lower && memory->columns.count > 1;
}

/* A triangle is a rectangle between two smaller ones. */
static bool regions_meet(const region *a, const region *b, int *budget) {
    if (!boxes_meet(a, b, budget))
        return false;
    if (!is_triangle(a))
        return !is_triangle(b) || regions_meet(b, a, budget);
    const int64_t half = a->columns.count / 2, below = a->rows.count - half;
    const region between = part_of(a, half, 0, below, half, false),
                 first = part_of(a, 0, 0, half, half, true),
                 second = part_of(a, half, half, below, a->columns.count - half, true);
    return regions_meet(&between, b, budget) || regions_meet(&first, b, budget) ||
           regions_meet(&second, b, budget);
}

static bool overlaps(const region *other, const region *output) {
    int budget = MOST_TRIES;
    return regions_meet(other, output, &budget);
}

static axis in_bytes(int64_t count, int64_t step, int64_t width) {
    return (axis){count, count > 1 ? step * width : 0};
}

/* The first `blocks` of an operand, from `base`. Returns false if they are empty, or too large to exist. */
static bool locate(const footprint *operand, const void *base, int64_t blocks, region *memory) {
    const int64_t width = (int64_t)operand->role->element_size, stride = operand->starts->stride;
    if (operand->rows <= 0 || operand->columns <= 0 ||
        (double)operand->row_step * (operand->rows - 1) +
                (double)operand->column_step * (operand->columns - 1) +
                (double)stride * (double)(blocks - 1) >
            LONGEST_SPAN / (double)width)
        return false;
    *memory = (region){(uintptr_t)base + (uintptr_t)operand->offset * (uintptr_t)width,
                       width,
                       in_bytes(operand->rows, operand->row_step, width),
                       in_bytes(operand->columns, operand->column_step, width),
                       in_bytes(blocks, stride, width),
                       operand->is_lower};
    return true;
}

/* Two blocks meet only if the first meets one as far from it. */
static bool blocks_overlap(const region *output) {
    if (output->blocks.count == 1 ||
        output->blocks.step >= reach(output->rows) + reach(output->columns) + output->width)
        return false;
    region first = *output, rest = *output;
    first.blocks.count = 1;
    rest.blocks.count--, rest.start += (uintptr_t)output->blocks.step;
    return overlaps(&first, &rest);
}

/* Memory whose address the host has: a strided operand, or an array with an entry for each block. */
typedef struct {
    const char *name;
    bool is_written;
    uintptr_t end;
    region memory;
} argument;

typedef struct {
    argument each[MAX_OPERANDS + 2 * MAX_RULES + 1];
    int count;
} argument_list;

static void add(argument_list *list, const char *name, bool is_written, const region *memory) {
    list->each[list->count++] =
        (argument){name, is_written, memory->start + (uintptr_t)(span(memory) + memory->width), *memory};
}

static void add_array(argument_list *list, const char *name, bool is_written, const void *array,
                      int64_t width, int64_t batch) {
    if (array && (double)batch * (double)width <= LONGEST_SPAN)
        add(list, name, is_written,
            &(const region){(uintptr_t)array, width, {1, 0}, {1, 0}, {batch, width}, false});
}

bool shoal_refuse_overlap(const routine_call *call, const char *output, const char *other) {
    const bool is_inverse = strcmp(output, "Ainv") == 0 && strcmp(other, "A") == 0;
    return REFUSE(call, "%s overlaps %s, but an output must share no memory with another argument%s", output,
                  other, is_inverse ? ", unless Ainv is A with the same layout" : "");
}

static bool check_pairs(const routine_call *call, const argument_list *list) {
    const argument *const end = list->each + list->count;
    for (const argument *output = list->each; output < end; output++)
        for (const argument *other = list->each; output->is_written && other < end; other++)
            if (other->memory.start < output->end && output->memory.start < other->end &&
                (other > output || !other->is_written) && overlaps(&other->memory, &output->memory))
                return shoal_refuse_overlap(call, output->name, other->name);
    return true;
}

static bool is_used_by_pointers(const footprint *operand) {
    return operand->role->access != OPERAND_UNTOUCHED && operand->starts->is_pointer_array;
}

/* Pointer arrays that share an entry have two blocks with one start, wherever that is. */
static bool share_a_block(const footprint *other, const footprint *output, int64_t batch) {
    const uintptr_t a = (uintptr_t)other->starts->base, b = (uintptr_t)output->starts->base;
    region others, outputs;
    return (a < b ? b - a : a - b) / sizeof(void *) < (uint64_t)batch && locate(other, NULL, 1, &others) &&
           locate(output, NULL, 1, &outputs) && overlaps(&others, &outputs);
}

static bool check_pointer_arrays(const routine_call *call, const footprint *operands, int count,
                                 int64_t batch) {
    for (const footprint *output = operands; output < operands + count; output++) {
        if (output->role->access != OPERAND_WRITTEN || !is_used_by_pointers(output))
            continue;
        for (const footprint *other = operands; other < operands + count; other++)
            if (other != output && is_used_by_pointers(other) && share_a_block(other, output, batch))
                return shoal_refuse_overlap(call, output->role->name, other->role->name);
    }
    return true;
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

/* Whether two entries of one block are the same element. */
static bool entries_coincide(const stepped_matrix *given) {
    if (given->rows == 1 || given->columns == 1)
        return (given->rows > 1 && given->row_step == 0) || (given->columns > 1 && given->column_step == 0);
    const int64_t unit = common_divisor(given->row_step, given->column_step);
    return unit == 0 || (given->column_step / unit < given->rows && given->row_step / unit < given->columns);
}

static bool refuse_steps(const routine_call *call, const footprint *operand, const char *fault) {
    const operand_role *role = operand->role;
    const stepped_matrix *given = operand->stepped;
    return REFUSE(call,
                  "%s has %" PRId64 " blocks of %d x %d with rowstep%s = %" PRId64 ", colstep%s = %" PRId64
                  " and stride%s = %" PRId64 ", which %s",
                  role->name, role->batch, given->rows, given->columns, role->suffix, given->row_step,
                  role->suffix, given->column_step, role->suffix, operand->starts->stride, fault);
}

static bool note_and_check_steps(const routine_call *call, const footprint *operand) {
    const operand_role *role = operand->role;
    stepped_matrix *given = operand->stepped;
    given->part = !operand->is_lower ? SHOAL_FULL : operand->is_transposed ? SHOAL_UPPER : SHOAL_LOWER;
    given->is_touched = role->access != OPERAND_UNTOUCHED,
    given->is_written = role->access == OPERAND_WRITTEN;
    if (!given->is_touched || given->rows == 0 || given->columns == 0)
        return true;
    const double reach = (double)given->row_step * (given->rows - 1) +
                         (double)given->column_step * (given->columns - 1) +
                         (double)operand->starts->stride * (double)(role->batch - 1);
    if (reach > LONGEST_SPAN / (double)role->element_size)
        return refuse_steps(call, operand, "takes it beyond any memory");
    return !given->is_written || !entries_coincide(given) ||
           refuse_steps(call, operand, "puts two entries of that output in one place");
}

bool shoal_check_apart(const routine_call *call, const size_rules *rules, const footprint *operands,
                       int count) {
    const int64_t batch = operands->role->batch;
    if (batch == 0)
        return true;
    argument_list list;
    list.count = 0;
    for (const footprint *operand = operands; operand < operands + count; operand++) {
        const operand_role *role = operand->role;
        const bool is_written = role->access == OPERAND_WRITTEN;
        region memory;
        if (operand->stepped && !note_and_check_steps(call, operand))
            return false;
        if (is_used_by_pointers(operand)) {
            add_array(&list, role->name, false, operand->starts->base, sizeof(void *), batch);
        } else if (role->access != OPERAND_UNTOUCHED &&
                   locate(operand, operand->starts->base, batch, &memory)) {
            if (is_written && blocks_overlap(&memory))
                return operand->stepped
                           ? refuse_steps(call, operand, "makes the blocks of that output overlap")
                           : REFUSE(call,
                                    "stride%s is %" PRId64
                                    ", which makes the blocks of the output %s overlap",
                                    role->suffix, operand->starts->stride, role->name);
            add(&list, role->name, is_written, &memory);
        }
    }
    add_array(&list, "info", true, rules->info, sizeof(int), batch);
    for (int i = 0; i < MAX_RULES && rules->sizes[0].values.varies; i++) {
        add_array(&list, rules->sizes[i].name, false, rules->sizes[i].values.each, sizeof(int), batch);
        add_array(&list, rules->leading[i].name, false, rules->leading[i].values.each, sizeof(int), batch);
    }
    return check_pairs(call, &list) && check_pointer_arrays(call, operands, count, batch);
}
