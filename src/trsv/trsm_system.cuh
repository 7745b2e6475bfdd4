// One block of trsm, as a solve on the left with a lower triangle.
#pragma once

#include "cuda/view.cuh"
#include "trsv/trsv.h"

namespace shoal {

// Conjugation is left to the caller.
template <class T, class Entry = const T> struct TrsmSystem {
    Matrix<Entry> a;
    Matrix<T> x;

    SHOAL_DEVICE TrsmSystem(const trsm_problem &problem, int64_t block) {
        const bool is_left = problem.side == SHOAL_LEFT;
        const int order = part_extent_at(problem.order, block);
        const shoal_trans op_a = (problem.trans == SHOAL_NO_TRANS) == is_left ? SHOAL_NO_TRANS : SHOAL_TRANS,
                          op_b = is_left ? SHOAL_NO_TRANS : SHOAL_TRANS;
        a = with_row_step(part_at<Entry>(problem.a, block, op_a, order, order), problem.a, op_a);
        x = with_row_step(
            part_at<T>(problem.b, block, op_b, order, part_extent_at(problem.right_sides, block)), problem.b,
            op_b);
        if (solves_forwards(problem.uplo, problem.trans) != is_left)
            a = a.reversed(), x = x.upside_down();
    }
};

} // namespace shoal
