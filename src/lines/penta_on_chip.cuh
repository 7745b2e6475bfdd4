// gpsv without pivoting, with a chunk of rows for each thread. penta_elements.cuh has the algorithm.
//
// A CTA keeps a few whole lines on chip, and writes a solution only once its residual has passed. A longer
// line goes in pieces: one launch condenses each to an element and saves its right-hand side, one solves the
// ring of those, one solves the pieces, and one tests the rows between them. Lines that fail are left to
// FactorLines.
#pragma once

#include "cuda/doubted_list.cuh"
#include "lines/factored_lines.cuh"
#include "lines/penta_rows.cuh"

namespace shoal {

enum class PentaPass { whole, condense, join, solve, test };

template <class T> struct PentaProblem {
    line_problem lines;
    int members, slots; // a CTA takes so many chunks of so many lines
    int pieces;
    int64_t lookahead; // to the lines that a CTA brings into the cache while it waits for its own, or 0
    PentaPass pass;
    DoubtedList doubted;
    PentaElement<T> *elements; // for each piece
    int *doubts;               // likewise
    SavedLines<T> saved;

    SHOAL_DEVICE PentaElement<T> &element_of(int64_t line, int piece) const {
        return elements[line * pieces + piece];
    }

    // A last chunk of one row takes another from the one before.
    static SHOAL_DEVICE int start_of_chunk(int chunk, int n) {
        return chunk * penta_rows >= n ? n : larger(smaller(chunk * penta_rows, n - 2), 0);
    }

    SHOAL_DEVICE void give_verdict(int64_t line, bool is_doubted) const {
        if (is_doubted)
            doubted.add(lines.batch, line);
        else if (lines.info)
            lines.info[line] = 0;
    }
};

template <class T> struct PentaOnChip : ShapedAtLaunch {
    using Problem = PentaProblem<T>;
    static constexpr int threads = tuning::most_penta_threads<T>, resident_ctas = 1;

    static SHOAL_HOST_DEVICE int threads_for(int members, int slots) {
        return divide_rounding_up(members * slots, warp_size) * warp_size;
    }

    static size_t bytes(int members, int slots) {
        return sizeof(PentaCell<T>) * static_cast<size_t>(members * slots) +
               sizeof(PentaElement<T>) * static_cast<size_t>(skewed(members * slots)) +
               sizeof(int) * static_cast<size_t>(slots);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const line_problem &lines = problem.lines;
        const bool is_across = lines_interleave(lines.x), is_whole = problem.pass == PentaPass::whole;
        // The merges go to the first threads, so that few warps run the upper levels.
        int64_t piece = 0;
        const int64_t first_index = divide(cta, problem.pieces, piece) * problem.slots;
        const Seat own(problem, first_index, static_cast<int>(piece), is_across),
            merging(problem, first_index, own.piece, true);
        const int n = own.n, chunk = own.piece * problem.members + own.member,
                  place = own.chunks - 1 - own.member;
        const int first = Problem::start_of_chunk(chunk, n),
                  rows = place >= 0 ? Problem::start_of_chunk(chunk + 1, n) - first : 0;
        PentaCell<T> *const cell = shared_memory<PentaCell<T>>() + thread_index();
        int *const doubts =
            reinterpret_cast<int *>(&elements(problem)[skewed(problem.members * problem.slots)]);
        const line_matrix matrix = matrix_of_line(&lines, own.line, 2);
        const Vector<T> x = vector_at<T>(lines.x, own.line, matrix.n);
        const RowShare<T> share = share_of_rows(problem, own, first_index, first, rows);
        share.start_load(lines, matrix, x);
        const Overhang<T> overhang =
            rows > 0 ? overhang_before(matrix, lines.is_periodic, first) : Overhang<T>{};
        if (problem.lookahead > 0 && own.line + problem.lookahead < lines.batch.count)
            prefetch_chunk(lines, own.line + problem.lookahead, first, rows, is_across ? own.slot : 0);
        if (thread_index() < problem.slots)
            doubts[thread_index()] = 0;
        wait_for_copies();
        sync_cta();

        const auto tree = tree_of(problem, merging), own_tree = tree_of(problem, own);
        if (rows > 0)
            own_tree.element(place) = condense_chunk(*cell, rows, overhang);
        bool is_doubtful = tree.merge_upwards();
        const bool has_root = merging.member == 0 && merging.chunks > 0;
        if (has_root)
            is_doubtful |= visit_root(problem, merging, tree.element(0));
        if (problem.pass == PentaPass::condense)
            return share.store(problem.saved.of(own.line, n), problem.saved.stride, nullptr);
        if (is_doubtful)
            atomic_or(&doubts[merging.slot], 1);
        tree.substitute_downwards();

        ChunkSolution<T> solution;
        if (rows > 0) {
            is_doubtful = solution.solve(*cell, rows, own_tree.node(place + 1), own_tree.node(place));
            own_tree.element(place).values(0) = {solution[0], solution[1]};
        }
        sync_cta();
        if (rows > 0) {
            const NodeValues<T> after = own_tree.element(place > 0 ? place - 1 : own.chunks - 1).values(0);
            if (!solution.passes(*cell, rows, is_whole || place > 0 ? rows : rows - 2, after) || is_doubtful)
                atomic_or(&doubts[own.slot], 1);
            SHOAL_UNROLL
            for (int i = 0; i < penta_rows; i++)
                cell->at[i][penta_side] = solution[i];
        }
        sync_cta();
        share.store(x, lines.x.starts.stride, is_whole ? doubts : nullptr);
        if (own.member == 0 && own.n > 0 && is_whole)
            problem.give_verdict(own.line, own.chunks == 0 || doubts[own.slot]);
        else if (own.member == 0 && own.n > 0)
            problem.doubts[own.line * problem.pieces + own.piece] = doubts[own.slot];
    }

private:
    // A thread's line, and its place among the chunks of that line's piece. A line of one row has no chunk.
    struct Seat {
        int64_t line;
        int slot, member, piece, n, chunks;

        SHOAL_DEVICE Seat(const Problem &problem, int64_t first_index, int own_piece, bool is_across)
            : piece(own_piece) {
            const int divisor = is_across ? problem.slots : problem.members, slow = thread_index() / divisor,
                      fast = thread_index() - slow * divisor;
            slot = is_across ? fast : slow, member = is_across ? slow : fast;
            const int64_t index = first_index + slot, count = count_of(problem.lines.batch);
            line = block_in(problem.lines.batch, smaller(index, count - 1));
            n = index < count && slot < problem.slots ? extent_at(problem.lines.n, line) : 0;
            chunks =
                n < 2 ? 0
                      : smaller(divide_rounding_up(n, penta_rows) - piece * problem.members, problem.members);
        }
    };

    // The tree's strides are powers of two, which would meet in the same banks.
    static SHOAL_HOST_DEVICE int skewed(int index) { return index + index / 16; }

    static SHOAL_DEVICE PentaElement<T> *elements(const Problem &problem) {
        return reinterpret_cast<PentaElement<T> *>(shared_memory<PentaCell<T>>() +
                                                   problem.members * problem.slots);
    }

    struct OwnElements {
        PentaElement<T> *all;
        int slot, slots;

        SHOAL_DEVICE PentaElement<T> &operator()(int i) const { return all[skewed(i * slots + slot)]; }
    };

    static SHOAL_DEVICE ElementTree<T, OwnElements> tree_of(const Problem &problem, const Seat &seat) {
        return {{elements(problem), seat.slot, problem.slots},
                seat.chunks,
                problem.members,
                seat.member,
                problem.members};
    }

    // Rows are dealt out so that a warp's accesses coalesce. Across interleaved lines a thread takes its own
    // chunk. Along a contiguous line its members take turns. Short lines that a stride leads through are one
    // run, in which a thread takes the same row of several.
    static SHOAL_DEVICE RowShare<T> share_of_rows(const Problem &problem, const Seat &own,
                                                  int64_t first_index, int first, int rows) {
        const line_problem &lines = problem.lines;
        const int places = problem.members * penta_rows;
        if (lines_interleave(lines.x))
            return {
                own.slot, 0, 0, first, 1, thread_index() * penta_rows, 1, thread_index() * penta_rows + rows,
                INT32_MAX};
        if (problem.members < penta_rows && problem.pieces == 1 && problem.slots % penta_rows == 0 &&
            !lines.x.starts.is_pointer_array && !lines.diagonal.starts.is_pointer_array) {
            const int n = lines.n.bound, slot = thread_index() / places, row = thread_index() - slot * places,
                      step = problem.slots / penta_rows;
            const int slots =
                n > 1 && row < n && slot < step
                    ? static_cast<int>(smaller<int64_t>(problem.slots, lines.batch.count - first_index))
                    : 0;
            return {slot,
                    static_cast<int>(first_index + slot - own.line),
                    step,
                    row,
                    0,
                    thread_index(),
                    step * places,
                    slots * places,
                    borrowed_row(n, 0)};
        }
        const int start = Problem::start_of_chunk(own.piece * problem.members, own.n),
                  end = own.n > 1 ? Problem::start_of_chunk((own.piece + 1) * problem.members, own.n) : start;
        return {own.slot,
                0,
                0,
                start + own.member,
                problem.members,
                own.slot * places + own.member,
                problem.members,
                own.slot * places + end - start,
                borrowed_row(own.n, start)};
    }

    // The row that the last chunk takes from the one before, if that is after `start`.
    static SHOAL_DEVICE int borrowed_row(int n, int start) {
        return n % penta_rows == 1 && start < n - 2 ? n - 2 : INT32_MAX;
    }

    // Lines that share sectors have different phases, so that each sector is asked for once.
    static SHOAL_DEVICE void prefetch_chunk(const line_problem &lines, int64_t line, int first, int rows,
                                            int phase) {
        const int per_sector = (lines_interleave(lines.x) ? 32 : 64) / static_cast<int>(sizeof(T));
        const line_matrix matrix = matrix_of_line(&lines, line, 2);
        const Vector<T> x = vector_at<T>(lines.x, line, matrix.n);
        SHOAL_NO_UNROLL
        for (int row = first + (phase & (per_sector - 1)); row < first + rows; row += per_sector) {
            prefetch(x.address(row));
            SHOAL_UNROLL
            for (int i = 0; i < 5; i++)
                if (is_within(row + i - 2, matrix.n))
                    prefetch(matrix.diagonals[i] + row * matrix.step);
        }
    }

    static SHOAL_DEVICE Overhang<T> overhang_before(const line_matrix &matrix, bool is_periodic, int first) {
        if (first == 0 && !is_periodic)
            return {};
        const int64_t row = (first > 0 ? first : matrix.n) - 2;
        return {load_input(matrix.diagonals[4] + row * matrix.step),
                load_input(matrix.diagonals[3] + (row + 1) * matrix.step),
                load_input(matrix.diagonals[4] + (row + 1) * matrix.step)};
    }

    // Returns whether it met a tiny pivot.
    static SHOAL_DEVICE bool visit_root(const Problem &problem, const Seat &seat, PentaElement<T> &root) {
        if (problem.pass == PentaPass::whole)
            return close_ring(root);
        PentaElement<T> &stored = problem.element_of(seat.line, seat.piece);
        if (problem.pass == PentaPass::condense) {
            stored = root;
            return false;
        }
        root.values(2) = stored.values();
        root.values(3) =
            problem.element_of(seat.line, (seat.piece > 0 ? seat.piece : problem.pieces) - 1).values();
        // The join leaves its doubts in the last piece's weights.
        return seat.piece == problem.pieces - 1 && stored.weights[0] != 0;
    }
};

// The two passes between and after those over the pieces, with a CTA for each line.
template <class T> struct PentaSeams : ShapedAtLaunch {
    using Problem = PentaProblem<T>;
    static constexpr int threads = 256, resident_ctas = 1;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t line) {
        if (problem.pass == PentaPass::join)
            return join(problem, line);
        bool is_doubted = false;
        SHOAL_NO_UNROLL
        for (int piece = thread_index(); piece < problem.pieces; piece += cta_threads())
            is_doubted |=
                problem.doubts[line * problem.pieces + piece] || !has_sound_node(problem, line, piece);
        is_doubted = sync_cta_any(is_doubted);
        if (thread_index() == 0)
            problem.give_verdict(line, is_doubted);
    }

private:
    static SHOAL_DEVICE void join(const Problem &problem, int64_t line) {
        PentaElement<T> *const last = &problem.element_of(line, problem.pieces - 1);
        const auto element = [=](int i) -> PentaElement<T> & { return last[-i]; };
        const ElementTree<T, decltype(element)> tree = {element, problem.pieces, problem.pieces,
                                                        thread_index(), cta_threads()};
        const bool is_doubtful = sync_cta_any(tree.merge_upwards());
        if (thread_index() == 0)
            last->weights[0] = close_ring(*last) || is_doubtful;
        tree.substitute_downwards();
    }

