// Tridiagonal systems that fit in shared memory.
//
// A CTA stages several systems, its threads running along whichever direction is contiguous, so that every
// layout moves at full width. A team of threads then solves each by cyclic reduction, or one thread by
// elimination. AUTO tries the first and falls back on the second, from the same staged copy, for the systems
// that need pivoting.
#pragma once

#include "tridiag/cyclic_reduction.cuh"
#include "tridiag/elimination.cuh"
#include "tridiag/tridiag.h"

namespace shoal {

template <class T, class Tuning, int Threads> struct GtsvOnChip {
    using Problem = gtsv_problem;
    static constexpr int chunk = Tuning::chunk, team_size = Tuning::size / chunk;
    static constexpr int threads = Threads, resident_ctas = 0, blocks_per_cta = threads / team_size,
                         units_per_cta = blocks_per_cta;
    using Reduction = CyclicReduction<T, chunk, team_size, threads>;

    // One diagonal of one system. A gap after each chunk and an odd length keep threads on different banks.
    struct Line {
        T entries[(team_size * (chunk + 1)) | 1];
    };

    struct LineView {
        Line &line;
        SHOAL_DEVICE T &operator[](int i) const { return line.entries[i + static_cast<unsigned>(i) / chunk]; }
    };

    // What a team's threads found. A dominant system can be singular only if it has both kinds of open end.
    struct Verdict {
        int has_failed, has_open_top, has_open_bottom;

        SHOAL_DEVICE bool rejects(shoal_gtsv_method method) const {
            return has_failed || (method == SHOAL_GTSV_AUTO && has_open_top && has_open_bottom);
        }
    };

    struct Shared {
        Line lower[blocks_per_cta], diagonal[blocks_per_cta], upper[blocks_per_cta], x[blocks_per_cta];
        typename Reduction::Members::Mailboxes mailboxes;
        Verdict verdicts[blocks_per_cta];
        int info[blocks_per_cta];
    };

    static constexpr size_t shared_bytes = sizeof(Shared);

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        Shared &shared = *shared_memory<Shared>();
        const Mover mover(problem, cta);
        const Vector<T> x = mover.template vector<T>(problem.x);
        mover.start_load(shared.lower, mover.template vector<const T>(problem.lower), 1, 0);
        mover.start_load(shared.diagonal, mover.template vector<const T>(problem.diagonal), 0, 0);
        mover.start_load(shared.upper, mover.template vector<const T>(problem.upper), 0, 1);
        mover.start_load(shared.x, x, 0, 0);
        if (thread_index() < blocks_per_cta)
            shared.verdicts[thread_index()] = {};
        wait_for_copies();
        sync_cta();

        const bool reduces = !method_is_sequential(problem.method);
        if (reduces)
            reduce(problem, cta, shared);
        if (const int slot = thread_index(); slot < blocks_per_cta) {
            int info = shared.verdicts[slot].rejects(problem.method) ? length_of(problem, cta, slot) : 0;
            if (!reduces || (info != 0 && problem.method == SHOAL_GTSV_AUTO)) {
                const LineView lower = {shared.lower[slot]}, diagonal = {shared.diagonal[slot]},
                               upper = {shared.upper[slot]};
                info = Elimination<T, LineView, LineView, 1>{length_of(problem, cta, slot),
                                                             method_may_pivot(problem.method),
                                                             lower,
                                                             diagonal,
                                                             upper,
                                                             {shared.x[slot]},
                                                             diagonal,
                                                             upper,
                                                             lower}
                           .solve();
            }
            shared.info[slot] = info;
            if (problem.info && exists(problem, cta, slot))
                problem.info[block_of(problem, cta, slot)] = info;
        }
        sync_cta();
        mover.store(x, shared.x, shared.info[mover.slot] != 0);
    }

private:
    static SHOAL_DEVICE bool exists(const Problem &problem, int64_t cta, int slot) {
        return cta * blocks_per_cta + slot < count_of(problem.batch);
    }

