// The QR family on a block of a few dozen rows, which one CTA reads once and writes once, eight reflectors at
// a time. Slabs of 16 would be mostly padding there. These kernels are launched with as many threads as suit
// the size.
#pragma once

#include "geqrf/qr_general.cuh"
#include <shoal/device/detail/qr_panel.cuh>

namespace shoal {

template <class T> SHOAL_DEVICE PanelTile<T> tile_of(const QrTileShape<T> &shape, size_t offset) {
    return {reinterpret_cast<T *>(shared_memory<char>() + offset), shape.rows, shape.columns, shape.ld};
}

// geqrf and gels. The right-hand sides of a tall least-squares problem are further columns. In gels's other
// cases, and for the triangle, a warp takes each right-hand side. The careful path borrows the tile.
template <class T, bool IsGels> struct GeqrfOnChip : TakesLists {
    using Problem = QrProblem;
    using Panel = QrPanel<T, 8>;
    static constexpr int threads = Panel::most_warps * warp_size, resident_ctas = sizeof(T) == 16 ? 2 : 3,
                         units_per_cta = 1;
    static constexpr size_t shared_bytes = cta_header_bytes; // at the least

    // Of the largest block. A smaller one may have other parts, but takes this one's.
    static SHOAL_HOST_DEVICE QrTileShape<T> shape_of(const Problem &problem, int thread_count) {
        const bool transposes = IsGels && problem.m.bound < problem.n.bound;
        return {transposes ? problem.n.bound : problem.m.bound,
                whole_panels(transposes ? problem.m.bound : problem.n.bound) +
                    whole_panels(problem.columns.bound),
                thread_count};
    }

    // Beyond the tile, gels keeps tau and a probe.
    static size_t shared_bytes_for(const Problem &problem, int thread_count) {
        const QrTileShape<T> shape = shape_of(problem, thread_count);
        const auto [columns, rows] = std::minmax(problem.m.bound, problem.n.bound);
        return Panel::shared_bytes(thread_count) +
               (IsGels ? std::max(shape.bytes() + 2 * sizeof(T) * static_cast<size_t>(columns),
                                  careful_gels_bytes(rows, columns))
                       : shape.bytes());
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t block = block_in(problem.batch, cta);
        const Factored done = load_and_factor(problem, block);
        if constexpr (IsGels) {
            const doubted_fit fit = LeastSquares<T>(problem, block).as_doubted();
            if (gels_is_doubtful(whole_cta(), &fit, done.factors(),
                                 summarise_triangle(whole_cta(), done.factors()), done.is_uneven,
                                 done.taus + done.a.columns))
                return finish_with_care(problem, block, done);
        }
        done.tile.store(0, done.a);
        if constexpr (IsGels)
            solve(LeastSquares<T>(problem, block), done.tile, done.taus, done.carries_b);
    }

private:
    struct Factored {
        Matrix<T> a;
        PanelTile<T> tile;
        T *taus;
        bool carries_b, is_uneven;

        SHOAL_DEVICE Matrix<T> factors() const { return tile.view(a.rows, 0, a.columns); }
    };

    static SHOAL_DEVICE Factored load_and_factor(const Problem &problem, int64_t block) {
        QrTileShape<T> shape = shape_of(problem, cta_threads());
        const size_t offset = Panel::shared_bytes(cta_threads());
        Matrix<T> a, b = {};
        T *taus = reinterpret_cast<T *>(shared_memory<char>() + offset + shape.bytes());
        bool carries_b = false;
        if (IsGels) {
            const LeastSquares<T> system(problem, block);
            a = system.tall, b = system.b, b.rows = system.equations();
            carries_b = system.is_overdetermined && !system.is_wide;
        } else {
            const QrPart<T> part(problem, block);
            a = part.a, taus = part.tau;
        }
        const int width = whole_panels(a.columns);
        shape.rows = whole_panels(a.rows), shape.columns = width + whole_panels(b.columns);
        const PanelTile<T> tile = tile_of(shape, offset);
        tile.template start_load<true>(0, width, a);
        if (IsGels)
            tile.template start_load<true>(width, tile.columns, b);
        wait_for_copies();
        sync_cta();
        const bool is_uneven = IsGels && has_light_row(whole_cta(), tile.view(a.rows, 0, a.columns));
        factor_qr_in_tile<8>(tile, shape.parts, a.rows, smaller(a.rows, a.columns),
                             carries_b ? tile.columns : width, taus);
        return {a, tile, taus, carries_b, is_uneven};
    }

    // The factors are made again once the careful path has read A.
    static SHOAL_COLD void finish_with_care(const Problem &problem, int64_t block, Factored first) {
        solve_gels_by_cta(LeastSquares<T>(problem, block).as_doubted(), first.factors(), first.tile.entries);
        load_and_factor(problem, block).tile.store(0, first.a);
    }

    static SHOAL_DEVICE void solve(const LeastSquares<T> &system, const PanelTile<T> &tile, T *taus,
                                   bool is_reflected) {
        const int count = system.tall.columns, first = whole_panels(count);
        const Factors<T> factors = {tile.view(system.tall.rows, 0, count), taus, count, system.is_wide};
        const Matrix<T> b = tile.view(system.b.rows, first, system.b.columns);
        const LaneGroup<warp_size> warp;
        if (thread_index() == 0)
            system.report_success();
        for (int column = warp_index(); column < b.columns; column += cta_threads() / warp_size) {
            if (is_reflected)
                solve_with_r(warp, factors, count, false, column_of(b, column));
            else
                solve_vector(warp, factors, count, system.is_overdetermined, column_of(b, column));
        }
        sync_cta();
        tile.store(first, system.b);
    }
};

// What orgqr and ormqr share: a panel of columns beyond the tile for V, and room for its tau.
template <class T> struct ReflectingKernel : TakesLists {
    using Problem = QrProblem;
    static constexpr int threads = 512, resident_ctas = sizeof(T) == 16 ? 1 : 2, units_per_cta = 1;
    static constexpr size_t shared_bytes = sizeof(T) * panel_width; // before the tile

    static SHOAL_HOST_DEVICE QrTileShape<T> shape_of(int rows, int columns, int thread_count) {
        return {rows, whole_panels(columns) + panel_width, thread_count};
    }

    // A barrier must follow.
    static SHOAL_DEVICE void stage_tau(const QrPart<T> &part, int k, bool is_conjugated) {
        if (thread_index() < panel_width)
            shared_memory<T>()[thread_index()] =
                k + thread_index() < part.reflectors
                    ? conjugate_if(is_conjugated, part.tau[k + thread_index()])
                    : T(0);
    }
};

// From the last panel to the first: its columns become those of the identity, and then meet its reflectors
// along with the later columns.
template <class T> struct OrgqrOnChip : ReflectingKernel<T> {
    using Base = ReflectingKernel<T>;

    static size_t shared_bytes_for(const QrProblem &problem, int thread_count) {
        return Base::shared_bytes + Base::shape_of(problem.m.bound, problem.n.bound, thread_count).bytes();
    }

    static SHOAL_DEVICE void run(const QrProblem &problem, int64_t cta) {
        const QrPart<T> part(problem, block_in(problem.batch, cta));
        const int width = whole_panels(part.a.columns);
        QrTileShape<T> shape = Base::shape_of(problem.m.bound, problem.n.bound, cta_threads());
        shape.rows = whole_panels(part.a.rows);
        const PanelTile<T> tile = tile_of(shape, Base::shared_bytes);
        tile.template start_load<true>(0, width, part.a);
        wait_for_copies();
        sync_cta();
        SHOAL_NO_UNROLL
        for (int k = width - panel_width; k >= 0; k -= panel_width) {
            const BlockReflector<T> reflector = {tile, shape.parts, k, width, shared_memory<T>()};
            Base::stage_tau(part, k, false);
            reflector.write_out(tile.view(part.a.rows, 0, part.reflectors).from(k, k), false);
            // The same threads have just read these rows.
            for (int row = thread_index(); row < tile.rows; row += cta_threads()) {
                T unit[panel_width];
                SHOAL_UNROLL
                for (int j = 0; j < panel_width; j++)
                    unit[j] = T(row == j ? 1 : 0);
                store_packets(tile.at(k + row - (k + row < tile.rows ? 0 : tile.rows), k), unit);
            }
            sync_cta();
            if (k < part.reflectors) {
                reflector.apply(k, width, false);
                sync_cta();
            }
        }
        tile.store(0, part.a);
    }
};

// A CTA keeps C, and all the reflectors pass by it.
template <class T> struct OrmqrOnChip : ReflectingKernel<T> {
    using Base = ReflectingKernel<T>;

    static size_t shared_bytes_for(const QrProblem &problem, int thread_count) {
        return Base::shared_bytes +
               Base::shape_of(problem.m.bound, problem.columns.bound, thread_count).bytes();
    }

    static SHOAL_DEVICE void run(const QrProblem &problem, int64_t cta) {
        const int64_t block = block_in(problem.batch, cta);
        const QrPart<T> part(problem, block);
        const Matrix<T> c = part.target(problem, block);
        if (c.columns == 0 || part.reflectors == 0)
            return;
        const int width = whole_panels(c.columns), last = whole_panels(part.reflectors) - panel_width;
        const bool is_on_right = problem.is_on_right, is_adjoint = problem.is_adjoint != is_on_right;
        QrTileShape<T> shape = Base::shape_of(problem.m.bound, problem.columns.bound, cta_threads());
        shape.rows = whole_panels(c.rows);
        const PanelTile<T> tile = tile_of(shape, Base::shared_bytes);
        tile.template start_load<true>(0, width, c);
        SHOAL_NO_UNROLL
        for (int done = 0; done <= last; done += panel_width) {
            const int k = is_adjoint ? done : last - done;
            const BlockReflector<T> reflector = {tile, shape.parts, k, width, shared_memory<T>()};
            Base::stage_tau(part, k, is_on_right);
            reflector.write_out(
                {part.a.address(k, k), c.rows - k, part.reflectors - k, 1, part.a.column_step}, is_on_right);
            wait_for_copies();
            sync_cta();
            reflector.apply(0, width, is_adjoint);
            sync_cta();
        }
        tile.store(0, c);
    }
};

} // namespace shoal
