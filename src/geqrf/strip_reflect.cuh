// Applying reflectors to a strip, a slab of 16 at a time.
//
// With V their vectors, C becomes C - V W. The warps own the strip's rows in turn, 16 at a time, and sum V^H
// C and V^H V over those. The owner of the diagonal adds up the sums and finds W by a substitution with V^H
// V, so no triangular factor is formed or stored.
#pragma once

#include "cuda/strip_plan.cuh"

#include <shoal/device/detail/qr_solve.cuh>

namespace shoal {

template <class T> class StripReflector {
public:
    // Beyond the strip.
    static size_t extra_bytes(const StripShape<T> &shape, int threads) {
        return sizeof(T) * static_cast<size_t>(square_size + sets_for(shape, threads / warp_size) *
                                                                 set_entries(packet_ld<T>(shape.width)));
    }

    SHOAL_DEVICE StripReflector(const StripShape<T> &shape, const Strip<T> &target)
        : strip(target), taus(shape.template beyond<T>()), sets(sets_for(shape, cta_threads() / warp_size)) {}

    // C = Q C or Q^H C. Barriers must come before and after.
    SHOAL_DEVICE void apply(const Factors<T> &q, bool is_adjoint) const {
        const int warps = cta_threads() / warp_size, last = (q.count - 1) / square_size;
        int turn = warp_uniform(warp_index());
        if (!is_adjoint)
            turn = (turn + warps - last % warps) % warps;
        SHOAL_NO_UNROLL
        for (int done = 0; done * square_size < q.count; done++) {
            apply_slab(q, (is_adjoint ? done : last - done) * square_size, is_adjoint, turn);
            turn = is_adjoint ? (turn == 0 ? warps : turn) - 1 : turn + 1 == warps ? 0 : turn + 1;
        }
    }

private:
    // A set of sums is 16 rows of V^H C and then V^H V, whose columns are in the order of row_of_group.
    static constexpr int overlaps_ld = packet_ld<T>(square_size);

    static SHOAL_HOST_DEVICE int set_entries(int ld) { return square_size * (ld + overlaps_ld); }

    // Up to four warps fill a multiprocessor's shared memory with their strips, and must take turns at one
    // set.
    static SHOAL_HOST_DEVICE int sets_for(const StripShape<T> &shape, int warps) {
        return warps <= 4 || shape.rows > 768 ? 1 : warps <= 6 ? 2 : 4;
    }

    SHOAL_DEVICE T *set_at(int index) const { return taus + square_size + index * set_entries(strip.ld); }

    // Gives a square on the diagonal its ones and zeros. With `is_transposed`, its rows are reflectors.
    static SHOAL_DEVICE void write_out(Square<T> &square, int count, bool is_reversed, bool is_transposed) {
        SHOAL_UNROLL
        for (int i = 0; i < 8; i++) {
            const int down = own_row<T>() + i % 2 * panel_width, across = own_term(i / 2);
            const int place = is_transposed ? down : across, row = is_transposed ? across : down;
            const int reflector = place >= count ? -1 : is_reversed ? count - 1 - place : place;
            T &entry = square.entries[i % 2][i / 2];
            entry = row > reflector ? entry : T(row == reflector ? 1 : 0);
        }
    }

    // The warp's first square comes `turn` after the one on the diagonal.
    SHOAL_DEVICE void apply_slab(const Factors<T> &q, int k, bool is_adjoint, int turn) const {
        const int warps = cta_threads() / warp_size, lane = lane_index(),
                  count = smaller(q.count - k, square_size);
        const SquareShare share = {k + turn * square_size, warps * square_size, q.matrix.rows};
        // The slab's columns, in the order in which they act.
        const int first = is_adjoint ? k : k + count - 1, direction = is_adjoint ? 1 : -1;
        const Matrix<T> v = {q.matrix.address(0, first), q.matrix.rows, count, q.matrix.row_step,
                             direction * q.matrix.column_step};
        const T tau = turn == 0 && lane < count ? q.tau[first + direction * lane] : T(0);
        const SquareReader<T> transposed(v.transposed()), plain(v);
        const auto fetch_transposed = [&](int row) { return transposed.at(0, row); };
        const auto fetch = [&](int row) { return plain.at(row, 0); };
        Square<T> square = fetch_transposed(share.first);
        if (const int next = k + direction * square_size; is_within(next, q.count))
            strip.expect_slab(
                Matrix<T>{q.matrix.data, q.matrix.rows, q.count, q.matrix.row_step, q.matrix.column_step}
                    .from(next, next));
        if (turn == 0)
            write_out(square, count, !is_adjoint, true);
        sync_warp();
        with_arithmetic<T>(strip.widens, [&](auto uses_mma) {
            constexpr bool mma = uses_mma.value;
            using V = Multiplied<T, mma>;
            Sums<V, Strip<T>::most_panels> projections = {};
            Sums<V, 2> overlaps = {};
            share.for_each(square, fetch_transposed, [&](int row, const Square<T> &own) {
                const Square<V> left = own.template as<V>(!q.is_conjugated);
                strip.with_width([&](auto panels) {
                    constexpr int used = decltype(panels)::value;
                    const auto right = Terms<V, used>::at(
                        PanelTile<T>{strip.at(row, 0), strip.rows - row, used * panel_width, strip.ld});
                    overlaps.template add<mma, 1>(left, transpose_of(left.template as<V>(true)));
                    projections.template add<mma, 1, used>(left, right);
                });
            });
            if constexpr (fetches_ahead<T>)
                square = fetch(share.first);
            add_up(rounded(projections), rounded(overlaps), turn,
                   smaller(warps, divide_rounding_up(v.rows - k, square_size)));
        });
        const PanelTile<T> weights = {set_at(0), square_size, strip.columns, strip.ld};
        if (turn == 0) {
            if (lane < square_size)
                taus[lane] = conjugate_if(is_adjoint != q.is_conjugated, tau);
            sync_warp();
            if (lane < strip.columns)
                substitute(weights, count);
        }
        if constexpr (!fetches_ahead<T>)
            square = fetch(share.first);
        sync_cta();
        if (turn == 0)
            write_out(square, count, !is_adjoint, false);
        strip.subtract_slab(share, square, fetch, q.is_conjugated, weights, [] { sync_cta(); });
    }

    template <class V, int Panels> static SHOAL_DEVICE Sums<T, Panels> rounded(const Sums<V, Panels> &wide) {
        Sums<T, Panels> sums;
        SHOAL_UNROLL
        for (int i = 0; i < 4 * Panels; i++)
            sums.pairs[i / 4][i / 2 % 2].entries[i % 2] =
                converted<T>(wide.pairs[i / 4][i / 2 % 2].entries[i % 2]);
        return sums;
    }

    // Leaves the totals in the first set. The order of the additions is always the same.
    SHOAL_DEVICE void add_up(Sums<T, Strip<T>::most_panels> projections, Sums<T, 2> overlaps, int turn,
                             int holders) const {
        const auto for_each_pair = [&](int set, auto visit) {
            T *const upper = set_at(set) + own_row<T>() * strip.ld + own_pair(), *const lower =
                                                                                     upper +
                                                                                     panel_width * strip.ld;
            T *const triangle =
                set_at(set) + square_size * strip.ld + own_row<T>() * overlaps_ld + own_pair();
            SHOAL_UNROLL
            for (int j = 0, column = 0; j < Strip<T>::most_panels; j++, column += panel_width)
                if (j == 0 || column < strip.columns)
                    visit(projections.pairs[j][0], upper + column),
                        visit(projections.pairs[j][1], lower + column);
            // Only the upper triangle is used.
            visit(overlaps.pairs[0][0], triangle), visit(overlaps.pairs[1][0], triangle + panel_width);
            visit(overlaps.pairs[1][1], triangle + panel_width * (overlaps_ld + 1));
        };
        // Warp i passes its sums to warp i - sets through set (i - 1) % sets, and the first warp takes all
        // sets.
        const int own_set = turn == 0 ? 0 : (turn - 1) & (sets - 1);
        const int given = turn == 0 ? smaller(sets, holders - 1) : turn + sets < holders;
        SHOAL_NO_UNROLL
        for (int first = ((holders - 2) & -sets) + 1;; first -= sets) {
            if (turn < holders && is_within(turn - first, sets)) {
                SHOAL_NO_UNROLL
                for (int set = own_set; set < own_set + given; set++)
                    for_each_pair(set, [](Pair<T> &pair, const T *place) {
                        const Pair<T> other = Pair<T>::at(place);
                        pair.entries[0] += other.entries[0], pair.entries[1] += other.entries[1];
                    });
                for_each_pair(own_set, [](const Pair<T> &pair, T *place) { pair.store(place); });
            }
            if (first <= 0)
                return;
            sync_cta();
        }
    }

    // A lane for each column. V^H V is Hermitian, so the rows of its upper triangle serve as columns of the
    // lower.
    SHOAL_DEVICE void substitute(const PanelTile<T> &weights, int count) const {
        const T *const overlaps = weights.at(square_size, 0);
        substitute_in_slab(
            weights.at(0, lane_index()), weights.ld, count > panel_width, false,
            [&](int j, int first, T(&entries)[panel_width]) {
                T stored[panel_width];
                load_packets(stored, overlaps + j * overlaps_ld + first);
                SHOAL_UNROLL
                for (int g = 0; g < panel_width; g++)
                    entries[row_of_group<T>(g)] = conjugate(stored[g]);
            },
            [&](int j, T x) { return taus[j] * x; });
    }

    const Strip<T> &strip;
    T *taus; // in the order in which they act. The sets follow.
    int sets;
};

} // namespace shoal
