#include "common/grid.h"

#include "core/lattice.h"
#include "core/memory.h"
#include "core/overlap.h"
#include "core/queue.h"
#include "cuda/packed.h"
#include "host/packed.h"

#include <inttypes.h>
#include <stdio.h>

/* Cells of `width` bytes. Steps are in bytes too. */
typedef struct {
    const char *name;
    bool is_written;
    uintptr_t start;
    int64_t width, counts[MAX_GRID_RANK], steps[MAX_GRID_RANK];
} grid_memory;

static int64_t reach_along(const grid_memory *memory, int axis) {
    return memory->counts[axis] > 1 ? (memory->counts[axis] - 1) * memory->steps[axis] : 0;
}

/* Adds the memory's axes from `first` on, each `times` over. Returns how far they reach once. */
static int64_t add_axes(lattice *distances, const grid_memory *memory, int first, int times) {
    int64_t reach = 0;
    for (int axis = first; axis < MAX_GRID_RANK; axis++) {
        if (memory->counts[axis] > 1)
            shoal_lattice_add(distances, memory->steps[axis], times * (memory->counts[axis] - 1));
        reach += reach_along(memory, axis);
    }
    return reach;
}

/* Two points differ first along some axis, and by anything along the later ones. */
static bool points_overlap(const grid_memory *memory) {
    int budget = MOST_TRIES;
    for (int axis = 0; axis < MAX_GRID_RANK; axis++) {
        if (memory->counts[axis] <= 1)
            continue;
        lattice distances = {.count = 0};
        shoal_lattice_add(&distances, memory->steps[axis], memory->counts[axis] - 2);
        const int64_t middle = add_axes(&distances, memory, axis + 1, 2) - memory->steps[axis];
        if (shoal_lattice_meets(distances, middle - memory->width + 1, middle + memory->width - 1, &budget))
            return true;
    }
    return false;
}

static bool memories_meet(const grid_memory *a, const grid_memory *b) {
    lattice distances = {.count = 0};
    const int64_t span = add_axes(&distances, a, 0, 1) + a->width;
    const uintptr_t last = b->start + (uintptr_t)add_axes(&distances, b, 0, 1);
    if (a->start >= last + (uintptr_t)b->width || b->start >= a->start + (uintptr_t)span)
        return false;
    const int64_t between = (int64_t)(last - a->start);
    int budget = MOST_TRIES;
    return shoal_lattice_meets(distances, between - a->width + 1, between + b->width - 1, &budget);
}

static bool check_shape(const routine_call *call, const grid_call *grid, int64_t *lines) {
    if (!(shoal_check_queue(call) && shoal_check_range(call, "rank", grid->rank, 1, MAX_GRID_RANK) &&
          shoal_check_not_null(call, "sizes", grid->sizes) &&
          shoal_check_range(call, "axis", grid->axis, 0, grid->rank - 1)))
        return false;
    double count = 1;
    for (int axis = 0; axis < grid->rank; axis++) {
        if (grid->sizes[axis] < 0)
            return REFUSE(call, "sizes[%d] is %d, but must not be negative", axis, grid->sizes[axis]);
        count *= axis == grid->axis ? 1 : grid->sizes[axis];
    }
    if (count >= 0x1p53)
        return REFUSE(call, "sizes give %g lines, which no memory holds", count);
    *lines = (int64_t)count;
    return true;
}

/* For a grid that has points. */
static bool locate(const routine_call *call, const grid_call *grid, const grid_operand *operand,
                   grid_memory *memory) {
    const int64_t size = (int64_t)grid->element_size;
    char steps[16];
    snprintf(steps, sizeof steps, "steps%s", operand->suffix);
    if (!shoal_check_pointer(call, operand->name, operand->base, grid->alignment) ||
        !shoal_check_not_null(call, steps, operand->steps))
        return false;
    double span = (double)operand->entries;
    for (int axis = 0; axis < grid->rank; axis++) {
        const int64_t step = operand->steps[axis];
        const bool must_move = grid->sizes[axis] > 1 && (operand->is_written || axis == grid->axis);
        if (step < must_move)
            return REFUSE(call, "%s[%d] is %" PRId64 ", but must %s", steps, axis, step,
                          must_move ? "be positive" : "not be negative");
        if (!operand->is_written && grid->sizes[axis] > 1 && step > 0 && step < operand->entries)
            return REFUSE(call, "%s[%d] is %" PRId64 ", but each point of %s has %" PRId64 " entries", steps,
                          axis, step, operand->name, operand->entries);
        span += (double)step * (grid->sizes[axis] - 1);
    }
    if (span * (double)size > LONGEST_SPAN)
        return REFUSE(call, "%s overflows an address", steps);
    *memory = (grid_memory){operand->name, operand->is_written, (uintptr_t)operand->base,
                            .width = operand->entries * size};
    for (int axis = 0; axis < grid->rank; axis++)
        if (grid->sizes[axis] > 1)
            memory->counts[axis] = grid->sizes[axis], memory->steps[axis] = operand->steps[axis] * size;
    return !operand->is_written || !points_overlap(memory) ||
           REFUSE(call, "%s makes the points of the output %s overlap", steps, operand->name);
}

