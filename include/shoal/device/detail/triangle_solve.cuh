// Solves with a Cholesky factor in a tile, a warp for each right-hand side.
//
// The warp takes 32 rows at a time, a lane each. It takes out the unknowns found before, and then substitutes
// by shuffles. That chain sets the speed, so each row of L is first divided by its diagonal entry, which
// cannot overflow in a Cholesky factor. A step is then one shuffle and one product.
#pragma once

#include <shoal/device/detail/triangle_tile.cuh>

namespace shoal {

template <class T> struct TriangleSolver {
    const TriangleTile<T> &tile;
    T *x;              // in shared memory, with as many rows as the tile
    Real<T> *inverses; // of the diagonal, likewise

    static SHOAL_HOST_DEVICE constexpr size_t bytes_per_warp(int n) {
        return (sizeof(T) + sizeof(Real<T>)) * static_cast<size_t>(whole_panels(n));
    }

    SHOAL_DEVICE TriangleSolver(const TriangleTile<T> &factor, char *room)
        : tile(factor), x(reinterpret_cast<T *>(room + warp_index() * bytes_per_warp(rows()))),
          inverses(reinterpret_cast<Real<T> *>(x + rows())) {}

    // The warp's first right-hand side travels with the tile.
    SHOAL_DEVICE void start_fetch(const Matrix<T> &b, int column) const {
        for (int row = lane_index(); column < b.columns && row < rows(); row += warp_size)
            copy_or_zero_async(x + row, b.address(row, column), row < b.rows);
    }

    // B = (L L^H)^-1 B, or with conj(L).
    SHOAL_DEVICE void solve(const Matrix<T> &b, bool is_conjugated) const {
        const int warps = cta_threads() / warp_size;
        SHOAL_NO_UNROLL
        for (int column = warp_uniform(warp_index()); column < b.columns; column += warps) {
            wait_for_copies();
            for (int row = lane_index(); row < rows(); row += warp_size) {
                inverses[row] = reciprocal_in_range(real_part(tile(row, row)));
                x[row] = conjugate_if(is_conjugated, x[row]);
            }
            substitute<true>();
            substitute<false>();
            for (int row = lane_index(); row < b.rows; row += warp_size)
                b(row, column) = conjugate_if(is_conjugated, x[row]);
            start_fetch(b, column + warps);
        }
    }

private:
    SHOAL_DEVICE int rows() const { return tile.side * panel_width; }

    // The entries of L's or L^H's row in that panel. Where it has none, they are others that must not be
    // used.
    template <bool Forwards> SHOAL_DEVICE void fetch(int row, int panel, T (&entries)[panel_width]) const {
        const int i = row / panel_width;
        if constexpr (Forwards) {
            tile.row_of_squares(larger(i, panel))[panel].load_row(row % panel_width, entries);
        } else {
            SHOAL_UNROLL
            for (int j = 0; j < panel_width; j++)
                entries[j] = conjugate(tile.row_of_squares(panel)[smaller(i, panel)](j, row % panel_width));
        }
    }

    // With L, or else with L^H.
    template <bool Forwards> SHOAL_DEVICE void substitute() const {
        constexpr int group = warp_size / panel_width, step = Forwards ? 1 : -1;
        SHOAL_NO_UNROLL
        for (int first = Forwards ? 0 : (tile.side - 1) / group * group; is_within(first, tile.side);
             first += step * group) {
            const int row = first * panel_width + lane_index(), own = smaller(row, rows() - 1),
                      last = smaller(first + group, tile.side) - 1;
            sync_warp();
            const Real<T> inverse = inverses[own];
            T sums[2] = {row < rows() ? x[row] : T(0), T(0)}, entries[panel_width];
            int panel = Forwards ? 0 : tile.side - 1;
            SHOAL_NO_UNROLL
            for (; Forwards ? panel < first : panel > last; panel += step) {
                T solved[panel_width];
                fetch<Forwards>(own, panel, entries), load_packets(solved, x + panel * panel_width);
                SHOAL_UNROLL
                for (int j = 0; j < panel_width; j++)
                    sums[j % 2] = multiply_add(-entries[j], solved[j], sums[j % 2]);
            }
            T rest = Forwards ? (sums[0] + sums[1]) * inverse : sums[0] + sums[1];
            SHOAL_NO_UNROLL
            for (; panel >= first && panel <= last; panel += step) {
                Real<T> scales[panel_width];
                fetch<Forwards>(own, panel, entries), load_packets(scales, inverses + panel * panel_width);
                SHOAL_UNROLL
                for (int j = Forwards ? 0 : panel_width - 1; j >= 0 && j < panel_width; j += step) {
                    const int k = panel * panel_width + j;
                    const T multiplier = select(Forwards ? row > k : row < k,
                                                entries[j] * (Forwards ? inverse : scales[j]), T(0));
                    rest = multiply_add(-multiplier, shuffle(rest, k), rest);
                }
            }
            if (row < rows())
                x[row] = Forwards ? rest : rest * inverse;
        }
        sync_warp();
    }
};

} // namespace shoal
