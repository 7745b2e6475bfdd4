// The product of a CSR matrix and several vectors.
//
// A warp keeps a chunk in shared memory, and takes a few of its rows in each round. The lanes that share a
// row each read their own packets of interleaved X. Short runs of stores are slow, so the sums of a few
// rounds wait in a tile.
#pragma once

#include "sparse/matrix/chunks.cuh"
#include "sparse/matrix/interleaving.cuh"

namespace shoal {

template <class T, class Tuning>
struct CsrWithVectors : GroupKernel<warp_size, Tuning::warps, Tuning::resident_warps> {
    static constexpr int Vectors = Tuning::vectors, Terms = Tuning::terms, Run = Packet<T>::size;

    struct Problem : chunk_product<T> {
        const T *x;    // with Vectors for each lane of a row
        int lane_bits; // 2^lane_bits lanes share a row

        SHOAL_HOST_DEVICE int width() const { return Vectors << lane_bits; }
        SHOAL_HOST_DEVICE int tile_rows() const { return larger(Tuning::rows, warp_size >> lane_bits); }
        SHOAL_HOST_DEVICE int tile_size() const { return tile_rows() * (width() + 1); }
        size_t bytes() const { return shared_bytes + sizeof(T) * tile_size() * Tuning::warps; }
    };

    struct Stage {
        T value[CHUNK_ENTRIES];
        int column[CHUNK_ENTRIES];
        uint16_t starts[CHUNK_ROWS + 1];
    };

    static constexpr size_t shared_bytes = sizeof(Stage) * Tuning::warps;

    static SHOAL_DEVICE void fill(const Problem &problem, const Chunk &chunk, Stage &stage) {
        int column[Chunk::Terms], starts[Chunk::Starts];
        T value[Chunk::Terms];
        chunk.load_indices(problem.matrix.column, column);
        chunk.load_starts(problem.matrix, starts);
        chunk.load_values(problem, value);
        chunk.share_starts(problem.matrix, starts, stage.starts);
        SHOAL_UNROLL
        for (int t = 0; t < Chunk::Terms; t++) {
            stage.value[lane_index() + t * warp_size] = value[t];
            stage.column[lane_index() + t * warp_size] = column[t] - problem.matrix.base;
        }
        sync_warp();
    }

    static SHOAL_DEVICE int vector_of(const Problem &problem, int v) {
        return ((v / Run << problem.lane_bits) + (lane_index() & ((1 << problem.lane_bits) - 1))) * Run +
               v % Run;
    }

    static SHOAL_DEVICE void add_entries(const Problem &problem, const Stage &stage, int first, int end,
                                         int step, T (&sums)[Vectors]) {
        const Packet<T> *x = reinterpret_cast<const Packet<T> *>(problem.x + vector_of(problem, 0));
        const int lanes = 1 << problem.lane_bits, width = Vectors / Run * lanes;
        SHOAL_NO_UNROLL
        for (; first < end; first += Terms * step) {
            Packet<T> factors[Terms][Vectors / Run];
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++) {
                const Packet<T> *row = x + int64_t{stage.column[smaller(first + t * step, end - 1)]} * width;
                SHOAL_UNROLL
                for (int v = 0; v < Vectors / Run; v++)
                    factors[t][v] = *in_global_memory(row + int64_t{v} * lanes);
            }
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++) {
                const T value = stage.value[smaller(first + t * step, end - 1)];
                SHOAL_UNROLL
                for (int v = 0; v < Vectors; v++)
                    sums[v] = first + t * step < end
                                  ? multiply_add(value, factors[t][v / Run].entries[v % Run], sums[v])
                                  : sums[v];
            }
        }
    }

    // One round's rows. Those that would keep the others waiting are taken afterwards, each by the whole
    // warp.
    static SHOAL_DEVICE void add_rows(const Problem &problem, const Stage &stage, Chunk::Span span,
                                      T (&sums)[Vectors]) {
        const int bits = problem.lane_bits, slots = warp_size >> bits, slot = lane_index() >> bits;
        const int length = span.end - span.first,
                  all = shuffle(span.end, warp_size - 1) - shuffle(span.first, 0);
        const bool is_long = (length - 2 * Terms) * slots > 2 * all - length;
        add_entries(problem, stage, span.first, is_long ? 0 : span.end, 1, sums);
        SHOAL_NO_UNROLL
        for (unsigned waiting = warp_ballot(is_long && lane_index() == slot << bits); waiting;
             waiting &= waiting - 1) {
            const int owner = lowest_of(waiting);
            T parts[Vectors] = {};
            add_entries(problem, stage, shuffle(span.first, owner) + slot, shuffle(span.end, owner), slots,
                        parts);
            SHOAL_NO_UNROLL
            for (int distance = 1 << bits; distance < warp_size; distance *= 2) {
                SHOAL_UNROLL
                for (int v = 0; v < Vectors; v++)
                    parts[v] = parts[v] + shuffle_xor(parts[v], distance);
            }
            SHOAL_UNROLL
            for (int v = 0; v < Vectors; v++)
                sums[v] = slot == owner >> bits ? parts[v] : sums[v];
        }
    }

    static SHOAL_DEVICE void put_tile(const Problem &problem, const Chunk &chunk, const T *tile,
                                      int first_row) {
        const int rows = smaller(chunk.rows - first_row, problem.tile_rows());
        const int bits = (rows > 1) + (rows > 2) + (rows > 4) + (rows > 8) + (rows > 16),
                  row = lane_index() & ((1 << bits) - 1);
        sync_warp();
        SHOAL_UNROLL_TWICE
        for (int vector = lane_index() >> bits; vector < problem.vectors.count && row < rows;
             vector += warp_size >> bits)
            chunk.put(problem, first_row + row, vector, tile[row * (problem.width() + 1) + vector]);
        sync_warp();
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const Chunk chunk(problem.matrix, cta * Tuning::warps + warp_index());
        if (chunk.rows == 0)
            return;
        Stage &stage = shared_memory<Stage>()[warp_index()];
        T *tile = reinterpret_cast<T *>(shared_memory<Stage>() + Tuning::warps) +
                  warp_index() * problem.tile_size();
        fill(problem, chunk, stage);
        const int slot = lane_index() >> problem.lane_bits;
        SHOAL_NO_UNROLL
        for (int first = 0; first < chunk.rows; first += problem.tile_rows()) {
            SHOAL_NO_UNROLL
            for (int done = 0; done < smaller(chunk.rows - first, problem.tile_rows());
                 done += warp_size >> problem.lane_bits) {
                T sums[Vectors] = {};
                add_rows(problem, stage, Chunk::span_of(stage.starts, first + done + slot), sums);
                SHOAL_UNROLL
                for (int v = 0; v < Vectors; v++)
                    tile[(done + slot) * (problem.width() + 1) + vector_of(problem, v)] = sums[v];
            }
            put_tile(problem, chunk, tile, first);
        }
    }
};

} // namespace shoal
