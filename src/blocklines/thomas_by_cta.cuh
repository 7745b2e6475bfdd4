// btsv with a CTA for each line, and one row of blocks in shared memory. Every solution's residual is tested.
#pragma once

#include "blocklines/block_algebra.h"
#include "blocklines/thomas.cuh"
#include "cuda/lane_run.cuh"

namespace shoal {

template <class T> struct ThomasByCta {
    using Problem = ThomasProblem<T>;
    static constexpr int threads = 256, resident_ctas = sizeof(T) == 16 ? 2 : 3, units_per_cta = 1;
    static constexpr size_t shared_bytes = SIZE_MAX; // unknown

    // In elimination a lane has up to this many rows of a block.
    static constexpr int rows_per_lane = 2, largest_block = rows_per_lane * warp_size;

    // Of W, y and V.
    static SHOAL_HOST_DEVICE int kept_entries(const block_line_problem &lines) {
        return lines.b.bound * (lines.b.bound * (lines.is_periodic ? 2 : 1) + 1);
    }

    static size_t worker_bytes(const block_line_problem &lines) {
        return sizeof(T) * static_cast<size_t>(kept_entries(lines)) * static_cast<size_t>(lines.rows.bound);
    }

    static size_t bytes_on_chip(const block_line_problem &lines) {
        const auto b = static_cast<size_t>(lines.b.bound);
        return cta_header_bytes + sizeof(T) * b * (b * (lines.is_periodic ? 9 : 4) + 6);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t worker) {
        SHOAL_NO_UNROLL
        for (int64_t line = worker; line < problem.lines.batch.count; line += problem.workers) {
            const bool is_solved = Work{problem, line, worker}.solve();
            if (thread_index() == 0)
                problem.give_verdict(line, !is_solved, 0);
            sync_cta();
        }
    }

private:
    struct Work {
        const Problem &problem;
        const int64_t line, worker;
        const block_team team = whole_cta();
        const int b = problem.lines.b.bound, rows = problem.lines.rows.bound, square = b * b,
                  kept = kept_entries(problem.lines);
        const bool is_ring = problem.lines.is_periodic;
        const team_grid grid = grid_for(team, smaller(b, warp_size));

        // The row of blocks in hand: L, D, U, y and V.
        T *const lower = reinterpret_cast<T *>(shared_memory<char>() + cta_header_bytes),
                 *const diagonal = lower + square, *const upper = diagonal + square,
                 *const side = upper + square, *const spike = side + b;
        // W, y and V of the one before.
        T *const earlier = upper + kept, *const earlier_side = earlier + square,
                 *const earlier_spike = earlier_side + b;
        T *const next_unknowns = earlier + kept, *const last_unknowns = next_unknowns + b;
        int *const row_bits = reinterpret_cast<int *>(last_unknowns + b);
        // The last row of a ring, as the others are eliminated from it: what has been added to its right-hand
        // side and its diagonal block, and then two places for what couples it to the next of them.
        T *const added_side = last_unknowns + 2 * b, *const added_diagonal = added_side + b;

        SHOAL_DEVICE T *last_coupling(int row) const { return added_diagonal + (1 + row % 2) * square; }

        SHOAL_DEVICE T *waiting(int row) const {
            return in_global_memory(problem.scratch) + (worker * rows + row) * kept;
        }

        SHOAL_DEVICE bool solve() const {
            // Before the first row stands x[-1] = x[last], or 0.
            FOR_OWN (team, i, 0, kept)
                earlier[i] = T(i >= square + b && (i - square - b) % (b + 1) == 0 ? -1 : 0);
            FOR_OWN (team, i, 0, is_ring ? b + square : 0)
                added_side[i] = T(0);
            FOR_ALL (row, 0, rows) {
                load(row);
                const bool has_fit_rows = equilibrate();
                subtract_earlier(row);
                if (sync_cta_any(!has_fit_rows) || !eliminate(row))
                    return false;
            }
            const Real<T> mean = backwards();
            bool is_small = true;
            FOR_OWN (team, i, 0, rows * b)
                is_small &= problem.has_small_residual(line, i / b, i % b, mean,
                                                       [&](int row) { return waiting(row) + square; });
            if (sync_cta_any(!is_small))
                return false;
            FOR_OWN (team, i, 0, rows * b)
                problem.given_side(line, i / b)[i % b] = waiting(i / b)[square + i % b];
            return true;
        }

        SHOAL_DEVICE void start_copying(T *to, const T *from, int count, bool exists) const {
            FOR_OWN (team, i, 0, count)
                copy_or_zero_async(to + i, from + i, exists);
        }

        SHOAL_DEVICE void load(int row) const {
            FOR_ALL (plane, GIVEN_LOWER, GIVEN_UPPER + 1) {
                start_copying(lower + plane * square, problem.given_block(line, plane, row), square,
                              coupled_row(rows, is_ring, plane, row) >= 0);
                if (row + 2 < rows)
                    prefetch_run(problem.given_block(line, plane, row + 1), square, team.rank, team.size);
            }
            start_copying(side, problem.given_side(line, row), b, true);
            start_copying(last_coupling(1), problem.given_block(line, GIVEN_UPPER, rows - 1),
                          is_ring && row == 0 ? square : 0, true);
            FOR_OWN (team, i, 0, is_ring ? square : 0)
                spike[i] = T(0);
            FOR_OWN (team, i, 0, b)
                row_bits[i] = 0;
            wait_for_copies();
            sync_cta();
        }

        // Returns false if one of the thread's rows is subnormal or not finite.
        SHOAL_DEVICE bool equilibrate() const {
            FOR_OWN (grid.rows, i, 0, b) {
                int bits = 0;
                FOR_OWN (grid.columns, j, 0, 3 * b)
                    bits = larger(bits, ::size_bits(lower[j * b + i]));
                atomic_max(&row_bits[i], bits);
            }
            sync_cta();
            bool is_fit = true;
            FOR_OWN (grid.rows, i, 0, b) {
                const int bits = row_bits[i];
                is_fit &= bits >= OCTAVE && bits < BITS_OF_INFINITY;
                FOR_OWN (grid.columns, j, 0, 3 * b + 1)
                    lower[j * b + i] = lower[j * b + i] * row_scale(bits);
            }
            sync_cta();
            return is_fit;
        }

        // Eliminates the row of blocks before, from this one and from a ring's last.
        SHOAL_DEVICE void subtract_earlier(int row) const {
            multiply_in_tiles(b, SUBTRACT_PRODUCT, lower, earlier, diagonal);
            multiply_by_rows(b, SUBTRACT_PRODUCT, lower, earlier_side, side);
            if (!is_ring)
                return;
            multiply_in_tiles(b, SUBTRACT_PRODUCT, lower, earlier_spike, spike);
            if (row > 0) {
                multiply_in_tiles(b, SET_TO_MINUS_PRODUCT, last_coupling(row), earlier,
                                  last_coupling(row + 1));
                multiply_by_rows(b, SUBTRACT_PRODUCT, last_coupling(row), earlier_side, added_side);
                multiply_in_tiles(b, SUBTRACT_PRODUCT, last_coupling(row), earlier_spike, added_diagonal);
            }
            if (row < rows - 1)
                return;
            // Everything in the last row now multiplies its own unknowns.
            sync_cta();
            FOR_OWN (team, i, 0, square) {
                const Real<T> scale = row_scale(row_bits[i % b]);
                diagonal[i] = diagonal[i] + spike[i] + (last_coupling(rows)[i] + added_diagonal[i]) * scale;
                upper[i] = spike[i] = T(0);
                if (i < b)
                    side[i] = side[i] + added_side[i] * scale;
            }
        }

        // Rows do not move, and every warp finds the pivot for itself, so a step needs one barrier. Returns
        // false, in all threads, for a tiny pivot.
        SHOAL_DEVICE bool eliminate(int row) const {
            const int columns = b + kept / b;
            int unknowns[rows_per_lane] = {-1, -1};
            T inverses[rows_per_lane] = {};
            FOR_ALL (k, 0, b) {
                T multipliers[rows_per_lane];
                int best = -1;
                for_own_rows([&](int turn, int i) {
                    multipliers[turn] = diagonal[k * b + i];
                    if (unknowns[turn] < 0)
                        best = larger(best, (::size_bits(multipliers[turn]) | (largest_block - 1)) - i);
                });
                best = warp_max(best);
                if (best < BITS_OF_ONE - TINY_PIVOT_BITS)
                    return false;
                const int pivot = ~best & (largest_block - 1);
                const T inverse = reciprocal_in_range(diagonal[k * b + pivot]);
                for_own_rows([&](int turn, int i) {
                    if (i == pivot)
                        unknowns[turn] = k, inverses[turn] = inverse;
                    else
                        subtract_pivot_row(i, pivot, multipliers[turn] * inverse, k + 1, columns);
                });
                sync_cta();
            }
            T *const saved = waiting(row);
            for_own_rows([&](int turn, int i) {
                FOR_OWN (grid.columns, j, 0, columns - b)
                    saved[j * b + unknowns[turn]] = earlier[j * b + unknowns[turn]] =
                        upper[j * b + i] * inverses[turn];
            });
            sync_cta();
            return true;
        }

        template <class Visit> SHOAL_DEVICE void for_own_rows(Visit visit) const {
            SHOAL_UNROLL
            for (int turn = 0; turn < rows_per_lane; turn++)
                if (const int i = grid.rows.rank + turn * warp_size; i < b)
                    visit(turn, i);
        }

        // The loads of a few columns come first, since the compiler could not move them past a store.
        SHOAL_DEVICE void subtract_pivot_row(int i, int pivot, T multiplier, int first, int end) const {
            constexpr int batch = 4;
            const int step = grid.columns.size * b;
            T *const own = diagonal + i;
            const T *const pivot_row = diagonal + pivot;
            SHOAL_NO_UNROLL
            for (int at = (first + grid.columns.rank) * b; at < end * b; at += batch * step) {
                T results[batch];
                SHOAL_UNROLL
                for (int j = 0; j < batch; j++)
                    results[j] = at + j * step < end * b
                                     ? multiply_add(-multiplier, pivot_row[at + j * step], own[at + j * step])
                                     : T(0);
                SHOAL_UNROLL
                for (int j = 0; j < batch; j++)
                    if (at + j * step < end * b)
                        own[at + j * step] = results[j];
            }
        }

        // Each row's solution takes the place of its y. Returns the mean of their magnitudes.
        SHOAL_DEVICE Real<T> backwards() const {
            double size = 0;
            FOR_ALL (done, 0, rows) {
                const int row = rows - 1 - done;
                start_copying(earlier, waiting(row), kept, true);
                if (row >= 2)
                    prefetch_run(waiting(row - 2), kept, team.rank, team.size);
                wait_for_copies();
                sync_cta();
                if (done > 0)
                    multiply_by_rows(b, SUBTRACT_PRODUCT, earlier, next_unknowns, earlier_side);
                if (done > 0 && is_ring)
                    multiply_by_rows(b, SUBTRACT_PRODUCT, earlier_spike, last_unknowns, earlier_side);
                sync_cta();
                FOR_OWN (team, i, 0, b) {
                    size += magnitude(waiting(row)[square + i] = next_unknowns[i] = earlier_side[i]);
                    if (done == 0)
                        last_unknowns[i] = earlier_side[i];
                }
                sync_cta();
            }
            return static_cast<Real<T>>(team_sum(team, size) / (rows * b));
        }
    };
};

} // namespace shoal
