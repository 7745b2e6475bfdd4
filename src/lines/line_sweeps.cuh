// Substitution with a line's factors, by one thread.
#pragma once

#include "lines/factor_line.h"
#include "lines/lines_tuning.cuh"

namespace shoal {

// Goes through a line's entries by position, two at a time in either direction. A ring's positions alternate
// between its two ends.
template <class T> struct PositionCursor {
    T *places[2];
    int64_t steps[2];

    // At an even position and the one after it.
    SHOAL_DEVICE PositionCursor(const Vector<T> &line, bool is_periodic, int position)
        : places{line.address(row_at(position, line.length, is_periodic)),
                 line.address(row_at(position + 1, line.length, is_periodic))},
          steps{is_periodic ? line.step : 2 * line.step, is_periodic ? -line.step : 2 * line.step} {}

    // Of the next position with this parity.
    SHOAL_DEVICE T *take(int position, int way) {
        T *const place = places[position & 1];
        places[position & 1] += way * steps[position & 1];
        return place;
    }
};

// What a line's sweeps would wait for unless they asked ahead.
struct Streaming {
    bool factors, x;
};

// Each sweep loads what a few rows need before it works on them, so that only the chain through x remains.
template <class T, int Width, bool Interchanges> class LineSweeps {
public:
    // Returns whether the solution is finite. Zero times an infinity is NaN, so whatever is not reaches the
    // first row.
    static SHOAL_DEVICE bool solve(line_factors factors, const Vector<T> &x, bool is_periodic,
                                   Streaming streams) {
        forwards(factors, x, is_periodic, streams);
        return has_finite_value(backwards(factors, x, is_periodic, streams));
    }

private:
    static constexpr int rows = Interchanges ? 2 : Width * sizeof(T) > 16 ? 4 : ROWS_AT_ONCE;
    static constexpr int reach = Interchanges ? 2 * Width : Width;

    static SHOAL_DEVICE void ask_ahead(line_factors factors, int first_plane, int planes, const Vector<T> &x,
                                       bool is_periodic, int position, Streaming streams) {
        if (position % ROWS_AT_ONCE != 0 || !is_within(position, x.length))
            return;
        SHOAL_NO_UNROLL
        for (int plane = 0; streams.factors && plane < planes; plane++)
            prefetch(factor_at(factors, first_plane + plane, position));
        SHOAL_NO_UNROLL
        for (int i = position; streams.x && i < smaller(position + ROWS_AT_ONCE, x.length);
             i += x.step == 1 && !is_periodic ? 4 : 1)
            prefetch(x.address(row_at(i, x.length, is_periodic)));
    }

    static SHOAL_DEVICE void forwards(line_factors factors, const Vector<T> &x, bool is_periodic,
                                      Streaming streams) {
        const int n = x.length;
        PositionCursor<T> given(x, is_periodic, 0), solved = given;
        T window[Width + 1];
        SHOAL_UNROLL
        for (int i = 0; i < Width; i++) {
            const T *const place = given.take(i, 1);
            window[i] = i < n ? *place * real_part(*factor_at(factors, SCALE_PLANE, i)) : T(0);
        }
        SHOAL_NO_UNROLL
        for (int first = 0; first < n; first += rows) {
            if (streams.factors || streams.x)
                ask_ahead(factors, SCALE_PLANE, Width + 1, x, is_periodic, first + tuning::rows_ahead,
                          streams);
            T coming[rows], multipliers[rows][Width];
            int below[rows];
            SHOAL_UNROLL
            for (int i = 0; i < rows; i++) {
                const T *const place = given.take(i + Width, 1);
                coming[i] = i + Width < n - first
                                ? *place * real_part(*factor_at(factors, SCALE_PLANE, first + i + Width))
                                : T(0);
                below[i] = Interchanges ? static_cast<int>(real_part(
                                              *factor_at(factors, interchange_plane(Width), first + i)))
                                        : 0;
                SHOAL_UNROLL
                for (int j = 0; j < Width; j++)
                    multipliers[i][j] = *factor_at(factors, lower_plane(j + 1), first + i);
            }
            SHOAL_UNROLL
            for (int i = 0; i < rows; i++) {
                window[Width] = coming[i];
                const T displaced = window[0];
                T value = displaced;
                SHOAL_UNROLL
                for (int j = 1; Interchanges && j <= Width; j++)
                    value = select(below[i] == j, window[j], value),
                    window[j] = select(below[i] == j, displaced, window[j]);
                SHOAL_UNROLL
                for (int j = 0; j < Width; j++)
                    window[j] = multiply_add(multipliers[i][j], -value, window[j + 1]);
                T *const place = solved.take(i, 1);
                if (i < n - first)
                    *place = value;
            }
        }
    }

    // Returns the first unknown.
    static SHOAL_DEVICE T backwards(line_factors factors, const Vector<T> &x, bool is_periodic,
                                    Streaming streams) {
        const int n = x.length, last = (n - 1) & -rows;
        PositionCursor<T> given(x, is_periodic, last + rows - 2), solved = given;
        T window[rows + reach] = {};
        SHOAL_NO_UNROLL
        for (int first = last; first >= 0; first -= rows) {
            if (streams.factors || streams.x)
                ask_ahead(factors, pivot_plane(Width), reach + 1, x, is_periodic, first - tuning::rows_ahead,
                          streams);
            T upper[rows][reach];
            SHOAL_UNROLL
            for (int j = reach - 1; j >= 0; j--)
                window[rows + j] = window[j];
            SHOAL_UNROLL
            for (int i = rows - 1; i >= 0; i--) {
                const T *const place = given.take(i, -1);
                window[i] =
                    (i < n - first ? *place : T(0)) * *factor_at(factors, pivot_plane(Width), first + i);
                SHOAL_UNROLL
                for (int j = 0; j < reach; j++)
                    upper[i][j] = *factor_at(factors, upper_plane(Width, j + 1), first + i);
            }
            SHOAL_UNROLL
            for (int i = rows - 1; i >= 0; i--) {
                SHOAL_UNROLL
                for (int j = reach - 1; j >= 0; j--)
                    window[i] = multiply_add(upper[i][j], -window[i + 1 + j], window[i]);
                T *const place = solved.take(i, -1);
                if (i < n - first)
                    *place = window[i];
            }
        }
        return window[0];
    }
};

} // namespace shoal
