// poschur of large blocks that all eliminate the same columns, or all of their own.
//
// The columns are halved until a diagonal part suits a tile. Between two halves come a trsm and a syrk, each
// a launch over the whole batch.
#pragma once

#include "potrf/cholesky_in_tiles.cuh"
#include "trsv/division.cuh"

namespace shoal {

template <class T> class BlockedCholesky {
public:
    BlockedCholesky(const routine_call *caller, const CholeskyProblem &blocks)
        : call(caller), whole(blocks) {}

    shoal_status run() const {
        const shoal_status status = factor(0, whole.k.bound);
        return status || whole.eliminates_all() ? status : eliminate(0, whole.k.bound, whole.n.bound);
    }

private:
    using OnChip = CholeskyOnChip<T, CholeskyJob::factor>;

    // The rows and columns from `first` to before `end`.
    shoal_status factor(int first, int end) const {
        CholeskyProblem part = whole;
        part.n = part.k = range_of(whole.n, first, end), part.a = part_from(whole.a, first, first);
        if (OnChip::suits(call, part))
            return OnChip::enqueue(call, part);
        const int middle = first + divide_rounding_up((end - first) / 2, 16) * 16;
        shoal_status status = factor(first, middle);
        if (!status)
            status = eliminate(first, middle, end);
        return status ? status : factor(middle, end);
    }

    // Applies the steps from `first` to before `middle` to the rows and columns from there to before `end`.
    shoal_status eliminate(int first, int middle, int end) const {
        const bool is_upper = whole.is_upper();
        const extent steps = range_of(whole.n, first, middle), rest = range_of(whole.n, middle, end);
        const Term between = is_upper ? Term{part_from(whole.a, first, middle), steps, rest}
                                      : Term{part_from(whole.a, middle, first), rest, steps};
        const trsm_problem solve = division_of<T>(
            between, is_upper ? SHOAL_LEFT : SHOAL_RIGHT,
            {part_from(whole.a, first, first), whole.uplo, SHOAL_NON_UNIT, SHOAL_CONJ_TRANS}, whole.batch);
        const syrk_problem update = {whole.uplo,
                                     is_upper ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS,
                                     rest,
                                     steps,
                                     real_scalar<Real<T>>(-1),
                                     between.matrix,
                                     real_scalar<Real<T>>(1),
                                     part_from(whole.a, middle, middle),
                                     whole.batch};
        const shoal_status status = TYPED(trsm_cuda)(call, &solve, nullptr);
        return status ? status : TYPED(syrk_cuda)(call, &update, nullptr);
    }

    const routine_call *call;
    const CholeskyProblem &whole;
};

} // namespace shoal
