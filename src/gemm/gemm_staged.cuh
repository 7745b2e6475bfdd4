// Larger products on the FP64 tensor cores. Single precision is summed in double there and rounded once,
// which is faster than FP32 arithmetic on such cards, and more accurate.
//
// A CTA takes a tile of C, and each of its warps a part of that. Slices of A and B, `depth` terms each, pass
// through a ring of buffers in shared memory, so that several are on their way while one is multiplied. A
// slice keeps the orientation that it has in global memory, which lets any transpose move 16 bytes at a time.
#pragma once

#include "core/fragments.cuh"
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
        const int ld = by_columns ? ld_by_columns : ld_by_rows;
        const int64_t step = int64_t{at_once} * source_ld;
        const auto for_each_packet = [&](auto copy) {
            SHOAL_UNROLL
            for (int round = 0; round < rounds; round++)
                copy(&slice.entries[(line + round * at_once) * ld + place], from + round * step,
                     line + round * at_once);
        };
        if (is_aligned & (rows >= Rows) & (terms >= Depth)) {
            for_each_packet([](T *to, const T *source, int /*line*/) {
                copy_packet_async(to, source, sizeof(Packet<T>));
            });
        } else {
            const int lines = by_columns ? terms : rows;
            const int present = larger(smaller((by_columns ? rows : terms) - place, packet), 0);
            if (is_aligned)
                for_each_packet([&](T *to, const T *source, int own) {
                    copy_packet_async(to, source, own < lines ? present * static_cast<int>(sizeof(T)) : 0);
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

template <class T, class Tuning> struct GemmStaged {
    using Problem = gemm_problem;
    using Tiles = Tiling<Tuning::rows, Tuning::columns>;
    static constexpr int depth = Tuning::depth, stages = Tuning::stages, fours = Tuning::terms_at_once / 4;
    static constexpr int warps = Tuning::warps_down * Tuning::warps_across, threads = warps * warp_size;
    static constexpr int resident_ctas = Tuning::resident_ctas, units_per_cta = 1;
    static constexpr int down = Tuning::rows / Tuning::warps_down / 8,
                         across = Tuning::columns / Tuning::warps_across / 8;
    static_assert(down % 2 == 0 && depth % 8 == 0 && stages > 1);

    using Wide = std::conditional_t<is_complex<T>, Complex<double>, double>;
    using Sums = Wide[2 * across][down];

    struct Stage {
        StagedSlice<T, Tuning::rows, depth> a;
        StagedSlice<T, Tuning::columns, depth> b;
    };

    static constexpr size_t shared_bytes = stages * sizeof(Stage);

    static size_t shared_bytes_for(const Problem &problem) {
        return sizeof(Stage) * static_cast<size_t>(std::clamp<int64_t>(
                                   divide_rounding_up(int64_t{problem.k.bound}, depth), 1, stages));
    }

    // Roughly the time for one block's slice: what is multiplied, and what is fetched for it.
    static double cost(const Problem &problem) {
        return static_cast<double>(Tiles::per_block(problem)) *
               (Tuning::rows * Tuning::columns + 16 * (Tuning::rows + Tuning::columns));
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t tile = 0;
        Product<T> product(problem, block_in(problem.batch, divide(cta, Tiles::per_block(problem), tile)));
        if (!Tiles::narrow(problem, tile, product))
            return;
        const int first_row = warp_index() % Tuning::warps_down * down * 8,
                  first_column = warp_index() / Tuning::warps_down * across * 8;
        const int g = lane_index() / 4, t = lane_index() % 4;
        Sums sums = {};
        constexpr Orientation by_columns = Orientation::by_columns, by_rows = Orientation::by_rows;
        if constexpr (!Tuning::knows_orientations)
            accumulate<Orientation::either, Orientation::either>(product, first_row, first_column, sums);
        else if (problem.transa == SHOAL_NO_TRANS && problem.transb == SHOAL_NO_TRANS)
            accumulate<by_columns, by_rows>(product, first_row, first_column, sums);
        else if (problem.transa == SHOAL_NO_TRANS)
            accumulate<by_columns, by_columns>(product, first_row, first_column, sums);
        else if (problem.transb == SHOAL_NO_TRANS)
            accumulate<by_rows, by_rows>(product, first_row, first_column, sums);
        else
            accumulate<by_rows, by_columns>(product, first_row, first_column, sums);
        T rounded[2 * across][down];
        SHOAL_UNROLL
        for (int j = 0; j < 2 * across; j++) {
            SHOAL_UNROLL
            for (int i = 0; i < down; i++)
                rounded[j][i] = converted<T>(sums[j][i]);
        }
        product.store(
            product.c, rounded, first_row + g, first_column + 2 * t, [](int i) { return 8 * i; },
            [](int j) { return j / 2 * 8 + j % 2; });
    }

private:
    template <class To, class From> static SHOAL_DEVICE To converted(From value) {
        if constexpr (is_complex<T>)
            return {static_cast<Real<To>>(value.re), static_cast<Real<To>>(value.im)};
        else
            return static_cast<To>(value);
    }

    template <Orientation Left, Orientation Right>
    static SHOAL_DEVICE void accumulate(const Product<T> &product, int first_row, int first_column,
                                        Sums &sums) {
        Stage *const ring = shared_memory<Stage>();
        SliceFetcher<T, Tuning::rows, depth, threads, Left> left(product.a);
        SliceFetcher<T, Tuning::columns, depth, threads, Right> right(product.b.transposed());
        const int g = lane_index() / 4, t = lane_index() % 4;
        const bool has_entries = product.c.contains(first_row, first_column);
        int filled = 0;
        SHOAL_NO_UNROLL
        for (int terms = product.a.columns, turn = 0; terms > (1 - stages) * depth; terms -= depth, turn++) {
            const bool is_primed = turn >= stages - 1;
            if (is_primed) {
                wait_for_copy_groups<stages - 2>();
                sync_cta();
            }
            if (terms > 0) {
                left.start_next(ring[filled].a, terms);
                right.start_next(ring[filled].b, terms);
            }
            close_copy_group();
            filled = filled + 1 < stages ? filled + 1 : 0;
            if (is_primed && has_entries)
                multiply(product, left.view(ring[filled].a, first_row + g, t),
                         right.view(ring[filled].b, first_column + g, t), sums);
        }
    }

    static SHOAL_DEVICE void multiply(const Product<T> &product, const Matrix<const T> &left,
                                      const Matrix<const T> &right, Sums &sums) {
        const auto entry = [](const Matrix<const T> &slice, int row, int term, bool conjugated) {
            const T &value = slice.data[row * slice.row_step + term * slice.column_step];
            struct alignas(sizeof(T)) Word {
                T entry;
            };
            return converted<Wide>(
                conjugate_if(conjugated, Word(reinterpret_cast<const Word &>(value)).entry));
        };
        SHOAL_UNROLL
        for (int term = 0; term < depth; term += 4 * fours) {
            Wide a[down / 2][2 * fours];
            SHOAL_UNROLL
            for (int i = 0; i < down; i++) {
                SHOAL_UNROLL
                for (int f = 0; f < fours; f++)
                    a[i / 2][i % 2 + 2 * f] = entry(left, 8 * i, term + 4 * f, product.conjugates_a);
            }
            SHOAL_UNROLL
            for (int j = 0; j < across; j++) {
                Wide b[fours];
                SHOAL_UNROLL
                for (int f = 0; f < fours; f++)
                    b[f] = entry(right, 8 * j, term + 4 * f, product.conjugates_b);
                auto &even = sums[2 * j], &odd = sums[2 * j + 1];
                SHOAL_UNROLL
                for (int i = 0; i < down; i += 2) {
                    if constexpr (fours == 2)
                        mma_16x8x8(even[i], odd[i], even[i + 1], odd[i + 1], a[i / 2], b);
                    else
                        mma_16x8x4(even[i], odd[i], even[i + 1], odd[i + 1], a[i / 2][0], a[i / 2][1], b[0]);
                }
            }
        }
    }
};

} // namespace shoal