    // Whether the two rows at the end of a piece have small residuals.
    static SHOAL_DEVICE bool has_sound_node(const Problem &problem, int64_t line, int piece) {
        const line_problem &lines = problem.lines;
        const line_matrix matrix = matrix_of_line(&lines, line, 2);
        const int n = matrix.n, node = Problem::start_of_chunk((piece + 1) * problem.members, n) - 2;
        const Vector<const T> x = vector_at<const T>(lines.x, line, n);
        T near[6];
        Real<T> mean = 0;
        SHOAL_UNROLL
        for (int i = 0; i < 6; i++)
            near[i] = x[node - 2 + i < n ? node - 2 + i : node - 2 + i - n],
            mean += magnitude(near[i]) * (Real<T>(1) / penta_rows);
        bool is_sound = true;
        SHOAL_UNROLL
        for (int i = 0; i < 2; i++) {
            const given_row given =
                row_of_line(&matrix, 2, lines.is_periodic, position_of_row(node + i, n, lines.is_periodic));
            const T row[] = {given.at[0], given.at[1], given.at[2],
                             given.at[3], given.at[4], problem.saved.of(line, n)[node + i]};
            is_sound &= ChunkSolution<T>::has_small_residual(row, near + i, mean);
        }
        return is_sound;
    }
};

} // namespace shoal
