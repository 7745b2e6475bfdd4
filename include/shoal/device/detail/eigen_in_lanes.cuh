// Eigenvalues of a small real block, whose rows are dealt out to the registers of a group of lanes. A block
// of order n below N goes on with zeros, which nothing mixes with it.
//
// Reflectors make it tridiagonal, and pass between the lanes through the group's tile of shared memory. Then
// every lane makes the same QR sweeps on a copy of its own, and turns its own rows of the vectors as it goes.
// So the iteration needs no talk, and a block's bits do not depend on its neighbours.
#pragma once

#include <shoal/device/detail/lanes.cuh>
#include <shoal/device/detail/raw_reflector.cuh>
#include <shoal/device/detail/rotations.cuh>
#include <shoal/device/detail/unrolled.cuh>

namespace shoal {

template <class T, int N, int Lanes> class EigenInLanes {
public:
    static_assert(!is_complex<T> && is_power_of_two<Lanes> && N % Lanes == 0 && N >= 2 * Lanes);
    using Group = LaneTeam<Lanes>;

    // `tile` is N x N and packed, and has the block in its lower triangle. The vectors replace it, and
    // `values` gets N entries. Returns whether it succeeds. The whole warp calls it, between barriers.
    static SHOAL_DEVICE bool solve(const Group &group, T *tile, T *values, int n, bool wants_vectors) {
        EigenInLanes work(group, tile, wants_vectors);
        const SpectralScale<T> scale = work.load();
        work.tridiagonalise(values);
        const bool succeeds = work.iterate(scale.is_finite ? n : 1) && scale.is_finite;
        work.store(values, scale, n, succeeds);
        return succeeds;
    }

private:
    using Range = SpectralRange<T>;
    static constexpr int own_rows = N / Lanes;

    const Group &group;
    T *const tile;
    const bool wants_vectors;
    T rows[own_rows][N]; // of the block, and then of the vectors

    SHOAL_DEVICE EigenInLanes(const Group &lanes, T *own_tile, bool with_vectors)
        : group(lanes), tile(own_tile), wants_vectors(with_vectors) {}

    SHOAL_DEVICE int row(int r) const { return group.lane + r * Lanes; }
    SHOAL_DEVICE T &at(int i, int j) const { return tile[i + j * N]; }

    // Each lane's tridiagonal matrix, once the tile is free.
    SHOAL_DEVICE T &diagonal_of(int lane, int i) const { return tile[2 * i * Lanes + lane]; }
    SHOAL_DEVICE T &coupling_of(int lane, int i) const { return tile[(2 * i + 1) * Lanes + lane]; }
    SHOAL_DEVICE T &diagonal(int i) const { return diagonal_of(group.lane, i); }
    SHOAL_DEVICE T &coupling(int i) const { return coupling_of(group.lane, i); }

    template <class Visit> static SHOAL_DEVICE void for_columns_from(int first, Visit visit) {
        SHOAL_UNROLL
        for (int j = 0; j < N; j++)
            if (j >= first)
                visit(j);
    }

    // Those in which any lane has a row from `first` on.
    template <class Visit> static SHOAL_DEVICE void for_rows_from(int first, Visit visit) {
        SHOAL_UNROLL
        for (int r = 0; r < own_rows; r++)
            if ((r + 1) * Lanes > first)
                visit(r);
    }

    template <class Visit> static SHOAL_DEVICE void for_each(Visit visit) {
        unrolled<0, own_rows>([&](int r) { unrolled<0, N>([&](int j) { visit(r, j); }); });
    }

    SHOAL_DEVICE SpectralScale<T> load() {
        int largest = 0;
        for_each([&](int r, int j) {
            rows[r][j] = row(r) >= j ? at(row(r), j) : at(j, row(r));
            if (j < (r + 1) * Lanes)
                largest = larger(largest, SpectralScale<T>::octave_of(rows[r][j]));
        });
        const SpectralScale<T> scale(group.max(largest));
        for_each([&](int r, int j) { rows[r][j] = scale.applied_to(rows[r][j]); });
        Group::sync();
        return scale;
    }

    // The lane that has row k keeps the scalars of step k.
    SHOAL_DEVICE void tridiagonalise(T *image) {
        T betas[own_rows] = {}, factors[own_rows] = {}, diagonals[own_rows];
        unrolled<0, N>([&](int k) {
            for_rows_from(k, [&](int r) { at(row(r), k) = rows[r][k]; });
            if (k >= N - 2)
                return;
            const RawReflector<T> reflector = reduce_column(k, image);
            if (row(k / Lanes) == k)
                betas[k / Lanes] = reflector.beta, factors[k / Lanes] = reflector.factor;
        });
        Group::sync();
        if (wants_vectors) {
            for_each([&](int r, int j) { rows[r][j] = T(row(r) == j); });
            unrolled<0, N - 2>([&](int k) {
                reflect_vectors(k, group.broadcast(betas[k / Lanes], k % Lanes),
                                group.broadcast(factors[k / Lanes], k % Lanes));
            });
        }
        unrolled<0, own_rows>([&](int r) {
            diagonals[r] = at(row(r), row(r)), betas[r] = row(r) == N - 2 ? at(N - 1, N - 2) : betas[r];
        });
        Group::sync();
        SHOAL_UNROLL_TWICE
        for (int turn = 0; turn < Lanes; turn++) {
            const int lane = (group.lane + turn) % Lanes;
            unrolled<0, own_rows>([&](int r) {
                diagonal_of(lane, row(r)) = diagonals[r], coupling_of(lane, row(r)) = betas[r];
            });
        }
        Group::sync();
    }

    // Rows above the step get entries that nothing reads.
    SHOAL_DEVICE RawReflector<T> reduce_column(int k, T *image) {
        T vector[N], own_image[own_rows], square = 0, overlap = 0;
        Group::sync();
        for_columns_from(k + 1, [&](int j) { vector[j] = at(j, k); });
        for_columns_from(k + 2, [&](int j) { square = add_square(square, vector[j]); });
        const RawReflector<T> reflector(vector[k + 1], square);
        const T factor = reflector.factor;
        for_rows_from(k + 1, [&](int r) {
            T sum = 0;
            for_columns_from(k + 2, [&](int j) { sum = multiply_add(rows[r][j], vector[j], sum); });
            image[row(r)] = own_image[r] = factor * multiply_add(rows[r][k + 1], reflector.head, sum);
            rows[r][k] = row(r) > k + 1 ? rows[r][k] : row(r) == k + 1 ? reflector.head : 0;
            overlap = row(r) > k ? multiply_add(rows[r][k], own_image[r], overlap) : overlap;
        });
        vector[k + 1] = reflector.head, overlap = group.sum(overlap);
        for_rows_from(
            k + 1, [&](int r) { own_image[r] = multiply_add(overlap, factor * rows[r][k], -own_image[r]); });
        Group::sync();
        for_columns_from(k + 1, [&](int j) {
            const T in_image = image[j];
            for_rows_from(k + 1, [&](int r) {
                rows[r][j] =
                    multiply_add(-rows[r][k], in_image, multiply_add(own_image[r], vector[j], rows[r][j]));
            });
        });
        return reflector;
    }

    SHOAL_DEVICE void reflect_vectors(int k, T beta, T factor) {
        T vector[N];
        for_columns_from(k + 1, [&](int j) { vector[j] = j == k + 1 ? at(j, k) - beta : at(j, k); });
        unrolled<0, own_rows>([&](int r) {
            T dot = 0;
            for_columns_from(k + 1, [&](int j) { dot = multiply_add(rows[r][j], vector[j], dot); });
            for_columns_from(k + 1,
                             [&](int j) { rows[r][j] = multiply_add(-factor * dot, vector[j], rows[r][j]); });
        });
    }

    SHOAL_DEVICE bool splits_after(int i, int sweeps) const {
        return Range::is_negligible(coupling(i) * coupling(i), diagonal(i), diagonal(i + 1), sweeps);
    }

    // The last row splits off, then the one before it, and so on.
    SHOAL_DEVICE bool iterate(int n) {
        int first = n, last = n - 1;
        SHOAL_NO_UNROLL
        for (int sweeps = 0; sweeps < Range::most_sweeps; sweeps++) {
            SHOAL_NO_UNROLL
            while (last > 0 && (last == first || splits_after(last - 1, sweeps)))
                last--, sweeps = 0;
            if (last <= 0)
                return true;
            if (first > last) {
                SHOAL_NO_UNROLL
                for (first = last - 1; first > 0 && !splits_after(first - 1, 0);)
                    first--;
            }
            sweep(first, last);
        }
        return false;
    }

    SHOAL_DEVICE void sweep(int first, int last) {
        TridiagonalSweep<T> chase({diagonal(last - 1), coupling(last - 1), diagonal(last)}, diagonal(first),
                                  coupling(first), diagonal(first + 1));
        unrolled<0, N - 1>([&](int k) {
            if (!is_within(k - first, last - first))
                return;
            chase.step(coupling(k + 1), diagonal(smaller(k + 2, N - 1)));
            diagonal(k) = chase.finished;
            if (k > 0)
                coupling(k - 1) = chase.coupling_before;
            if (wants_vectors)
                unrolled<0, own_rows>([&](int r) { chase.turn.apply(rows[r][k], rows[r][k + 1]); });
        });
        diagonal(last) = chase.last_diagonal(), coupling(last - 1) = chase.last_coupling();
    }

    // In ascending order. The padding stays last.
    SHOAL_DEVICE void store(T *values, const SpectralScale<T> &scale, int n, bool succeeds) {
        T own[own_rows];
        int own_places[own_rows] = {};
        unrolled<0, own_rows>([&](int r) { own[r] = diagonal(row(r)); });
        SHOAL_UNROLL_TWICE
        for (int j = 0; j < n; j++) {
            const T other = diagonal(j);
            unrolled<0, own_rows>(
                [&](int r) { own_places[r] += j < row(r) ? other <= own[r] : other < own[r]; });
        }
        unrolled<0, own_rows>([&](int r) {
            own_places[r] = succeeds && row(r) < n ? own_places[r] : row(r);
            memcpy(values + row(r), own_places + r, sizeof(int));
        });
        Group::sync();
        if (wants_vectors)
            unrolled<0, N>([&](int j) {
                const int place = bits_as<int>(values[j]);
                unrolled<0, own_rows>(
                    [&](int r) { at(row(r), place) = succeeds ? rows[r][j] : not_a_number<T>(); });
            });
        Group::sync();
        unrolled<0, own_rows>(
            [&](int r) { values[own_places[r]] = succeeds ? scale.undone_in(own[r]) : not_a_number<T>(); });
    }
};

} // namespace shoal
