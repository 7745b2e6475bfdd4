// Products with long sums, which the warps of a CTA share out, and where products are few several CTAs.
//
// A CTA takes a tile of 16 x 16 and a run of terms. Partial sums are always added in the same order: the
// warps' in shared memory, and the CTAs' by a second kernel.
#pragma once

#include "cuda/scratch.cuh"
#include "cuda/squares.cuh"
#include "gemm/product.cuh"

namespace shoal {

template <class T> struct SplitProducts {
    using Tiles = Tiling<square_size, square_size>;
    static constexpr int tile_entries = square_size * square_size;

    gemm_problem products;
    int runs, run_length;
    T *partial_sums; // a tile for each CTA, where there are several runs
    bool widens;

    // A thread for each entry of the tile calls this.
    static SHOAL_DEVICE void store(const Product<T> &product, T sum) {
        T sums[1][1] = {{sum}};
        const auto none = [](int /*index*/) { return 0; };
        product.store(product.c, sums, thread_index() % square_size, thread_index() / square_size, none,
                      none);
    }

    SHOAL_DEVICE Product<T> tile(int64_t index) const {
        int64_t own = 0;
        Product<T> product(products, divide(index, Tiles::per_block(products), own));
        Tiles::narrow(products, own, product);
        return product;
    }
};

template <class T> struct AddPartialSums {
    using Problem = SplitProducts<T>;
    static constexpr int threads = Problem::tile_entries, resident_ctas = 0, units_per_cta = 1;
    static constexpr size_t shared_bytes = 0;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const T *const parts = problem.partial_sums + cta * problem.runs * threads + thread_index();
        T sum = T(0);
        for (int64_t run = 0; run < problem.runs; run++)
            sum += load_input(parts + run * threads);
        Problem::store(problem.tile(cta), sum);
    }
};

template <class T> struct GemmByTerms {
    using Problem = SplitProducts<T>;
    static constexpr int threads = Problem::tile_entries, warps = threads / warp_size;
    static constexpr int resident_ctas = is_complex<T> ? 2 : 3, units_per_cta = 1;
    static constexpr size_t shared_bytes = sizeof(T) * warps * Problem::tile_entries;

    static shoal_status enqueue(const routine_call *call, const gemm_problem &products) {
        constexpr int shortest_run = 4 * warps * square_size, waves = 12;
        const gpu_properties &gpu = call->queue->gpu;
        const int64_t per_block = Problem::Tiles::per_block(products),
                      tiles = per_block * products.batch.count;
        const int k = products.k.bound;
        // Only a whole product may take scratch: a blocked algorithm could not undo its earlier steps.
        const int64_t wanted =
            products.is_step ? 1 : int64_t{gpu.multiprocessors} * resident_ctas * waves / tiles;
        const auto runs = static_cast<int>(std::max<int64_t>(std::min<int64_t>(wanted, k / shortest_run), 1));
        Problem problem = {
            products, runs,
            runs == 1 ? k : divide_rounding_up(divide_rounding_up(k, runs), square_size) * square_size,
            nullptr, gpu.fast_fp64_mma};
        if (runs == 1)
            return launch<GemmByTerms>(call, problem, products.batch, per_block);
        return with_scratch(
            call, sizeof(T) * Problem::tile_entries * static_cast<size_t>(tiles * runs), [&](void *scratch) {
                problem.partial_sums = static_cast<T *>(scratch);
                const shoal_status status =
                    launch<GemmByTerms>(call, problem, products.batch, per_block * runs);
                return status ? status : launch<AddPartialSums<T>>(call, problem, products.batch, per_block);
            });
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t run = 0;
        const Product<T> product = problem.tile(divide(cta, problem.runs, run));
        const int64_t first = run * problem.run_length;
        const int64_t end = smaller<int64_t>(first + problem.run_length, product.a.columns);
        with_arithmetic<T>(problem.widens,
                           [&](auto uses_mma) { sum_own_terms<uses_mma.value>(product, first, end); });
        sync_cta();
        T sum = T(0);
        SHOAL_UNROLL
        for (int warp = 0; warp < warps; warp++)
            sum += shared_memory<T>()[warp * threads + thread_index()];
        if (problem.runs == 1)
            Problem::store(product, sum);
        else
            problem.partial_sums[cta * threads + thread_index()] = sum;
    }

private:
    // A run is whole squares, unless it is the last.
    template <bool UsesMma>
    static SHOAL_DEVICE void sum_own_terms(const Product<T> &product, int64_t first, int64_t end) {
        using V = Multiplied<T, UsesMma>;
        const int warp = warp_uniform(warp_index());
        const SquareReader<T> a(product.a), b(product.b.transposed());
        Sums<V, 2> sums = {};
        SHOAL_UNROLL_TWICE
        for (int64_t term = first + int64_t{warp} * square_size; term < end;
             term += int64_t{warps} * square_size) {
            const Square<T> left = a.at(0, static_cast<int>(term)), right = b.at(0, static_cast<int>(term));
            sums.template add<UsesMma, 1>(left.template as<V>(product.conjugates_a),
                                          transpose_of(right.template as<V>(product.conjugates_b)));
        }
        sums.template for_each_of_transposed<T>([&](int row, int column, V sum) {
            shared_memory<T>()[warp * threads + column * square_size + row] = converted<T>(sum);
        });
    }
};

} // namespace shoal
