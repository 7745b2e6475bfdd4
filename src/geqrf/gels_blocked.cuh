// gels of fixed-size blocks that are too large for strips, by geqrf, ormqr and trsm.
//
// They work on copies in scratch: of A, or of A^H where A is wide, and of B, which must stay as it is where A
// turns out to be doubtful. The batch goes in rounds that fit the scratch.
#pragma once

#include "cuda/slots.cuh"
#include "geqrf/qr_problem.cuh"
#include "trsv/division.cuh"

namespace shoal {

// The blocks `first` to before first + batch.count of `whole`.
struct GelsRound {
    QrProblem whole;
    int64_t first;
    matrix_operand factors, solutions;
    block_set batch;
    int *is_doubted;
    Slots slots;
};

template <class T> struct ReviewGelsRound : SlotKernel {
    using Problem = GelsRound;

    static SHOAL_DEVICE void run(const Problem &round, int64_t slot) {
        round.slots.for_own_blocks(slot, round.batch, [&](int64_t block, char *workspace) {
            const LeastSquares<T> system(round.whole, round.first + block);
            const doubted_fit fit = system.as_doubted();
            const Matrix<T> factors = matrix_at<T>(round.factors, block, fit.tall.rows, fit.tall.columns);
            const bool is_doubted =
                gels_is_doubtful(whole_cta(), &fit, factors, summarise_triangle(whole_cta(), factors),
                                 has_light_row(whole_cta(), fit.tall), reinterpret_cast<T *>(workspace));
            if (thread_index() == 0) {
                round.is_doubted[block] = is_doubted;
                system.report(0);
            }
            if (is_doubted)
                solve_gels_by_cta(fit, factors, workspace);
        });
    }
};

// Into the scratch, or back. A warp takes one column of A's tall form or of B.
template <class T, bool IsBack> struct CopyGelsRound : GroupKernel<warp_size, 8> {
    using Problem = GelsRound;

    static SHOAL_HOST_DEVICE int64_t columns_per_block(const Problem &round) {
        const QrProblem &whole = round.whole;
        return int64_t{whole.m.bound < whole.n.bound ? whole.m.bound : whole.n.bound} + whole.columns.bound;
    }

    static SHOAL_DEVICE void run(const Problem &round, int64_t cta) {
        int64_t index = 0;
        const Group warp = group_of(cta, round.batch, columns_per_block(round), index);
        if (warp.warp_is_idle)
            return;
        const LeastSquares<T> system(round.whole, round.first + warp.block);
        const int rows = system.tall.rows, count = system.tall.columns;
        const Matrix<T> factors = matrix_at<T>(round.factors, warp.block, rows, count);
        if (index < count) {
            const Vector<T> own = column_of(system.tall, static_cast<int>(index)),
                            copy = column_of(factors, static_cast<int>(index));
            for (int row = warp.lane; row < rows; row += warp_size)
                (IsBack ? own : copy)[row] = conjugate_if(system.is_wide, (IsBack ? copy : own)[row]);
            return;
        }
        const int column = static_cast<int>(index - count);
        const Vector<T> b = column_of(system.b, column),
                        x = column_of(matrix_at<T>(round.solutions, warp.block, rows, column + 1), column);
        if constexpr (IsBack) {
            for (int row = warp.lane; !round.is_doubted[warp.block] && row < rows; row += warp_size)
                b[row] = x[row];
        } else {
            for (int row = warp.lane; row < rows; row += warp_size)
                x[row] = row < system.equations() ? b[row] : T(0);
        }
    }
};

// The slots are for the careful path.
template <class T>
shoal_status gels_in_rounds(const routine_call *call, const QrProblem &problem, const Slots &slots) {
    const bool is_wide = problem.m.bound < problem.n.bound, is_overdetermined = is_wide == problem.is_adjoint;
    const extent rows = is_wide ? problem.n : problem.m, order = is_wide ? problem.m : problem.n;
    const size_t entries = (static_cast<size_t>(order.bound) + static_cast<size_t>(problem.columns.bound)) *
                               static_cast<size_t>(rows.bound) +
                           static_cast<size_t>(order.bound);
    return in_rounds(
        call, problem.batch.count, sizeof(T) * entries + sizeof(int),
        [&](void *scratch, int64_t first, int64_t count) {
            ScratchOperands room(scratch, count);
            const block_starts tau = room.take<T>(order.bound, 1).starts;
            GelsRound round = {};
            round.whole = problem, round.first = first, round.batch = all_blocks(count), round.slots = slots;
            round.factors = room.take<T>(rows.bound, order.bound);
            round.solutions = room.take<T>(rows.bound, problem.columns.bound);
            round.is_doubted = room.take_array<int>(1);
            const QrProblem factoring = reflectors_in(rows, order, order, round.factors, tau, round.batch);
            QrProblem product = factoring;
            product.columns = problem.columns, product.b = round.solutions,
            product.is_adjoint = is_overdetermined;
            const TriangularTerm r = {round.factors, SHOAL_UPPER, SHOAL_NON_UNIT,
                                      is_overdetermined ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS};
            const trsm_problem solve =
                division_of<T>({round.solutions, order, problem.columns}, SHOAL_LEFT, r, round.batch);
            const int64_t columns = CopyGelsRound<T, false>::columns_per_block(round);
            shoal_status status = launch_over_batch<CopyGelsRound<T, false>>(call, round, columns);
            if (!status)
                status = geqrf<T>(call, factoring);
            if (!status)
                status = launch_in_slots<ReviewGelsRound<T>>(call, round);
            if (!status && is_overdetermined)
                status = ormqr<T>(call, product);
            if (!status)
                status = TYPED(trsm_cuda)(call, &solve, nullptr);
            if (!status && !is_overdetermined)
                status = ormqr<T>(call, product);
            return status ? status : launch_over_batch<CopyGelsRound<T, true>>(call, round, columns);
        });
}

} // namespace shoal
