// Matrix-vector products of any size.
//
// A group of lanes makes a few entries of y, and groups run on from one block into the next, so no lane idles
// at any size. Without a transpose the group is mostly one lane, and neighbours read down a column together.
// With one, the group reads down its own columns and sums. Each lane has Terms x Outputs loads of A in
// flight, and its outputs share its loads of x.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/view.cuh"
#include "gemm/gemm.h"

namespace shoal {

template <class T, class Tuning, bool Transposed>
struct Gemv : TakesLists, GroupKernel<Tuning::lanes, Tuning::warps, Tuning::resident_warps> {
    using Problem = gemv_problem;
    static constexpr int Lanes = Tuning::lanes, Terms = Tuning::terms, Outputs = Tuning::outputs;
    static_assert(Outputs <= Lanes && is_power_of_two<Outputs>);

    // A group's outputs are this far apart, so that neighbouring groups read neighbouring columns.
    static SHOAL_HOST_DEVICE int groups_per_block(const Problem &problem) {
        return (problem.outputs.bound - 1) / Outputs + 1;
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t part = 0;
        const int spacing = groups_per_block(problem);
        const auto group = Gemv::group_of(cta, problem.batch, spacing, part);
        const int first = static_cast<int>(part), own = group.lane % Outputs * spacing;
        const int outputs = extent_at(problem.outputs, group.block),
                  terms = extent_at(problem.terms, group.block);
        auto a = matrix_at<const T>(problem.a, group.block, Transposed ? SHOAL_TRANS : SHOAL_NO_TRANS,
                                    outputs, terms);
        if constexpr (!Transposed)
            a = with_row_step(a, problem.a, SHOAL_NO_TRANS);
        const auto x = vector_at<const T>(problem.x, group.block, terms);
        const auto y = vector_at<T>(problem.y, group.block, outputs);
        const bool has_rows = group.may_store && first < outputs,
                   stores = group.may_store && own < outputs - first && group.lane < Outputs;
        const T beta = bits_as<T>(problem.beta);
        const T before = stores && beta != T(0) ? y[first + own] : T(0);

        T sums[Outputs] = {};
        const T *from_a[Outputs], *from_x = x.address(group.lane);
        // An output that the block lacks repeats the first.
        SHOAL_UNROLL
        for (int o = 0; o < Outputs; o++)
            from_a[o] = a.address(o * spacing < outputs - first ? first + o * spacing : first, group.lane);
        const auto add_terms = [&](auto word) {
            using Word = decltype(word);
            const auto load = [](const T *address, bool once) {
                const Word *const source = reinterpret_cast<const Word *>(address);
                return bits_as<T>(once ? load_once(source) : load_input(source));
            };
            SHOAL_NO_UNROLL
            for (int left = has_rows ? terms - group.lane : 0; left > 0; left -= Lanes * Terms) {
                T entries[Terms][Outputs], factors[Terms];
                SHOAL_UNROLL
                for (int i = 0; i < Terms; i++) {
                    SHOAL_UNROLL
                    for (int o = 0; o < Outputs; o++) {
                        entries[i][o] = i * Lanes < left ? load(from_a[o], Tuning::streams) : T(0);
                        from_a[o] += int64_t{a.column_step} * Lanes;
                        if (!Transposed)
                            from_a[o] = settled(from_a[o]);
                    }
                    factors[i] = i * Lanes < left ? load(from_x, false) : T(0);
                    from_x = settled(from_x + x.step * Lanes);
                }
                SHOAL_UNROLL
                for (int i = 0; i < Terms; i++) {
                    const T factor = conjugate_if(problem.trans == SHOAL_CONJ_TRANS, factors[i]);
                    SHOAL_UNROLL
                    for (int o = 0; o < Outputs; o++)
                        sums[o] = multiply_add(entries[i][o], factor, sums[o]);
                }
            }
        };
        // An aligned complex float takes one load instead of two.
        constexpr bool has_words = is_complex<T> && is_single<T> && Tuning::size > 16;
        if (has_words &&
            (reinterpret_cast<uintptr_t>(a.data) | reinterpret_cast<uintptr_t>(x.data)) % sizeof(T) == 0)
            add_terms(std::conditional_t<has_words, int64_t, T>{});
        else
            add_terms(T{});
        const T sum = bits_as<T>(problem.alpha) *
                      conjugate_if(problem.trans == SHOAL_CONJ_TRANS, sum_each_over_lanes<Lanes>(sums));
        if (stores)
            y[first + own] = beta == T(1) ? before + sum : multiply_add(beta, before, sum);
    }
};

} // namespace shoal
