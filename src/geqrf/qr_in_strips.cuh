// The kernels of geqrf, orgqr and ormqr that work on strips.
#pragma once

#include "cuda/side_strips.cuh"
#include "geqrf/qr_problem.cuh"
#include "geqrf/strip_qr.cuh"

namespace shoal {

template <class T> struct QrStripKernel : StripKernel<T> {
    struct Problem {
        QrProblem qr;
        StripShape<T> shape;
    };
};

// A CTA for each block.
template <class T> struct GeqrfInStrips : QrStripKernel<T> {
    static StripPlan<T> plan(const routine_call *call, const QrProblem &problem) {
        return plan_strips<T>(call, StripQr<T>::needs(problem.m.bound, problem.n.bound, problem.batch.count),
                              StripQr<T>::extra_bytes);
    }

    static SHOAL_DEVICE void run(const typename GeqrfInStrips::Problem &problem, int64_t cta) {
        const QrPart<T> part(problem.qr, block_in(problem.qr.batch, cta));
        StripQr<T>::factor(problem.shape, part.a, part.tau);
    }
};

// A CTA for each block. A strip of Q needs no reflector to its right, so the last is formed first.
template <class T> struct OrgqrInStrips : QrStripKernel<T> {
    static StripPlan<T> plan(const routine_call *call, const QrProblem &problem) {
        return plan_strips<T>(call, {problem.m.bound, problem.n.bound, INT32_MAX, true, problem.batch.count},
                              StripReflector<T>::extra_bytes);
    }

    static SHOAL_DEVICE void run(const typename OrgqrInStrips::Problem &problem, int64_t cta) {
        const QrPart<T> part(problem.qr, block_in(problem.qr.batch, cta));
        const Matrix<T> &a = part.a;
        const int width = problem.shape.width;
        for (int column = 0; part.rows_above > 0 && column < a.columns; column++)
            for (int row = thread_index(); row < part.rows_above; row += cta_threads())
                a(row - part.rows_above, column) = T(0);
        SHOAL_NO_UNROLL
        for (int first = (divide_rounding_up(a.columns, width) - 1) * width; first >= 0; first -= width) {
            Matrix<T> target = a.from(0, first);
            target.columns = smaller(target.columns, width);
            const Strip<T> strip = problem.shape.strip(a.rows, target.columns);
            strip.set_identity(first, target.columns);
            sync_cta();
            StripReflector<T>(problem.shape, strip)
                .apply({a, part.tau, smaller(part.reflectors, first + target.columns), false}, false);
            sync_cta();
            strip.store(0, target);
            sync_cta();
        }
    }
};

// A CTA for each strip of C.
template <class T> struct OrmqrInStrips : SideStripKernel<T, QrProblem> {
    using typename SideStripKernel<T, QrProblem>::Problem;

    static StripPlan<T> plan(const routine_call *call, const QrProblem &problem) {
        return plan_strips<T>(call, {problem.m.bound, problem.columns.bound}, StripReflector<T>::extra_bytes);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const QrProblem &qr = problem.call;
        const typename OrmqrInStrips::Share share(problem, cta);
        const int64_t block = share.block;
        const QrPart<T> part(qr, block);
        const Matrix<T> c = share.of(part.target(qr, block));
        if (c.columns == 0 || part.reflectors == 0)
            return;
        const Strip<T> strip = problem.shape.strip(c.rows, c.columns);
        strip.start_fill(c);
        wait_for_copies();
        sync_cta();
        StripReflector<T>(problem.shape, strip)
            .apply({part.a, part.tau, part.reflectors, qr.is_on_right}, qr.is_adjoint != qr.is_on_right);
        sync_cta();
        strip.drain(c);
    }
};

} // namespace shoal
