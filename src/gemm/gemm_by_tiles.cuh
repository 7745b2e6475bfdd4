// Products of any size without tensor cores.
//
// A CTA takes a square tile of C and each thread a few rows and columns of it. Its rows are spaced, so that
// the threads write neighbours, and its columns are adjacent, so that it reads B in packets. Slices of A and
// B pass through shared memory, fetched along whichever direction is contiguous.
#pragma once

#include "gemm/product.cuh"

namespace shoal {

template <class T, class Tuning, class Kind = Product<T>> struct GemmByTiles : TakesLists {
    using Problem = typename Kind::Problem;
    static constexpr int side = Tuning::side, share = Tuning::share, depth = Tuning::depth,
                         tile_size = side * share;
    static constexpr int threads = side * side, resident_ctas = 0, units_per_cta = 1;
    using Tiles = typename Kind::template Tiles<tile_size, tile_size>;
    static_assert(depth % side == 0);

    using Slice = T[depth][tile_size + 16 / sizeof(T)];
    static constexpr size_t shared_bytes = 2 * sizeof(Slice);

    // Roughly the instructions for one block, by which the size of tile is chosen.
    static double cost(const Problem &problem) {
        return static_cast<double>(Tiles::per_block(problem)) * threads * share * (share + 4);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t tile = 0;
        Kind product(problem, block_in(problem.batch, divide(cta, Tiles::per_block(problem), tile)));
        if (Tiles::narrow(problem, tile, product))
            multiply_tile(product);
    }

    static SHOAL_DEVICE void multiply_tile(Kind &product) {
        Slice &a = shared_memory<Slice>()[0], &b = shared_memory<Slice>()[1];
        // Shared memory serves 8 bytes to a whole warp at once only if each four lanes want two addresses.
        const int row = thread_index() / 2 % side,
                  column = (thread_index() / (2 * side) * 2 + thread_index() % 2) * share;

        T sums[share][share] = {};
        for (; product.a.columns > 0; product.advance(depth)) {
            start_fetch(a, product.a);
            start_fetch(b, product.b.transposed());
            wait_for_copies();
            sync_cta();
            add_products<depth>(
                sums, [&](int i, int l) { return conjugate_if(product.conjugates_a, a[l][row + i * side]); },
                [&](int l, int j) { return conjugate_if(product.conjugates_b, b[l][column + j]); });
            sync_cta();
        }
        product.store(
            product.c, sums, row, column, [](int i) { return i * side; }, [](int j) { return j; });
    }

private:
    // slice[l][i] = source(i, l)
    static SHOAL_DEVICE void start_fetch(Slice &slice, const Matrix<const T> &source) {
        const int along = thread_index() % side, across = thread_index() / side;
        const int i = source.row_step == 1 ? along : across, l = source.row_step == 1 ? across : along;
        const Corner<const T> own(source, i, l);
        for_each_sum<share, depth / side>([&](int r, int j) {
            copy_or_zero_async(&slice[l + j * side][i + r * side], own.address(r * side, j * side),
                               own.contains(r * side, j * side));
        });
    }
};

// For bounds that allow too many tiles to visit. A block gets a few CTAs, which take its own tiles in turn.
template <class T, class Tuning> struct GemmByOwnTiles : GemmByTiles<T, Tuning> {
    using Base = GemmByTiles<T, Tuning>;

    struct Problem : gemm_problem {
        int ctas_per_block;
    };

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t tile = 0;
        const Product<T> whole(problem, block_in(problem.batch, divide(cta, problem.ctas_per_block, tile)));
        gemm_problem own = {};
        own.m.bound = whole.c.rows, own.n.bound = whole.c.columns;
        for (; tile < Base::Tiles::per_block(own); tile += problem.ctas_per_block) {
            Product<T> product = whole;
            Base::Tiles::narrow(own, tile, product);
            Base::multiply_tile(product);
        }
    }
};

} // namespace shoal
