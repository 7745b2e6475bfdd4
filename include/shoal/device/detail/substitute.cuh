// Triangular substitution by a group of lanes: the pieces that trsv and getrs are made of.
//
// Lane i holds rows i, i + Lanes and so on, with their unknowns. A step broadcasts one finished unknown, and
// each lane takes it out of its own rows. Every load is issued before the first step, so the chain of steps
// never waits for memory. To solve with conj(A), callers conjugate the unknowns before and after.
#pragma once

#include <shoal/device/detail/lanes.cuh>
#include <shoal/device/detail/matrix.cuh>

namespace shoal {

enum class Part { below_diagonal, off_diagonal };

template <class T, int N, int Lanes, Memory Where = Memory::global> struct TriangularRows {
    using Group = LaneTeam<Lanes>;
    static constexpr int R = divide_rounding_up(N, Lanes);

    // Shared memory for load_across: a square for each group of a warp.
    struct Crossing {
        T entries[Group::per_warp][R * Lanes][(R * Lanes) | 1];
    };

    T entries[R][N];
    Divisor<T> diagonal[R];

    // The top left N x N of a matrix whose columns are contiguous.
    template <Part part> SHOAL_DEVICE void load(const Group &group, const Matrix<const T> &a) {
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            const int row = group.lane + r * Lanes;
            // A bound on the column that also says whether the row exists: one comparison for each load.
            const int limit = row >= a.rows ? 0 : part == Part::below_diagonal ? row : a.columns;
            const Corner<const T, Where> source(a, row, 0);
            SHOAL_UNROLL
            for (int j = 0; j < N; j++)
                if (is_needed<part>(r, j))
                    entries[r][j] = source.load_if(j < limit, 0, j);
        }
    }

    // The same for a matrix whose rows are contiguous. Lanes read along its rows, then trade through shared
    // memory.
    template <Part part>
    SHOAL_DEVICE void load_across(const Group &group, const Matrix<const T> &a, Crossing &crossing) {
        start_crossing<part>(group, a, crossing);
        finish_crossing<part>(group, crossing);
    }

    template <Part part>
    static SHOAL_DEVICE void start_crossing(const Group &group, const Matrix<const T> &a,
                                            Crossing &crossing) {
        auto &square = crossing.entries[group.slot];
        sync_warp();
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            const int column = group.lane + r * Lanes;
            const int first = column >= a.columns ? a.rows : part == Part::below_diagonal ? column + 1 : 0;
            const Corner<const T> source(a, 0, column);
            SHOAL_UNROLL
            for (int i = part == Part::below_diagonal ? r * Lanes : 0; i < R * Lanes; i++)
                if (!group.is_spare)
                    copy_or_zero_async(&square[i][column], source.address(i, 0), (i >= first) & (i < a.rows));
        }
    }

    template <Part part> SHOAL_DEVICE void finish_crossing(const Group &group, const Crossing &crossing) {
        const auto &square = crossing.entries[group.slot];
        wait_for_copies();
        sync_warp();
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            SHOAL_UNROLL
            for (int j = 0; j < N; j++)
                if (is_needed<part>(r, j))
                    entries[r][j] = square[group.lane + r * Lanes][j];
        }
    }

    SHOAL_DEVICE void load_diagonal(const Group &group, const Matrix<const T> &a, bool is_unit) {
        SHOAL_UNROLL
        for (int r = 0; r < R; r++) {
            const int row = group.lane + r * Lanes;
            diagonal[r] = Divisor<T>(row < a.rows && !is_unit ? load_from<Where>(a.address(row, row)) : T(1));
        }
    }

    // For a whole warp with a row in each lane: `rest` less that row times the vector of the lanes' `x`.
    SHOAL_DEVICE T less_product(T rest, T x) const {
        static_assert(R == 1 && Lanes == warp_size);
        SHOAL_UNROLL
        for (int j = 0; j < N; j++)
            rest = multiply_add(-entries[0][j], shuffle(x, j), rest);
        return rest;
    }

    // Solves with the lower triangle. Without `Divides` its diagonal is taken as 1. `rows` is the same
    // in the whole warp, and spares it most of the steps beyond them.
    template <bool Divides> SHOAL_DEVICE void forwards(const Group &group, T (&x)[R], int rows = N) const {
        SHOAL_UNROLL
        for (int j = 0; j < N - 1; j++) {
            if (j % 8 == 7 && rows <= j + 1)
                break;
            const T solved = group.broadcast(finish<Divides>(x, j / Lanes), j % Lanes);
            SHOAL_UNROLL
            for (int r = j / Lanes; r < R; r++)
                if (r > j / Lanes || group.lane > j % Lanes)
                    x[r] = multiply_add(-entries[r][j], solved, x[r]);
        }
        finish_all<Divides>(x);
    }

    // Solves with the upper triangle of the first n rows.
    template <bool Divides> SHOAL_DEVICE void backwards(const Group &group, T (&x)[R], int n) const {
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            x[r] = group.lane + r * Lanes < n ? x[r] : T(0);
        SHOAL_UNROLL
        for (int j = N - 1; j > 0; j--) {
            const T solved = group.broadcast(finish<Divides>(x, j / Lanes), j % Lanes);
            SHOAL_UNROLL
            for (int r = 0; r <= j / Lanes; r++)
                if (r < j / Lanes || group.lane < j % Lanes)
                    x[r] = multiply_add(-entries[r][j], solved, x[r]);
        }
        finish_all<Divides>(x);
    }

