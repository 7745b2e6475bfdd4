// Cholesky of a positive definite block, and what rests on it.
//
// These read and write a view's lower triangle, and take an upper one as a transposed view. They return an
// info: 0 for success, or the order of the first leading minor that is not positive or not finite. The
// results of such a block are NaN. A Cta needs a Workspace for all but potrs.
//
// A complex block's transposed view is its conjugate, so a solve with an upper triangle is potrf of
// a.transposed() and then potrs with a.adjoint().
#pragma once

#include <shoal/device/detail/cholesky_rows.cuh>
#include <shoal/device/detail/cholesky_tile.cuh>
#include <shoal/device/trsm.cuh>
#include <shoal/device/workspace.cuh>

namespace shoal::device {
namespace detail {

template <class Team, class T, int N> SHOAL_DEVICE auto cholesky_rows(View<T, N, N> a, int steps) {
    require_room_in_registers<Team, N>();
    return CholeskyRows<typename Common<T>::type, N, Team::size, View<T, N, N>, typename Team::Group>{
        {}, a, 0, steps};
}

} // namespace detail

// Eliminates the first K unknowns, and leaves their factor and the Schur complement in A.
template <int K, class Team, class T, int N, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int poschur(const Team &team, View<T, N, N> a, Work &&workspace = {}) {
    static_assert(K >= 1 && K <= N, "poschur eliminates from 1 to all of the unknowns");
    detail::begin(team, a.data);
    if constexpr (Team::is_cta) {
        using Cholesky = CholeskyTile<typename detail::Common<T>::type, false>;
        const Cholesky cholesky(N, K,
                                detail::claim<Cholesky::bytes(N + Cholesky::margin_for(N, K))>(workspace));
        cholesky.tile.template start_load<false>(detail::matrix_of(a));
        const int info = cholesky.factor();
        cholesky.tile.store(detail::matrix_of(a));
        team.sync();
        return info;
    } else {
        return detail::cholesky_rows<Team>(a, K).factor(K);
    }
}

// A = L L^H
template <class Team, class T, int N, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int potrf(const Team &team, View<T, N, N> a, Work &&workspace = {}) {
    return poschur<N>(team, a, workspace);
}

// B = A^-1 B, for what potrf left in `factor`.
template <class Team, class T, class A, int N, int Nrhs, bool Conjugated>
SHOAL_DEVICE void potrs(const Team &team, View<A, N, N, Conjugated> factor, View<T, N, Nrhs> b) {
    trsm<Triangle::lower>(team, factor, b);
    trsm<Triangle::upper>(team, factor.adjoint(), b);
}

// B = A^-1 B. A receives its factor.
template <class Team, class T, int N, int Nrhs, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int posv(const Team &team, View<T, N, N> a, View<T, N, Nrhs> b,
                                    Work &&workspace = {}) {
    const int info = potrf(team, a, workspace);
    potrs(team, a, b);
    return info;
}

// Both triangles of the inverse. `inverse` may be A itself, which is otherwise kept.
template <class Team, class T, class A, int N, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int poinv(const Team &team, View<A, N, N> a, View<T, N, N> inverse,
                                     Work &&workspace = {}) {
    detail::begin(team, inverse.data);
    if constexpr (Team::is_cta) {
        using Cholesky = CholeskyTile<typename detail::Common<T, A>::type, true>;
        const Cholesky cholesky(N, N, detail::claim<Cholesky::bytes(N)>(workspace));
        cholesky.tile.template start_load<false>(detail::matrix_of(a));
        const int info = cholesky.factor();
        cholesky.template store_inverse<Memory::any>(detail::matrix_of(inverse));
        team.sync();
        return info;
    } else {
        team.template for_each<N * N>([&](int i) {
            if (i % N >= i / N)
                inverse(i % N, i / N) = a(i % N, i / N);
        });
        team.sync();
        const auto rows = detail::cholesky_rows<Team>(inverse, N);
        const int info = rows.factor(N);
        rows.invert();
        return info;
    }
}

} // namespace shoal::device
