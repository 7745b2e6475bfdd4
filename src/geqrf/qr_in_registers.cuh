// geqrf, gels and orgqr of small blocks, each by a grid of lanes. qr_grid.cuh has the algorithm.
//
// Blocks come and go through shared memory, so any grid moves whole columns. As in LU, the block sits towards
// the bottom right corner, and a smaller one skips the first steps. gels then solves with the factors in
// shared memory.
#pragma once

#include "cuda/warp_tile.cuh"
#include "geqrf/gels_in_grid.cuh"
#include "geqrf/geqrf_tuning.cuh"
#include "geqrf/qr_problem.cuh"
#include <shoal/device/detail/qr_solve.cuh>

namespace shoal {

// gels's careful path borrows a warp's tiles.
template <class T, class Tuning, bool IsGels = false>
struct QrGridKernel
    : BearsLists,
      GroupKernel<Tuning::row_lanes * Tuning::column_lanes, Tuning::warps,
                  IsGels ? tuning::resident_gels_warps<T, Tuning>() : Tuning::resident_warps> {
    using Problem = QrProblem;
    static constexpr int Rows = Tuning::size, Columns = Tuning::columns;
    using Grid = QrGrid<T, Rows, Columns, Tuning::row_lanes, Tuning::column_lanes>;
    using Group = LaneGroup<Tuning::row_lanes * Tuning::column_lanes>;

    struct Tiles {
        typename TileFor<T, Rows, Columns, Tuning::row_lanes, Tuning::column_lanes>::type block;
        VectorTile<T, Columns, Group::lanes> tau;
    };

    using Careful = CarefulGelsTurns<Rows, Columns>;
    static constexpr size_t warp_bytes = std::max(sizeof(Tiles), IsGels ? Careful::bytes_per_warp : 0),
                            tiles_bytes = Tuning::warps * warp_bytes;

    static SHOAL_DEVICE Tiles &tiles() {
        return *reinterpret_cast<Tiles *>(shared_memory<char>() + warp_index() * warp_bytes);
    }

    static SHOAL_DEVICE int margin_of(const Problem &problem) {
        return smaller(Rows - problem.m.bound, Columns - problem.n.bound);
    }
};

// geqrf, or gels, whose wide blocks need a square class.
template <class T, class Tuning, bool IsGels> struct QrInRegisters : QrGridKernel<T, Tuning, IsGels> {
    using Base = QrGridKernel<T, Tuning, IsGels>;
    using Base::Columns, Base::Rows, Base::tiles;
    using Group = typename Base::Group;
    using RightSide = T[Rows | 1];
    static constexpr size_t shared_bytes =
        Base::tiles_bytes + (IsGels ? Base::units_per_cta * sizeof(RightSide) : 0);

    static SHOAL_DEVICE void run(const QrProblem &problem, int64_t cta) {
        const Group group = Base::group_of(cta, problem.batch);
        if (warp_any(group.warp_is_idle))
            return;
        const Matrix<T> a = matrix_at<T>(problem.a, group.block, extent_at(problem.m, group.block),
                                         extent_at(problem.n, group.block));
        const int margin = Base::margin_of(problem), most = smaller(problem.m.bound, problem.n.bound);
        tiles().block.attach(group, a);
        if (!IsGels)
            tiles().tau.attach(
                group, Matrix<T>{start_at<T>(problem.tau, group.block), smaller(a.rows, a.columns), 1, 1, 0});
        sync_warp();
        const Steps layout = IsGels ? Steps() : Steps(problem.a);
        tiles().block.start_load(margin, margin, layout);
        if constexpr (IsGels)
            start_fetching(group, LeastSquares<T>(problem, group.block), 0);
        wait_for_tiles();
        // gels factors the transpose of a wide block.
        const bool transposes = IsGels && a.rows < a.columns;
        [[maybe_unused]] bool is_uneven = false;
        if constexpr (IsGels) {
            transpose_if(transposes, group);
            is_uneven = has_light_row_in<Rows, Columns>(
                group, [&](int i, int j) { return tiles().block(group.slot, i, j); });
        }

        typename Base::Grid grid(group);
        Base::Grid::for_each_entry([&](int r, int c) {
            grid.entries[c][r] = tiles().block(group.slot, grid.row(r), grid.column(c));
        });
        // A real column of one entry needs no reflector.
        const int steps = is_complex<T> || problem.m.bound != problem.n.bound ? most : most - 1;
        SHOAL_UNROLL
        for (int k = 0; k < Columns - (is_complex<T> || Rows > Columns ? 0 : 1); k++)
            if (is_within(k - margin, steps))
                grid.reduce_column(k);

        sync_warp();
        if (!group.is_spare)
            Base::Grid::for_each_entry([&](int r, int c) {
                tiles().block(group.slot, grid.row(r), grid.column(c)) = grid.finished(r, c);
                if (r == 0 && grid.row_lane == 0)
                    tiles().tau(group.slot, grid.column(c), 0) = grid.tau[c];
            });
        sync_warp();
        if constexpr (IsGels) {
            const bool is_doubted =
                review(group, LeastSquares<T>(problem, group.block),
                       GridDoubts(grid, margin, smaller(a.rows, a.columns)), is_uneven, margin, most);
            solve(problem, group, !is_doubted, margin, most);
            if (__builtin_expect(warp_any(is_doubted), false))
                return finish_with_care(problem, cta, is_doubted);
            transpose_if(transposes, group);
        } else {
            tiles().tau.store(margin, 0);
        }
        tiles().block.store(margin, margin, layout);
    }

private:
    using Solution = VectorInLanes<T, Rows, Columns, Group::lanes>;

    static SHOAL_DEVICE T *right_side(const Group &group) {
        return reinterpret_cast<RightSide *>(shared_memory<char>() +
                                             Base::tiles_bytes)[warp_index() * Group::per_warp + group.slot];
    }

    static SHOAL_DEVICE void transpose_if(bool wanted, const Group &group) {
        sync_warp();
        SHOAL_NO_UNROLL
        for (int column = group.lane; wanted && !group.is_spare && column < Columns; column += Group::lanes) {
            SHOAL_NO_UNROLL
            for (int row = 0; row < column; row++) {
                const T above = tiles().block(group.slot, row, column);
                tiles().block(group.slot, row, column) = tiles().block(group.slot, column, row);
                tiles().block(group.slot, column, row) = above;
            }
        }
        sync_warp();
    }

    static SHOAL_DEVICE void start_fetching(const Group &group, const LeastSquares<T> &system, int column) {
        const int rows = group.may_store && column < system.b.columns ? system.equations() : 0;
        SHOAL_NO_UNROLL
        for (int row = group.lane; row < rows; row += Group::lanes)
            copy_or_zero_async(right_side(group) + row, system.b.address(row, column), true);
    }

    // Returns whether the group's block is doubted.
    static SHOAL_DEVICE bool review(const Group &group, const LeastSquares<T> &system,
                                    const GridDoubts &doubts, bool is_uneven, int margin, int steps) {
        bool doubts_first_side = false;
        SHOAL_UNROLL
        for (int r = 0, row = group.lane; r < Solution::R; r++, row += Group::lanes)
            doubts_first_side |= group.may_store && row < system.equations() && system.b.columns > 0 &&
                                 is_doubtful_right_side(right_side(group)[row]);
        if (group.may_store && group.lane == 0)
            system.report(0);
        return doubts.settle(group, system.as_doubted(), doubts_first_side, is_uneven,
                             [&] { return probed_size(group, system, margin, steps); });
    }

    // It borrows the room of the first right-hand side.
    static SHOAL_DEVICE int probed_size(const Group &group, const LeastSquares<T> &system, int margin,
                                        int steps) {
        const Vector<T> x = {right_side(group), group.may_store ? system.tall.columns : 0, 1};
        SHOAL_NO_UNROLL
        for (int row = group.lane; row < x.length; row += Group::lanes)
            x[row] = probe_entry(row);
        solve_with_r(group, Factors<T>{factors_of(group, system, margin), nullptr, x.length, false}, steps,
                     false, x);
        int size = 0;
        SHOAL_NO_UNROLL
        for (int row = group.lane; row < x.length; row += Group::lanes)
            size = larger(size, size_bits(x[row]));
        start_fetching(group, system, 0);
        wait_for_tiles();
        return size;
    }

    static SHOAL_COLD void finish_with_care(const QrProblem &problem, int64_t cta, bool is_doubted) {
        const Group group = Base::group_of(cta, problem.batch);
        const LeastSquares<T> system(problem, group.block);
        const int margin = Base::margin_of(problem);
        doubted_fit fit = system.as_doubted();
        fit.first_zero = first_zero_on_diagonal(factors_of(group, system, margin));
        Base::Careful::take(group, is_doubted, fit, &tiles());
        transpose_if(system.is_wide, group);
        tiles().block.store(margin, margin);
    }

    static SHOAL_DEVICE Matrix<T> factors_of(const Group &group, const LeastSquares<T> &system, int margin) {
        T *const corner = &tiles().block(group.slot, 0, 0);
        const int ld = static_cast<int>(&tiles().block(group.slot, 0, 1) - corner);
        return {corner + margin * (ld + 1), system.tall.rows, system.tall.columns, 1, ld};
    }

    static SHOAL_DEVICE void solve(const QrProblem &problem, const Group &group, bool is_wanted, int margin,
                                   int steps) {
        const LeastSquares<T> system(problem, group.block);
        const Matrix<T> matrix = factors_of(group, system, margin);
        T *const tau = &tiles().tau(group.slot, 0, 0);
        const bool is_rolled =
            Columns > tuning::most_columns_solved_unrolled || warp_any(!system.is_overdetermined);
        SHOAL_NO_UNROLL
        for (int column = 0; column < problem.columns.bound; column++) {
            if (column > 0) {
                sync_warp();
                start_fetching(group, system, column);
                wait_for_tiles();
            }
            const bool stores = group.may_store && column < system.b.columns && is_wanted;
            const Vector<T> x = {right_side(group), stores ? matrix.rows : 0, 1};
            if (is_rolled) {
                const Factors<T> factors = {matrix, tau + margin, stores ? matrix.columns : 0,
                                            system.is_wide};
                solve_vector<Rows>(group, factors, steps, system.is_overdetermined, x);
                SHOAL_NO_UNROLL
                for (int row = group.lane; row < x.length; row += Group::lanes)
                    system.b(row, column) = x[row];
            } else {
                Solution own;
                SHOAL_UNROLL
                for (int r = 0, row = group.lane - margin; r < Solution::R; r++, row += Group::lanes)
                    own.x[r] = is_within(row, x.length) ? x[row] : T(0);
                own.solve(group, {&tiles().block(group.slot, 0, 0), Rows, Columns, 1, matrix.column_step},
                          tau, system.is_wide, margin, margin + matrix.columns, margin + steps);
                const Corner<T> target(system.b, group.lane - margin, column);
                SHOAL_UNROLL
                for (int r = 0, row = group.lane - margin; r < Solution::R; r++, row += Group::lanes)
                    target.store_if(is_within(row, x.length), r * Group::lanes, 0, own.x[r]);
            }
        }
    }
};

template <class T, class Tuning> using GeqrfInRegisters = QrInRegisters<T, Tuning, false>;
template <class T, class Tuning> using GelsInRegisters = QrInRegisters<T, Tuning, true>;

template <class T, class Tuning> struct OrgqrInRegisters : QrGridKernel<T, Tuning> {
    using Base = QrGridKernel<T, Tuning>;
    using Base::Columns, Base::tiles;
    static constexpr size_t shared_bytes = Base::tiles_bytes;

    static SHOAL_DEVICE void run(const QrProblem &problem, int64_t cta) {
        const auto group = Base::group_of(cta, problem.batch);
        if (warp_any(group.warp_is_idle))
            return;
        const int margin = Base::margin_of(problem), reflectors = extent_at(problem.k, group.block);
        tiles().block.attach(group, matrix_at<T>(problem.a, group.block, extent_at(problem.m, group.block),
                                                 extent_at(problem.n, group.block)));
        tiles().tau.attach(group, Matrix<T>{start_at<T>(problem.tau, group.block), reflectors, 1, 1, 0});
        sync_warp();
        tiles().block.start_load_below_diagonal(margin, Steps(problem.a));
        tiles().tau.start_load(margin, 0);
        wait_for_tiles();

        typename Base::Grid grid(group);
        Base::Grid::for_each_entry([&](int r, int c) {
            const int row = grid.row(r), column = grid.column(c);
            const bool is_stored = row > column && column < margin + reflectors;
            grid.entries[c][r] =
                is_stored ? tiles().block(group.slot, row, column) : T(row == column ? 1 : 0);
        });
        SHOAL_UNROLL
        for (int k = Columns - 1; k >= 0; k--)
            if (is_within(k - margin, problem.k.bound))
                grid.form_column(k, tiles().tau(group.slot, k, 0));

        sync_warp();
        if (!group.is_spare)
            Base::Grid::for_each_entry([&](int r, int c) {
                tiles().block(group.slot, grid.row(r), grid.column(c)) = grid.entries[c][r];
            });
        sync_warp();
        tiles().block.store(margin, margin, Steps(problem.a));
    }
};

} // namespace shoal
