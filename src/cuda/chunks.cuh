// Moving a few rows of some lines for each thread, between global memory and the thread's cell of shared
// memory.
#pragma once

#include "cuda/launch.cuh"

namespace shoal {

// The gap keeps neighbouring threads on different banks.
template <class T, int Rows, int Arrays> struct ChunkCell {
    T at[Rows][Arrays];
    Real<T> gap;
};

// The bits of the rows from `first` to before `end`, among the `Rows` of a chunk.
template <int Rows> SHOAL_DEVICE uint64_t rows_between(int first, int end) {
    const auto below = [](int row) { return (1U << larger(smaller(row, Rows), 0)) - 1; };
    return below(end) & ~below(first);
}

// Each lane names its chunk of `Count` arrays with one step. `wanted` has Rows bits for each array. Where
// rows are contiguous the warp takes a few lanes' chunks at a time, so that its accesses coalesce. So a
// sync_warp must separate this from a lane's own use of its cell. Calls visit(that cell, row, array, address,
// whether it is wanted).
template <int Rows, int Count, class Cell, class Entry, class Visit>
SHOAL_DEVICE void visit_chunks(Cell *own, Entry *const (&firsts)[Count], int64_t step, uint64_t wanted,
                               Visit visit) {
    using Mask = std::conditional_t<(Rows * Count > 32), uint64_t, uint32_t>;
    const bool is_contiguous = step == 1 || step == -1;
    SHOAL_UNROLL_TWICE
    for (int turn = 0; turn < Rows; turn++) {
        const int owner = is_contiguous ? turn * (warp_size / Rows) + lane_index() / Rows : lane_index();
        const int row = is_contiguous ? lane_index() % Rows : turn;
        const Mask mask = shuffle(static_cast<Mask>(wanted), owner) >> row;
        SHOAL_UNROLL
        for (int array = 0; array < Count; array++) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): another lane's pointer
            auto *const first =
                reinterpret_cast<Entry *>(shuffle(reinterpret_cast<uint64_t>(firsts[array]), owner));
            visit(own[owner - lane_index()], row, array, first + row * step,
                  (mask >> (array * Rows) & 1) != 0);
        }
    }
}

// Into the cell's arrays from `place` on. Rows that are not wanted become 0.
template <int Count, class T, int Rows, int Arrays>
SHOAL_DEVICE void start_loading_chunks(ChunkCell<T, Rows, Arrays> *own, int place,
                                       const T *const (&firsts)[Count], int64_t step, uint64_t wanted) {
    visit_chunks<Rows>(own, firsts, step, wanted,
                       [&](auto &cell, int row, int array, const T *address, bool is_wanted) {
                           copy_or_zero_async(&cell.at[row][place + array], address, is_wanted);
                       });
}

template <class T, int Rows, int Arrays>
SHOAL_DEVICE void store_chunks(const ChunkCell<T, Rows, Arrays> *own, int place, T *first, int64_t step,
                               int rows) {
    T *const firsts[] = {first};
    visit_chunks<Rows>(own, firsts, step, rows_between<Rows>(0, rows),
                       [&](const auto &cell, int row, int /*array*/, T *address, bool is_wanted) {
                           if (is_wanted)
                               *in_global_memory(address) = cell.at[row][place];
                       });
}

} // namespace shoal
