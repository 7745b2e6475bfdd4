// Solves with dense and band matrices. A result that holds solutions is column-major, and starts as a copy of
// the right-hand sides.
#include "operations.hpp"

#include <algorithm>

namespace shoal::python {
namespace {

// `count` blocks of packed right-hand sides from block `first` on, as `groups` wider blocks.
Operand side_by_side(const Operand &sides, int64_t first, int64_t count, int64_t groups) {
    Operand wide = sides.first_block();
    const int64_t entries = int64_t{sides.rows()} * sides.columns();
    wide.data += first * entries * bytes_of(sides.element);
    wide.sizes[Operand::columns_axis] *= count / groups, wide.steps[Operand::columns_axis] = sides.rows();
    wide.sizes.append(groups), wide.steps.append(count / groups * entries);
    return wide;
}

// Calls solve(copies of the matrix, sides, marks, batch), where `sides` is packed. If the whole batch has one
// matrix, each copy serves about as many right-hand sides as it has columns. So the copies take no more room
// or time than those do, and there are still many blocks to work on at once.
template <class Solve> void solve_on_copies(const Call &call, const Operand &sides, Solve solve) {
    const Operand &matrix = call.inputs[0], &marks = call.results[1];
    const int64_t per_group = std::min<int64_t>(matrix.columns() / std::max(sides.columns(), 1), call.batch);
    if (per_group < 2 || !matrix.is_shared()) {
        solve(call.copy_of(matrix).blocks(), sides, marks.address(), call.batch);
        return;
    }
    const auto solve_groups = [&](int64_t first, int64_t count, int64_t groups) {
        const Operand wide = side_by_side(sides, first, count, groups),
                      own_marks = call.temporary(wide, 1, 1, Element::int32);
        solve(call.copy_of(matrix.shared_like(wide)).blocks(), wide, own_marks.address(), groups);
        return own_marks;
    };
    const int64_t rest = call.batch % per_group;
    call.copy(solve_groups(0, call.batch - rest, call.batch / per_group).shared_like(marks), marks);
    if (rest > 0)
        solve_groups(call.batch - rest, rest, 1);
}

Blocks start_from_sides(const Call &call, const Operand &sides) {
    call.copy(sides, call.results[0]);
    return call.results[0].blocks();
}

} // namespace

void solve(const Call &call) {
    const int n = call.inputs[0].rows();
    start_from_sides(call, call.inputs[1]);
    solve_on_copies(call, call.results[0], [&](Blocks a, const Operand &sides, Address info, int64_t batch) {
        const Blocks x = sides.blocks();
        call.run(gesv_strided, n, sides.columns(), a.data, a.ld, a.stride, Address{}, 0, x.data, x.ld,
                 x.stride, info, batch);
    });
}

void lu_solve(const Call &call) {
    const Operand &sides = call.inputs[2];
    const Blocks a = call.readable(call.inputs[0]), x = start_from_sides(call, sides);
    const std::optional<Blocks> direct = call.inputs[1].as_blocks();
    const bool overlap = direct && direct->stride > 0 && direct->stride < sides.rows();
    const Blocks pivots = overlap ? call.copy_of(call.inputs[1]).blocks() : call.readable(call.inputs[1]);
    call.run(getrs_strided, static_cast<shoal_trans>(SHOAL_NO_TRANS + static_cast<int>(call.options[0])),
             sides.rows(), sides.columns(), a.data, a.ld, a.stride, pivots.data, pivots.stride, x.data, x.ld,
             x.stride, call.batch);
    // That reports bad pivots. A GPU would have to wait for it, so there they only give NaN.
    if (call.is_on_host)
        expect_success(shoal_queue_sync(call.queue));
}

void cho_solve(const Call &call) {
    const Operand &factor = call.inputs[0], &sides = call.inputs[1];
    // The transpose of a complex factor is that of the conjugate matrix.
    const Call::EitherWay a = is_complex(call.precision) ? Call::EitherWay{call.readable(factor), false}
                                                         : call.readable_either_way(factor);
    const Blocks x = start_from_sides(call, sides);
    call.run(potrs_strided, triangle(call.is_set(0) != a.is_transposed), sides.rows(), sides.columns(),
             a.data, a.ld, a.stride, x.data, x.ld, x.stride, call.batch);
}

void solve_triangular(const Call &call) {
    const Operand &sides = call.inputs[1];
    const Call::EitherWay a = call.readable_either_way(call.inputs[0]);
    const Blocks x = start_from_sides(call, sides);
    call.run(trsm_strided, SHOAL_LEFT, triangle(call.is_set(0) != a.is_transposed),
             transposition(a.is_transposed), call.is_set(1) ? SHOAL_UNIT : SHOAL_NON_UNIT, sides.rows(),
             sides.columns(), Number{1}, a.data, a.ld, a.stride, x.data, x.ld, x.stride, call.batch);
}

void lstsq(const Call &call) {
    const Operand &solutions = call.results[0];
    const int m = call.inputs[0].rows(), n = call.inputs[0].columns(), count = solutions.columns();
    const Operand work = m > n ? call.temporary(solutions, m, count) : solutions;
    call.copy(call.inputs[1], work.part(0, 0, m, count));
    solve_on_copies(call, work, [&](Blocks a, const Operand &sides, Address rank, int64_t batch) {
        const Blocks x = sides.blocks();
        call.run(gelsy_strided, m, n, sides.columns(), a.data, a.ld, a.stride, x.data, x.ld, x.stride,
                 Number{call.options[0]}, rank, batch);
    });
    call.copy(work.part(0, 0, n, count), solutions);
}

// The loads are further columns. The further rows that keep the block square only have to be finite.
void condense(const Call &call) {
    const Operand &matrix = call.inputs[0], &loads = call.inputs[1];
    const int n = matrix.rows(), count = loads.columns(), inner = static_cast<int>(call.options[0]),
              outer = n - inner, side = narrowed(n > 0 ? int64_t{n} + count : 0);
    const Operand work = call.temporary(matrix, side, side);
    Operand filler = matrix.part(0, 0, side - n, side);
    filler.steps[Operand::rows_axis] = filler.steps[Operand::columns_axis] = 0;
    call.copy(matrix, work.part(0, 0, n, n));
    call.copy(loads, work.part(0, n, n, count));
    call.copy(filler, work.part(n, 0, side - n, side));
    const Blocks a = work.blocks(), right = work.part(0, inner, inner, side - inner).blocks();
    call.run(geschur_strided, side, inner, a.data, a.ld, a.stride, Address{}, 0, call.results[4].address(),
             call.batch);
    call.run(trsm_strided, SHOAL_LEFT, SHOAL_UPPER, SHOAL_NO_TRANS, SHOAL_NON_UNIT, inner, side - inner,
             Number{1}, a.data, a.ld, a.stride, right.data, right.ld, right.stride, call.batch);
    call.copy(work.part(inner, inner, outer, outer), call.results[0]);
    call.copy(work.part(inner, n, outer, count), call.results[1]);
    call.copy(work.part(0, inner, inner, outer), call.results[2]);
    call.copy(work.part(0, n, inner, count), call.results[3]);
}

// LAPACK's storage has `below` more rows on top, for the fill.
void solve_banded(const Call &call) {
    const Operand &band = call.inputs[0];
    const int diagonals = band.rows(), n = band.columns(), below = static_cast<int>(call.options[0]);
    const Operand work = call.temporary(band, int64_t{below} + diagonals, n),
                  pivots = call.temporary(band, n, 1, Element::int32);
    call.copy(band, work.part(below, 0, diagonals, n));
    const Blocks a = work.blocks(), x = start_from_sides(call, call.inputs[1]);
    call.run(gbsv_strided, n, below, diagonals - 1 - below, call.inputs[1].columns(), a.data, a.ld, a.stride,
             pivots.address(), n, x.data, x.ld, x.stride, call.results[1].address(), call.batch);
}

} // namespace shoal::python
