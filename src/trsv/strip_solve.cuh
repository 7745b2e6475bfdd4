// Triangular solves of a strip.
//
// For each slab, one warp leads. It takes the last slab's unknowns out of the next 16 rows and substitutes
// there, while the other warps take them out of the rows below. So a slab costs one barrier.
#pragma once

#include "cuda/strip_plan.cuh"

namespace shoal {

// A factor may be a trapezoid, whose further rows are only updated.
template <class T> struct LowerFactor {
    Matrix<T> matrix;
    bool is_unit, is_conjugated;
};

// What may come between two slabs. Where comes_before(k), all rows are up to date when the leader calls
// run(k).
struct NoInterlude {
    static SHOAL_DEVICE bool comes_before(int /*k*/) { return false; }
    static SHOAL_DEVICE void run(int /*k*/) {}
};

// It lies in shared memory.
template <class T> class alignas(16) StripSolver {
public:
    // The strip's rows before `first`, a multiple of 16, are zeros. Barriers must come before and after.
    template <class Interlude = NoInterlude>
    SHOAL_DEVICE void solve(const Strip<T> &strip, const LowerFactor<T> &factor, int first = 0,
                            Interlude interlude = {}) {
        const SquareReader<T> reader(factor.matrix);
        const int rows = factor.matrix.rows, columns = factor.matrix.columns,
                  warps = cta_threads() / warp_size;
        // The warps lead in turn, which spreads that work over a multiprocessor's schedulers.
        int rank = warp_uniform(warp_index());
        SquareShare share = {};
        Square<T> square = {},
                  on_diagonal = rank == 0 && first < columns ? reader.at(first, first) : Square<T>{};
        SHOAL_NO_UNROLL
        for (int k = first;; k += square_size) {
            const bool leads = rank == 0 && k < columns;
            if (leads)
                stage(on_diagonal, factor.is_unit, columns - k);
            const auto fetch = [&](int row) { return reader.at(row, k - square_size); };
            if (!share.is_empty())
                strip.subtract_slab(share, square, fetch, factor.is_conjugated,
                                    strip.from_row(k - square_size), [] {});
            if (k >= columns)
                return;
            if (interlude.comes_before(k)) {
                sync_cta();
                if (leads)
                    interlude.run(k);
            }
            rank = (rank == 0 ? warps : rank) - 1;
            const int below = k + square_size;
            const bool all_share = warps == 1 || below >= columns || interlude.comes_before(below);
            share = {below + rank * square_size, (all_share || rank == 0 ? warps : warps - 1) * square_size,
                     all_share || rank > 0 ? rows : smaller(below + 1, rows)};
            square = share.is_empty() ? Square<T>{} : reader.at(share.first, k);
            on_diagonal = rank == 0 && below < columns ? reader.at(below, below) : Square<T>{};
            if (leads)
                substitute(strip, factor, k);
            strip.expect_slab(factor.matrix.from(below, below));
            sync_cta();
        }
    }

    // With either triangle. It ends with a barrier.
    SHOAL_DEVICE void divide(const Strip<T> &strip, LowerFactor<T> factor, bool is_lower, int first = 0) {
        if (!is_lower)
            factor.matrix = factor.matrix.reversed(), strip.turn_over(factor.matrix.rows);
        solve(strip, factor, first);
        if (!is_lower)
            strip.turn_over(factor.matrix.rows);
    }

private:
    // What lies above the diagonal is never used.
    SHOAL_DEVICE void stage(const Square<T> &square, bool is_unit, int count) {
        T *const corner = &triangle[own_pair()][own_row<T>()];
        SHOAL_UNROLL
        for (int i = 0; i < 8; i++)
            if (const int half = i / 4, term = i % 4; half == 1 || term < 2)
                corner[(term / 2 * panel_width + term % 2) * ld + half * panel_width] =
                    square.entries[half][term];
        if (is_unit)
            return;
        sync_warp();
        if (const int lane = lane_index(); lane < square_size)
            diagonal[lane] = Divisor<T>(lane < count ? triangle[lane][lane] : T(1));
    }

    // A lane for each column.
    SHOAL_DEVICE void substitute(const Strip<T> &strip, const LowerFactor<T> &factor, int k) const {
        const auto with = [&](auto finish) {
            substitute_in_slab(
                strip.at(k, lane_index()), strip.ld, factor.matrix.rows - k > panel_width,
                factor.is_conjugated,
                [&](int j, int first, T(&entries)[panel_width]) {
                    load_packets(entries, triangle[j] + first);
                },
                finish);
        };
        sync_warp();
        if (lane_index() >= strip.columns)
            return;
        if (factor.is_unit)
            with([](int /*j*/, T x) { return x; });
        else
            with([&](int j, T x) { return x / diagonal[j]; });
    }

    static constexpr int ld = packet_ld<T>(square_size);
    T triangle[square_size][ld]; // by columns
    Divisor<T> diagonal[square_size];
};

} // namespace shoal
