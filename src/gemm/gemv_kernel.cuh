// Matrix-vector products of any size.
//
// A group of lanes makes one entry of y, and groups run on from one block into the next, so no lane idles at
// any size. Without a transpose the group is one lane, and neighbours read down a column together. With one,
// the group reads down its own column and sums. Each lane has `Terms` loads of A in flight.
#pragma once

#include "core/launch.cuh"
#include "core/view.cuh"
#include "gemm/gemm.h"

namespace shoal {

template <class T, class Tuning, bool Transposed>
struct Gemv : TakesLists, GroupKernel<Tuning::lanes, Tuning::warps, Tuning::resident_warps> {
    using Problem = gemv_problem;
    static constexpr int Lanes = Tuning::lanes, Terms = Tuning::terms;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t part = 0;
        const auto group = Gemv::group_of(cta, problem.batch, problem.outputs.bound, part);
        const int row = static_cast<int>(part);
        const int outputs = extent_at(problem.outputs, group.block),
                  terms = extent_at(problem.terms, group.block);
        const auto a = matrix_at<const T>(problem.a, group.block, Transposed ? SHOAL_TRANS : SHOAL_NO_TRANS,
                                          outputs, terms);
        const auto x = vector_at<const T>(problem.x, group.block, terms);
        const auto y = vector_at<T>(problem.y, group.block, outputs);
        const bool has_row = group.may_store && row < outputs, stores = has_row && group.lane == 0;
        const T beta = bits_as<T>(problem.beta);
        const T before = stores && beta != T(0) ? y[row] : T(0);

        T sum = T(0);
        const T *from_a = a.address(row, group.lane), *from_x = x.address(group.lane);
        SHOAL_NO_UNROLL
        for (int left = has_row ? terms - group.lane : 0; left > 0; left -= Lanes * Terms) {
            T entries[Terms], factors[Terms];
            SHOAL_UNROLL
            for (int i = 0; i < Terms; i++) {
                entries[i] = i * Lanes < left ? load_input(from_a) : T(0);
                factors[i] = i * Lanes < left ? load_input(from_x) : T(0);
                from_a += int64_t{a.column_step} * Lanes;
                from_x = settled(from_x + x.step * Lanes);
                if (!Transposed)
                    from_a = settled(from_a);
            }
            SHOAL_UNROLL
            for (int i = 0; i < Terms; i++)
                sum = multiply_add(conjugate_if(problem.trans == SHOAL_CONJ_TRANS, entries[i]), factors[i],
                                   sum);
        }
        sum = bits_as<T>(problem.alpha) * sum_over_lanes<Lanes>(sum);
        if (stores)
            y[row] = beta == T(1) ? before + sum : multiply_add(beta, before, sum);
    }
};

} // namespace shoal