    // Past the batch's end, its last block with a length of 0.
    static SHOAL_DEVICE int64_t block_of(const Problem &problem, int64_t cta, int slot) {
        return block_in(problem.batch, smaller(cta * blocks_per_cta + slot, count_of(problem.batch) - 1));
    }

    static SHOAL_DEVICE int length_of(const Problem &problem, int64_t cta, int slot) {
        return exists(problem, cta, slot) ? extent_at(problem.n, block_of(problem, cta, slot)) : 0;
    }

    // A thread's share of the traffic: every team_size-th entry of one system.
    struct Mover {
        int slot, first, length;
        int64_t block;

        SHOAL_DEVICE Mover(const Problem &problem, int64_t cta) {
            const bool is_interleaved = lines_interleave(problem.x);
            slot = is_interleaved ? thread_index() % blocks_per_cta : thread_index() / team_size;
            first = is_interleaved ? thread_index() / blocks_per_cta : thread_index() % team_size;
            length = length_of(problem, cta, slot);
            block = block_of(problem, cta, slot);
        }

        template <class Entry> SHOAL_DEVICE Vector<Entry> vector(const vector_operand &operand) const {
            return vector_at<Entry>(operand, block, length);
        }

        // Entries that are skipped at either end, or lie past it, become 0.
        template <class Entry>
        SHOAL_DEVICE void start_load(Line *lines, const Vector<Entry> &from, int skip_first,
                                     int skip_last) const {
            const Entry *source = from.address(first);
            SHOAL_UNROLL
            for (int done = 0; done < Tuning::size; done += team_size, source += team_size * from.step) {
                const int i = first + done;
                copy_or_zero_async(&LineView{lines[slot]}[i], source,
                                   (done > 0 || i >= skip_first) && i < length - skip_last);
            }
        }

        SHOAL_DEVICE void store(const Vector<T> &to, Line *lines, bool has_failed) const {
            SHOAL_UNROLL
            for (int done = 0; done < Tuning::size; done += team_size)
                if (const int i = first + done; i < length)
                    to[i] = has_failed ? T(not_a_number<T>) : LineView{lines[slot]}[i];
        }
    };

    // Leaves the solution in shared.x, or else the right-hand side as it was and a verdict that rejects it.
    static SHOAL_DEVICE void reduce(const Problem &problem, int64_t cta, Shared &shared) {
        typename Reduction::Members team(shared.mailboxes);
        const int slot = thread_index() / team_size, length = length_of(problem, cta, slot);
        const int first = team.member * chunk, at = team.member * (chunk + 1);
        Reduction reduction;
        SHOAL_UNROLL
        for (int i = 0; i < chunk; i++)
            reduction.set(i, shared.lower[slot].entries[at + i],
                          first + i < length ? shared.diagonal[slot].entries[at + i] : T(1),
                          shared.upper[slot].entries[at + i], shared.x[slot].entries[at + i]);
        reduction.solve(team, problem.method == SHOAL_GTSV_CR_PCR ? Tuning::pcr_size : 1);

        bool is_sound = reduction.is_in_range && (reduction.is_dominant || problem.method != SHOAL_GTSV_AUTO);
        SHOAL_UNROLL
        for (int i = 0; i < chunk; i++)
            is_sound &= is_finite(reduction.equations[i].right);
        Verdict &verdict = shared.verdicts[slot];
        if (!is_sound)
            atomic_max(&verdict.has_failed, 1);
        if (reduction.has_open_top)
            atomic_max(&verdict.has_open_top, 1);
        if (reduction.has_open_bottom)
            atomic_max(&verdict.has_open_bottom, 1);
        sync_cta();
        if (!verdict.rejects(problem.method)) {
            SHOAL_UNROLL
            for (int i = 0; i < chunk; i++)
                shared.x[slot].entries[at + i] = reduction.equations[i].right;
        }
    }
};

} // namespace shoal
