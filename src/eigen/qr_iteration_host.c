#include "eigen/qr_iteration_host.h"

#include "common/portable.h"

/* Convergence takes about two sweeps for each value, over half of the matrix on average. */
enum { MOST_SWEEPS_PER_VALUE = 30 };

/* Squares that sum to less may have lost digits to underflow. */
#define SMALLEST_TRUSTED ((real)(REAL_MIN / REAL_EPSILON))

/* An unreduced part of the matrix, read from either end. A sweep runs from entry 0 to entry `last`, where a
 * value converges. From the far end, a bidiagonal matrix is read as its transpose. */
typedef struct {
    real *diagonal, *beside;
    ptrdiff_t step;
    int last;
    rotation *left, *right;
} chain;

static inline real *diagonal_at(const chain *part, int index) {
    return part->diagonal + index * part->step;
}

static inline real *beside_at(const chain *part, int index) {
    return part->beside + index * part->step;
}

typedef struct {
    bool (*split)(const chain *part); /* zeroes the negligible entries, and returns whether there were any */
    void (*sweep)(const chain *part);
} qr_method;

/* The rotation that takes (x, y) to (*length, 0). */
static inline rotation rotation_onto_axis(real x, real y, real *length) {
    const real square = x * x + y * y;
    if (__builtin_expect(square >= SMALLEST_TRUSTED, true)) {
        *length = sqrt(square);
        return (rotation){x / *length, y / *length};
    }
    const real scaled_x = x / SMALLEST_TRUSTED, scaled_y = y / SMALLEST_TRUSTED,
               scaled = hypot(scaled_x, scaled_y);
    *length = scaled * SMALLEST_TRUSTED;
    return scaled == 0 ? (rotation){1, 0} : (rotation){scaled_x / scaled, scaled_y / scaled};
}

/* The floor keeps a sweep's bulge, which is a product of two such entries, from vanishing on its way. */
static bool split_tridiagonal(const chain *part) {
    const real tolerance = (real)REAL_EPSILON / 2;
    bool has_split = false;
    for (int i = 0; i < part->last; i++) {
        real *beside = beside_at(part, i);
        if (*beside * *beside <=
            tolerance * tolerance * fabs(*diagonal_at(part, i) * *diagonal_at(part, i + 1)) +
                SMALLEST_TRUSTED)
            *beside = 0, has_split = true;
    }
    return has_split;
}

/* The eigenvalue of the last 2 x 2 square that is nearer to its last entry. */
static real wilkinson_shift(const chain *part) {
    const real corner = *diagonal_at(part, part->last), beside = *beside_at(part, part->last - 1),
               half_gap = (*diagonal_at(part, part->last - 1) - corner) / 2;
    return corner -
           beside * (beside / (half_gap + copysign(sqrt(half_gap * half_gap + beside * beside), half_gap)));
}

/* What a rotation adds to one diagonal entry it takes from the next, so close values keep their difference.
 */
static void sweep_tridiagonal(const chain *part) {
    rotation by = {1, 1};
    real lead = *diagonal_at(part, 0) - wilkinson_shift(part), moved = 0;
    for (int i = 0; i < part->last; i++) {
        const real bulge = by.sine * *beside_at(part, i), beside = by.cosine * *beside_at(part, i),
                   diagonal = *diagonal_at(part, i) - moved;
        real length;
        part->left[i] = by = rotation_onto_axis(lead, bulge, &length);
        if (i > 0)
            *beside_at(part, i - 1) = length;
        const real mixed = (*diagonal_at(part, i + 1) - diagonal) * by.sine + 2 * beside * by.cosine;
        moved = by.sine * mixed;
        *diagonal_at(part, i) = diagonal + moved;
        lead = by.cosine * mixed - beside;
    }
    *diagonal_at(part, part->last) -= moved;
    *beside_at(part, part->last - 1) = lead;
}

/* Demmel and Kahan's recurrence. Its least term is the smallest singular value, within a factor of sqrt(n).
 */
static inline real next_estimate(const chain *part, int index, real estimate) {
    return fabs(*diagonal_at(part, index + 1)) * (estimate / (estimate + fabs(*beside_at(part, index))));
}

