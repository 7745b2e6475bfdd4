// Shifted QR on a real tridiagonal or bidiagonal matrix, by one thread and a sweep at a time. It notes the
// rotations, for others to apply to the vectors.
#pragma once

#include <shoal/device/detail/matrix.cuh>
#include <shoal/device/detail/rotations.cuh>
#include <shoal/device/detail/runs.cuh>

namespace shoal {

// What a sweep has done: `count` rotations, of the columns first and first + step, then of that and the next,
// and so on.
struct alignas(16) QrSweep {
    int first, step, count;
    int gives_up; // with a count of 0: the sweeps have run out, and the matrix is not diagonal
};

// Takes one unreduced part of the matrix at a time. Sweeps run towards that part's smaller end, where the
// values split off.
template <class R> class SplittingMatrix {
public:
    SHOAL_DEVICE SplittingMatrix(R *diagonal, R *beside, int order, R allowed_error)
        : d(diagonal), e(beside), tolerance(allowed_error), n(order) {}

protected:
    using Range = SpectralRange<R>;

    R *d, *e;
    int start = 0, last = 0, step = 1; // what is left of the part
    int sweeps = 0;                    // since a value split off

    // Between row i and the next in the direction of the sweeps.
    SHOAL_DEVICE R &coupling(int i) const { return e[step > 0 ? i : i - 1]; }

    SHOAL_DEVICE bool splits_after(int i) const {
        return Range::is_negligible(coupling(i) * coupling(i), d[i], d[i + step], sweeps, tolerance);
    }

    // Passes the values that have split off. Returns whether a sweep is needed and allowed.
    SHOAL_DEVICE bool find_work() {
        SHOAL_NO_UNROLL
        while (true) {
            SHOAL_NO_UNROLL
            while (last != start && splits_after(last - step))
                last -= step, sweeps = 0;
            if (last != start || unvisited == n)
                return last != start && all_sweeps++ / Range::most_sweeps < n + 2;
            begin_part();
        }
    }

    SHOAL_DEVICE QrSweep no_sweep() const { return {0, 0, 0, last != start}; }

private:
    R tolerance;
    int n, unvisited = 0; // where the next part starts
    int all_sweeps = 0;

    SHOAL_DEVICE void begin_part() {
        const int low = unvisited;
        int high = low;
        step = 1;
        SHOAL_NO_UNROLL
        while (high + 1 < n && !splits_after(high))
            high++;
        unvisited = high + 1, step = magnitude(d[low]) >= magnitude(d[high]) ? 1 : -1;
        start = step > 0 ? low : high, last = step > 0 ? high : low;
    }
};

template <class R> class TridiagonalSweeps : SplittingMatrix<R> {
public:
    // So many entries beyond each end of the diagonals must be free, which spares the loop its tests.
    static constexpr int sides = 1, margin = 2;

    SHOAL_DEVICE TridiagonalSweeps(R *diagonal, R *beside, int order)
        : SplittingMatrix<R>(diagonal, beside, order, Range::rounding) {}

    // Its count is 0 once there is no more to do.
    SHOAL_DEVICE QrSweep next(Rotation<R> *rotations) {
        if (!this->find_work())
            return this->no_sweep();
        this->sweeps++;
        const int count = (last - start) * step;
        const WilkinsonShift<R> shift(d[last - step], this->coupling(last - step), d[last]);
        R *diagonal = d + start, *beside = &this->coupling(start);
        TridiagonalSweep<R> sweep(shift, *diagonal, *beside, diagonal[step]);
        const R *further_coupling = beside, *further_diagonal = diagonal + step;
        EntryPair<R> next = {*(further_coupling += step), *(further_diagonal += step)};
        SHOAL_UNROLL_TWICE
        for (int k = 0; k < count; k++) {
            sweep.step(next.first, next.second);
            next = {*(further_coupling += step), *(further_diagonal += step)};
            *diagonal = sweep.finished, beside[-step] = sweep.coupling_before, rotations[k] = sweep.turn;
            diagonal += step, beside += step;
        }
        *diagonal = sweep.last_diagonal(), beside[-step] = sweep.last_coupling();
        return {start, step, count, 0};
    }

private:
    using Base = SplittingMatrix<R>;
    using Base::d, Base::start, Base::last, Base::step;
    using Range = SpectralRange<R>;
};

// Golub and Kahan's. It squares its shift, so it cannot tell apart values that differ by a few roundings.
template <class R> class BidiagonalSweeps : SplittingMatrix<R> {
public:
    static constexpr int sides = 2, margin = 0;

    SHOAL_DEVICE BidiagonalSweeps(R *diagonal, R *beside, int order)
        : SplittingMatrix<R>(diagonal, beside, order, 8 * Range::rounding) {}

    // Likewise. rotations[2 k] is for the left vectors, and the one after it for the right ones.
    SHOAL_DEVICE QrSweep next(Rotation<R> *rotations) {
        if (!this->find_work())
            return this->no_sweep();
        if (is_unsure || !is_within((first - start) * step, (last - start) * step) ||
            this->sweeps >= sweeps_before_search)
            search_for_split();
        this->sweeps++;
        const int count = (last - first) * step;
        chase(count, rotations);
        return {first, step, count, 0};
    }

private:
    using Base = SplittingMatrix<R>;
    using Base::d, Base::start, Base::last, Base::step, Base::coupling;
    using Range = SpectralRange<R>;

    // A split in the middle is seldom, and is sought only where the end is slow to split off.
    static constexpr int sweeps_before_search = 4;

    int first = -1;                  // of the rows that no split is known in
    bool is_unsure = false;          // whether to search before the next sweep
    bool is_nearly_singular = false; // by that search

    SHOAL_DEVICE void search_for_split() {
        R least = magnitude(d[last]), most = least;
        SHOAL_NO_UNROLL
        for (first = last; first != start && !this->splits_after(first - step); first -= step) {
            const R size = magnitude(d[first - step]);
            least = smaller(least, size),
            most = larger(most, larger(size, magnitude(coupling(first - step))));
        }
        if (first != start)
            coupling(first - step) = 0;
        is_unsure = false, is_nearly_singular = least <= Range::rounding * most;
    }

    // The smaller singular value of the last 2 x 2 block.
    SHOAL_DEVICE R bidiagonal_shift() const {
        const R x = magnitude(d[last - step]), y = magnitude(d[last]),
                square = coupling(last - step) * coupling(last - step);
        return 2 * x * y *
               reciprocal_in_range(SquareRoot<R>(add_square(square, x + y)).root +
                                   SquareRoot<R>(add_square(square, x - y)).root);
    }

    // A sweep backwards is one forwards on the transpose, so the sides change places.
    SHOAL_DEVICE void chase(int count, Rotation<R> *rotations) {
        const R shift = bidiagonal_shift(), size = magnitude(d[first]);
        Rotation<R> *of_rows = rotations + (step > 0 ? 0 : 1), *of_columns = rotations + (step > 0);
        if (is_nearly_singular ||
            shift * shift <= multiply_add(size * size, Range::rounding, Range::least_square))
            return is_unsure = true, chase_without_shift(count, of_rows, of_columns);
        R *diagonal = d + first, *beside = &coupling(first);
        R own = *diagonal, own_coupling = *beside;
        const R inverse = reciprocal_in_range(larger(size, shift));
        R behind = (size - shift) * ((size + shift) * inverse), bulge = own_coupling * (own * inverse);
        SHOAL_NO_UNROLL
        for (int k = 0; k < count; k++, diagonal += step, beside += step) {
            const R next = diagonal[step], next_coupling = k + 1 < count ? beside[step] : 0;
            const Givens<R> columns(behind, bulge);
            columns.apply(own, own_coupling);
            const Givens<R> rows(own, columns.sine * next);
            behind = own_coupling, own = columns.cosine * next;
            rows.apply(behind, own);
            bulge = rows.sine * next_coupling, own_coupling = rows.cosine * next_coupling;
            if (k > 0)
                beside[-step] = columns.length;
            *diagonal = rows.length, *of_columns = columns, *of_rows = rows, of_columns += sides,
            of_rows += sides;
        }
        *diagonal = own, beside[-step] = behind;
    }

    // Demmel and Kahan's sweep. It subtracts nothing, so it keeps small values, and it takes a zero on the
    // diagonal to the end, which a shift cannot pass.
    SHOAL_DEVICE void chase_without_shift(int count, Rotation<R> *of_rows, Rotation<R> *of_columns) const {
        R *diagonal = d + first, *beside = &coupling(first);
        R cosine = 1;
        Rotation<R> before = {1, 0};
        SHOAL_NO_UNROLL
        for (int k = 0; k < count; k++, diagonal += step, beside += step) {
            const Givens<R> columns(*diagonal * cosine, *beside);
            const Givens<R> rows(before.cosine * columns.length, diagonal[step] * columns.sine);
            if (k > 0)
                beside[-step] = before.sine * columns.length;
            *diagonal = rows.length, cosine = columns.cosine, before = rows;
            *of_columns = columns, *of_rows = rows, of_columns += sides, of_rows += sides;
        }
        const R rest = *diagonal * cosine;
        *diagonal = rest * before.cosine, beside[-step] = rest * before.sine;
    }
};

} // namespace shoal
