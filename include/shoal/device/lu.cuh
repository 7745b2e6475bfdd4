// LU with partial pivoting, and the solve and the inverse that rest on it.
//
// getrf, gesv and geinv return an info: 0 for success, or k if the k-th pivot is exactly zero. A Cta needs a
// Workspace for all three, and Lanes need one for the last two.
#pragma once

#include <shoal/device/detail/lu_of_views.cuh>
#include <shoal/device/gemm.cuh>
#include <shoal/device/trsm.cuh>

namespace shoal::device {

// The info of a gesv or geinv whose result is written but may be wrong: the block is nearly singular,
// not finite, or has badly scaled rows. The batched routines take such a block down a slower path, which
// these do not have.
constexpr int doubted = -1;

// A = P L U, as LAPACK stores it. `pivots` gets min(M, N) row numbers, which count from 1.
template <class Team, class T, int M, int N, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int getrf(const Team &team, View<T, M, N> a, int *pivots, Work &&workspace = {}) {
    using Lu = detail::Lu<Team, typename detail::Common<T>::type, M, N, 0, LuJob::factor>;
    detail::begin(team, a.data, pivots);
    const Lu lu(detail::matrix_of(a), {}, pivots, detail::claim<Lu::workspace_bytes>(workspace));
    lu.store_factors(detail::matrix_of(a));
    team.sync();
    return lu.first_zero;
}

// B = A^-1 B, for what getrf left in `factors` and `pivots`. As in LAPACK, nothing is doubted.
template <class Team, class T, class A, int N, int Nrhs>
SHOAL_DEVICE void getrs(const Team &team, View<A, N, N> factors, const int *pivots, View<T, N, Nrhs> b) {
    detail::begin(team, b.data);
    team.template for_each<Nrhs>(
        [&](int column) { detail::interchange_rows<Team>(pivots, b.template part<N, 1>(0, column)); });
    trsm<Triangle::unit_lower>(team, factors, b);
    trsm<Triangle::upper>(team, factors, b);
}

// Eliminates the first K unknowns with pivots from the first K rows, and leaves their factors and the Schur
// complement in A. That is NaN where info is not 0.
template <int K, class Team, class T, int N, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int geschur(const Team &team, View<T, N, N> a, int *pivots,
                                       Work &&workspace = {}) {
    const int info = getrf(team, a.template part<K, N>(0, 0), pivots, workspace);
    if constexpr (K < N) {
        const auto below = a.template part<N - K, K>(K, 0);
        trsm<Triangle::lower>(team, a.template part<K, K>(0, 0).transposed(), below.transposed());
        gemm(team, T(info == 0 ? Real<T>(-1) : not_a_number<T>()), below, a.template part<K, N - K>(0, K),
             T(1), a.template part<N - K, N - K>(K, K));
    }
    return info;
}

// B = A^-1 B. A is kept.
template <class Team, class T, class A, int N, int Nrhs, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int gesv(const Team &team, View<A, N, N> a, View<T, N, Nrhs> b,
                                    Work &&workspace = {}) {
    using Lu = detail::Lu<Team, typename detail::Common<T, A>::type, N, N, Nrhs, LuJob::solve>;
    detail::begin(team, b.data);
    const Lu lu(detail::matrix_of(a), detail::matrix_of(b), nullptr,
                detail::claim<Lu::workspace_bytes>(workspace));
    lu.solve(detail::matrix_of(b));
    team.sync();
    return lu.first_zero == 0 && lu.is_doubted ? doubted : lu.first_zero;
}

// `inverse` may be A itself, which is otherwise kept.
template <class Team, class T, class A, int N, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int geinv(const Team &team, View<A, N, N> a, View<T, N, N> inverse,
                                     Work &&workspace = {}) {
    using Lu = detail::Lu<Team, typename detail::Common<T, A>::type, N, N, 0, LuJob::invert>;
    detail::begin(team, inverse.data);
    const Lu lu(detail::matrix_of(a), {}, nullptr, detail::claim<Lu::workspace_bytes>(workspace));
    lu.store_inverse(detail::matrix_of(inverse));
    team.sync();
    return lu.first_zero == 0 && lu.is_doubted ? doubted : lu.first_zero;
}

} // namespace shoal::device
