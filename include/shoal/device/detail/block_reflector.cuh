// Applying eight reflectors at once to columns of a tile: the compact WY form.
//
// With V their vectors, C becomes C - V W. One product gives V^H C and V^H V. W then follows by a
// substitution with V^H V, a thread to a column, so the triangular factor is never formed.
#pragma once

#include <shoal/device/detail/panel_tile.cuh>

namespace shoal {

// A tile with rows below it for W. A tall and narrow one has several sets, for sums over parts of its rows.
template <class T> struct QrTileShape {
    int rows, columns, ld, parts;

    SHOAL_HOST_DEVICE constexpr QrTileShape(int m, int whole_columns, int threads)
        : rows(whole_panels(m)), columns(whole_columns), ld(packet_ld<T>(whole_columns)),
          parts(rows < 4 * columns || threads < 128 ? 1
                : rows < 8 * columns                ? 2
                                                    : 4) {}

    SHOAL_HOST_DEVICE constexpr size_t bytes() const {
        return sizeof(T) * static_cast<size_t>(rows + parts * panel_width) * static_cast<size_t>(ld);
    }
};

template <class T> struct BlockReflector {
    const PanelTile<T> &tile;
    int parts;
    int k;        // the first row of V
    int left;     // its first column, where it is written out with its ones and zeros
    const T *tau; // in shared memory

    // To the columns from `first` to before `end`. Barriers must come before and after.
    SHOAL_DEVICE void apply(int first, int end, bool is_adjoint) const {
        multiply(first, end);
        sync_cta();
        if (parts > 1) {
            add_parts(first, end);
            sync_cta();
        }
        for (int column = first + thread_index(); column < end; column += cta_threads())
            is_adjoint ? substitute<true>(column) : substitute<false>(column);
        sync_cta();
        tile.update(k, first, end, left, tile.rows);
    }

private:
    // A warp takes two panels of columns, of which the very first is V, and one part of the rows.
    SHOAL_DEVICE void multiply(int first, int end) const {
        const int height = whole_panels((tile.rows - k + parts - 1) >> (parts / 2));
        SHOAL_NO_UNROLL
        for (int item = warp_uniform(warp_index());; item += cta_threads() / warp_size) {
            const int part = item & (parts - 1), second = first + (item >> (parts / 2)) * 2 * panel_width;
            if (second > end)
                break;
            const int starts[2] = {second == first ? left : second - panel_width,
                                   second < end ? second : left};
            const int row = k + part * height, count = smaller(height, tile.rows - row);
            if constexpr (tile_uses_mma<T>)
                multiply_by_mma(starts, second < end, row, count, tile.rows + part * panel_width);
            else
                multiply_by_lanes(starts, second < end, row, count, tile.rows + part * panel_width);
        }
    }

    // The product is taken transposed. Lane (g, t) reads rows 2t and 2t + 1 of every eight.
    SHOAL_DEVICE void multiply_by_mma(const int (&starts)[2], bool has_second, int row, int count,
                                      int result_row) const {
        const int g = lane_index() / 4, pair = lane_index() % 4 * 2;
        const T *from = tile.at(row + pair, g);
        T sums[2][4] = {};
        SHOAL_UNROLL_TWICE
        for (; count > 0; count -= panel_width, from += panel_width * tile.ld) {
            SHOAL_UNROLL
            for (int h = 0; h < 2; h++) {
                const T *const line = from + h * tile.ld;
                mma_16x8x4(sums[h][0], sums[h][1], sums[h][2], sums[h][3], line[starts[0]], line[starts[1]],
                           conjugate(line[left]));
            }
        }
        SHOAL_UNROLL
        for (int e = 0; e < 4; e++)
            if (e < 2 || has_second)
                *tile.at(result_row + pair + e % 2, starts[e / 2] + g) = sums[0][e] + sums[1][e];
    }

    // Lane (g, t) takes reflector g and four columns.
    SHOAL_DEVICE void multiply_by_lanes(const int (&starts)[2], bool has_second, int row, int count,
                                        int result_row) const {
        const int g = lane_index() / 4, t = lane_index() % 4,
                  column = (t < 2 ? starts[0] : starts[1]) + t % 2 * 4;
        const T *from = tile.at(row, 0);
        T sums[4] = {};
        SHOAL_NO_UNROLL
        for (; count > 0; count -= 4) {
            SHOAL_UNROLL
            for (int i = 0; i < 4; i++, from += tile.ld) {
                T c[4];
                load_packets(c, from + column);
                const T v = conjugate(from[left + g]);
                SHOAL_UNROLL
                for (int e = 0; e < 4; e++)
                    sums[e] = multiply_add(v, c[e], sums[e]);
            }
        }
        if (t < 2 || has_second)
            store_packets(tile.at(result_row + g, column), sums);
    }

    SHOAL_DEVICE void add_parts(int first, int end) const {
        for (int entry = thread_index(); entry < (end - first + panel_width) * panel_width;
             entry += cta_threads()) {
            const int index = entry / panel_width - panel_width;
            T *const sum = tile.at(tile.rows + entry % panel_width,
                                   index < 0 ? left + panel_width + index : first + index);
            for (int part = 1; part < parts; part++)
                *sum = *sum + sum[part * panel_width * tile.ld];
        }
    }

    // The adjoint applies the first reflector first.
    template <bool IsAdjoint> SHOAL_DEVICE void substitute(int column) const {
        T w[panel_width];
        SHOAL_UNROLL
        for (int done = 0; done < panel_width; done++) {
            const int j = IsAdjoint ? done : panel_width - 1 - done;
            T gram[panel_width], rest = *tile.at(tile.rows + j, column);
            load_packets(gram, tile.at(tile.rows + j, left));
            SHOAL_UNROLL
            for (int earlier = 0; earlier < done; earlier++) {
                const int i = IsAdjoint ? earlier : panel_width - 1 - earlier;
                rest = multiply_add(-gram[i], w[i], rest);
            }
            w[j] = conjugate_if(IsAdjoint, tau[j]) * rest;
        }
        SHOAL_UNROLL
        for (int j = 0; j < panel_width; j++)
            *tile.at(tile.rows + j, column) = w[j];
    }
};

} // namespace shoal
