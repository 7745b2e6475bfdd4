// gels of listed blocks that are too tall for strips, and of empty ones, by one CTA for each and in place.
#pragma once

#include "cuda/slots.cuh"
#include "geqrf/qr_general.cuh"

namespace shoal {

template <class T> struct GelsGeneral : SlotKernel {
    // A slot has tau, a probe, a copy of A, and the careful path's workspace.
    struct Problem {
        QrProblem qr;
        Slots slots;
    };

    static SHOAL_HOST_DEVICE size_t bytes_for(int rows, int columns) {
        return columns == 0 ? 0
                            : sizeof(T) * (static_cast<size_t>(rows) + 2) * static_cast<size_t>(columns) +
                                  careful_gels_bytes(rows, columns);
    }

    // The bounds may be loose, so a slot has a limit. A block beyond it fails if it is doubted.
    static shoal_status enqueue(const routine_call *call, const QrProblem &problem) {
        constexpr int side = 4096;
        const auto [columns, rows] = std::minmax(problem.m.bound, problem.n.bound);
        const size_t most = std::max(bytes_for(side, side), 2 * sizeof(T) * static_cast<size_t>(columns));
        const size_t bytes = columns > side ? most : std::min(most, bytes_for(rows, columns));
        return with_slots(call, problem.batch.count, bytes, {}, [&](const Slots &slots) {
            return launch_in_slots<GelsGeneral>(call, {problem, slots});
        });
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t slot) {
        problem.slots.for_own_blocks(slot, problem.qr.batch, [&](int64_t block, char *memory) {
            const LeastSquares<T> system(problem.qr, block);
            const Factors<T> factors = {system.tall, reinterpret_cast<T *>(memory), system.tall.columns,
                                        system.is_wide};
            const bool has_room = bytes_for(system.tall.rows, factors.count) <= problem.slots.bytes;
            doubted_fit fit = system.as_doubted();
            T *const probe = factors.tau + factors.count;
            const bool is_uneven = has_light_row(whole_cta(), system.tall);
            if (has_room)
                fit.tall = copy_of(system.tall, probe + factors.count);
            factor_qr_by_cta(factors.matrix, factors.count, factors.tau);
            if (!gels_is_doubtful(whole_cta(), &fit, factors.matrix,
                                  summarise_triangle(whole_cta(), factors.matrix), is_uneven, probe))
                solve(system, factors);
            else if (has_room)
                solve_gels_by_cta(fit, factors.matrix, fit.tall.address(0, factors.count));
            else
                report_verdict(whole_cta(), false, false, first_zero_on_diagonal(factors.matrix),
                               factors.count, fit.info, fit.b);
        });
    }

private:
    static SHOAL_DEVICE Matrix<T> copy_of(const Matrix<T> &a, T *room) {
        const Matrix<T> copy = packed_matrix(room, a.rows, a.columns);
        for (int column = warp_index(); column < a.columns; column += threads / warp_size)
            for (int row = lane_index(); row < a.rows; row += warp_size)
                copy(row, column) = a(row, column);
        sync_cta();
        return copy;
    }

    static SHOAL_DEVICE void solve(const LeastSquares<T> &system, const Factors<T> &factors) {
        if (thread_index() == 0)
            system.report(0);
        for (int64_t column = warp_index(); column < system.b.columns; column += threads / warp_size)
            solve_vector(LaneGroup<warp_size>(), factors, factors.count, system.is_overdetermined,
                         column_of(system.b, static_cast<int>(column)));
    }
};

} // namespace shoal
