// LU of eight columns of a tile.
//
// Each thread holds a few rows in registers, so that one warp often holds them all. In a step, every warp
// offers its best row in shared memory, and all pick the same offer. The steps are a chain that sets the
// kernel's speed, so they have no branches: a near tie, or a pivot without a usable reciprocal, only raises a
// flag, and the whole panel is then done again with care. Rows move only when they are written back.
#pragma once

#include <shoal/device/detail/lu_unblocked.cuh>
#include <shoal/device/detail/panel_tile.cuh>

namespace shoal {

// What a factored panel leaves in shared memory for the rest of its turn. Row numbers are the tile's.
template <class T> struct alignas(16) PanelResult {
    T head[panel_width][panel_width]; // its first rows, with L and U
    int sources[panel_width];         // where each of those came from
    int targets[panel_width];         // where the row that was in its place went
    int pivots[panel_width];
    int first_zero; // the 1-based step of the tile's first zero pivot, or 0
};

// A thread holds at most `MostRows` rows: 1, 2 or 4.
template <class T, int MostRows, class Room = LaunchRoom> struct LuPanel {
    PanelTile<T> tile;
    int block_rows; // that may hold a pivot
    int k, steps;   // it starts at (k, k)
    bool is_pivoted;
    Room room;

    static constexpr int rows_per_warp = MostRows * warp_size;

    // From the start of the room, for a tile of that many rows.
    static SHOAL_HOST_DEVICE constexpr size_t shared_bytes(int rows, int threads) {
        const int warps = smaller(divide_rounding_up(rows, rows_per_warp), threads / warp_size);
        return cta_header_bytes + sizeof(PanelResult<T>) + sizeof(Offers) * static_cast<size_t>(warps);
    }

    static SHOAL_DEVICE PanelResult<T> &result_in(Room place) {
        return *reinterpret_cast<PanelResult<T> *>(place.start() + cta_header_bytes);
    }

    SHOAL_DEVICE PanelResult<T> &result() const { return result_in(room); }

    // Returns false if it changed nothing. A barrier must follow either way.
    SHOAL_DEVICE bool try_in_registers() const {
        const int rows = tile.rows - k;
        if (rows <= warp_size)
            return try_with<1, false>(1);
        if (MostRows >= 2 && rows <= 2 * warp_size)
            return try_with<smaller(MostRows, 2), false>(1);
        if (MostRows >= 4 && rows <= 4 * warp_size)
            return try_with<MostRows, false>(1);
        return rows <= MostRows * cta_threads() &&
               try_with<MostRows, true>((rows + rows_per_warp - 1) / rows_per_warp);
    }

    // In place, for any rows and any entries.
    static SHOAL_COLD void factor_with_care(LuPanel panel) {
        PanelResult<T> &outcome = panel.result();
        const int first = panel.k;
        const Matrix<T> a = {panel.tile.at(first, first), panel.tile.rows - first, panel_width, panel.tile.ld,
                             1};
        const int first_zero =
            factor_lu_by_cta(a, panel.steps, panel.is_pivoted ? panel.block_rows - first : 0, outcome.pivots,
                             first, panel.room);
        if (thread_index() == 0 && first_zero != 0 && outcome.first_zero == 0)
            outcome.first_zero = first + first_zero;
        if (thread_index() >= panel_width)
            return;
        const auto swapped = [&](int row, int j) {
            return row == first + j ? outcome.pivots[j] : row == outcome.pivots[j] ? first + j : row;
        };
        int source = first + thread_index(), target = source;
        for (int j = 0; panel.is_pivoted && j < panel.steps; j++)
            source = swapped(source, panel.steps - 1 - j), target = swapped(target, j);
        outcome.sources[thread_index()] = source, outcome.targets[thread_index()] = target;
        for (int j = 0; j < panel_width; j++)
            outcome.head[thread_index()][j] = a(thread_index(), j);
    }

private:
    static constexpr int packet = Packet<T>::size, size_mask = largest_int & -warp_size;

    // A thread's rows are a warp apart. Once one has been a pivot row, its later entries here mean nothing.
    template <int R> struct Rows {
        T entries[R][panel_width];
        int positions[R];
        int masks[R]; // of the bits that go into a key: none unless the row may become the pivot
        bool needs_care;
    };

    struct alignas(16) Label {
        T inverse; // of the pivot
        int key, position;
    };

    struct LabelParts {
        Packet<int> parts[sizeof(Label) / 16];
    };

    struct alignas(16) Offers {
        T rows[panel_width][panel_width];
        Label labels[panel_width];
        char bank_shift[16];
    };

    SHOAL_DEVICE Offers &offers_of(int warp) const { return reinterpret_cast<Offers *>(&result() + 1)[warp]; }

    template <int R, bool AcrossWarps> SHOAL_DEVICE bool try_with(int warps) const {
        // The warps take turns to come first, which spreads the chains over a multiprocessor's schedulers.
        const int all = cta_threads() / warp_size,
                  turned = warp_index() + (k / panel_width & (all >= 4 ? 3 : all / 2));
        const int warp = warp_uniform(turned < all ? turned : turned - all);
        const int origin = k + warp * R * warp_size + lane_index();
        Rows<R> own = {};
        if (warp < warps) {
            SHOAL_UNROLL
            for (int r = 0, row = origin; r < R; r++, row += warp_size) {
                load_packets(own.entries[r], tile.at(smaller(row, tile.rows - 1), k));
                own.positions[r] = row, own.masks[r] = is_pivoted && row < block_rows ? size_mask : 0;
            }
            SHOAL_UNROLL
            for (int j = 0; j < panel_width; j++) {
                if (R == 1 && j >= steps)
                    break;
                take_step<AcrossWarps>(j, warp, warps, own);
            }
            // Two tied rows of one thread have both taken the pivot's place.
            SHOAL_UNROLL
            for (int pair = 0; pair < R * R; pair++)
                own.needs_care |= pair / R < pair % R && own.positions[pair / R] == own.positions[pair % R];
        } else {
            SHOAL_NO_UNROLL
            for (int j = 0; AcrossWarps && j < (R == 1 ? steps : panel_width); j++)
                meet_cta();
        }
        if (sync_cta_any(own.needs_care))
            return false;
        if (warp < warps) {
            SHOAL_UNROLL
            for (int r = 0; r < R; r++)
                write_back(warp, origin + r * warp_size, own.positions[r], own.entries[r]);
            if (origin < k + panel_width)
                result().targets[origin - k] = own.positions[0];
        }
        return true;
    }

    SHOAL_DEVICE void write_back(int warp, int origin, int position, T (&entries)[panel_width]) const {
        if (const int j = position - k; j < panel_width) {
            SHOAL_UNROLL
            for (int first = 0; first < panel_width; first += packet) {
                T offered[packet];
                load_packets(offered, offers_of(warp).rows[j] + first);
                SHOAL_UNROLL
                for (int e = 0; e < packet; e++)
                    entries[first + e] = j < steps && first + packet > j ? offered[e] : entries[first + e];
            }
            store_packets(result().head[j], entries);
            result().sources[j] = origin;
        }
        if (origin < tile.rows)
            store_packets(tile.at(position, k), entries);
    }

    // A key is the leading bits of an entry's size, with the last five replaced by its lane or its warp.
    template <bool AcrossWarps, int R>
    SHOAL_DEVICE void take_step(int j, int warp, int warps, Rows<R> &own) const {
        // A branch around a step would spill several rows. Past the block's last column it only spoils
        // padding.
        const bool is_taken = R == 1 || j < steps;
        const int lane = lane_index(), step = is_taken ? k + j : -1;
        if (!is_pivoted && own.positions[0] == step)
            own.masks[0] = size_mask;
        int keys[R];
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            keys[r] = (high_word(pivot_size(own.entries[r][j])) & own.masks[r]) | lane;
        Label best = {own.entries[0][j], keys[0], own.positions[0]};
        SHOAL_UNROLL
        for (int r = 1; r < R; r++) {
            const bool is_better = keys[r] > best.key;
            best = {select(is_better, own.entries[r][j], best.inverse), larger(keys[r], best.key),
                    select(is_better, own.positions[r], best.position)};
        }
        const int own_key = best.key;
        int top = warp_max(own_key), winner = 0;
        best.inverse = reciprocal_in_range(best.inverse);
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            SHOAL_UNROLL
            for (int first = panel_width - packet; first + packet > j; first -= packet)
                share_16_bytes_if(keys[r] == top,
                                  reinterpret_cast<Packet<T> *>(offers_of(warp).rows[j] + first),
                                  Packet<T>::of(own.entries[r] + first));
        }
        int top_size = top & size_mask;
        if constexpr (AcrossWarps) {
            best.key = top_size | warp;
            SHOAL_UNROLL
            for (int part = 0; part < static_cast<int>(sizeof best / 16); part++)
                share_16_bytes_if(own_key == top,
                                  reinterpret_cast<Packet<int> *>(offers_of(warp).labels + j) + part,
                                  bits_as<LabelParts>(best).parts[part]);
            meet_cta();
            const int top_of_warps = warp_max(offers_of(smaller(lane, warps - 1)).labels[j].key);
            winner = top_of_warps & (warp_size - 1), top_size = top_of_warps & size_mask;
            top = winner == warp ? top : -1;
            best = offers_of(winner).labels[j];
        } else {
            sync_warp();
            best.inverse = shuffle(best.inverse, top), best.position = shuffle(best.position, top);
        }
        top = is_taken ? top : -1;
        const bool is_tied = (own_key != top) & ((own_key & size_mask) == top_size),
                   is_unusable = !is_invertible<T>(top_size);
        own.needs_care |= is_taken & (is_tied | is_unusable);
        if (warp == 0 && lane == 0)
            result().pivots[j] = best.position;
        T upper[panel_width];
        load_packets(upper, offers_of(winner).rows[j]);
        // Only a row that began in the head can be in the pivot's way.
        own.positions[0] = own.positions[0] == step ? best.position : own.positions[0];
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            own.positions[r] = keys[r] == top ? step : own.positions[r];
            own.masks[r] = keys[r] == top ? 0 : own.masks[r];
            const T multiplier = own.entries[r][j] = own.entries[r][j] * best.inverse;
            SHOAL_UNROLL
            for (int later = j + 1; later < panel_width; later++)
                own.entries[r][later] = multiply_add(-multiplier, upper[later], own.entries[r][later]);
        }
    }
};

} // namespace shoal
