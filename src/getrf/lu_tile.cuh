// A CTA's working copy of a block, and the rank-8 update that is most of the arithmetic on it.
#pragma once

#include "core/lane_group.cuh"
#include "gemm/fragments.cuh"
#include "getrf/lu_problem.cuh"

namespace shoal {

constexpr int panel_width = 8;

SHOAL_SHARED_CODE constexpr int whole_panels(int count) {
    return (count + panel_width - 1) & -panel_width;
}

// It is stored by rows, since pivoting moves rows, and is padded with zeros to whole panels. A row is an odd
// number of packets, so threads can take a row each or a column each without bank conflicts.
template <class T> struct LuTile {
    T *entries;
    int rows, columns, ld;
    int threads; // of the CTA

    SHOAL_DEVICE T *at(int row, int column) const { return entries + (row * ld + column); }

    // Calls visit(row, first column, column step) so that the threads share all rows and all columns.
    template <class Visit> SHOAL_DEVICE void for_each_row(int row_count, Visit visit) const {
        const int span = larger(smaller(row_count, threads), 1), groups = threads / span,
                  group = thread_index() / span;
        for (int row = thread_index() - group * span; row < row_count && group < groups; row += span)
            visit(row, group, groups);
    }

    // Fills the columns from `first` to before `end` with `source` and zeros. wait_for_copies must follow.
    template <bool OnChip> SHOAL_DEVICE void start_load(int first, int end, const Matrix<T> &source) const {
        for_each_row(rows, [&](int row, int column, int step) {
            const T *from = source.address(row, column);
            T *to = at(row, first + column);
            for (const int present = row < source.rows ? source.columns : 0; column < end - first;
                 column += step) {
                if constexpr (OnChip)
                    copy_or_zero_async(to, from, column < present);
                else
                    *to = column < present ? *from : T(0);
                to += step, from += int64_t{step} * source.column_step;
            }
        });
    }

    // Writes the columns from `first` on, as far as `target` reaches.
    SHOAL_DEVICE void store(int first, const Matrix<T> &target) const {
        for_each_row(target.rows, [&](int row, int column, int step) {
            T *to = target.address(row, column);
            for (; column < target.columns; column += step, to += int64_t{step} * target.column_step)
                *to = *at(row, first + column);
        });
    }

    // The same from column 0, in about half the instructions.
    SHOAL_DEVICE void store(const Matrix<T> &target) const {
        constexpr int width = panel_width / 2;
        for_each_row(target.rows, [&](int row, int group, int groups) {
            for (int column = group * width; column < target.columns; column += groups * width) {
                T run[width];
                load_packets(run, at(row, column));
                const Corner<T> to(target, row, column);
                SHOAL_UNROLL
                for (int j = 0; j < width; j++)
                    to.store_if(column + j < target.columns, 0, j, run[j]);
            }
        });
    }

    // Subtracts, from everything below and to the right of (first, first), the product of the panel of
    // columns at `left` and the panel of rows at `upper`. Warps take pieces of 16 rows in turn.
    template <bool UsesMma> SHOAL_DEVICE void update(int first, int left, int upper) const {
        constexpr int width = (UsesMma ? squares_at_once : 4) * panel_width;
        const int across = divide_rounding_up(columns - first, width) * width, warps = threads / warp_size;
        // Rows g and g + 4 are half the banks apart.
        const int g = lane_index() / 4, own_row = g / 2 + g % 2 * 4;
        for (int row = first, column = warp_index() * width; across > 0; column += warps * width) {
            for (; column >= across; column -= across)
                row += 2 * panel_width;
            if (row >= rows)
                break;
            const bool has_second = row + panel_width < rows;
            T *const own[2] = {at(row + own_row, 0), at(row + own_row + (has_second ? panel_width : 0), 0)};
            if constexpr (UsesMma)
                update_by_mma(own, has_second, first + column, left, upper);
            else
                update_by_lanes(own, has_second, first + column, left, upper);
        }
    }

private:
    static constexpr int squares_at_once = is_complex<T> ? 2 : 3;

    // Lane (g, t) takes terms 2t and 2t + 1, which like its entries of the result are one packet.
    SHOAL_DEVICE void update_by_mma(T *const (&own)[2], bool has_second, int column, int left,
                                    int upper) const {
        const int g = lane_index() / 4, pair = lane_index() % 4 * 2;
        T a[2][2], b[squares_at_once][2], c[squares_at_once][2][2];
        load_packets(a[0], own[0] + left + pair);
        load_packets(a[1], own[1] + left + pair);
        SHOAL_UNROLL
        for (int s = 0; s < squares_at_once; s++) {
            const int start = smaller(column + s * panel_width, columns - panel_width);
            SHOAL_UNROLL
            for (int h = 0; h < 2; h++) {
                b[s][h] = *at(upper + pair + h, start + g);
                load_packets(c[s][h], own[h] + start + pair);
            }
        }
        SHOAL_UNROLL
        for (int term = 0; term < 2; term++) {
            SHOAL_UNROLL
            for (int s = 0; s < squares_at_once; s++)
                mma_16x8x4(c[s][0][0], c[s][0][1], c[s][1][0], c[s][1][1], -a[0][term], -a[1][term],
                           b[s][term]);
        }
        SHOAL_UNROLL
        for (int s = 0; s < squares_at_once; s++) {
            const int start = column + s * panel_width;
            if (start < columns)
                store_packets(own[0] + start + pair, c[s][0]);
            if (start < columns && has_second)
                store_packets(own[1] + start + pair, c[s][1]);
        }
    }

    // Lane (g, t) takes every fourth packet of its two rows.
    SHOAL_DEVICE void update_by_lanes(T *const (&own)[2], bool has_second, int column, int left,
                                      int upper) const {
        constexpr int packet = Packet<T>::size;
        T a[2][panel_width];
        load_packets(a[0], own[0] + left);
        load_packets(a[1], own[1] + left);
        const int end = smaller(column + 4 * panel_width, columns);
        SHOAL_NO_UNROLL
        for (column += lane_index() % 4 * packet; column < end; column += 4 * packet) {
            T c[2][packet];
            load_packets(c[0], own[0] + column);
            load_packets(c[1], own[1] + column);
            SHOAL_UNROLL
            for (int term = 0; term < panel_width; term++) {
                T b[packet];
                load_packets(b, at(upper + term, column));
                SHOAL_UNROLL
                for (int e = 0; e < 2 * packet; e++)
                    c[e % 2][e / 2] = multiply_add(-a[e % 2][term], b[e / 2], c[e % 2][e / 2]);
            }
            store_packets(own[0] + column, c[0]);
            if (has_second)
                store_packets(own[1] + column, c[1]);
        }
    }
};

} // namespace shoal
