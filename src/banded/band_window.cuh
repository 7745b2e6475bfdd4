// gbtrf of narrow bands, with a run of lanes for each block.
//
// Only the columns that a step can reach are on chip, in a ring. A step brings in a later one and sends out
// its own. A lane takes a row of the pivot's column, and then a whole column to interchange and update.
#pragma once

#include "banded/band_launch.cuh"

namespace shoal {

// A step is mostly bookkeeping, which a constant number of `Lanes` shortens. With 0 it is the problem's.
template <class T, int Lanes = 0> struct BandWindow : ShapedAtLaunch {
    using Problem = BandProblem;
    static constexpr int threads = 128, resident_ctas = 8;

    static size_t bytes_per_block(const band_problem &band) {
        const size_t reach = static_cast<size_t>(band.kl.bound) + static_cast<size_t>(band.ku.bound);
        return sizeof(T) *
               ((reach + 1 + ahead) * ((reach + static_cast<size_t>(band.kl.bound) + 2) / 2 * 2) | 1);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const band_problem &all = problem.band;
        const LaneRun run(Lanes > 0 ? Lanes : problem.lanes, cta, count_of(all.batch));
        const int64_t block = block_in(all.batch, run.unit);
        const bool is_active = run.may_store && !problem.leaves_out(block);
        if (!warp_any(is_active))
            return;
        band_view band = band_of(&all, block);
        band.a.data = in_global_memory(band.a.data);
        Ring ring(problem, band, run.lanes);
        int *const pivots = in_global_memory(pivots_at(all.pivots, block));
        const int n = band.a.columns, steps = smaller(band.a.rows, n),
                  end = steps + smaller(band.reach, n - steps);
        Findings found;
        int own_pivot = 0;
        RightSide side(problem, run, block, is_active ? n : 0);
        Traffic traffic(run, band, is_active, -ring.count + 1);
        const int64_t lead = int64_t{ring.count - 1} * (band.a.column_step + 1);
        SHOAL_NO_UNROLL
        for (int k = -ring.count + 1; k < end; k++, ring.advance(), traffic.advance()) {
            wait_for_copy_groups<ahead - 1>();
            sync_warp();
            const int coming = k + ring.count - 1;
            traffic.visit(ring.at(ring.earlier), lead, coming, coming < n, -band.ku,
                          [](T *on_chip, const T *given, bool exists) {
                              copy_from_stream_async(on_chip, given, exists);
                          });
            close_copy_group();
            if (is_within(k, steps)) {
                const int row = eliminate(run, band, ring, k, found);
                // Pivots leave a whole run at a time.
                const int place = (k & -run.lanes) + run.lane;
                own_pivot = place == k ? k + row + 1 : own_pivot;
                if (is_active && place <= k && (((k + 1) & (run.lanes - 1)) == 0 || k == steps - 1))
                    pivots[place] = own_pivot;
                if (problem.halfway)
                    side.take_step(run, ring.at(ring.current), band.kl, k, row);
            }
            traffic.visit(ring.at(ring.current), 0, k, k >= 0, -band.reach,
                          [](const T *on_chip, T *given, bool exists) {
                              if (exists)
                                  *in_global_memory(given) = *on_chip;
                          });
        }
        wait_for_copies();
        found.largest = run.max(found.largest);
        if (!is_active || run.lane > 0)
            return;
        if (all.info)
            all.info[block] = found.first_zero;
        if (!problem.states)
            return;
        const int scale = problem.state_of(block).scale;
        if (found.largest - scale > MOST_GROWTH_BITS || found.least_pivot < scale - TINY_PIVOT_BITS)
            problem.doubt(block);
    }

private:
    static constexpr int ahead = 2; // columns on their way

    // Sizes are leading bits. Only `largest`, of U, is the lane's own.
    struct Findings {
        int first_zero = 0, last_column = 0, largest = 0, least_pivot = INT32_MAX;
    };

    // A column is found by the place of its diagonal entry in shared memory.
    struct Ring {
        int ld, count, length, end; // `length` entries lie before `end`
        int current, earlier;       // the step's column, and the one that has left

        // An even ld puts a row's entries in different banks.
        SHOAL_DEVICE Ring(const Problem &problem, const band_view &band, int lanes) {
            const int kl = problem.band.kl.bound, reach = kl + problem.band.ku.bound;
            ld = (reach + kl + 2) & -2, count = band.reach + 1 + ahead, length = count * ld;
            current = thread_index() / lanes * ((reach + 1 + ahead) * ld | 1) + band.reach;
            end = current + length, earlier = end - ld;
        }

        SHOAL_DEVICE int after(int distance) const {
            const int place = current + distance * ld;
            return place < end ? place : place - length;
        }

        static SHOAL_DEVICE T *at(int place) { return shared_memory<T>() + place; }
        SHOAL_DEVICE void advance() { earlier = current, current = after(1); }
    };

    // A lane's share of the entries of a column, on their way in or out. Most lanes have two.
    struct Traffic {
        T *first; // in the step's column
        int offset, lanes, last_offset, ld, rows;

        SHOAL_DEVICE Traffic(const LaneRun &run, const band_view &band, bool is_active, int column)
            : first(entry(band.a, column, column) + (run.lane - band.reach)), offset(run.lane - band.reach),
              lanes(run.lanes), last_offset(band.kl), ld(band.a.column_step + 1),
              rows(is_active ? band.a.rows : 0) {}

        SHOAL_DEVICE void advance() { first = settled(first + ld); }

        // Calls move(place on chip, place in memory, whether that exists), for a column `lead` entries later.
        template <class Move>
        SHOAL_DEVICE void visit(T *diagonal, int64_t lead, int column, bool has_column, int first_offset,
                                Move move) const {
            const int height = has_column ? rows : 0;
            const auto take = [&](int own, T *given) {
                move(diagonal + own, given, is_within(column + own, height) & (own >= first_offset));
            };
            T *given = first + lead;
            int own = offset;
            SHOAL_UNROLL
            for (int turn = 0; turn < 2; turn++, own += lanes, given += lanes)
                if (own <= last_offset)
                    take(own, given);
            SHOAL_NO_UNROLL
            for (; own <= last_offset; own += lanes, given += lanes)
                take(own, given);
        }
    };

    // gbsv's solve with L, while that is on chip. Entry i is in lane i mod lanes, as in BandSweeps.
    struct RightSide {
        const T *given = nullptr;
        T *results = nullptr;
        int n;
        T own = T(0), coming = T(0), solved = T(0);

        SHOAL_DEVICE RightSide(const Problem &problem, const LaneRun &run, int64_t block, int length)
            : n(length) {
            if (!problem.halfway)
                return;
            given = start_at<const T>(problem.band.b.starts, block), results = problem.halfway_of<T>(block);
            own = load_from_stream(given + run.lane, run.lane < n);
            coming = load_from_stream(given + run.lanes + run.lane, run.lanes + run.lane < n);
        }

        SHOAL_DEVICE void take_step(const LaneRun &run, const T *column, int kl, int k, int row) {
            const int mask = run.lanes - 1, distance = (run.lane - k) & mask;
            const T value = run.broadcast(own, (k + row) & mask), displaced = run.broadcast(own, k & mask);
            own = distance == 0 ? coming : distance == row ? displaced : own;
            solved = distance == 0 ? value : solved;
            if (distance > 0 && distance <= kl)
                own = multiply_add(column[distance], -value, own);
            if ((k & mask) != mask && k != n - 1)
                return;
            const int place = (k & ~mask) + run.lane;
            if (place < n)
                results[place] = solved;
            coming = load_from_stream(given + place + 2 * run.lanes, place < n - 2 * run.lanes);
        }
    };

    // The first of the largest. The leading bits usually decide.
    static SHOAL_DEVICE int pivot_among(const LaneRun &run, Real<T> size) {
        const auto top_of = [&](int key) { return run.lanes == warp_size ? warp_max(key) : run.max(key); };
        const int leading = leading_bits(size);
        const bool leads = leading == top_of(leading);
        unsigned best = run.ballot(leads);
        if constexpr (!is_single<T>) {
            if (warp_any((best & (best - 1)) != 0)) {
                const int rest = leads ? static_cast<int>(bits_as<uint64_t>(size) ^ 1U << 31) : INT32_MIN;
                best &= run.ballot(rest == top_of(rest));
            }
        }
        return lowest_of(best);
    }

    // Returns how far below the diagonal the pivot was. Rows below the matrix are zeros.
    static SHOAL_DEVICE int eliminate(const LaneRun &run, const band_view &band, const Ring &ring, int k,
                                      Findings &found) {
        T *const column = ring.at(ring.current);
        const bool has_row = run.lane <= count_below(band, k);
        const T own = has_row ? column[run.lane] : T(0);
        const int row = pivot_among(run, magnitude(own));
        const T pivot = run.broadcast(own, row), displaced = run.broadcast(own, 0);
        const bool is_zero = pivot == T(0);
        if (is_zero)
            found.first_zero = found.first_zero ? found.first_zero : k + 1;
        else if (has_row)
            column[run.lane] =
                run.lane == 0 ? pivot : (run.lane == row ? displaced : own) / Divisor<T>(pivot);
        found.least_pivot = smaller(found.least_pivot, ::size_bits(pivot));
        found.largest = larger(found.largest, ::size_bits(pivot));
        found.last_column =
            larger(found.last_column, k + row + smaller(band.ku, band.a.columns - 1 - k - row));
        sync_warp();
        SHOAL_NO_UNROLL
        for (int distance = 1 + run.lane; !is_zero && distance <= found.last_column - k;
             distance += run.lanes) {
            T *const later = ring.at(ring.after(distance) - distance);
            const T upper = later[row];
            later[row] = later[0], later[0] = upper;
            found.largest = larger(found.largest, ::size_bits(upper));
            subtract_multiple(later, column, upper, band.kl);
        }
        return row;
    }

    static SHOAL_DEVICE void subtract_multiple(T *later, const T *column, T upper, int rows) {
        SHOAL_NO_UNROLL
        for (; rows >= 4; rows -= 4, later += 4, column += 4)
            subtract_from_rows<4>(later, column, upper);
        if (rows & 2)
            subtract_from_rows<2>(later, column, upper);
        if (rows & 1)
            subtract_from_rows<1>(later + (rows - 1), column + (rows - 1), upper);
    }

    // Those after the first. Their loads come first, since the compiler could not move them past a store.
    template <int Rows> static SHOAL_DEVICE void subtract_from_rows(T *later, const T *column, T upper) {
        T results[Rows];
        SHOAL_UNROLL
        for (int i = 0; i < Rows; i++)
            results[i] = multiply_add(column[1 + i], -upper, later[1 + i]);
        SHOAL_UNROLL
        for (int i = 0; i < Rows; i++)
            later[1 + i] = results[i];
    }
};

} // namespace shoal
