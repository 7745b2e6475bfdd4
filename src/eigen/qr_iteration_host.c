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

/* Zeroes a negligible entry beside the diagonal, or else sweeps. Returns whether it swept. */
typedef bool qr_step(const chain *part);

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
    const real tolerance = (real)REAL_EPSILON;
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

/* Wilkinson's shift is the eigenvalue of the last 2 x 2 square that is nearer to its corner. This is the
 * corner less that shift. The shift itself is never formed, since its rounding could stall a tight cluster.
 */
static real corner_less_shift(real half_gap, real beside) {
    real radius;
    (void)rotation_onto_axis(half_gap, beside, &radius);
    return beside * (beside / (half_gap + copysign(radius, half_gap)));
}

/* What a rotation adds to one diagonal entry it takes from the next, so close values keep their difference.
 */
static void sweep_tridiagonal(const chain *part) {
    rotation by = {1, 1};
    const real corner = *diagonal_at(part, part->last);
    real moved = 0, lead = *diagonal_at(part, 0) - corner +
                           corner_less_shift((*diagonal_at(part, part->last - 1) - corner) / 2,
                                             *beside_at(part, part->last - 1));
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

static bool step_tridiagonal(const chain *part) {
    if (split_tridiagonal(part))
        return false;
    sweep_tridiagonal(part);
    return true;
}

/* An entry is negligible only if it changes every singular value by a small relative amount. The test is
 * Demmel and Kahan's recurrence, whose least term is the smallest singular value within a factor of sqrt(n).
 * Without a split, *spread is that term over the largest entry. */
static bool split_bidiagonal(const chain *part, real *spread) {
    const real tolerance = 2 * (real)REAL_EPSILON;
    real *last = beside_at(part, part->last - 1);
    if (fabs(*last) <= tolerance * fabs(*diagonal_at(part, part->last))) {
        *last = 0;
        return true;
    }
    real estimate = fabs(*diagonal_at(part, 0)), least = estimate, most = estimate;
    for (int i = 0; i < part->last; i++) {
        const real beside = fabs(*beside_at(part, i)), next = fabs(*diagonal_at(part, i + 1)),
                   size = beside > next ? beside : next;
        if (beside <= tolerance * estimate + SMALLEST_TRUSTED) {
            *beside_at(part, i) = 0;
            return true;
        }
        estimate = next * (estimate / (estimate + beside));
        least = estimate < least ? estimate : least;
        most = size > most ? size : most;
    }
    *spread = least / most;
    return false;
}

/* x^2 - y^2 in units of `unit` squared, without cancellation. */
static real difference_of_squares(real x, real y, real unit) {
    return (x - y) / unit * ((x + y) / unit);
}

/* The first entry of B^T B less Wilkinson's shift, over B's first entry. That is the unit, so no square
 * underflows. */
static real shifted_lead(const chain *part) {
    const real unit = *diagonal_at(part, 0), upper = *diagonal_at(part, part->last - 1),
               lower = *diagonal_at(part, part->last),
               above = part->last > 1 ? *beside_at(part, part->last - 2) : 0,
               beside = *beside_at(part, part->last - 1), relative = beside / unit;
    const real gap = difference_of_squares(upper, lower, unit) + difference_of_squares(above, beside, unit);
    return unit * (difference_of_squares(unit, lower, unit) - relative * relative +
                   corner_less_shift(gap / 2, upper / unit * relative));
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

static void sweep_with_shift(const chain *part) {
    real diagonal = *diagonal_at(part, 0), lead = shifted_lead(part);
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

/* A shift brings the rounding errors of the largest entry, which would swamp a much smaller value. */
static bool step_bidiagonal(const chain *part) {
    enum { WIDEST_SPREAD_PER_ROW = 100 };
    real spread;
    if (split_bidiagonal(part, &spread))
        return false;
    if (spread * WIDEST_SPREAD_PER_ROW * (real)(part->last + 1) <= 1)
        sweep_without_shift(part);
    else
        sweep_with_shift(part);
    return true;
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
static bool iterate(const host_tools *tools, const two_diagonals *matrix, qr_step *step, bool has_two_sides) {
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
        if (!step(&part))
            continue;
        if ((rotations_left -= part.last) < 0)
            return false;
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
    if (!iterate(tools, matrix, step_tridiagonal, false))
        return false;
    rank_values(matrix, 1);
    return true;
}

bool TYPED(diagonalise_bidiagonal_host)(const host_tools *tools, const two_diagonals *matrix) {
    if (!iterate(tools, matrix, step_bidiagonal, true))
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
