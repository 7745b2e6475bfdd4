// bttrs with a lane for each row of a block.
#pragma once

#include "blocklines/block_line.h"
#include "cuda/doubted_list.cuh"
#include "cuda/lane_run.cuh"
#include "cuda/view.cuh"

namespace shoal {

// For lines whose factors are TRUSTED_IN_ORDER, and whose blocks fit in a warp. The others are left to
// whole_line.h. The way down leaves its results in x.
template <class T> struct SubstituteInLanes : ShapedAtLaunch {
    struct Problem {
        block_line_problem lines;
        DoubtedList doubted;
    };

    static constexpr int threads = 64, resident_ctas = 16;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const block_line_problem &lines = problem.lines;
        const int b = lines.b.bound, rows = lines.rows.bound, per_warp = warp_size / b,
                  slot = lane_index() / b, lane = lane_index() - slot * b;
        const int64_t wanted = (cta * (threads / warp_size) + warp_index()) * per_warp + slot;
        const block_line line = block_line_in(&lines, smaller(wanted, lines.batch.count - 1), nullptr);
        const factor_label label = read_label(line.factors, label_of_blocks(&line), WRONG_BLOCK_FACTORS);
        const bool exists = slot < per_warp && wanted < lines.batch.count,
                   is_active = exists && label.info == 0 && label.form == TRUSTED_IN_ORDER;
        if (exists && !is_active && lane == 0)
            problem.doubted.add(lines.batch, line.number);
        if (!warp_any(is_active))
            return;
        const Rows own = {line, lane, lane_index() - lane, is_active, lines.factors.stride != 0};
        T *const x = in_global_memory(cell_at(&line, &lines.x, b, 0)) + lane;
        const int64_t step = cell_step(lines.x, b);
        const T *const scales = in_global_memory(scales_of(&line)) + lane;

        T carried = T(0), for_last = T(0);
        SHOAL_NO_UNROLL
        for (int row = 0; row < rows; row++) {
            if (is_active && row + ahead < rows)
                prefetch(x + (row + ahead) * step), prefetch(scales + (row + ahead) * b);
            // NOLINTNEXTLINE(bugprone-implicit-widening-of-multiplication-result): at most 2^30
            const T side = (is_active ? x[row * step] * real_part(scales[row * b]) : T(0)) - carried -
                           (row == rows - 1 ? for_last : T(0));
            if (is_active)
                x[row * step] = side;
            carried = own.times(TO_AFTER, row, 1, side);
            if (lines.is_periodic)
                for_last += own.times(TO_BEFORE, row, 1, side);
        }
        T solved = T(0), last = T(0);
        SHOAL_NO_UNROLL
        for (int row = rows - 1; row >= 0; row--) {
            if (is_active && row >= ahead)
                prefetch(x + (row - ahead) * step);
            T rest = (is_active ? x[row * step] : T(0)) - own.times(AFTER, row, -1, solved);
            if (lines.is_periodic)
                rest -= own.times(BEFORE, row, -1, last);
            solved = own.times(DIAGONAL, row, -1, rest), last = row == rows - 1 ? solved : last;
            if (is_active)
                x[row * step] = solved;
        }
        // Zero times an infinity is NaN, so whatever is not finite reaches the first row.
        const bool has_failed =
            (warp_ballot(!has_finite_value(solved)) >> own.first_lane & whole_warp >> (warp_size - b)) != 0;
        SHOAL_NO_UNROLL
        for (int row = 0; is_active && has_failed && row < rows; row++)
            x[row * step] = scalar_of(NAN, NAN);
        if (is_active && lane == 0 && lines.info)
            lines.info[line.number] = has_failed ? rows * b : 0;
    }

private:
    static constexpr int ahead = 4;

    struct Rows {
        const block_line &line;
        int lane, first_lane;
        bool is_active, streams;

        // The lane's entry of a block times the lanes' vector. The last row has only a diagonal block.
        SHOAL_DEVICE T times(block_plane plane, int row, int way, T entry) const {
            const int b = line.b;
            const T *const block = in_global_memory(block_at(&line, plane, row));
            const bool exists = is_active && (plane == DIAGONAL || row < line.rows - 1);
            if (is_active && streams && is_within(row + way * ahead, line.rows))
                prefetch_run(block + way * ahead * b * b, b * b, lane, b);
            T sum = T(0);
            SHOAL_NO_UNROLL
            for (int first = 0; first < b; first += batch) {
                T values[batch];
                SHOAL_UNROLL
                for (int j = 0; j < batch; j++)
                    values[j] = exists && first + j < b ? load_input(block + ((first + j) * b + lane)) : T(0);
                SHOAL_UNROLL
                for (int j = 0; j < batch; j++)
                    sum =
                        multiply_add(values[j], shuffle(entry, first_lane + smaller(first + j, b - 1)), sum);
            }
            return sum;
        }

        static constexpr int batch = 5;
    };
};

} // namespace shoal
