// Elimination in a small block, held in the registers of a group of lanes.
//
// Each lane holds whole rows, so a step is a search over the lanes, a broadcast of the pivot row, and updates
// that need nothing else. Rows never move: each remembers its position, and goes there when it is stored. The
// block sits against the right edge of the N columns of registers, so a smaller one skips the first steps,
// which are the longest, and costs little more than a kernel of its own size would.
//
// To invert, each step also clears the rows above the pivot, and leaves a column of the inverse where it
// cleared (Gauss-Jordan). The last step divides each row by its pivot.
//
// To solve or invert, the steps also watch for what doubt.cuh describes.
#pragma once

#include <shoal/device/detail/doubt.cuh>
#include <shoal/device/detail/matrix.cuh>
#include <shoal/device/detail/pivot.cuh>

namespace shoal {

template <class T, int N, int Lanes, LuJob Job, class Group = LaneTeam<Lanes>> struct LuRows {
    static constexpr int R = divide_rounding_up(N, Lanes);
    static constexpr bool inverts = Job == LuJob::invert;

    T entries[R][N];
    int position[R];     // the row's number plus the margin, or -1 where the block has no such row
    int swapped_from[R]; // where the row was when it became the pivot
    int first_zero = N;  // the step of the first zero pivot

    // For a Schur complement, between loading and the steps: rows from that position on never hold a pivot.
    // The shuffle keeps the compiler from working that out again in every step.
    SHOAL_DEVICE void bar_rows_from(int end) {
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            barred[r] = shuffle(position[r] >= end ? ~largest_int : 0, lane_index());
    }

    // Comes between loading and the steps.
    SHOAL_DEVICE void measure_rows() {
        SHOAL_UNROLL
        for (int r = 0; r < R && doubts; r++) {
            scale[r] = needed_scale[r] = 0;
            SHOAL_UNROLL
            for (int j = 0; j < N; j++)
                scale[r] = larger(scale[r], Doubt<T>::size_bits(entries[r][j]));
        }
    }

    // For the lane's own rows, after the steps of a block of that order.
    SHOAL_DEVICE bool has_doubts(int order) const {
        return has_doubts(order, [&](int r) { return largest_in_result(r); });
    }

    // Step k of the registers. To factor, the pivot is among the `reach` positions from k. A group whose
    // block has no such step keeps up with its neighbours, and changes nothing in the block.
    SHOAL_DEVICE void eliminate(const Group &group, int k, int reach, bool has_step) {
        Pivot pivot = propose_pivot(group, k, k, reach, has_step);
        settle_pivot(group, k, k, has_step, pivot);
        T multipliers[R];
        finish_column(k, k, pivot, has_step, multipliers);
        SHOAL_UNROLL
        for (int j = inverts ? 0 : k + 1; j < N; j++) {
            if (j == k)
                continue;
            const T upper = of_pivot_row(pivot.key, [&](int r) { return entries[r][j]; });
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                entries[r][j] = multiply_add(-multipliers[r], upper, entries[r][j]);
        }
        if (inverts && k == N - 1)
            divide_by_pivots();
    }

    // Takes the right-hand sides of the lane's rows, and leaves the unknown of each row's position. The
    // block's positions are from `margin` to before `end`. `exchange` is N entries of the group's shared
    // memory. Rolled loops give the same bits in less code, but take the rows out of registers.
    template <bool Unrolls = true>
    SHOAL_DEVICE void solve(const Group &group, const Divisor<T> (&diagonal)[R], int margin, int end,
                            T *exchange, T (&x)[R]) const {
        const auto take_out = [&](int k, bool forwards) {
            SHOAL_UNROLL
            for (int r = 0; r < R; r++) {
                const T solved = forwards ? x[r] : x[r] / diagonal[r];
                if (position[r] == k && !group.is_spare)
                    exchange[k] = solved;
            }
            Group::sync();
            const T solved = k < end ? exchange[k] : T(0);
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                if (forwards ? position[r] > k : position[r] < k && k < end)
                    x[r] = multiply_add(-entries[r][k], solved, x[r]);
        };
        SHOAL_UNROLL_IF(Unrolls)
        for (int k = 0; k < N - 1; k++)
            if (k >= margin)
                take_out(k, true);
        SHOAL_UNROLL_IF(Unrolls)
        for (int k = N - 1; k > 0; k--)
            if (k > margin)
                take_out(k, false);
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            x[r] = x[r] / diagonal[r];
        Group::sync();
    }

    // U's diagonal entry in the lane's r-th row.
    template <bool Unrolls = true> SHOAL_DEVICE T diagonal_entry(int r) const {
        T entry = T(1);
        SHOAL_UNROLL_IF(Unrolls)
        for (int k = 0; k < N; k++)
            entry = select(position[r] == k, entries[r][k], entry);
        return entry;
    }

protected:
    using Key = PivotKey<R>;
    using Column = PivotColumn<T, R, Group>;
    static constexpr bool doubts = Job != LuJob::factor;

    // In leading bits: each row's largest entry, what that would have to be for no multiplier between
    // equilibrated rows to exceed 1, plus growth_bits, and the most headroom that a pivot has had.
    int scale[R], needed_scale[R];
    unsigned most_headroom = 0;
    int last_scale = 0, lightest_scale = largest_int; // of the pivot rows so far
    T inverse_pivot[R] = {};
    int barred[R] = {}; // the sign bit, for a row's keys

    struct Pivot {
        int key;
        T value;
        int rivals[R]; // the keys of the lane's rows
        bool needs_care;
    };

    // For step k, whose column is the c-th of the registers.
    SHOAL_DEVICE Pivot propose_pivot(const Group &group, int k, int c, int reach, bool has_step) const {
        Pivot pivot;
        int top = -1;
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            pivot.rivals[r] = (doubts ? position[r] >= k : is_within(position[r] - k, reach))
                                  ? Key::of(entries[r][c], r, group.warp_lane(group.lane) | barred[r])
                                  : -1;
            top = larger(top, pivot.rivals[r]);
        }
        pivot.key = group.max(top);
        bool is_delicate = !is_invertible<T>(pivot.key);
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            is_delicate |= Key::is_near_tie(pivot.rivals[r], pivot.key);
        pivot.value = of_pivot_row(pivot.key, [&](int r) { return entries[r][c]; });
        pivot.needs_care = Group::any_in_step(is_delicate && has_step);
        return pivot;
    }

