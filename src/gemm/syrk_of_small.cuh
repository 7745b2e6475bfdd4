// syrk of small blocks. Both factors are the same entries, which go from global memory to registers once.
#pragma once

#include "cuda/fragments.cuh"
#include "gemm/gram_product.cuh"

namespace shoal {

// A lane for each row of C, which gets the other rows' terms by shuffles.
template <class T, class Tuning> struct SyrkByRows : BearsLists, GroupKernel<Tuning::size, Tuning::warps> {
    using Problem = GramProblem;
    static constexpr int N = Tuning::size;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const auto group = SyrkByRows::group_of(cta, problem.batch);
        if (warp_any(group.warp_is_idle))
            return;
        GramProduct<T> product(problem, group.block);
        product.turn_upper_into_lower();
        product.c.rows = group.may_store ? product.c.rows : 0;
        T sums[N][1] = {};
        SHOAL_NO_UNROLL
        for (; warp_any(product.a.columns > 0); product.advance(N)) {
            const Corner<const T> row(product.a, group.lane, 0);
            T terms[N];
            SHOAL_UNROLL
            for (int l = 0; l < N; l++)
                terms[l] = conjugate_if(product.conjugates_a, row.value_or_zero(0, l));
            SHOAL_UNROLL
            for (const T &term : terms) {
                SHOAL_UNROLL
                for (int j = 0; j < N; j++)
                    sums[j][0] = multiply_add(term, conjugate(j + 1 < N ? group.broadcast(term, j) : term),
                                              sums[j][0]);
            }
        }
        product.store(
            product.c, sums, group.lane, 0, [](int /*r*/) { return 0; }, [](int j) { return j; });
    }
};

// A warp for each block, on the FP64 tensor cores.
template <class T, class Tuning>
struct SyrkByMma : BearsLists, GroupKernel<warp_size, Tuning::warps, Tuning::resident_warps> {
    using Problem = GramProblem;
    using Wide = Multiplied<T, true>;
    static constexpr int side = Tuning::size / 8, slices = Tuning::depth / 4;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const auto warp = SyrkByMma::group_of(cta, problem.batch);
        if (warp_any(warp.warp_is_idle))
            return;
        GramProduct<T> product(problem, warp.block);
        product.turn_upper_into_lower();
        const int g = lane_index() / 4, t = lane_index() % 4;
        Wide sums[side][2][side] = {};
        SHOAL_NO_UNROLL
        for (; product.a.columns > 0; product.advance(Tuning::depth)) {
            const Corner<const T> own(product.a, g, t);
            T terms[slices][side];
            for_each_sum<side, slices>([&](int i, int s) { terms[s][i] = own.value_or_zero(8 * i, 4 * s); });
            SHOAL_UNROLL
            for (int s = 0; s < slices; s++)
                add_slice(terms[s], product.conjugates_a, sums);
        }
        store<0>(product, sums, g, 2 * t);
    }

private:
    static SHOAL_DEVICE void add_slice(const T (&terms)[side], bool is_conjugated,
                                       Wide (&sums)[side][2][side]) {
        Wide a[side];
        SHOAL_UNROLL
        for (int i = 0; i < side; i++)
            a[i] = converted<Wide>(conjugate_if(is_conjugated, terms[i]));
        SHOAL_UNROLL
        for (int j = 0; j < side; j++) {
            auto &even = sums[j][0], &odd = sums[j][1];
            SHOAL_UNROLL
            for (int i = j; i + 1 < side; i += 2)
                mma_16x8x4(even[i], odd[i], even[i + 1], odd[i + 1], a[i], a[i + 1], conjugate(a[j]));
            if ((side - j) % 2 != 0)
                mma_8x8x4(even[side - 1], odd[side - 1], a[side - 1], conjugate(a[j]));
        }
    }

    // The columns of squares from J on, each from the diagonal down.
    template <int J>
    static SHOAL_DEVICE void store(const GramProduct<T> &product, const Wide (&sums)[side][2][side], int row,
                                   int column) {
        if constexpr (J < side) {
            T rounded[2][side - J];
            for_each_sum<side - J, 2>([&](int i, int e) { rounded[e][i] = converted<T>(sums[J][e][J + i]); });
            product.store(
                product.c, rounded, row + 8 * J, column + 8 * J, [](int i) { return 8 * i; },
                [](int e) { return e; });
            store<J + 1>(product, sums, row, column);
        }
    }
};

} // namespace shoal
