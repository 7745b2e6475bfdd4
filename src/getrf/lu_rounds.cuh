// What gesv and geinv share for blocks that are too large for strips.
//
// The batch goes in rounds that fit the scratch. A round copies its blocks, so that either the copy or the
// original can be factored while the other stays. It then reviews the factors: a doubted block takes the
// careful path there and then, and the others are listed for the fast solve.
#pragma once

#include "cuda/slots.cuh"
#include "getrf/lu_careful.h"
#include "getrf/lu_doubt.h"
#include "getrf/lu_problem.cuh"

namespace shoal {

struct LuRound {
    LuProblem lu; // the round's blocks, numbered from 0, with pivots
    bool inverts; // and so factors the copy
    matrix_operand copy;
    matrix_operand identity; // for an inverse
    int *scales, *first_zeros;
    int *sure, *sure_count;
    Slots slots;

    SHOAL_HOST_DEVICE const matrix_operand &factors() const { return inverts ? copy : lu.a; }
    SHOAL_HOST_DEVICE const matrix_operand &original() const { return inverts ? lu.a : copy; }
    block_set sure_blocks() const { return listed_among(all_blocks(lu.batch.count), sure, sure_count); }
};

// A thread takes a row, and finds its scale on the way.
template <class T> struct CopyLuRound : TakesLists, GroupKernel<warp_size, 2> {
    using Problem = LuRound;

    static SHOAL_HOST_DEVICE int64_t warps_per_block(const Problem &round) {
        return divide_rounding_up(round.lu.n.bound, warp_size);
    }

    static SHOAL_DEVICE void run(const Problem &round, int64_t cta) {
        constexpr int at_once = 8;
        int64_t part = 0;
        const Group warp = group_of(cta, round.lu.batch, warps_per_block(round), part);
        const int n = extent_at(round.lu.n, warp.block), row = static_cast<int>(part) * warp_size + warp.lane;
        if (!warp.may_store || row >= n)
            return;
        int scale = 0;
        SHOAL_NO_UNROLL
        for (int first = 0; first < n; first += at_once) {
            const auto corner = [&](const matrix_operand &of) {
                return Corner<T>(matrix_at<T>(of, warp.block, n, n), row, first);
            };
            const Corner<T> from = corner(round.lu.a), to = corner(round.copy),
                            identity = corner(round.identity);
            T values[at_once];
            SHOAL_UNROLL
            for (int j = 0; j < at_once; j++)
                values[j] = from.value_or_zero(0, j);
            SHOAL_UNROLL
            for (int j = 0; j < at_once; j++) {
                scale = larger(scale, size_bits(values[j]));
                to.store_if_inside(0, j, values[j]);
                if (round.inverts)
                    identity.store_if_inside(0, j, T(row == first + j ? 1 : 0));
            }
        }
        round.scales[warp.block * round.lu.n.bound + row] = scale;
    }
};

template <class T> struct ReviewLuRound : SlotKernel {
    using Problem = LuRound;

    static SHOAL_DEVICE void run(const Problem &round, int64_t slot) {
        const LuProblem &lu = round.lu;
        round.slots.for_own_blocks(slot, lu.batch, [&](int64_t block, char *workspace) {
            const int n = extent_at(lu.n, block);
            int *const info = lu.info ? lu.info + block : nullptr;
            int *const scales = round.scales + block * lu.n.bound;
            interchange_scales(whole_cta(), n, pivots_at(lu.pivots, block), scales);
            if (lu_is_doubtful(whole_cta(), matrix_at<T>(round.factors(), block, n, n), scales)) {
                const doubted_system system = {matrix_at<T>(round.original(), block, n, n),
                                               result_at<T>(lu, block, n, round.inverts), info,
                                               round.first_zeros[block], round.inverts};
                solve_lu_by_cta(system, workspace);
            } else if (thread_index() == 0) {
                round.sure[atomic_add(round.sure_count, 1)] = static_cast<int>(block);
                if (info)
                    *info = 0;
            }
        });
    }
};

// Lists the blocks of a list that fall in a round.
template <class T> struct PickRound : TakesLists, GroupKernel<1, 8> {
    struct Problem {
        block_set batch;
        int64_t first, count;
        int *list, *listed;
    };

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const Group thread = group_of(cta, problem.batch);
        const int64_t place = thread.block - problem.first;
        if (thread.may_store && place >= 0 && place < problem.count)
            problem.list[atomic_add(problem.listed, 1)] = static_cast<int>(place);
    }
};

template <class T, LuJob Job> class LuRounds {
public:
    LuRounds(const routine_call *caller, const LuProblem &blocks) : call(caller), whole(blocks) {}

    int64_t count() const {
        return divide_rounding_up(whole.batch.count, blocks_within_budget(call, block_bytes()));
    }

    // `finish(round)` enqueues the solve of the blocks that are sure.
    template <class Finish> shoal_status run(Finish finish) const {
        const auto with_room = [&](const Slots &slots) {
            return in_rounds(
                call, whole.batch.count, block_bytes(), [&](void *scratch, int64_t first, int64_t size) {
                    LuRound round = {};
                    round.slots = slots;
                    shoal_status status =
                        open(ScratchOperands(scratch, size), whole.batch.first + first, size, round);
                    const LuProblem &lu = round.lu;
                    if (!status)
                        status = launch<CopyLuRound<T>>(call, round, lu.batch,
                                                        CopyLuRound<T>::warps_per_block(round));
                    if (!status)
                        status = getrf<T>(
                            call, lu_of(lu.n, lu.n, round.factors(), lu.pivots, round.first_zeros, lu.batch));
                    if (!status)
                        status = launch_in_slots<ReviewLuRound<T>>(call, round);
                    return status ? status : finish(round);
                });
        };
        return with_slots(call, whole.batch.count, careful_lu_bytes(whole.n.bound), careful_share, with_room);
    }

private:
    static constexpr bool inverts = Job == LuJob::invert;

    size_t block_bytes() const {
        const auto n = static_cast<size_t>(whole.n.bound);
        return sizeof(T) * n * n * (inverts ? 2 : 1) + sizeof(int) * (2 * n + 5);
    }

    shoal_status open(ScratchOperands room, int64_t first, int64_t size, LuRound &round) const {
        const int n = whole.n.bound;
        LuProblem &lu = round.lu = whole;
        skip_blocks_of<T>(first, lu.a, lu.b, lu.m, lu.n, lu.nrhs, lu.info);
        skip_blocks<int>(first, lu.pivots);
        lu.batch = all_blocks(size);

        round.inverts = inverts, round.copy = room.take<T>(n, n);
        round.identity = inverts ? room.take<T>(n, n) : round.copy;
        const block_starts own_pivots = room.take<int>(n, 1).starts;
        lu.pivots = lu.pivots.base ? lu.pivots : own_pivots;
        round.scales = room.take_array<int>(n), round.first_zeros = room.take_array<int>(1);
        round.sure = room.take_array<int>(1), round.sure_count = room.take_array<int>(2);
        const shoal_status status = shoal_gpu_zero(call, round.sure_count, 2 * sizeof(int));
        if (status || !whole.batch.list)
            return status;
        int *const list = room.take_array<int>(1), *const listed = round.sure_count + 1;
        lu.batch = listed_among(all_blocks(size), list, listed);
        return launch_over_batch<PickRound<T>>(call, {whole.batch, first, size, list, listed});
    }

    const routine_call *call;
    const LuProblem &whole;
};

} // namespace shoal
