/* Vectors run down the columns of a block. Memory limits the speed, so each sweep asks for the next one's
 * factors. */
#include "blocklines/substitution.h"

#include "host/column.h"

/* b entries, with room for a whole last vector. */
typedef scalar row_of_unknowns[LARGEST_SUBSTITUTED_BLOCK + PER_VECTOR];

/* to = from - block x, or block x if `from` is NULL. */
TILE_CODE void multiply_block(int b, scalar *to, const scalar *from, const scalar *block, const scalar *x) {
    for (int i = 0; i < b; i += PER_VECTOR) {
        const vector_part part = first_entries(smaller(b - i, PER_VECTOR));
        vector sum = broadcast(0);
        for (int j = 0; j < b; j++)
            sum += scaled(load_part(block + (ptrdiff_t)j * b + i, part), x[j]);
        store_vector(to + i, from ? load_part(from + i, part) - sum : sum);
    }
}

/* GCC would drop a call that only prefetches. */
TILE_CODE void prefetch_entries(const scalar *first, int count, intptr_t bytes_on) {
    const int bytes = count * (int)sizeof(scalar);
    for (int i = 0; i < bytes; i += CACHE_LINE)
        prefetch(first, bytes_on + i);
    prefetch(first, bytes_on + bytes - 1);
}

void LEVELED(substitute_blocks)(const block_line *given) {
    const block_line own = *given, *const line = &own;
    const int b = line->b, last = line->rows - 1;
    const bool is_ring = line->problem->is_periodic;
    const int64_t step = cell_step(line->problem->x, b);
    scalar *const x = cell_at(line, &line->problem->x, b, 0), *const y = line->solution;
    const block_line_problem *problem = line->problem;
    const int64_t next = line->number + (line->number + 1 < problem->batch.count);
    const intptr_t ahead = (intptr_t)sizeof(scalar) * problem->factors.stride,
                   x_ahead = bytes_between(x, block_start(problem->x.starts, next, sizeof(scalar)));
    row_of_unknowns rest, later, ring_end;
    memset(ring_end, 0, sizeof(scalar) * (size_t)b);
    for (int64_t row = 0; row <= last; row++) {
        prefetch_entries(block_at(line, DIAGONAL, (int)row), b * b, 0);
        prefetch_entries(block_at(line, AFTER, (int)row), b * b, 0);
        for (int i = 0; i < b; i += PER_VECTOR) {
            const vector_part part = first_entries(smaller(b - i, PER_VECTOR));
            const vector scales = load_part(scales_of(line) + row * b + i, part);
            store_vector(y + row * b + i, load_part(x + row * step + i, part) *
                                              (IS_COMPLEX ? scales + parts_swapped(scales) : scales));
        }
        if (row == 0)
            continue;
        multiply_block(b, y + row * b, y + row * b, block_at(line, TO_AFTER, (int)row - 1),
                       y + (row - 1) * b);
        if (is_ring)
            multiply_block(b, ring_end, ring_end, block_at(line, TO_BEFORE, (int)row - 1), y + (row - 1) * b);
    }
    for (int i = 0; i < b; i++)
        rest[i] = y[(int64_t)last * b + i] + ring_end[i];
    for (int64_t row = last; row >= 0; row--) {
        prefetch_entries(block_at(line, TO_AFTER, last - (int)row), b * b, ahead);
        prefetch_entries(scales_of(line) + (last - row) * b, b, ahead);
        prefetch_entries(x + (last - row) * step, b, x_ahead);
        if (row < last)
            multiply_block(b, rest, y + row * b, block_at(line, AFTER, (int)row), later);
        if (row < last && is_ring)
            multiply_block(b, rest, rest, block_at(line, BEFORE, (int)row), x + last * step);
        multiply_block(b, later, NULL, block_at(line, DIAGONAL, (int)row), rest);
        for (int i = 0; i < b; i += PER_VECTOR)
            store_part(x + row * step + i, first_entries(smaller(b - i, PER_VECTOR)), load_vector(later + i));
    }
}