static bool check_operands(const routine_call *call, const grid_call *grid, int count, int64_t lines) {
    grid_memory all[MAX_GRID_OPERANDS + 2];
    for (int i = 0; i < count; i++)
        if (!locate(call, grid, &grid->operands[i], &all[i]))
            return false;
    if (grid->info)
        all[count++] =
            (grid_memory){"info", true, (uintptr_t)grid->info, sizeof(int), {lines}, {sizeof(int)}};
    /* The front end refuses a bad stride. */
    const block_starts *flat = grid->flat.starts;
    const int64_t size = (int64_t)grid->element_size;
    const int64_t entries = flat ? grid->flat.entries(grid->flat.problem) : 0;
    if (entries > 0 && flat->stride >= 0 &&
        (double)flat->stride * (double)size * (double)lines <= LONGEST_SPAN)
        all[count++] =
            (grid_memory){grid->flat.name, grid->flat.is_written, (uintptr_t)flat->base, entries * size,
                          {lines},         {flat->stride * size}};
    for (const grid_memory *output = all; output < all + count; output++)
        for (const grid_memory *other = all; output->is_written && other < all + count; other++)
            if (other != output && memories_meet(other, output))
                return shoal_refuse_overlap(call, output->name, other->name);
    return true;
}

/* Describes an operand by a stride, or else adds it to those that need pointers. */
static void describe_lines(const grid_call *grid, const grid_operand *operand, grid_lines *by_pointer) {
    int64_t *const steps = by_pointer->steps[by_pointer->count], lines = 1;
    bool has_stride = true;
    int across = 0;
    for (int axis = 0; axis < grid->rank; axis++) {
        if (axis == grid->axis || grid->sizes[axis] == 1)
            continue;
        by_pointer->sizes[across] = grid->sizes[axis], steps[across++] = operand->steps[axis];
        has_stride =
            has_stride && operand->steps[axis] % lines == 0 && operand->steps[axis] / lines == steps[0];
        lines *= grid->sizes[axis];
    }
    operand->lines->increment = grid->sizes[grid->axis] > 1 ? operand->steps[grid->axis] : operand->entries;
    operand->lines->starts = has_stride ? by_stride(operand->base, across ? steps[0] : 0) : by_pointers(NULL);
    if (!has_stride)
        by_pointer->arrays[by_pointer->count++] =
            (pointer_array){(uintptr_t)operand->base, grid->element_size, NULL, lines};
}

shoal_status shoal_begin_grid(const routine_call *call, grid_call *grid) {
    int64_t lines = 0;
    if (!check_shape(call, grid, &lines))
        return SHOAL_ERROR_INVALID_ARGUMENT;
    *grid->length = fixed(grid->sizes[grid->axis]), *grid->batch = all_blocks(lines);
    bool has_points = lines > 0 && grid->length->bound > 0;
    int count = 0;
    for (; count < MAX_GRID_OPERANDS && grid->operands[count].name; count++) {
        has_points = has_points && grid->operands[count].entries > 0;
        grid->operands[count].lines->increment = 1;
    }
    if (!has_points)
        return SHOAL_SUCCESS;
    if (!check_operands(call, grid, count, lines))
        return SHOAL_ERROR_INVALID_ARGUMENT;

    grid_lines by_pointer = {.sizes = {1, 1, 1}};
    for (int i = 0; i < count; i++)
        describe_lines(grid, &grid->operands[i], &by_pointer);
    if (by_pointer.count == 0)
        return SHOAL_SUCCESS;
    const shoal_status status =
        shoal_take_scratch(call, &grid->scratch, sizeof(void *) * (size_t)(lines * by_pointer.count));
    if (status)
        return status;
    for (int i = 0, made = 0; i < count; i++) {
        block_starts *starts = &grid->operands[i].lines->starts;
        if (starts->is_pointer_array)
            starts->base = by_pointer.arrays[made].pointers = (void **)grid->scratch + made * lines, made++;
    }
    return FOR_BACKEND(call, shoal_point_to_lines_cuda, shoal_point_to_lines_host)(call, &by_pointer);
}

shoal_status shoal_end_grid(const routine_call *call, const grid_call *grid, shoal_status status) {
    return grid->scratch ? first_failure(status, shoal_return_scratch(call, grid->scratch)) : status;
}
