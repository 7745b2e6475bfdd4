// The band kernels that leave the matrix where it lies: gbsv's survey of the rows, and a CTA for each block
// or right-hand side, for wide bands and doubted blocks.
#pragma once

#include "banded/band_launch.cuh"
#include "cuda/slots.cuh"

namespace shoal {

// A warp for each block, and a lane for each row.
template <class T> struct SurveyBands : TakesLists {
    using Problem = BandProblem;
    static constexpr int threads = 128, resident_ctas = 0, units_per_cta = threads / warp_size;
    static constexpr size_t shared_bytes = 0;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const LaneRun run(warp_size, cta, count_of(problem.band.batch));
        if (!run.may_store)
            return;
        const int64_t block = block_in(problem.band.batch, run.unit);
        const band_view band = band_of(&problem.band, block);
        const int n = band.a.rows, width = band.kl + band.ku + 1;
        // In a wide band the lanes keep to one column, so that their loads coalesce.
        const bool is_wide = width > 12;
        int heaviest = 0, lightest = INT32_MAX;
        SHOAL_NO_UNROLL
        for (int64_t first = 0; first < n; first += warp_size) {
            const int row = static_cast<int>(smaller<int64_t>(first + run.lane, n - 1)),
                      lag = is_wide ? row - static_cast<int>(first) : 0;
            const int lowest = first_column_of(band, row), count = end_column_of(band, row) - lowest;
            const T *const start = in_global_memory(entry(band.a, row, lowest));
            const int skipped = row - lag - band.kl - lowest;
            int bits = 0;
            SHOAL_NO_UNROLL
            for (int done = 0; done < width + (is_wide ? warp_size - 1 : 0); done += batch) {
                SHOAL_UNROLL
                for (int i = 0; i < batch; i++) {
                    const int j = skipped + done + i;
                    bits = larger(bits, ::size_bits(is_within(j, count)
                                                        ? load_input(start + int64_t{j} * band.a.column_step)
                                                        : T(0)));
                }
            }
            heaviest = larger(heaviest, bits), lightest = smaller(lightest, bits);
        }
        const int scale = scale_of_rows(band, warp_max(heaviest), -warp_max(-lightest));
        if (run.lane > 0)
            return;
        problem.state_of(block) = {scale, 0};
        if (scale < 0 || problem.lanes == 0)
            problem.doubt(block);
    }

private:
    static constexpr int batch = 8;
};

enum class BandJob { gbtrf, gbtrs, gbsv };

// Its problem's `lanes` is 0 if no window has factored the blocks.
template <class T> struct BandsByTeams : SlotKernel {
    using Job = BandJob;

    struct Problem {
        BandProblem blocks;
        Job job;
        Slots slots;
    };

    static constexpr int threads = 256, resident_ctas = 4;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t slot) {
        const band_problem &all = problem.blocks.band;
        const int64_t parts = problem.job == Job::gbtrs ? all.nrhs.bound : 1;
        SHOAL_NO_UNROLL
        for (int64_t unit = slot; unit < count_of(all.batch) * parts; unit += problem.slots.count) {
            int64_t column = 0;
            const int64_t block = block_in(all.batch, divide(unit, parts, column));
            if (problem.job != Job::gbtrs)
                factor_or_solve(problem, block,
                                problem.slots.first + static_cast<size_t>(slot) * problem.slots.bytes);
            else if (column < extent_at(all.nrhs, block) && !problem.blocks.leaves_out(block))
                substitute(problem.blocks, block, static_cast<int>(column));
            sync_cta();
        }
    }

private:
    static SHOAL_DEVICE void factor_or_solve(const Problem &problem, int64_t block, char *room) {
        const band_problem *const all = &problem.blocks.band;
        const block_team team = whole_cta();
        const bool solves = problem.job == Job::gbsv;
        const int scale = solves ? problem.blocks.state_of(block).scale : 0;
        if (scale < 0)
            solve_and_test_block(team, all, block, scale == UNEVEN, room);
        if (scale == UNEVEN || (scale != WIDE && problem.blocks.lanes == 0)) {
            const int info = factor_band(team, band_of(all, block), pivots_at(all->pivots, block));
            if (!solves && all->info && team.rank == 0)
                all->info[block] = info;
        }
        if (solves && scale >= 0)
            finish_even_block(team, all, block, scale);
    }

    static SHOAL_DEVICE void substitute(const BandProblem &problem, int64_t block, int column) {
        const band_problem &all = problem.band;
        const block_team team = whole_cta();
        const band_view factors = band_of(&all, block);
        const int n = factors.a.rows,
                  bad = all.report.slot ? -team_max(team, -first_bad_band_pivot(team, &all, block, factors))
                                        : n;
        if (bad == n) {
            solve_band_column(team, &all, block, column);
            if (problem.states)
                doubt_unless_finite(team, &all, block, entry(right_sides_of(&all, block), 0, column));
            return;
        }
        if (team.rank == 0)
            report_bad_block(all.report.slot, judge_pivot(&all, block, factors, bad));
        fill_by_team(team, packed_matrix(entry(right_sides_of(&all, block), 0, column), n, 1),
                     scalar_of(NAN, NAN));
    }
};

} // namespace shoal
