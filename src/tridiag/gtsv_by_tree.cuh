// Pivoting for periodic and for long systems. links.cuh has the algorithm.
//
// A CTA merges runs of links in shared memory, a thread to each merge and a barrier to each level. A system
// with more links takes several tiers. The way up keeps one link for each run, and the way down merges the
// run again before it substitutes.
#pragma once

#include "cuda/launch.cuh"
#include "tridiag/links.cuh"

namespace shoal {

// A tier's arrays hold `count` entries for each system of a round. The lowest has none: it is the system.
template <class T> struct Tier {
    int count;
    Link<T> *links;
    UnknownPair<T> *pairs; // at each link's left end
};

// x replaces the right-hand side, so with several tiers the choice between the rows as given and equilibrated
// ones takes launches of its own. With one tier a CTA does all this in a loop.
enum class Trial {
    as_given,     // the lowest tier only tests its solution
    equilibrated, // for the systems that failed the test, in all but the lowest tier's way down
    chosen        // that way down, which stores the solution
};

template <class T> struct TreeProblem {
    gtsv_problem systems;
    int height; // of `own` above the lowest tier
    int span;   // a power of two: the most links in a run
    Tier<T> own, above;
    bool substitutes;
    Trial trial;

    // For each system, where there are several tiers.
    Findings *findings; // of the first trial
    int *evidence;
};

template <class T> struct GtsvByTree : ShapedAtLaunch {
    using Problem = TreeProblem<T>;
    static constexpr int capacity = sizeof(T) == 16 ? 128 : 256, threads = capacity / 2, resident_ctas = 4;

    struct Node : TreeNode<T> {
        T makes_length_odd;
    };

    // The gaps spread nodes that are a power of two apart over the banks.
    struct Shared {
        Node nodes[capacity + capacity / 16];
        int lengths[threads]; // for each run
        Findings findings[threads];
        SHOAL_DEVICE Node &operator[](int i) { return nodes[i + i / 16]; }
    };

    static SHOAL_DEVICE void run(const Problem &problem, int64_t group) {
        Shared &shared = *shared_memory<Shared>();
        Run run(problem, group);
        bool equilibrates = problem.trial != Trial::as_given && run.length > 0 &&
                            problem.findings[run.index].call_for_equilibration();
        if (problem.trial == Trial::equilibrated && !equilibrates)
            run.length = 0;
        SHOAL_NO_UNROLL
        for (; sync_cta_any(run.length > 0); equilibrates = true) {
            const int evidence = load(problem, run, shared, equilibrates);
            sync_cta();
            merge_links(Trees{problem.span, shared}, problem.span);
            if (run.own == 0 && run.length > 0)
                visit_tier_above(problem, run, shared[2 * thread_index()]);
            if (!problem.substitutes)
                return;
            sync_cta();
            solve_joints(Trees{problem.span, shared}, problem.span);
            if (problem.height > 0)
                return store_pairs(problem, run, shared);
            const Findings findings = test_solution(problem, run, shared, evidence);
            if (problem.findings && problem.trial == Trial::as_given) {
                if (run.own == 0 && run.length > 0)
                    findings.add_to(problem.findings[run.index]);
                return;
            }
            if (equilibrates || problem.findings || !findings.call_for_equilibration()) {
                store_solution(problem, run, shared, findings.evidence);
                run.length = 0;
            }
        }
    }

private:
    // The run that holds a thread's two links, `own` and the next.
    struct Run {
        int slot, own, first, length, links;
        int64_t index, piece = 0;
        System<T> system;

        SHOAL_DEVICE Run(const Problem &problem, int64_t group)
            : slot(2 * thread_index() / problem.span), own(2 * thread_index() & (problem.span - 1)) {
            index = divide(group * (capacity / problem.span) + slot, problem.above.count, piece);
            system = System<T>(problem.systems, index);
            links = divide_rounding_up(system.length, 2);
            for (int tier = 0; tier < problem.height; tier++)
                links = divide_rounding_up(links, capacity);
            first = static_cast<int>(piece) * capacity;
            length = larger(smaller(links - first, capacity), 0);
        }
    };

    // A thread has one merge at a level, among all the CTA's nodes.
    struct Trees {
        int span;
        Shared &shared;

        template <class Visit> SHOAL_DEVICE void for_own_merges(int distance, Visit visit) const {
            const int left = 2 * distance * thread_index(), start = left & -span,
                      end = left - start + 2 * distance;
            const int length = left < capacity ? shared.lengths[start / 2] : 0;
            if (end - distance < length)
                visit(shared[left], shared[left + distance],
                      [&] { return pair_at(shared, start, length, end); });
        }
    };

    static SHOAL_DEVICE UnknownPair<T> pair_at(Shared &shared, int start, int length, int link) {
        return link < length ? shared[start + link].pairs[0] : shared[start].pairs[1];
    }

    static SHOAL_DEVICE int load(const Problem &problem, const Run &run, Shared &shared, bool equilibrates) {
        shared.lengths[thread_index()] = run.length, shared.findings[thread_index()] = {};
        int evidence = 0;
        SHOAL_UNROLL
        for (int i = 0; i < 2; i++)
            if (const int link = run.first + run.own + i; run.own + i < run.length)
                shared[2 * thread_index() + i].link =
                    problem.height > 0
                        ? problem.own.links[run.index * problem.own.count + link]
                        : Link<T>::of(run.system, link, problem.systems.is_periodic, equilibrates, evidence);
        return evidence;
    }

    // Hands a run's one link up, or gets the pairs at its ends.
    static SHOAL_DEVICE void visit_tier_above(const Problem &problem, const Run &run, Node &node) {
        const int64_t at = run.index * problem.above.count + run.piece;
        if (!problem.substitutes) {
            problem.above.links[at] = node.link;
        } else if (problem.above.pairs) {
            node.pairs[0] = problem.above.pairs[at];
            node.pairs[1] = problem.above.pairs[run.first + run.length < run.links ? at + 1 : at - run.piece];
        } else {
            const UnknownPair<T> ends = solve_ring(node.link);
            node.pairs[0] = node.pairs[1] = ends;
            if (problem.findings && problem.trial == Trial::as_given)
                problem.findings[run.index] = {};
        }
    }

    static SHOAL_DEVICE void store_pairs(const Problem &problem, const Run &run, Shared &shared) {
        SHOAL_UNROLL
        for (int i = 0; i < 2; i++)
            if (run.own + i < run.length)
                problem.own.pairs[run.index * problem.own.count + run.first + run.own + i] =
                    shared[2 * thread_index() + i].pairs[0];
    }

    // Returns the findings of the caller's run.
    static SHOAL_DEVICE Findings test_solution(const Problem &problem, const Run &run, Shared &shared,
                                               int evidence) {
        const int start = 2 * thread_index() - run.own;
        Findings own = {evidence, 0, 0};
        SHOAL_NO_UNROLL
        for (int link = run.own; link < smaller(run.own + 2, run.length); link++)
            own.add_link(run.system, run.first + link, problem.systems.is_periodic,
                         pair_at(shared, start, run.length, link),
                         pair_at(shared, start, run.length, link + 1));
        own.add_to(shared.findings[run.slot]);
        sync_cta();
        return shared.findings[run.slot];
    }

    static SHOAL_DEVICE void store_solution(const Problem &problem, const Run &run, Shared &shared,
                                            int evidence) {
        const int top = 2 * (run.first + smaller(run.own, run.length)), start = 2 * thread_index() - run.own;
        const int rows = run.own < run.length ? smaller(run.system.length - top, 4) : 0;
        const bool is_whole = !problem.evidence, fails = is_whole && is_rejected(evidence, SHOAL_GTSV_PIVOT);
        SHOAL_UNROLL
        for (int i = 0; i < 4; i++)
            if (i < rows)
                run.system.x[top + i] =
                    fails ? no_solution<T>()
                          : pair_at(shared, start, run.length, run.own + (i + 1) / 2).entries[(i + 1) % 2];
        if (run.own > 0 || rows == 0)
            return;
        if (!is_whole)
            atomic_or(&problem.evidence[run.index], evidence);
        else if (problem.systems.info)
            problem.systems.info[run.system.block] = fails ? run.system.length : 0;
    }
};

} // namespace shoal
