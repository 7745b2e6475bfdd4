// Pivoting for a periodic system by the team that has just rejected it.
//
// It merges the same tree as gtsv_by_tree.cuh, but keeps the nodes in global scratch. That is slower, and
// spares a small batch the launches that would be needed even where no system is rejected.
#pragma once

#include "tridiag/links.cuh"

namespace shoal {

template <class T> struct RingByTeam {
    TreeNode<T> *nodes; // the ring's last pair is its first
    int member, members;

    // Every thread of the CTA calls this; one without a system to solve gives one of length 0. `findings` is
    // the team's, in shared memory.
    template <class Line>
    SHOAL_DEVICE void solve(System<T> system, int longest, const Line &solution, Findings &findings) const {
        SHOAL_NO_UNROLL
        for (bool equilibrates = false;; equilibrates = true) {
            if (member == 0 && system.length > 0)
                findings = {};
            const Findings own = try_once(system, longest, solution, equilibrates);
            if (system.length > 0)
                own.add_to(findings);
            sync_cta();
            if (system.length > 0 && (equilibrates || !findings.call_for_equilibration()))
                system.length = 0;
            if (!sync_cta_any(system.length > 0))
                return;
        }
    }

private:
    struct Tree {
        RingByTeam team;
        int links;

        SHOAL_DEVICE UnknownPair<T> pair_at(int link) const {
            return team.nodes[link < links ? link : 0].pairs[0];
        }

        template <class Visit> SHOAL_DEVICE void for_own_merges(int distance, Visit visit) const {
            SHOAL_NO_UNROLL
            for (int left = 2 * distance * team.member; left + distance < links;
                 left += 2 * distance * team.members)
                visit(team.nodes[left], team.nodes[left + distance],
                      [&] { return pair_at(left + 2 * distance); });
        }
    };

    template <class Line>
    SHOAL_DEVICE Findings try_once(const System<T> &system, int longest, const Line &solution,
                                   bool equilibrates) const {
        const int links = (system.length + 1) / 2;
        const Tree tree = {*this, links};
        Findings findings = {};
        int span = 1;
        while (2 * span < longest)
            span *= 2;
        SHOAL_NO_UNROLL
        for (int link = member; link < links; link += members)
            nodes[link].link = Link<T>::of(system, link, true, equilibrates, findings.evidence);
        sync_cta();
        merge_links(tree, span);
        if (member == 0 && links > 0)
            nodes[0].pairs[0] = solve_ring(Link<T>(nodes[0].link));
        sync_cta();
        solve_joints(tree, span);
        SHOAL_NO_UNROLL
        for (int link = member; link < links; link += members) {
            const UnknownPair<T> left = tree.pair_at(link), right = tree.pair_at(link + 1);
            findings.add_link(system, link, true, left, right);
            solution[2 * link] = left.entries[1];
            if (2 * link + 1 < system.length)
                solution[2 * link + 1] = right.entries[0];
        }
        return findings;
    }
};

} // namespace shoal
