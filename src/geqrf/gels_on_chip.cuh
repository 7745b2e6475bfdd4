// gels of a block that one CTA holds whole.
//
// The right-hand sides of a tall least-squares problem are further columns, which meet the reflectors as they
// are made. In the other cases a warp takes each right-hand side afterwards.
#pragma once

#include "geqrf/gels_second_look.cuh"
#include "geqrf/geqrf_tuning.cuh"
#include "geqrf/qr_problem.cuh"
#include "geqrf/tile_qr.cuh"
#include "trsv/tile_solve.cuh"

#include <shoal/device/detail/qr_solve.cuh>

namespace shoal {

template <class T> class GelsOnChip : public TileKernel<T> {
public:
    using Problem = QrProblem;

    // Beyond the tile come tau, a probe and the column of a second look. The careful path borrows all of it.
    static TileNeeds needs(const Problem &problem) {
        const auto [columns, rows] = std::minmax(problem.m.bound, problem.n.bound);
        const int nrhs = problem.columns.bound;
        const bool is_carried = problem.m.bound >= problem.n.bound && !problem.is_adjoint;
        if (rows > most_tile_rows<T> || nrhs > (is_carried ? MAX_VARYING_SIZE : most_one_by_one))
            return no_tile;
        return {
            cta_header_bytes +
                std::max(TileQr<T>::shared_bytes(rows, columns + nrhs) +
                             sizeof(T) * static_cast<size_t>(2 * columns + (takes_second_look<T> ? rows : 0)),
                         careful_gels_bytes(rows, columns)),
            tuning::fewest_gels_tiles<T>,
            std::max(warps_for_solving(nrhs), tuning::fewest_gels_warps<T>(columns))};
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t block = block_in(problem.batch, cta);
        expect_later_blocks(problem.batch, block, problem.a, problem.b);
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
            const FirstSight first = load(system, qr.tile);
            qr.factor(a.rows, a.columns, is_carried ? qr.tile.columns : a.columns, taus);
            const Matrix<T> factors = qr.tile.view(a.rows, 0, a.columns);
            triangle_summary summary = summarise_triangle(whole_cta(), factors);
            summary.largest = first.doubts_right_side ? INT32_MAX : summary.largest;
            T *const probe = taus + a.columns;
            const bool is_doubted =
                !is_solved && factors_are_doubtful(whole_cta(), factors, summary, first.is_uneven, probe);
            const int verdict = is_doubted ? look_again_at_qr(system.as_doubted(), factors, taus, probe) : 0;
            if (settles(verdict, system.info)) {
                if (thread_index() == 0 && !is_solved)
                    system.report(verdict);
                return finish(system, qr.tile, taus, is_carried);
            }
            solve_gels_by_cta(system.as_doubted(), factors, workspace());
        }
    }

private:
    static constexpr int most_one_by_one = 8;

    static SHOAL_DEVICE char *workspace() { return shared_memory<char>() + cta_header_bytes; }

    // On the block as it was given. The second is the calling thread's own.
    struct FirstSight {
        bool is_uneven, doubts_right_side;
    };

    // It ends with a barrier.
    static SHOAL_DEVICE FirstSight load(const LeastSquares<T> &system, const ColumnTile<T> &tile) {
        const Matrix<T> &a = system.tall, &b = system.b;
        tile.start_load(0, a);
        tile.start_load(a.columns, {b.data, system.equations(), b.columns, 1, b.column_step});
        wait_for_copies();
        sync_cta();
        row_extremes extremes = no_rows();
        for (int row = thread_index(); row < a.rows; row += cta_threads())
            take_row(&extremes, tile.row_size(row, a.columns));
        doubted_fit on_chip = system.as_doubted();
        on_chip.b = tile.view(b.rows, a.columns, b.columns);
        const FirstSight sight = {are_uneven(whole_cta(), extremes),
                                  has_own_doubtful_right_side(whole_cta(), &on_chip, 0)};
        sync_cta();
        return sight;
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
