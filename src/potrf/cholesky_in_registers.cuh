// The Cholesky family on small blocks, each by a group of lanes. cholesky_rows.cuh has the algorithm.
//
// A warp moves its blocks through shared memory, which makes either triangle a lower one. In a list, the
// blocks of one warp may differ in size.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/warp_tile.cuh"
#include "potrf/cholesky_problem.cuh"

#include <shoal/device/detail/cholesky_rows.cuh>

namespace shoal {

template <class T, class Tuning, CholeskyJob Job>
struct CholeskyInRegisters : BearsLists, GroupKernel<Tuning::lanes, Tuning::warps> {
    using Problem = CholeskyProblem;
    static constexpr int N = Tuning::size, Lanes = Tuning::lanes;
    using Group = LaneGroup<Lanes>;

    // Where all lanes read a column, they read it in packets.
    static constexpr bool reads_packets = Lanes >= 8 && Job != CholeskyJob::solve;
    static constexpr int packet = Packet<T>::size, ld = reads_packets ? packet_ld<T>(N) : (N | 1);
    using Tile = WarpTile<T, N, N, Group::per_warp, ld,
                          reads_packets ? packet_ld<T>(ld *N) : padded_pitch(ld *N, Lanes, sizeof(T))>;
    static constexpr size_t shared_bytes = Tuning::warps * sizeof(Tile);

    struct Square {
        T *entries;

        SHOAL_DEVICE T &operator()(int row, int column) const { return entries[column * ld + row]; }
    };
    using Rows = CholeskyRows<T, N, Lanes, Square>;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const Group group = CholeskyInRegisters::group_of(cta, problem.batch);
        // The vote tells the compiler that the warp stays whole.
        if (warp_any(group.warp_is_idle))
            return;
        Tile &tile = shared_memory<Tile>()[warp_index()];
        const int n = extent_at(problem.n, group.block), margin = N - problem.n.bound;
        const bool solves =
            Job == CholeskyJob::solve || (Job == CholeskyJob::factor && problem.nrhs.bound > 0);
        tile.attach(group, matrix_at<T>(problem.a, group.block, n, n));
        // Its address is asked for now, so that it arrives with A's.
        Matrix<T> b = {};
        if (solves || Job == CholeskyJob::invert)
            b = stepped_at<T>(problem.b, group.block, n, solves ? extent_at(problem.nrhs, group.block) : n);
        sync_warp();
        tile.start_load_as_lower(margin, problem.is_upper(), Steps(problem.a));
        const Rows rows = {group,
                           {&tile(group.slot, 0, 0)},
                           margin,
                           margin + (Job == CholeskyJob::factor ? extent_at(problem.k, group.block) : n)};
        T next[Rows::R] = {};
        if (solves)
            fetch(rows, b, 0, next);
        wait_for_tiles();

        bool is_left_alone = false;
        if constexpr (Job == CholeskyJob::solve) {
            is_left_alone = problem.has_failed(group.block);
        } else {
            const int info = rows.factor(Job == CholeskyJob::factor ? margin + problem.k.bound : N);
            if (problem.info && group.may_store && group.lane == 0)
                problem.info[group.block] = info;
            is_left_alone = problem.info && info != 0;
        }
        b.rows = is_left_alone || !group.may_store ? 0 : b.rows;
        if constexpr (Job == CholeskyJob::invert) {
            rows.invert();
            tile.attach(group, b);
            sync_warp();
            tile.store_conjugated_if(problem.is_upper(), margin, Steps(problem.b));
        } else {
            if constexpr (Job == CholeskyJob::factor)
                tile.store_from_lower(margin, problem.is_upper(), Steps(problem.a));
            if (solves)
                solve(rows, b, problem.nrhs.bound, problem.is_upper(), next);
        }
    }

private:
    static SHOAL_DEVICE void fetch(const Rows &rows, const Matrix<T> &b, int column, T (&x)[Rows::R]) {
        SHOAL_UNROLL
        for (int r = 0; r < Rows::R; r++) {
            const int row = rows.row(r) - rows.first;
            x[r] = b.contains(row, column) && !rows.group.is_spare ? b(row, column) : T(0);
        }
    }

    // `next` is the first column. Each travels while the one before it is solved.
    static SHOAL_DEVICE void solve(const Rows &rows, const Matrix<T> &b, int most_columns, bool is_conjugated,
                                   T (&next)[Rows::R]) {
        Real<T> inverses[Rows::R];
        rows.invert_diagonal(inverses);
        SHOAL_NO_UNROLL
        for (int column = 0; column < most_columns; column++) {
            T x[Rows::R];
            SHOAL_UNROLL
            for (int r = 0; r < Rows::R; r++)
                x[r] = conjugate_if(is_conjugated, next[r]);
            fetch(rows, b, column + 1, next);
            // Or the compiler would keep the whole factor in registers around this loop.
            sync_warp();
            rows.solve(inverses, x);
            SHOAL_UNROLL
            for (int r = 0; r < Rows::R; r++)
                if (const int row = rows.row(r) - rows.first; b.contains(row, column))
                    b(row, column) = conjugate_if(is_conjugated, x[r]);
        }
    }
};

} // namespace shoal
