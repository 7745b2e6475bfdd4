// gels of blocks that are factored in strips, in one launch.
//
// Each CTA has a slot of scratch, with tau, a probe, a copy of A as it was, and the careful path's workspace.
// Right-hand sides that ride borrow that.
#pragma once

#include "common/strip_backup.cuh"
#include "common/strip_riders.cuh"
#include "cuda/slots.cuh"
#include "geqrf/gels_second_look.cuh"
#include "geqrf/qr_problem.cuh"
#include "geqrf/strip_qr.cuh"
#include "trsv/strip_solve.cuh"

namespace shoal {

template <class T> class GelsInStrips : public StripKernel<T> {
public:
    struct Problem {
        QrProblem qr;
        StripShape<T> shape;
        Slots slots;
        int sizes_offset; // of the rows' sizes, beyond the strip
    };

    static StripPlan<T> plan(const routine_call *call, const QrProblem &problem) {
        const auto [columns, rows] = std::minmax(problem.m.bound, problem.n.bound);
        return plan_strips<T>(
            call, StripQr<T>::needs(rows, std::max(columns, problem.columns.bound), problem.batch.count),
            [](const StripShape<T> &shape, int count) {
                return room_bytes(shape, count) + sizeof(int) * static_cast<size_t>(shape.rows);
            });
    }

    static shoal_status enqueue(const routine_call *call, const StripPlan<T> &strips,
                                const QrProblem &problem) {
        const auto [columns, rows] = std::minmax(problem.m.bound, problem.n.bound);
        const size_t bytes = sizeof(T) * (static_cast<size_t>(rows) + 2) * static_cast<size_t>(columns) +
                             careful_gels_bytes(rows, columns);
        return with_slots(
            call, problem.batch.count, bytes, {strips.resident_ctas, 1}, [&](const Slots &slots) {
                const auto offset = static_cast<int>(room_bytes(strips.shape, strips.threads));
                return launch_strips<GelsInStrips>(call, strips, {problem, strips.shape, slots, offset},
                                                   all_blocks(slots.count));
            });
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t slot) {
        problem.slots.for_own_blocks(
            slot, problem.qr.batch, [&](int64_t block, char *memory) SHOAL_LONG_VISIT {
                const triangle_summary summary = factor(problem, block, memory);
                // These are found again, since keeping them would spill.
                const LeastSquares<T> system(problem.qr, block);
                const Slot own(system, memory);
                const Matrix<T> &a = system.tall;
                T *const taus = own.taus, *const probe = own.probe;
                doubted_fit fit = system.as_doubted();
                fit.tall = own.copy;
                int *const sizes = problem.shape.template beyond<int>(problem.sizes_offset);
                const bool is_doubted =
                    gels_is_doubtful(whole_cta(), &fit, a, summary, is_uneven(a, sizes), probe);
                T *const room = reinterpret_cast<T *>(shared_memory<char>() + cta_header_bytes);
                const int verdict = is_doubted ? look_again_at_qr(fit, a, taus, room) : 0;
                if (!settles(verdict, system.info))
                    return solve_gels_by_cta(fit, a, fit.tall.address(0, a.columns));
                if (thread_index() == 0)
                    system.report(verdict);
                sync_cta();
                const StripRiders<T> riders = riders_of(problem.shape, system);
                riders.hand_over(own.ridden, system.b);
                solve(problem.shape, system, taus, riders.ride());
            });
    }

private:
    struct Slot {
        T *taus, *probe;
        Matrix<T> copy, ridden;

        SHOAL_DEVICE Slot(const LeastSquares<T> &system, char *memory)
            : taus(reinterpret_cast<T *>(memory)), probe(taus + system.tall.columns),
              copy(packed_matrix(probe + system.tall.columns, system.tall.rows, system.tall.columns)),
              ridden(packed_matrix(copy.address(0, copy.columns), copy.rows, system.b.columns)) {}
    };

    // The careful path's workspace has room for as many as A has columns. Other precisions lack the
    // registers.
    static SHOAL_DEVICE StripRiders<T> riders_of(const StripShape<T> &shape, const LeastSquares<T> &system) {
        const bool may_ride = std::is_same_v<T, double> && !system.is_wide && system.is_overdetermined &&
                              system.b.columns <= system.tall.columns;
        return {shape, system.tall.columns, may_ride ? system.b.columns : 0};
    }

    static SHOAL_DEVICE triangle_summary factor(const Problem &problem, int64_t block, char *memory) {
        const auto system = [&] { return LeastSquares<T>(problem.qr, block); };
        const auto slot = [&] { return Slot(system(), settled(memory)); };
        const Matrix<T> a = system().tall;
        const StripRiders<T> riders = riders_of(problem.shape, system());
        triangle_summary summary = empty_summary();
        StripQr<T>::factor(
            problem.shape, a, slot().taus, riders.spare_columns(),
            [&](const Strip<T> &strip, int first) {
                measure_and_copy(strip, problem.shape.template beyond<int>(problem.sizes_offset), first,
                                 slot().copy);
                riders.board(strip, first, [&] { return system().b; });
            },
            [&](const Strip<T> &strip, int first) {
                if (lane_index() < smaller(strip.columns, a.columns - first))
                    summarise_column(&summary, strip.view(a.rows, 0, strip.columns), lane_index(),
                                     first + lane_index(), a.columns, warp_index(),
                                     cta_threads() / warp_size);
                riders.alight(strip, first, [&] { return slot().ridden; });
            });
        return summary;
    }

    static size_t room_bytes(const StripShape<T> &shape, int count) {
        return std::max(StripQr<T>::extra_bytes(shape, count), sizeof(StripSolver<T>));
    }

    // As has_light_row, from the rows' sizes.
    static SHOAL_DEVICE bool is_uneven(const Matrix<T> &a, const int *sizes) {
        row_extremes extremes = no_rows();
        for (int row = thread_index(); a.columns > 0 && row < a.rows; row += cta_threads())
            take_row(&extremes, sizes[row]);
        return are_uneven(whole_cta(), extremes);
    }

    // Q^H comes before the triangle, and Q after it. Those are the two stages.
    static SHOAL_DEVICE void solve(const StripShape<T> &shape, const LeastSquares<T> &system, T *taus,
                                   int first_stage) {
        const Matrix<T> &a = system.tall;
        const Matrix<T> r = {a.data, a.columns, a.columns, a.row_step, a.column_step};
        const bool fits = system.is_overdetermined;
        SHOAL_NO_UNROLL
        for (int first = 0; first < system.b.columns; first += shape.width) {
            Matrix<T> x = system.b.from(0, first);
            x.columns = smaller(x.columns, shape.width);
            Strip<T> strip = shape.strip(a.rows, x.columns);
            strip.has_few_neighbours = true;
            strip.template start_load<true>(
                0, strip.columns, Matrix<T>{x.data, system.equations(), x.columns, 1, x.column_step});
            wait_for_copies();
            sync_cta();
            SHOAL_NO_UNROLL
            for (int stage = first_stage; stage < 2; stage++) {
                if (fits == (stage == 0))
                    StripReflector<T>(shape, strip).apply({a, taus, a.columns, system.is_wide}, fits);
                else
                    shape.template beyond<StripSolver<T>>()->divide(
                        strip, {fits ? r : r.transposed(), false, fits == system.is_wide}, !fits);
                sync_cta();
            }
            strip.store(0, x);
            sync_cta();
        }
    }
};

} // namespace shoal
