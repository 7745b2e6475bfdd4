// A pass over a matrix's rows, for their weights or for an accurate residual.
//
// It runs once in a cycle, so one kernel serves every matrix. A few lanes share the entries of a
// row. A long row gets a whole CTA at the grid's start.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/view.cuh"
#include "sparse/matrix/row_sums.h"
#include <shoal/device/detail/cta.cuh>

namespace shoal {

struct CompensatedSum {
    compensated value;

    SHOAL_DEVICE CompensatedSum from_lane(int lane) const {
        return {{shuffle(value.sum, lane), shuffle(value.error, lane)}};
    }
};

template <class T, int Lanes, bool FindsResidual> struct RowPass : GroupKernel<Lanes, 8> {
    using Problem = row_pass;
    static constexpr size_t shared_bytes = cta_header_bytes;

    static SHOAL_HOST_DEVICE int long_rows(const sparse_view &matrix) {
        return matrix.block_size == 1 ? matrix.long_row_count : 0;
    }

    static int64_t units(const sparse_view &matrix) {
        return int64_t{matrix.rows} * matrix.block_size + int64_t{long_rows(matrix)} * RowPass::units_per_cta;
    }

    static SHOAL_DEVICE compensated over_team(compensated own, bool is_whole_cta) {
        const auto join = [](CompensatedSum a, CompensatedSum b) {
            if constexpr (FindsResidual)
                a.value = joined(a.value, b.value);
            else
                a.value.sum = larger(a.value.sum, b.value.sum);
            return a;
        };
        CompensatedSum total{own};
        if (is_whole_cta)
            return combine_over_cta(total, join).value;
        SHOAL_UNROLL
        for (int distance = 1; distance < Lanes; distance *= 2)
            total = join(total, total.from_lane(lane_index() ^ distance));
        return total.value;
    }

    static SHOAL_DEVICE void run(const Problem &pass, int64_t cta) {
        const sparse_view &matrix = pass.matrix;
        const bool is_whole_cta = cta < long_rows(matrix);
        const auto group = RowPass::group_of(is_whole_cta ? 0 : cta - long_rows(matrix),
                                             all_blocks(int64_t{matrix.rows} * matrix.block_size));
        const int row = is_whole_cta ? matrix.long_rows[cta] : static_cast<int>(group.block),
                  offset = is_whole_cta ? thread_index() : group.lane;
        const bool is_long =
            long_rows(matrix) > 0 && start_of(&matrix, row + 1) - start_of(&matrix, row) > matrix.long_row;
        const bool works = is_whole_cta || (group.may_store && !is_long);
        row_total total = {};
        if (works)
            total = total_of_row(&matrix, row, FindsResidual ? pass.x : nullptr, offset,
                                 is_whole_cta ? RowPass::threads : Lanes);
        total.re = over_team(total.re, is_whole_cta);
        if constexpr (is_complex<T> && FindsResidual)
            total.im = over_team(total.im, is_whole_cta);
        if (works && offset == 0)
            finish_row(&pass, row, total);
    }
};

} // namespace shoal