/* An entry is negligible only if it changes every singular value by a small relative amount. */
static bool split_bidiagonal(const chain *part) {
    const real tolerance = 2 * (real)REAL_EPSILON;
    real *last = beside_at(part, part->last - 1), estimate = fabs(*diagonal_at(part, 0));
    if (fabs(*last) <= tolerance * fabs(*diagonal_at(part, part->last))) {
        *last = 0;
        return true;
    }
    for (int i = 0; i < part->last; i++) {
        if (fabs(*beside_at(part, i)) <= tolerance * estimate + SMALLEST_TRUSTED) {
            *beside_at(part, i) = 0;
            return true;
        }
        estimate = next_estimate(part, i, estimate);
    }
    return false;
}

/* Whether a shift's rounding errors, which are those of the largest entry, would swamp the smallest value. */
static bool is_too_graded_to_shift(const chain *part) {
    enum { SPREAD_PER_ROW = 100 };
    real estimate = fabs(*diagonal_at(part, 0)), least = estimate, most = estimate;
    for (int i = 0; i < part->last; i++) {
        const real size = fabs(*beside_at(part, i)) + fabs(*diagonal_at(part, i + 1));
        estimate = next_estimate(part, i, estimate);
        least = estimate < least ? estimate : least;
        most = size > most ? size : most;
    }
    return least * SPREAD_PER_ROW * (real)(part->last + 1) <= most;
}

/* The smaller singular value of the last 2 x 2 square. */
static real bidiagonal_shift(const chain *part) {
    const real upper = fabs(*diagonal_at(part, part->last - 1)), lower = fabs(*diagonal_at(part, part->last)),
               beside = *beside_at(part, part->last - 1);
    real sum, difference;
    (void)rotation_onto_axis(upper + lower, beside, &sum);
    (void)rotation_onto_axis(upper - lower, beside, &difference);
    return upper * (2 * lower / (sum + difference));
}

/* It subtracts nothing, so every entry keeps its relative accuracy. */
static void sweep_without_shift(const chain *part) {
    rotation left = {1, 0}, right = {1, 0};
    for (int i = 0; i < part->last; i++) {
        real length;
        part->right[i] = right =
            rotation_onto_axis(*diagonal_at(part, i) * right.cosine, *beside_at(part, i), &length);
        if (i > 0)
            *beside_at(part, i - 1) = left.sine * length;
        part->left[i] = left = rotation_onto_axis(
            left.cosine * length, *diagonal_at(part, i + 1) * right.sine, diagonal_at(part, i));
    }
    const real corner = *diagonal_at(part, part->last) * right.cosine;
    *diagonal_at(part, part->last) = corner * left.cosine;
    *beside_at(part, part->last - 1) = corner * left.sine;
}

static void sweep_with_shift(const chain *part, real shift) {
    real diagonal = *diagonal_at(part, 0),
         lead = (fabs(diagonal) - shift) * (copysign((real)1, diagonal) + shift / diagonal);
    rotation left = {1, 1};
    for (int i = 0; i < part->last; i++) {
        const real bulge = left.sine * *beside_at(part, i), beside = left.cosine * *beside_at(part, i),
                   next = *diagonal_at(part, i + 1);
        real length;
        const rotation right = part->right[i] = rotation_onto_axis(lead, bulge, &length);
        if (i > 0)
            *beside_at(part, i - 1) = length;
        const real above = right.cosine * beside - right.sine * diagonal, below = right.cosine * next;
        part->left[i] = left = rotation_onto_axis(right.cosine * diagonal + right.sine * beside,
                                                  right.sine * next, diagonal_at(part, i));
        lead = left.cosine * above + left.sine * below;
        diagonal = left.cosine * below - left.sine * above;
    }
    *diagonal_at(part, part->last) = diagonal;
    *beside_at(part, part->last - 1) = lead;
}

static void sweep_bidiagonal(const chain *part) {
    if (is_too_graded_to_shift(part))
        sweep_without_shift(part);
    else
        sweep_with_shift(part, bidiagonal_shift(part));
}

static real *vector_column(const two_diagonals *matrix, int side, int column) {
    return matrix->vectors[side] + column * matrix->column_step;
}

static void start_vectors(const two_diagonals *matrix) {
    for (int side = 0; side < SIDE_COUNT && matrix->vectors[side]; side++)
        for (int j = 0; j < matrix->n; j++) {
            memset(vector_column(matrix, side, j), 0, (size_t)matrix->column_step * sizeof(real));
            vector_column(matrix, side, j)[j] = 1;
        }
}

/* Works on the last unreduced part until there is none. Sweeps start at the larger end of a part, and keep
 * that direction in its pieces, so a graded matrix converges either way up. */
