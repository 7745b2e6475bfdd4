// Applying eight reflectors at once to two panels of a ColumnTile, by one warp.
//
// With V their vectors, Q^H C is C - V M V^H C. The mixer M is the adjoint of LAPACK's triangular factor.
#pragma once

#include "cuda/panel_pair.cuh"

namespace shoal {

// It lies in shared memory.
template <class T> struct alignas(16) Mixer {
    // At first it has the taus on the diagonal and V^H V below. Then it is minus M.
    T entries[panel_width][panel_width];

    // M has the taus' conjugates on its diagonal.
    SHOAL_DEVICE T tau(int j) const { return -conjugate(entries[j][j]); }

    // For the first `count` reflectors. The warp's barriers must come before and after.
    SHOAL_DEVICE void solve(int count) {
        const int own = lane_index() % panel_width;
        T column[panel_width];
        SHOAL_UNROLL
        for (int j = 0; j < panel_width; j++) {
            T rest = T(j == own ? -1 : 0), row[panel_width];
            load_packets(row, entries[j]);
            SHOAL_UNROLL
            for (int i = 0; i < j; i++)
                rest = multiply_add(-row[i], column[i], rest);
            column[j] = j < count ? conjugate(row[j]) * rest : T(0);
        }
        sync_warp();
        SHOAL_UNROLL
        for (int j = 0; j < panel_width; j++)
            if (lane_index() < panel_width)
                entries[j][own] = column[j];
    }
};

// The `count` reflectors that start at (k, k) of a tile, where R may lie on and above the diagonal.
template <class T> struct TileReflector {
    const ColumnTile<T> &tile;
    int k, count;
    Mixer<T> &mixer;

    // To the 16 columns from `first`, as far as they come before `end`.
    SHOAL_DEVICE void apply(int first, int end, bool is_adjoint) const {
        using Panels = PanelPair<T>;
        const Panels pair(tile, first, first + panel_width, end);
        typename Panels::Projection sums = {};
        pair.template project<1>(sums, vectors(), k, 1, Head{k});
        pair.project(sums, vectors(), k + panel_width, pieces_below());
        Panels::finish(sums);
        const auto weights = Panels::mixed(
            [&](int i, int j) {
                return conjugate_if(!is_adjoint, mixer.entries[is_adjoint ? i : j][is_adjoint ? j : i]);
            },
            sums);
        pair.template add_product<1>(vectors(), weights, k, 1, Head{k});
        pair.add_product(vectors(), weights, k + panel_width, pieces_below());
        sync_warp();
    }

    // From the vectors, and the taus that are in the mixer.
    SHOAL_DEVICE void find_mixer() const {
        using Panel = PanelPair<T, 1>;
        const Panel own(tile, k, k, k + count);
        typename Panel::Projection sums = {};
        own.template project<1>(sums, vectors(), k, 1, Head{k}, Head{k});
        own.project(sums, vectors(), k + panel_width, pieces_below());
        Panel::finish(sums);
        SHOAL_UNROLL
        for (int i = 0; i < Panel::terms; i++)
            if ((Panel::uses_mma || own_pair() == 0) && Panel::projected(i) > own_row<T>())
                mixer.entries[Panel::projected(i)][own_row<T>()] = sums.pairs[i / 2][0].entries[i % 2];
        sync_warp();
        mixer.solve(count);
    }

private:
    // The ones and zeros in the vectors' first rows.
    struct Head {
        int k;

        SHOAL_DEVICE T operator()(int row, int column, T entry) const {
            return row - k > column ? entry : T(row - k == column ? 1 : 0);
        }
    };

    SHOAL_DEVICE LeftPanel<T> vectors() const { return {tile.at(0, k), tile.ld, count}; }
    SHOAL_DEVICE int pieces_below() const { return (tile.rows - k) / panel_width - 1; }
};

} // namespace shoal
