// geqp3 and gelsy with pivoting, for blocks of any size. qr_pivoted.cuh and minimum_norm.cuh have the
// algorithms.
//
// A block has a crew of about a thread for each column, so several tiny ones share a warp. It is worked on in
// shared memory if it fits there with B, and otherwise in place.
#pragma once

#include "cuda/slots.cuh"
#include "geqp3/geqp3.h"
#include "geqp3/geqp3_tuning.cuh"
#include <shoal/device/detail/minimum_norm.cuh>

namespace shoal {

// Without a jpvt it is gelsy's.
struct PivotedProblem : gelsy_problem {
    block_starts jpvt, tau;
};

template <class T> struct PivotedKernel {
    struct Problem {
        PivotedProblem qr;
        int crew_size;
        Slots slots; // Without memory, each crew has that many bytes on chip.
    };

    static constexpr int threads = 256, resident_ctas = sizeof(T) > 8 ? 2 : 3, units_per_cta = 1;

    static shoal_status enqueue(const routine_call *call, const PivotedProblem &qr) {
        const auto run = [&](int crew_size, const Slots &slots, size_t on_chip) {
            return launch<PivotedKernel>(call, {qr, crew_size, slots}, all_blocks(slots.count), 1, on_chip,
                                         std::max(crew_size, warp_size));
        };
        const int m = qr.m.bound, n = qr.n.bound,
                  columns = std::clamp(std::max(n, qr.nrhs.bound), 4, threads);
        const double entries =
            static_cast<double>(m | 1) * n + static_cast<double>(std::max(m, n) | 1) * qr.nrhs.bound;
        const size_t room = PivotingRoom<T>::bytes(n);
        if (entries * sizeof(T) + static_cast<double>(room) >
            static_cast<double>(call->queue->gpu.shared_bytes_per_cta))
            return with_slots(call, qr.batch.count, room, {tuning::pivoting_ctas_per_multiprocessor},
                              [&](const Slots &slots) { return run(threads, slots, 0); });
        const size_t bytes = room + static_cast<size_t>(entries) * sizeof(T);
        int crew_size = divide_rounding_up(columns, warp_size) * warp_size;
        while (crew_size <= warp_size && crew_size / 2 >= columns &&
               bytes * (2 * warp_size / crew_size) <= tuning::most_bytes_for_crews)
            crew_size /= 2;
        const int crews = std::max(warp_size / crew_size, 1);
        const int64_t resident =
            int64_t{call->queue->gpu.multiprocessors} * std::min(resident_by_bytes(call, bytes * crews), 32);
        return run(crew_size, {nullptr, bytes, std::min(divide_rounding_up(qr.batch.count, crews), resident)},
                   bytes * crews);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int crews = cta_threads() / problem.crew_size, own = thread_index() / problem.crew_size;
        const int64_t count = count_of(problem.qr.batch);
        char *const memory = problem.slots.first ? problem.slots.first + cta * problem.slots.bytes
                                                 : shared_memory<char>() + own * problem.slots.bytes;
        SHOAL_NO_UNROLL
        for (int64_t first = cta * crews; first < count; first += problem.slots.count * crews) {
            take(problem, block_in(problem.qr.batch, smaller(first + own, count - 1)), first + own < count,
                 memory);
            sync_cta();
        }
    }

    static SHOAL_DEVICE void sync() { sync_cta(); }

private:
    using Team = Crew<PivotedKernel>;

    static SHOAL_DEVICE void take(const Problem &problem, int64_t block, bool exists, char *memory) {
        const PivotedProblem &qr = problem.qr;
        const int m = exists ? extent_at(qr.m, block) : 0, n = exists ? extent_at(qr.n, block) : 0;
        const bool solves = !qr.jpvt.base, is_on_chip = !problem.slots.first;
        const Team crew = {thread_index() % problem.crew_size, problem.crew_size,
                           problem.crew_size < warp_size ? smaller(qr.m.bound, qr.n.bound) : smaller(m, n)};
        const Matrix<T> given_a = matrix_at<T>(qr.a, block, m, n),
                        given_b = matrix_at<T>(solves ? qr.b : qr.a, block, larger(m, n),
                                               n > 0 ? extent_at(qr.nrhs, block) : 0);
        const PivotingRoom<T> room(memory, n);
        Matrix<T> a = given_a, b = given_b;
        if (is_on_chip) {
            a.data = reinterpret_cast<T *>(memory + PivotingRoom<T>::bytes(n)), a.column_step = m | 1;
            b.data = a.address(0, n), b.column_step = b.rows | 1;
            for_each_entry(crew, m, n,
                           [&](int i, int j) { copy_or_zero_async(&a(i, j), &given_a(i, j), true); });
            for_each_entry(crew, m, b.columns,
                           [&](int i, int j) { copy_or_zero_async(&b(i, j), &given_b(i, j), true); });
            wait_for_copies();
        }
        sync_cta();
        if (solves) {
            const int rank =
                MinimumNorm<T, PivotedKernel>::solve(crew, a, b, bits_as<Real<T>>(qr.tolerance), room);
            if (qr.rank && exists && crew.rank == 0)
                qr.rank[block] = rank;
        } else {
            factor_with_pivoting(crew, a, room);
            store_pivoting(crew, a, room, start_at<int>(qr.jpvt, block), start_at<T>(qr.tau, block));
        }
        sync_cta();
        if (is_on_chip) {
            for_each_entry(crew, m, n, [&](int i, int j) { given_a(i, j) = a(i, j); });
            for_each_entry(crew, n, b.columns, [&](int i, int j) { given_b(i, j) = b(i, j); });
        }
    }

    template <class Visit>
    static SHOAL_DEVICE void for_each_entry(const Team &crew, int rows, int columns, Visit visit) {
        SHOAL_NO_UNROLL
        for (int j = 0; j < columns; j++)
            crew.for_own(0, rows, [&](int i) { visit(i, j); });
    }
};

} // namespace shoal
