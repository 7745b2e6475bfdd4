// What a solve keeps of each strip of A before it is factored, for its doubts and its careful path.
#pragma once

#include "cuda/strip.cuh"

#include <shoal/device/detail/doubt.cuh>

namespace shoal {

// For the strip that starts at column `first`. `sizes` gets the size_bits of each row's largest entry so far.
// `copy` has the block's rows, and gets the strip as far as its own columns reach. It ends with a barrier.
template <class T>
SHOAL_DEVICE void measure_and_copy(const Strip<T> &strip, int *sizes, int first, const Matrix<T> &copy) {
    for (int row = thread_index(); row < copy.rows; row += cta_threads()) {
        int size = first == 0 ? 0 : sizes[row];
        LineWalk<Memory::global, T> to(copy.address(row, first), copy.column_step);
        SHOAL_NO_UNROLL
        for (int column = 0; column < strip.columns; column += panel_width) {
            T run[panel_width];
            load_packets(run, strip.at(row, column));
            SHOAL_UNROLL
            for (int j = 0; j < panel_width; j++) {
                size = larger(size, Doubt<T>::size_bits(run[j]));
                if (T *const address = to.next(); j < copy.columns - first - column)
                    *address = run[j];
            }
        }
        sizes[row] = size;
    }
    sync_cta();
}

} // namespace shoal
