/* Elimination of one periodic system. In the natural order its last column fills in, and can grow
 * exponentially despite partial pivoting. Folded into the order 0, n-1, 1, n-2, ... the ring is a band with
 * two diagonals on each side, whose growth is bounded at any n. A position is a place in that order. */
#include "tridiag/host_system.h"

enum { WIDTH = PERIODIC_FACTOR_WIDTH, ROWS_BELOW = 2 };

/* A row's entries from the current step's column onwards. */
typedef struct {
    scalar at[WIDTH];
} band_row;

typedef struct {
    band_row entries;
    scalar right_side;
} equation;

static int index_at(int position, int n) {
    return position % 2 ? n - 1 - position / 2 : position / 2;
}

static int position_of(int index, int n) {
    return index <= (n - 1) / 2 ? 2 * index : 2 * (n - 1 - index) + 1;
}

/* Entries are added, since for n <= 2 they coincide. */
static equation equation_at(host_system system, int position, int first_column) {
    const int n = system.n, i = index_at(position, n);
    equation row = {.right_side = *element(system.x, i)};
    row.entries.at[position_of(i > 0 ? i - 1 : n - 1, n) - first_column] += *element(system.lower, i);
    row.entries.at[position_of(i < n - 1 ? i + 1 : 0, n) - first_column] += *element(system.upper, i);
    row.entries.at[position - first_column] += *element(system.diagonal, i);
    return row;
}

static void move_largest_to_front(equation *rows, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (magnitude(rows[i].entries.at[0]) > magnitude(rows[best].entries.at[0]))
            best = i;
    const equation displaced = rows[0];
    rows[0] = rows[best];
    rows[best] = displaced;
}

/* What is left of `row` for the next step, once `pivot_row` has cleared its first entry. */
static equation reduced(const equation *row, const equation *pivot_row) {
    const scalar multiplier = row->entries.at[0] / pivot_row->entries.at[0];
    equation rest = {.right_side = row->right_side - multiplier * pivot_row->right_side};
    for (int j = 1; j < WIDTH; j++)
        rest.entries.at[j - 1] = row->entries.at[j] - multiplier * pivot_row->entries.at[j];
    return rest;
}

/* Leaves U in `factor` and the transformed right-hand side in x. Returns the row of a bad pivot, or 0. */
static int eliminate(host_system system, bool may_pivot, band_row *factor) {
    const int n = system.n;
    equation rows[1 + ROWS_BELOW];
    for (int position = 0; position < ROWS_BELOW && position < n; position++)
        rows[position] = equation_at(system, position, 0);
    for (int step = 0; step < n; step++) {
        const int count = n - step > ROWS_BELOW ? 1 + ROWS_BELOW : n - step;
        if (count > ROWS_BELOW)
            rows[ROWS_BELOW] = equation_at(system, step + ROWS_BELOW, step);
        if (may_pivot)
            move_largest_to_front(rows, count);
        const equation pivot_row = rows[0];
        /* An infinite pivot would pass for an unknown of 0. */
        if (pivot_row.entries.at[0] == 0 || !is_finite(pivot_row.entries.at[0]))
            return index_at(step, n) + 1;
        factor[step] = pivot_row.entries;
        *element(system.x, index_at(step, n)) = pivot_row.right_side;
        for (int i = 1; i < count; i++)
            rows[i - 1] = reduced(&rows[i], &pivot_row);
    }
    return 0;
}

/* Returns the row of an unknown that is not finite, or 0. */
static int substitute_back(const band_row *factor, int n, vector_view x) {
    scalar solved[WIDTH] = {0}; /* from the current position onwards */
    for (int position = n - 1; position >= 0; position--) {
        const int i = index_at(position, n);
        scalar rest = *element(x, i);
        for (int j = WIDTH - 1; j > 0; j--) {
            solved[j] = solved[j - 1];
            rest -= factor[position].at[j] * solved[j];
        }
        solved[0] = rest / factor[position].at[0];
        if (!is_finite(solved[0]))
            return i + 1;
        *element(x, i) = solved[0];
    }
    return 0;
}

int TYPED(solve_periodic_host)(host_system system, bool may_pivot, void *scratch) {
    const int info = eliminate(system, may_pivot, scratch);
    return info ? info : substitute_back(scratch, system.n, system.x);
}
