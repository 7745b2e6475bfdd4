// What the kernels of geqrf, orgqr, ormqr and gels have in common.
#pragma once

#include "cuda/view.cuh"
#include "geqrf/gels_review.h"
#include "geqrf/geqrf.h"

namespace shoal {

// `a` is m x n, and the first k of its columns are reflectors or will be. In a blocked algorithm it is a part
// that starts on the diagonal, and tau still counts from the whole block's corner. `b` is ormqr's C or gels's
// B.
struct QrProblem {
    extent m, n, k;
    matrix_operand a;
    block_starts tau;
    extent columns; // of b, or its rows where Q comes from the right
    matrix_operand b;
    int *info;
    block_set batch;
    bool is_adjoint, is_on_right;
};

// All that geqrf and orgqr have. ormqr and gels add their `b` to it.
inline QrProblem reflectors_in(extent m, extent n, extent k, matrix_operand a, block_starts tau,
                               block_set batch) {
    QrProblem qr = {};
    qr.m = m, qr.n = n, qr.k = k, qr.a = a, qr.tau = tau, qr.batch = batch;
    return qr;
}

// These are compiled with their own routines, and serve the others too. The last is ormqr in one launch and
// without scratch.
template <class T> shoal_status geqrf(const routine_call *call, const QrProblem &problem);
template <class T> shoal_status ormqr(const routine_call *call, const QrProblem &problem);
template <class T> shoal_status ormqr_directly(const routine_call *call, const QrProblem &problem);

// One block of it, or one panel.
template <class T> struct QrPart {
    Matrix<T> a;
    int rows_above, reflectors;
    T *tau;

    SHOAL_DEVICE QrPart(const QrProblem &problem, int64_t block)
        : a(part_at<T>(problem.a, block, SHOAL_NO_TRANS, part_extent_at(problem.m, block),
                       part_extent_at(problem.n, block))),
          rows_above(problem.a.starts.first_row),
          reflectors(smaller(a.rows, part_extent_at(problem.k, block))),
          tau(start_at<T>(problem.tau, block) + rows_above) {}

    // ormqr's C. From the right it is transposed: (C Q)^T is C^T under the conjugate of Q^H.
    SHOAL_DEVICE Matrix<T> target(const QrProblem &problem, int64_t block) const {
        return part_at<T>(problem.b, block, problem.is_on_right ? SHOAL_TRANS : SHOAL_NO_TRANS, a.rows,
                          part_extent_at(problem.columns, block));
    }
};

// One block of gels. A wide A is factored as its transpose. That leaves LAPACK's LQ factors, which are the
// conjugates of the QR factors of A^H.
template <class T> struct LeastSquares {
    Matrix<T> tall, b;
    bool is_wide, is_overdetermined;
    int *info;

    SHOAL_DEVICE LeastSquares(const QrProblem &problem, int64_t block)
        : tall(matrix_at<T>(problem.a, block, extent_at(problem.m, block), extent_at(problem.n, block))),
          b(matrix_at<T>(problem.b, block, larger(tall.rows, tall.columns),
                         extent_at(problem.columns, block))),
          is_wide(tall.rows < tall.columns), is_overdetermined(is_wide == problem.is_adjoint),
          info(problem.info ? problem.info + block : nullptr) {
        if (is_wide)
            tall = tall.transposed();
    }

    // The rows of B that hold a right-hand side.
    SHOAL_DEVICE int equations() const { return is_overdetermined ? tall.rows : tall.columns; }

    SHOAL_DEVICE doubted_fit as_doubted() const { return {tall, b, info, 0, is_wide, is_overdetermined}; }

    // One thread calls this.
    SHOAL_DEVICE void report(int verdict) const {
        if (info)
            *info = verdict;
    }
};

// `factors` may lie in the workspace. It ends with a barrier.
template <class T> SHOAL_COLD void solve_gels_by_cta(doubted_fit fit, Matrix<T> factors, void *workspace) {
    fit.first_zero = first_zero_on_diagonal(factors);
    sync_cta();
    solve_gels_with_care(whole_cta(), &fit, workspace);
    sync_cta();
}

} // namespace shoal
