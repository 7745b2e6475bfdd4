// The products of a warp that works on two panels of a ColumnTile, 8 rows at a time.
//
// Lane (g, t) has rows 2t and 2t + 1 of one column in each panel. That is the layout of a transposed product
// on the FP64 tensor cores, where one product's result is the next one's factor as it stands. Single
// precision is widened for them. Without those, a lane keeps all eight terms of its columns.
#pragma once

#include "cuda/column_tile.cuh"

namespace shoal {

// Up to 8 columns of a tile as the left factor of a product. The last stands in for any that are missing.
template <class T> struct LeftPanel {
    const T *entries;
    int ld, count;

    SHOAL_DEVICE const T *column(int j) const { return entries + smaller(j, count - 1) * ld; }
};

// A mask gives what an entry of a left panel stands for.
struct Unmasked {
    template <class T> SHOAL_DEVICE T operator()(int /*row*/, int /*column*/, T entry) const { return entry; }
};

// With `Panels` of 1 it is only the first of the two.
template <class T, int Panels = 2> class PanelPair {
public:
    static constexpr bool uses_mma = compiles_for_fast_mma;
    static constexpr int terms = uses_mma ? 2 : panel_width;

    // A lane's part of 8 rows of the panels.
    struct Right {
        T entries[Panels][terms];
    };

    // The panels start at those columns, and are cut off before `end`. Lanes beyond that read a column of the
    // pair, since another warp may be writing any other.
    SHOAL_DEVICE PanelPair(const ColumnTile<T> &tile, int first, int second, int end) {
        SHOAL_UNROLL
        for (int p = 0; p < Panels; p++) {
            const int start = p == 0 ? first : second, column = start + own_row<T>();
            exists[p] = column < end;
            columns[p] = p > 0 && start >= end ? columns[0] : tile.at(0, smaller(column, end - 1));
        }
    }

    // The rows row_of(0) to before row_of(count) with that sign, and then zeros. It ends with the warp's
    // barrier.
    template <int Sign, class RowOf> SHOAL_DEVICE Right rows(RowOf row_of, int count) const {
        Right right;
        SHOAL_UNROLL
        for (int i = 0; i < terms; i++) {
            const int row = row_of(smaller(term(i), count - 1));
            SHOAL_UNROLL
            for (int p = 0; p < Panels; p++)
                right.entries[p][i] =
                    select(term(i) < count, Sign < 0 ? -columns[p][row] : columns[p][row], T(0));
        }
        sync_warp();
        return right;
    }

    // Adds left * right to `pieces` runs of 8 rows from `row`, and leaves the sums `shift` entries on.
    template <int Batch = 0, class Mask = Unmasked>
    SHOAL_DEVICE void add_product(const LeftPanel<T> &left, const Right &right, int row, int pieces,
                                  Mask mask = {}, int shift = 0) const {
        const int own = uses_mma ? lane_index() / 4 : own_pair();
        const T *factors[terms];
        SHOAL_UNROLL
        for (int i = 0; i < terms; i++)
            factors[i] = left.column(term(i)) + own;
        in_batches<Batch ? Batch : usual_batch>(pieces, [&](auto batch) {
            Pair<T> sums[batch.value][Panels];
            SHOAL_UNROLL
            for (int b = 0, at = row; b < batch.value; b++, at += panel_width) {
                SHOAL_UNROLL
                for (int p = 0; p < Panels; p++)
                    sums[b][p] = Pair<T>::at(columns[p] + own_pair() + at);
                add_piece(sums[b], right, [&](int i, int e) {
                    return mask(at + own + e, term(i),
                                uses_mma ? factors[i][at] : Pair<T>::at(factors[i] + at).entries[e]);
                });
            }
            // A lane without a column has read another's.
            sync_warp();
            SHOAL_UNROLL
            for (int b = 0; b < batch.value; b++, row += panel_width) {
                SHOAL_UNROLL
                for (int p = 0; p < Panels; p++)
                    sums[b][p].store_if(exists[p], columns[p] + own_pair() + shift + row);
            }
        });
    }

    // The adjoint of `left` times the panels, which a lane sums over its own rows.
    struct Projection {
        Pair<T> pairs[terms / 2][Panels];
    };

    // Takes in `pieces` runs of 8 rows from `row`. own_mask(row, entry) is for the panels' own entries.
    template <int Batch = 0, class Mask = Unmasked, class OwnMask = Unmasked>
    SHOAL_DEVICE void project(Projection &sums, const LeftPanel<T> &left, int row, int pieces, Mask mask = {},
                              OwnMask own_mask = {}) const {
        in_batches<Batch ? Batch : usual_batch>(pieces, [&](auto batch) {
            SHOAL_UNROLL
            for (int b = 0; b < batch.value; b++, row += panel_width) {
                const int own = row + own_pair();
                const auto masked = [&](const T *column, int j, auto with) {
                    const Pair<T> pair = Pair<T>::at(column + own);
                    return Pair<T>{{with(own, j, pair.entries[0]), with(own + 1, j, pair.entries[1])}};
                };
                Pair<T> panels[Panels];
                SHOAL_UNROLL
                for (int p = 0; p < Panels; p++)
                    panels[p] = masked(columns[p], own_row<T>(), own_mask);
                SHOAL_UNROLL
                for (int i = 0; i < (uses_mma ? 1 : panel_width); i++) {
                    const int j = uses_mma ? own_row<T>() : i;
                    project_piece(sums, i, panels, masked(left.column(j), j, mask));
                }
            }
        });
    }

    // Completes the sums. Then sums.pairs[i / 2][p].entries[i % 2] belongs to column projected(i) of `left`.
    static SHOAL_DEVICE void finish(Projection &sums) {
        SHOAL_UNROLL
        for (int i = 0; i < terms * Panels && !uses_mma; i++) {
            T &sum = sums.pairs[i % terms / 2][i / terms].entries[i % 2];
            sum = sum_over_lanes<4>(sum);
        }
    }

    static SHOAL_DEVICE int projected(int i) { return uses_mma ? row_of_group<T>(own_pair() + i) : i; }

    // An 8 x 8 matrix, given as square(row, column), times finished sums.
    template <class Entries> static SHOAL_DEVICE Right mixed(Entries square, const Projection &sums) {
        Right given, right;
        SHOAL_UNROLL
        for (int i = 0; i < terms * Panels; i++)
            given.entries[i / terms][i % terms] = sums.pairs[i % terms / 2][i / terms].entries[i % 2];
        Pair<T> own[Panels] = {};
        add_piece(own, given, [&](int i, int e) {
            return square((uses_mma ? lane_index() / 4 : own_pair()) + e, projected(i));
        });
        SHOAL_UNROLL
        for (int i = 0; i < terms * Panels; i++) {
            const T entry = own[i / terms].entries[i % 2];
            right.entries[i / terms][i % terms] = uses_mma ? entry : shuffle(entry, i % terms / 2, 4);
        }
        return right;
    }

private:
    // A batch's loads all come before its stores. Lanes that multiply have enough to do in one piece.
    static constexpr int usual_batch = !uses_mma ? 1 : is_complex<T> ? 2 : 4;

    static SHOAL_DEVICE int term(int i) { return uses_mma ? own_pair() + i : i; }

    // left(i, e) is the lane's i-th term, in its row e. Tensor cores need only one row from a lane.
    template <class Left>
    static SHOAL_DEVICE void add_piece(Pair<T> (&sums)[Panels], const Right &right, Left left) {
        if constexpr (!uses_mma) {
            const auto &a = right.entries;
            SHOAL_UNROLL
            for (int i = 0; i < terms; i++) {
                const T factors[2] = {left(i, 0), left(i, 1)};
                SHOAL_UNROLL
                for (int e = 0; e < 2 * Panels; e++)
                    sums[e / 2].entries[e % 2] =
                        multiply_add(factors[e % 2], a[e / 2][i], sums[e / 2].entries[e % 2]);
            }
        } else if constexpr (is_single<T>) {
            Pair<Multiplied<T, true>> product[Panels] = {};
            add_by_mma(product, right, left);
            SHOAL_UNROLL
            for (int e = 0; e < 2 * Panels; e++)
                sums[e / 2].entries[e % 2] += converted<T>(product[e / 2].entries[e % 2]);
        } else {
            add_by_mma(sums, right, left);
        }
    }

    template <class Wide, class Left>
    static SHOAL_DEVICE void add_by_mma(Pair<Wide> (&sums)[Panels], const Right &right, Left left) {
        const auto a = [&](int panel, int i) { return converted<Wide>(right.entries[panel][i]); };
        const auto b = [&](int i) { return converted<Wide>(left(i, 0)); };
        if constexpr (Panels == 2) {
            mma_16x8x8(sums[0].entries[0], sums[0].entries[1], sums[1].entries[0], sums[1].entries[1],
                       {a(0, 0), a(1, 0), a(0, 1), a(1, 1)}, {b(0), b(1)});
        } else {
            SHOAL_UNROLL
            for (int i = 0; i < terms; i++)
                mma_8x8x4(sums[0].entries[0], sums[0].entries[1], a(0, i), b(i));
        }
    }

    static SHOAL_DEVICE void project_piece(Projection &sums, int i, const Pair<T> (&panels)[Panels],
                                           const Pair<T> &left) {
        Right own;
        SHOAL_UNROLL
        for (int e = 0; e < 2 * Panels; e++) {
            const T entry = own.entries[e / 2][e % 2] = panels[e / 2].entries[e % 2];
            if constexpr (!uses_mma) {
                T &sum = sums.pairs[i / 2][e / 2].entries[i % 2];
                sum = multiply_add(conjugate(left.entries[e % 2]), entry, sum);
            }
        }
        if constexpr (uses_mma)
            add_piece(sums.pairs[0], own, [&](int e, int /*row*/) { return conjugate(left.entries[e]); });
    }

    T *columns[Panels];
    bool exists[Panels];
};

} // namespace shoal
