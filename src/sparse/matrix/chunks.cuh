// What the products that take CSR in chunks have in common.
#pragma once

#include "cuda/launch.cuh"
#include "sparse/matrix/products.h"
#include "sparse/results.h"

namespace shoal {

template <class T> struct chunk_product : sparse_product {
    T *piece_sums; // those of each vector in turn
};

// A warp loads a chunk's arrays in the order of memory, whatever their rows. One past the last is empty.
struct Chunk {
    static constexpr int Terms = CHUNK_ENTRIES / warp_size, Starts = (CHUNK_ROWS + 1) / warp_size;

    int64_t first_entry;
    int length, first_row, rows, piece;

    // A row's entries, counted from the chunk's first.
    struct Span {
        int first, end;
    };

    SHOAL_DEVICE Chunk(const sparse_view &matrix, int64_t index) {
        const row_chunk own = matrix.chunks[smaller<int64_t>(index, matrix.chunk_count)],
                        next = matrix.chunks[smaller<int64_t>(index + 1, matrix.chunk_count)];
        first_entry = own.entry, length = static_cast<int>(next.entry - own.entry);
        first_row = own.row, rows = own.piece == NOT_A_PIECE ? next.row - own.row : 1, piece = own.piece;
    }

    // Past the end they are negative.
    SHOAL_DEVICE void load_indices(const int *array, int (&indices)[Terms]) const {
        const int *own = settled(array + first_entry + lane_index());
        SHOAL_UNROLL
        for (int t = 0; t < Terms; t++)
            indices[t] = t * warp_size < length - lane_index() ? load_once(own + int64_t{t} * warp_size) : -1;
    }

    template <class T>
    SHOAL_DEVICE void load_values(const sparse_product &product, T (&values)[Terms]) const {
        const T *all = static_cast<const T *>(product.matrix.values);
        if (!product.matrix.origin) {
            const T *own = settled(all + first_entry + lane_index());
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++)
                values[t] =
                    t * warp_size < length - lane_index() ? load_once(own + int64_t{t} * warp_size) : T(0);
            return;
        }
        int origin[Terms];
        load_indices(product.matrix.origin, origin);
        SHOAL_UNROLL
        for (int t = 0; t < Terms; t++)
            values[t] = conjugate_if(product.conjugates, origin[t] >= 0 ? load_input(all + origin[t]) : T(0));
    }

    // The low words of the starts suffice, and come first in a wide one.
    SHOAL_DEVICE void load_starts(const sparse_view &matrix, int (&starts)[Starts]) const {
        const int words = matrix.has_wide_starts ? 2 : 1;
        const int *own =
            static_cast<const int *>(matrix.row_start) + (int64_t{first_row} + lane_index()) * words;
        SHOAL_UNROLL
        for (int t = 0; t < Starts; t++)
            starts[t] =
                t * warp_size < rows - lane_index() ? load_once(own + int64_t{t} * warp_size * words) : 0;
    }

    // Leaves the rows' starts, counted from the chunk's first entry, where span_of finds them.
    SHOAL_DEVICE void share_starts(const sparse_view &matrix, const int (&starts)[Starts],
                                   uint16_t *shared) const {
        const unsigned first = static_cast<unsigned>(first_entry + matrix.base);
        SHOAL_UNROLL
        for (int t = 0; t < Starts; t++) {
            const int row = lane_index() + t * warp_size;
            shared[row] = static_cast<uint16_t>(row >= rows ? length : row == 0 ? 0 : starts[t] - first);
        }
    }

    // Rows past the last are empty.
    static SHOAL_DEVICE Span span_of(const uint16_t *starts, int row) {
        return {starts[smaller<int>(row, CHUNK_ROWS)], starts[smaller<int>(row + 1, CHUNK_ROWS)]};
    }

    template <class T>
    SHOAL_DEVICE void put(const chunk_product<T> &product, int row, int vector, T sum) const {
        if (piece != NOT_A_PIECE)
            product.piece_sums[int64_t{vector} * product.matrix.piece_count + piece] = sum;
        else
            put_result(&product.vectors, first_row + row, vector, sum);
    }
};

// A warp for each cut row and each vector.
template <class T> struct JoinCutRows : GroupKernel<warp_size, 4> {
    using Problem = chunk_product<T>;
    static constexpr int Terms = 16;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t vector = 0;
        const Group group =
            group_of(cta, all_blocks(problem.matrix.cut_row_count), problem.vectors.count, vector);
        if (!group.may_store || is_halted(problem.vectors))
            return;
        const cut_row whole = problem.matrix.cut_rows[group.block];
        const T *sums =
            problem.piece_sums + vector * problem.matrix.piece_count + whole.first_piece + group.lane;
        T sum = 0;
        SHOAL_NO_UNROLL
        for (int rest = whole.pieces - group.lane; rest > 0;
             rest -= Terms * warp_size, sums += int64_t{Terms} * warp_size) {
            T of_round = 0;
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++)
                of_round = of_round + (t * warp_size < rest ? sums[int64_t{t} * warp_size] : T(0));
            sum = sum + of_round;
        }
        sum = group.sum(sum);
        if (group.lane == 0)
            put_result(&problem.vectors, whole.row, vector, sum);
    }
};

} // namespace shoal
