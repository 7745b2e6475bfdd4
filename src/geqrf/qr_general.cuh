// Householder QR of a block of any size, by one CTA. All threads make a reflector together; then each warp
// applies it to its own columns, with its lanes running down the rows.
#pragma once

#include "core/cta.cuh"
#include "geqrf/reflector.cuh"

namespace shoal {

template <class R> struct TailSummary {
    R square;
    int is_nonzero;

    SHOAL_DEVICE TailSummary from_lane(int lane) const {
        return {shuffle(square, lane), shuffle(is_nonzero, lane)};
    }
};

template <int Threads, class T>
SHOAL_DEVICE TailSummary<Real<T>> summarise_tail(const Matrix<T> &a, Real<T> scale) {
    using Summary = TailSummary<Real<T>>;
    Summary own = {0, false};
    for (int64_t row = 1 + thread_index(); row < a.rows; row += Threads)
        own = {add_square(own.square, a(row, 0) * scale), own.is_nonzero | (a(row, 0) != T(0))};
    return combine_over_cta(own, [](Summary x, Summary y) {
        return Summary{x.square + y.square, x.is_nonzero | y.is_nonzero};
    });
}

// Turns the first column into beta and a reflector. Returns tau.
template <int Threads, class T> SHOAL_DEVICE T make_reflector_by_cta(const Matrix<T> &a) {
    ColumnHead<T> head = {a(0, 0)};
    TailSummary<Real<T>> tail = summarise_tail<Threads>(a, Real<T>(1));
    Real<T> scale = 1;
    if (!head.is_ordinary(tail.square)) {
        scale = head.rescale(tail.square, !tail.is_nonzero);
        tail = summarise_tail<Threads>(a, scale);
    }
    const Reflector<T> reflector(head, tail.square);
    for (int64_t row = thread_index(); row < a.rows; row += Threads)
        a(row, 0) = row == 0 ? T(reflector.beta) : a(row, 0) * scale * reflector.tail_factor;
    return reflector.tau;
}

// Applies H^H, from the first column, to the other columns.
template <int Threads, class T> SHOAL_DEVICE void reflect_by_cta(const Matrix<T> &a, T tau) {
    const auto v = [&](int64_t row) { return row == 0 ? T(1) : a(row, 0); };
    for (int64_t column = 1 + warp_index(); column < a.columns; column += Threads / warp_size) {
        T dot = T(0);
        for (int64_t row = lane_index(); row < a.rows; row += warp_size)
            dot = multiply_add(conjugate(v(row)), a(row, column), dot);
        const T weight = -conjugate(tau) * sum_over_lanes<warp_size>(dot);
        for (int64_t row = lane_index(); row < a.rows; row += warp_size)
            a(row, column) = multiply_add(v(row), weight, a(row, column));
    }
}

template <class T, int Threads, bool OnChip> struct GeqrfGeneral {
    using Problem = geqrf_problem;
    static constexpr int threads = Threads, resident_ctas = 0, units_per_cta = 1;
    static constexpr size_t shared_bytes = cta_header_bytes;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t block = block_in(problem.batch, cta);
        T *const taus = start_at<T>(problem.tau, block);
        const Matrix<T> a =
            matrix_at<T>(problem.a, block, extent_at(problem.m, block), extent_at(problem.n, block));
        work_on_block<Threads, OnChip>(a, [&](const Matrix<T> &near) {
            for (int k = 0; k < near.rows && k < near.columns; k++) {
                const T tau = make_reflector_by_cta<Threads>(near.from(k, k));
                if (thread_index() == 0)
                    taus[k] = tau;
                sync_cta();
                reflect_by_cta<Threads>(near.from(k, k), tau);
                sync_cta();
            }
        });
    }
};

} // namespace shoal
