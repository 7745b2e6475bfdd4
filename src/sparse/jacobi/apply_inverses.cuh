// Applying a block-Jacobi preconditioner.
//
// A lane makes one entry of y, and lanes run on from one block into the next, so none idles at any mix of
// sizes. Neighbours read down a column of the inverse together. With a transpose of larger blocks, four lanes
// read down each of their four columns in turn, so that they still use whole sectors. Several vectors share
// each load.
#pragma once

#include "cuda/launch.cuh"
#include "sparse/jacobi/formats.h"
#include "sparse/jacobi/jacobi.h"
#include "sparse/results.h"

namespace shoal {

// One row's view of its block. A row that does not exist has size 0.
struct RowOfInverse {
    const char *inverse;
    int position, size;
    storage_format format;

    // All lanes of a warp, on the rows of one slice.
    template <class T>
    static SHOAL_DEVICE RowOfInverse find(const inverse_layout &layout, int64_t wanted_row) {
        const bool exists = wanted_row < layout.n;
        const int row = exists ? static_cast<int>(wanted_row) : layout.n - 1;
        if (!layout.tags) {
            const int position = static_cast<int>(static_cast<unsigned>(row) %
                                                  static_cast<unsigned>(layout.largest)),
                      first = row - position;
            return {static_cast<const char *>(layout.storage) + int64_t{first} * layout.largest * sizeof(T),
                    position, exists ? smaller(layout.largest, layout.n - first) : 0, STORED_IN_FULL};
        }
        const char *next_block = layout.slices[row / SLICE_ROWS].address;
        const row_tag tag = tag_of(&layout, row);
        const int bytes = stored_bytes(&layout, tag.size, tag.format);
        int started = tag.position == 0 ? bytes : 0;
        SHOAL_UNROLL
        for (int distance = 1; distance < warp_size; distance *= 2) {
            const int earlier = shuffle(started, lane_index() - distance);
            started += lane_index() >= distance ? earlier : 0;
        }
        return {in_global_memory(next_block + (started - bytes)), tag.position, exists ? tag.size : 0,
                tag.format};
    }

    SHOAL_DEVICE RowOfInverse from_lane(int lane, int width) const {
        const int packed = shuffle(position | size << 10 | static_cast<int>(format) << 20, lane, width);
        return {in_global_memory(bits_as<const char *>(shuffle(bits_as<int64_t>(inverse), lane, width))),
                packed & 1023, packed >> 10 & 1023, static_cast<storage_format>(packed >> 20)};
    }
};

template <class T, class Tuning, bool Transposed>
struct ApplyInverses : GroupKernel<1, Tuning::warps, Tuning::resident_warps> {
    using Problem = inverse_product;
    static constexpr int Terms = Tuning::terms, Vectors = Tuning::vectors, Lanes = Tuning::lanes;
    static_assert(SLICE_ROWS == warp_size);

    // Adds Terms of a row's terms, every Lanes-th from j on. `x` is at the block's first row.
    template <storage_format Format>
    static SHOAL_DEVICE void add_terms(const RowOfInverse &row, int j, const Problem &problem, const T *x,
                                       int vectors, T (&sums)[Vectors]) {
        T entry[Terms];
        SHOAL_UNROLL
        for (int t = 0; t < Terms; t++) {
            const int own = j + t * Lanes,
                      index = Transposed ? own + row.position * row.size : row.position + own * row.size;
            entry[t] = own < row.size ? load_entry(row.inverse, index, Format) : T(0);
        }
        SHOAL_UNROLL
        for (int v = 0; v < Vectors; v++, x += problem.vectors.ldx) {
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++) {
                const int own = j + t * Lanes;
                const T factor = own < row.size && (v == 0 || v < vectors) ? load_input(x + own) : T(0);
                sums[v] = multiply_add(
                    conjugate_if(Transposed && problem.vectors.trans == SHOAL_CONJ_TRANS, entry[t]), factor,
                    sums[v]);
            }
        }
    }

    template <storage_format Format>
    static SHOAL_DEVICE void add_rows(const RowOfInverse (&rows)[Lanes], const Problem &problem, const T *x,
                                      int vectors, T (&sums)[Lanes][Vectors]) {
        RowOfInverse alike[Lanes];
        int longest = 0;
        SHOAL_UNROLL
        for (int i = 0; i < Lanes; i++) {
            alike[i] = rows[i];
            alike[i].size = rows[i].format == Format ? rows[i].size : 0;
            longest = larger(longest, alike[i].size);
        }
        SHOAL_NO_UNROLL
        for (int j = lane_index() % Lanes; j < longest; j += Lanes * Terms) {
            SHOAL_UNROLL
            for (int i = 0; i < Lanes; i++)
                add_terms<Format>(alike[i], j, problem, x + i - alike[i].position, vectors, sums[i]);
        }
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const product_vectors &vectors = problem.vectors;
        const int64_t row = cta * ApplyInverses::threads + thread_index();
        const bool halted = is_halted(vectors);
        RowOfInverse own = RowOfInverse::find<T>(problem.layout, row), rows[Lanes];
        own.size = halted ? 0 : own.size;
        SHOAL_UNROLL
        for (int i = 0; i < Lanes; i++)
            rows[i] = Lanes == 1 ? own : own.from_lane(i, Lanes);
        const T *x = static_cast<const T *>(vectors.x) + row - lane_index() % Lanes;
        T *y = static_cast<T *>(vectors.y) + row;
        SHOAL_NO_UNROLL
        for (int rest = Vectors == 1 ? 1 : vectors.count; rest > 0;
             rest -= Vectors, x += int64_t{Vectors} * vectors.ldx) {
            T sums[Lanes][Vectors] = {};
            add_rows<STORED_IN_FULL>(rows, problem, x, rest, sums);
            if (problem.layout.tags) {
                add_rows<STORED_AS_BFLOAT16>(rows, problem, x, rest, sums);
                if constexpr (!is_single<T>)
                    add_rows<STORED_AS_FLOAT>(rows, problem, x, rest, sums);
            }
            SHOAL_UNROLL
            for (int v = 0; v < Vectors; v++, y += vectors.ldy) {
                T of_rows[Lanes];
                SHOAL_UNROLL
                for (int i = 0; i < Lanes; i++)
                    of_rows[i] = sums[i][v];
                const T sum = sum_each_over_lanes<Lanes>(of_rows);
                if (own.size > 0 && v < rest)
                    *y = sum;
                if (!Transposed && Vectors == 1 && vectors.dots && row - lane_index() < problem.layout.n)
                    put_dot(vectors, row / warp_size, own.size > 0 ? dot_term(vectors, row, sum) : 0);
            }
        }
    }
};

} // namespace shoal
