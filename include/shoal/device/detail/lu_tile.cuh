// LU, a solve or an inverse of a block in a CTA's tile.
//
// Each turn factors a panel of 8 columns, a thread to a row; interchanges and solves the panel's rows, a
// thread to a column; and updates the rest. gesv's right-hand sides are further columns. geinv clears the
// rows above the panel too, and leaves columns of the inverse where it cleared (Gauss-Jordan). Both
// watch for what doubt.cuh describes.
#pragma once

#include <shoal/device/detail/doubt.cuh>
#include <shoal/device/detail/lu_panel.cuh>

namespace shoal {

// Where a block's tile and its vectors lie.
template <class T, LuJob Job> struct LuLayout {
    static constexpr bool inverts = Job == LuJob::invert, doubts = Job != LuJob::factor;
    // Inverting overwrites both factors of an update, so they are copied beyond the tile's edges.
    static constexpr int border = inverts ? panel_width : 0;

    int rows, columns, ld;

    SHOAL_HOST_DEVICE constexpr LuLayout(int m, int n, int nrhs)
        : rows(whole_panels(m)), columns(whole_panels(n) + whole_panels(nrhs)),
          ld(packet_ld<T>(columns + border)) {}

    SHOAL_HOST_DEVICE constexpr size_t diagonal_offset() const {
        return sizeof(T) * static_cast<size_t>(rows + border) * static_cast<size_t>(ld);
    }

    SHOAL_HOST_DEVICE constexpr size_t scales_offset() const {
        return diagonal_offset() + (doubts ? sizeof(Divisor<T>) * static_cast<size_t>(rows) : 0);
    }

    SHOAL_HOST_DEVICE constexpr size_t bytes() const {
        return scales_offset() + sizeof(int) * static_cast<size_t>(rows) * (doubts + inverts);
    }
};

struct Pivoting {
    bool is_on;
    int *rows;  // where to list the pivots, or NULL
    int offset; // is added to them
};

// `MostRows` is as for LuPanel.
template <class T, LuJob Job, int MostRows, class Room = LaunchRoom> class LuTile {
public:
    using Layout = LuLayout<T, Job>;
    using Panel = LuPanel<T, MostRows, Room>;
    static constexpr bool inverts = Layout::inverts, doubts = Layout::doubts;

    PanelTile<T> tile = {};

    // `memory` has the layout's bytes, and `place` the panel's.
    SHOAL_DEVICE LuTile(int m, int n, int nrhs, char *memory, Room place = {})
        : rows(m), columns(n), room(place), result(Panel::result_in(place)) {
        const Layout layout(m, n, nrhs);
        tile = {reinterpret_cast<T *>(memory), layout.rows, layout.columns, layout.ld};
        diagonal = reinterpret_cast<Divisor<T> *>(memory + layout.diagonal_offset());
        scales = reinterpret_cast<int *>(memory + layout.scales_offset());
        origins = scales + layout.rows;
    }

    // For getrf of an m x n block that is already in a tile.
    SHOAL_DEVICE LuTile(const PanelTile<T> &filled, int m, int n, Room place)
        : tile(filled), rows(m), columns(n), room(place), result(Panel::result_in(place)) {}

    // `Async` is as for PanelTile.
    template <bool Async, class Entry>
    SHOAL_DEVICE void load(const Matrix<Entry> &a, const Matrix<T> &b) const {
        const int width = whole_panels(columns);
        tile.template start_load<Async>(0, width, a);
        if (width < tile.columns)
            tile.template start_load<Async>(width, tile.columns, b);
        for (int row = thread_index(); inverts && row < tile.rows; row += cta_threads())
            origins[row] = row;
        if constexpr (Async)
            wait_for_copies();
        sync_cta();
    }

    // Returns whether the calling thread has doubts.
    SHOAL_DEVICE bool factor(const Pivoting &pivoting) const {
        if (thread_index() == 0)
            result.first_zero = 0;
        bool has_doubts = doubts && measure_rows();
        const int steps = smaller(rows, columns);
        SHOAL_NO_UNROLL
        for (int k = 0; k < steps; k += panel_width)
            has_doubts |= take_turn(k, smaller(steps - k, panel_width), pivoting);
        if constexpr (doubts)
            has_doubts |= has_grown();
        return has_doubts;
    }

    // getrf's info. For an empty block, a barrier must come first.
    SHOAL_DEVICE int first_zero() const { return result.first_zero; }

    // Column j of the tile belongs where the j-th pivot row came from.
    template <Memory Where = Memory::global> SHOAL_DEVICE void store_inverse(const Matrix<T> &b) const {
        for_each_run(b.rows, b.columns, [&](int row, int column) {
            const Corner<T, Where> target(b, row, 0);
            T run[panel_width];
            int places[panel_width];
            load_packets(run, tile.at(row, column));
            load_packets(places, origins + column);
            SHOAL_UNROLL
            for (int j = 0; j < panel_width; j++)
                target.store_if(column + j < b.columns, 0, places[j], run[j]);
        });
    }

    // A panel at a time: a thread for each right-hand side solves its rows, which an update takes out of
    // those above. The solution goes to `b`.
    template <Memory Where = Memory::global> SHOAL_DEVICE void solve_backwards(const Matrix<T> &b) const {
        const int first = tile.rows, end = first + b.columns;
        SHOAL_NO_UNROLL
        for (int k = first - panel_width; k >= 0; k -= panel_width) {
            for (int column = first + thread_index(); column < end; column += cta_threads()) {
                T x[panel_width];
                SHOAL_UNROLL
                for (int i = panel_width - 1; i >= 0; i--) {
                    T upper[panel_width];
                    load_packets(upper, tile.at(k + i, k));
                    x[i] = *tile.at(k + i, column);
                    SHOAL_UNROLL
                    for (int j = panel_width - 1; j > i; j--)
                        x[i] = multiply_add(-upper[j], x[j], x[i]);
                    x[i] = x[i] / diagonal[k + i];
                }
                SHOAL_UNROLL
                for (int i = 0; i < panel_width; i++)
                    *tile.at(k + i, column) = x[i];
            }
            sync_cta();
            PanelTile<T>{tile.entries, k, tile.columns, tile.ld}.update(0, first, tile.columns, k, k);
            sync_cta();
        }
        tile.template store<Where>(first, b);
    }

private:
    SHOAL_DEVICE bool measure_rows() const {
        bool has_doubts = false;
        for (int row = thread_index(); row < tile.rows; row += cta_threads()) {
            int scale = 0;
            for (int column = 0; column < tile.rows; column += panel_width) {
                T run[panel_width];
                load_packets(run, tile.at(row, column));
                SHOAL_UNROLL
                for (const T &value : run)
                    scale = larger(scale, Doubt<T>::size_bits(value));
            }
            scales[row] = scale;
            has_doubts |= row < rows && Doubt<T>::is_extreme(scale);
        }
        return has_doubts;
    }

    // Whether U has, or the inverse, in the calling thread's rows.
    SHOAL_DEVICE bool has_grown() const {
        int lightest = largest_int;
        for (int row = 0; inverts && row < rows; row++)
            lightest = smaller(lightest, scales[row]);
        bool has_doubts = false;
        for (int row = thread_index(); row < rows; row += cta_threads()) {
            int size = 0;
            for (int column = inverts ? 0 : row; column < rows; column++)
                size = larger(size, Doubt<T>::size_bits(*tile.at(row, column)));
            has_doubts |= inverts ? Doubt<T>::is_huge_in_inverse(size, lightest)
                                  : Doubt<T>::has_grown(size, scales[row], rows);
        }
        return has_doubts;
    }

    // For a factored panel, with the scales in its order.
    SHOAL_DEVICE bool doubts_panel(int k, int row) const {
        if (row < k || row >= rows)
            return false;
        T run[panel_width];
        int pivot_scales[panel_width];
        load_packets(run, row < k + panel_width ? result.head[row - k] : tile.at(row, k));
        load_packets(pivot_scales, scales + k);
        // A sum that wraps comes from a block that is doubted anyway.
        unsigned needed_scale = 0;
        SHOAL_UNROLL
        for (int j = 0; j < panel_width; j++)
            needed_scale = larger(
                needed_scale,
                k + j < row ? static_cast<unsigned>(Doubt<T>::size_bits(run[j])) + pivot_scales[j] : 0);
        return Doubt<T>::are_far_apart(scales[row], pivot_scales[0]) ||
               needed_scale >
                   static_cast<unsigned>(scales[row]) +
                       (Doubt<T>::bits_of_one + Doubt<T>::harmless_octaves(rows) * Doubt<T>::octave) ||
               (row < k + panel_width &&
                Doubt<T>::is_doubtful_pivot(
                    Doubt<T>::headroom(Doubt<T>::size_bits(result.head[row - k][row - k]), scales[row], rows),
                    rows, rows));
    }

    SHOAL_DEVICE bool take_turn(int k, int steps, const Pivoting &pivoting) const {
        const Panel panel = {tile, rows, k, steps, pivoting.is_on, room};
        if (!panel.try_in_registers())
            Panel::factor_with_care(panel);
        sync_cta();
        // The last threads are the likeliest to have no column.
        const int j = cta_threads() - 1 - thread_index();
        if (j < steps && pivoting.rows)
            pivoting.rows[k + j] = pivoting.offset + result.pivots[j] + 1;
        if (doubts && j < panel_width)
            diagonal[k + j] = Divisor<T>(j < steps ? result.head[j][j] : T(1));
        if (is_within(j - panel_width, doubts + inverts))
            interchange(j == panel_width ? scales : origins, k);
        for (int column = thread_index(); column < tile.columns; column += cta_threads())
            finish_column(k, column);
        sync_cta();
        bool has_doubts = false;
        for (int row = thread_index(); doubts && row < tile.rows; row += cta_threads())
            has_doubts |= doubts_panel(k, row);
        if constexpr (inverts) {
            for (int row = thread_index(); row < tile.rows; row += cta_threads())
                find_multipliers(k, row);
            sync_cta();
            tile.update(0, 0, tile.columns, tile.columns, tile.rows);
        } else {
            tile.update(k + panel_width, k + panel_width, tile.columns, k, k);
        }
        sync_cta();
        return has_doubts;
    }

    // Makes the panel's interchanges in one column, but only returns what belongs in the panel's own rows.
    template <class Entry>
    SHOAL_DEVICE void displace(Entry *column, int step, int k, Entry (&arriving)[panel_width]) const {
        const auto at = [&](int row) -> Entry & {
            // NOLINTNEXTLINE(bugprone-implicit-widening-of-multiplication-result): a tile is small
            return column[row * step];
        };
        int sources[panel_width], targets[panel_width];
        load_packets(sources, result.sources);
        load_packets(targets, result.targets);
        SHOAL_UNROLL
        for (int j = 0; j < panel_width; j++)
            arriving[j] = at(sources[j]);
        Entry leaving[panel_width];
        SHOAL_UNROLL
        for (int j = 0; j < panel_width; j++)
            leaving[j] = at(k + j);
        SHOAL_UNROLL
        for (int j = 0; j < panel_width; j++)
            at(targets[j]) = leaving[j];
    }

    SHOAL_DEVICE void interchange(int *numbers, int k) const {
        int arriving[panel_width];
        displace(numbers, 1, k, arriving);
        SHOAL_UNROLL
        for (int j = 0; j < panel_width; j++)
            numbers[k + j] = arriving[j];
    }

    SHOAL_DEVICE void finish_column(int k, int column) const {
        const bool is_in_panel = is_within(column - k, panel_width);
        if (is_in_panel && !inverts)
            return;
        T x[panel_width];
        SHOAL_UNROLL
        for (int j = 0; j < panel_width; j++)
            x[j] = T(column == k + j ? 1 : 0);
        if (!is_in_panel)
            displace(tile.at(0, column), tile.ld, k, x);
        if (inverts || column > k) {
            SHOAL_UNROLL
            for (int i = 1; i < panel_width; i++) {
                T lower[panel_width];
                load_packets(lower, result.head[i]);
                SHOAL_UNROLL
                for (int j = 0; j < i; j++)
                    x[i] = multiply_add(-lower[j], x[j], x[i]);
            }
        }
        SHOAL_UNROLL
        for (int j = 0; j < panel_width; j++) {
            *tile.at(k + j, column) = inverts ? T(0) : x[j];
            if constexpr (inverts)
                *tile.at(tile.rows + j, column) = x[j];
        }
    }

    // What clears a row's part of the panel: L's entries below it, and a solve with U elsewhere. A pivot row
    // has been zeroed, and its multipliers rebuild it as a row of U^-1 L^-1 A.
    SHOAL_DEVICE void find_multipliers(int k, int row) const {
        T x[panel_width];
        load_packets(x, tile.at(row, k));
        if (row < k + panel_width) {
            SHOAL_UNROLL
            for (int j = 0; j < panel_width; j++) {
                T upper[panel_width];
                load_packets(upper, result.head[j]);
                x[j] = (row == k + j ? T(-1) : x[j]) / diagonal[k + j];
                SHOAL_UNROLL
                for (int later = j + 1; later < panel_width; later++)
                    x[later] = multiply_add(-x[j], upper[later], x[later]);
            }
        }
        store_packets(tile.at(row, tile.columns), x);
        const T zeros[panel_width] = {};
        store_packets(tile.at(row, k), zeros);
    }

    int rows, columns; // the block's
    Room room;
    PanelResult<T> &result;
    Divisor<T> *diagonal = nullptr; // U's
    int *scales = nullptr;          // the size_bits of each row's largest entry
    int *origins = nullptr;         // where each row came from
};

} // namespace shoal
