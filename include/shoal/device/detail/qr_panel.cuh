// Householder QR of eight columns of a tile.
//
// Lane (g, t) of a warp holds a quarter of that warp's rows of column g. In a step, all columns are
// multiplied by the step's own before it is scaled, so that one sum over the warps gives both its norm and
// the updates' weights. As in LU the steps have no careful branch: a column that is zero or near the ends of
// the range raises a flag, and the whole panel is then done again with care.
#pragma once

#include <shoal/device/detail/block_reflector.cuh>
#include <shoal/device/detail/qr_unblocked.cuh>

namespace shoal {

// A factored panel stays in the tile as V, written out, and leaves this in shared memory.
template <class T> struct alignas(16) QrPanelResult {
    T head[panel_width][panel_width]; // what its first rows should hold afterwards
    T tau[panel_width];
};

// A lane holds at most `Most` entries, a multiple of 8.
template <class T, int Most, class Room = LaunchRoom> struct QrPanel {
    static constexpr int rows_per_warp = 4 * Most, most_warps = Most == 8 ? 8 : 16;

    PanelTile<T> tile;
    int block_rows;
    int k, steps; // it starts at (k, k)
    Room room;

    // From the start of the room.
    static SHOAL_HOST_DEVICE constexpr size_t shared_bytes(int threads) {
        return cta_header_bytes + sizeof(Exchange) + sizeof(Post) * static_cast<size_t>(threads / warp_size);
    }

    SHOAL_DEVICE QrPanelResult<T> &result() const { return exchange().result; }

    // Returns false if it changed nothing. A barrier must follow either way.
    template <int R = 8> SHOAL_DEVICE bool try_in_registers() const {
        const int warps = (tile.rows - k + 4 * R - 1) / (4 * R), warp = warp_uniform(warp_index());
        if constexpr (R < Most) {
            if (warps > smaller(cta_threads() / warp_size, QrPanel<T, R>::most_warps))
                return try_in_registers<R + 8>();
        }
        const int g = lane_index() / 4, first = warp * 4 * R + lane_index() % 4 * 2;
        T *const column = tile.at(k + first, k + g);
        Lane<R> lane = {{}, T(1), T(0), false};
        if (warp < warps) {
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                lane.entries[r] = first + offset(r) < tile.rows - k ? column[offset(r) * tile.ld] : T(0);
            // A column that never has a step of its own is never judged by its norm.
            if (steps < panel_width)
                lane.needs_care =
                    g >= steps && !(is_moderate(lane.entries[0]) && is_moderate(lane.entries[1]));
            SHOAL_NO_UNROLL
            for (int j = 0; j < steps; j++)
                take_step(j, warp, warps, first, lane);
        } else {
            for (int j = 0; warps > 1 && j < steps; j++)
                meet_cta();
        }
        const bool needs_care = sync_cta_any(lane.needs_care);
        if (needs_care || warp >= warps)
            return !needs_care;
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            const int row = first + offset(r);
            T value = r >= 2 || row > g ? lane.entries[r] * lane.tail_factor : lane.entries[r];
            if (r < 2 && row < panel_width) {
                result().head[row][g] = value;
                value = written_out(value, row, g);
            }
            if (row < tile.rows - k)
                column[offset(r) * tile.ld] = value;
        }
        if (first == 0)
            result().tau[g] = lane.tau;
        return true;
    }

    // In place, for any entries.
    static SHOAL_COLD void factor_with_care(QrPanel panel) {
        const Matrix<T> a = {panel.tile.at(panel.k, panel.k), panel.block_rows - panel.k, panel_width,
                             panel.tile.ld, 1};
        QrPanelResult<T> &outcome = panel.result();
        factor_qr_by_cta(a, panel.steps, outcome.tau, panel.room);
        for (int entry = thread_index(); entry < panel_width * panel_width; entry += cta_threads()) {
            const int row = entry / panel_width, column = entry % panel_width;
            outcome.head[row][column] = a(row, column);
            a(row, column) = panel.written_out(a(row, column), row, column);
            if (row == 0 && column >= panel.steps)
                outcome.tau[column] = T(0);
        }
    }

    // Once V is done with. A barrier must come before the next panel's first.
    SHOAL_DEVICE void restore_head() const {
        for (int entry = thread_index(); entry < panel_width * panel_width; entry += cta_threads())
            *tile.at(k + entry / panel_width, k + entry % panel_width) =
                result().head[entry / panel_width][entry % panel_width];
    }

private:
    template <int R> struct Lane {
        T entries[R];
        T tail_factor, tau; // of its column
        bool needs_care;
    };

    // A warp may start the next step while another still reads the last one's, so there are two of each.
    struct alignas(16) Exchange {
        QrPanelResult<T> result;
        T pivot_row[2][panel_width];
    };

