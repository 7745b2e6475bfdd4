// The trsv kernels. All eight cases are one: a lower triangle with signed steps, solved forwards.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/view.cuh"
#include "trsv/trsv.h"
#include <shoal/device/detail/substitute.cuh>

namespace shoal {

template <class T> struct LowerSystem {
    Matrix<const T> a;
    Vector<T> x;

    SHOAL_DEVICE LowerSystem(const trsv_problem &problem, int64_t block, bool transposed, bool takes_steps) {
        const int n = extent_at(problem.n, block);
        const shoal_trans op = transposed ? SHOAL_TRANS : SHOAL_NO_TRANS;
        a = matrix_at<const T>(problem.a, block, op, n, n);
        if (takes_steps)
            a = with_row_step(a, problem.a, op);
        x = vector_at<T>(problem.x, block, n);
        if (!solves_forwards(problem.uplo, problem.trans))
            a = a.reversed(), x = x.reversed();
    }
};

// A group of lanes holds the whole triangle in registers.
template <class T, class Tuning, bool Transposed>
struct TrsvInRegisters : TakesLists, GroupKernel<Tuning::lanes, Tuning::warps> {
    using Problem = trsv_problem;
    using Rows = TriangularRows<T, Tuning::size, Tuning::lanes>;
    static constexpr bool crosses = Transposed && Tuning::crosses;
    static constexpr size_t shared_bytes = crosses ? Tuning::warps * sizeof(typename Rows::Crossing) : 0;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const auto group = TrsvInRegisters::group_of(cta, problem.batch);
        if (group.warp_is_idle)
            return;
        const LowerSystem<T> system(problem, group.block, Transposed, true);
        const bool conjugated = Transposed && problem.trans == SHOAL_CONJ_TRANS;
        T x[Rows::R];
        SHOAL_UNROLL
        for (int r = 0; r < Rows::R; r++) {
            const int row = group.lane + r * Tuning::lanes;
            x[r] = row < system.x.length ? conjugate_if(conjugated, system.x[row]) : T(0);
        }
        Rows rows;
        if constexpr (crosses)
            rows.template load_across<Part::below_diagonal>(
                group, system.a, shared_memory<typename Rows::Crossing>()[warp_index()]);
        else
            rows.template load<Part::below_diagonal>(group, system.a);
        rows.load_diagonal(group, system.a, problem.diag == SHOAL_UNIT);
        rows.template forwards<true>(group, x);
        SHOAL_UNROLL
        for (int r = 0; r < Rows::R; r++) {
            const int row = group.lane + r * Tuning::lanes;
            if (group.may_store && row < system.x.length)
                system.x[row] = conjugate_if(conjugated, x[r]);
        }
    }
};

// A warp for each triangle, of any size.
template <class T, bool Transposed> struct TrsvGeneral : TakesLists, GroupKernel<warp_size, 2> {
    using Problem = trsv_problem;
    using Crossing = typename WarpRows<T>::Crossing;
    static constexpr size_t shared_bytes = Transposed ? warps * sizeof(Crossing) : 0;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const Group warp = group_of(cta, problem.batch);
        if (warp.warp_is_idle)
            return;
        const LowerSystem<T> system(problem, warp.block, Transposed, false);
        substitute_by_warp<Transposed>(warp, system.a, Transposed && problem.trans == SHOAL_CONJ_TRANS,
                                       problem.diag == SHOAL_UNIT, system.x,
                                       shared_memory<Crossing>()[Transposed ? warp_index() : 0]);
    }
};

} // namespace shoal
