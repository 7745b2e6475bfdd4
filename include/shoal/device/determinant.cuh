// Determinants, alone or with the inverse, and the condition number.
//
// gedet and geinvdet return 0, or `doubted` where the determinant may be wrong: the block is singular or
// nearly so, has badly scaled columns, grows in elimination, or has a row that is not finite or near an end
// of the range. Badly scaled rows do no harm to it.
#pragma once

#include <shoal/device/detail/determinant.cuh>
#include <shoal/device/detail/lu_unblocked.cuh>
#include <shoal/device/lu.cuh>

namespace shoal::device {

// fraction * 2^exponent, which cannot overflow.
template <class T> struct Determinant {
    T fraction;
    int exponent;

    SHOAL_DEVICE T value() const { return times_power_of_two(fraction, exponent); }
    SHOAL_DEVICE T sign() const {
        return is_complex<T> ? fraction * Real<T>(1 / modulus()) : T(real_part(fraction) < 0 ? -1 : 1);
    }
    SHOAL_DEVICE Real<T> logabs() const { return Real<T>(::log(modulus()) + exponent * ::log(2.0)); }

private:
    SHOAL_DEVICE double modulus() const {
        return ::hypot(double{real_part(fraction)}, double{imaginary_part(fraction)});
    }
};

namespace detail {

template <class Team, class T, class A, int N, class Work>
SHOAL_DEVICE PivotProduct<T> determinant_in_cta(View<A, N, N> a, Work &workspace) {
    char *const memory = claim<cta_header_bytes + (sizeof(T) * N + 2 * sizeof(int)) * N>(workspace);
    const Matrix<T> copy = {reinterpret_cast<T *>(memory + cta_header_bytes), N, N, 1, N};
    int *const pivots = reinterpret_cast<int *>(copy.address(0, N)), *const row_bits = pivots + N;
    Team::template for_each<N>([&](int i) {
        int bits = 0;
        for (int j = 0; j < N; j++)
            bits = larger(bits, Doubt<T>::size_bits(a(i, j)));
        for (int j = 0; j < N; j++)
            copy(i, j) = a(i, j) * unit_scale<T>(bits);
        row_bits[i] = bits;
    });
    Team::sync();
    factor_lu_by_cta(copy, N, N, pivots, 0, CallersRoom{memory});
    const LaneTeam<warp_size> warp;
    PivotProduct<T> product;
    for (int k = warp.lane; k < N; k += warp_size) {
        product.take_row_scale(row_bits[k]);
        product.take_pivot(pivots[k] != k ? -copy(k, k) : copy(k, k), N);
        product.normalise();
        for (int j = k + 1; j < N; j++)
            product.take_upper_entry(Doubt<T>::size_bits(copy(k, j)), N);
    }
    return product_over(warp, product);
}

// By each member of the team for itself.
template <class T, int N> SHOAL_DEVICE double one_norm(View<T, N, N> a) {
    double norm = 0;
    SHOAL_NO_UNROLL
    for (int column = 0; column < N; column++) {
        double sum = 0;
        for (int row = 0; row < N; row++) {
            const double re = real_part(a(row, column)), im = imaginary_part(a(row, column));
            sum += is_complex<std::remove_const_t<T>> ? ::hypot(re, im) : std::fabs(re);
        }
        norm = sum > norm || sum != sum ? sum : norm; // NOLINT(misc-redundant-expression)
    }
    return norm;
}

} // namespace detail

// A is kept. A Cta needs a Workspace.
template <class Team, class T, class A, int N, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int gedet(const Team &team, View<A, N, N> a, Determinant<T> &determinant,
                                     [[maybe_unused]] Work &&workspace = {}) {
    const auto entry = [&](int i, int j) { return i < N ? a(i, j) : T(0); };
    PivotProduct<typename detail::Common<T, A>::type> product;
    team.sync();
    if constexpr (Team::is_cta) {
        product = detail::determinant_in_cta<Team, T>(a, workspace);
    } else if constexpr (N <= 4) {
        product = TinyElimination<T, N, false>(entry).product;
    } else {
        detail::require_room_in_registers<Team, N>();
        product = determinant_in_lanes<T, N>(typename Team::Group(), N, entry);
    }
    team.sync();
    determinant = {product.fraction, product.exponent};
    return product.is_doubted ? doubted : 0;
}

// As geinv, whose info comes before a doubt about the determinant. After a zero pivot that is 0.
template <class Team, class T, class A, int N, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int geinvdet(const Team &team, View<A, N, N> a, View<T, N, N> inverse, T &det,
                                        Work &&workspace = {}) {
    Determinant<T> determinant;
    const int doubt = gedet(team, a, determinant, workspace), info = geinv(team, a, inverse, workspace);
    det = info > 0 ? T(0) : determinant.value();
    return info != 0 ? info : doubt;
}

// As geinv, with the reciprocal condition number in the 1-norm. After a zero pivot that is 0.
template <class Team, class T, class A, int N, class Work = detail::NoWorkspace>
[[nodiscard]] SHOAL_DEVICE int gecond(const Team &team, View<A, N, N> a, View<T, N, N> inverse,
                                      Real<T> &rcond, Work &&workspace = {}) {
    team.sync();
    const double norm = detail::one_norm(a);
    const int info = geinv(team, a, inverse, workspace);
    rcond = info > 0 ? 0 : static_cast<Real<T>>(1 / norm / detail::one_norm(inverse));
    team.sync();
    return info;
}

} // namespace shoal::device
