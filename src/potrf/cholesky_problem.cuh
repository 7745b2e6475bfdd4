// What the kernels of the Cholesky family have in common.
#pragma once

#include "cuda/size_bins.h"
#include "cuda/view.cuh"
#include "potrf/potrf.h"

namespace shoal {

// poschur and posv; potrs; poinv.
enum class CholeskyJob { factor, solve, invert };

// `b` is the right-hand sides or the inverse. For a step of a blocked factorisation, `a` is a part that
// starts on the diagonal, and info still counts from the whole block's corner. A solve leaves out the blocks
// whose info is not 0.
struct CholeskyProblem {
    shoal_uplo uplo;
    extent n, k, nrhs;
    matrix_operand a, b;
    int *info;
    block_set batch;

    // An upper triangle is the lower one of the transpose, which is the block's conjugate.
    SHOAL_HOST_DEVICE bool is_upper() const { return uplo == SHOAL_UPPER; }

    template <class T> SHOAL_DEVICE Matrix<T> lower_at(int64_t block) const {
        const int order = part_extent_at(n, block);
        return part_at<T>(a, block, is_upper() ? SHOAL_TRANS : SHOAL_NO_TRANS, order, order);
    }

    template <class T> SHOAL_DEVICE Matrix<T> right_sides_at(int64_t block) const {
        return matrix_at<T>(b, block, extent_at(n, block), extent_at(nrhs, block));
    }

    SHOAL_DEVICE bool has_failed(int64_t block) const { return info && info[block] != 0; }

    // `failure` is the part's own info. One thread calls this.
    SHOAL_DEVICE void report(int64_t block, int failure) const {
        const int steps_before = a.starts.first_row;
        if (info && (steps_before == 0 || (failure != 0 && info[block] == 0)))
            info[block] = steps_before + failure;
    }

    bool eliminates_all() const { return k.each == n.each && k.bound == n.bound; }
    bool steps_vary() const { return k.each && !eliminates_all(); }
};

inline CholeskyProblem cholesky_of(const posv_problem &solve) {
    return {solve.uplo, solve.n, solve.n, solve.nrhs, solve.a, solve.b, solve.info, solve.batch};
}

// It is compiled with its own routine, and serves posv too.
template <class T> shoal_status potrs(const routine_call *call, const CholeskyProblem &problem);

template <auto Run>
shoal_status run_cholesky(const routine_call *call, const CholeskyProblem &problem, const size_rules *rules) {
    return run_whole_or_in_bins<Run, &CholeskyProblem::n, &CholeskyProblem::k, &CholeskyProblem::nrhs>(
        call, problem, rules);
}

} // namespace shoal
