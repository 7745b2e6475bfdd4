// The choice of kernel for trsm.
#include "cuda/size_bins.h"
#include "gemm/terms.cuh"
#include "trsv/trsm_by_columns.cuh"
#include "trsv/trsm_in_strips.cuh"
#include "trsv/trsv_tuning.cuh"

namespace shoal {

template <class Kernel> shoal_status launch_trsm(const routine_call *call, const trsm_problem &problem) {
    return launch_over_batch<Kernel>(call, problem, Kernel::parts_per_block(problem));
}

template <class T> shoal_status trsm_in_halves(const routine_call *call, const trsm_problem &problem);

template <class T> shoal_status trsm(const routine_call *call, const trsm_problem &problem) {
    using Kernel = TrsmInStrips<T>;
    const auto larger = [&] {
        if (has_steps(problem.a, problem.b))
            return decline_steps();
        if constexpr (sizeof(T) == 16) {
            if (problem.order.bound <= 2 * tuning::TrsmOfTwoSquares::size)
                return launch_trsm<TrsmByColumns<T, tuning::TrsmOfTwoSquares, true>>(call, problem);
        }
        if (problem.order.bound < tuning::smallest_trsm_in_strips<T> || is_vast(problem.order) ||
            is_zero<Real<T>>(problem.alpha))
            return launch_trsm<TrsmByColumns<T, tuning::TrsmOfAnyOrder, true>>(call, problem);
        const StripPlan<T> strips = Kernel::plan(call, problem);
        if (!strips.fits() ||
            (problem.order.bound > scaled_to_card(call, tuning::largest_unsplit_triangle<T>) &&
             problem.right_sides.bound > widest_strip<T>))
            return trsm_in_halves<T>(call, problem);
        return launch_side_strips<Kernel>(call, strips, problem, problem.right_sides);
    };
    return with_size_class(
        tuning::TrsmClasses<T>{}, problem.order.bound,
        [&](auto tuning) {
            return suits_steps(tuning.size, problem.a, problem.b)
                       ? launch_trsm<TrsmByColumns<T, decltype(tuning), false>>(call, problem)
                       : decline_steps();
        },
        larger);
}

// A large triangle is two smaller ones and a product between their solves.
template <class T> shoal_status trsm_in_halves(const routine_call *call, const trsm_problem &problem) {
    const bool is_left = problem.side == SHOAL_LEFT;
    const int half = divide_rounding_up(problem.order.bound / 2, 32) * 32;
    trsm_problem first = problem, second = problem;
    first.order = at_most(problem.order, half);
    second.order = after(problem.order, half);
    second.a = part_from(problem.a, half, half);
    second.b = is_left ? part_from(problem.b, half, 0) : part_from(problem.b, 0, half);
    if (solves_forwards(problem.uplo, problem.trans) != is_left)
        std::swap(first, second);
    second.alpha = real_scalar<Real<T>>(1);
    const matrix_operand between =
        problem.uplo == SHOAL_LOWER ? part_from(problem.a, half, 0) : part_from(problem.a, 0, half);
    const extent sides = problem.right_sides;
    gemm_problem update =
        is_left ? product_off<T>(second.b, {between, second.order, first.order, problem.trans},
                                 {first.b, first.order, sides}, problem.batch)
                : product_off<T>(second.b, {first.b, sides, first.order},
                                 {between, first.order, second.order, problem.trans}, problem.batch);
    update.beta = problem.alpha;
    shoal_status status = trsm<T>(call, first);
    if (!status)
        status = TYPED(gemm_cuda)(call, &update, nullptr);
    return status ? status : trsm<T>(call, second);
}

} // namespace shoal

shoal_status TYPED(trsm_cuda)(const routine_call *call, const trsm_problem *problem,
                              const size_rules *rules) {
    return shoal::run_whole_or_in_bins<shoal::trsm<scalar>, &trsm_problem::order, &trsm_problem::right_sides>(
        call, *problem, rules);
}
