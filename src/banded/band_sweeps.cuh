// gbtrs with narrow bands, with a run of lanes for each right-hand side.
//
// The entries of x that a step can reach are in the lanes' registers. Counting from where a sweep starts,
// entry i is in lane i mod lanes, so none ever moves, and x comes and goes a whole run at a time.
#pragma once

#include "banded/band_launch.cuh"

namespace shoal {

template <class T> struct BandSweeps : ShapedAtLaunch {
    using Problem = BandProblem;
    static constexpr int threads = 128, resident_ctas = is_complex<T> ? 4 : 6;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const band_problem &all = problem.band;
        const LaneRun run(problem.lanes, cta, count_of(all.batch) * all.nrhs.bound);
        int64_t column = 0;
        const int64_t block = block_in(all.batch, divide(run.unit, all.nrhs.bound, column));
        const Matrix<T> b = right_sides_of(&all, block);
        Side side = {band_of(&all, block), in_global_memory(pivots_at(all.pivots, block)),
                     in_global_memory(b.address(0, static_cast<int>(column))),
                     run.may_store && column < b.columns && !problem.leaves_out(block)};
        if (!warp_any(side.is_active))
            return;
        side.factors.a.data = in_global_memory(side.factors.a.data);
        if (all.report.slot && has_bad_pivot(run, all, block, side))
            side.is_active = false;
        const bool is_plain = all.trans == SHOAL_NO_TRANS, conjugates = all.trans == SHOAL_CONJ_TRANS;
        bool is_finite = true;
        SHOAL_NO_UNROLL
        for (int turn = !is_plain || problem.halfway; turn < 2; turn++) {
            is_finite = sweep(run, side, problem.halfway ? problem.halfway_of<T>(block) : side.x, turn == 0,
                              is_plain && turn == 1 ? -1 : 1, conjugates);
            sync_warp();
        }
        if (!is_finite && problem.states && all.info)
            all.info[block] = side.factors.a.rows + 1;
        if (!is_plain)
            sweep_with_transposed_l(run, side, conjugates);
    }

private:
    struct Side {
        band_view factors;
        const int *pivots;
        T *x;
        bool is_active;
    };

    // Reports one, and fills x with NaN.
    static SHOAL_DEVICE bool has_bad_pivot(const LaneRun &run, const band_problem &all, int64_t block,
                                           const Side &side) {
        const int n = side.factors.a.rows;
        const int first = -run.max(-first_bad_band_pivot({run.lane, run.lanes}, &all, block, side.factors));
        if (first == n || !side.is_active)
            return first < n;
        if (run.lane == 0)
            report_bad_block(all.report.slot, judge_pivot(&all, block, side.factors, first));
        SHOAL_NO_UNROLL
        for (int i = run.lane; i < n; i += run.lanes)
            side.x[i] = scalar_of(NAN, NAN);
        return true;
    }

    // With L and its interchanges, or else with U: backwards down its columns, or forwards along its rows.
    // Returns whether the lane's results are finite.
    static SHOAL_DEVICE bool sweep(const LaneRun &run, const Side &side, const T *from, bool is_lower,
                                   int way, bool conjugates) {
        constexpr int batch = 4;
        const band_view &factors = side.factors;
        const int n = side.is_active ? factors.a.rows : 0, start = way > 0 ? 0 : n - 1, mask = run.lanes - 1;
        const int width = is_lower ? factors.kl : factors.reach,
                  across = is_lower || way < 0 ? way : factors.a.column_step;
        const int64_t along = int64_t{way} * (factors.a.column_step + 1);
        const T *diagonal = entry(factors.a, start, start);
        T *const x = side.x + start;
        const T *const given = from + start;
        bool is_finite = true;
        const auto onwards = [&](int place) { return way * place; };
        T own = run.lane < n ? given[onwards(run.lane)] : T(0);
        SHOAL_NO_UNROLL
        for (int first = 0; first < factors.a.rows; first += run.lanes) {
            const int place = first + run.lane, left = n - first;
            const bool exists = run.lane < left;
            const T coming = run.lanes + run.lane < left ? given[onwards(place + run.lanes)] : T(0);
            const int offset = is_lower && exists ? load_input(side.pivots + place) - 1 - place : 0;
            const Divisor<T> divisor(
                !is_lower && exists
                    ? conjugate_if(conjugates, load_from_stream(diagonal + run.lane * along, true))
                    : T(1));
            T solved = T(0);
            SHOAL_NO_UNROLL
            for (int done = 0; done < run.lanes; done += batch) {
                T entries[batch];
                SHOAL_UNROLL
                for (int i = 0; i < batch; i++, diagonal += along) {
                    const int distance = ((run.lane - done - i - 1) & mask) + 1;
                    const bool is_inside = (distance <= width) & (done + i + distance < left);
                    entries[i] = conjugate_if(
                        conjugates, load_from_stream(diagonal + int64_t{distance} * across, is_inside));
                }
                SHOAL_UNROLL
                for (int i = 0; i < batch; i++) {
                    const int owner = done + i, chosen = (owner + run.broadcast(offset, owner)) & mask;
                    const T value = run.broadcast(own / divisor, chosen),
                            displaced = run.broadcast(own, owner);
                    own = run.lane == owner ? coming : run.lane == chosen ? displaced : own;
                    solved = run.lane == owner ? value : solved;
                    own = multiply_add(entries[i], -value, own);
                }
            }
            if (exists)
                x[onwards(place)] = solved, is_finite &= has_finite_value(solved);
        }
        return is_finite;
    }

    // An entry is final once the sweep is a whole run beyond it. This counts from the last, and goes
    // backwards.
    static SHOAL_DEVICE void sweep_with_transposed_l(const LaneRun &run, const Side &side, bool conjugates) {
        const band_view &factors = side.factors;
        const int n = factors.a.rows, mask = run.lanes - 1;
        T own = T(0);
        SHOAL_NO_UNROLL
        for (int k = n - 1; k >= -run.lanes; k--) {
            const int distance = (run.lane - k) & mask;
            const bool is_step = side.is_active && k >= 0;
            if (distance == 0 && side.is_active && run.lanes < n - k)
                side.x[k + run.lanes] = own;
            const bool has_term = is_step && distance > 0 && distance <= count_below(factors, k);
            const T term = has_term ? -conjugate_if(conjugates, *entry(factors.a, k + distance, k)) * own
                           : is_step && distance == 0 ? side.x[k]
                                                      : T(0);
            const int offset = is_step ? side.pivots[k] - 1 - k : 0;
            const T value = run.combine(term, [](T a, T b) { return a + b; }),
                    displaced = run.broadcast(own, (k + offset) & mask);
            own = distance == offset ? value : distance == 0 ? displaced : own;
        }
    }
};

} // namespace shoal
