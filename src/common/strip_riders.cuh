// A few right-hand sides that ride in the spare panel of a block's last strip. They meet the factor as that
// strip does, which saves them a pass over it.
#pragma once

#include "common/team.h"
#include "cuda/strip_plan.cuh"

namespace shoal {

// Its matrices come from functions, and only in the riders' strip, since keeping them would spill.
template <class T> class StripRiders {
public:
    // `count` of them, beside a block of that many `columns`. None ride unless all have room.
    SHOAL_DEVICE StripRiders(const StripShape<T> &shape, int columns, int count)
        : place(count > 0 && count <= panel_width && whole_panels(columns) % shape.width != 0
                    ? whole_panels(columns)
                    : nowhere) {}

    SHOAL_DEVICE bool ride() const { return place != nowhere; }
    SHOAL_DEVICE int spare_columns() const { return ride() ? panel_width : 0; }

    // For each strip as it was, which starts at column `first`. A barrier must come before.
    template <class Source> SHOAL_DEVICE void board(const Strip<T> &strip, int first, Source source) const {
        if (!are_in(strip, first))
            return;
        const Matrix<T> sides = source();
        for_each_entry(sides, [&](int i, int j) { *strip.at(i, place - first + j) = sides(i, j); });
        sync_cta();
    }

    // For each strip once it is factored. The caller's sides must stay as they are until the block is judged.
    template <class Target> SHOAL_DEVICE void alight(const Strip<T> &strip, int first, Target target) const {
        if (!are_in(strip, first))
            return;
        const Matrix<T> room = target();
        for_each_entry(room, [&](int i, int j) { room(i, j) = *strip.at(i, place - first + j); });
    }

    // Overwrites those sides, once the block is judged. The barrier is for the other threads that load them.
    SHOAL_DEVICE void hand_over(const Matrix<T> &alighted, const Matrix<T> &sides) const {
        if (!ride())
            return;
        for_each_entry(sides, [&](int i, int j) { sides(i, j) = alighted(i, j); });
        sync_cta();
    }

private:
    static constexpr int nowhere = INT32_MAX;

    SHOAL_DEVICE bool are_in(const Strip<T> &strip, int first) const {
        return ride() && place - first < strip.columns;
    }

    template <class Visit> static SHOAL_DEVICE void for_each_entry(const Matrix<T> &sides, Visit visit) {
        FOR_OWN (whole_cta(), i, 0, sides.rows)
            FOR_ALL (j, 0, sides.columns)
                visit(i, j);
    }

    int place; // their first column, counted from the block's
};

} // namespace shoal
