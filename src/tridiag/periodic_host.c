/* Elimination of one periodic system. In the natural order its last column fills in, and can grow
 * exponentially despite partial pivoting. Folded into the order 0, n-1, 1, n-2, ... the ring is a band with
 * two diagonals on each side, whose growth is bounded at any n. A position is a place in that order.
 *
 * A solution must pass a test of its residual. One that does not is sought again in the next safer way, and
 * after the safest is refined. */
#include "tridiag/host_system.h"
#include "tridiag/tridiag.h"

enum { WIDTH = 5, ROWS_BELOW = 2 };

/* Partial pivoting takes no harm from the scales of columns, but does from those of rows. Equilibrating the
 * rows turns that around. */
typedef enum { UNPIVOTED, PIVOTED, EQUILIBRATED } elimination;

/* A row's entries from the current step's column onwards. */
typedef struct {
    scalar at[WIDTH];
} band_row;

typedef struct {
    band_row entries;
    scalar right_side;
} equation;

_Static_assert(PERIODIC_SCRATCH_WIDTH == WIDTH + 1, "the scratch holds U and the solution");

static int index_at(int position, int n) {
    return position % 2 ? n - 1 - position / 2 : position / 2;
}

static int position_of(int index, int n) {
    return index <= (n - 1) / 2 ? 2 * index : 2 * (n - 1 - index) + 1;
}

static inline real greater(real first, real second) {
    return first > second ? first : second;
}

static inline real larger_part(scalar value) {
    return greater(fabs(real_part(value)), fabs(imaginary_part(value)));
}

static inline real largest_entry(const host_system *system, int i) {
    return greater(larger_part(*element(system->diagonal, i)),
                   greater(larger_part(*element(system->lower, i)), larger_part(*element(system->upper, i))));
}

