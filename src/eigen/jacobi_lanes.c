#include "eigen/jacobi_lanes.h"

lane_set LEVELED(normalise_lanes)(const lane_view *matrix, vector *power) {
    const lane_view a = *matrix;
    /* As integers, sizes keep their order, and a NaN is above them all. */
    integers largest = broadcast_integer(0);
    for (int j = 0; j < a.columns; j++)
        for (int i = 0; i < a.rows * PARTS; i++) {
            const integers size = (integers)absolute(((const vector *)lane_entry(a, 0, j))[i]);
            largest = either_integer(size > largest, size, largest);
        }
    *power = either(largest == 0, broadcast(1), power_of_two_below((vector)largest));
    const vector inverse = 1 / *power;
    for (int j = 0; j < a.columns; j++)
        for (int i = 0; i < a.rows; i++)
            *lane_entry(a, i, j) =
                times_real(times_real(*lane_entry(a, i, j), inverse), broadcast(WORKING_SCALE));
    return lanes_where(~is_between(*power, REAL_MIN, 1 / REAL_MIN));
}

void LEVELED(sort_lane_columns)(vector *keys, const lane_view *matrix) {
    const lane_view a = *matrix;
    for (int end = 1; end < a.columns; end++)
        for (int j = end; j > 0; j--) {
            const vector left_key = keys[j - 1], right_key = keys[j];
            const integers swaps = right_key < left_key;
            if (!in_any_lane(swaps))
                break;
            keys[j - 1] = either(swaps, right_key, left_key), keys[j] = either(swaps, left_key, right_key);
            for (int i = 0; i < a.rows; i++) {
                const lanes left = *lane_entry(a, i, j - 1), right = *lane_entry(a, i, j);
                *lane_entry(a, i, j - 1) = either_lanes(swaps, right, left);
                *lane_entry(a, i, j) = either_lanes(swaps, left, right);
            }
        }
}

static inline vector without_signed_zeros(vector value) {
    return either(value == 0, broadcast(0), value);
}

void LEVELED(scatter_result)(const lane_view *from, matrix_operand to, const block_group *group) {
    const lane_view result = *from;
    for (int j = 0; j < result.columns; j++) {
        vector *parts = (vector *)lane_entry(result, 0, j);
        for (int i = 0; i < result.rows * PARTS; i++)
            parts[i] = without_signed_zeros(parts[i]);
    }
    lane_homes homes;
    find_matrices(&homes, to, group);
    scatter(result, &homes);
}

void LEVELED(scatter_values)(const vector *values, int count, vector power, block_starts to,
                             const block_group *group) {
    vector results[JACOBI_IN_LANES];
    for (int j = 0; j < count; j++)
        results[j] = without_signed_zeros(unscaled(values[j], power));
    for (int lane = 0; lane < group->count; lane++) {
        real *home = block_start(to, group->blocks[lane], sizeof(real));
        for (int j = 0; j < count; j++)
            home[j] = results[j][lane];
    }
}

void LEVELED(copy_lane_adjoint)(const lane_view *to, const lane_view *from) {
    const lane_view result = *to, source = *from;
    for (int j = 0; j < result.columns; j++)
        for (int i = 0; i < result.rows; i++)
            *lane_entry(result, i, j) = conjugate(*lane_entry(source, j, i));
}
