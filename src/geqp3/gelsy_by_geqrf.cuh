// gelsy's fast way for larger blocks of one size. geqrf factors a copy of [A B], which leaves Q^H B beside R.
#pragma once

#include "geqp3/full_rank.cuh"
#include "trsv/division.cuh"

namespace shoal {

struct CopiedGelsyRound : GelsyRound {
    matrix_operand copy;
    int *is_sure;
    bool copies_back = false;

    SHOAL_HOST_DEVICE int64_t columns() const { return int64_t{n.bound} + nrhs.bound; }
};

// A few lanes take a column into the scratch, or else the part of one that is R or X back.
template <class T> struct CopyGelsyColumns : GroupKernel<tuning::lanes_for_copy, 8> {
    using Problem = CopiedGelsyRound;

    static SHOAL_DEVICE void run(const Problem &round, int64_t cta) {
        constexpr int at_once = 4, lanes = Group::lanes;
        int64_t part = 0;
        const Group group = group_of(cta, round.batch, round.columns(), part);
        if (!group.may_store || (round.copies_back && !round.is_sure[group.block]))
            return;
        const int column = static_cast<int>(part), n = round.n.bound,
                  rows = round.copies_back ? smaller(column + 1, n) : round.m.bound;
        T *const given = column < n ? matrix_at<T>(round.a, group.block, rows, n).address(0, column)
                                    : matrix_at<T>(round.b, group.block, rows, n).address(0, column - n);
        T *const copy = matrix_at<T>(round.copy, group.block, rows, n).address(0, column);
        T *const from = round.copies_back ? copy : given, *const to = round.copies_back ? given : copy;
        SHOAL_NO_UNROLL
        for (int64_t first = group.lane; first < rows; first += int64_t{at_once} * lanes) {
            T values[at_once];
            SHOAL_UNROLL
            for (int i = 0, below = 0; i < at_once; i++, below += lanes)
                values[i] = first + below < rows ? from[first + below] : T(0);
            SHOAL_UNROLL
            for (int i = 0, below = 0; i < at_once; i++, below += lanes)
                if (first + below < rows)
                    to[first + below] = values[i];
        }
    }
};

// Solves for the first right-hand side, and judges the block. trsm has done the others.
template <class T, int Lanes> struct ReviewGelsyCopies : GroupKernel < Lanes, Lanes<warp_size ? 2 : 1> {
    using Problem = CopiedGelsyRound;
    using Group = LaneGroup<Lanes>;

    // For the solution and the probes.
    static size_t bytes_for(int n) {
        return sizeof(T) * 3 * ReviewGelsyCopies::units_per_cta * static_cast<size_t>(n);
    }

    static shoal_status enqueue(const routine_call *call, const Problem &round) {
        return launch<ReviewGelsyCopies>(call, round, round.batch, 1, bytes_for(round.n.bound));
    }

    static SHOAL_DEVICE void run(const Problem &round, int64_t cta) {
        Group group = ReviewGelsyCopies::group_of(cta, round.batch);
        if (group.warp_is_idle)
            return;
        // A group past the batch's end must not work on the last block's vectors too.
        group.is_spare = !group.may_store;
        const int m = round.m.bound, n = round.n.bound;
        const Matrix<T> r = matrix_at<T>(round.copy, group.block, n, n),
                        b = matrix_at<T>(round.b, group.block, m, round.nrhs.bound);
        T *const x = shared_memory<T>() + (warp_index() * Group::per_warp + group.slot) * 3 * n;
        for (int i = group.lane; !group.is_spare && i < n; i += Lanes)
            x[i] = r(i, n);
        bool is_sure = solve_if_full_rank<4>(
            group, r, n, x, x + n, tolerance_or_default<T>(bits_as<Real<T>>(round.tolerance), m, n));
        for (int i = group.lane; !group.is_spare && i < n; i += Lanes)
            r(i, n) = x[i];
        SHOAL_NO_UNROLL
        for (int j = 0; j < b.columns; j++) {
            int bits = 0;
            SHOAL_UNROLL_TWICE
            for (int64_t i = group.lane; i < m; i += Group::lanes) {
                const int row = static_cast<int>(i);
                bits =
                    larger(bits, j > 0 && row < n && !is_finite(r(row, n + j)) ? largest_int
                                                                               : right_side_bits(b(row, j)));
            }
            is_sure &= is_ordinary_right_side(group.max(bits));
        }
        if (group.may_store && group.lane == 0) {
            round.is_sure[group.block] = is_sure;
            report_full_rank(round, group.block, is_sure);
        }
    }
};

// For each block: the copy, tau and the verdict.
template <class T> size_t bytes_for_gelsy_by_geqrf(const PivotedProblem &problem) {
    const auto m = static_cast<size_t>(problem.m.bound), n = static_cast<size_t>(problem.n.bound);
    return sizeof(T) * ((m + 1) * (n + static_cast<size_t>(problem.nrhs.bound))) + sizeof(int);
}

template <class T>
shoal_status gelsy_by_geqrf(const routine_call *call, const GelsyRound &blocks, ScratchOperands room) {
    extent columns = {};
    columns.bound = blocks.n.bound + blocks.nrhs.bound;
    const block_starts tau = room.take<T>(columns.bound, 1).starts;
    CopiedGelsyRound round = {blocks, room.take<T>(blocks.m.bound, columns.bound), room.take_array<int>(1)};
    const bool has_many_sides = round.nrhs.bound > tuning::most_sides_through_geqrf;
    const geqrf_problem factoring = {round.m, has_many_sides ? round.n : columns, round.copy, tau,
                                     round.batch};
    const ormqr_problem product = {
        SHOAL_LEFT, SHOAL_CONJ_TRANS, round.m, round.nrhs,
        round.n,    round.copy,       tau,     part_from(round.copy, 0, round.n.bound),
        round.batch};
    const trsm_problem further_sides =
        division_of<T>({part_from(round.copy, 0, round.n.bound + 1), round.n, after(round.nrhs, 1)},
                       SHOAL_LEFT, {round.copy, SHOAL_UPPER, SHOAL_NON_UNIT}, round.batch);
    shoal_status status = launch_over_batch<CopyGelsyColumns<T>>(call, round, round.columns());
    if (!status)
        status = TYPED(geqrf_cuda)(call, &factoring, nullptr);
    if (!status && has_many_sides)
        status = TYPED(ormqr_cuda)(call, &product, nullptr);
    if (!status && round.nrhs.bound > 1)
        status = TYPED(trsm_cuda)(call, &further_sides, nullptr);
    if (!status)
        status = round.n.bound <= tuning::largest_review_by_few_lanes
                     ? ReviewGelsyCopies<T, tuning::few_lanes_for_review>::enqueue(call, round)
                     : ReviewGelsyCopies<T, warp_size>::enqueue(call, round);
    round.copies_back = true;
    return status ? status : launch_over_batch<CopyGelsyColumns<T>>(call, round, round.columns());
}

} // namespace shoal