/* Entries are added, since for n <= 2 they coincide. */
static equation equation_at(const host_system *system, elimination way, int position, int first_column) {
    const int n = system->n, i = index_at(position, n);
    const real scale =
        way == EQUILIBRATED ? scalbn((real)1, -ilogb(greater(largest_entry(system, i), REAL_MIN))) : 1;
    equation row = {.right_side = *element(system->x, i) * scale};
    row.entries.at[position_of(i > 0 ? i - 1 : n - 1, n) - first_column] +=
        *element(system->lower, i) * scale;
    row.entries.at[position_of(i < n - 1 ? i + 1 : 0, n) - first_column] +=
        *element(system->upper, i) * scale;
    row.entries.at[position - first_column] += *element(system->diagonal, i) * scale;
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
static int eliminate(const host_system *system, elimination way, band_row *factor, scalar *x) {
    const int n = system->n;
    equation rows[1 + ROWS_BELOW];
    for (int position = 0; position < ROWS_BELOW && position < n; position++)
        rows[position] = equation_at(system, way, position, 0);
    for (int step = 0; step < n; step++) {
        const int count = n - step > ROWS_BELOW ? 1 + ROWS_BELOW : n - step;
        if (count > ROWS_BELOW)
            rows[ROWS_BELOW] = equation_at(system, way, step + ROWS_BELOW, step);
        if (way != UNPIVOTED)
            move_largest_to_front(rows, count);
        const equation pivot_row = rows[0];
        /* An infinite pivot would pass for an unknown of 0. */
        if (pivot_row.entries.at[0] == 0 || !is_finite(pivot_row.entries.at[0]))
            return index_at(step, n) + 1;
        factor[step] = pivot_row.entries;
        x[index_at(step, n)] = pivot_row.right_side;
        for (int i = 1; i < count; i++)
            rows[i - 1] = reduced(&rows[i], &pivot_row);
    }
    return 0;
}

/* Returns the row of an unknown that is not finite, or 0. */
static int substitute_back(const band_row *factor, int n, scalar *x) {
    scalar solved[WIDTH] = {0}; /* from the current position onwards */
    for (int position = n - 1; position >= 0; position--) {
        const int i = index_at(position, n);
        scalar rest = x[i];
        for (int j = WIDTH - 1; j > 0; j--) {
            solved[j] = solved[j - 1];
            rest -= factor[position].at[j] * solved[j];
        }
        solved[0] = rest / factor[position].at[0];
        if (!is_finite(solved[0]))
            return i + 1;
        x[i] = solved[0];
    }
    return 0;
}

static inline scalar residual_at(const host_system *system, const scalar *x, int i) {
    const int n = system->n;
    return *element(system->x, i) - *element(system->diagonal, i) * x[i] -
           *element(system->lower, i) * x[i > 0 ? i - 1 : n - 1] -
           *element(system->upper, i) * x[i < n - 1 ? i + 1 : 0];
}

/* With each row divided by its largest entry, in the 1-norm and in the largest row. */
static bool has_small_residual(const host_system *system, const scalar *x) {
    const int n = system->n;
    const real tolerance =
        ALLOWED_ROUNDINGS * (sizeof(real) == sizeof(float) ? FLT_EPSILON : (real)DBL_EPSILON) / 2;
    double total = 0, total_size = 0;
    real worst = 0, largest = 0;
    for (int i = 0; i < n; i++) {
        const real error = magnitude(residual_at(system, x, i)) / largest_entry(system, i),
                   size = larger_part(x[i]) + REAL_MIN;
        total += error, total_size += size;
        worst = greater(worst, error), largest = greater(largest, size);
    }
    return total <= tolerance * total_size && worst <= tolerance * largest;
}

/* A row that pivoting passes over for thousands of steps, as in a long ring of waves, gathers a rounding
 * error at each. One step of refinement removes them. It leaves the solution in the system, and spoils x. */
static void refine(host_system system, band_row *factor, scalar *x) {
    const int n = system.n;
    const vector_view solution = system.x;
    for (int i = 0; i < n; i++)
        *element(solution, i) = residual_at(&system, x, i);
    for (int i = 0; i < n; i++) {
        const scalar residual = *element(solution, i);
        *element(solution, i) = x[i], x[i] = residual;
    }
    /* Elimination reads each right-hand side before it writes that place. */
    system.x = (vector_view){x, 1};
    if (eliminate(&system, EQUILIBRATED, factor, x) != 0 || substitute_back(factor, n, x) != 0)
        return;
    real size = 0, change = 0;
    for (int i = 0; i < n; i++)
        size = greater(size, larger_part(*element(solution, i))), change = greater(change, larger_part(x[i]));
    /* A nearly singular system's correction can be as large as the solution, and is then no better. */
    for (int i = 0; change <= size / 2 && i < n; i++)
        *element(solution, i) += x[i];
}

static bool has_uneven_rows(const host_system *system) {
    const real usual = largest_entry(system, 0);
    for (int i = 1; i < system->n; i++)
        if (largest_entry(system, i) > usual * UNEVEN_ROWS || usual > largest_entry(system, i) * UNEVEN_ROWS)
            return true;
    return false;
}

int TYPED(solve_periodic_host)(host_system system, bool may_pivot, void *scratch) {
    scalar *x = scratch;
    band_row *factor = (band_row *)(x + system.n);
    for (elimination way = may_pivot ? PIVOTED : UNPIVOTED;; way++) {
        int info = eliminate(&system, way, factor, x);
        if (info == 0)
            info = substitute_back(factor, system.n, x);
        if (info != 0 && (way == EQUILIBRATED || (way == PIVOTED && !has_uneven_rows(&system))))
            return info;
        if (info == 0 && has_small_residual(&system, x))
            break;
        if (way == EQUILIBRATED) {
            refine(system, factor, x);
            return 0;
        }
    }
    for (int i = 0; i < system.n; i++)
        *element(system.x, i) = x[i];
    return 0;
}
