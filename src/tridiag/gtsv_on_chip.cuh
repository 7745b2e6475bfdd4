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
    static constexpr int threads = Threads, resident_ctas = 0, blocks_per_cta = threads / team_size;
    using Reduction = CyclicReduction<T, chunk, team_size, threads>;

    // One diagonal of one system. A gap after each chunk and an odd length keep threads on different banks.
    struct Line {
        T entries[(team_size * (chunk + 1)) | 1];
    };

    struct LineView {
        Line &line;
        SHOAL_DEVICE T &operator[](int i) const { return line.entries[i + static_cast<unsigned>(i) / chunk]; }
    };

    struct Shared {
        Line lower[blocks_per_cta], diagonal[blocks_per_cta], upper[blocks_per_cta], x[blocks_per_cta];
        typename Reduction::Members::Mailboxes mailboxes;
        int doubtful_row[blocks_per_cta]; // 1-based, where reduction failed or cannot be trusted; else 0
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
            shared.doubtful_row[thread_index()] = 0;
        wait_for_copies();
        sync_cta();

        const bool reduces = !method_is_sequential(problem.method);
        if (reduces)
            reduce(problem, cta, shared);
        if (const int slot = thread_index(); slot < blocks_per_cta) {
            int info = shared.doubtful_row[slot];
            if (!reduces || (info != 0 && problem.method == SHOAL_GTSV_AUTO)) {
                const LineView lower = {shared.lower[slot]}, upper = {shared.upper[slot]};
                info = Elimination<T, LineView, LineView>{length_of(problem, cta, slot),
                                                          method_may_pivot(problem.method),
                                                          lower,
                                                          {shared.diagonal[slot]},
                                                          upper,
                                                          {shared.x[slot]},
                                                          upper,
                                                          lower}
                           .solve();
            }
            shared.info[slot] = info;
            if (problem.info && cta * blocks_per_cta + slot < problem.batch)
                problem.info[cta * blocks_per_cta + slot] = info;
        }
        sync_cta();
        mover.store(x, shared.x, shared.info[mover.slot] != 0);
    }

private:
    // 0 past the batch's end.
    static SHOAL_DEVICE int length_of(const Problem &problem, int64_t cta, int slot) {
        const int64_t block = cta * blocks_per_cta + slot;
        return block < problem.batch ? extent_at(problem.n, block) : 0;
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
            block = smaller(cta * blocks_per_cta + slot, problem.batch - 1);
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

    // Leaves the solution in shared.x, or else the right-hand side as it was and a doubtful row.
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
        if (!is_sound)
            atomic_max(&shared.doubtful_row[slot], smaller(first + chunk, length));
        sync_cta();
        if (shared.doubtful_row[slot] == 0) {
            SHOAL_UNROLL
            for (int i = 0; i < chunk; i++)
                shared.x[slot].entries[at + i] = reduction.equations[i].right;
        }
    }
};

} // namespace shoal