static bool iterate(const host_tools *tools, const two_diagonals *matrix, qr_method method,
                    bool has_two_sides) {
    static column_rotator *const rotators[LEVEL_COUNT] = {ADDRESSES_OF(rotate_columns)};
    start_vectors(matrix);
    int64_t rotations_left = (int64_t)MOST_SWEEPS_PER_VALUE * matrix->n * matrix->n;
    bool is_reversed = false;
    for (int last = matrix->n - 1, directed_from = matrix->n; last > 0;) {
        int first = last;
        while (first > 0 && matrix->beside[first - 1] != 0)
            first--;
        if (first == last) {
            last--;
            continue;
        }
        if (first < directed_from)
            is_reversed = fabs(matrix->diagonal[first]) < fabs(matrix->diagonal[last]), directed_from = first;
        const int start = is_reversed ? last : first;
        const bool swaps_sides = is_reversed && has_two_sides;
        const chain part = {matrix->diagonal + start,
                            matrix->beside + start - is_reversed,
                            is_reversed ? -1 : 1,
                            last - first,
                            matrix->sweep[swaps_sides ? RIGHT : LEFT],
                            matrix->sweep[swaps_sides ? LEFT : RIGHT]};
        if (method.split(&part))
            continue;
        if ((rotations_left -= part.last) < 0)
            return false;
        method.sweep(&part);
        for (int side = 0; side < SIDE_COUNT && matrix->vectors[side]; side++)
            rotators[tools->level](matrix->sweep[side], part.last, vector_column(matrix, side, start),
                                   part.step * matrix->column_step, matrix->n);
    }
    return true;
}

/* Ranks sign * diagonal in ascending order. */
static void rank_values(const two_diagonals *matrix, real sign) {
    for (int j = 0; j < matrix->n; j++) {
        int place = j;
        for (; place > 0 && sign * ranked_value(matrix, place - 1) > sign * matrix->diagonal[j]; place--)
            matrix->ranking[place] = matrix->ranking[place - 1];
        matrix->ranking[place] = j;
    }
}

bool TYPED(diagonalise_tridiagonal_host)(const host_tools *tools, const two_diagonals *matrix) {
    if (!iterate(tools, matrix, (qr_method){split_tridiagonal, sweep_tridiagonal}, false))
        return false;
    rank_values(matrix, 1);
    return true;
}

bool TYPED(diagonalise_bidiagonal_host)(const host_tools *tools, const two_diagonals *matrix) {
    if (!iterate(tools, matrix, (qr_method){split_bidiagonal, sweep_bidiagonal}, true))
        return false;
    for (int j = 0; j < matrix->n; j++) {
        for (int i = 0; matrix->vectors[RIGHT] && matrix->diagonal[j] < 0 && i < matrix->n; i++)
            vector_column(matrix, RIGHT, j)[i] *= -1;
        matrix->diagonal[j] = fabs(matrix->diagonal[j]);
    }
    rank_values(matrix, -1);
    return true;
}

two_diagonals TYPED(take_two_diagonals_host)(scratch_cursor *cursor, int n, int sides) {
    const size_t count = (size_t)n;
    /* An odd number of cache lines in a column spreads a row over the cache's sets. */
    const size_t column_step = ((count + ROTATED_ROWS - 1) / ROTATED_ROWS | 1) * ROTATED_ROWS;
    two_diagonals matrix = {.n = n, .column_step = (ptrdiff_t)column_step};
    matrix.diagonal = take_bytes(cursor, count, sizeof(real));
    matrix.beside = take_bytes(cursor, count, sizeof(real));
    matrix.ranking = take_bytes(cursor, count, sizeof(int));
    for (int side = 0; side < SIDE_COUNT; side++) {
        matrix.sweep[side] = take_bytes(cursor, count, sizeof(rotation));
        matrix.vectors[side] = side < sides ? take_bytes(cursor, count * column_step, sizeof(real)) : NULL;
    }
    return matrix;
}

void TYPED(copy_ranked_vectors_host)(const two_diagonals *matrix, vector_side side, matrix_view to) {
    for (int j = 0; j < matrix->n; j++) {
        const real *from = vector_column(matrix, side, matrix->ranking[j]);
        for (int i = 0; i < matrix->n; i++)
            *entry(to, i, j) = from[i];
    }
    if (to.rows > matrix->n)
        fill_matrix(corner_from(to, matrix->n, 0), 0);
}
