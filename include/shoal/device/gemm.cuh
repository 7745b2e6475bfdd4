// Matrix products.
#pragma once

#include <shoal/device/detail/sums.cuh>
#include <shoal/device/view.cuh>

namespace shoal::device {
namespace detail {

struct Share {
    int rows, columns;
};

// How much of C a thread sums at a time, so that the team needs the fewest loads and products.
SHOAL_HOST_DEVICE constexpr Share share_of_product(int m, int n, int threads) {
    Share best = {1, 1};
    int fewest = largest_int;
    for (int rows = 1; rows <= 4; rows++) {
        for (int columns = 1; columns <= 4; columns++) {
            const int shares = divide_rounding_up(m, rows) * divide_rounding_up(n, columns);
            const int cost = divide_rounding_up(shares, threads) * (rows * columns + 2 * (rows + columns));
            if (cost < fewest)
                fewest = cost, best = {rows, columns};
        }
    }
    return best;
}

} // namespace detail

// C = alpha A B + beta C. C must not overlap A or B, and is not read if beta is 0.
template <class Team, class T, class A, class B, int M, int N, int K, bool ConjugatedA, bool ConjugatedB>
SHOAL_DEVICE void gemm(const Team &team, typename detail::Common<T, A, B>::type alpha,
                       View<A, M, K, ConjugatedA> a, View<B, K, N, ConjugatedB> b,
                       typename detail::Common<T>::type beta, View<T, M, N> c) {
    constexpr int rows = detail::share_of_product(M, N, Team::size).rows, down = divide_rounding_up(M, rows);
    constexpr int columns = detail::share_of_product(M, N, Team::size).columns,
                  across = divide_rounding_up(N, columns);
    detail::begin(team, c.data);
    team.template for_each<down * across>([&](int share) {
        const int row = share % down, column = share / down;
        T sums[columns][rows] = {};
        add_products<K>(
            sums,
            [&](int r, int l) { return a(M % rows ? smaller(row + r * down, M - 1) : row + r * down, l); },
            [&](int l, int j) {
                return b(l, N % columns ? smaller(column + j * across, N - 1) : column + j * across);
            });
        store_sums(
            sums, alpha, beta, Corner<T, Memory::any>(detail::matrix_of(c), row, column),
            [&](int r) { return r * down; }, [&](int j) { return j * across; });
    });
    team.sync();
}

// The lower triangle of C = alpha A A^H + beta C, which is herk for complex entries. C's diagonal becomes
// real.
template <class Team, class T, class A, int N, int K, bool Conjugated>
SHOAL_DEVICE void syrk(const Team &team, Real<T> alpha, View<A, N, K, Conjugated> a, Real<T> beta,
                       View<T, N, N> c) {
    detail::begin(team, c.data);
    // Column j and column N - 1 - j have N + 1 entries between them.
    team.template for_each<N *(N + 1) / 2>([&](int index) {
        const int pair = index / (N + 1), place = index % (N + 1);
        const int column = place < N - pair ? pair : N - 1 - pair,
                  row = place < N - pair ? pair + place : place - 1;
        typename detail::Common<T, A>::type sum[1][1] = {};
        add_products<K>(
            sum, [&](int /*r*/, int l) { return a(row, l); },
            [&](int l, int /*j*/) { return conjugate(T(a(column, l))); });
        c(row, column) =
            real_if(row == column, beta == 0 ? sum[0][0] * alpha : sum[0][0] * alpha + c(row, column) * beta);
    });
    team.sync();
}

} // namespace shoal::device
