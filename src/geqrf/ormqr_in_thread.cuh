// ormqr with a small Q. A thread keeps one column of C in registers, and threads run on from one block into
// the next. Neighbours read the same reflectors at the same time, so the cache serves them.
#pragma once

#include "cuda/launch.cuh"
#include "geqrf/qr_problem.cuh"

namespace shoal {

template <class T, class Tuning> struct OrmqrInThread : TakesLists, GroupKernel<1, 2> {
    using Problem = QrProblem;
    static constexpr int N = Tuning::size;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t column = 0;
        const Group thread = group_of(cta, problem.batch, problem.columns.bound, column);
        const QrPart<T> part(problem, thread.block);
        const Matrix<T> c = part.target(problem, thread.block);
        if (!thread.may_store || column >= c.columns)
            return;
        const Corner<T> own(c, 0, static_cast<int>(column));
        T x[N];
        SHOAL_UNROLL
        for (int row = 0; row < N; row++)
            x[row] = own.value_or_zero(row, 0);
        // Each step would otherwise wait for its reflector to come from memory.
        if (const auto k = static_cast<int>(column); k < part.reflectors) {
            prefetch(part.tau + k);
            prefetch(part.a.address(c.rows - 1, k));
            prefetch(part.a.address(k, k));
        }
        const bool is_forwards = problem.is_adjoint != problem.is_on_right;
        SHOAL_NO_UNROLL
        for (int done = 0; done < part.reflectors; done++) {
            const int k = is_forwards ? done : part.reflectors - 1 - done;
            const T *const tail = settled(part.a.address(0, k));
            T v[N], dots[2] = {};
            SHOAL_UNROLL
            for (int row = 0; row < N; row++) {
                v[row] = (row > k) & (row < c.rows)
                             ? conjugate_if(problem.is_on_right, load_input(tail + row))
                             : T(row == k ? 1 : 0);
                dots[row % 2] = multiply_add(conjugate(v[row]), x[row], dots[row % 2]);
            }
            const T weight =
                -conjugate_if(problem.is_adjoint, load_input(part.tau + k)) * (dots[0] + dots[1]);
            SHOAL_UNROLL
            for (int row = 0; row < N; row++)
                x[row] = multiply_add(v[row], weight, x[row]);
        }
        SHOAL_UNROLL
        for (int row = 0; row < N; row++)
            own.store_if_inside(row, 0, x[row]);
    }
};

} // namespace shoal
