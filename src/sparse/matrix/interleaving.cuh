// Copying vectors so that their elements of one row lie side by side. A product that picks rows of X at
// random then uses all that it fetches.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/scratch.cuh"
#include "sparse/vectors.h"

namespace shoal {

// The most that a product takes at once.
constexpr int most_vectors = 32;

// The exponent of the least power of two that is at least `count`.
SHOAL_HOST_DEVICE constexpr int bits_for(int count) {
    int bits = 0;
    while (1 << bits < count)
        bits++;
    return bits;
}

template <class T> using Single = std::conditional_t<is_complex<T>, Complex<float>, float>;

// A double that is too small for a float becomes NaN, as one that is too large becomes infinite. Either tells
// the product that it must take the row again, in double.
template <class To, class From> SHOAL_DEVICE To shortened(From value) {
    if constexpr (std::is_same_v<To, From>)
        return value;
    else if constexpr (is_complex<From>)
        return {shortened<float>(value.re), shortened<float>(value.im)};
    else
        return value != 0 && std::fabs(value) < 0x1p-100 ? not_a_number<float>() : static_cast<float>(value);
}

constexpr size_t cache_line_bytes = 128;

// The lanes of a tensor core read the same sector of four rows at once, which in a block are two apart. In
// plain order those would meet in the same banks of L1. So a staggered copy swaps the sectors within each
// line, and this is where the element at `plain` goes. Such a copy's rows fill half a line or more.
template <class Copied> SHOAL_DEVICE Copied *staggered(Copied *plain, int row) {
    const uintptr_t address = reinterpret_cast<uintptr_t>(plain) ^ static_cast<unsigned>(row & 6) << 4;
    return in_global_memory(reinterpret_cast<Copied *>(address)); // NOLINT(performance-no-int-to-ptr)
}

enum class CopyOrder { plain, staggered };

template <class T, class Copied> struct Interleave : GroupKernel<1, 8> {
    static constexpr int Terms = 8, elements = Terms * threads, units_per_cta = 1;
    static constexpr size_t shared_bytes = sizeof(Copied) * (elements + most_vectors);

    struct Problem {
        product_vectors vectors;
        Copied *to;
        int rows;
        int width_bits; // the vectors past the last, up to 2^width_bits, are zero
        CopyOrder order;
    };

    static shoal_status enqueue(const routine_call *call, const product_vectors &vectors, int rows, int width,
                                CopyOrder order, Copied *to) {
        return launch<Interleave>(call, {vectors, to, rows, bits_for(width), order},
                                  all_blocks(divide_rounding_up(rows, elements / width)));
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int row_bits = bits_for(elements) - problem.width_bits, height = 1 << row_bits,
                  width = 1 << problem.width_bits;
        const int rows = static_cast<int>(smaller<int64_t>(height, problem.rows - cta * height));
        const T *x = static_cast<const T *>(problem.vectors.x) + cta * height;
        Copied *tile = shared_memory<Copied>();
        T values[Terms];
        SHOAL_UNROLL
        for (int t = 0; t < Terms; t++) {
            const int index = thread_index() + t * threads, row = index & (height - 1),
                      vector = index >> row_bits;
            values[t] = row < rows && vector < problem.vectors.count
                            ? load_once(x + int64_t{vector} * problem.vectors.ldx + row)
                            : T(0);
        }
        SHOAL_UNROLL
        for (int t = 0; t < Terms; t++) {
            const int index = thread_index() + t * threads;
            tile[index + (index >> row_bits)] = shortened<Copied>(values[t]);
        }
        sync_cta();
        Copied *to = problem.to + cta * height * width;
        SHOAL_UNROLL_TWICE
        for (int index = thread_index(); index < rows * width; index += threads) {
            const int row = index >> problem.width_bits;
            *staggered(to + index, problem.order == CopyOrder::staggered ? row : 0) =
                tile[row + (index - row * width) * (height + 1)];
        }
    }
};

// Calls multiply(vectors, x, width) for each pass of at most most_vectors, with x interleaved to
// width_for(its count).
template <class T, class Copied, class Width, class Multiply>
shoal_status in_passes(const routine_call *call, const product_vectors &all, int rows, CopyOrder order,
                       Width width_for, Multiply multiply) {
    const size_t bytes = sizeof(Copied) * rows * width_for(smaller(all.count, most_vectors));
    // The copy starts at a line, and may reach the end of its last.
    return with_scratch(call, bytes + 2 * cache_line_bytes, [&](void *scratch) {
        void *copy = static_cast<char *>(scratch) + -reinterpret_cast<uintptr_t>(scratch) % cache_line_bytes;
        shoal_status status = SHOAL_SUCCESS;
        for (int64_t first = 0; first < all.count && !status; first += most_vectors) {
            product_vectors pass = all;
            pass.count = static_cast<int>(smaller<int64_t>(all.count - first, most_vectors));
            pass.x = static_cast<const T *>(all.x) + first * all.ldx;
            pass.y = static_cast<T *>(all.y) + first * all.ldy;
            const int width = width_for(pass.count);
            status =
                Interleave<T, Copied>::enqueue(call, pass, rows, width, order, static_cast<Copied *>(copy));
            status = status ? status : multiply(pass, static_cast<const Copied *>(copy), width);
        }
        return status;
    });
}

} // namespace shoal
