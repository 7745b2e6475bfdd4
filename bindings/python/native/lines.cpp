// The line solvers. Any array is a grid of three axes: those after the line's, the line's, and those before
// it.
#include "operations.hpp"

#include <algorithm>
#include <array>

namespace shoal::python {
namespace {

constexpr int grid_rank = 3, line_axis = 1;
using Steps = std::array<int64_t, grid_rank>;

class Grid {
public:
    int sizes[grid_rank] = {};
    Steps solution_steps, matrix_steps;
    Address diagonals[most_inputs - 1], solutions, info;

    // The call's inputs are `count` diagonals and the right-hand sides.
    Grid(const Call &call, int count)
        : solutions(call.results[0].address()), info(call.results[1].address()),
          middle(Operand::batch_axis + static_cast<int>(call.options[0])) {
        const Operand &x = call.results[0];
        int64_t after = 1;
        for (int axis = Operand::batch_axis; axis < middle; axis++)
            after *= x.sizes[axis];
        sizes[0] = narrowed(after), sizes[line_axis] = x.rows(), sizes[2] = narrowed(call.batch / after);
        solution_steps = {1, after, after * x.rows()};
        call.copy(call.inputs[count], x);
        take_diagonals(call, count);
    }

private:
    int middle; // the first of the batch's axes before the line's

    std::optional<Steps> steps_of(const Operand &diagonal) const {
        const std::optional<int64_t> after = diagonal.joint_step(Operand::batch_axis, middle),
                                     before = diagonal.joint_step(middle, diagonal.sizes.rank);
        const int64_t along = diagonal.rows() > 1 ? diagonal.steps[Operand::rows_axis] : 1;
        return after && before && along > 0 ? std::optional(Steps{*after, along, *before}) : std::nullopt;
    }

    // They must have the same steps. Otherwise they become one line each if they are shared, and else are
    // laid out like the solutions.
    void take_diagonals(const Call &call, int count) {
        const Operand *given = call.inputs, &x = call.results[0];
        const std::optional<Steps> first = steps_of(given[0]);
        const bool fit = first && std::all_of(given, given + count,
                                              [&](const Operand &each) { return steps_of(each) == first; }),
                   are_shared = std::all_of(given, given + count,
                                            [](const Operand &each) { return each.is_shared(); });
        matrix_steps = fit ? *first : are_shared ? Steps{0, 1, 0} : solution_steps;
        for (int i = 0; i < count; i++) {
            if (fit || are_shared) {
                diagonals[i] = (fit ? given[i] : call.copy_of(given[i].first_block())).address();
                continue;
            }
            Operand copy = call.temporary(x, x.rows(), 1);
            copy.steps = x.steps;
            call.copy(given[i], copy);
            diagonals[i] = copy.address();
        }
    }
};

} // namespace

void solve_tridiagonal(const Call &call) {
    const Grid grid(call, 3);
    const auto solve_by = [&](auto routine) {
        call.run(routine, SHOAL_GTSV_AUTO, grid_rank, grid.sizes, line_axis, grid.diagonals[0],
                 grid.diagonals[1], grid.diagonals[2], grid.matrix_steps.data(), grid.solutions,
                 grid.solution_steps.data(), grid.info);
    };
    call.is_set(1) ? solve_by(gtsv_periodic_grid) : solve_by(gtsv_grid);
}

void solve_pentadiagonal(const Call &call) {
    const Grid grid(call, 5);
    const auto solve_by = [&](auto routine) {
        call.run(routine, grid_rank, grid.sizes, line_axis, grid.diagonals[0], grid.diagonals[1],
                 grid.diagonals[2], grid.diagonals[3], grid.diagonals[4], grid.matrix_steps.data(),
                 grid.solutions, grid.solution_steps.data(), grid.info);
    };
    call.is_set(1) ? solve_by(gpsv_periodic_grid) : solve_by(gpsv_grid);
}

// The library wants each diagonal's blocks packed and column-major, so they are always copied.
void solve_block_tridiagonal(const Call &call) {
    const Operand *given = call.inputs, &x = call.results[0];
    const bool are_shared =
        std::all_of(given, given + 3, [](const Operand &each) { return each.is_shared(); });
    const auto packed = [&](int i) {
        return call.copy_of(are_shared ? given[i].first_block() : given[i]).address();
    };
    const Address lower = packed(0), diagonal = packed(1), upper = packed(2);
    call.copy(given[3], x);
    const int64_t unknowns = int64_t{x.rows()} * x.columns();
    const auto solve_by = [&](auto routine) {
        call.run(routine, x.rows(), x.columns(), lower, diagonal, upper,
                 are_shared ? 0 : unknowns * x.columns(), x.address(), unknowns, call.results[1].address(),
                 call.batch);
    };
    call.is_set(0) ? solve_by(btsv_periodic_strided) : solve_by(btsv_strided);
}

} // namespace shoal::python
