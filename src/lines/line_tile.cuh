// gttrs and its relatives. A CTA brings whole lines on chip, so that x is read and written once and at full
// width along any axis, and a thread then solves each. The factors come too, unless they have interchanges.
// Lines that are too long for that are solved where they lie.
#pragma once

#include "lines/line_sweeps.cuh"

namespace shoal {

// Substitution without interchanges, with everything in shared memory and x in the order of elimination.
template <class T, int Width> struct SweepsOnChip {
    static constexpr int planes = 2 * Width + 2;

    // Returns whether the solution is finite.
    static SHOAL_DEVICE bool solve(const T *factors, int padded, T *x) {
        forwards(factors, padded, x);
        return has_finite_value(backwards(factors, padded, x));
    }

private:
    static constexpr int rows = std::clamp<int>(64 / (Width * sizeof(T)), 2, ROWS_AT_ONCE);

    // What a sweep needs for a few rows. Their weights are scales on the way down and inverse pivots on the
    // way up.
    struct Rows {
        T values[rows], weights[rows], terms[Width][rows];

        SHOAL_DEVICE Rows(const T *x, const T *first_plane, int padded, int first) {
            load_packets(values, x + first), load_packets(weights, first_plane + first);
            SHOAL_UNROLL
            for (int j = 0; j < Width; j++)
                load_packets(terms[j], first_plane + (j + 1) * padded + first);
        }
    };

    // Calls solve(rows) from `first` on, and stores their values. The next rows are loaded meanwhile.
    template <int Way, class Solve>
    static SHOAL_DEVICE void sweep(T *x, const T *first_plane, int padded, int first, Solve solve) {
        Rows coming(x, first_plane, padded, first);
        SHOAL_UNROLL_TWICE
        for (int left = padded; left > 0; left -= rows, first += Way * rows) {
            Rows own = coming;
            coming = Rows(x, first_plane, padded, left > rows ? first + Way * rows : first);
            solve(own);
            store_packets(x + first, own.values);
        }
    }

    static SHOAL_DEVICE void forwards(const T *factors, int padded, T *x) {
        T owed[Width] = {}; // by the next rows to those that are done
        sweep<1>(x, factors + SCALE_PLANE * padded, padded, 0, [&](Rows &own) {
            T window[rows + Width];
            SHOAL_UNROLL
            for (int i = 0; i < rows + Width; i++) {
                window[i] = i < rows ? own.values[i % rows] * real_part(own.weights[i % rows]) : T(0);
                if (i < Width)
                    window[i] = window[i] + owed[i % Width];
            }
            SHOAL_UNROLL
            for (int i = 0; i < rows; i++) {
                own.values[i] = window[i];
                SHOAL_UNROLL
                for (int j = 0; j < Width; j++)
                    window[i + 1 + j] = multiply_add(own.terms[j][i], -own.values[i], window[i + 1 + j]);
            }
            SHOAL_UNROLL
            for (int j = 0; j < Width; j++)
                owed[j] = window[rows + j];
        });
    }

    // Returns the first unknown. Zero times an infinity is NaN, so whatever is not finite reaches it.
    static SHOAL_DEVICE T backwards(const T *factors, int padded, T *x) {
        T later[Width] = {};
        sweep<-1>(x, factors + pivot_plane(Width) * padded, padded, padded - rows, [&](Rows &own) {
            SHOAL_UNROLL
            for (int i = rows - 1; i >= 0; i--) {
                T value = own.values[i] * own.weights[i];
                SHOAL_UNROLL
                for (int j = Width - 1; j >= 0; j--)
                    value = multiply_add(own.terms[j][i], -later[j], value),
                    later[j] = later[larger(j - 1, 0)];
                later[0] = own.values[i] = value;
            }
        });
        return later[0];
    }
};

// What a CTA keeps in shared memory: where its lines are, their x, and then their factors or the shared ones.
template <class T> struct LineTile {
    struct alignas(16) Place {
        T *x;
        int length;
        int kept_factors; // the entries that come on chip
    };

    int lines; // a power of two
    int line_pitch, factor_pitch;
    bool shares_factors;

    LineTile(const line_problem &problem, int planes, int count)
        : lines(count), shares_factors(problem.factors.stride == 0 && !problem.n.varies) {
        constexpr int too_long_for_any_card = 1 << 20;
        const int padded = padded_length(std::min(problem.n.bound, too_long_for_any_card));
        line_pitch = packet_ld<T>(padded), factor_pitch = packet_ld<T>(planes * padded);
    }

    size_t bytes() const {
        const auto count = static_cast<size_t>(lines);
        return (sizeof(Place) + sizeof(T) * static_cast<size_t>(line_pitch)) * count +
               sizeof(T) * static_cast<size_t>(factor_pitch) * (shares_factors ? 1 : count);
    }

    static SHOAL_DEVICE Place &place(int line) { return shared_memory<Place>()[line]; }

    SHOAL_DEVICE T *x(int line) const { return reinterpret_cast<T *>(&place(lines)) + line * line_pitch; }

    SHOAL_DEVICE T *factors(int line) const { return x(lines) + (shares_factors ? 0 : line * factor_pitch); }
};

template <class T, int Width> struct SubstituteLines : ShapedAtLaunch {
    struct Problem {
        line_problem lines;
        LineTile<T> tile;
        bool has_tile;
    };

    static constexpr int threads = 128, resident_ctas = 4;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const line_problem &lines = problem.lines;
        const LineTile<T> &tile = problem.tile;
        const int own = thread_index();
        const int64_t index = cta * tile.lines + own, count = count_of(lines.batch);
        const int64_t line = block_in(lines.batch, smaller(index, count - 1));
        const bool exists = own < tile.lines && index < count;
        const Vector<T> x = vector_at<T>(lines.x, line, exists ? extent_at(lines.n, line) : 0);
        T *const start = start_at<T>(lines.factors, line);
        const factor_label label = label_of_line(&lines, start, x.length);
        const bool is_on_chip = problem.has_tile && label.info == 0 && label.form == WITHOUT_INTERCHANGES;
        if (problem.has_tile)
            load(problem, cta, x, is_on_chip ? Sweeps::planes * padded_length(x.length) : 0);
        if (exists) {
            const Vector<T> held = problem.has_tile ? Vector<T>{tile.x(own), x.length, 1} : x;
            const bool is_solved =
                is_on_chip ? Sweeps::solve(tile.factors(own), padded_length(x.length), tile.x(own))
                           : label.info == 0 && solve_from_memory(problem, start, label.form, held);
            if (lines.info)
                lines.info[line] = is_solved ? 0 : label.info ? label.info : x.length;
            SHOAL_NO_UNROLL
            for (int i = 0; !is_solved && i < x.length; i++)
                held[i] = scalar_of(NAN, NAN);
        }
        if (!problem.has_tile)
            return;
        sync_cta();
        visit_lines(problem, [](const T *on_chip, T *given) { *given = *on_chip; });
    }

private:
    using Sweeps = SweepsOnChip<T, Width>;

