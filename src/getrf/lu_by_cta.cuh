// gesv and geinv of a block that one CTA holds whole, and so reads once and writes once. lu_tile.cuh has the
// algorithm. The careful path borrows the tile's memory.
#pragma once

#include "common/doubt.h"
#include "cuda/slots.cuh"
#include "getrf/lu_careful.h"
#include "getrf/lu_problem.cuh"
#include <shoal/device/detail/lu_tile.cuh>

namespace shoal {

// In shared memory or in scratch.
template <class T, LuJob Job> size_t lu_workspace_bytes(const LuProblem &problem) {
    return std::max(LuLayout<T, Job>(problem.m.bound, problem.n.bound, problem.nrhs.bound).bytes(),
                    careful_lu_bytes(problem.n.bound));
}

// `OnChip` is for a workspace in shared memory.
template <class T, LuJob Job, bool OnChip> class LuByCta {
public:
    using Tile = LuTile<T, Job, OnChip ? 2 : 1>;

    SHOAL_DEVICE LuByCta(const LuProblem &lu, int64_t block, char *workspace)
        : problem(lu), index(block), part(lu, block),
          b(matrix_at<T>(lu.b, block, part.a.rows, inverts ? part.a.columns : extent_at(lu.nrhs, block))),
          work(part.a.rows, part.a.columns, inverts ? 0 : b.columns, workspace) {}

    SHOAL_DEVICE void run() const {
        if (sync_cta_any(factor()))
            return finish_with_care(problem, index, reinterpret_cast<char *>(work.tile.entries));
        if (thread_index() == 0)
            part.report(work.first_zero());
        if (!inverts && problem.keeps_factors)
            work.tile.store(0, part.a);
        if constexpr (inverts)
            work.store_inverse(b);
        else if (b.columns > 0)
            work.solve_backwards(b);
    }

private:
    static constexpr bool inverts = Tile::inverts;

    // The factors are made again once the careful path has read A.
    static SHOAL_COLD void finish_with_care(const LuProblem &problem, int64_t block, char *workspace) {
        const LuByCta again(problem, block, workspace);
        const doubted_system system = {again.part.a, again.b, again.part.info, again.work.first_zero(),
                                       inverts};
        solve_lu_with_care(whole_cta(), &system, workspace);
        sync_cta();
        if (!inverts && problem.keeps_factors) {
            again.factor();
            again.work.tile.store(0, again.part.a);
        }
    }

    // Returns whether the caller has doubts.
    SHOAL_DEVICE bool factor() const {
        work.template load<OnChip>(part.a, b);
        return work.factor({true, part.pivots, 0});
    }

    const LuProblem &problem;
    int64_t index;
    LuPart<T> part;
    Matrix<T> b;
    Tile work;
};

// It is launched with as many threads as suit the size.
template <class T, LuJob Job> struct LuOnChip : TakesLists {
    using Problem = LuProblem;
    using Panel = typename LuByCta<T, Job, true>::Tile::Panel;
    static constexpr int threads = 256, resident_ctas = sizeof(T) == 16 ? 2 : 3, units_per_cta = 1;
    static constexpr size_t shared_bytes = cta_header_bytes; // at the least

    static SHOAL_HOST_DEVICE size_t panel_bytes(const Problem &problem) {
        return Panel::shared_bytes(whole_panels(problem.n.bound), threads);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        LuByCta<T, Job, true>(problem, block_in(problem.batch, cta),
                              shared_memory<char>() + panel_bytes(problem))
            .run();
    }
};

// For listed blocks of geinv and gesv that are too large for strips. The host cannot count them, so rounds
// would mostly be empty: each CTA has a slot of scratch, and takes one block after another.
template <class T, LuJob Job> struct LuInScratch : SlotKernel {
    struct Problem {
        LuProblem lu;
        Slots slots;
    };

    static constexpr size_t shared_bytes =
        LuByCta<T, Job, false>::Tile::Panel::shared_bytes(threads, threads);

    static SHOAL_DEVICE void run(const Problem &problem, int64_t slot) {
        problem.slots.for_own_blocks(slot, problem.lu.batch, [&](int64_t block, char *workspace) {
            LuByCta<T, Job, false>(problem.lu, block, workspace).run();
        });
    }
};

} // namespace shoal
