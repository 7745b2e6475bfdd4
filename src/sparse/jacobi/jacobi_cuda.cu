// The choice of kernel for block-Jacobi preconditioners.
#include "sparse/jacobi/apply_inverses.cuh"
#include "sparse/jacobi/jacobi_tuning.cuh"
#include "sparse/jacobi/setup_kernels.cuh"

using namespace shoal;

template <bool Transposed, class Table, class ForSeveral>
static shoal_status apply_with(const routine_call *call, const inverse_product &problem) {
    const inverse_layout &layout = problem.layout;
    const auto use = [&](auto row) {
        return launch<ApplyInverses<scalar, decltype(row), Transposed>>(call, problem, all_blocks(layout.n));
    };
    const int size = Transposed || !layout.tags ? layout.largest
                                                : std::min(layout.largest, tuning::largest_class_with_tags);
    return problem.vectors.count > 1 ? use(ForSeveral{}) : tuning::with_row(Table{}, size, use);
}

shoal_status TYPED(apply_inverses_cuda)(const routine_call *call, const inverse_product *problem) {
    return problem->vectors.trans == SHOAL_NO_TRANS
               ? apply_with<false, tuning::Apply<scalar>, tuning::ApplyToSeveral>(call, *problem)
               : apply_with<true, tuning::Transposed<scalar>, tuning::TransposedToSeveral>(call, *problem);
}

template <template <class, int> class Kernel>
static shoal_status over_round(const routine_call *call, const setup_round &round) {
    return tuning::with_row(tuning::SetUpInRounds{}, round.layout.largest, [&](auto row) {
        return launch<Kernel<scalar, decltype(row)::lanes>>(call, round, all_blocks(round.count));
    });
}

shoal_status TYPED(extract_blocks_cuda)(const routine_call *call, const setup_round *round) {
    return over_round<ExtractBlocks>(call, *round);
}

shoal_status TYPED(judge_blocks_cuda)(const routine_call *call, const setup_round *round) {
    return over_round<JudgeBlocks>(call, *round);
}

#if defined(SHOAL_PRECISION_S) || defined(SHOAL_PRECISION_D)
shoal_status TYPED(set_up_in_one_step_cuda)(const routine_call *call, const setup_round *round) {
    return tuning::with_row(tuning::SetUpInOneStep<scalar>{}, round->layout.largest, [&](auto row) {
        return launch<SetUpInOneStep<scalar, decltype(row)>>(call, *round, all_blocks(round->count));
    });
}
#endif
