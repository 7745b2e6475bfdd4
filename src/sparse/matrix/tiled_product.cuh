// The product of tiles and any number of vectors. A warp takes a band. With g = lane / 4 and t = lane % 4, a
// lane reads columns 2t and 2t + 1 of each tile, in rows g and g + 8.
//
// A sum that is not finite is taken again, slowly, in the matrix's own precision and without the padding. So
// neither a short range nor a NaN under a zero changes a result.
#pragma once

#include "sparse/matrix/interleaving.cuh"
#include "sparse/matrix/products.h"
#include "sparse/matrix/tile_values.h"
#include "sparse/matrix/vector_tiles.cuh"
#include "sparse/results.h"

namespace shoal {

// Elements that one or two instructions load.
template <class Element, int Count> struct alignas(smaller<size_t>(sizeof(Element) * Count, 16)) Together {
    Element at[Count];
};

// With the step in bytes this is one instruction, and with one in elements three.
template <class Element>
SHOAL_DEVICE const Element *after_steps(const Element *start, int steps, int step_bytes) {
    return reinterpret_cast<const Element *>(reinterpret_cast<const char *>(start) +
                                             int64_t{steps} * step_bytes);
}

// A lane's share of a band, whose reals are stored in Bytes each. Rows past the band's height repeat its
// last, and tiles past its end do too, but count as zero.
template <class T, int Bytes> class BandShare {
    using Word = std::conditional_t<Bytes == 2, uint32_t, std::conditional_t<Bytes == 4, float, double>>;
    using Words = Together<Word, (is_complex<T> ? 2 : 1) * (Bytes == 2 ? 1 : 2)>;

public:
    using Columns = Together<int, 2>;

    struct Tile {
        Words rows[2];
        short_decoder decoder;

        template <class R> SHOAL_DEVICE R real_at(int i, int index) const {
            if constexpr (Bytes == 2)
                return decoded(decoder, index % 2 ? rows[i].at[index / 2] : rows[i].at[index / 2] << 16);
            else
                return decoder.factor != 0 ? static_cast<R>(rows[i].at[index]) : 0;
        }

        template <class S> SHOAL_DEVICE S entry(int i, int k) const {
            if constexpr (is_complex<T>)
                return {real_at<Real<S>>(i, 2 * k), real_at<Real<S>>(i, 2 * k + 1)};
            else
                return real_at<S>(i, k);
        }
    };

    int tiles;

    SHOAL_DEVICE BandShare(const tiled_view &matrix, int band)
        : decoder(decoder_for(matrix.storage == SHOAL_STORE_HALF)), step(matrix.height * TILE_WIDTH / 2) {
        const int first = matrix.band_start[smaller(band, matrix.bands)], t = lane_index() % 4;
        tiles = matrix.band_start[smaller(band + 1, matrix.bands)] - first;
        columns = settled(static_cast<const Columns *>(static_cast<const void *>(matrix.column)) +
                          (first * (TILE_WIDTH / 2) + t));
        SHOAL_UNROLL
        for (int i = 0; i < 2; i++)
            rows[i] = settled(
                static_cast<const Words *>(matrix.values) +
                slot_in_tile(&matrix, first, smaller(lane_index() / 4 + 8 * i, matrix.height - 1), 2 * t) /
                    2);
        start = static_cast<const Words *>(matrix.values) + int64_t{first} * step;
    }

    // Asks L2 for the values of up to `count` tiles, which are at most 4 KiB.
    SHOAL_DEVICE void prefetch_tiles(int first, int count) const {
        const int own = lane_index() * (128 / int{sizeof(Words)});
        if (own < smaller(count, tiles - first) * step)
            prefetch(start + (int64_t{first} * step + own));
    }

    // The band has a tile.
    SHOAL_DEVICE Columns columns_of(int tile) const {
        return columns[int64_t{smaller(tile, tiles - 1)} * (TILE_WIDTH / 2)];
    }

    SHOAL_DEVICE Tile values_of(int tile) const {
        const int own = smaller(tile, tiles - 1), step_bytes = step * int{sizeof(Words)};
        return {{*after_steps(rows[0], own, step_bytes), *after_steps(rows[1], own, step_bytes)},
                {decoder.shift, decoder.mask, tile < tiles ? decoder.factor : 0}};
    }

private:
    short_decoder decoder;
    int step;
    const Columns *columns;
    const Words *start, *rows[2];
};

template <class T> SHOAL_COLD T taken_again(const tiled_product &product, int place, int vector) {
    const T *x = static_cast<const T *>(product.vectors.x) + int64_t{vector} * product.vectors.ldx;
    return tile_row_product(&product.matrix, place / product.matrix.height, place % product.matrix.height, x);
}

// Where the sums of one place go.
template <class T> struct TileRow {
    int place, row;
    Real<T> scale;

    SHOAL_DEVICE TileRow(const tiled_view &matrix, int own)
        : place(own), row(matrix.row[own]), scale(scale_of_place(&matrix, own)) {}

    // Adding the zero of a band without tiles would only cost a scattered store.
    SHOAL_DEVICE void put(const tiled_product &product, int vector, T sum) const {
        if (row != PADDING && (sum * scale != T(0) || !only_adds(&product.vectors)))
            put_result(&product.vectors, row, vector,
                       is_finite(sum) ? sum * scale : taken_again<T>(product, place, vector));
    }
};

template <class T, int Bytes, class Tuning>
struct TilesWithOneVector : GroupKernel<warp_size, Tuning::warps, Tuning::resident_warps> {
    using Problem = tiled_product;
    static constexpr int Terms = Tuning::terms;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const tiled_view &matrix = problem.matrix;
        const int64_t band = cta * Tuning::warps + warp_index();
        if (band >= matrix.bands || is_halted(problem.vectors))
            return;
        const BandShare<T, Bytes> share(matrix, static_cast<int>(band));
        const T *x = static_cast<const T *>(problem.vectors.x);
        T sums[2] = {};
        SHOAL_NO_UNROLL
        for (int first = 0; first < share.tiles; first += Terms) {
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++) {
                const auto columns = share.columns_of(first + t);
                const auto tile = share.values_of(first + t);
                SHOAL_UNROLL
                for (int f = 0; f < 4; f++)
                    sums[f % 2] = multiply_add(tile.template entry<T>(f % 2, f / 2),
                                               load_input(x + columns.at[f / 2]), sums[f % 2]);
            }
        }
        const T sum = sum_each_over_lanes<4>(sums);
        const int position = lane_index() / 4 + lane_index() % 2 * 8;
        if (lane_index() % 4 < 2 && position < matrix.height)
            TileRow<T>(matrix, static_cast<int>(band) * matrix.height + position).put(problem, 0, sum);
    }
};

