// The rows of the sparse kernels' tuning tables.
#pragma once

#include "cuda/tuning_fields.cuh"

namespace shoal::tuning {

enum class Vectors; // that share each load
enum class Ahead;   // by how many rows or tiles a prefetch leads

template <auto... Fields> struct Row {
    static constexpr int size = field_or<Fields...>(UpTo{INT_MAX}), lanes = field_or<Fields...>(Lanes{1}),
                         terms = field_or<Fields...>(Terms{1}), vectors = field_or<Fields...>(Vectors{1}),
                         rows = field_or<Fields...>(Rows{1}), ahead = field_or<Fields...>(Ahead{0}),
                         warps = field_or<Fields...>(Warps{4}),
                         resident_warps = field_or<Fields...>(ResidentWarps{0});
    static constexpr bool is_staged = field_or<Fields...>(Staged{true});
};

// Calls use(row) for the first row that serves `size`, or for the last.
template <class First, class... Rest, class Use>
shoal_status with_row(SizeClasses<First, Rest...> /*table*/, int64_t size, Use use) {
    if constexpr (sizeof...(Rest) > 0)
        if (size > First::size)
            return with_row(SizeClasses<Rest...>{}, size, use);
    return use(First{});
}

} // namespace shoal::tuning
