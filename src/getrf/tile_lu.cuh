// LU of a square block that one CTA holds whole, with any right-hand sides as further columns.
//
// In each turn one warp factors a panel, while the others apply the panel before it to the rest of the block.
// Then all of them apply the new panel to the next. To invert, the steps clear the rows above the pivots too
// (Gauss-Jordan).
#pragma once

#include "cuda/tile_plan.cuh"
#include "getrf/lu_second_look.cuh"
#include "getrf/tile_lu_panel.cuh"
#include "trsv/tile_solve.cuh"

namespace shoal {

template <class T, bool Inverts> class TileLu {
public:
    // Two more panels of columns take turns to hold W.
    static SHOAL_HOST_DEVICE constexpr size_t shared_bytes(int order, int nrhs) {
        return cta_header_bytes + LuTables<T>::bytes(order) +
               ColumnTile<T>::bytes(order, order + nrhs + 2 * panel_width);
    }

    SHOAL_DEVICE TileLu(int order, int nrhs)
        : n(order), tables(shared_memory<char>() + cta_header_bytes, order),
          tile(tables.pivots + whole_panels(order), order, order + nrhs) {}

    // Returns whether the calling thread has doubts. A barrier must come before the tile is written again.
    SHOAL_DEVICE bool factor(const Matrix<T> &a, const Matrix<T> &b) const {
        load(a, b);
        bool has_doubts = measure_rows();
        WarpShare share = WarpShare::of_cta();
        const WarpShare::Run own_pieces = share.run_of(tile.rows / panel_width);
        SHOAL_NO_UNROLL
        for (int k = 0;; k += panel_width, share.pass_lead()) {
            const bool has_panel = k < n;
            if (has_panel && share.rank == 0)
                has_doubts |= factor_panel(k);
            const int leaders = has_panel && share.warps > 1;
            if (k > 0 && share.rank >= leaders)
                update_rest(k - panel_width, has_panel ? k + panel_width : k,
                            {share.rank - leaders, share.warps - leaders});
            sync_cta();
            if (!has_panel)
                return (Inverts ? has_huge_inverse() : has_grown()) || has_doubts;
            if (k + panel_width < n) {
                update_next(k, own_pieces);
                sync_cta();
            }
        }
    }

    // After factor, for a doubted block: its info, or still_in_doubt.
    SHOAL_DEVICE int look_again(const Matrix<T> &a) const {
        if constexpr (!takes_second_look<T>)
            return still_in_doubt;
        else if constexpr (Inverts)
            return look_again_at_inverted_tile(a, tile, tables);
        else
            return look_again_at_tile(a, tile, tables);
    }

    SHOAL_DEVICE void store_pivots(int *pivots) const {
        for (int k = thread_index(); k < n; k += cta_threads())
            pivots[k] = tables.pivots[k] + 1;
    }

    SHOAL_DEVICE void store_factors_and_solve(const Matrix<T> &a, const Matrix<T> &b) const {
        TileSolver<T, Order>{tile, n, order()}.finish(a, b);
    }

    // Column j of the tile belongs where the j-th pivot row came from. Rows are yet to be divided by their
    // pivots.
    SHOAL_DEVICE void store_inverse(const Matrix<T> &inverse) const {
        const WarpShare::Run columns = WarpShare::of_cta().run_of(n);
        SHOAL_NO_UNROLL
        for (int i = lane_index(); i < n; i += warp_size) {
            const T factor = tables.inverses[i], *own = tile.at(tables.order[i], columns.first);
            T *const row = settled(inverse.address(i, 0));
            const int *target = tables.order + columns.first;
            in_batches<4>(columns.count, [&](auto batch) {
                SHOAL_UNROLL
                for (int j = 0; j < batch.value; j++, own += tile.ld)
                    row[int64_t{*target++} * inverse.column_step] = *own * factor;
            });
        }
    }

private:
    struct Order {
        static constexpr bool is_shuffled = true;
        const int *rows, *places;

        SHOAL_DEVICE int operator()(int place) const { return rows[place]; }
        SHOAL_DEVICE int place_of(int row) const { return places[row]; }
    };

    SHOAL_DEVICE Order order() const { return {tables.order, tables.places}; }

    SHOAL_DEVICE int steps_at(int k) const { return smaller(n - k, panel_width); }
    SHOAL_DEVICE T *w_of(int k) const { return tile.at(0, tile.columns + (k & panel_width)); }

    SHOAL_DEVICE void load(const Matrix<T> &a, const Matrix<T> &b) const {
        tile.start_load(0, a);
        if constexpr (!Inverts)
            tile.start_load(n, b);
        for (int row = thread_index(); row < tile.rows; row += cta_threads())
            tables.places[row] = row < n ? row : -1;
        if (thread_index() == 0)
            first_zero_in_tile() = 0;
        wait_for_copies();
        sync_cta();
    }

    SHOAL_DEVICE bool measure_rows() const {
        for (int row = thread_index(); row < n; row += cta_threads())
            tables.scales[row] = tile.row_size(row, n);
        sync_cta();
        bool has_doubts = false;
        for (int row = thread_index(); row < n; row += cta_threads())
            has_doubts |= Doubt<T>::is_extreme(tables.scales[row]) ||
                          Doubt<T>::are_far_apart(tables.scales[row], tables.scales[0]);
        return has_doubts;
    }

    // Whether U has, in the calling thread's rows.
    SHOAL_DEVICE bool has_grown() const {
        bool has_doubts = false;
        for (int k = thread_index(); k < n; k += cta_threads())
            has_doubts |= Doubt<T>::has_grown(tile.row_size(tables.order[k], n - k, k),
                                              tables.scales[tables.order[k]], n);
        return has_doubts;
    }

    // Likewise. The rows are yet to be divided by their pivots.
    SHOAL_DEVICE bool has_huge_inverse() const {
        int lightest = largest_int;
        for (int row = lane_index(); row < n; row += warp_size)
            lightest = smaller(lightest, tables.scales[row]);
        lightest = -warp_max(-lightest);
        bool has_doubts = false;
        for (int row = thread_index(); row < n; row += cta_threads()) {
            const int64_t size = int64_t{tile.row_size(row, n)} +
                                 Doubt<T>::size_bits(tables.inverses[tables.places[row]]) -
                                 Doubt<T>::bits_of_one;
            has_doubts |= Doubt<T>::is_huge_in_inverse(size, lightest);
        }
        return has_doubts;
    }

    template <int R = 1> SHOAL_DEVICE bool factor_panel(int k) const {
        if constexpr (R * warp_size < most_tile_rows<T>) {
            if (tile.rows > R * warp_size)
                return factor_panel<R + 1>(k);
        }
        return TileLuPanel<T, Inverts, R>(tile, tables)
            .factor(k, steps_at(k), k == 0 ? tile.entries : w_of(k), w_of(k), n);
    }

    template <int Panels>
    SHOAL_DEVICE void apply_panel(int k, const PanelPair<T, Panels> &pair, WarpShare::Run pieces,
                                  int shift = 0) const {
        pair.add_product({w_of(k), tile.ld, panel_width},
                         pair.template rows<1>([&](int j) { return tables.order[k + j]; }, steps_at(k)),
                         pieces.first * panel_width, pieces.count, Unmasked{}, shift);
    }

    // The warps share out the rows. The result goes where the next W will, since they all read the pivot
    // rows.
    SHOAL_DEVICE void update_next(int k, WarpShare::Run pieces) const {
        const int next = k + panel_width;
        apply_panel(k, PanelPair<T, 1>(tile, next, next, tile.columns), pieces,
                    static_cast<int>(w_of(next) - tile.at(0, next)));
    }

    // Applies panel k to the columns from `first` on, and to invert, to those before the panel.
    SHOAL_DEVICE void update_rest(int k, int first, const WarpShare &share) const {
        const int before = Inverts ? k : 0;
        const auto column_at = [&](int index) { return index < before ? index : index - before + first; };
        SHOAL_NO_UNROLL
        for (int index = share.rank * 2 * panel_width; column_at(index) < tile.columns;
             index += share.warps * 2 * panel_width)
            apply_panel(k, PanelPair<T>(tile, column_at(index), column_at(index + panel_width), tile.columns),
                        {0, tile.rows / panel_width});
    }

    int n;
    LuTables<T> tables;
    ColumnTile<T> tile;
};

} // namespace shoal
