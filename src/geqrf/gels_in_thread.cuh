// Least squares on a few tiny blocks, a thread for each.
//
// So few threads wait for every instruction, and this is the shortest way: straight from global memory into
// registers, where the factors stay for the solve. A large batch is faster in qr_in_registers.cuh, whose
// loads coalesce.
#pragma once

#include "geqrf/gels_in_grid.cuh"

namespace shoal {

template <class T, int N> struct GelsInThread : GroupKernel<1, 1> {
    using Problem = QrProblem;

    static bool serves(const Problem &problem) {
        return !problem.is_adjoint && problem.m.bound <= N && problem.n.bound <= problem.m.bound &&
               problem.n.bound > 0;
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const Group thread(cta, problem.batch.count);
        const int m = problem.m.bound, n = problem.n.bound;
        const Corner<T> a(matrix_at<T>(problem.a, thread.block, m, n), 0, 0);
        const Matrix<T> b = matrix_at<T>(problem.b, thread.block, m, problem.columns.bound);
        Factors factors(thread);
        T x[N];
        for_each_entry([&](int i, int j) { factors.entries[j][i] = a.value_or_zero(i, j); });
        load_column(b, 0, x);
        const bool is_uneven =
            has_light_row_in<N, N>(thread, [&](int i, int j) { return factors.entries[j][i]; });
        // A real column of one entry needs no reflector.
        SHOAL_UNROLL
        for (int k = 0; k < (is_complex<T> ? N : N - 1); k++)
            if (k < n && (is_complex<T> || k < m - 1))
                factors.reduce_column(k);
        const LeastSquares<T> system(problem, thread.block);
        doubted_fit fit = system.as_doubted();
        bool doubts_first_side = false;
        SHOAL_UNROLL
        for (const T &value : x)
            doubts_first_side |= is_doubtful_right_side(value);
        const bool is_doubted =
            GridDoubts(factors, 0, n).settle(thread, fit, doubts_first_side, is_uneven, [&] {
                return probed_size(factors, n);
            });
        if (__builtin_expect(warp_any(is_doubted), false)) {
            SHOAL_UNROLL
            for (int k = N - 1; k >= 0; k--)
                fit.first_zero = k < n && factors.entries[k][k] == T(0) ? k + 1 : fit.first_zero;
            Careful::take(thread, is_doubted, fit, nullptr);
        }
        if (!thread.may_store)
            return;

        for_each_entry(
            [&](int i, int j) { a.store_if_inside(i, j, factors.entries[j][i] = factors.finished(i, j)); });
        if (is_doubted)
            return;
        system.report(0);
        SHOAL_NO_UNROLL
        for (int column = 0; column < b.columns; column++) {
            solve(factors, n, x);
            const Corner<T> target(b, 0, column);
            SHOAL_UNROLL
            for (int i = 0; i < N; i++)
                target.store_if_inside(i, 0, x[i]);
            load_column(b, column + 1, x);
        }
    }

private:
    using Factors = QrGrid<T, N, N, 1, 1>;
    using Careful = CarefulGelsTurns<N, N>;
    static_assert(Careful::is_alone);

    template <class Visit> static SHOAL_DEVICE void for_each_entry(Visit visit) {
        SHOAL_UNROLL
        for (int j = 0; j < N; j++) {
            SHOAL_UNROLL
            for (int i = 0; i < N; i++)
                visit(i, j);
        }
    }

    static SHOAL_DEVICE void load_column(const Matrix<T> &b, int column, T (&x)[N]) {
        const Corner<T> source(b, 0, column);
        SHOAL_UNROLL
        for (int i = 0; i < N; i++)
            x[i] = source.value_or_zero(i, 0);
    }

    // Steps beyond the block have tau = 0.
    static SHOAL_DEVICE void solve(const Factors &factors, int n, T (&x)[N]) {
        SHOAL_UNROLL
        for (int k = 0; k < N; k++) {
            T dot = x[k];
            SHOAL_UNROLL
            for (int i = k + 1; i < N; i++)
                dot = multiply_add(conjugate(factors.entries[k][i]), x[i], dot);
            const T weight = -conjugate(factors.tau[k]) * dot;
            x[k] = x[k] + weight;
            SHOAL_UNROLL
            for (int i = k + 1; i < N; i++)
                x[i] = multiply_add(factors.entries[k][i], weight, x[i]);
        }
        substitute(factors, n, x);
    }

    static SHOAL_DEVICE int probed_size(const Factors &factors, int n) {
        T x[N];
        SHOAL_UNROLL
        for (int i = 0; i < N; i++)
            x[i] = i < n ? probe_entry(i) : T(0);
        substitute(factors, n, x);
        int size = 0;
        SHOAL_UNROLL
        for (const T &value : x)
            size = larger(size, size_bits(value));
        return size;
    }

    static SHOAL_DEVICE void substitute(const Factors &factors, int n, T (&x)[N]) {
        SHOAL_UNROLL
        for (int k = N - 1; k >= 0; k--) {
            if (k >= n)
                continue;
            x[k] = x[k] / Divisor<T>(factors.entries[k][k]);
            SHOAL_UNROLL
            for (int i = 0; i < k; i++)
                x[i] = multiply_add(-factors.entries[k][i], x[k], x[i]);
        }
    }
};

} // namespace shoal
