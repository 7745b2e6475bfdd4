// What the kernels that eliminate have in common. They serve getrf, geschur, gesv and geinv.
#pragma once

#include "cuda/view.cuh"
#include "getrf/getrf.h"

#include <shoal/device/detail/pivot.cuh>

namespace shoal {

// `b` is the right-hand sides or the inverse. For a panel of a blocked factorisation, `a` is a part that
// starts on the diagonal, and pivots and info still count from the whole block's corner.
struct LuProblem {
    extent m, n, nrhs;
    extent pivot_rows; // geschur's k, or else m: steps and their pivots stay within so many rows
    matrix_operand a;
    block_starts pivots;
    matrix_operand b;
    int *info;
    block_set batch;
    bool is_pivoted, keeps_factors, leaves_schur;
    int *is_solved; // Unless NULL, gesv solves only the blocks that it doubts, and says here which.
};

// All that getrf has. gesv and geinv add their `b` to it.
inline LuProblem lu_of(extent m, extent n, matrix_operand a, block_starts pivots, int *info,
                       block_set batch) {
    LuProblem lu = {};
    lu.m = lu.pivot_rows = m, lu.n = n, lu.a = a, lu.pivots = pivots, lu.info = info, lu.batch = batch;
    lu.is_pivoted = lu.keeps_factors = true;
    return lu;
}

// These two are compiled with their own routines, and serve the others too.
template <class T> shoal_status getrf(const routine_call *call, const LuProblem &problem);
template <class T> shoal_status getrs(const routine_call *call, const getrs_problem &problem);

// One block of it, or one panel.
template <class T> struct LuPart {
    Matrix<T> a;
    int pivot_rows, steps_before;
    int *pivots; // of this part's steps, or NULL
    int *info;

    SHOAL_DEVICE LuPart(const LuProblem &problem, int64_t block)
        : a(part_at<T>(problem.a, block, SHOAL_NO_TRANS, part_extent_at(problem.m, block),
                       part_extent_at(problem.n, block))),
          pivot_rows(smaller(extent_at(problem.pivot_rows, block), a.rows)),
          steps_before(problem.a.starts.first_row),
          pivots(problem.pivots.base ? pivots_at(problem.pivots, block) + steps_before : nullptr),
          info(problem.info ? problem.info + block : nullptr) {}

    SHOAL_DEVICE int steps() const { return smaller(pivot_rows, a.columns); }

    // `first_zero` is the part's own info. One thread calls this.
    SHOAL_DEVICE void report(int first_zero) const {
        if (info && (steps_before == 0 || (first_zero != 0 && *info == 0)))
            *info = steps_before + first_zero;
    }
};

// The right-hand sides of a block of order n, or the room for its inverse.
template <class T> SHOAL_DEVICE Matrix<T> result_at(const LuProblem &lu, int64_t block, int n, bool inverts) {
    return matrix_at<T>(lu.b, block, n, inverts ? n : extent_at(lu.nrhs, block));
}

} // namespace shoal
