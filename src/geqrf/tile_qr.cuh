// QR of a block that one CTA holds whole.
//
// In each turn one warp applies the last panel's reflectors to the next 16 columns and factors a panel there,
// while the others apply them to the rest. So a panel costs one barrier.
#pragma once

#include "cuda/tile_plan.cuh"
#include "geqrf/tile_qr_panel.cuh"

namespace shoal {

template <class T> struct TileQr {
    Mixer<T> *mixers; // two, which take turns
    ColumnTile<T> tile;

    static SHOAL_HOST_DEVICE constexpr size_t shared_bytes(int rows, int columns) {
        return 2 * sizeof(Mixer<T>) + ColumnTile<T>::bytes(rows, columns);
    }

    SHOAL_DEVICE TileQr(void *memory, int rows, int columns)
        : mixers(static_cast<Mixer<T> *>(memory)), tile(mixers + 2, rows, columns) {}

    // Reduces the first `count` columns of a block of that many rows, and applies the reflectors to the
    // columns before `end`. Barriers must come before, and it ends with one.
    SHOAL_DEVICE void factor(int rows, int count, int end, T *taus) const {
        constexpr int width = 2 * panel_width;
        // A real column of one entry needs no reflector.
        const int steps = smaller(count, is_complex<T> ? rows : rows - 1);
        if (thread_index() == 0 && count > 0 && steps < count)
            taus[steps] = T(0);
        WarpShare share = WarpShare::of_cta();
        SHOAL_NO_UNROLL
        for (int k = 0;; k += panel_width, share.pass_lead()) {
            const bool has_panel = k < steps, has_leader = has_panel && share.warps > 1;
            const int stride = !has_leader      ? share.warps * width
                               : share.rank > 0 ? (share.warps - 1) * width
                                                : end;
            const int last = k - panel_width;
            SHOAL_NO_UNROLL
            for (int first = k + share.rank * width; k > 0 && first < end; first += stride)
                TileReflector<T>{tile, last, smaller(steps - last, panel_width), mixer_of(last)}.apply(
                    first, end, true);
            if (has_panel && share.rank == 0) {
                const int own_steps = smaller(steps - k, panel_width);
                factor_panel(k, own_steps, end);
                sync_warp();
                if (lane_index() < own_steps)
                    taus[k + lane_index()] = mixer_of(k).tau(lane_index());
            }
            sync_cta();
            if (!has_panel || k + panel_width >= end)
                return;
        }
    }

private:
    SHOAL_DEVICE Mixer<T> &mixer_of(int k) const { return mixers[k / panel_width & 1]; }

    // The classes of height are coarse, since a step's chain takes longer than its products.
    template <int Fewest = 0, int Most = 2> SHOAL_DEVICE void factor_panel(int k, int steps, int end) const {
        constexpr int tallest = most_tile_rows<T> / panel_width;
        if constexpr (Most < tallest) {
            if (tile.rows - k > Most * panel_width)
                return factor_panel<Most, smaller(Most < 8 ? 2 * Most : Most + 6, tallest)>(k, steps, end);
        }
        TileQrPanel<T, Fewest, Most>(tile, k, end).factor(steps, mixer_of(k));
    }
};

} // namespace shoal
