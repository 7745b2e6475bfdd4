// Larger determinants by getrf, and condition numbers by geinv, on scaled copies in scratch.
#pragma once

#include "gedet/gedet_round.cuh"
#include "gedet/gedet_tuning.cuh"

namespace shoal {

struct CopiedRound : GedetRound {
    matrix_operand copy;
    block_starts pivots;
    int *exponents;
    double *norms;
};

enum class Pass { before_getrf, after_getrf, before_geinv, after_geinv };

struct PassOfRound : CopiedRound {
    Pass pass;
};

// A CTA for each block, or a thread for a tiny one. Memory limits all four passes, so they share a kernel.
template <class T> struct PassOverCopies : ShapedAtLaunch {
    using Problem = PassOfRound;
    static constexpr int threads = 256, resident_ctas = 0;

    static shoal_status enqueue(const routine_call *call, const CopiedRound &copied, Pass pass) {
        const Problem round = {copied, pass};
        const int team = std::min(divide_rounding_up(round.n.bound, warp_size) * warp_size, threads);
        return launch<PassOverCopies>(call, round, round.batch,
                                      is_alone(round) ? GridShape{1, threads, threads, 0}
                                                      : GridShape{1, 1, team, cta_header_bytes});
    }

    static SHOAL_DEVICE void run(const Problem &round, int64_t cta) {
        const int64_t index = is_alone(round) ? cta * threads + thread_index() : cta;
        if (index >= count_of(round.batch))
            return;
        const block_team team = is_alone(round) ? block_team{0, 1} : whole_cta();
        const int64_t block = block_in(round.batch, index);
        const Matrix<T> copy = round.square_at<T>(round.copy, block);
        if (round.pass == Pass::before_getrf) {
            const int exponent = copy_with_scaled_rows(team, round.square_at<T>(round.a, block), copy);
            if (team.rank == 0)
                round.exponents[block] = exponent;
        } else if (round.pass == Pass::after_getrf) {
            if (!store_if_sure(team, &round, block, copy, pivots_at(round.pivots, block),
                               round.exponents[block]) &&
                team.rank == 0)
                round.doubted.add(round.batch, block);
        } else if (round.pass == Pass::before_geinv) {
            const double norm = copy_to_invert(team, round.square_at<T>(round.a, block), copy);
            if (team.rank == 0)
                round.norms[block] = norm;
        } else {
            store_rcond(team, round.norms[block], copy, round.info[block] == 0, round.rcond + block);
        }
    }

private:
    static SHOAL_HOST_DEVICE bool is_alone(const Problem &round) {
        return round.n.bound <= tuning::largest_pass_in_thread;
    }
};

// What either routine takes for each block.
template <class T> size_t copied_block_bytes(const GedetRound &problem) {
    const auto n = static_cast<size_t>(problem.n.bound);
    return sizeof(double) + sizeof(T) * n * n + sizeof(int) * (n + 1);
}

template <class T>
shoal_status gedet_by_getrf(const routine_call *call, const GedetRound &blocks, ScratchOperands room) {
    const int n = blocks.n.bound;
    const CopiedRound round = {blocks, room.take<T>(n, n), room.take<int>(n, 1).starts,
                               room.take_array<int>(1), nullptr};
    const getrf_problem factoring = {round.n, round.n, round.copy, round.pivots, nullptr, round.batch};
    shoal_status status = PassOverCopies<T>::enqueue(call, round, Pass::before_getrf);
    if (!status)
        status = TYPED(getrf_cuda)(call, &factoring, nullptr);
    return status ? status : PassOverCopies<T>::enqueue(call, round, Pass::after_getrf);
}

template <class T>
shoal_status gecond_by_geinv(const routine_call *call, const GedetRound &blocks, ScratchOperands room) {
    CopiedRound round = {blocks, {}, {}, nullptr, room.take_array<double>(1)};
    round.copy = room.take<T>(round.n.bound, round.n.bound), round.info = room.take_array<int>(1);
    const geinv_problem inversion = {round.n, round.copy, round.copy, round.info, round.batch};
    shoal_status status = PassOverCopies<T>::enqueue(call, round, Pass::before_geinv);
    if (!status)
        status = TYPED(geinv_cuda)(call, &inversion, nullptr);
    return status ? status : PassOverCopies<T>::enqueue(call, round, Pass::after_geinv);
}

} // namespace shoal
