// Left-looking QR of one block, by one CTA. Each strip in turn is read, meets the reflectors so far, is
// factored on chip and is written.
#pragma once

#include "geqrf/strip_reflect.cuh"

#include <shoal/device/detail/qr_panel.cuh>

namespace shoal {

template <class T> struct StripQr {
    static constexpr int most_per_lane = 24;
    using Panel = QrPanel<T, most_per_lane, CallersRoom>;

    // The warps are enough for the panel to take few registers, if there can be so many. Their number decides
    // the order of sums, so up to the size for which a block's bits are promised it does not depend on the
    // batch.
    static StripNeeds needs(int m, int n, int64_t blocks) {
        constexpr int warps = StripKernel<T>::threads / warp_size, largest_promised = 128;
        const int rows_per_warp = sizeof(T) == 16 && m <= 256 ? 32
                                  : m <= 64 * warps           ? 64
                                                              : Panel::rows_per_warp;
        return {m,
                n,
                rows_per_warp,
                true,
                n <= largest_promised ? INT32_MAX : blocks,
                m <= 48 && n > 32 ? square_size : 0};
    }

    static size_t extra_bytes(const StripShape<T> &shape, int threads) {
        return std::max(StripReflector<T>::extra_bytes(shape, threads),
                        shape.bytes_of_rows(parts_for(threads) * panel_width) + Panel::shared_bytes(threads));
    }

    // Every thread calls inspect(strip, first column) on each strip as it was, and
    // review on it once it is factored. The last strip has `spare_columns` more, which are only reflected. It
    // ends with a barrier.
    template <class Inspect = IgnoreStrip, class Review = IgnoreStrip>
    static SHOAL_DEVICE void factor(const StripShape<T> &shape, const Matrix<T> &a, T *taus,
                                    int spare_columns = 0, Inspect inspect = {}, Review review = {}) {
        const int steps = smaller(a.rows, a.columns), parts = parts_for(cta_threads());
        const CallersRoom room = {shape.template beyond<char>(shape.bytes_of_rows(parts * panel_width))};
        SHOAL_NO_UNROLL
        for (int first = 0; first < a.columns && steps > 0; first += shape.width) {
            const Strip<T> strip = shape.strip(a.rows, a.columns - first + spare_columns);
            strip.start_fill(a.from(0, first));
            wait_for_copies();
            sync_cta();
            inspect(strip, first);
            StripReflector<T>(shape, strip).apply({a, taus, smaller(first, steps), false}, true);
            sync_cta();
            const int rows = a.rows - first, count = smaller(steps - first, shape.width);
            const PanelTile<T> rest = strip.from_row(first);
            factor_qr_in_tile<most_per_lane>(rest, parts, rows, count, rest.columns, taus + first, room);
            review(strip, first);
            Matrix<T> target = a.from(0, first);
            target.columns = smaller(target.columns, shape.width);
            strip.drain(target);
            sync_cta();
        }
    }

private:
    static SHOAL_HOST_DEVICE int parts_for(int threads) {
        return threads >= 256 ? 4 : threads >= 128 ? 2 : 1;
    }
};

} // namespace shoal
