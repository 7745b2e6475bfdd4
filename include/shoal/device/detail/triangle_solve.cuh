// Solves with a Cholesky factor in a tile, a warp for each right-hand side.
//
// The warp takes 32 rows at a time, a lane each. It takes out the unknowns found before, and then substitutes
// by shuffles.
#pragma once

#include <shoal/device/detail/triangle_tile.cuh>

namespace shoal {

// With L, or else with L^H. `x` is in shared memory, with as many rows as the tile.
template <bool Forwards, class T>
SHOAL_DEVICE void substitute_in_triangle(const TriangleTile<T> &tile, T *x) {
    constexpr int group = warp_size / panel_width, step = Forwards ? 1 : -1;
    const int rows = tile.side * panel_width;
    SHOAL_NO_UNROLL
    for (int first = Forwards ? 0 : (tile.side - 1) / group * group; is_within(first, tile.side);
         first += step * group) {
        const int row = first * panel_width + lane_index(), own = smaller(row, rows - 1);
        const int i = own / panel_width, last = smaller(first + group, tile.side) - 1;
        // The lane's entries in that panel. Where it has none, it gets others that it will not use.
        const auto fetch = [&](int panel, T(&entries)[panel_width]) {
            if constexpr (Forwards) {
                tile.row_of_squares(larger(i, panel))[panel].load_row(own % panel_width, entries);
            } else {
                SHOAL_UNROLL
                for (int j = 0; j < panel_width; j++)
                    entries[j] =
                        conjugate(tile.row_of_squares(panel)[smaller(i, panel)](j, own % panel_width));
            }
        };
        const Real<T> inverse = reciprocal_in_range(real_part(tile(own, own)));
        T rest = row < rows ? x[row] : T(0), entries[panel_width];
        int panel = Forwards ? 0 : tile.side - 1;
        SHOAL_NO_UNROLL
        for (; Forwards ? panel < first : panel > last; panel += step) {
            T solved[panel_width];
            fetch(panel, entries), load_packets(solved, x + panel * panel_width);
            SHOAL_UNROLL
            for (int j = 0; j < panel_width; j++)
                rest = multiply_add(-entries[j], solved[j], rest);
        }
        SHOAL_NO_UNROLL
        for (; panel >= first && panel <= last; panel += step) {
            fetch(panel, entries);
            SHOAL_UNROLL
            for (int j = Forwards ? 0 : panel_width - 1; j >= 0 && j < panel_width; j += step) {
                const int k = panel * panel_width + j;
                const T solved = shuffle(rest * inverse, k);
                if (Forwards ? row > k : row < k)
                    rest = multiply_add(-entries[j], solved, rest);
            }
        }
        if (row < rows)
            x[row] = rest * inverse;
        sync_warp();
    }
}

// B = (L L^H)^-1 B, or with conj(L). `room` has as many rows as the tile for each warp that gets a column.
template <class T>
SHOAL_DEVICE void solve_with_triangle(const TriangleTile<T> &tile, bool is_conjugated, const Matrix<T> &b,
                                      T *room) {
    const int rows = tile.side * panel_width, warp = warp_uniform(warp_index());
    T *const x = room + warp * rows;
    SHOAL_NO_UNROLL
    for (int column = warp; column < b.columns; column += cta_threads() / warp_size) {
        for (int row = lane_index(); row < rows; row += warp_size)
            x[row] = row < b.rows ? conjugate_if(is_conjugated, b(row, column)) : T(0);
        substitute_in_triangle<true>(tile, x);
        substitute_in_triangle<false>(tile, x);
        for (int row = lane_index(); row < b.rows; row += warp_size)
            b(row, column) = conjugate_if(is_conjugated, x[row]);
    }
}

} // namespace shoal
