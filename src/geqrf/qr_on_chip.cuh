// geqrf, orgqr and ormqr of a block that one CTA holds whole, and so reads once and writes once.
#pragma once

#include "geqrf/geqrf_tuning.cuh"
#include "geqrf/qr_problem.cuh"
#include "geqrf/tile_qr.cuh"

namespace shoal {

template <class T> struct GeqrfOnChip : TileKernel<T> {
    using Problem = QrProblem;

    static TileNeeds needs(const Problem &problem) {
        const int m = problem.m.bound, n = problem.n.bound;
        return m > most_tile_rows<T>
                   ? no_tile
                   : TileNeeds{TileQr<T>::shared_bytes(m, n), tuning::fewest_geqrf_tiles<T>};
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t block = block_in(problem.batch, cta);
        expect_later_blocks(problem.batch, block, problem.a);
        const QrPart<T> part(problem, block);
        const Matrix<T> &a = part.a;
        const TileQr<T> qr(shared_memory<char>(), a.rows, a.columns);
        qr.tile.start_load(0, a);
        wait_for_copies();
        sync_cta();
        qr.factor(a.rows, smaller(a.rows, a.columns), a.columns, part.tau);
        qr.tile.store(0, a, WarpShare::of_cta());
    }
};

// The tile has the reflectors and then C, which for orgqr starts as the identity. Once all mixers are known,
// each warp takes 16 columns through all the reflectors without a barrier.
template <class T, bool FormsQ> class ReflectOnChip : public TileKernel<T> {
public:
    using Problem = QrProblem;

    static TileNeeds needs(const Problem &problem) {
        const int m = problem.m.bound, count = std::min(m, problem.k.bound),
                  columns = FormsQ ? problem.n.bound : problem.columns.bound;
        if (!tuning::suits_reflecting_tile(m, columns))
            return no_tile;
        const size_t bytes = sizeof(Mixer<T>) * static_cast<size_t>(divide_rounding_up(count, panel_width)) +
                             ColumnTile<T>::bytes(m, count) + ColumnTile<T>::bytes(m, columns);
        return {bytes, 1, columns <= 24 ? 1 : divide_rounding_up(columns, width)};
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t block = block_in(problem.batch, cta);
        expect_later_blocks(problem.batch, block, problem.a, problem.b);
        const QrPart<T> part(problem, block);
        const Matrix<T> c = FormsQ ? part.a : part.target(problem, block);
        const int count = part.reflectors, panels = whole_panels(count) / panel_width;
        if (!FormsQ && (c.columns == 0 || count == 0))
            return;
        // From the right, C^T meets the conjugates.
        const bool is_on_right = !FormsQ && problem.is_on_right;
        Mixer<T> *const mixers = shared_memory<Mixer<T>>();
        const ColumnTile<T> tile(mixers + panels, c.rows, count + c.columns);
        tile.start_load(0, {part.a.data, c.rows, count, 1, part.a.column_step});
        if constexpr (!FormsQ)
            tile.start_load(count, c);
        for (int j = thread_index(); j < count; j += cta_threads())
            mixers[j / panel_width].entries[j % panel_width][j % panel_width] =
                conjugate_if(is_on_right, part.tau[j]);
        if constexpr (FormsQ)
            set_identity(tile, count);
        wait_for_copies();
        sync_cta();
        const WarpShare share = WarpShare::of_cta();
        const auto reflector = [&](int panel) {
            const int k = panel * panel_width;
            return TileReflector<T>{tile, k, smaller(count - k, panel_width), mixers[panel]};
        };
        SHOAL_NO_UNROLL
        for (int panel = share.rank; panel < panels; panel += share.warps) {
            if (is_complex<T> && is_on_right)
                conjugate_vectors(reflector(panel));
            reflector(panel).find_mixer();
        }
        sync_cta();
        const bool is_adjoint = !FormsQ && problem.is_adjoint != is_on_right;
        SHOAL_NO_UNROLL
        for (int first = share.rank * width; first < c.columns; first += share.warps * width) {
            // A column of the identity is beyond the reach of later reflectors.
            const int used = FormsQ ? smaller(panels, (first + width) / panel_width) : panels;
            SHOAL_NO_UNROLL
            for (int done = 0; done < used; done++)
                reflector(is_adjoint ? done : used - 1 - done).apply(count + first, tile.columns, is_adjoint);
            Matrix<T> target = c.from(0, first);
            target.columns = smaller(target.columns, width);
            tile.store(count + first, target, {0, 1});
        }
    }

private:
    static constexpr int width = 2 * panel_width;

    static SHOAL_DEVICE void set_identity(const ColumnTile<T> &tile, int first) {
        SHOAL_NO_UNROLL
        for (int column = thread_index(); column < tile.columns - first; column += cta_threads()) {
            const T zeros[panel_width] = {};
            SHOAL_NO_UNROLL
            for (int row = 0; row < tile.rows; row += panel_width)
                store_packets(tile.at(row, first + column), zeros);
            *tile.at(column, first + column) = T(1);
        }
    }

    static SHOAL_DEVICE void conjugate_vectors(const TileReflector<T> &reflector) {
        const int column = lane_index() / 4;
        SHOAL_NO_UNROLL
        for (int row = reflector.k + lane_index() % 4; column < reflector.count && row < reflector.tile.rows;
             row += 4) {
            T &entry = *reflector.tile.at(row, reflector.k + column);
            entry = conjugate(entry);
        }
        sync_warp();
    }
};

template <class T, bool FormsQ, class Otherwise>
shoal_status reflect_on_chip_or(const routine_call *call, const QrProblem &problem, Otherwise otherwise) {
    if constexpr (tuning::has_reflecting_tiles<T>)
        return in_tiles_or<ReflectOnChip<T, FormsQ>>(call, problem, otherwise);
    else
        return otherwise();
}

} // namespace shoal
