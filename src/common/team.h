/* The threads that take one block down the careful path: one thread, a warp or a CTA. On the host it is
 * always one thread. The code that they run is portable, and all of them reach every call. */
#ifndef SHOAL_COMMON_TEAM_H
#define SHOAL_COMMON_TEAM_H

#include "common/portable.h"

#ifdef __cplusplus
#include "cuda/launch.cuh"
#include "cuda/view.cuh"
#include <shoal/device/detail/cta.cuh>
#else
#include "host/view.h"
#endif

typedef struct {
    int rank, size;
} block_team;

/* Of equal values, the lowest index is the best. No value is NaN. */
typedef struct {
    double value;
    int index;
} team_bid;

PORTABLE team_bid bid_of(double value, int index) {
    const team_bid bid = {value, index};
    return bid;
}

PORTABLE team_bid better_bid(team_bid a, team_bid b) {
    return a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b;
}

#ifdef __cplusplus

using matrix_view = shoal::Matrix<scalar>;
using shoal::larger;
using shoal::smaller;

#define PORTABLE_SIZE static SHOAL_HOST_DEVICE constexpr size_t

PORTABLE scalar *entry(const matrix_view &matrix, int row, int column) {
    return matrix.address(row, column);
}

PORTABLE matrix_view packed_matrix(scalar *data, int rows, int columns) {
    return {data, rows, columns, 1, rows};
}

PORTABLE matrix_view transposed(const matrix_view &matrix) {
    return matrix.transposed();
}

PORTABLE scalar divided(scalar numerator, scalar denominator) {
    return shoal::quotient(numerator, denominator);
}

PORTABLE bool is_on_chip(const scalar *address) {
    return shoal::is_in_shared_memory(address);
}

PORTABLE block_team whole_cta() {
    return {shoal::thread_index(), shoal::cta_threads()};
}

PORTABLE void team_sync(block_team team) {
    if (team.size > shoal::warp_size)
        shoal::sync_cta();
    else if (team.size > 1)
        shoal::sync_warp();
}

// A CTA's shared memory must start with cta_header_bytes of room.
template <class Combine> PORTABLE team_bid combine_over_team(block_team team, team_bid own, Combine combine) {
    struct Value : team_bid {
        SHOAL_DEVICE Value from_lane(int lane) const {
            return {{shoal::shuffle(value, lane), shoal::shuffle(index, lane)}};
        }
    };
    const auto both = [&](const Value &a, const Value &b) { return Value{combine(a, b)}; };
    return team.size > shoal::warp_size ? shoal::combine_over_cta(Value{own}, both)
           : team.size > 1              ? shoal::combine_over_warp(Value{own}, both)
                                        : Value{own};
}

PORTABLE team_bid team_best(block_team team, team_bid own) {
    return combine_over_team(team, own, [](team_bid a, team_bid b) { return better_bid(a, b); });
}

PORTABLE double team_sum(block_team team, double own) {
    return combine_over_team(team, {own, 0},
                             [](team_bid a, team_bid b) { return bid_of(a.value + b.value, 0); })
        .value;
}

PORTABLE int team_max(block_team team, int own) {
    return team.size > shoal::warp_size ? shoal::max_over_cta(own)
           : team.size > 1              ? shoal::warp_max(own)
                                        : own;
}

PORTABLE bool team_any(block_team team, bool own) {
    return team.size > shoal::warp_size ? shoal::sync_cta_any(own)
           : team.size > 1              ? shoal::warp_any(own)
                                        : own;
}

#else

#define PORTABLE_SIZE static inline size_t

static const block_team alone = {0, 1};

PORTABLE scalar divided(scalar numerator, scalar denominator) {
    return numerator / denominator;
}

PORTABLE bool is_on_chip(const scalar *address) {
    (void)address;
    return false;
}

PORTABLE void team_sync(block_team team) {
    (void)team;
}

PORTABLE team_bid team_best(block_team team, team_bid own) {
    (void)team;
    return own;
}

PORTABLE double team_sum(block_team team, double own) {
    (void)team;
    return own;
}

PORTABLE int team_max(block_team team, int own) {
    (void)team;
    return own;
}

PORTABLE bool team_any(block_team team, bool own) {
    (void)team;
    return own;
}

#endif

/* Loops over a range, or over the caller's share of it. They stay rolled, since every kernel that can take
 * the careful path holds a copy of it. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared */
#define FOR_ALL(i, first, end) ROLLED for (int i = (first); i < (end); i++)
#define FOR_OWN(team, i, first, end) ROLLED for (int i = (first) + (team).rank; i < (end); i += (team).size)
/* NOLINTEND(bugprone-macro-parentheses) */

/* To share out a matrix, warps take columns and their lanes take rows. */
PORTABLE block_team across_rows(block_team team) {
    const block_team lanes = {team.rank % 32, team.size > 1 ? 32 : 1};
    return lanes;
}

PORTABLE block_team across_columns(block_team team) {
    const block_team warps = {team.rank / 32, team.size > 32 ? team.size / 32 : 1};
    return warps;
}

#endif
