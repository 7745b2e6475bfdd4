// Tuning tables, and how a size finds its row.
#pragma once

#include <shoal/status.h>

#include <algorithm>
#include <type_traits>

namespace shoal {

// Each row has a `size`, the largest that it serves, and rows are in increasing order of it.
template <class... Rows> struct SizeClasses {};

// A table for each size of element: float; double and complex float; complex double.
template <class T, class Of4, class Of8, class Of16>
using ByElementSize = std::conditional_t<sizeof(T) == 4, Of4, std::conditional_t<sizeof(T) == 8, Of8, Of16>>;

// A table for each of s, d, c and z.
template <class T, class S, class D, class C, class Z>
using ByPrecision = ByElementSize<T, S, std::conditional_t<std::is_same_v<T, double>, D, C>, Z>;

// The rows for which Test::holds_for<Row>, after those that are `Kept`.
template <class Test, class... Kept> SizeClasses<Kept...> rows_where(SizeClasses<> /*table*/) {
    return {};
}

template <class Test, class... Kept, class Row, class... Rest>
auto rows_where(SizeClasses<Row, Rest...> /*table*/) {
    if constexpr (Test::template holds_for<Row>)
        return rows_where<Test, Kept..., Row>(SizeClasses<Rest...>{});
    else
        return rows_where<Test, Kept...>(SizeClasses<Rest...>{});
}

// Calls small(Row{}) for the first row that serves `size`, or general() if there is none.
template <class Small, class General>
shoal_status with_size_class(SizeClasses<> /*table*/, int /*size*/, Small /*small*/, General general) {
    return general();
}

template <class Row, class... Rest, class Small, class General>
shoal_status with_size_class(SizeClasses<Row, Rest...> /*table*/, int size, Small small, General general) {
    return size <= Row::size ? small(Row{}) : with_size_class(SizeClasses<Rest...>{}, size, small, general);
}

template <class... Rows, class Cost> auto lowest_cost(SizeClasses<Rows...> /*table*/, Cost cost) {
    return std::min({cost(Rows{})...});
}

// Calls use(Row{}) for the row with the lowest cost(Row{}), in a table of any order.
template <class... Rows, class Cost, class Use>
shoal_status with_cheapest(SizeClasses<Rows...> table, Cost cost, Use use) {
    const auto lowest = lowest_cost(table, cost);
    shoal_status status = SHOAL_SUCCESS;
    (void)((cost(Rows{}) == lowest && (status = use(Rows{}), true)) || ...);
    return status;
}

} // namespace shoal
