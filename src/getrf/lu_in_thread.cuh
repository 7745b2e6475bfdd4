// LU of a 2 x 2 block by one thread.
//
// The block is one or two 16-byte words, so the kernel's speed is that of its memory traffic, and all that
// counts is few instructions and few registers. Whole aligned blocks move as words, and others entry by
// entry.
#pragma once

#include "cuda/lane_group.cuh"
#include "getrf/lu_problem.cuh"

namespace shoal {

template <class T> struct GetrfInThread : GroupKernel<1, 8> {
    using Problem = LuProblem;

    struct alignas(16) Block {
        T entries[2][2]; // by columns
    };

    struct alignas(8) Pivots {
        int first, second;
    };

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const auto group = GetrfInThread::group_of(cta, problem.batch);
        if (!group.may_store)
            return;
        const int64_t index = group.block;
        const Matrix<T> a =
            stepped_at<T>(problem.a, index, extent_at(problem.m, index), extent_at(problem.n, index));
        int *const pivots = pivots_at(problem.pivots, index);
        const int steps = smaller(a.rows, a.columns);
        const bool moves_whole =
            steps == 2 && a.row_step == 1 && a.column_step == 2 && is_aligned<Block>(a.data);
        Block block;
        if (moves_whole)
            block = *reinterpret_cast<const Block *>(a.data);
        else
            for_each_entry([&](int i, int j) { block.entries[j][i] = a.contains(i, j) ? a(i, j) : T(0); });

        auto &[left, right] = block.entries;
        const bool swaps = problem.is_pivoted && magnitude(left[1]) > magnitude(left[0]);
        if (swaps)
            block = {{{left[1], left[0]}, {right[1], right[0]}}};
        if (left[0] != T(0))
            left[1] = left[1] / Divisor<T>(left[0]);
        right[1] = multiply_add(-left[1], right[0], right[1]);

        if (moves_whole)
            *reinterpret_cast<Block *>(a.data) = block;
        else
            for_each_entry([&](int i, int j) {
                if (a.contains(i, j))
                    a(i, j) = block.entries[j][i];
            });
        if (pivots && steps == 2 && is_aligned<Pivots>(pivots)) {
            *reinterpret_cast<Pivots *>(pivots) = {1 + swaps, 2};
        } else if (pivots && steps > 0) {
            pivots[steps - 1] = 2;
            pivots[0] = 1 + swaps;
        }
        if (problem.info)
            problem.info[index] = steps > 0 && left[0] == T(0) ? 1 : steps > 1 && right[1] == T(0) ? 2 : 0;
    }

private:
    template <class Word> static SHOAL_DEVICE bool is_aligned(const void *address) {
        return reinterpret_cast<uintptr_t>(address) % alignof(Word) == 0;
    }

    template <class Visit> static SHOAL_DEVICE void for_each_entry(Visit visit) {
        visit(0, 0), visit(1, 0), visit(0, 1), visit(1, 1);
    }
};

} // namespace shoal
