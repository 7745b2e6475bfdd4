// The choice of kernels for gedet, geinvdet and gecond. They share a file so as to share the careful path.
#include "cuda/size_bins.h"
#include "gedet/gedet_by_copies.cuh"
#include "gedet/gedet_in_registers.cuh"
#include "gedet/gedet_with_care.cuh"

namespace shoal {
namespace {

using T = scalar;

shoal_status invert(const routine_call *call, const GedetRound &round, const block_set &blocks) {
    const geinv_problem inversion = {round.n, round.a, round.inverse, round.info, blocks};
    return TYPED(geinv_cuda)(call, &inversion, nullptr);
}

template <bool Inverts>
shoal_status settle_doubts(const routine_call *call, const GedetRound &round, ScratchOperands /*room*/) {
    const block_set doubted = round.doubted.blocks(round.batch);
    const shoal_status status = GedetWithCare<T>::enqueue(call, round, doubted);
    return status || !Inverts ? status : invert(call, round, doubted);
}

template <class Kernel>
shoal_status in_one_launch(const routine_call *call, const GedetRound &round, ScratchOperands /*room*/) {
    return launch_over_batch<Kernel>(call, round);
}

template <bool Inverts> shoal_status in_threads(const routine_call *call, const GedetRound &problem) {
    const auto run = [&](auto row) {
        return in_gedet_rounds(call, problem, 0, in_one_launch<GedetInThread<T, decltype(row), Inverts>>,
                               settle_doubts<Inverts>);
    };
    const auto general = [&] { return run(tuning::GeneralThreadClass{}); };
    return with_size_class(
        tuning::ExactThreadClasses<T>{}, problem.n.bound,
        [&](auto row) { return problem.batch.list || problem.n.bound != row.size ? general() : run(row); },
        general);
}

bool takes_too_many_rounds(const routine_call *call, const GedetRound &problem) {
    return problem.batch.list && problem.n.bound > warp_size &&
           problem.batch.count >
               tuning::most_rounds_for_a_list * blocks_within_budget(call, copied_block_bytes<T>(problem));
}

shoal_status gedet(const routine_call *call, const GedetRound &problem) {
    if (problem.n.bound <= tuning::GeneralThreadClass::size)
        return in_threads<false>(call, problem);
    if (takes_too_many_rounds(call, problem))
        return GedetWithCare<T>::enqueue(call, problem, problem.batch);
    return with_size_class(
        tuning::GedetLaneClasses<T>{}, problem.n.bound,
        [&](auto row) {
            return in_gedet_rounds(call, problem, 0, in_one_launch<GedetInLanes<T, decltype(row)>>,
                                   settle_doubts<false>);
        },
        [&] {
            return in_gedet_rounds(call, problem, copied_block_bytes<T>(problem), gedet_by_getrf<T>,
                                   settle_doubts<false>);
        });
}

shoal_status geinvdet(const routine_call *call, const GedetRound &problem) {
    if (tuning::inverts_in_threads<T> && problem.n.bound <= tuning::GeneralThreadClass::size)
        return in_threads<tuning::inverts_in_threads<T>>(call, problem);
    if (has_steps(problem.a, problem.inverse) && problem.n.bound > tuning::largest_geinvdet_with_steps)
        return decline_steps();
    const shoal_status status = problem.det ? gedet(call, problem) : SHOAL_SUCCESS;
    return status ? status : invert(call, problem, problem.batch);
}

shoal_status gecond(const routine_call *call, const GedetRound &problem) {
    if (takes_too_many_rounds(call, problem))
        return GedetWithCare<T>::enqueue(call, problem, problem.batch);
    return in_gedet_rounds(call, problem, copied_block_bytes<T>(problem), gecond_by_geinv<T>, nullptr);
}

template <auto Run>
shoal_status run(const routine_call *call, const GedetRound &problem, const size_rules *rules) {
    return run_whole_or_in_bins<Run, &GedetRound::n>(call, problem, rules);
}

} // namespace
} // namespace shoal

shoal_status TYPED(gedet_cuda)(const routine_call *call, const gedet_problem *problem,
                               const size_rules *rules) {
    return shoal::run<shoal::gedet>(call, {*problem, {}, nullptr, nullptr, {}}, rules);
}

shoal_status TYPED(geinvdet_cuda)(const routine_call *call, const geinvdet_problem *problem,
                                  const size_rules *rules) {
    return shoal::run<shoal::geinvdet>(
        call, {gedet_within(problem), problem->inverse, problem->info, nullptr, {}}, rules);
}

shoal_status TYPED(gecond_cuda)(const routine_call *call, const gecond_problem *problem,
                                const size_rules *rules) {
    const gedet_problem blocks = {problem->n, problem->a, nullptr, nullptr, nullptr, problem->batch};
    return shoal::run<shoal::gecond>(call, {blocks, {}, nullptr, problem->rcond, {}}, rules);
}
