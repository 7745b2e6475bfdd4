// QR with column pivoting, and least squares for blocks of any rank. They work in place, and a thread takes
// whole columns, so a team gains nothing from more threads than there are columns.
#pragma once

#include <shoal/device/detail/minimum_norm.cuh>
#include <shoal/device/view.cuh>

namespace shoal::device {

// One for each team, for blocks of up to that many columns: __shared__, or a local variable for a Thread.
template <class T, int Columns> struct PivotWorkspace {
    alignas(16) int words[PivotingRoom<T>::bytes(Columns) / sizeof(int)];
};

namespace detail {

template <int N, class T, int Columns>
SHOAL_DEVICE PivotingRoom<T> room_in(PivotWorkspace<T, Columns> &workspace) {
    static_assert(N <= Columns, "the PivotWorkspace is too small for this block");
    return {workspace.words, N};
}

} // namespace detail

// A P = Q R, as LAPACK stores it. `columns` gets the N column numbers, which count from 1, and `tau` min(M,
// N) entries.
template <class Team, class T, int M, int N, int Columns>
SHOAL_DEVICE void geqp3(const Team &team, View<T, M, N> a, int *columns,
                        typename detail::Common<T>::type *tau, PivotWorkspace<T, Columns> &workspace) {
    const auto crew = detail::crew_of<Team>(smaller(M, N));
    const PivotingRoom<T> room = detail::room_in<N>(workspace);
    detail::begin(team, a.data, columns, tau, workspace.words);
    factor_with_pivoting(crew, detail::matrix_of(a), room);
    store_pivoting(crew, detail::matrix_of(a), room, columns, tau);
    team.sync();
}

// As the batched gelsy. It returns the rank, or -1 with a solution of NaN if A is not finite or the tolerance
// is NaN.
template <class Team, class T, int M, int N, int Rows, int Nrhs, int Columns>
[[nodiscard]] SHOAL_DEVICE int gelsy(const Team &team, View<T, M, N> a, View<T, Rows, Nrhs> b,
                                     Real<typename detail::Common<T>::type> tolerance,
                                     PivotWorkspace<T, Columns> &workspace) {
    static_assert(Rows >= M && Rows >= N, "B needs rows for the right-hand sides and for the solutions");
    detail::begin(team, a.data, b.data, workspace.words);
    const int rank = MinimumNorm<T, detail::Barrier<Team>>::solve(detail::crew_of<Team>(smaller(M, N)),
                                                                  detail::matrix_of(a), detail::matrix_of(b),
                                                                  tolerance, detail::room_in<N>(workspace));
    team.sync();
    return rank;
}

} // namespace shoal::device
