/* What F holds for one line: a label, and then planes with an entry for each step of an elimination.
 *
 * A ring is eliminated in the order 0, n-1, 1, n-2, ..., which makes it a band of twice the width. In the
 * natural order its last columns would fill in, and could grow despite pivoting. A position is a place in the
 * order of elimination, and a line's width is the number of diagonals on each side in that order. */
#ifndef SHOAL_LINES_FACTOR_LAYOUT_H
#define SHOAL_LINES_FACTOR_LAYOUT_H

#include "core/operand.h"

enum { LONGEST_LINE = 1 << 30, LARGEST_LINE_BLOCK = 1024 };

/* Rows of the identity fill the planes up to a multiple of ROWS_AT_ONCE. */
enum { LABEL_ENTRIES = 8, ROWS_AT_ONCE = 8, WIDEST_LINE = 4 };

SHOAL_SHARED_CODE int line_width(int sides, bool is_periodic) {
    return is_periodic ? 2 * sides : sides;
}

SHOAL_SHARED_CODE int padded_length(int n) {
    return (n + ROWS_AT_ONCE - 1) & -ROWS_AT_ONCE;
}

/* The planes: the scale of the position's row, the multipliers of its step, the reciprocal of its pivot, its
 * row of U divided by that pivot, and how far below the pivot was. Without interchanges, only the first
 * `width` entries of a row of U count. `distance` is from 1. */
enum { SCALE_PLANE };

SHOAL_SHARED_CODE int lower_plane(int distance) {
    return distance;
}

SHOAL_SHARED_CODE int pivot_plane(int width) {
    return width + 1;
}

SHOAL_SHARED_CODE int upper_plane(int width, int distance) {
    return width + 1 + distance;
}

SHOAL_SHARED_CODE int interchange_plane(int width) {
    return 3 * width + 2;
}

SHOAL_SHARED_CODE int64_t line_factor_entries(int n, int width) {
    return n == 0 ? 0 : LABEL_ENTRIES + (int64_t)padded_length(n) * (interchange_plane(width) + 1);
}

SHOAL_SHARED_CODE int row_at(int position, int n, bool is_periodic) {
    return !is_periodic ? position : position & 1 ? n - 1 - (position >> 1) : position >> 1;
}

SHOAL_SHARED_CODE int position_of_row(int row, int n, bool is_periodic) {
    return !is_periodic ? row : 2 * row < n ? 2 * row : 2 * (n - 1 - row) + 1;
}

/* Block-tridiagonal lines have such a label too, and then a band or nine blocks for each row, beside three of
 * the matrix. A plain band needs only six. */
SHOAL_SHARED_CODE int64_t block_factor_entries(int rows, int b, bool is_periodic) {
    return rows == 0 || b == 0 ? 0 : LABEL_ENTRIES + (int64_t)rows * b * ((is_periodic ? 12 : 9) * b + 2);
}

#endif
