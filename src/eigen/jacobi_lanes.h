/* What the Jacobi methods in lanes share. A lane that needs no rotation takes the identity, which can change
 * only the sign of a zero, and every zero loses its sign on the way out. So a block's bits do not depend on
 * how long its neighbours take. */
#ifndef SHOAL_EIGEN_JACOBI_LANES_H
#define SHOAL_EIGEN_JACOBI_LANES_H

#include "common/portable.h"
#include "eigen/host_tuning.h"
#include "host/column.h"
#include "host/lanes.h"

#define LANE_EPSILON ((real)REAL_EPSILON)

/* A block's largest part is scaled into [1, 2) times this. Fourth powers are then in range for entries down
 * to epsilon squared of the largest, in single precision too. */
#define WORKING_SCALE (1 / LANE_EPSILON)

/* Takes (x, y) to (cosine x - conj(sine) y, cosine y + sine x). */
typedef struct {
    vector cosine;
    lanes sine;
    vector shift; /* what the second diagonal entry gains and the first loses */
    integers is_needed;
    int first, second;
} lane_rotation;

/* One of the two methods. A stack has the `rows` of the matrix above those of the vectors, if any. */
typedef struct {
    /* Completes a rotation that has its two columns. Returns whether any lane needs it. */
    bool (*find)(const lane_view *stack, int rows, lane_rotation *by);
    void (*apply)(const lane_view *stack, const lane_rotation *by);
} jacobi_method;

/* The same as lanes_where(condition) != 0, in fewer instructions. */
static inline bool in_any_lane(integers condition) {
#if defined(SHOAL_LEVEL_AVX512)
    return _mm512_test_epi32_mask((__m512i)condition, (__m512i)condition) != 0;
#elif defined(SHOAL_LEVEL_AVX2)
    return _mm256_movemask_ps((__m256)condition) != 0;
#else
    return lanes_where(condition) != 0;
#endif
}

/* Finds the smaller rotation that diagonalises the Hermitian [first coupling; . second], in the lanes where
 * |coupling|^2 exceeds `negligible`. */
TILE_CODE bool find_rotation(lane_rotation *by, vector first, vector second, lanes coupling,
                             vector negligible) {
    const vector square = squared_moduli(coupling), zero = broadcast(0), one = broadcast(1);
    by->is_needed = square > negligible;
    if (!in_any_lane(by->is_needed))
        return false;
    const vector half_gap = (second - first) / 2, radius = square_roots(half_gap * half_gap + square),
                 adjacent = absolute(half_gap) + radius, length = square_roots(adjacent * adjacent + square),
                 sign = either(half_gap < 0, -one, one);
    by->cosine = either(by->is_needed, adjacent / length, one);
    by->sine = times_real(coupling, either(by->is_needed, sign / length, zero));
    by->shift = either(by->is_needed, sign * square / adjacent, zero);
    return true;
}

TILE_CODE void rotate_entries(lanes *x, lanes *y, vector cosine, lanes sine) {
    const lanes old_x = *x, old_y = *y;
    *x = minus_product(times_real(old_x, cosine), conjugate(sine), old_y);
    *y = minus_product(times_real(old_y, cosine), negated(sine), old_x);
}

/* The rows from `top` on of a rotation's two columns. */
TILE_CODE void rotate_rows(lane_view stack, int top, const lane_rotation *by) {
    const vector cosine = by->cosine;
    const lanes sine = by->sine;
    lanes *x = lane_entry(stack, 0, by->first), *y = lane_entry(stack, 0, by->second);
    for (int i = top; i < stack.rows; i++)
        rotate_entries(x + i, y + i, cosine, sine);
}

/* Sweeps until no lane needs a rotation, and returns the lanes that still do at the limit. Round r has the
 * pairs whose sum is r modulo n. That is the cyclic order by rows, in effect, but the roots and quotients of
 * a round can overlap. */
TILE_CODE lane_set sweep_to_convergence(const lane_view *stack, int rows, jacobi_method method) {
    enum { MOST_SWEEPS = 30 };
    const int n = stack->columns;
    integers is_moving = broadcast_integer(0);
    for (int round = 0, sum = 1, quiet_rounds = 0; quiet_rounds < n;
         round++, sum = sum + 1 < n ? sum + 1 : 0) {
        if (round == MOST_SWEEPS * n)
            return lanes_where(is_moving);
        lane_rotation rotations[(JACOBI_IN_LANES + 1) / 2], *end = rotations;
        for (int first = 0; first < n - 1; first++) {
            const int second = sum - first + (sum < first ? n : 0);
            if (first >= second)
                continue;
            end->first = first, end->second = second;
            end += method.find(stack, rows, end);
        }
        for (const lane_rotation *by = rotations; by < end; by++) {
            method.apply(stack, by);
            if (round >= (MOST_SWEEPS - 1) * n)
                is_moving |= by->is_needed;
        }
        quiet_rounds = end == rotations ? quiet_rounds + 1 : 0;
    }
    return 0;
}

/* The greatest power of two that is at most a normal size. It is 0 for a subnormal one. */
static inline vector power_of_two_below(vector size) {
    return (vector)((integers)size & (integers)broadcast(INFINITY));
}

/* Brings a matrix to WORKING_SCALE, and gives the power of two that its largest part had. Returns the lanes
 * to turn down: those that are not finite, or at the very ends of the range. */
lane_set LEVELED(normalise_lanes)(const lane_view *matrix, vector *power);

static inline vector unscaled(vector value, vector power) {
    return value / WORKING_SCALE * power;
}

/* Sorts the keys in ascending order, and the columns with them. */
void LEVELED(sort_lane_columns)(vector *keys, const lane_view *matrix);

/* As scatter, for a view with contiguous columns. It first clears the signs of zeros. */
void LEVELED(scatter_result)(const lane_view *from, matrix_operand to, const block_group *group);

/* Unscales the values, and writes them likewise. */
void LEVELED(scatter_values)(const vector *values, int count, vector power, block_starts to,
                             const block_group *group);

static inline void set_identity_lanes(lane_view matrix) {
    for (int j = 0; j < matrix.columns; j++)
        for (int i = 0; i < matrix.rows; i++)
            *lane_entry(matrix, i, j) = in_every_lane(i == j);
}

/* to = from^H. */
void LEVELED(copy_lane_adjoint)(const lane_view *to, const lane_view *from);

/* Completes a Hermitian matrix from its lower triangle. */
static inline void mirror_lanes(lane_view matrix) {
    for (int j = 0; j < matrix.columns; j++) {
        *lane_entry(matrix, j, j) = real_lanes(real_parts(*lane_entry(matrix, j, j)));
        for (int i = j + 1; i < matrix.rows; i++)
            *lane_entry(matrix, j, i) = conjugate(*lane_entry(matrix, i, j));
    }
}

#endif
