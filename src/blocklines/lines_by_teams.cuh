// The kernels that give a CTA a whole line, or one part of a line in one pass of cyclic reduction.
#pragma once

#include "blocklines/whole_line.h"
#include "cuda/doubted_list.cuh"
#include "cuda/slots.cuh"

namespace shoal {

// The block that is being inverted is on chip if it fits.
struct InversionRoom {
    bool has_square;
    size_t shared_bytes;
};

static InversionRoom inversion_room(const routine_call *call, const block_line_problem &lines) {
    const int b = has_matrix(&lines) ? lines.b.bound : 0;
    const bool has_square =
        cta_header_bytes + inversion_bytes(b, true) <= call->queue->gpu.shared_bytes_per_cta;
    return {has_square, cta_header_bytes + inversion_bytes(b, has_square)};
}

static SHOAL_DEVICE block_line line_for_cta(const block_line_problem &lines, int64_t number, char *scratch,
                                            bool has_square) {
    block_line line = block_line_in(&lines, number, scratch);
    line.factors = in_global_memory(line.factors);
    line.room = reinterpret_cast<scalar *>(shared_memory<char>() + cta_header_bytes),
    line.has_square = has_square;
    return line;
}

template <class T> struct WholeLines : SlotKernel {
    struct Problem {
        block_line_problem lines;
        Slots slots;
        bool has_square;
    };

    static constexpr int threads = 256, resident_ctas = sizeof(T) == 16 ? 2 : 3;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t slot) {
        problem.slots.for_own_blocks(slot, problem.lines.batch, [&](int64_t number, char *scratch) {
            const block_line line = line_for_cta(problem.lines, number, scratch, problem.has_square);
            solve_whole_line(whole_cta(), &line);
        });
    }
};

// A solve starts from a residual, and ends by adding its step. The last residual is only tested.
enum class TreePass { gather, factor, start, reduce, substitute, add, test, finish };

// A line that is doubted on the way is left alone from then on, and listed at the end.
template <class T> struct LinesInParts : ShapedAtLaunch {
    struct Problem {
        block_line_problem lines;
        char *scratch;
        size_t line_bytes;
        bool has_square;
        int *doubts; // for each line
        DoubtedList doubted;
        TreePass pass;
        int height, parts; // of a line: runs, or else so many rows each
        int rows_per_part;
        bool has_solution;
    };

    static constexpr int threads = WholeLines<T>::threads, resident_ctas = WholeLines<T>::resident_ctas;

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        int64_t remainder = 0;
        const int64_t number = divide(cta, problem.parts, remainder);
        const block_line line =
            line_for_cta(problem.lines, number,
                         in_global_memory(problem.scratch) + static_cast<size_t>(number) * problem.line_bytes,
                         problem.has_square);
        const block_team team = whole_cta();
        factor_label label = label_of_blocks(&line);
        label.form = IN_A_TREE;
        if (!has_matrix(&problem.lines))
            label = read_label(line.factors, label, WRONG_BLOCK_FACTORS);
        const int part = static_cast<int>(remainder);
        const bool is_doubted =
            sync_cta_any(label.info != 0 || label.form != IN_A_TREE || problem.doubts[number] != 0);
        if (!is_doubted && !take_part(problem, line, part))
            atomic_or(&problem.doubts[number], 1);
        if (problem.pass != TreePass::finish || part > 0)
            return;
        if (!is_doubted)
            finish_line(team, &line, label);
        else if (team.rank == 0)
            problem.doubted.add(problem.lines.batch, number);
    }

private:
    // Returns false if the thread doubts the line.
    static SHOAL_DEVICE bool take_part(const Problem &problem, const block_line &line, int part) {
        const block_team team = whole_cta();
        const tree_level level = level_at(line.rows, IN_A_TREE, problem.height);
        const int first = part * problem.rows_per_part,
                  end = smaller(first + problem.rows_per_part, line.rows);
        switch (problem.pass) {
        case TreePass::gather:
            return gather_rows(team, &line, first, end);
        case TreePass::factor:
            return factor_run(team, &line, level, part);
        case TreePass::start:
        case TreePass::test:
            return take_residuals(team, &line, first, end, problem.has_solution, -1) != FAILS ||
                   problem.pass == TreePass::start;
        case TreePass::reduce:
            reduce_run(team, &line, level, part);
            return true;
        case TreePass::substitute:
            substitute_run(team, &line, level, part);
            return true;
        case TreePass::add:
            if (!problem.has_solution && !has_right_side(&problem.lines) &&
                grade_factors(team, &line, first, end) == FAILS)
                return false;
            FOR_OWN (team, i, first * line.b, end * line.b)
                line.solution[i] = problem.has_solution ? line.solution[i] + line.step[i] : line.step[i];
            return true;
        default:
            write_rows(team, &line, first, end, true);
            return true;
        }
    }
};

} // namespace shoal
