/* The _grid form of the line solvers. It checks a grid, and describes its lines as the other forms do: by a
 * stride where one leads from each line to the next, and otherwise by pointers that it makes in scratch. */
#ifndef SHOAL_COMMON_GRID_H
#define SHOAL_COMMON_GRID_H

#include "core/call.h"
#include "core/packed.h"

typedef struct {
    const char *name, *suffix; /* a NULL name ends the list */
    const void *base;
    const int64_t *steps;
    int64_t entries; /* at each point */
    bool is_written;
    vector_operand *lines; /* in the problem */
} grid_operand;

typedef struct {
    int rank;
    const int *sizes;
    int axis;
    size_t element_size, alignment;
    grid_operand operands[MAX_GRID_OPERANDS];
    /* These two must stay apart from the operands too. */
    struct {
        const char *name; /* or NULL */
        const block_starts *starts;
        bool is_written;
        int64_t (*entries)(const void *problem); /* for each line, once the problem has its length */
        const void *problem;
    } flat;
    const int *info;
    extent *length; /* in the problem */
    block_set *batch;
    void *scratch;
} grid_call;

/* Sets the problem's length, batch and lines. */
shoal_status shoal_begin_grid(const routine_call *call, grid_call *grid);

/* Follows shoal_begin_grid even if that failed. Returns `status`, or else a failure of its own. */
shoal_status shoal_end_grid(const routine_call *call, const grid_call *grid, shoal_status status);

#endif
