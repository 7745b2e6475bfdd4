/* A thread copies a piece at a time: the first two axes whole, along a run of the third. */
#include "host/arrays.h"

#include "host/loop.h"

#include <string.h>

enum { ELEMENTS_IN_A_PIECE = 1 << 14 };

typedef struct {
    const array_copy *copy;
    int64_t run, runs;
} pieces;

/* It is inlined for each size, so that memcpy is a move. */
static inline void copy_plane(const array_copy *copy, size_t bytes, const char *from, char *to,
                              int64_t depth) {
    const copy_axis inner = copy->axes[0], outer = copy->axes[1];
    const bool clears = !copy->keeps_other_triangle;
    for (int64_t j = 0; j < outer.size; j++)
        for (int64_t i = 0; i < inner.size; i++) {
            char *const target = to + i * inner.to + j * outer.to;
            if (depth + i * inner.depth + j * outer.depth >= 0)
                memmove(target, from + i * inner.from + j * outer.from, bytes);
            else if (clears)
                memset(target, 0, bytes);
        }
}

static void copy_piece(const void *problem, int64_t piece, void *scratch) {
    (void)scratch;
    const pieces *all = problem;
    const array_copy *copy = all->copy;
    const copy_axis *axes = copy->axes;
    copy_axis start = {0};
    for (int64_t rest = piece / all->runs, axis = 3; axis < copy->rank; rest /= axes[axis++].size) {
        const int64_t index = rest % axes[axis].size;
        start.from += index * axes[axis].from, start.to += index * axes[axis].to,
            start.depth += index * axes[axis].depth;
    }
    const int64_t first = piece % all->runs * all->run;
    for (int64_t k = first; k < first + all->run && k < axes[2].size; k++) {
        const char *from = copy->from + start.from + k * axes[2].from;
        char *to = copy->to + start.to + k * axes[2].to;
        const int64_t depth = start.depth + k * axes[2].depth;
        if (copy->element_size == 4)
            copy_plane(copy, 4, from, to, depth);
        else if (copy->element_size == 8)
            copy_plane(copy, 8, from, to, depth);
        else
            copy_plane(copy, 16, from, to, depth);
    }
}

shoal_status shoal_copy_array_host(const routine_call *call, const array_copy *copy) {
    const int64_t plane = copy->axes[0].size * copy->axes[1].size, length = copy->axes[2].size;
    const int64_t wanted = 1 + ELEMENTS_IN_A_PIECE / plane, run = wanted < length ? wanted : length;
    const pieces all = {copy, run, (length + run - 1) / run};
    int64_t count = all.runs;
    for (int axis = 3; axis < copy->rank; axis++)
        count *= copy->axes[axis].size;
    return shoal_host_run(call, &(const host_work){copy_piece, &all, count, 4 * (double)(plane * run), 0});
}

shoal_status shoal_find_failure_host(const routine_call *call, const int *info, int64_t batch,
                                     int64_t *block) {
    (void)call;
    int64_t first = 0;
    while (first < batch && info[first] == 0)
        first++;
    *block = first < batch ? first : -1;
    return SHOAL_SUCCESS;
}
