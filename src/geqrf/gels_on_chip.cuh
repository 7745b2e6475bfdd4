// gels of a block that one CTA holds whole.
//
// The right-hand sides of a tall least-squares problem are further columns, which meet the reflectors as they
// are made. In the other cases a warp takes each right-hand side afterwards.
#pragma once

#include "geqrf/qr_problem.cuh"
#include "geqrf/tile_qr.cuh"
#include "trsv/tile_solve.cuh"

#include <shoal/device/detail/qr_solve.cuh>

namespace shoal {

template <class T> class GelsOnChip : public TileKernel<T> {
public:
    using Problem = QrProblem;

    // Beyond the tile come tau and a probe. The careful path borrows all of it.
    static TileNeeds needs(const Problem &problem) {
        const auto [columns, rows] = std::minmax(problem.m.bound, problem.n.bound);
        const int nrhs = problem.columns.bound;
        const bool is_carried = problem.m.bound >= problem.n.bound && !problem.is_adjoint;
        if (rows > most_tile_rows<T> || nrhs > (is_carried ? MAX_VARYING_SIZE : most_one_by_one))
            return no_tile;
        return {columns + nrhs,
                cta_header_bytes + std::max(TileQr<T>::shared_bytes(rows, columns + nrhs) +
                                                2 * sizeof(T) * static_cast<size_t>(columns),
                                            careful_gels_bytes(rows, columns))};
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t block = block_in(problem.batch, cta);
        // The factors are made again once the careful path has read A. The vote keeps the compiler from
        // copying the loop.
        SHOAL_NO_UNROLL
        for (bool is_solved = false;; is_solved = warp_any(true)) {
            LeastSquares<T> system(problem, block);
            system.b.columns = is_solved ? 0 : system.b.columns;
            const Matrix<T> &a = system.tall;
            const TileQr<T> qr(workspace(), a.rows, a.columns + system.b.columns);
            const bool is_carried = system.is_overdetermined && !system.is_wide;
            T *const taus = qr.tile.at(0, qr.tile.columns);
            const bool is_uneven = load(system, qr.tile);
            qr.factor(a.rows, a.columns, is_carried ? qr.tile.columns : a.columns, taus);
            const Matrix<T> factors = qr.tile.view(a.rows, 0, a.columns);
            const doubted_fit fit = system.as_doubted();
            if (is_solved || !gels_is_doubtful(whole_cta(), &fit, factors, summarise_triangle(whole_cta(), factors),
                                               is_uneven, taus + a.columns)) {
                if (thread_index() == 0 && !is_solved)
                    system.report_success();
                return finish(system, qr.tile, taus, is_carried);
            }
            solve_gels_by_cta(fit, factors, workspace());
        }
    }

private:
    static constexpr int most_one_by_one = 8;

    static SHOAL_DEVICE char *workspace() { return shared_memory<char>() + cta_header_bytes; }

    // Returns has_light_row of the block. It ends with a barrier.
    static SHOAL_DEVICE bool load(const LeastSquares<T> &system, const ColumnTile<T> &tile) {
        const Matrix<T> &a = system.tall;
        Matrix<T> b = system.b;
        b.rows = system.equations();
        SHOAL_NO_UNROLL
        for (int part = 0; part < 2; part++)
            tile.start_load(part * a.columns, part == 0 ? a : b);
        wait_for_copies();
        sync_cta();
        row_extremes extremes = no_rows();
        for (int row = thread_index(); row < a.rows; row += cta_threads())
            take_row(&extremes, tile.row_size(row, a.columns));
        const bool is_uneven = are_uneven(whole_cta(), extremes);
        sync_cta();
        return is_uneven;
    }

    static SHOAL_DEVICE void finish(const LeastSquares<T> &system, const ColumnTile<T> &tile, T *taus,
                                    bool is_carried) {
        const Matrix<T> &a = system.tall;
        Matrix<T> unsolved = system.b;
        sync_cta();
        if (!is_carried) {
            const Factors<T> factors = {tile.view(a.rows, 0, a.columns), taus, a.columns, system.is_wide};
            for (int j = warp_index(); j < system.b.columns; j += cta_threads() / warp_size)
                solve_vector(LaneTeam<warp_size>(), factors, a.columns, system.is_overdetermined,
                             Vector<T>{tile.at(0, a.columns + j), a.rows, 1});
            sync_cta();
            tile.store(a.columns, system.b, WarpShare::of_cta());
            unsolved.columns = 0;
        }
        TileSolver<T, RowsInOrder>{tile, a.columns, {}}.finish(a, unsolved);
    }
};

} // namespace shoal
