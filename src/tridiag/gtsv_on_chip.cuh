// Tridiagonal systems that fit in shared memory.
//
// A CTA stages several systems, and a team of threads solves each with a chunk of rows in each thread's
// registers. Where the batch shares its matrix, a team takes several right-hand sides at once. THOMAS and
// PIVOT give a plain system one thread instead. So do the other methods, from the same staged copy, for those
// that they reject.
#pragma once

#include "cuda/launch.cuh"
#include "tridiag/ring_by_team.cuh"
#include "tridiag/team_work.cuh"

namespace shoal {

struct OnChipProblem {
    gtsv_problem systems;
    TeamShape shape;
    int spacing;              // of the members whose equations CR leaves
    DeferredSystems deferred; // where pivoting is left to a later launch
    int64_t lookahead; // in systems, to the group that a CTA takes next and brings into the cache now; or 0
    void *ring_nodes;  // where periodic systems are pivoted in this launch
};

template <class T, class Solver, Rows Kind, int Systems> struct GtsvOnChip : ShapedAtLaunch {
    using Problem = OnChipProblem;
    using Work = TeamWork<T, Solver, Kind, Systems>;
    using Staged = typename Work::Staged;
    static constexpr int threads = Solver::threads, resident_ctas = 1;
    static constexpr bool pivots_rings = Kind == Rows::periodic && Systems == 1;

    // A shared matrix stays for all the groups that a CTA takes.
    static SHOAL_DEVICE void prepare(const Problem &problem) {
        if constexpr (Staged::shares_matrix)
            Staged(problem.shape).start_load_shared(System<T>(problem.systems, 0), has_corners);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t group) {
        const gtsv_problem &systems = problem.systems;
        const Seat seat(problem.shape);
        const Staged stage(problem.shape);
        const int64_t first = group * Systems * problem.shape.slots;
        const auto system_of = [&](int side) {
            return System<T>(systems, first + (side * problem.shape.slots + seat.slot));
        };
        SHOAL_UNROLL
        for (int turn = 0; turn < Systems && !seat.is_spare; turn++) {
            const Move move(problem.shape, seat, turn);
            stage.start_load(move.seat, move.side, system_of(move.side), has_corners, has_corners);
        }
        SHOAL_NO_UNROLL
        for (int side = 0; side < Systems && Staged::shares_matrix && problem.lookahead > 0 && !seat.is_spare;
             side++)
            stage.prefetch_right_side(seat, System<T>(systems, first + problem.lookahead +
                                                                   (side * problem.shape.slots + seat.slot)));
        wait_for_copies();
        sync_cta();

        const bool is_sequential = eliminates && method_is_sequential(systems.method);
        const bool has_rejects = is_sequential || solve_by_teams(problem, seat);
        if constexpr (eliminates)
            if (is_sequential || (has_rejects && !systems.is_reduced_by_auto && !problem.deferred.list))
                solve_by_threads(problem, first, is_sequential);
        if constexpr (pivots_rings)
            if (has_rejects && problem.ring_nodes)
                solve_rings(problem, first);

        SHOAL_UNROLL
        for (int turn = 0; turn < Systems && !seat.is_spare; turn++) {
            const Move move(problem.shape, seat, turn);
            store(problem, move.seat, move.side, system_of(move.side));
        }
    }

private:
    // The chunk that a thread moves at a turn. Where a lone team has two interleaved systems, neighbours take
    // the same rows of both, so that they share each sector.
    struct Move {
        Seat seat;
        int side;

        SHOAL_DEVICE Move(const TeamShape &shape, const Seat &own, int turn) : seat(own), side(turn) {
            if (Systems == 2 && shape.run_across && shape.slots == 1 && (own.member | 1) < shape.members)
                side = own.member & 1, seat.member += turn - side;
        }
    };

    static constexpr bool has_corners = Kind == Rows::periodic;
    static constexpr bool eliminates = Kind == Rows::whole;

    // Stages each solution, or leaves the right-hand side and sets info. Returns whether that leaves any for
    // solve_by_threads or solve_rings.
    static SHOAL_DEVICE bool solve_by_teams(const Problem &problem, const Seat &seat) {
        const shoal_gtsv_method method = problem.systems.method;
        const Staged stage(problem.shape);
        Work work(problem.shape, seat,
                  Staged::shares_matrix ? problem.systems.n.bound : stage.record(seat.slot, 0).length);
        // A ring whose solution came by cancellation is solved again, from the separator that was found.
        unsigned unfinished = seat.is_spare ? 0 : (1U << Systems) - 1;
        bool has_rejects = false;
        SHOAL_NO_UNROLL
        for (;; work.attempt++) {
            work.take_equations(method == SHOAL_GTSV_AUTO);
            work.solve(problem.systems, problem.spacing);
            work.testify(unfinished);
            if (tests_residuals(&problem.systems))
                work.test_residuals(unfinished);
            sync_cta();
            SHOAL_UNROLL
            for (int side = 0; side < Systems; side++) {
                auto &record = stage.record(seat.slot, side);
                const bool cancels = Kind == Rows::periodic && record.cancellation[work.attempt] > 0;
                bool is_solved = !is_rejected(record.evidence, method);
                if (!(unfinished >> side & 1) || (is_solved && cancels && work.attempt == 0))
                    continue;
                is_solved &= !(cancels && (method == SHOAL_GTSV_AUTO || problem.systems.is_reduced_by_auto));
                unfinished ^= 1U << side;
                if (is_solved)
                    work.stage_solution(side);
                else if (seat.member == 0)
                    has_rejects |= (record.info = record.length) != 0;
            }
            if constexpr (Kind != Rows::periodic)
                return sync_cta_any(has_rejects);
            else if (!sync_cta_any(unfinished != 0))
                return pivots_rings && problem.ring_nodes && sync_cta_any(has_rejects);
        }
    }

    // Neighbouring threads take the systems, so that few warps run.
    static SHOAL_DEVICE void solve_by_threads(const Problem &problem, int64_t first, bool takes_all) {
        using Elimination = EliminationInPlace<T, Lines<typename Staged::Line, typename Staged::Line>>;
        const Staged stage(problem.shape);
        const bool may_pivot = problem.systems.method != SHOAL_GTSV_THOMAS;
        const int slot = thread_index();
        // A shared matrix must stay until every right-hand side has seen it, and takes a turn of its own.
        SHOAL_NO_UNROLL
        for (int turn = 0; turn < Systems + Staged::shares_matrix; turn++) {
            const bool is_matrix = turn == Systems;
            if (is_matrix)
                sync_cta();
            if (slot >= (is_matrix ? 1 : problem.shape.slots))
                continue;
            auto &record = stage.record(slot, turn % Systems);
            if (!is_matrix && !takes_all && record.info == 0)
                continue;
            const int info = Elimination{stage.lines(slot, turn % Systems, record.length)}.eliminate(
                may_pivot, !is_matrix, is_matrix || !Staged::shares_matrix);
            if (!is_matrix)
                record.info = info == 0 ? to_be_substituted : info;
        }
        if (Staged::shares_matrix)
            sync_cta();
        SHOAL_NO_UNROLL
        for (int side = 0; side < Systems && slot < problem.shape.slots; side++)
            if (auto &record = stage.record(slot, side); record.info == to_be_substituted)
                record.info =
                    Elimination{stage.lines(slot, side, record.length)}.template substitute<steps_back>(
                        System<T>(problem.systems, first + (side * problem.shape.slots + slot)));
        sync_cta();
        prepare(problem);
        wait_for_copies();
    }

    static SHOAL_DEVICE void solve_rings(const Problem &problem, int64_t first) {
        const Seat seat(problem.shape);
        const Staged stage(problem.shape);
        const int longest = problem.systems.n.bound;
        auto &record = stage.record(seat.slot, 0);
        System<T> system(problem.systems, first + seat.slot);
        system.keep_rows(0, seat.is_spare ? 0 : record.info);
        // The mailboxes are free by now.
        Findings &findings = shared_memory<Findings>()[seat.slot];
        const RingByTeam<T> team = {static_cast<TreeNode<T> *>(problem.ring_nodes) +
                                        system.block * ((longest + 1) / 2),
                                    seat.member, problem.shape.members};
        const bool speaks = seat.member == 0 && system.length > 0;
        team.solve(system, longest, stage.lines(seat.slot, 0, system.length).x, findings);
        if (speaks && !is_rejected(findings.evidence, SHOAL_GTSV_PIVOT))
            record.info = 0;
        sync_cta();
    }

    static constexpr int to_be_substituted = -1;

    // Substitution must take no more registers than a team's chunks do.
    static constexpr int steps_back = Solver::chunk > 4 ? 4 : 1;

    static SHOAL_DEVICE void store(const Problem &problem, const Seat &seat, int side,
                                   const System<T> &system) {
        const gtsv_problem &systems = problem.systems;
        const Staged stage(problem.shape);
        const int info = stage.record(seat.slot, side).info;
        if (info != 0 && problem.deferred.list) {
            if (seat.member == 0)
                problem.deferred.add(systems.batch, system.block);
            return;
        }
        if (seat.member == 0 && system.exists && systems.info)
            systems.info[system.block] = info;
        if (info == 0)
            return stage.store(seat, side, system);
        SHOAL_NO_UNROLL
        for (int row = seat.member; row < system.length; row += problem.shape.members)
            system.x[row] = no_solution<T>();
    }
};

} // namespace shoal
