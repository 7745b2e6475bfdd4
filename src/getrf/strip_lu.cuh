// Left-looking LU of one block, by one CTA.
//
// Each strip in turn is read, meets the columns of L so far, is factored on chip and is written. Later
// interchanges never reach back into global memory: a strip meets each earlier one in the order that the rows
// had then. One pass at the end gives L LAPACK's order.
#pragma once

#include "getrf/strip_interchange.cuh"
#include "trsv/strip_solve.cuh"

#include <shoal/device/detail/lu_tile.cuh>

namespace shoal {

// A table of rows, as PanelTile takes it.
struct RowTable {
    static constexpr bool may_skip = false;
    const int *places;

    SHOAL_DEVICE int operator()(int row) const { return places[row]; }
};

template <class T> class StripLu {
    static constexpr int rows_per_lane = sizeof(T) == 16 ? 2 : 4;
    using Tile = LuTile<T, LuJob::factor, rows_per_lane, CallersRoom>;

public:
    // Just above 96 rows, a third warp leaves fewer blocks to compete for L2.
    static StripNeeds needs(int m, int n, int64_t blocks) {
        return {m, n, m > 96 && m <= 144 && n > widest_strip<T> ? 48 : Tile::Panel::rows_per_warp, true,
                blocks};
    }

    // Beyond the strip come `tables` numbers for each row, of which the first are the pivots, and then a
    // room.
    static size_t extra_bytes(const StripShape<T> &shape, int threads, int tables) {
        const size_t table_bytes = sizeof(int) * static_cast<size_t>(shape.rows);
        return table_bytes * static_cast<size_t>(tables) +
               std::max(
                   {table_bytes, sizeof(StripSolver<T>), Tile::Panel::shared_bytes(shape.rows, threads)});
    }

    SHOAL_DEVICE StripLu(const StripShape<T> &strips, int table_count) : shape(strips), tables(table_count) {}

    SHOAL_DEVICE int *table(int index) const { return shape.template beyond<int>() + index * shape.rows; }
    SHOAL_DEVICE int *pivots() const { return table(0); }
    SHOAL_DEVICE StripSolver<T> &solver() const { return *reinterpret_cast<StripSolver<T> *>(table(tables)); }

    // After put_in_order, and until the solver is used: where each row went.
    SHOAL_DEVICE int *places() const { return table(tables); }

    // `factors` may be `a`. Every thread calls inspect(strip, first column) on each strip as it was, and
    // review on it once it is factored. The last strip has `spare_columns` more, which are eliminated too.
    // Returns getrf's info. A Schur complement holds no pivot, and starts a strip of its own.
    template <class Inspect = IgnoreStrip, class Review = IgnoreStrip>
    SHOAL_DEVICE int factor(const Matrix<T> &a, const Matrix<T> &factors, int steps, bool is_pivoted,
                            bool leaves_schur, int spare_columns = 0, Inspect inspect = {},
                            Review review = {}) const {
        const auto end_of_strip = [&](int first) {
            return smaller(leaves_schur && first < steps ? steps : a.columns, first + shape.width);
        };
        int first_zero = 0;
        SHOAL_NO_UNROLL
        for (int first = 0; first < a.columns && steps > 0; first = end_of_strip(first)) {
            Matrix<T> source = a.from(0, first);
            source.columns = end_of_strip(first) - first;
            const Strip<T> strip = shape.strip(a.rows, source.columns + spare_columns);
            strip.template start_load<true>(0, strip.columns, source);
            Matrix<T> lower = factors;
            lower.columns = smaller(first, steps);
            strip.expect_slab(lower);
            wait_for_copies();
            sync_cta();
            inspect(strip, first);
            solver().solve(
                strip, {lower, true, false}, 0,
                EarlierInterchanges{strip, is_pivoted ? pivots() : nullptr, shape.width, lower.columns});
            Matrix<T> target = factors.from(0, first);
            target.columns = source.columns;
            sync_cta();
            if (first < steps) {
                const Tile rest(strip.from_row(first), (leaves_schur ? steps : a.rows) - first,
                                target.columns, {reinterpret_cast<char *>(table(tables))});
                rest.factor({is_pivoted, is_pivoted ? pivots() + first : nullptr, first});
                first_zero =
                    first_zero == 0 && rest.first_zero() != 0 ? first + rest.first_zero() : first_zero;
            }
            strip.store(0, target);
            review(strip, first);
            sync_cta();
        }
        return first_zero;
    }

    // Gives L the later interchanges, from the last strip to the first. Only rows that move are touched. It
    // ends with a barrier.
    SHOAL_DEVICE void put_in_order(const Matrix<T> &factors, bool needs_places) const {
        const int steps = smaller(factors.rows, factors.columns);
        int *const place = places();
        for (int row = thread_index(); row < whole_panels(factors.rows); row += cta_threads())
            place[row] = row;
        sync_cta();
        SHOAL_NO_UNROLL
        for (int first = (steps - 1) / shape.width * shape.width; first >= (needs_places ? 0 : 1);
             first -= shape.width) {
            if (warp_uniform(warp_index()) == 0)
                Interchanges{pivots(), first, smaller(first + shape.width, steps), true}.apply(place, 1, 1);
            sync_cta();
            if (first == 0)
                break;
            const Strip<T> strip = shape.strip(factors.rows - first, shape.width);
            Matrix<T> lower = factors.from(first, first - shape.width);
            lower.columns = shape.width;
            strip.template start_load<true>(0, shape.width, lower, MovedRows{place + first, first, true});
            wait_for_copies();
            sync_cta();
            strip.store(0, lower, MovedRows{place + first, first, false});
            sync_cta();
        }
    }

private:
    // The rows from `first` down that a table moves, in their new places or their old ones.
    struct MovedRows {
        static constexpr bool may_skip = true;
        const int *places;
        int first;
        bool is_new;

        SHOAL_DEVICE int operator()(int row) const {
            const int place = places[row] - first;
            return place == row ? -1 : is_new ? place : row;
        }
    };

    // A strip meets the interchanges of each earlier one right before its columns.
    struct EarlierInterchanges {
        const Strip<T> &strip;
        const int *pivots; // or NULL
        int width, steps;  // strips that are not the only one are 16 or 32 wide

        SHOAL_DEVICE bool comes_before(int k) const { return pivots && (k & (width - 1)) == 0; }

        SHOAL_DEVICE void run(int k) const {
            Interchanges{pivots, k, smaller(k + width, steps), false}.apply(strip.entries, strip.columns,
                                                                            strip.ld);
        }
    };

    const StripShape<T> &shape;
    int tables;
};

} // namespace shoal
