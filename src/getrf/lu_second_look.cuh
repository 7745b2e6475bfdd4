// The second look at a doubted block of gesv or geinv. second_look.cuh says what it is for.
#pragma once

#include "common/second_look.cuh"
#include "cuda/tile_plan.cuh"
#include "getrf/lu_careful.h"
#include "getrf/lu_doubt.h"
#include "getrf/tile_lu_panel.cuh"

namespace shoal {

// Row k of the factors is row row_at[k] of `a`. `room` holds two columns.
template <class T>
static SHOAL_COLD int look_again_at_lu(block_team team, Matrix<T> a, Matrix<T> factors, const int *row_at,
                                       T *room) {
    T *const v = room, *const w = room + a.rows;
    seek_null_vectors(team, factors, v, w);
    return judge_even_block(team, a, row_at, w, v, most_growth_in_upper(team, factors, nullptr),
                            [&](int k) { return factors(k, k); });
}

// The same after Gauss-Jordan elimination, which has left the pivots' reciprocals. Column j of inverse(i, j)
// belongs to the j-th pivot row.
template <class T, class Inverse>
static SHOAL_DEVICE int look_again_at_inverse(block_team team, const Matrix<T> &a, Inverse inverse,
                                              const T *reciprocals, const int *row_at, T *room) {
    T *const v = room, *const w = room + a.rows;
    FOR_OWN (team, i, 0, a.rows) {
        T sum = T(0);
        FOR_ALL (j, 0, a.rows)
            sum = multiply_add(inverse(i, j), probe_entry(j), sum);
        v[i] = sum;
    }
    normalise_by_team(team, a.rows, v);
    FOR_OWN (team, j, 0, a.rows) {
        T sum = T(0);
        FOR_ALL (i, 0, a.rows)
            sum = multiply_add(inverse(i, j), v[i], sum);
        w[j] = sum;
    }
    // A wide load of v's last entries takes w's first along.
    team_sync(team);
    // A pivot that had no reciprocal left a 1, so a true pivot of 1 must stay in doubt too.
    return judge_even_block(team, a, row_at, w, v, 0, [&](int k) {
        return reciprocals[k] == T(1) ? T(0) : quotient(T(1), reciprocals[k]);
    });
}

// The tile's rows are moved into LAPACK's order for it, and its tables follow. The 16 columns beyond the tile
// are overwritten.
template <class T>
static SHOAL_COLD int look_again_at_tile(Matrix<T> a, ColumnTile<T> tile, LuTables<T> tables) {
    static_assert(TileKernel<T>::threads / warp_size <= 2 * panel_width, "each warp needs a spare column");
    const block_team team = whole_cta(), lanes = across_rows(team);
    T *const room = tile.at(0, tile.columns), *const spare = room + warp_index() * tile.ld;
    FOR_OWN (across_columns(team), j, 0, tile.columns) {
        FOR_OWN (lanes, i, 0, a.rows)
            spare[i] = *tile.at(tables.order[i], j);
        sync_warp();
        FOR_OWN (lanes, i, 0, a.rows)
            *tile.at(i, j) = spare[i];
    }
    sync_cta();
    const int verdict = look_again_at_lu(team, a, tile.view(a.rows, 0, a.rows), tables.order, room);
    FOR_OWN (team, i, 0, a.rows)
        tables.order[i] = tables.places[i] = i;
    sync_cta();
    return verdict;
}

// The same for a tile that holds the inverse, as TileLu::store_inverse reads it.
template <class T>
static SHOAL_COLD int look_again_at_inverted_tile(Matrix<T> a, ColumnTile<T> tile, LuTables<T> tables) {
    const auto inverse = [&](int i, int j) { return *tile.at(tables.order[i], j) * tables.inverses[i]; };
    return look_again_at_inverse(whole_cta(), a, inverse, tables.inverses, tables.order,
                                 tile.at(0, tile.columns));
}

// The next two are for a warp, and for results whose k-th row is in row row_at[k]. They leave them as they
// were.
template <class T>
static SHOAL_COLD int look_again_at_shuffled_lu(Matrix<T> a, Matrix<T> factors, const int *row_at, T *room) {
    const block_team warp = {lane_index(), warp_size};
    const auto move_rows = [&](bool into_order) {
        FOR_ALL (j, 0, a.columns) {
            sync_warp();
            FOR_OWN (warp, i, 0, a.rows)
                room[i] = factors(into_order ? row_at[i] : i, j);
            sync_warp();
            FOR_OWN (warp, i, 0, a.rows)
                factors(into_order ? i : row_at[i], j) = room[i];
        }
        sync_warp();
    };
    move_rows(true);
    const int verdict = look_again_at_lu(warp, a, factors, row_at, room);
    move_rows(false);
    return verdict;
}

template <class T>
static SHOAL_COLD int look_again_at_shuffled_inverse(Matrix<T> a, Matrix<T> inverse, const T *reciprocals,
                                                     const int *row_at, T *room) {
    sync_warp();
    return look_again_at_inverse(
        {lane_index(), warp_size}, a, [&](int i, int j) { return inverse(row_at[i], j); }, reciprocals,
        row_at, room);
}

} // namespace shoal
