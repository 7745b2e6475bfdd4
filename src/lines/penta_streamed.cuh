// gpsv without pivoting, with a thread for each plain line. It moves 13n entries where a CTA's chip would
// move 7n, but keeps memory busy on interleaved lines, of which too few fit on chip side by side.
//
// Each row is brought to x[i] + near x[i+1] + far x[i+2] = y, and those three wait in scratch. No residual is
// tested, so a line on which a row changes by much is left as it was, for FactorLines.
#pragma once

#include "cuda/doubted_list.cuh"
#include "lines/factor_line.h"
#include "lines/penta_elements.cuh"

namespace shoal {

template <class T> struct PentaStreamed {
    // A thread reuses its part of the scratch for one line after another. The parts are interleaved.
    struct Problem {
        line_problem lines;
        T *scratch;
        int64_t workers;
        DoubtedList doubted;
    };

    static constexpr int threads = warp_size, resident_ctas = 12, units_per_cta = threads;
    static constexpr size_t shared_bytes = 0;

    static size_t worker_bytes(int n) { return 3 * sizeof(T) * static_cast<size_t>(n); }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const line_problem &lines = problem.lines;
        const int64_t worker = cta * threads + thread_index();
        const Vector<T> waiting = {in_global_memory(problem.scratch) + worker, 0, problem.workers};
        SHOAL_NO_UNROLL
        for (int64_t line = worker; worker < problem.workers && line < lines.batch.count;
             line += problem.workers) {
            const Vector<T> x = vector_at<T>(lines.x, line, lines.n.bound);
            if (forwards(matrix_of_line(&lines, line, 2), x, waiting))
                end_line(&lines, line, has_finite_value(backwards(waiting, x)) ? 0 : x.length);
            else
                problem.doubted.add(lines.batch, line);
        }
    }

private:
    // The loads of this many rows are on their way together.
    static constexpr int batch = sizeof(T) == 16 ? 4 : 8;

    struct Reduced {
        T near, far, y;

        SHOAL_DEVICE Real<T> size() const { return magnitude(near) + magnitude(far); }
    };

    // Returns whether the line can be trusted.
    static SHOAL_DEVICE bool forwards(const line_matrix &matrix, const Vector<T> &x,
                                      const Vector<T> &waiting) {
        const int n = matrix.n;
        Reduced last = {}, second_last = {};
        bool is_trusted = true;
        const T *side = x.data;
        T *saved = waiting.data;
        int64_t at = 0;
        SHOAL_NO_UNROLL
        for (int first = 0; first < n && is_trusted; first += batch) {
            T rows[batch][penta_side + 1];
            SHOAL_UNROLL
            for (int i = 0; i < batch; i++, at += matrix.step, side = settled(side + x.step)) {
                const bool exists = i < n - first;
                SHOAL_UNROLL
                for (int j = 0; j < 5; j++)
                    rows[i][j] =
                        load_from_stream(matrix.diagonals[j] + at, exists & is_within(first + i + j - 2, n));
                rows[i][penta_side] = exists ? *side : T(0);
            }
            SHOAL_UNROLL
            for (int i = 0; i < batch; i++) {
                if (i >= n - first)
                    break;
                const Reduced own = reduce(rows[i], last, second_last, is_trusted);
                saved[0] = own.near, saved[waiting.step] = own.far, saved[2 * waiting.step] = own.y;
                saved = settled(saved + 3 * waiting.step), second_last = last, last = own;
            }
        }
        return is_trusted && has_finite_value(last.y);
    }

    static SHOAL_DEVICE Reduced reduce(const T (&row)[penta_side + 1], const Reduced &last,
                                       const Reduced &second_last, bool &is_trusted) {
        int bits = 0;
        SHOAL_UNROLL
        for (int j = 0; j < 5; j++)
            bits = larger(bits, ::size_bits(row[j]));
        const T lower = multiply_add(-row[0], second_last.near, row[1]),
                pivot = minus_both(row[2], row[0], lower, {second_last.far, last.near}),
                inverse = reciprocal_in_range(pivot);
        const Real<T> change = magnitude(row[0]) * second_last.size() + magnitude(lower) * last.size();
        is_trusted &= !is_extreme(bits) & (change * row_scale(bits) <= MOST_CHANGE) &
                      (::size_bits(pivot) >= bits - TINY_PIVOT_BITS);
        return {multiply_add(-lower, last.far, row[3]) * inverse, row[4] * inverse,
                minus_both(row[penta_side], row[0], lower, {second_last.y, last.y}) * inverse};
    }

    // Returns the first unknown. Zero times an infinity is NaN, so whatever is not finite reaches it.
    static SHOAL_DEVICE T backwards(const Vector<T> &waiting, const Vector<T> &x) {
        NodeValues<T> later = {};
        const T *saved = waiting.data + 3 * int64_t{x.length - 1} * waiting.step;
        T *unknown = x.address(x.length - 1);
        SHOAL_NO_UNROLL
        for (int left = x.length; left > 0; left -= batch) {
            Reduced rows[batch];
            SHOAL_UNROLL
            for (int i = 0; i < batch; i++, saved = settled(saved - 3 * waiting.step))
                rows[i] =
                    i < left ? Reduced{saved[0], saved[waiting.step], saved[2 * waiting.step]} : Reduced{};
            SHOAL_UNROLL
            for (int i = 0; i < batch; i++, unknown = settled(unknown - x.step))
                if (i < left)
                    later = { *unknown = minus_both(rows[i].y, rows[i].near, rows[i].far, later),
                              later.first};
        }
        return later.first;
    }
};

} // namespace shoal