private:
    // Whether any lane's r-th row has its entry j in the part.
    template <Part part> static SHOAL_DEVICE bool is_needed(int r, int j) {
        return part == Part::off_diagonal || j < (r + 1) * Lanes - 1;
    }

    template <bool Divides> SHOAL_DEVICE T finish(const T (&x)[R], int r) const {
        return Divides ? x[r] / diagonal[r] : x[r];
    }

    template <bool Divides> SHOAL_DEVICE void finish_all(T (&x)[R]) const {
        SHOAL_UNROLL
        for (int r = 0; r < R; r++)
            x[r] = finish<Divides>(x, r);
    }
};

template <class T, Memory Where = Memory::global>
using WarpRows = TriangularRows<T, warp_size, warp_size, Where>;

// The next two solve with a lower triangle of any size, by one warp, in squares of 32. They take the squares
// in the order of memory, so that two which share a sector are read one after the other.

// For contiguous columns: substitute within the square on the diagonal, then take its unknowns out of the
// rows below.
template <Memory Where = Memory::global, class T>
SHOAL_DEVICE void substitute_down_columns(const LaneTeam<warp_size> &warp, const Matrix<const T> &a,
                                          bool conjugated, bool is_unit, const Vector<T> &x) {
    WarpRows<T, Where> rows;
    const auto own_entry = [&](int first) {
        return warp.lane < a.rows - first ? conjugate_if(conjugated, x[first + warp.lane]) : T(0);
    };
    const auto set_own_entry = [&](int first, T value) {
        if (warp.lane < a.rows - first)
            x[first + warp.lane] = conjugate_if(conjugated, value);
    };
    for (int column = 0; column < a.rows; column += warp_size) {
        T solved[1] = {own_entry(column)};
        rows.template load<Part::below_diagonal>(warp, a.from(column, column));
        rows.load_diagonal(warp, a.from(column, column), is_unit);
        rows.template forwards<true>(warp, solved, a.rows - column);
        set_own_entry(column, solved[0]);
        SHOAL_NO_UNROLL
        for (int first = column + warp_size; first < a.rows; first += warp_size) {
            const T rest = own_entry(first);
            rows.template load<Part::off_diagonal>(warp, a.from(first, column));
            set_own_entry(first, rows.less_product(rest, solved[0]));
        }
    }
    sync_warp();
}

// For contiguous rows: take out the unknowns found so far, then substitute within the square on the diagonal.
template <class T>
SHOAL_DEVICE void substitute_along_rows(const LaneTeam<warp_size> &warp, const Matrix<const T> &a,
                                        bool conjugated, bool is_unit, const Vector<T> &x,
                                        typename WarpRows<T>::Crossing &crossing) {
    WarpRows<T> rows;
    // A crossing is free again once its square is in registers, so the next is on its way during the work.
    const auto start_square = [&](int row, int column) {
        if (column < row)
            rows.template start_crossing<Part::off_diagonal>(warp, a.from(row, column), crossing);
        else
            rows.template start_crossing<Part::below_diagonal>(warp, a.from(row, column), crossing);
    };
    if (a.rows > 0)
        start_square(0, 0);
    for (int first = 0; first < a.rows; first += warp_size) {
        const bool exists = warp.lane < a.rows - first;
        T rest[1] = {exists ? conjugate_if(conjugated, x[first + warp.lane]) : T(0)};
        for (int column = 0; column < first; column += warp_size) {
            const T solved = conjugate_if(conjugated, x[column + warp.lane]);
            rows.template finish_crossing<Part::off_diagonal>(warp, crossing);
            start_square(first, column + warp_size);
            rest[0] = rows.less_product(rest[0], solved);
        }
        rows.template finish_crossing<Part::below_diagonal>(warp, crossing);
        if (first + warp_size < a.rows)
            start_square(first + warp_size, 0);
        rows.load_diagonal(warp, a.from(first, first), is_unit);
        rows.template forwards<true>(warp, rest, a.rows - first);
        if (exists)
            x[first + warp.lane] = conjugate_if(conjugated, rest[0]);
    }
    sync_warp();
}

// Only `Across`, for contiguous rows, uses the crossing.
template <bool Across, class T>
SHOAL_DEVICE void substitute_by_warp(const LaneTeam<warp_size> &warp, const Matrix<const T> &a,
                                     bool conjugated, bool is_unit, const Vector<T> &x,
                                     typename WarpRows<T>::Crossing &crossing) {
    if constexpr (Across)
        substitute_along_rows(warp, a, conjugated, is_unit, x, crossing);
    else
        substitute_down_columns(warp, a, conjugated, is_unit, x);
}

} // namespace shoal