// X is interleaved and staggered, and a lane reads a run of vectors at once. Values of 16 bits meet X in
// floats.
template <class T, int Bytes, class Tuning>
struct TilesWithVectors : GroupKernel<warp_size, Tuning::warps, Tuning::resident_warps> {
    static constexpr int Terms = Tuning::terms, Vectors = Tuning::vectors, Run = Vectors / 8;
    using Copied = std::conditional_t<Bytes == 2, Single<T>, T>;
    using Sum = std::conditional_t<Bytes == 2, Single<T>, TileSum<T>>;
    using Factors = Together<Copied, Run>;
    using Share = BandShare<T, Bytes>;

    struct Problem : tiled_product {
        const Copied *x;
        int width;

        SHOAL_HOST_DEVICE int panels() const { return width / Vectors; }
    };

    using Exchange = SumExchange<Copied, Tuning::warps, TALLEST_BAND>;
    static constexpr int units_per_cta = 1;
    static constexpr size_t shared_bytes = Exchange::shared_bytes;

    static SHOAL_DEVICE void add_tile(const typename Share::Tile &tile, const Factors (&x)[2],
                                      Sum (&sums)[Run / 2][2][4]) {
        SHOAL_UNROLL
        for (int f = 0; f < Run; f++) {
            const int v = f / 2 * 2, i = f % 2;
            Sum(&own)[4] = sums[f / 2][i];
            const Sum entries[2] = {tile.template entry<Sum>(i, 0), tile.template entry<Sum>(i, 1)};
            if constexpr (Bytes == 2) {
                add_short_product(own[0], own[1], own[2], own[3],
                                  {x[0].at[v], x[0].at[v + 1], x[1].at[v], x[1].at[v + 1]}, entries);
            } else {
                SHOAL_UNROLL
                for (int k = 0; k < 2; k++)
                    add_tile_product(own, converted<Sum>(x[k].at[v]), converted<Sum>(x[k].at[v + 1]),
                                     entries[k]);
            }
        }
    }

