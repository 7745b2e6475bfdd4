// A few right-hand sides that ride in the spare panel of a block's last strip. They meet the factor as that
// strip does, which saves them a pass over it.
#pragma once

#include "cuda/strip_plan.cuh"

namespace shoal {

template <class T> class StripRiders {
public:
    // Of a block with `block_columns`. None ride unless they are `wanted` and all have room.
    SHOAL_DEVICE StripRiders(const StripShape<T> &shape, int block_columns, const Matrix<T> &right_sides,
                             bool wanted)
        : sides(right_sides), place(whole_panels(block_columns)) {
        if (!wanted || sides.columns > panel_width || place % shape.width == 0)
            sides.columns = 0;
    }

    SHOAL_DEVICE bool ride() const { return sides.columns > 0; }
    SHOAL_DEVICE int spare_columns() const { return ride() ? panel_width : 0; }

    // For each strip as it was, which starts at column `first`. A barrier must come before.
    SHOAL_DEVICE void board(const Strip<T> &strip, int first) const {
        if (for_each_entry(strip, first, [&](T &entry, int i, int j) { entry = sides(i, j); }))
            sync_cta();
    }

    // For each strip once it is factored. The caller's sides must stay as they are until the block is judged.
    SHOAL_DEVICE void alight(const Strip<T> &strip, int first, const Matrix<T> &target) const {
        for_each_entry(strip, first, [&](T &entry, int i, int j) { target(i, j) = entry; });
    }

private:
    // Returns whether this is their strip.
    template <class Visit>
    SHOAL_DEVICE bool for_each_entry(const Strip<T> &strip, int first, Visit visit) const {
        if (place - first >= strip.columns)
            return false;
        SHOAL_NO_UNROLL
        for (int i = thread_index(); i < sides.rows; i += cta_threads()) {
            SHOAL_NO_UNROLL
            for (int j = 0; j < sides.columns; j++)
                visit(*strip.at(i, place - first + j), i, j);
        }
        return true;
    }

    Matrix<T> sides;
    int place; // their first column, counted from the block's
};

} // namespace shoal
