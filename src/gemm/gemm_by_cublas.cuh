// Handing large products to cuBLAS.
//
// cuBLAS needs more alignment than Shoal asks of its callers. It moves a complex number as one word. And it
// cannot see the addresses in a pointer array, so it takes them to allow loads as wide as the sizes do, up to
// 16 bytes. A kernel therefore copies the arrays, pointing the blocks that are not aligned at a dummy, and
// lists those for Shoal's own kernels.
#pragma once

#include "cuda/cublas.h"
#include "cuda/launch.cuh"
#include "cuda/scratch.cuh"
#include "gemm/gemm.h"

#include <numeric>

namespace shoal {

template <class T> bool is_word_aligned(const void *a, const void *b, const void *c) {
    return (reinterpret_cast<uintptr_t>(a) | reinterpret_cast<uintptr_t>(b) |
            reinterpret_cast<uintptr_t>(c)) %
               sizeof(T) ==
           0;
}

template <class T> struct DivertMisaligned : GroupKernel<1, 8> {
    struct Problem {
        block_starts operands[3];
        unsigned alignments[3]; // powers of two
        block_set batch;
        const void **copies; // three arrays, one after another
        void *dummy;
        int *list, *listed;
    };

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const Group thread = group_of(cta, problem.batch);
        if (!thread.may_store)
            return;
        const void *starts[3];
        bool is_aligned = true;
        SHOAL_UNROLL
        for (int i = 0; i < 3; i++) {
            starts[i] = block_start(problem.operands[i], thread.block, sizeof(T));
            is_aligned &= (reinterpret_cast<uintptr_t>(starts[i]) & (problem.alignments[i] - 1)) == 0;
        }
        SHOAL_UNROLL
        for (int i = 0; i < 3; i++)
            problem.copies[i * problem.batch.count + thread.block] = is_aligned ? starts[i] : problem.dummy;
        if (!is_aligned)
            problem.list[atomic_add(problem.listed, 1)] = static_cast<int>(thread.block);
    }
};

template <class T> class CublasRoute {
public:
    explicit CublasRoute(const gemm_problem &products) : problem(products) {}

    bool is_open(const routine_call *call) const {
        if (problem.m.varies || is_part(problem.a) || is_part(problem.b) || is_part(problem.c) ||
            problem.batch.count > INT32_MAX)
            return false;
        // A blocked algorithm must not run out of scratch half way, and diverting takes some.
        if (problem.is_step && (problem.a.starts.is_pointer_array || problem.b.starts.is_pointer_array ||
                                problem.c.starts.is_pointer_array))
            return false;
        if (needs_diverting()
                ? scratch_entries() > max_scratch_bytes / sizeof(T)
                : is_complex<T> && !is_word_aligned<T>(problem.a.starts.base, problem.b.starts.base,
                                                       problem.c.starts.base))
            return false;
        return shoal_cublas_is_usable(call, is_single<T>);
    }

    // `own(problem)` runs Shoal's kernels.
    template <class Own> shoal_status run(const routine_call *call, Own own) const {
        cublas_product product = {"sdcz"[2 * is_complex<T> + !is_single<T>],
                                  problem.transa,
                                  problem.transb,
                                  problem.m.bound,
                                  problem.n.bound,
                                  problem.k.bound,
                                  problem.alpha,
                                  problem.a,
                                  problem.b,
                                  problem.beta,
                                  problem.c,
                                  static_cast<int>(problem.batch.count)};
        if (!needs_diverting())
            return shoal_cublas_gemm(call, &product);
        return with_scratch(call, scratch_entries() * sizeof(T), [&](void *scratch) {
            const int64_t count = problem.batch.count;
            const auto copies = reinterpret_cast<const void **>(static_cast<T *>(scratch) + dummy_entries());
            int *const listed = reinterpret_cast<int *>(copies + 3 * count);
            product.a.starts.base = copies, product.b.starts.base = copies + count,
            product.c.starts.base = copies + 2 * count;
            gemm_problem rest = problem;
            rest.batch = listed_among(all_blocks(count), listed + 1, listed);
            shoal_status status = shoal_gpu_zero(call, listed, sizeof *listed);
            if (!status)
                status = launch_over_batch<DivertMisaligned<T>>(
                    call, {{problem.a.starts, problem.b.starts, problem.c.starts},
                           {assumed_alignment(problem.a), assumed_alignment(problem.b),
                            assumed_alignment(problem.c)},
                           problem.batch,
                           copies,
                           scratch,
                           listed + 1,
                           listed});
            if (!status)
                status = shoal_cublas_gemm(call, &product);
            return status ? status : own(rest);
        });
    }

private:
    static constexpr size_t max_scratch_bytes = size_t{256} << 20, widest_load = 16;
    const gemm_problem &problem;

    static bool is_part(const matrix_operand &matrix) {
        return matrix.starts.first_row != 0 || matrix.starts.first_column != 0;
    }

    bool needs_diverting() const { return problem.c.starts.is_pointer_array; }

    // The width of a load depends on the leading dimension, though cuBLAS's manual states its rule by k.
    unsigned assumed_alignment(const matrix_operand &matrix) const {
        const auto allowed_by = [](int count) {
            return std::gcd(sizeof(T) * static_cast<size_t>(count), widest_load);
        };
        return static_cast<unsigned>(std::max(allowed_by(matrix.ld.bound), allowed_by(problem.k.bound)));
    }

    // Room for any of the three matrices, transposed or not. It is even, so that pointers can follow it.
    size_t dummy_entries() const {
        const size_t entries =
            static_cast<size_t>(std::max({problem.a.ld.bound, problem.b.ld.bound, problem.c.ld.bound})) *
            static_cast<size_t>(std::max({problem.m.bound, problem.n.bound, problem.k.bound}));
        return entries + entries % 2;
    }

    size_t scratch_entries() const {
        return dummy_entries() +
               static_cast<size_t>(problem.batch.count + 1) * 4 * sizeof(void *) / sizeof(T);
    }
};

} // namespace shoal
