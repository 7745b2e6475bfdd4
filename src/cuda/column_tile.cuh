// A whole block in shared memory, stored by columns, and its ways in and out.
#pragma once

#include "cuda/squares.cuh"

#include <shoal/device/detail/doubt.cuh>

namespace shoal {

// For a panel's loop of steps, in which the compiler would otherwise read the special register again each
// time.
SHOAL_DEVICE int opaque_lane_index() {
    return shuffle(lane_index(), lane_index());
}

// One of the warps that share a piece of work.
struct WarpShare {
    int rank, warps;

    static SHOAL_DEVICE WarpShare of_cta() { return {warp_uniform(warp_index()), cta_threads() / warp_size}; }

    // Its run of `count` items.
    struct Run {
        int first, count;
    };

    SHOAL_DEVICE Run run_of(int count) const {
        const auto each = static_cast<int>((static_cast<unsigned>(count) + warps - 1) / warps);
        return {rank * each, smaller(each, count - rank * each)};
    }

    // The warps lead in turn, which spreads the chains of steps over a multiprocessor's schedulers.
    SHOAL_DEVICE void pass_lead() { rank = (rank == 0 ? warps : rank) - 1; }
};

// Calls visit(size) with constants that add up to `count`. All but the last few are `Most`, a power of two.
template <int Most, bool IsRest = false, class Visit> SHOAL_DEVICE void in_batches(int count, Visit visit) {
    if constexpr (IsRest) {
        if (count >= Most)
            visit(std::integral_constant<int, Most>{}), count -= Most;
    } else {
        SHOAL_NO_UNROLL
        for (; count >= Most; count -= Most)
            visit(std::integral_constant<int, Most>{});
    }
    if constexpr (Most > 1)
        in_batches<Most / 2, true>(count, visit);
}

// Its rows are padded with zeros to whole panels. A column is an odd number of packets, which spreads columns
// over the banks.
template <class T> struct ColumnTile {
    T *entries;
    int rows, columns, ld;

    static SHOAL_HOST_DEVICE constexpr size_t bytes(int block_rows, int column_count) {
        return sizeof(T) * static_cast<size_t>(packet_ld<T>(whole_panels(block_rows))) *
               static_cast<size_t>(column_count);
    }

    SHOAL_DEVICE ColumnTile(void *memory, int block_rows, int column_count)
        : entries(static_cast<T *>(memory)), rows(whole_panels(block_rows)), columns(column_count),
          ld(packet_ld<T>(rows)) {}

    SHOAL_DEVICE T *at(int row, int column) const { return entries + (column * ld + row); }

    SHOAL_DEVICE Matrix<T> view(int row_count, int first_column, int column_count) const {
        return {at(0, first_column), row_count, column_count, 1, ld};
    }

    // Starts to fill the columns from `first` on. wait_for_copies must follow.
    SHOAL_DEVICE void start_load(int first, const Matrix<T> &source) const {
        constexpr int packet = Packet<T>::size;
        const auto misfit = reinterpret_cast<uintptr_t>(source.data) % sizeof(Packet<T>) |
                            static_cast<unsigned>(source.rows | source.column_step) % packet;
        if (source.row_step == 1 && misfit == 0)
            walk<packet>(first, source, WarpShare::of_cta(), SameRow{},
                         [](T *own, const T *outside) { copy_packet_async(own, outside, true); });
        else
            walk<1>(first, source, WarpShare::of_cta(), SameRow{},
                    [](T *own, const T *outside) { copy_or_zero_async(own, outside, true); });
        SHOAL_NO_UNROLL
        for (int row = source.rows + lane_index() % panel_width; row < rows; row += panel_width) {
            SHOAL_NO_UNROLL
            for (int j = thread_index() / panel_width; j < source.columns; j += cta_threads() / panel_width)
                *at(row, first + j) = T(0);
        }
    }

    // Writes the columns from `first` on, as far as `target` reaches. Its row i is the tile's source(i), and
    // only a target that is stored by columns may change the order.
    template <class Source = SameRow>
    SHOAL_DEVICE void store(int first, const Matrix<T> &target, const WarpShare &share,
                            Source source = {}) const {
        walk<1>(first, target, share, source, [](const T *own, T *outside) { *outside = *own; });
    }

    // The size_bits of a row's largest entry in `count` columns from `first`.
    SHOAL_DEVICE int row_size(int row, int count, int first = 0) const {
        const T *entry = at(row, first);
        int size = 0;
        in_batches<panel_width>(count, [&](auto batch) {
            SHOAL_UNROLL
            for (int j = 0; j < batch.value; j++, entry += ld)
                size = larger(size, Doubt<T>::size_bits(*entry));
        });
        return size;
    }

private:
    // Calls visit(own address, outside address) for every `Gap` entries. The lanes follow the order of
    // `outside` in memory, and the warps share out its lines.
    template <int Gap, class Source, class Visit>
    SHOAL_DEVICE void walk(int first, Matrix<T> outside, const WarpShare &share, Source source,
                           Visit visit) const {
        const bool runs_across = outside.row_step != 1;
        if (runs_across)
            outside = outside.transposed();
        const int along = runs_across ? ld : 1, between = runs_across ? 1 : ld;
        const WarpShare::Run lines = share.run_of(outside.columns);
        SHOAL_NO_UNROLL
        for (int i = lane_index() * Gap; i < outside.rows; i += warp_size * Gap) {
            LineWalk<Memory::global, T> line(outside.address(i, lines.first), outside.column_step);
            T *own = at(source(i) * along + lines.first * between, first);
            in_batches<4>(lines.count, [&](auto batch) {
                SHOAL_UNROLL
                for (int j = 0; j < batch.value; j++, own += between)
                    visit(own, line.next());
            });
        }
    }
};

} // namespace shoal
