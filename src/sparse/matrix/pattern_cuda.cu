// Inspecting a sparse pattern on a GPU.
#include "cuda/launch.cuh"
#include "sparse/matrix/pattern.h"

namespace shoal {
namespace {

// A thread for each row.
struct InspectStarts : GroupKernel<1, 8> {
    using Problem = inspection;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t row = cta * threads + thread_index();
        if (row < problem.matrix.rows && ends_before_its_start(&problem.matrix, row))
            atomic_max(&problem.findings->bad_start_from_end, static_cast<int>(problem.matrix.rows - row));
    }
};

// A group of lanes takes a run of rows in turn, so that it can count the distance to a twin.
struct InspectColumns : GroupKernel<16, 4> {
    using Problem = inspection;

    static SHOAL_HOST_DEVICE int64_t runs(const Problem &problem) {
        return divide_rounding_up(int64_t{problem.matrix.rows}, ROWS_PER_INSPECTION);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const sparse_view &matrix = problem.matrix;
        pattern_findings &findings = *problem.findings;
        const Group group = group_of(cta, all_blocks(runs(problem)));
        if (findings.bad_start_from_end || group.warp_is_idle)
            return;
        int distance = 0, following = 0;
        bool is_unsorted = false;
        for (int i = 0; i < ROWS_PER_INSPECTION; i++) {
            const int64_t row = group.block * ROWS_PER_INSPECTION + i;
            const bool exists = group.may_store && row < matrix.rows;
            int left = 0;
            const int flags = exists ? inspect_row(&matrix, row, group.lane, Group::lanes, &left) : 0;
            left = smaller<int>(group.sum(left), MANY_ENTRIES);
            is_unsorted |= (flags & ROW_IS_UNSORTED) != 0;
            if (flags & ROW_HAS_BAD_COLUMN)
                atomic_max(&findings.bad_column_from_end, static_cast<int>(matrix.rows - row));
            distance = group.any(flags & ROW_DIFFERS) ? 0 : distance + 1;
            following += !group.any(flags & ROW_STRAYS) && exists;
            if (!exists || group.lane > 0)
                continue;
            matrix.twin_distance[row] = static_cast<uint8_t>(distance);
            matrix.left_of_diagonal[row] = static_cast<uint8_t>(left);
            if (start_of(&matrix, row + 1) - start_of(&matrix, row) > matrix.long_row)
                matrix.long_rows[atomic_add(&findings.long_row_count, 1)] = static_cast<int>(row);
        }
        if (group.lane == 0 && following > 0)
            atomic_add(&findings.following_rows, following);
        if (warp_any(is_unsorted) && lane_index() == 0)
            atomic_or(&findings.is_unsorted, 1);
    }
};

// A thread for each row.
struct CompareRows : GroupKernel<1, 4> {
    using Problem = comparison;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t row = cta * threads + thread_index();
        if (row < problem.matrix.rows)
            problem.matches[row] = matches_previous_row(&problem.matrix, row);
    }
};

} // namespace
} // namespace shoal

shoal_status shoal_inspect_cuda(const routine_call *call, const inspection *problem) {
    using namespace shoal;
    if (const shoal_status status = launch<InspectStarts>(call, *problem, all_blocks(problem->matrix.rows)))
        return status;
    return launch<InspectColumns>(call, *problem, all_blocks(InspectColumns::runs(*problem)));
}

shoal_status shoal_compare_rows_cuda(const routine_call *call, const comparison *problem) {
    return shoal::launch<shoal::CompareRows>(call, *problem, all_blocks(problem->matrix.rows));
}
