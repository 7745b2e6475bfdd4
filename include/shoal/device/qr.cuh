// Householder QR, and products with its Q.
#pragma once

#include <shoal/device/detail/qr_grid.cuh>
#include <shoal/device/workspace.cuh>

namespace shoal::device {
namespace detail {

// The lanes down each column that leave a lane the fewest entries. They are a power of two.
SHOAL_HOST_DEVICE constexpr int qr_row_lanes(int m, int n, int lanes) {
    int best = 1, fewest = largest_int;
    for (int down = 1; lanes % down == 0; down *= 2) {
        const int entries = divide_rounding_up(m, down) * divide_rounding_up(n, lanes / down);
        if (entries < fewest)
            fewest = entries, best = down;
    }
    return best;
}

template <class Team, class T, int M, int N> SHOAL_DEVICE void qr_in_lanes(View<T, M, N> a, T *tau) {
    constexpr int down = qr_row_lanes(M, N, Team::size), across = Team::size / down, count = smaller(M, N);
    using Grid = QrGrid<T, divide_rounding_up(M, down) * down, divide_rounding_up(N, across) * across, down,
                        across, typename Team::Group>;
    static_assert(Grid::R * Grid::C <= 256,
                  "the block does not fit this team's registers: use a larger team");
    const typename Team::Group group;
    Grid grid(group);
    const auto exists = [&](int r, int c) { return grid.row(r) < M && grid.column(c) < N; };
    Grid::for_each_entry(
        [&](int r, int c) { grid.entries[c][r] = exists(r, c) ? a(grid.row(r), grid.column(c)) : T(0); });
    // A real column of one entry needs no reflector.
    SHOAL_UNROLL
    for (int k = 0; k < smaller(count, is_complex<T> ? M : M - 1); k++)
        grid.reduce_column(k);
    Team::sync();
    Grid::for_each_entry([&](int r, int c) {
        if (!exists(r, c) || group.is_spare)
            return;
        a(grid.row(r), grid.column(c)) = grid.finished(r, c);
        if (grid.row(r) == 0 && grid.column(c) < count)
            tau[grid.column(c)] = grid.tau[c];
    });
}

template <int Threads, class T, int M, int N, class Work>
SHOAL_DEVICE void qr_in_cta(View<T, M, N> a, T *tau, Work &workspace) {
    using Panel = CtaQrPanel<Threads, T, M>;
    static_assert(M <= Panel::rows_per_warp * smaller(Threads / warp_size, Panel::most_warps),
                  "a CTA takes at most two rows for each thread, and 1024 in all");
    constexpr QrTileShape<T> shape(M, whole_panels(N), Threads);
    constexpr size_t offset = Panel::shared_bytes(Threads);
    char *const memory = claim<offset + shape.bytes()>(workspace);
    const PanelTile<T> tile = {reinterpret_cast<T *>(memory + offset), shape.rows, shape.columns, shape.ld};
    tile.template start_load<false>(0, tile.columns, matrix_of(a));
    sync_cta();
    factor_qr_in_tile<Panel::rows_per_warp / 4>(tile, shape.parts, M, smaller(M, N), tile.columns, tau,
                                                CallersRoom{memory});
    tile.template store<Memory::any>(0, matrix_of(a));
}

// With every index known when compiling, so that the operands may be registers.
template <int Rows, int Steps, class T>
SHOAL_DEVICE void apply_q_unrolled(const Factors<T> &q, bool is_adjoint, const Vector<T> &x) {
    SHOAL_UNROLL
    for (int done = 0; done < Steps; done++) {
        const int k = is_adjoint ? done : Steps - 1 - done;
        reflect_short_vector<Rows>(LoneThread(), column_of(q.matrix, k), false, k,
                                   conjugate_if(is_adjoint, q.tau[k]), x);
    }
}

} // namespace detail

// A = Q R, as LAPACK stores it. `tau` gets min(M, N) entries. A Cta needs a Workspace.
template <class Team, class T, int M, int N, class Work = detail::NoWorkspace>
SHOAL_DEVICE void geqrf(const Team &team, View<T, M, N> a, typename detail::Common<T>::type *tau,
                        [[maybe_unused]] Work &&workspace = {}) {
    detail::begin(team, a.data, tau);
    if constexpr (Team::is_cta)
        detail::qr_in_cta<Team::size>(a, tau, workspace);
    else
        detail::qr_in_lanes<Team>(a, tau);
    team.sync();
}

enum class Q { plain, adjoint };

// C = Q C or Q^H C, for what geqrf left in `factors` and `tau`.
template <Q Which, class Team, class T, class A, int M, int N, int Columns>
SHOAL_DEVICE void ormqr(const Team &team, View<A, M, N> factors,
                        const typename detail::Common<T, A>::type *tau, View<T, M, Columns> c) {
    const typename Team::Group group;
    const Factors<T> q = {{const_cast<T *>(factors.data), M, N, factors.row_step, factors.column_step},
                          const_cast<T *>(tau),
                          group.is_spare ? 0 : smaller(M, N),
                          false};
    detail::begin(team, c.data);
    detail::for_each_column<Columns>(team, [&](int column) {
        if constexpr (Team::is_thread)
            detail::apply_q_unrolled<M, smaller(M, N)>(q, Which == Q::adjoint,
                                                       column_of(detail::matrix_of(c), column));
        else
            apply_q_to_vector(group, q, smaller(M, N), Which == Q::adjoint,
                              column_of(detail::matrix_of(c), column));
    });
    team.sync();
}

} // namespace shoal::device
