// Triangular solves and products.
#pragma once

#include <shoal/device/detail/substitute.cuh>
#include <shoal/device/view.cuh>

namespace shoal::device {

// The part of a view that is read. A unit triangle has ones in place of its diagonal.
enum class Triangle { lower, unit_lower, upper, unit_upper };

// B = A^-1 B. For B A^-1, transpose both views. As in BLAS, a zero on the diagonal gives infinities or NaN.
template <Triangle Which, class Team, class T, class A, int N, int Nrhs, bool Conjugated>
SHOAL_DEVICE void trsm(const Team &team, View<A, N, N, Conjugated> a, View<T, N, Nrhs> b) {
    constexpr bool is_unit = Which == Triangle::unit_lower || Which == Triangle::unit_upper;
    Matrix<const typename detail::Common<T, A>::type> lower = {a.data, N, N, a.row_step, a.column_step};
    Matrix<T> x = detail::matrix_of(b);
    if constexpr (Which == Triangle::upper || Which == Triangle::unit_upper)
        lower = lower.reversed(), x = x.upside_down();
    const typename Team::Group group;
    detail::begin(team, b.data);
    if constexpr (Team::is_cta) {
        detail::for_each_column<Nrhs>(team, [&](int column) {
            substitute_down_columns<Memory::any>(group, lower, Conjugated, is_unit, column_of(x, column));
        });
    } else {
        detail::require_room_in_registers<Team, N>();
        using Rows = TriangularRows<T, N, Team::size, Memory::any>;
        Rows rows;
        rows.template load<Part::below_diagonal>(group, lower);
        rows.load_diagonal(group, lower, is_unit);
        detail::for_each_column<Nrhs>(team, [&](int column) {
            T own[Rows::R];
            SHOAL_UNROLL
            for (int r = 0, row = group.lane; r < Rows::R; r++, row += Team::size)
                own[r] = row < N && !group.is_spare ? conjugate_if(Conjugated, x(row, column)) : T(0);
            rows.template forwards<!is_unit>(group, own);
            SHOAL_UNROLL
            for (int r = 0, row = group.lane; r < Rows::R; r++, row += Team::size)
                if (row < N && !group.is_spare)
                    x(row, column) = conjugate_if(Conjugated, own[r]);
        });
    }
    team.sync();
}

// B = A B. For B A, transpose both views. A member of the team takes each column.
template <Triangle Which, class Team, class T, class A, int N, int Columns, bool Conjugated>
SHOAL_DEVICE void trmm(const Team &team, View<A, N, N, Conjugated> a, View<T, N, Columns> b) {
    constexpr bool is_unit = Which == Triangle::unit_lower || Which == Triangle::unit_upper;
    const auto at = [](int i) {
        return Which == Triangle::upper || Which == Triangle::unit_upper ? N - 1 - i : i;
    };
    detail::begin(team, b.data);
    team.template for_each<Columns>([&](int column) {
        for (int i = N - 1; i >= 0; i--) {
            typename detail::Common<T, A>::type sum =
                is_unit ? b(at(i), column) : a(at(i), at(i)) * b(at(i), column);
            for (int j = 0; j < i; j++)
                sum = multiply_add(T(a(at(i), at(j))), b(at(j), column), sum);
            b(at(i), column) = sum;
        }
    });
    team.sync();
}

} // namespace shoal::device
