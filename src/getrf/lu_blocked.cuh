// getrf of blocks that are too large for registers.
//
// The columns are halved until a panel suits strips. Between two halves come the interchanges, a trsm and a
// gemm, each a launch over the whole batch, so most of the arithmetic is in a few large products.
#pragma once

#include "getrf/getrf_in_strips.cuh"
#include "getrf/interchange.cuh"
#include "getrf/lu_general.cuh"
#include "getrf/lu_launch.cuh"
#include "trsv/division.cuh"

namespace shoal {

template <class T> class BlockedLu {
public:
    BlockedLu(const routine_call *caller, const LuProblem &blocks) : call(caller), whole(blocks) {}

    shoal_status run() const {
        const int steps = std::min(whole.m.bound, whole.n.bound);
        // The columns of a very wide block are shared out.
        const int end =
            whole.n.bound <= scaled_to_card(call, tuning::largest_lu_in_strips<T>) && plan(whole).fits()
                ? whole.n.bound
                : steps;
        const shoal_status status = factor(0, end);
        return status || end == whole.n.bound ? status : eliminate(0, steps, whole.n.bound);
    }

private:
    StripPlan<T> plan(const LuProblem &panel) const { return GetrfInStrips<T>::plan(call, panel); }

    // The columns from `first` to before `end`, from the diagonal down.
    shoal_status factor(int first, int end) const {
        LuProblem panel = whole;
        panel.m = after(whole.m, first), panel.n = range_of(whole.n, first, end),
        panel.a = part_from(whole.a, first, first);
        const StripPlan<T> strips = plan(panel);
        if (strips.fits() && (panel.m.bound <= scaled_to_card(call, tuning::largest_lu_in_strips<T>) ||
                              end - first <= tuning::widest_lu_panel))
            return launch_strips<GetrfInStrips<T>>(call, strips, {panel, strips.shape}, panel.batch);
        if (end - first <= panel_width)
            return launch_over_batch<LuOfTallPanel<T>>(call, panel);
        const int unit = end - first > 64 ? 32 : panel_width;
        const int middle = first + divide_rounding_up((end - first) / 2, unit) * unit;
        shoal_status status = factor(first, middle);
        if (!status)
            status = eliminate(first, middle, end);
        if (!status)
            status = factor(middle, end);
        return status ? status : interchange(middle, end, first, middle);
    }

    // Applies the steps from `first` to before `middle` to the columns from there to before `end`.
    shoal_status eliminate(int first, int middle, int end) const {
        const extent order = range_of(whole.m, first, middle), columns = range_of(whole.n, middle, end);
        const TriangularTerm pivot_rows = {part_from(whole.a, first, first), SHOAL_LOWER, SHOAL_UNIT};
        const Term lower = {part_from(whole.a, middle, first), after(whole.m, middle), order};
        const Term upper = {part_from(whole.a, first, middle), order, columns};
        const trsm_problem solve = division_of<T>(upper, SHOAL_LEFT, pivot_rows, whole.batch);
        const gemm_problem update =
            product_off<T>(part_from(whole.a, middle, middle), lower, upper, whole.batch);
        shoal_status status = interchange(first, middle, middle, end);
        if (!status)
            status = TYPED(trsm_cuda)(call, &solve, nullptr);
        return status || update.m.bound == 0 ? status : TYPED(gemm_cuda)(call, &update, nullptr);
    }

    shoal_status interchange(int first_step, int end_step, int first_column, int end_column) const {
        InterchangeProblem rows = {};
        rows.m = whole.m, rows.n = whole.n, rows.pivots = whole.pivots, rows.batch = whole.batch;
        rows.first = first_step, rows.end = end_step;
        rows.target = part_from(whole.a, 0, first_column),
        rows.columns = range_of(whole.n, first_column, end_column);
        return interchange_rows<T>(call, rows);
    }

    const routine_call *call;
    const LuProblem &whole;
};

} // namespace shoal
