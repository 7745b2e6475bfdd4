// Moving the rows of pentadiagonal lines between global memory and the cells of a CTA's threads.
#pragma once

#include "lines/factor_line.h"
#include "lines/penta_elements.cuh"

namespace shoal {

// The rows that one thread moves, which are evenly spaced. Places count the rows of all cells. A barrier must
// separate these moves from the use of the cells.
template <class T> struct RowShare {
    int slot, lines_from_own, slot_step;
    int row, row_step;
    int place, place_step, end_place;
    int first_shifted; // the rows from here on belong one place further

    // The matrix and x are those of the thread's own line.
    SHOAL_DEVICE void start_load(const line_problem &lines, const line_matrix &matrix,
                                 const Vector<T> &x) const {
        const int64_t stride = lines.diagonal.starts.stride,
                      step = slot_step * stride + row_step * matrix.step;
        int64_t at = lines_from_own * stride + row * matrix.step;
        const int margin = lines.is_periodic ? 2 : 0, columns = matrix.n + 2 * margin;
        for_each(x, lines.x.starts.stride,
                 [&](T(&entries)[penta_side + 1], const T *side, int own_row, int /*slot*/) {
                     SHOAL_UNROLL
                     for (int i = 0; i < 5; i++)
                         copy_from_stream_async(&entries[i], matrix.diagonals[i] + at,
                                                i == 2 || is_within(own_row + margin + i - 2, columns));
                     copy_from_stream_async(&entries[penta_side], side, true);
                     at += step;
                 });
    }

    // The right-hand sides, except in the slots that are `doubted`, which may be NULL.
    SHOAL_DEVICE void store(const Vector<T> &to, int64_t stride, const int *doubted) const {
        for_each(to, stride, [&](const T(&entries)[penta_side + 1], T *side, int /*row*/, int own_slot) {
            const T value = entries[penta_side];
            if (!doubted || !doubted[own_slot])
                *side = value;
        });
    }

private:
    template <class Visit>
    SHOAL_DEVICE void for_each(const Vector<T> &sides, int64_t stride, Visit visit) const {
        const int64_t step = slot_step * stride + row_step * sides.step;
        T *side = settled(sides.address(row) + lines_from_own * stride);
        SHOAL_UNROLL_TWICE
        for (int at = place, own_row = row, own_slot = slot; at < end_place;
             at += place_step, own_row += row_step, own_slot += slot_step, side = settled(side + step)) {
            const auto shifted = static_cast<unsigned>(at + (own_row >= first_shifted));
            visit(shared_memory<PentaCell<T>>()[shifted / penta_rows].at[shifted % penta_rows], side, own_row,
                  own_slot);
        }
    }
};

} // namespace shoal
