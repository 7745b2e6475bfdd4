// A strip: a few columns of a block, which a CTA keeps on chip while a factor passes by from global memory.
//
// A strip is small, so several blocks share a multiprocessor and hide one another's chains of steps. The
// factor comes in slabs of 16 columns. The warps share out a slab's squares, and each fetches
// its own straight into registers.
#pragma once

#include "cuda/squares.cuh"

namespace shoal {

template <class T> constexpr int widest_strip = is_complex<T> ? 16 : 32;

// Complex squares would spill if they were fetched early, and one takes long enough to hide another warp's
// loads.
template <class T> constexpr bool fetches_ahead = !is_complex<T>;

// The squares of a slab that one warp takes, by their first rows.
struct SquareShare {
    int first, stride, end;

    SHOAL_DEVICE bool is_empty() const { return first >= end; }

    // Calls use(row, square) for each. `next` is the first, and fetch(row) gives the others.
    template <class T, class Fetch, class Use>
    SHOAL_DEVICE void for_each(Square<T> next, Fetch fetch, Use use) const {
        SHOAL_NO_UNROLL
        for (int row = first; row < end; row += stride) {
            const Square<T> square = next;
            if (fetches_ahead<T> && row + stride < end)
                next = fetch(row + stride);
            use(row, square);
            if (!fetches_ahead<T> && row + stride < end)
                next = fetch(row + stride);
        }
    }
};

template <class T> struct Strip : PanelTile<T> {
    static constexpr int most_panels = widest_strip<T> / panel_width;

    bool widens;                     // single precision goes to the tensor cores
    bool has_few_neighbours = false; // as in a kernel that also factors, whose strips are mostly wide

    // Starts to fill it, and wait_for_copies must follow.
    SHOAL_DEVICE void start_fill(const Matrix<T> &source) const {
        if (!runs_across(source))
            return this->template start_load<true>(0, this->columns, source);
        const int column = lane_index(), present = column < source.columns ? source.rows : 0;
        for_own_runs_down(column < this->columns ? this->rows : 0, source, [&](int row, auto from) {
            T *to = this->at(row, column);
            SHOAL_UNROLL
            for (int i = 0; i < panel_width; i++, to += this->ld)
                copy_or_zero_async(to, from.next(), i < present - row);
        });
    }

    // As far as `target` reaches. `place` is as for PanelTile.
    template <class Place = SameRow>
    SHOAL_DEVICE void drain(const Matrix<T> &target, Place place = {}) const {
        if (!runs_across(target))
            return this->store(0, target, place);
        const int column = lane_index();
        for_own_runs_down(column < target.columns ? target.rows : 0, target, [&](int row, auto to) {
            T run[panel_width];
            SHOAL_UNROLL
            for (int i = 0; i < panel_width; i++)
                run[i] = *this->at(place(row + i), column);
            SHOAL_UNROLL
            for (int i = 0; i < panel_width; i++)
                if (T *const address = to.next(); i < target.rows - row)
                    *address = run[i];
        });
    }

    // Ones on the diagonal that starts in that row, and zeros elsewhere.
    SHOAL_DEVICE void set_identity(int first_row, int count) const {
        for_each_run(this->rows, this->columns, [&](int row, int column) {
            T run[panel_width];
            SHOAL_UNROLL
            for (int j = 0; j < panel_width; j++)
                run[j] = T(row - first_row == column + j && column + j < count ? 1 : 0);
            store_packets(this->at(row, column), run);
        });
    }

    // Reverses the order of its first `count` rows. It ends with a barrier.
    SHOAL_DEVICE void turn_over(int count) const {
        for_each_run(count / 2, this->columns, [&](int row, int column) {
            T upper[panel_width], lower[panel_width];
            load_packets(upper, this->at(row, column)),
                load_packets(lower, this->at(count - 1 - row, column));
            store_packets(this->at(row, column), lower),
                store_packets(this->at(count - 1 - row, column), upper);
        });
        sync_cta();
    }

    // Brings a slab into L2 before the warps fetch it. Many narrow strips keep memory busy without that.
    SHOAL_DEVICE void expect_slab(const Matrix<T> &slab) const {
        constexpr int line = 128 / sizeof(T);
        const int count = smaller(slab.columns, square_size), column = lane_index() % square_size;
        if (!fetches_ahead<T> || count == 0 || (this->columns <= panel_width && !has_few_neighbours))
            return;
        if (runs_across(slab)) {
            SHOAL_NO_UNROLL
            for (int row = thread_index(); row < slab.rows; row += cta_threads())
                prefetch(slab.address(row, 0)), prefetch(slab.address(row, count - 1));
        } else if (column < count) {
            SHOAL_NO_UNROLL
            for (int row = thread_index() / square_size * line; row < slab.rows;
                 row += cta_threads() / square_size * line)
                prefetch(slab.address(row, column));
        }
    }

    // Calls use(panels) with a constant for the strip's width.
    template <int Panels = 1, class Use> SHOAL_DEVICE void with_width(Use use) const {
        if constexpr (Panels < most_panels) {
            if (this->columns > Panels * panel_width)
                return with_width<Panels + 1>(use);
        }
        use(std::integral_constant<int, Panels>{});
    }

    // Subtracts the product of a slab and the first rows of `right` from the warp's share of the rows.
    // `square` is the first of that share, and fetch(row) gives the others. before() comes after `right` is
    // read.
    template <class Fetch, class Before>
    SHOAL_DEVICE void subtract_slab(const SquareShare &share, const Square<T> &square, Fetch fetch,
                                    bool is_conjugated, const PanelTile<T> &right, Before before) const {
        with_arithmetic<T>(widens, [&](auto uses_mma) {
            constexpr bool mma = uses_mma.value;
            using V = Multiplied<T, mma>;
            const auto terms =
                Terms<V, most_panels>::at(PanelTile<T>{right.entries, square_size, right.columns, right.ld});
            before();
            share.for_each(square, fetch, [&](int row, const Square<T> &own) {
                const Square<V> left = own.template as<V>(is_conjugated);
                // Few panels at a time, to spare registers.
                constexpr int most = sizeof(V) == 16 ? 1 : 2;
                SHOAL_UNROLL
                for (int j = 0, column = 0; j < most_panels; j += most, column += most * panel_width) {
                    if (this->columns > column + (most - 1) * panel_width)
                        subtract<mma>(row, column, left, terms.template from<most>(j));
                    else if (most > 1 && this->columns > column)
                        subtract<mma>(row, column, left, terms.template from<1>(j));
                }
            });
        });
    }

private:
    // From the 16 rows at `row`, or the last 8.
    template <bool UsesMma, int Panels, class V>
    SHOAL_DEVICE void subtract(int row, int first, const Square<V> &left,
                               const Terms<V, Panels> &right) const {
        constexpr bool is_widened = !std::is_same_v<V, T>;
        const bool has_second_half = row + panel_width < this->rows;
        T *const upper = this->at(row + own_row<T>(), first + own_pair());
        T *const lower = upper + (has_second_half ? panel_width * this->ld : 0);
        Sums<T, Panels> rest;
        SHOAL_UNROLL
        for (int j = 0, column = 0; j < Panels; j++, column += panel_width)
            rest.pairs[j][0] = Pair<T>::at(upper + column), rest.pairs[j][1] = Pair<T>::at(lower + column);
        if constexpr (is_widened) {
            Sums<V, Panels> product = {};
            product.template add<UsesMma, 1>(left, right);
            SHOAL_UNROLL
            for (int i = 0; i < 4 * Panels; i++)
                rest.pairs[i / 4][i / 2 % 2].entries[i % 2] -=
                    converted<T>(product.pairs[i / 4][i / 2 % 2].entries[i % 2]);
        } else {
            rest.template add<UsesMma, -1>(left, right);
        }
        SHOAL_UNROLL
        for (int j = 0, column = 0; j < Panels; j++, column += panel_width) {
            rest.pairs[j][0].store(upper + column);
            rest.pairs[j][1].store_if(has_second_half, lower + column);
        }
    }

    // Calls visit(first row, walk) for the warp's runs of 8 rows in the lane's column.
    template <class Visit>
    static SHOAL_DEVICE void for_own_runs_down(int end, const Matrix<T> &matrix, Visit visit) {
        SHOAL_NO_UNROLL
        for (int row = warp_index() * panel_width; row < end; row += cta_threads() / warp_size * panel_width)
            visit(row, LineWalk<Memory::global, T>(matrix.address(row, lane_index()), matrix.row_step));
    }

    static SHOAL_DEVICE bool runs_across(const Matrix<T> &matrix) {
        return matrix.row_step != 1 && matrix.row_step != -1;
    }
};

// Solves with a lower triangle of 16 that a warp has staged, for one column of a strip. The unknowns are
// `step` apart, and there may be only 8. column_of(j, first, entries) gives 8 entries of the triangle's
// column j, and finish(j, x) divides an unknown by the diagonal.
template <class T, class ColumnOf, class Finish>
SHOAL_DEVICE void substitute_in_slab(T *column, int step, bool has_second_half, bool is_conjugated,
                                     ColumnOf column_of, Finish finish) {
    T x[square_size];
    SHOAL_UNROLL
    for (int first = 0; first < square_size; first += panel_width) {
        if (first > 0 && !has_second_half)
            return;
        T *places[panel_width];
        SHOAL_UNROLL
        for (int i = 0; i < panel_width; i++, column += step)
            places[i] = column, x[first + i] = conjugate_if(is_conjugated, *column);
        SHOAL_UNROLL
        for (int j = 0; j < first + panel_width; j++) {
            T multipliers[panel_width];
            column_of(j, first, multipliers);
            if (j >= first)
                x[j] = finish(j, x[j]);
            SHOAL_UNROLL
            for (int i = larger(j + 1, first); i < first + panel_width; i++)
                x[i] = multiply_add(-multipliers[i - first], x[j], x[i]);
        }
        SHOAL_UNROLL
        for (int i = 0; i < panel_width; i++)
            *places[i] = conjugate_if(is_conjugated, x[first + i]);
    }
}

} // namespace shoal