    // Each warp has one.
    struct alignas(16) Post {
        T quarters[4][packet_ld<T>(Most)]; // of the step's column
        T sums[2][panel_width];
    };

    SHOAL_DEVICE Exchange &exchange() const {
        return *reinterpret_cast<Exchange *>(room.start() + cta_header_bytes);
    }

    static SHOAL_DEVICE int offset(int r) { return r / 2 * panel_width + r % 2; }

    static SHOAL_DEVICE bool is_moderate(T entry) {
        return entry == T(0) || ColumnHead<T>{entry}.is_in_range(0);
    }

    SHOAL_DEVICE T written_out(T entry, int row, int column) const {
        return column >= steps || row < column ? T(0) : row == column ? T(1) : entry;
    }

    // `first` is the lane's first row, counted from the panel's.
    template <int R> SHOAL_DEVICE void take_step(int j, int warp, int warps, int first, Lane<R> &lane) const {
        constexpr int packet = Packet<T>::size;
        const int g = lane_index() / 4, t = lane_index() % 4;
        Post *const posts = reinterpret_cast<Post *>(&exchange() + 1);
        T *const quarter = posts[warp].quarters[t];
        SHOAL_UNROLL
        for (int r = 0; r < R; r += packet)
            share_16_bytes_if(g == j, reinterpret_cast<Packet<T> *>(quarter + r),
                              Packet<T>::of(lane.entries + r));
        if (first == j / 2 * 2)
            exchange().pivot_row[j % 2][g] = select(j % 2 == 0, lane.entries[0], lane.entries[1]);
        sync_warp();
        T tail[R], dots[2] = {};
        load_packets(tail, quarter);
        SHOAL_UNROLL
        for (int r = R - 1; r >= 0; r--) {
            tail[r] = r >= 2 || first + r > j ? tail[r] : T(0);
            dots[r % 2] = multiply_add(conjugate(tail[r]), lane.entries[r], dots[r % 2]);
        }
        T dot = sum_over_lanes<4>(dots[0] + dots[1]);
        if (warps > 1) {
            if (t == 0)
                posts[warp].sums[j % 2][g] = dot;
            meet_cta();
            dot = T(0);
            SHOAL_UNROLL
            for (int other = 0; other < QrPanel<T, R>::most_warps; other += 4)
                dot = dot + (other + t < warps ? posts[other + t].sums[j % 2][g] : T(0));
            dot = sum_over_lanes<4>(dot);
        }
        const Real<T> tail_square = shuffle(real_part(dot), 4 * j);
        const ColumnHead<T> head = {exchange().pivot_row[j % 2][j]};
        const T own_head = exchange().pivot_row[j % 2][g];
        const Reflector<T> reflector(head, tail_square);
        const bool only_turns = is_complex<T> && k + j == block_rows - 1 && imaginary_part(head.alpha) != 0;
        lane.needs_care |= !(((tail_square > 0) | only_turns) & head.is_in_range(tail_square));
        const T weight = select(
            g > j, -conjugate(reflector.tau) * multiply_add(conjugate(reflector.tail_factor), dot, own_head),
            T(0));
        const T scaled_weight = reflector.tail_factor * weight,
                new_head = g == j ? T(reflector.beta) : own_head + weight;
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            lane.entries[r] = multiply_add(tail[r], scaled_weight, lane.entries[r]);
            if (r < 2 && first + r == j)
                lane.entries[r] = new_head;
        }
        if (g == j)
            lane.tail_factor = reflector.tail_factor, lane.tau = reflector.tau;
        sync_warp();
    }
};

// Reduces the first `count` columns of a block of that many `rows`, and applies the reflectors to the columns
// before `end`. The tile has the rows below it that QrTileShape asks for.
template <int Most, class T, class Room = LaunchRoom>
SHOAL_DEVICE void factor_qr_in_tile(const PanelTile<T> &tile, int parts, int rows, int count, int end,
                                    T *taus, Room room = {}) {
    using Panel = QrPanel<T, Most, Room>;
    SHOAL_NO_UNROLL
    for (int k = 0; k < count; k += panel_width) {
        // A real column of one entry needs no reflector.
        const Panel panel = {tile, rows, k,
                             smaller(smaller(count, rows - (is_complex<T> ? 0 : 1)) - k, panel_width), room};
        if (!panel.try_in_registers())
            Panel::factor_with_care(panel);
        sync_cta();
        if (thread_index() < smaller(count - k, panel_width))
            taus[k + thread_index()] = panel.result().tau[thread_index()];
        if (k + panel_width < end) {
            BlockReflector<T>{tile, parts, k, k, panel.result().tau}.apply(k + panel_width, end, true);
            sync_cta();
        }
        panel.restore_head();
    }
    sync_cta();
}

} // namespace shoal