    static SHOAL_DEVICE bool solve_from_memory(const Problem &problem, T *start, int form,
                                               const Vector<T> &x) {
        const line_factors factors = factors_after_label(start, x.length);
        const bool is_ring = problem.lines.is_periodic && !problem.has_tile;
        const Streaming streams = {problem.lines.factors.stride != 0, !problem.has_tile};
        return form == WITHOUT_INTERCHANGES ? LineSweeps<T, Width, false>::solve(factors, x, is_ring, streams)
                                            : LineSweeps<T, Width, true>::solve(factors, x, is_ring, streams);
    }

    // The thread gives its own line, and how many entries of that line's factors are wanted.
    static SHOAL_DEVICE void load(const Problem &problem, int64_t cta, const Vector<T> &x, int entries) {
        const LineTile<T> &tile = problem.tile;
        if (thread_index() < tile.lines)
            tile.place(thread_index()) = {x.data, x.length, entries};
        SHOAL_NO_UNROLL
        for (int i = x.length; i < padded_length(x.length); i++)
            tile.x(thread_index())[i] = T(0);
        sync_cta();
        const int sets = tile.shares_factors ? 1 : tile.lines, along = larger(threads / sets, warp_size);
        SHOAL_NO_UNROLL
        for (int set = thread_index() / along; set < sets; set += threads / along) {
            const int wanted = tile.place(set).kept_factors;
            const T *const from = wanted == 0
                                      ? nullptr
                                      : start_at<T>(problem.lines.factors,
                                                    block_in(problem.lines.batch, cta * tile.lines + set)) +
                                            LABEL_ENTRIES;
            T *const to = tile.factors(set);
            SHOAL_UNROLL_TWICE
            for (int i = thread_index() & (along - 1); i < wanted; i += along)
                copy_or_zero_async(to + i, from + i, true);
        }
        visit_lines(problem,
                    [](T *on_chip, const T *given) { copy_from_stream_async(on_chip, given, true); });
        wait_for_copies();
        sync_cta();
    }

    // Calls visit(place on chip, place in memory). Neighbouring threads
    // go along contiguous lines, and across the others.
    template <class Visit> static SHOAL_DEVICE void visit_lines(const Problem &problem, Visit visit) {
        const LineTile<T> &tile = problem.tile;
        const int64_t step = problem.lines.x.increment;
        const bool is_contiguous = !lines_interleave(problem.lines.x), is_ring = problem.lines.is_periodic;
        const int along = larger(threads / tile.lines, !is_contiguous               ? 1
                                                       : problem.lines.n.bound > 16 ? warp_size
                                                                                    : 8);
        const int first = is_contiguous ? thread_index() & (along - 1) : thread_index() / tile.lines;
        SHOAL_NO_UNROLL
        for (int line = is_contiguous ? thread_index() / along : thread_index() & (tile.lines - 1);
             line < tile.lines; line += threads / along) {
            const int n = tile.place(line).length;
            T *given = in_global_memory(tile.place(line).x) + first * step;
            int row = first;
            // A ring's positions go up along its first half, and come down along the second.
            SHOAL_NO_UNROLL
            for (int half = !is_ring; half < 2; half++) {
                const int end = half == 0 ? (n + 1) / 2 : n, jump = !is_ring    ? along
                                                                    : half == 0 ? 2 * along
                                                                                : -2 * along;
                T *on_chip = tile.x(line) + position_of_row(row, n, is_ring);
                for (; row < end; row += along, on_chip += jump, given += along * step)
                    visit(on_chip, given);
            }
        }
    }
};

} // namespace shoal