    // Columns come a turn early, so that the rows of X can be asked for with the values.
    static SHOAL_DEVICE void add_band(const Problem &problem, const Share &share, const Factors *x,
                                      Sum (&sums)[Run / 2][2][4]) {
        typename Share::Columns columns[Terms];
        SHOAL_UNROLL
        for (int t = 0; t < Terms; t++)
            columns[t] = share.columns_of(t);
        if constexpr (Tuning::ahead > 0)
            share.prefetch_tiles(0, Tuning::ahead);
        SHOAL_NO_UNROLL
        for (int first = 0; first < share.tiles; first += Terms) {
            typename Share::Tile tiles[Terms];
            Factors factors[Terms][2];
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++)
                tiles[t] = share.values_of(first + t);
            SHOAL_UNROLL
            for (int f = 0; f < 2 * Terms; f++) {
                const int row = columns[f / 2].at[f % 2];
                factors[f / 2][f % 2] =
                    *staggered(after_steps(x, row, problem.width * int{sizeof(Copied)}), row);
            }
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++)
                columns[t] = share.columns_of(first + Terms + t);
            if constexpr (Tuning::ahead > 0)
                share.prefetch_tiles(first + Tuning::ahead, Terms);
            SHOAL_UNROLL
            for (int t = 0; t < Terms; t++)
                add_tile(tiles[t], factors[t], sums);
        }
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t panel = 0;
        const int first_band = static_cast<int>(divide(cta, problem.panels(), panel)) * Tuning::warps;
        const Share share(problem.matrix, first_band + warp_index());
        Sum sums[Run / 2][2][4] = {};
        const int own_vector = lane_index() / 4 * Run;
        if (share.tiles > 0)
            add_band(problem, share,
                     settled(reinterpret_cast<const Factors *>(problem.x + (panel * Vectors + own_vector))),
                     sums);
        put_sums(problem, first_band, static_cast<int>(panel) * Vectors, sums);
    }

private:
    static SHOAL_DEVICE void put_sums(const Problem &problem, int first_band, int first_vector,
                                      const Sum (&sums)[Run / 2][2][4]) {
        const tiled_view &matrix = problem.matrix;
        const int places = smaller(matrix.bands - first_band, Tuning::warps) * matrix.height;
        // Half of the warps take the even vectors, and each thread keeps one place.
        const int own = thread_index() % (Tuning::warps * TALLEST_BAND);
        const TileRow<T> row(matrix, first_band * matrix.height + smaller(own, places - 1));
        SHOAL_UNROLL
        for (int pair = 0; pair < Run / 2; pair++) {
            if (pair > 0)
                sync_cta();
            Exchange::give(sums[pair], warp_index() * matrix.height, matrix.height);
            sync_cta();
            const int half = thread_index() / (Tuning::warps * TALLEST_BAND);
            SHOAL_NO_UNROLL
            for (int g = 0, vector = first_vector + 2 * pair + half;
                 g < 8 && own < places && vector < problem.vectors.count; g++, vector += Run)
                row.put(problem, vector, converted<T>(Exchange::sum_at(own, g + 8 * half)));
        }
    }
};

} // namespace shoal
