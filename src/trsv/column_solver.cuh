// Solves in which a group of N lanes takes N right-hand sides of one block, a lane each.
//
// A lane's unknowns are in registers. The matrix is in shared memory, where all lanes read the same entries,
// so a solve needs no shuffle and no barrier. For conj(A), the unknowns are conjugated while they are in
// registers.
#pragma once

#include "cuda/lane_group.cuh"

#include <shoal/device/detail/matrix.cuh>

namespace shoal {

// A group's shared memory. Its methods are for the whole warp.
template <class T, int N> struct alignas(16) ColumnSolver {
    using Group = LaneGroup<N>;
    static constexpr int a_ld = packet_ld<T>(N), b_ld = N | 1;

    T a[N * a_ld], b[N * b_ld];
    Divisor<T> diagonal[N];

    // These two start on the top left N x N, with zeros for what the matrix lacks. finish_staging must
    // follow.
    SHOAL_DEVICE void stage_matrix(const Group &group, const Matrix<const T> &matrix, bool below_diagonal) {
        start_staging(group, a, a_ld, matrix, below_diagonal);
    }

    SHOAL_DEVICE void stage_triangle(const Group &group, const Matrix<const T> &matrix, bool with_diagonal) {
        start_staging(group, a, a_ld, matrix, true, with_diagonal);
    }

    SHOAL_DEVICE void stage_right_sides(const Group &group, const Matrix<T> &matrix) {
        start_staging(group, b, b_ld, matrix, false);
    }

    SHOAL_DEVICE void stage_diagonal(const Group &group, const Matrix<const T> &square, bool is_unit) {
        const bool is_stored = !is_unit && group.lane < square.rows;
        const Divisor<T> own(is_stored ? load_input(square.address(group.lane, group.lane)) : T(1));
        if (!group.is_spare)
            diagonal[group.lane] = own;
    }

    static SHOAL_DEVICE void finish_staging() {
        wait_for_copies();
        sync_warp();
    }

    SHOAL_DEVICE T &own_entry(const Group &group, int row) { return b[group.lane * b_ld + row]; }

    // Subtracts `solved` times a column of the matrix, from row `first` to before `end`.
    SHOAL_DEVICE void take_out(int column, int first, int end, T solved, T (&unknowns)[N]) const {
        Packet<T> packet = {};
        SHOAL_UNROLL
        for (int i = 0; i < N; i++) {
            if (i < first || i >= end)
                continue;
            if (i == first || i % Packet<T>::size == 0)
                packet = Packet<T>::at(a[column * a_ld + i - i % Packet<T>::size]);
            unknowns[i] = multiply_add(-packet.entries[i % Packet<T>::size], solved, unknowns[i]);
        }
    }

    // Unknown i goes to row place(i) of `x`.
    template <class Place>
    SHOAL_DEVICE void store(const Group &group, bool conjugated, const T (&unknowns)[N], const Matrix<T> &x,
                            Place place) {
        sync_warp();
        SHOAL_UNROLL
        for (int i = 0; i < N; i++)
            if (!group.is_spare)
                own_entry(group, place(i)) = conjugate_if(conjugated, unknowns[i]);
        sync_warp();
        for_each_entry(group, b, b_ld, x, false, false, [](const T *from, T *to, bool exists) {
            const T value = *from;
            if (exists)
                *to = value;
        });
        sync_warp();
    }

private:
    // Visits the top left N x N of a matrix, or what of it is below the diagonal, with the lanes running
    // along whichever direction is contiguous. Gives each entry's place in a tile, its address, and whether
    // it exists.
    template <class Entry, class Visit>
    static SHOAL_DEVICE void for_each_entry(const Group &group, T *tile, int ld, const Matrix<Entry> &matrix,
                                            bool below_diagonal, bool with_diagonal, Visit visit) {
        const bool lanes_go_down = matrix.row_step == 1 || matrix.row_step == -1;
        const Matrix<Entry> lines = lanes_go_down ? matrix : matrix.transposed();
        const int first = below_diagonal && !lanes_go_down ? group.lane + !with_diagonal : 0;
        const int end = group.lane >= lines.rows          ? 0
                        : below_diagonal && lanes_go_down ? group.lane + with_diagonal
                                                          : lines.columns;
        const Corner<Entry> own(lines, group.lane, 0);
        tile += group.lane * (lanes_go_down ? 1 : ld);
        SHOAL_UNROLL
        for (int j = 0; j < N; j++)
            if (!group.is_spare)
                visit(tile + j * (lanes_go_down ? ld : 1), own.address(0, j), (j >= first) & (j < end));
    }

    template <class Entry>
    static SHOAL_DEVICE void start_staging(const Group &group, T *tile, int ld, const Matrix<Entry> &matrix,
                                           bool below_diagonal, bool with_diagonal = false) {
        for_each_entry(group, tile, ld, matrix, below_diagonal, with_diagonal,
                       [](T *to, const T *from, bool exists) { copy_or_zero_async(to, from, exists); });
    }
};

} // namespace shoal
