// Row interchanges in many columns.
//
// A run of interchanges touches at most twice as many rows. A thread takes one of those and follows it back
// through the run, to the row that ends up there. All rows then move at once, a few columns at a time.
#pragma once

#include "cuda/launch.cuh"
#include "cuda/view.cuh"
#include "getrf/getrf.h"

namespace shoal {

// Applies pivots `first` to before `end`, of m x n blocks' factors, to a target that has m rows. A block with
// one of them out of range gets a target of NaN.
struct InterchangeProblem {
    extent m, n;
    block_starts pivots;
    int first, end;
    bool is_backwards;
    matrix_operand target;
    extent columns;
    block_set batch;
    pivot_report report; // for a caller's pivots
};

// One thread calls this for a block that has one.
static SHOAL_COLD void report_bad_pivot(pivot_report report, int64_t block, const int *pivots, int n) {
    if (report.slot)
        report_bad_block(report.slot, first_bad_pivot(report.routine, report.first_block + block, pivots, n));
}

// A whole CTA calls this for such a block.
template <class T>
SHOAL_COLD void refuse_pivots(pivot_report report, int64_t block, const int *pivots, Matrix<T> target) {
    if (thread_index() == 0)
        report_bad_pivot(report, block, pivots, target.rows);
    for (int column = 0; column < target.columns; column++)
        for (int64_t row = thread_index(); row < target.rows; row += cta_threads())
            target(static_cast<int>(row), column) = T(not_a_number<T>());
}

template <class T> struct Interchange : TakesLists {
    using Problem = InterchangeProblem;
    static constexpr int threads = 256, resident_ctas = 4, units_per_cta = 1;
    static constexpr int longest_run = threads / 2, width = 64, columns_at_once = sizeof(T) == 16 ? 4 : 8;

    struct Shared {
        int partners[longest_run];
        int has_bad_pivot;
    };

    static constexpr size_t shared_bytes = sizeof(Shared);

    static SHOAL_HOST_DEVICE int64_t parts_per_block(const Problem &problem) {
        return divide_rounding_up(problem.columns.bound, width);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t part = 0;
        const int64_t block = block_in(problem.batch, divide(cta, parts_per_block(problem), part));
        const int m = extent_at(problem.m, block);
        const int end = smaller(problem.end, smaller(m, extent_at(problem.n, block)));
        Matrix<T> target =
            part_at<T>(problem.target, block, SHOAL_NO_TRANS, m, part_extent_at(problem.columns, block))
                .from(0, static_cast<int>(part) * width);
        target.columns = smaller(target.columns, width);
        if (end <= problem.first || target.columns == 0)
            return;
        const int *const pivots = pivots_at(problem.pivots, block);
        if (!are_in_range(pivots, problem.first, end, m))
            return refuse_pivots(problem.report, block, pivots, target);
        const int runs = divide_rounding_up(end - problem.first, longest_run);
        for (int done = 0; done < runs; done++) {
            const int first = problem.first + (problem.is_backwards ? runs - 1 - done : done) * longest_run;
            apply_run(pivots, first, smaller(end - first, longest_run), problem.is_backwards, target);
        }
    }

private:
    static SHOAL_DEVICE bool are_in_range(const int *pivots, int first, int end, int rows) {
        int &has_bad_pivot = shared_memory<Shared>()->has_bad_pivot;
        if (thread_index() == 0)
            has_bad_pivot = 0;
        sync_cta();
        for (int k = first + thread_index(); k < end; k += threads)
            if (is_bad_pivot(pivots[k], k, rows))
                atomic_max(&has_bad_pivot, 1);
        sync_cta();
        return has_bad_pivot == 0;
    }

    static SHOAL_DEVICE void apply_run(const int *pivots, int first, int count, bool is_backwards,
                                       const Matrix<T> &target) {
        int *const partners = shared_memory<Shared>()->partners;
        if (thread_index() < count)
            partners[thread_index()] = pivots[first + thread_index()] - 1;
        sync_cta();
        const int groups = threads / (2 * count), group = thread_index() / (2 * count),
                  own = thread_index() % (2 * count);
        const int row = own < count ? first + own : partners[own - count];
        int source = row;
        for (int done = 0; done < count; done++) {
            const int k = is_backwards ? done : count - 1 - done, partner = partners[k];
            source = source == first + k ? partner : source == partner ? first + k : source;
        }
        const bool moves = group < groups && source != row && (own < count || !is_within(row - first, count));
        for (int column = 0; column < target.columns; column += groups * columns_at_once) {
            const int own_column = column + group * columns_at_once,
                      columns = moves ? target.columns - own_column : 0;
            const Corner<T> from(target, source, own_column), to(target, row, own_column);
            T values[columns_at_once];
            SHOAL_UNROLL
            for (int j = 0; j < columns_at_once; j++)
                values[j] = from.load_if(j < columns, 0, j);
            sync_cta();
            SHOAL_UNROLL
            for (int j = 0; j < columns_at_once; j++)
                to.store_if(j < columns, 0, j, values[j]);
        }
    }
};

template <class T>
shoal_status interchange_rows(const routine_call *call, const InterchangeProblem &problem) {
    return problem.pivots.base
               ? launch_over_batch<Interchange<T>>(call, problem, Interchange<T>::parts_per_block(problem))
               : SHOAL_SUCCESS;
}

} // namespace shoal
