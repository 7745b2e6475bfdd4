// The kernel that gives each line one thread: gttrf and its relatives, and gpsv with pivoting.
#pragma once

#include "lines/line_sweeps.cuh"

namespace shoal {

// Copies of right-hand sides, laid out like the lines. `data` is NULL if there are none.
template <class T> struct SavedLines {
    T *data;
    int64_t stride, increment;

    SHOAL_DEVICE Vector<T> of(int64_t line, int n) const { return {data + line * stride, n, increment}; }
};

// With `scratch` it is gpsv, and a thread reuses its part of that for one line after another. The parts are
// interleaved. Otherwise it is gttrf or gptrf.
template <class T> struct FactorLinesProblem {
    line_problem lines;
    int64_t workers;
    T *scratch;
    SavedLines<T> saved;
};

template <class T, int Sides, bool IsPeriodic> struct FactorLines {
    using Problem = FactorLinesProblem<T>;

    // Single warps spread over the multiprocessors even in a small batch.
    static constexpr int threads = warp_size, resident_ctas = 0, units_per_cta = threads;
    static constexpr size_t shared_bytes = 0;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const line_problem &lines = problem.lines;
        const int64_t worker = cta * threads + thread_index();
        const bool solves = Sides == 2 && problem.scratch;
        SHOAL_NO_UNROLL
        for (int64_t index = worker; worker < problem.workers && index < count_of(lines.batch);
             index += problem.workers) {
            const int64_t line = block_in(lines.batch, index);
            const line_matrix matrix = matrix_of_line(&lines, line, Sides);
            T *const start = solves ? problem.scratch + worker : start_at<T>(lines.factors, line);
            const line_factors factors =
                solves ? line_factors{start, problem.workers, problem.workers * padded_length(matrix.n)}
                       : factors_after_label(start, matrix.n);
            const factor_label label = factor_in_first_form(
                &matrix, Sides, IsPeriodic, solves ? WITH_INTERCHANGES : WITHOUT_INTERCHANGES, factors);
            if constexpr (Sides == 2) {
                if (solves) {
                    end_line(&lines, line, label.info ? label.info : substitute(problem, line, factors));
                    continue;
                }
            }
            write_label(start, label);
            if (lines.info)
                lines.info[line] = label.info;
        }
    }

private:
    // Returns info.
    static SHOAL_DEVICE int substitute(const Problem &problem, int64_t line, line_factors factors) {
        const Vector<T> x = vector_at<T>(problem.lines.x, line, extent_at(problem.lines.n, line));
        SHOAL_NO_UNROLL
        for (int i = 0; problem.saved.data && i < x.length; i++)
            x[i] = problem.saved.of(line, x.length)[i];
        constexpr int width = IsPeriodic ? 4 : 2;
        return LineSweeps<T, width, true>::solve(factors, x, IsPeriodic, {false, true}) ? 0 : x.length;
    }
};

} // namespace shoal
