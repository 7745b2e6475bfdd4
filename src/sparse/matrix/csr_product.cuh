// The product of a CSR matrix and one vector.
#pragma once

#include "cuda/launch.cuh"
#include "sparse/matrix/chunks.cuh"
#include "sparse/results.h"

namespace shoal {

// For rows that are all much alike, a group of lanes takes a row, and each lane has Terms entries in flight.
template <class T, class Tuning>
struct CsrByRows : GroupKernel<Tuning::lanes, Tuning::warps, Tuning::resident_warps> {
    using Problem = sparse_product;
    static constexpr int Lanes = Tuning::lanes, Terms = Tuning::terms;

    // The sum over every Lanes-th of `length` entries.
    static SHOAL_DEVICE T partial_sum(const int *columns, const T *values, int length, const T *x) {
        constexpr int stride = Lanes * Terms;
        T sum = 0;
        SHOAL_NO_UNROLL
        for (; length > 0; length -= stride, columns += stride, values += stride) {
            int column[Terms];
            T value[Terms];
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++)
                column[t] = t * Lanes < length ? load_input(columns + int64_t{t} * Lanes) : 0;
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++)
                value[t] = t * Lanes < length ? load_input(values + int64_t{t} * Lanes) : T(0);
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++)
                sum = multiply_add(value[t], t * Lanes < length ? load_input(x + column[t]) : T(0), sum);
        }
        return sum;
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const sparse_view &matrix = problem.matrix;
        const product_vectors &vectors = problem.vectors;
        const T *values = static_cast<const T *>(matrix.values),
                *x = static_cast<const T *>(vectors.x) - matrix.base;
        const bool halted = is_halted(vectors);
        const auto group = CsrByRows::group_of(cta, all_blocks(matrix.rows));
        const int64_t first = start_of(&matrix, group.block),
                      all = start_of(&matrix, group.block + 1) - first;
        const int64_t twin = first - matrix.twin_distance[group.block] * all;
        const bool works = group.may_store && !halted, stores = works && group.lane == 0;
        const T sum =
            sum_over_lanes<Lanes>(partial_sum(matrix.column + twin + group.lane, values + first + group.lane,
                                              works ? static_cast<int>(all) - group.lane : 0, x));
        if (stores)
            put_result(&vectors, group.block, 0, sum);
        if (vectors.dots && !group.warp_is_idle)
            put_dot(vectors, cta * Tuning::warps + warp_index(),
                    stores ? dot_term(vectors, group.block, sum) : 0);
    }
};

// For any pattern. A warp multiplies a chunk's entries, leaves the products in shared memory, and shares out
// the rows to add them up. Meanwhile its next chunk is on its way. A CTA stays on one run of chunks, whose x
// its cache keeps.
template <class T, class Tuning>
struct CsrByChunks : GroupKernel<warp_size, Tuning::warps, Tuning::resident_warps> {
    struct Problem : chunk_product<T> {
        int turns; // the chunks for each warp
    };

    // A lane adds no more of one row than this. A longer row waits for the whole warp.
    static constexpr int most_for_a_lane = 16;

    // The gaps spread rows of even lengths over the banks.
    static SHOAL_HOST_DEVICE constexpr int spread(int k) { return k + (k >> 4); }

    struct Stage {
        T products[CHUNK_ENTRIES + CHUNK_ENTRIES / 16];
        uint16_t starts[CHUNK_ROWS + 1];
    };

    static constexpr size_t shared_bytes = sizeof(Stage) * Tuning::warps;

    // Over each aligned run of `lanes` lanes.
    static SHOAL_DEVICE T add_up(const T *products, int first, int end, int lanes) {
        T sum = 0;
        SHOAL_NO_UNROLL
        for (int k = first + (lane_index() & (lanes - 1)); k < end; k += 4 * lanes) {
            T terms[4];
            SHOAL_UNROLL
            for (int t = 0; t < 4; t++)
                terms[t] = k + t * lanes < end ? products[spread(k + t * lanes)] : T(0);
            sum = sum + ((terms[0] + terms[1]) + (terms[2] + terms[3]));
        }
        SHOAL_NO_UNROLL
        for (int distance = 1; distance < lanes; distance *= 2)
            sum = sum + shuffle_xor(sum, distance);
        return sum;
    }

    // Returns the lane's terms of the dot product.
    static SHOAL_DEVICE double put_rows(const Problem &problem, const Chunk &chunk, const Stage &stage) {
        const int shift = (chunk.rows <= 16) + (chunk.rows <= 8) + (chunk.rows <= 4) + (chunk.rows <= 2) +
                          (chunk.rows <= 1);
        const int lanes = 1 << shift;
        const bool leads = (lane_index() & (lanes - 1)) == 0;
        double dot = 0;
        SHOAL_NO_UNROLL
        for (int done = 0; done < chunk.rows; done += warp_size) {
            const int row = done + (lane_index() >> shift);
            const Chunk::Span span = Chunk::span_of(stage.starts, row);
            const bool is_long = span.end - span.first > most_for_a_lane * lanes + most_for_a_lane / 2;
            T sum = add_up(stage.products, span.first, is_long ? 0 : span.end, lanes);
            for (unsigned waiting = warp_ballot(is_long && leads); waiting; waiting &= waiting - 1) {
                const int owner = lowest_of(waiting);
                const T total =
                    add_up(stage.products, shuffle(span.first, owner), shuffle(span.end, owner), warp_size);
                sum = lane_index() == owner ? total : sum;
            }
            if (leads && row < chunk.rows && (span.end > span.first || !only_adds(&problem.vectors))) {
                chunk.put(problem, row, 0, sum);
                dot += problem.vectors.dots ? dot_term(problem.vectors, chunk.first_row + row, sum) : 0;
            }
        }
        return dot;
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const sparse_view &matrix = problem.matrix;
        const T *x = static_cast<const T *>(problem.vectors.x) - matrix.base;
        Stage &stage = shared_memory<Stage>()[warp_index()];
        int index = static_cast<int>(cta) * problem.turns * Tuning::warps + warp_index();
        const int end = smaller(index + problem.turns * Tuning::warps, matrix.chunk_count);
        Chunk chunk(matrix, index);
        if (is_halted(problem.vectors))
            return;
        int column[Chunk::Terms], starts[Chunk::Starts];
        T value[Chunk::Terms];
        chunk.load_indices(matrix.column, column);
        chunk.load_starts(matrix, starts);
        chunk.load_values(problem, value);
        SHOAL_NO_UNROLL
        for (; index < end; index += Tuning::warps) {
            const Chunk next(matrix,
                             index + Tuning::warps < end ? index + Tuning::warps : matrix.chunk_count);
            T factor[Chunk::Terms];
            SHOAL_UNROLL
            for (int t = 0; t < Chunk::Terms; t++)
                factor[t] = column[t] >= 0 ? load_input(x + column[t]) : T(0);
            next.load_indices(matrix.column, column);
            chunk.share_starts(matrix, starts, stage.starts);
            SHOAL_UNROLL
            for (int t = 0; t < Chunk::Terms; t++)
                stage.products[spread(lane_index()) + spread(t * warp_size)] = value[t] * factor[t];
            next.load_starts(matrix, starts);
            next.load_values(problem, value);
            sync_warp();
            const double dot = put_rows(problem, chunk, stage);
            if (problem.vectors.dots)
                put_dot(problem.vectors, index, dot);
            sync_warp();
            chunk = next;
        }
    }
};

} // namespace shoal
