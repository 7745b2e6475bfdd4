// Pivoting for a periodic system by the team that has just rejected it.
//
// It merges the same tree as gtsv_by_tree.cuh, but keeps the nodes in global scratch. That is slower, and
// spares a small batch the launches that would be needed even where no system is rejected.
#pragma once

#include "tridiag/links.cuh"

namespace shoal {

template <class T> struct RingByTeam {
    // As in GtsvByTree. The ring's last pair is its first.
    union Node {
        Link<T> link;
        Joint<T> joint;
        Pair<T> pair;
    };

    Node *nodes;
    int member, members;

    // Every thread of the CTA calls this; one without a system to solve gives one of length 0. Returns the
    // caller's evidence.
    template <class Line>
    SHOAL_DEVICE int solve(const System<T> &system, int longest, const Line &solution) const {
        const int links = (system.length + 1) / 2;
        int evidence = 0, distance = 1;
        SHOAL_NO_UNROLL
        for (int link = member; link < links; link += members)
            nodes[link].link = Link<T>::of(system, link, true, evidence);
        SHOAL_NO_UNROLL
        for (; 2 * distance < longest; distance *= 2)
            for_own_merges(links, distance, [&](int left, int middle) {
                Link<T> merged = nodes[left].link;
                const Joint<T> joint = Joint<T>::between(merged, nodes[middle].link);
                nodes[left].link = merged, nodes[middle].joint = joint;
            });
        // The first member made the last merge.
        if (member == 0 && links > 0)
            nodes[0].pair = solve_ring(Link<T>(nodes[0].link));
        const auto pair_at = [&](int link) -> const Pair<T> & { return nodes[link < links ? link : 0].pair; };
        SHOAL_NO_UNROLL
        for (distance /= 2; distance > 0; distance /= 2)
            for_own_merges(links, distance, [&](int left, int middle) {
                nodes[middle].pair = nodes[middle].joint.solve(pair_at(left), pair_at(middle + distance));
            });
        sync_cta();
        SHOAL_NO_UNROLL
        for (int row = member; row < system.length; row += members) {
            const T value = solution[row] = pair_at((row + 1) / 2).entries[(row + 1) % 2];
            evidence |= has_finite_parts(value) ? 0 : has_failed;
        }
        return evidence;
    }

private:
    template <class Merge> SHOAL_DEVICE void for_own_merges(int links, int distance, Merge merge) const {
        sync_cta();
        SHOAL_NO_UNROLL
        for (int left = 2 * distance * member; left + distance < links; left += 2 * distance * members)
            merge(left, left + distance);
    }
};

} // namespace shoal
