// Tuned rows of gemm. The kind of row names the kernel.
#pragma once

#include "gemm/gemm_by_mma.cuh"
#include "gemm/gemm_by_rows.cuh"
#include "gemm/gemm_by_tiles.cuh"
#include "gemm/gemm_resident.cuh"
#include "gemm/gemm_staged.cuh"
#include "gemm/gemm_tuning.cuh"
#include "tuned/rows.cuh"

namespace shoal::tuning {

template <auto... Fields>
struct ResidentRow
    : StagedRow<WarpsDown{2}, WarpsAcross{4}, TermsAtOnce{8}, KnowsOrientations{true}, Fields...> {};

template <int First, int Last, class Row> struct Gemm : Serving<TUNED_GEMM, First, Last> {
    using Problem = gemm_problem;

    // A short batch wants smaller tiles, and a shared operand has kernels of its own. The steps of a
    // factorisation keep their bits.
    template <class T> static Outcome run(const routine_call *call, const Problem &problem) {
        const int64_t entries = int64_t{problem.m.bound} * problem.n.bound;
        if (!Gemm::covers(problem.batch, problem.m, problem.n, problem.k) || problem.is_step ||
            has_steps(problem.a, problem.b, problem.c) || is_shared_by(problem.a.starts, problem.batch) ||
            is_shared_by(problem.b.starts, problem.batch) ||
            problem.batch.count <= call->queue->gpu.few_rows * 64 / entries)
            return std::nullopt;
        return launch_row<T>(call, problem, Row{});
    }

private:
    template <class T, auto... Fields>
    static Outcome launch_row(const routine_call *call, const Problem &problem,
                              ByRowsRow<Fields...> /*row*/) {
        static_assert(Last <= Row::size);
        using Kernel = GemmByRows<T, Row>;
        return launch_if_it_fits<Kernel>(call, problem, 1, Kernel::shared_bytes_for(problem));
    }

    template <class T, auto... Fields>
    static Outcome launch_row(const routine_call *call, const Problem &problem, TileRow<Fields...> /*row*/) {
        using Kernel = GemmByTiles<T, Row>;
        return launch_if_it_fits<Kernel>(call, problem, Kernel::Tiles::per_block(problem));
    }

    template <class T, auto... Fields>
    static Outcome launch_row(const routine_call *call, const Problem &problem, MmaRow<Fields...> /*row*/) {
        return launch_on_tensor_cores<GemmByMma<T, Row>>(call, problem);
    }

    template <class T, auto... Fields>
    static Outcome launch_row(const routine_call *call, const Problem &problem,
                              StagedRow<Fields...> /*row*/) {
        return launch_on_tensor_cores<GemmStaged<T, Row>>(call, problem);
    }

    template <class T, auto... Fields>
    static Outcome launch_row(const routine_call *call, const Problem &problem,
                              ResidentRow<Fields...> /*row*/) {
        if constexpr (has_mma_kernels) {
            using Kernel = GemmResident<T, Row>;
            const gpu_properties &gpu = call->queue->gpu;
            const int64_t per_block = Kernel::Tiles::per_block(problem), count = problem.batch.count;
            if (gpu.fast_fp64_mma && Kernel::shared_bytes <= gpu.shared_bytes_per_cta &&
                problem.k.bound > Kernel::fewest_terms && count <= DealtProducts::most_tiles / per_block) {
                const DealtProducts dealt(problem, static_cast<int>(per_block * count), gpu.multiprocessors);
                return launch<Kernel>(call, dealt, all_blocks(dealt.ctas));
            }
        }
        return std::nullopt;
    }

    template <class Kernel>
    static Outcome launch_on_tensor_cores(const routine_call *call, const Problem &problem) {
        if constexpr (has_mma_kernels) {
            if (call->queue->gpu.fast_fp64_mma)
                return launch_if_it_fits<Kernel>(call, problem, Kernel::Tiles::per_block(problem));
        }
        return std::nullopt;
    }
};

} // namespace shoal::tuning
