// ormqr of large fixed-size blocks, on gemm and trsm.
//
// For each run of reflectors, a kernel writes out V, and U = V diag(tau) beside it. C then loses V W, where W
// solves a system with the unit triangle of U^H V and the right-hand side U^H C. Nothing is divided by tau,
// which may be 0.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/scratch.cuh"
#include "cuda/strip_plan.cuh"
#include "geqrf/geqrf_tuning.cuh"
#include "geqrf/qr_problem.cuh"
#include "trsv/division.cuh"

namespace shoal {

// The reflectors from `first` to before `end`, and the part of C that they change.
inline QrProblem run_of_reflectors(QrProblem problem, int first, int end) {
    problem.m = after(problem.m, first);
    problem.n = problem.k = range_of(problem.k, first, end);
    problem.a = part_from(problem.a, first, first);
    problem.b = problem.is_on_right ? part_from(problem.b, 0, first) : part_from(problem.b, first, 0);
    return problem;
}

// A warp for each reflector.
template <class T> struct WriteOutReflectors : GroupKernel<warp_size, 8> {
    struct Problem {
        QrProblem run;
        matrix_operand plain, scaled;
        block_set batch;
    };

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t index = 0;
        const Group warp = group_of(cta, problem.batch, problem.run.k.bound, index);
        const int k = static_cast<int>(index);
        const QrPart<T> part(problem.run, warp.block);
        const auto plain = matrix_at<T>(problem.plain, warp.block, part.a.rows, part.reflectors);
        const auto scaled = matrix_at<T>(problem.scaled, warp.block, part.a.rows, part.reflectors);
        const T tau = conjugate_if(problem.run.is_adjoint == problem.run.is_on_right, part.tau[k]);
        for (int row = warp.lane; warp.may_store && row < part.a.rows; row += warp_size) {
            const T entry = row > k ? load_input(part.a.address(row, k)) : T(row == k ? 1 : 0);
            plain(row, k) = entry, scaled(row, k) = entry * tau;
        }
    }
};

// One run, for a batch that `scratch` has room for.
template <class T>
shoal_status reflect_by_gemm(const routine_call *call, const QrProblem &run, void *scratch) {
    const extent m = run.m, k = run.k, columns = run.columns;
    const bool is_left = !run.is_on_right;
    ScratchOperands room(scratch, run.batch.count);
    // An even leading dimension keeps gemm on its wide copies.
    const int ld = m.bound + m.bound % 2;
    const Term v = {room.take<T>(ld, k.bound), m, k}, u = {room.take<T>(ld, k.bound), m, k};
    const TriangularTerm gram = {room.take<T>(k.bound, k.bound),
                                 run.is_adjoint == is_left ? SHOAL_LOWER : SHOAL_UPPER, SHOAL_UNIT,
                                 is_left ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS};
    const Term c = is_left ? Term{run.b, m, columns} : Term{run.b, columns, m};
    const Term w = is_left ? Term{room.take<T>(k.bound, columns.bound), k, columns}
                           : Term{room.take<T>(columns.bound, k.bound), columns, k};
    const gemm_problem overlaps = product_into<T>(gram.matrix, u.adjoint(), v, run.batch);
    const gemm_problem project = is_left ? product_into<T>(w.matrix, u.adjoint(), c, run.batch)
                                         : product_into<T>(w.matrix, c, u, run.batch);
    const trsm_problem solve = division_of<T>(w, is_left ? SHOAL_LEFT : SHOAL_RIGHT, gram, run.batch);
    const gemm_problem update = is_left ? product_off<T>(c.matrix, v, w, run.batch)
                                        : product_off<T>(c.matrix, w, v.adjoint(), run.batch);
    shoal_status status =
        launch_over_batch<WriteOutReflectors<T>>(call, {run, v.matrix, u.matrix, run.batch}, k.bound);
    if (!status)
        status = TYPED(gemm_cuda)(call, &overlaps, nullptr);
    if (!status)
        status = TYPED(gemm_cuda)(call, &project, nullptr);
    if (!status)
        status = TYPED(trsm_cuda)(call, &solve, nullptr);
    return status ? status : TYPED(gemm_cuda)(call, &update, nullptr);
}

// How many of a whole block's reflectors make a run.
template <class T> int qr_run_width(const routine_call *call, const QrProblem &whole) {
    const bool are_many = std::min(whole.m.bound, whole.k.bound) >=
                          scaled_to_card(call, tuning::fewest_reflectors_for_wide_runs);
    return tuning::narrow_qr_run * (are_many && !is_complex<T> ? 2 : 1);
}

// The scratch that reflect_by_gemm needs for one block.
template <class T> size_t reflect_by_gemm_bytes(int order, int run_width, int columns) {
    const auto width = static_cast<size_t>(run_width);
    return sizeof(T) * width * (2 * (static_cast<size_t>(order) + 1) + width + static_cast<size_t>(columns));
}

// Calls enqueue(part of the problem, scratch) for each round of a fixed-size batch.
template <class T, class Enqueue>
shoal_status in_qr_rounds(const routine_call *call, const QrProblem &problem, int columns, Enqueue enqueue) {
    return in_rounds(call, problem.batch.count,
                     reflect_by_gemm_bytes<T>(problem.m.bound, qr_run_width<T>(call, problem), columns),
                     [&](void *scratch, int64_t first, int64_t count) {
                         QrProblem round = problem;
                         skip_blocks_of<T>(first, round.a, round.tau, round.b);
                         round.batch = all_blocks(count);
                         return enqueue(round, scratch);
                     });
}

template <class T> shoal_status ormqr_by_gemm(const routine_call *call, const QrProblem &problem) {
    return in_qr_rounds<T>(call, problem, problem.columns.bound, [&](const QrProblem &round, void *scratch) {
        const int width = qr_run_width<T>(call, problem), runs = divide_rounding_up(problem.k.bound, width);
        shoal_status status = SHOAL_SUCCESS;
        for (int done = 0; done < runs && !status; done++) {
            const int first = (problem.is_adjoint != problem.is_on_right ? done : runs - 1 - done) * width;
            status = reflect_by_gemm<T>(call, run_of_reflectors(round, first, first + width), scratch);
        }
        return status;
    });
}

} // namespace shoal
