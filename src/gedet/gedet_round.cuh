// What the family's kernels have in common, and the rounds in which a batch takes its scratch.
#pragma once

#include "cuda/doubted_list.cuh"
#include "gedet/condition.h"
#include "getrf/lu_rounds.cuh"

namespace shoal {

// What a routine lacks is NULL.
struct GedetRound : gedet_problem {
    matrix_operand inverse;
    int *info;
    real *rcond;
    DoubtedList doubted;

    template <class T> SHOAL_DEVICE Matrix<T> square_at(const matrix_operand &operand, int64_t block) const {
        const int order = extent_at(n, block);
        return stepped_at<T>(operand, block, order, order);
    }
};

// Enqueues the work for a round, whose blocks are numbered from 0 and whose list of doubted ones is empty.
using GedetStep = shoal_status (*)(const routine_call *call, const GedetRound &round, ScratchOperands room);

// Takes each round through `fast`, with `block_bytes` of room for each block, and then `careful` unless that
// is NULL.
static shoal_status in_gedet_rounds(const routine_call *call, const GedetRound &whole, size_t block_bytes,
                                    GedetStep fast, GedetStep careful) {
    const size_t all_bytes = block_bytes + 2 * DoubtedList::bytes_per_block;
    return in_rounds(call, whole.batch.count, all_bytes, [&](void *scratch, int64_t start, int64_t count) {
        const int64_t first = whole.batch.first + start;
        GedetRound round = whole;
        skip_blocks_of<scalar>(first, round.n, round.a, round.inverse, round.det, round.sign, round.logabs,
                               round.info, round.rcond);
        round.batch = all_blocks(count);
        ScratchOperands lists(static_cast<char *>(scratch) + block_bytes * static_cast<size_t>(count), count);
        shoal_status status = round.doubted.open(call, lists);
        if (whole.batch.list && count == whole.batch.count) {
            round.batch = listed_among(round.batch, whole.batch.list, whole.batch.listed);
        } else if (whole.batch.list && !status) {
            DoubtedList picked = {};
            status = picked.open(call, lists);
            round.batch = picked.blocks(round.batch);
            if (!status)
                status = launch_over_batch<PickRound<scalar>>(
                    call, {whole.batch, first, count, picked.entries, picked.count});
        }
        const ScratchOperands room(scratch, count);
        if (!status)
            status = fast(call, round, room);
        return status || !careful ? status : careful(call, round, room);
    });
}

} // namespace shoal
