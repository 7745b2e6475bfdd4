// QR with column pivoting of a block in memory, by a crew of any size.
//
// A thread takes whole columns, so dot products and norms need no talk. It finds a column's remaining length
// anew as it updates it, so no downdate can cancel. Every thread finds the pivot and the reflector for
// itself, which is no slower than waiting for one. That leaves only barriers, and crews that share theirs may
// have blocks of different sizes.
#pragma once

#include <shoal/device/detail/crew.cuh>
#include <shoal/device/detail/matrix.cuh>
#include <shoal/device/detail/reflector.cuh>

namespace shoal {

// The entries that a reflector acts on. They need not be neighbours.
template <class T> struct HeadAndTail {
    T &head;
    Vector<T> tail;

    static SHOAL_DEVICE HeadAndTail down_from(const Matrix<T> &a, int row, int column) {
        return {a(row, column), {a.address(row + 1, column), a.rows - row - 1, a.row_step}};
    }

    // Applies I - factor v v^H, where v is 1 and then `v_tail`. Returns the new tail's plain sum of squares.
    SHOAL_DEVICE Real<T> reflect(const Vector<T> &v_tail, bool conjugates_v, T factor) const {
        T dot = head;
        SHOAL_UNROLL_TWICE
        for (int i = 0; i < tail.length; i++)
            dot = multiply_add(conjugate_if(!conjugates_v, v_tail[i]), tail[i], dot);
        const T weight = -factor * dot;
        head = head + weight;
        Real<T> square = 0;
        SHOAL_UNROLL_TWICE
        for (int i = 0; i < tail.length; i++) {
            const T value = multiply_add(conjugate_if(conjugates_v, v_tail[i]), weight, tail[i]);
            tail[i] = value, square = add_square(square, value);
        }
        return square;
    }
};

template <class T> SHOAL_DEVICE Real<T> sum_of_squares(const Vector<T> &x, Real<T> scale) {
    Real<T> square = 0;
    SHOAL_UNROLL_TWICE
    for (int i = 0; i < x.length; i++)
        square = add_square(square, x[i] * scale);
    return square;
}

// From its plain sum of squares, which may have overflowed or underflowed.
template <class T> SHOAL_DEVICE Real<T> length_of(const Vector<T> &x, Real<T> square) {
    const Real<T> scale = SHOAL_COLUMN_RESCALING(Real<T>, square);
    if (scale != 1)
        square = sum_of_squares(x, scale);
    return square == 0 ? 0 : SquareRoot<Real<T>>(square).root * reciprocal_in_range(scale);
}

// The reflector for some entries, which it only reads.
template <class T> struct PlannedReflector {
    Real<T> beta = 0, scale = 1;
    T tau = T(0), tail_factor = T(0);

    SHOAL_DEVICE void plan(const HeadAndTail<T> &x) {
        ColumnHead<T> head = {x.head};
        Real<T> square = sum_of_squares(x.tail, Real<T>(1));
        if (!head.is_ordinary(square)) {
            bool is_zero = true;
            SHOAL_NO_UNROLL
            for (int i = 0; i < x.tail.length; i++)
                is_zero &= x.tail[i] == T(0);
            scale = head.rescale(square, is_zero), square = sum_of_squares(x.tail, scale);
        }
        const Reflector<T> reflector(head, square);
        beta = reflector.beta, tau = reflector.tau, tail_factor = reflector.tail_factor;
    }

    SHOAL_DEVICE T in_vector(T tail_entry) const { return tail_entry * scale * tail_factor; }
};

// What a crew shares, for a block of n columns.
template <class T> struct PivotingRoom {
    T *tau, *spare;
    Real<T> *lengths;
    int *swaps; // step k exchanges column k with this one. One more int follows.

    static SHOAL_HOST_DEVICE constexpr size_t bytes(int n) {
        return ((2 * sizeof(T) + sizeof(Real<T>) + sizeof(int)) * static_cast<size_t>(n) / 16 + 2) * 16;
    }

    SHOAL_DEVICE PivotingRoom(void *memory, int n)
        : tau(static_cast<T *>(memory)), spare(tau + n), lengths(reinterpret_cast<Real<T> *>(spare + n)),
          swaps(reinterpret_cast<int *>(lengths + n)) {}
};

// It ends with a barrier.
template <class T, class Barrier>
SHOAL_DEVICE void factor_with_pivoting(const Crew<Barrier> &crew, const Matrix<T> &a,
                                       const PivotingRoom<T> &room) {
    using Entries = HeadAndTail<T>;
    crew.for_own(0, a.columns, [&](int j) {
        room.lengths[j] = length_of(column_of(a, j), sum_of_squares(column_of(a, j), Real<T>(1)));
    });
    crew.sync();
    SHOAL_NO_UNROLL
    for (int k = 0; k < crew.most_steps; k++) {
        const bool has_step = k < smaller(a.rows, a.columns);
        int pivot = k;
        PlannedReflector<T> reflector;
        if (has_step) {
            Real<T> longest = room.lengths[k];
            SHOAL_UNROLL_TWICE
            for (int j = k + 1; j < a.columns; j++)
                if (room.lengths[j] > longest)
                    longest = room.lengths[j], pivot = j;
            reflector.plan(Entries::down_from(a, k, pivot));
        }
        crew.sync();
        crew.for_own(0, has_step ? a.rows : 0, [&](int i) {
            const T value = a(i, pivot);
            a(i, pivot) = a(i, k);
            a(i, k) = i < k ? value : i == k ? T(reflector.beta) : reflector.in_vector(value);
        });
        if (has_step && crew.rank == 0)
            room.swaps[k] = pivot, room.tau[k] = reflector.tau;
        crew.sync();
        crew.for_own(k + 1, has_step ? a.columns : 0, [&](int j) {
            const Entries column = Entries::down_from(a, k, j);
            room.lengths[j] = length_of(column.tail, column.reflect(Entries::down_from(a, k, k).tail, false,
                                                                    conjugate(reflector.tau)));
        });
        crew.sync();
    }
}

// Writes jpvt and tau as LAPACK does.
template <class T, class Barrier>
SHOAL_DEVICE void store_pivoting(const Crew<Barrier> &crew, const Matrix<T> &a, const PivotingRoom<T> &room,
                                 int *columns, T *tau) {
    const int steps = smaller(a.rows, a.columns);
    crew.for_own(0, a.columns, [&](int j) {
        int origin = j;
        SHOAL_NO_UNROLL
        for (int k = steps - 1; k >= 0; k--)
            origin = origin == k ? room.swaps[k] : origin == room.swaps[k] ? k : origin;
        columns[j] = origin + 1;
        if (j < steps)
            tau[j] = room.tau[j];
    });
}

} // namespace shoal
