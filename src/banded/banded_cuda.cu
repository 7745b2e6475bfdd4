// The choice of kernels for the band routines.
#include "banded/band_by_teams.cuh"
#include "banded/band_sweeps.cuh"
#include "banded/band_window.cuh"
#include "cuda/listed_rounds.cuh"
#include "cuda/size_bins.h"

namespace shoal {
namespace {

using Job = BandJob;

int threads_for(const band_problem &band, Job job) {
    const int64_t kl = band.kl.bound, reach = kl + band.ku.bound;
    return tuning::band_team_threads(job == Job::gbtrs ? reach : kl * reach);
}

// Only gbsv's CTAs need their slots' memory.
shoal_status by_teams(const routine_call *call, const BandProblem &problem, Job job, Slots slots = {}) {
    const band_problem &band = problem.band;
    const int threads = threads_for(band, job);
    if (job != Job::gbsv)
        slots.count = std::min(band.batch.count * (job == Job::gbtrs ? band.nrhs.bound : 1),
                               int64_t{call->queue->gpu.multiprocessors} * 1024 / threads);
    return launch<BandsByTeams<scalar>>(call, {problem, job, slots}, all_blocks(slots.count), 1,
                                        SlotKernel::shared_bytes, threads);
}

// Of a CTA of BandWindow, or 0 if the band is too wide for it.
int window_warps(const routine_call *call, const band_problem &band) {
    if (band.kl.bound >= warp_size || band.ku.bound > 1024)
        return 0;
    const size_t bytes =
        BandWindow<scalar>::bytes_per_block(band) * static_cast<size_t>(warp_size / tuning::band_lanes(band));
    const auto fitting = static_cast<int>(call->queue->gpu.shared_bytes_per_cta / bytes);
    return fitting >= 16 ? BandWindow<scalar>::threads / warp_size : fitting >= 2;
}

shoal_status in_windows(const routine_call *call, const BandProblem &problem, int warps) {
    const int blocks = warps * warp_size / problem.lanes;
    const GridShape shape = {1, blocks, warps * warp_size,
                             BandWindow<scalar>::bytes_per_block(problem.band) * static_cast<size_t>(blocks)};
    const auto with_lanes = [&](auto lanes) {
        constexpr int fixed = tuning::has_window_for_each_run<scalar> ? decltype(lanes)::value : 0;
        return launch<BandWindow<scalar, fixed>>(call, problem, problem.band.batch, shape);
    };
    return problem.lanes == 4    ? with_lanes(std::integral_constant<int, 4>{})
           : problem.lanes == 8  ? with_lanes(std::integral_constant<int, 8>{})
           : problem.lanes == 16 ? with_lanes(std::integral_constant<int, 16>{})
                                 : with_lanes(std::integral_constant<int, warp_size>{});
}

shoal_status gbtrf(const routine_call *call, const band_problem &band) {
    const int warps = window_warps(call, band);
    return warps ? in_windows(call, {band, tuning::band_lanes(band)}, warps)
                 : by_teams(call, {band}, Job::gbtrf);
}

bool suits_sweeps(const band_problem &band, int lanes) {
    return band.kl.bound < lanes && band.ku.bound <= lanes - band.kl.bound;
}

// B must stay as it is until a block has been judged, so that solve goes to scratch. A list would need that
// for every block, however few it holds.
bool solves_with_l_on_chip(const routine_call *call, const band_problem &band) {
    return band.nrhs.bound == 1 && !band.batch.list && window_warps(call, band) &&
           suits_sweeps(band, tuning::band_lanes(band));
}

shoal_status substitute(const routine_call *call, const BandProblem &problem) {
    using Kernel = BandSweeps<scalar>;
    const band_problem &band = problem.band;
    if (!suits_sweeps(band, problem.lanes))
        return by_teams(call, problem, Job::gbtrs);
    return launch<Kernel>(call, problem, band.batch,
                          {band.nrhs.bound, Kernel::threads / problem.lanes, Kernel::threads, 0});
}

shoal_status gbtrs(const routine_call *call, const band_problem &band) {
    return substitute(call, {band, tuning::band_lanes(band)});
}

shoal_status gbsv_of_round(const routine_call *call, const band_problem &band, ScratchOperands room,
                           const Slots &slots) {
    const int warps = window_warps(call, band);
    BandProblem problem = {band, warps ? tuning::band_lanes(band) : 0};
    if (solves_with_l_on_chip(call, band))
        problem.halfway = room.take_array<scalar>(band.n.bound);
    problem.states = room.take_array<BandState>(1);
    shoal_status status = problem.doubted.open(call, room);
    if (!status)
        status = launch<SurveyBands<scalar>>(call, problem, band.batch);
    if (!status && warps)
        status = in_windows(call, problem, warps);
    if (!status && warps && band.nrhs.bound > 0)
        status = substitute(call, problem);
    problem.band.batch = problem.doubted.blocks(band.batch);
    return status ? status : by_teams(call, problem, Job::gbsv, slots);
}

shoal_status gbsv(const routine_call *call, const band_problem &band) {
    const size_t slot_bytes = careful_band_bytes(band.n.bound, band.kl.bound, band.ku.bound);
    const size_t block_bytes =
        sizeof(BandState) + DoubtedList::bytes_per_block +
        (solves_with_l_on_chip(call, band) ? sizeof(scalar) * static_cast<size_t>(band.n.bound) : 0);
    const SlotDemand demand = {1024 / threads_for(band, Job::gbsv), 2};
    return with_slots(call, band.batch.count, slot_bytes, demand, [&](const Slots &slots) {
        return in_rounds_unless_listed(call, band.batch, block_bytes,
                                       [&](ScratchOperands room, int64_t first, const block_set &blocks) {
                                           band_problem round = band;
                                           skip_blocks_of<scalar>(first, round.ab, round.b, round.info);
                                           skip_blocks<int>(first, round.pivots);
                                           round.batch = blocks;
                                           return gbsv_of_round(call, round, room, slots);
                                       });
    });
}

template <auto Run>
shoal_status run_band(const routine_call *call, const band_problem &band, const size_rules *rules) {
    return run_whole_or_in_bins<Run, &band_problem::m, &band_problem::n, &band_problem::kl, &band_problem::ku,
                                &band_problem::nrhs>(call, band, rules);
}

} // namespace
} // namespace shoal

shoal_status TYPED(gbtrf_cuda)(const routine_call *call, const band_problem *problem,
                               const size_rules *rules) {
    return shoal::run_band<shoal::gbtrf>(call, *problem, rules);
}

shoal_status TYPED(gbtrs_cuda)(const routine_call *call, const band_problem *problem,
                               const size_rules *rules) {
    band_problem reporting = *problem;
    reporting.report = {call->routine, nullptr, call->first_block};
    const shoal_status status = shoal_gpu_bad_block_slot(call, &reporting.report.slot);
    return status ? status : shoal::run_band<shoal::gbtrs>(call, reporting, rules);
}

shoal_status TYPED(gbsv_cuda)(const routine_call *call, const band_problem *problem,
                              const size_rules *rules) {
    return shoal::run_band<shoal::gbsv>(call, *problem, rules);
}
