// Tuning tables, and how a size finds its row.
#pragma once

#include <shoal/status.h>

#include <type_traits>

namespace shoal {

// Each row has a `size`, the largest that it serves, and rows are in increasing order of it.
template <class... Rows> struct SizeClasses {};

// Calls small(Row{}) for the first row that serves `size`, or general() if there is none.
template <class Small, class General>
shoal_status with_size_class(SizeClasses<> /*table*/, int /*size*/, Small /*small*/, General general) {
    return general();
}

template <class Row, class... Rest, class Small, class General>
shoal_status with_size_class(SizeClasses<Row, Rest...> /*table*/, int size, Small small, General general) {
    return size <= Row::size ? small(Row{}) : with_size_class(SizeClasses<Rest...>{}, size, small, general);
}

} // namespace shoal
