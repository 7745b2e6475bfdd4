// Eigenvalues, the singular value decomposition and the polar decomposition. Each returns 0, or 1 with
// results of NaN for a block that is not finite or does not converge.
#pragma once

#include <shoal/device/cholesky.cuh>
#include <shoal/device/detail/eigen_by_crew.cuh>
#include <shoal/device/detail/eigen_in_thread.cuh>
#include <shoal/device/detail/svd_by_crew.cuh>
#include <shoal/device/detail/svd_in_thread.cuh>

namespace shoal::device {

enum class Job { values, vectors };

namespace detail {

template <class T> SHOAL_HOST_DEVICE constexpr size_t spectral_bytes(int m, int n) {
    using Eigen = EigenByCrew<T, Thread>;
    using Svd = SvdByCrew<T, Thread>;
    const int k = smaller(m, n);
    return larger(Eigen::Room::bytes(k) + Eigen::copy_bytes(k),
                  Svd::Room::bytes(k) + Svd::copy_bytes(larger(m, n), k, SvdJob::vectors, 1));
}

} // namespace detail

// One for each team, for blocks of up to that size: __shared__, or a local variable for a Thread.
template <class T, int Rows, int Columns = Rows> struct SpectralWorkspace {
    alignas(16) int words[detail::spectral_bytes<T>(Rows, Columns) / sizeof(int)];
};

namespace detail {

// Such a block stays in registers, and needs no workspace.
template <class Team, int M, int N> constexpr bool is_tiny = Team::is_thread &&M <= 4 && N <= 4;

template <int RoomBytes, int CopyBytes, class Team, class T, int Rows, int Columns>
SHOAL_DEVICE CrewMemory memory_in(const Team &team, SpectralWorkspace<T, Rows, Columns> &workspace) {
    static_assert(RoomBytes + CopyBytes <= static_cast<int>(sizeof workspace),
                  "the SpectralWorkspace is too small for this block");
    begin(team, workspace.words);
    return CrewMemory::alone(reinterpret_cast<char *>(workspace.words), RoomBytes, crew_of<Team>(0).rank);
}

template <int RoomBytes, int CopyBytes, class Team, class Other>
SHOAL_DEVICE CrewMemory memory_in(const Team & /*team*/, Other & /*none*/) {
    static_assert(RoomBytes == 0, "this routine needs a SpectralWorkspace for this team and size");
    return {};
}

template <class Team, class T, int N, class Work>
SHOAL_DEVICE int eigen_by_crew(const Team &team, View<T, N, N> a, const Matrix<const T> &factor,
                               Real<T> *values, Job job, Work &workspace) {
    using Solver = EigenByCrew<T, Barrier<Team>>;
    begin(team, a.data, values);
    const int info = Solver::solve(
        crew_of<Team>(N), {matrix_of(a), factor, values, false, job == Job::vectors}, factor.rows > 0,
        memory_in<Solver::Room::bytes(N), Solver::copy_bytes(N)>(team, workspace));
    team.sync();
    return info;
}

template <SvdJob Wanted, class Team, class A, int M, int N, class Work, class T = std::remove_const_t<A>>
SHOAL_DEVICE int decompose(const Team &team, View<A, M, N> a, Real<T> *values, const Matrix<T> &u,
                           const Matrix<T> &second, Work &workspace) {
    constexpr int longer = larger(M, N), shorter = smaller(M, N);
    const SvdTask<T> given = {{a.data, M, N, a.row_step, a.column_step}, Wanted, values, u, second};
    if constexpr (is_tiny<Team, M, N>) {
        using Svd = TinySvd<T, longer>;
        const SvdTask<T> task = given.as_tall();
        const Svd svd([&](int i, int j) { return j < shorter ? task.a(i, j) : T(0); }, longer,
                      Wanted != SvdJob::values);
        Svd::for_each([&](int i, int j) {
            if (Wanted != SvdJob::polar && i == j && j < shorter)
                values[j] = svd.value(j);
            if (task.u.contains(i, j))
                task.u(i, j) = Wanted == SvdJob::polar ? svd.polar_u(i, j) : svd.left(i, j);
            if (task.second.contains(i, j))
                task.second(i, j) = Wanted == SvdJob::polar ? svd.polar_p(i, j) : svd.right(j, i);
        });
        return svd.has_failed;
    } else {
        using Solver = SvdByCrew<T, Barrier<Team>>;
        begin(team, values, u.data, second.data);
        const int info = Solver::solve(
            crew_of<Team>(shorter), {}, given,
            memory_in<Solver::Room::bytes(shorter), Solver::copy_bytes(longer, shorter, Wanted, 1)>(
                team, workspace));
        team.sync();
        return info;
    }
}

template <class Team, class T, class A, int M, int N, class Work>
SHOAL_DEVICE int polar(const Team &team, View<A, M, N> a, View<T, M, N> u,
                       const Matrix<typename Common<T, A>::type> &p, Work &workspace) {
    static_assert(M >= N, "gepolar takes no more columns than rows");
    return decompose<SvdJob::polar>(team, a, nullptr, matrix_of(u), p, workspace);
}

} // namespace detail

// The N eigenvalues of the Hermitian block in A's lower triangle, ascending. With Job::vectors, the
// eigenvectors replace all of A. Otherwise it may be const.
template <Job Wanted = Job::vectors, class Team, class T, int N, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int syev(const Team &team, View<T, N, N> a, Real<std::remove_const_t<T>> *values,
                                    [[maybe_unused]] Work &&workspace = {}) {
    using Entry =
        typename detail::Common<std::conditional_t<Wanted == Job::values, std::remove_const_t<T>, T>>::type;
    if constexpr (std::is_const_v<T>) {
        return syev<Wanted>(team, View<Entry, N, N>{const_cast<Entry *>(a.data), a.row_step, a.column_step},
                            values, workspace);
    } else if constexpr (detail::is_tiny<Team, N, N>) {
        const TinyEigen<T, N> eigen(a, Wanted == Job::vectors);
        // An index that is known only at run time would take the caller's block out of registers.
        eigen.store(
            N,
            [&](int place, Real<T> value) {
                unrolled<0, N>([&](int j) {
                    if (j == place)
                        values[j] = value;
                });
            },
            [&](int i, int place, T entry) {
                unrolled<0, N>([&](int j) {
                    if (j == place)
                        a(i, j) = entry;
                });
            });
        return eigen.has_failed;
    } else {
        return detail::eigen_by_crew(team, a, {}, values, Wanted, workspace);
    }
}

// The same for A x = w B x. B's lower triangle receives potrf's factor, for which a Cta needs a Workspace
// too. Where potrf fails, its info is added to N.
template <Job Wanted = Job::vectors, class Team, class T, int N, class Spectral,
          class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int sygv(const Team &team, View<T, N, N> a, View<T, N, N> b, Real<T> *values,
                                    Spectral &spectral, Work &&workspace = {}) {
    (void)potrf(team, b, workspace);
    return detail::eigen_by_crew(team, a, {b.data, N, N, b.row_step, b.column_step}, values, Wanted,
                                 spectral);
}

// A = U diag(values) VT, thin and descending. A is kept.
template <class Team, class T, class A, int M, int N, int K, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int gesvd(const Team &team, View<A, M, N> a,
                                     Real<typename detail::Common<T, A>::type> *values, View<T, M, K> u,
                                     View<T, K, N> vt, Work &&workspace = {}) {
    static_assert(K == smaller(M, N), "U has min(M, N) columns, and VT as many rows");
    return detail::decompose<SvdJob::vectors>(team, a, values, detail::matrix_of(u), detail::matrix_of(vt),
                                              workspace);
}

// The singular values alone.
template <class Team, class A, int M, int N, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int gesvd(const Team &team, View<A, M, N> a, Real<std::remove_const_t<A>> *values,
                                     Work &&workspace = {}) {
    return detail::decompose<SvdJob::values>(team, a, values, {}, {}, workspace);
}

// A = U P, with both triangles of P. A is kept.
template <class Team, class T, class A, int M, int N, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int gepolar(const Team &team, View<A, M, N> a, View<T, M, N> u, View<T, N, N> p,
                                       Work &&workspace = {}) {
    return detail::polar(team, a, u, detail::matrix_of(p), workspace);
}

// U alone.
template <class Team, class T, class A, int M, int N, int Rows, int Columns>
[[nodiscard]] SHOAL_DEVICE int gepolar(const Team &team, View<A, M, N> a, View<T, M, N> u,
                                       SpectralWorkspace<T, Rows, Columns> &workspace) {
    return detail::polar(team, a, u, {}, workspace);
}

template <class Team, class T, class A, int M, int N>
[[nodiscard]] SHOAL_DEVICE int gepolar(const Team &team, View<A, M, N> a, View<T, M, N> u) {
    detail::NoWorkspace none;
    return detail::polar(team, a, u, {}, none);
}

} // namespace shoal::device
