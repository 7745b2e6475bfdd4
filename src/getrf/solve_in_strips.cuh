// gesv and geinv of blocks that are factored in strips, in one launch.
//
// Each CTA has a slot of scratch for one block. The careful path needs A as it was. So the factors go to the
// slot, unless the caller keeps them: then a copy of A goes there. Right-hand sides that ride follow it.
#pragma once

#include "common/strip_backup.cuh"
#include "common/strip_riders.cuh"
#include "cuda/slots.cuh"
#include "getrf/lu_careful.h"
#include "getrf/lu_doubt.h"
#include "getrf/lu_problem.cuh"
#include "getrf/lu_second_look.cuh"
#include "getrf/strip_lu.cuh"

namespace shoal {

// The two routines share a kernel, since most of it is the factorisation.
template <class T> class SolveInStrips : public StripKernel<T> {
public:
    struct Problem {
        LuProblem lu;
        StripShape<T> shape;
        Slots slots;
        bool inverts;
    };

    static StripPlan<T> plan(const routine_call *call, const LuProblem &problem) {
        return plan_strips<T>(call,
                              StripLu<T>::needs(problem.n.bound, std::max(problem.n.bound, widest_strip<T>),
                                                problem.batch.count),
                              [](const StripShape<T> &shape, int count) {
                                  return StripLu<T>::extra_bytes(shape, count, tables);
                              });
    }

    static shoal_status enqueue(const routine_call *call, const StripPlan<T> &strips,
                                const LuProblem &problem, LuJob job) {
        const int rows = whole_panels(problem.n.bound);
        const size_t bytes = careful_lu_bytes(rows) + sizeof(T) * panel_width * static_cast<size_t>(rows);
        return with_slots(
            call, problem.batch.count, bytes, {strips.resident_ctas, 1}, [&](const Slots &slots) {
                return launch_strips<SolveInStrips>(call, strips,
                                                    {problem, strips.shape, slots, job == LuJob::invert},
                                                    all_blocks(slots.count));
            });
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t slot) {
        problem.slots.for_own_blocks(
            slot, problem.lu.batch, [&](int64_t block, char *memory) SHOAL_LONG_VISIT {
                const LuPart<T> part(problem.lu, block);
                const int n = part.a.rows;
                const bool inverts = problem.inverts;
                const auto b = [&] { return result_at<T>(problem.lu, block, n, inverts); };
                const Matrix<T> own = {reinterpret_cast<T *>(memory), n, n, 1, whole_panels(n)};
                const bool keeps = !inverts && problem.lu.keeps_factors;
                const Matrix<T> factors = keeps ? part.a : own;
                const StripLu<T> lu(problem.shape, tables);
                int *const scales = lu.table(1);
                const StripRiders<T> riders(problem.shape, n, inverts ? 0 : b().columns);
                const auto ridden = [&] {
                    return Matrix<T>{own.address(0, n), n, b().columns, 1, own.column_step};
                };
                // The factors are made again once the careful path has read A. The vote keeps the compiler
                // from copying the loop.
                SHOAL_NO_UNROLL
                for (bool is_solved = false;; is_solved = warp_any(true)) {
                    const int first_zero = lu.factor(
                        part.a, factors, part.a.rows, true, false, riders.spare_columns(),
                        [&](const Strip<T> &strip, int first) {
                            measure_and_copy(strip, scales, first,
                                             {own.data, n, keeps ? n : 0, 1, own.column_step});
                            riders.board(strip, first, b);
                        },
                        [&](const Strip<T> &strip, int first) {
                            measure_upper(strip, lu.table(2), first, n);
                            riders.alight(strip, first, ridden);
                        });
                    lu.put_in_order(factors, true);
                    for (int k = thread_index(); keeps && k < n; k += cta_threads())
                        part.pivots[k] = lu.pivots()[k];
                    if (is_solved)
                        return;
                    const int verdict = is_doubtful(lu, factors, scales)
                                            ? look_again(keeps ? own : part.a, factors, scales)
                                            : 0;
                    if (settles(verdict, part.info)) {
                        if (thread_index() == 0)
                            part.report(verdict);
                        break;
                    }
                    solve_with_care({part.a, b(), part.info, first_zero, inverts}, keeps, own);
                    if (!keeps)
                        return;
                }
                if (inverts)
                    return solve<true>(problem.shape, lu.solver(), factors, {scales}, b(), 0);
                // Riders are in order, and have met L.
                FOR_OWN (whole_cta(), row, 0, riders.ride() ? whole_panels(n) : 0)
                    scales[row] = row;
                riders.hand_over(ridden(), b());
                solve<false>(problem.shape, lu.solver(), factors, {scales}, b(), riders.ride());
            });
    }

private:
    static constexpr int tables = 3; // the pivots, and the sizes of the rows of A and of U

    // For a factored strip. `sizes` gets the size_bits of the largest entry in each row of U so far.
    static SHOAL_DEVICE void measure_upper(const Strip<T> &strip, int *sizes, int first, int n) {
        const int columns = smaller(strip.columns, n - first);
        SHOAL_NO_UNROLL
        for (int row = thread_index(); row < first + columns; row += cta_threads()) {
            int size = row < first ? sizes[row] : 0;
            SHOAL_NO_UNROLL
            for (int column = 0; column < columns; column += panel_width) {
                T run[panel_width];
                load_packets(run, strip.at(row, column));
                SHOAL_UNROLL
                for (int j = 0; j < panel_width; j++)
                    size = larger(size, j >= row - first - column ? size_bits(run[j]) : 0);
            }
            sizes[row] = size;
        }
    }

    // The rows' places are left where their scales were.
    static SHOAL_DEVICE bool is_doubtful(const StripLu<T> &lu, const Matrix<T> &factors, int *scales) {
        int *const in_order = reinterpret_cast<int *>(shared_memory<char>() + cta_header_bytes);
        for (int row = thread_index(); row < whole_panels(factors.rows); row += cta_threads()) {
            in_order[lu.places()[row]] = row < factors.rows ? scales[row] : 0;
            scales[row] = lu.places()[row];
        }
        sync_cta();
        int growth = 0;
        FOR_OWN (whole_cta(), row, 0, factors.rows)
            growth = larger(growth, lu.table(2)[row] - in_order[row]);
        const bool has_doubts = lu_is_doubtful_given_growth(whole_cta(), factors, in_order, growth);
        sync_cta();
        return has_doubts;
    }

    static SHOAL_DEVICE int look_again(const Matrix<T> &a, const Matrix<T> &factors, const int *places) {
        if constexpr (takes_second_look<T>) {
            int *const row_at = reinterpret_cast<int *>(shared_memory<char>() + cta_header_bytes);
            FOR_OWN (whole_cta(), row, 0, a.rows)
                row_at[places[row]] = row;
            return look_again_at_lu(whole_cta(), a, factors, row_at, reinterpret_cast<T *>(row_at + a.rows));
        }
        return still_in_doubt;
    }

    static SHOAL_COLD void solve_with_care(doubted_system system, bool restores, Matrix<T> own) {
        const block_team team = whole_cta();
        FOR_OWN (across_columns(team), j, 0, restores ? own.columns : 0)
            FOR_OWN (across_rows(team), i, 0, own.rows)
                system.a(i, j) = own(i, j);
        solve_lu_by_cta(system, own.data);
    }

    // An inverse is found by rows, as X L U = I, which keeps I - X A small as LAPACK does. Each of the two
    // stages is one triangle.
    template <bool Inverts>
    static SHOAL_DEVICE void solve(const StripShape<T> &shape, StripSolver<T> &solver,
                                   const Matrix<T> &factors, RowTable places, const Matrix<T> &b,
                                   int first_stage) {
        SHOAL_NO_UNROLL
        for (int first = 0; first < b.columns && b.rows > 0; first += shape.width) {
            Matrix<T> x = (Inverts ? b.transposed() : b).from(0, first);
            x.columns = smaller(x.columns, shape.width);
            Strip<T> strip = shape.strip(x.rows, x.columns);
            strip.has_few_neighbours = true;
            if constexpr (Inverts) {
                strip.set_identity(first, x.columns);
            } else {
                strip.template start_load<true>(0, strip.columns, x, places);
                wait_for_copies();
            }
            sync_cta();
            SHOAL_NO_UNROLL
            for (int stage = first_stage; stage < 2; stage++)
                solver.divide(strip,
                              {Inverts ? factors.transposed() : factors, Inverts == (stage == 1), false},
                              stage == 0, Inverts && stage == 0 ? first : 0);
            if constexpr (Inverts)
                strip.drain(x, places);
            else
                strip.store(0, x);
            sync_cta();
        }
    }
};

} // namespace shoal
