// The way of A and B into shared memory, in slices of a few terms. A slice keeps the orientation that it has
// in global memory, which lets any transpose move 16 bytes at a time.
#pragma once

#include "gemm/product.cuh"

namespace shoal {

template <class T, int Rows, int Depth> struct alignas(16) StagedSlice {
    // Fragments are read without bank conflicts at these leading dimensions.
    static constexpr int ld_by_columns = Rows + 32 / sizeof(T), ld_by_rows = Depth + 4;
    T entries[std::max(Depth * ld_by_columns, Rows *ld_by_rows)];
};

// Which way an operand is contiguous. Knowing that when compiling makes every offset in shared memory a
// constant, at the price of a copy of the loop for each pair.
enum class Orientation { either, by_columns, by_rows };

// A thread's part in moving op(A), or the transpose of op(B), to shared memory in slices of Rows x Depth. A
// slice is a few lines, which are contiguous on both sides, and a thread moves one packet of several lines.
template <class T, int Rows, int Depth, int Threads, Orientation Known> class SliceFetcher {
public:
    using Slice = StagedSlice<T, Rows, Depth>;
    static constexpr int ld_by_columns = Slice::ld_by_columns, ld_by_rows = Slice::ld_by_rows;

    // NOLINTBEGIN(bugprone-branch-clone): both ways are alike in a square slice
    SHOAL_DEVICE explicit SliceFetcher(const Matrix<const T> &source)
        : by_columns(Known == Orientation::either ? source.row_step == 1 : Known == Orientation::by_columns),
          rows(source.rows), source_ld(by_columns ? source.column_step : source.row_step),
          is_aligned(reinterpret_cast<uintptr_t>(source.data) % sizeof(Packet<T>) == 0 &&
                     source_ld % packet == 0),
          place((by_columns ? thread_index() % (Rows / packet) : thread_index() % (Depth / packet)) * packet),
          line(by_columns ? thread_index() / (Rows / packet) : thread_index() / (Depth / packet)),
          from(source.data + int64_t{line} * source_ld + place) {}

    // The slice from (row, term) on.
    SHOAL_DEVICE Matrix<const T> view(const Slice &slice, int row, int term) const {
        const int row_step = by_columns ? 1 : ld_by_rows, term_step = by_columns ? ld_by_columns : 1;
        return {slice.entries + row * row_step + term * term_step, Rows, Depth, row_step, term_step};
    }

    // Starts on the next slice, where `terms` are left. What the operand lacks becomes zeros.
    SHOAL_DEVICE void start_next(Slice &slice, int terms) {
        const int at_once = by_columns ? Threads / (Rows / packet) : Threads / (Depth / packet);
        // NOLINTEND(bugprone-branch-clone)
        const int ld = by_columns ? ld_by_columns : ld_by_rows;
        const int64_t step = int64_t{at_once} * source_ld;
        const auto for_each_packet = [&](auto copy) {
            SHOAL_UNROLL
            for (int round = 0; round < rounds; round++)
                copy(&slice.entries[(line + round * at_once) * ld + place], from + round * step,
                     line + round * at_once);
        };
        if (is_aligned & (rows >= Rows) & (terms >= Depth)) {
            for_each_packet(
                [](T *to, const T *source, int /*line*/) { copy_packet_async(to, source, true); });
        } else {
            const int lines = by_columns ? terms : rows;
            const int length = by_columns ? rows : terms;
            const int present = larger(smaller(length - place, packet), 0);
            // Lines that end within a packet go by entries, so that no copy spans the end of an allocation.
            if (is_aligned & (length % packet == 0))
                for_each_packet([&](T *to, const T *source, int own) {
                    copy_packet_async(to, source, (own < lines) & (present > 0));
                });
            else
                for_each_packet([&](T *to, const T *source, int own) {
                    SHOAL_UNROLL
                    for (int i = 0; i < packet; i++)
                        copy_or_zero_async(to + i, source + i, (own < lines) & (i < present));
                });
        }
        from = settled(from + int64_t{Depth} * (by_columns ? source_ld : 1));
    }

private:
    static constexpr int packet = Packet<T>::size, rounds = Rows * Depth / packet / Threads;
    static_assert(Threads % (Rows / packet) == 0 && Threads % (Depth / packet) == 0 &&
                  rounds * Threads * packet == Rows * Depth);

    bool by_columns;
    int rows, source_ld;
    bool is_aligned;
    int place, line;
    const T *from;
};

// Calls use(left, right) with the orientations of A's and B's slices as constants.
template <bool Known, class Use> SHOAL_DEVICE void with_orientations(const gemm_problem &problem, Use use) {
    using ByColumns = std::integral_constant<Orientation, Orientation::by_columns>;
    using ByRows = std::integral_constant<Orientation, Orientation::by_rows>;
    using Either = std::integral_constant<Orientation, Orientation::either>;
    if constexpr (!Known)
        use(Either{}, Either{});
    else if (problem.transa == SHOAL_NO_TRANS && problem.transb == SHOAL_NO_TRANS)
        use(ByColumns{}, ByRows{});
    else if (problem.transa == SHOAL_NO_TRANS)
        use(ByColumns{}, ByColumns{});
    else if (problem.transb == SHOAL_NO_TRANS)
        use(ByRows{}, ByRows{});
    else
        use(ByRows{}, ByColumns{});
}

} // namespace shoal