    SHOAL_DEVICE void settle_pivot(const Group &group, int k, int c, bool has_step, Pivot &pivot) {
        if (__builtin_expect(pivot.needs_care, false)) {
            Column column;
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                column.entries[r] = entries[r][c], column.position[r] = position[r],
                column.keys[r] = pivot.rivals[r];
            column = Column::choose_with_care(k, column);
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                entries[r][c] = doubts || has_step ? column.entries[r] : entries[r][c];
            pivot.key = column.top, pivot.value = column.pivot;
            first_zero = smaller(first_zero, column.zero_step);
        }
        pivot.key = has_step ? pivot.key : group.warp_lane(group.lane);
    }

    // Makes the interchange, and gives that column its final entries.
    SHOAL_DEVICE void finish_column(int k, int c, const Pivot &pivot, bool has_step, T (&multipliers)[R]) {
        // One shuffle brings the pivot row's position and its scale.
        constexpr int positions = N > warp_size ? 2 * warp_size : warp_size;
        static_assert(!doubts || N <= positions);
        const int found = of_pivot_row(pivot.key, [&](int r) {
            return doubts ? (scale[r] & -positions) | (position[r] & (positions - 1)) : position[r];
        });
        const int pivot_position = !has_step ? k : doubts ? found & (positions - 1) : found;
        if (doubts && has_step) {
            last_scale = found, lightest_scale = smaller(lightest_scale, found);
            Doubt<T>::watch_step(Doubt<T>::headroom(pivot.key, found, N), pivot.rivals, most_headroom,
                                 needed_scale);
        }
        const T inverse = reciprocal_in_range(pivot.value);
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            if (position[r] == pivot_position)
                swapped_from[r] = pivot_position, position[r] = k;
            else if (position[r] == k)
                position[r] = pivot_position;
            const bool is_cleared = inverts ? position[r] != k : position[r] > k && (doubts || has_step);
            multipliers[r] = is_cleared && (has_step || !inverts) ? entries[r][c] * inverse : T(0);
            if constexpr (inverts) {
                inverse_pivot[r] = is_cleared ? inverse_pivot[r] : inverse;
                entries[r][c] = is_cleared ? -multipliers[r] : T(1);
            } else {
                entries[r][c] = is_cleared ? multipliers[r] : entries[r][c];
            }
        }
    }

    // largest(r) is what largest_in_result gives.
    template <class Largest> SHOAL_DEVICE bool has_doubts(int order, Largest largest) const {
        bool is_doubtful = Doubt<T>::is_doubtful_pivot(most_headroom, order, N);
        const int allowance = Doubt<T>::growth_bits(N) + Doubt<T>::harmless_octaves(order) * Doubt<T>::octave;
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            is_doubtful |= (position[r] >= 0) &
                           (Doubt<T>::is_extreme(scale[r]) | Doubt<T>::are_far_apart(scale[r], last_scale) |
                            (needed_scale[r] - allowance > scale[r]) | has_grown(r, largest(r)));
        return is_doubtful;
    }

    // The leading bits of the largest entry in the row's part of U, or of the inverse.
    SHOAL_DEVICE int largest_in_result(int r) const {
        int size = 0;
        SHOAL_UNROLL
        for (int j = 0; j < N; j++)
            size = inverts || j > position[r] ? larger(size, Doubt<T>::size_bits(entries[r][j])) : size;
        return size;
    }

    SHOAL_DEVICE bool has_grown(int r, int largest) const {
        return N > SHOAL_MOST_STEPS_WITHOUT_GROWTH &&
               (inverts ? Doubt<T>::is_huge_in_inverse(largest, lightest_scale)
                        : Doubt<T>::has_grown(largest, scale[r], N));
    }

    SHOAL_DEVICE void divide_by_pivots() {
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            SHOAL_UNROLL
            for (int j = 0; j < N; j++)
                entries[r][j] = entries[r][j] * inverse_pivot[r];
        }
    }

    template <class Field> static SHOAL_DEVICE auto of_pivot_row(int top, Field field) {
        return Key::template from_holder<Lanes>(top, field);
    }
};

} // namespace shoal
