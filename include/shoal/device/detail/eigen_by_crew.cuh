// Eigenvalues and eigenvectors of a block of any size, by a crew that works on a copy.
#pragma once

#include <shoal/device/detail/exponents.cuh>
#include <shoal/device/detail/shifted_qr.cuh>

namespace shoal {

template <class T> struct EigenTask {
    Matrix<T> a;            // of which one triangle is read, and which the vectors replace
    Matrix<const T> factor; // potrf's of B in the same triangle, or empty where B is the identity
    Real<T> *values;
    bool is_upper, wants_vectors;
};

template <class T, class Barrier> class EigenByCrew {
public:
    using R = Real<T>;
    using Room = SpectralRoom<T, TridiagonalSweeps<R>>;

    static SHOAL_HOST_DEVICE constexpr size_t copy_bytes(int n) {
        return sizeof(T) * static_cast<size_t>(n | 1) * (static_cast<size_t>(n) + 1);
    }

    // Returns syev's or sygv's info. All who share the barrier agree on `is_generalised`.
    static SHOAL_DEVICE int solve(const Crew<Barrier> &crew, const EigenTask<T> &task, bool is_generalised,
                                  const CrewMemory &memory) {
        const int n = task.a.rows;
        const Room room(memory.room, crew.most_steps);
        // The copy starts a column after the vectors, so each reflector lies where its column of Q belongs.
        const Matrix<T> vectors = {reinterpret_cast<T *>(memory.copy), n, n, 1, n | 1};
        const Matrix<T> copy = {vectors.address(0, 1), n, n, 1, n | 1};
        fill_both_triangles(crew, task.is_upper ? task.a.transposed() : task.a, task.is_upper, copy);
        int exponent = is_generalised ? balance(crew, task.factor, copy, room.template spare_as<int>()) : 0;
        bool is_finite = true;
        // Each solve with the factor may leave the range.
        SHOAL_NO_UNROLL
        for (int solves = 0;; solves++) {
            const SpectralScale<T> scale = scale_into_range(crew, {}, copy, room.template spare_as<int>());
            exponent += scale.exponent, is_finite &= scale.is_finite;
            if (!is_generalised || solves == 2)
                break;
            solve_columns<true>(crew, lower_factor(task), task.is_upper != (solves == 1),
                                solves == 0 ? copy : copy.transposed());
            if (solves == 1)
                fill_both_triangles(crew, copy, false, copy);
        }

        const ReflectorRun<T> kept = {room.beside, room.template spare_as<T>()};
        tridiagonalise(crew, copy, kept, kept.factors + n, room.diagonal);
        crew.for_own(0, n, [&](int i) { room.diagonal[i] = real_part(copy(i, i)); });
        crew.sync();
        if (task.wants_vectors) {
            crew.for_own(0, n, [&](int i) { vectors(0, i) = vectors(i, 0) = T(R(i == 0)); });
            multiply_out_reflectors(crew, {}, vectors.from(1, 1), kept, crew.most_steps - 1);
        }
        const bool succeeds = iterate_to_diagonal<TridiagonalSweeps<R>>(crew, memory, is_finite ? n : 0,
                                                                        vectors, n, task.wants_vectors) &&
                              is_finite;
        if (is_generalised && task.wants_vectors)
            solve_columns<false>(crew, lower_factor(task).transposed().reversed(), !task.is_upper,
                                 vectors.upside_down());
        store(crew, task, room, vectors, exponent, succeeds);
        return succeeds ? 0 : info_of_failure(task.factor);
    }

private:
    // Conjugated, if it is upper.
    static SHOAL_DEVICE Matrix<const T> lower_factor(const EigenTask<T> &task) {
        return task.is_upper ? task.factor.transposed() : task.factor;
    }

    static SHOAL_DEVICE void fill_both_triangles(const Crew<Barrier> &crew, const Matrix<T> &lower,
                                                 bool conjugates, const Matrix<T> &full) {
        crew.for_own(0, full.rows, [&](int i) {
            update_in_runs(
                0, i + 1, 1, [&](int j) { return lower(i, j); },
                [&](int j, T entry) {
                    full(j, i) = conjugate_if(!conjugates, entry);
                    full(i, j) = real_if(i == j, conjugate_if(conjugates, entry));
                });
        });
        crew.sync();
    }

    static SHOAL_DEVICE int exponent_at(const Matrix<const T> &factor, int i) {
        return exponent_in<T>(leading_bits(real_part(factor(i, i))));
    }

    static SHOAL_DEVICE R power_of_two_in(R value) {
        const auto bits = static_cast<uint64_t>(leading_bits(value) & -Doubt<T>::octave);
        return bits_as<R>(bits << (is_single<T> ? 0 : 32));
    }

    // Divides A's rows and columns by the powers of two in the factor's diagonal, which may be as far apart
    // as the range allows. Returns the exponent by which it has scaled the whole as well.
    static SHOAL_DEVICE int balance(const Crew<Barrier> &crew, const Matrix<const T> &factor,
                                    const Matrix<T> &a, int *octaves) {
        constexpr int of_zero = -(1 << 14);
        crew.for_own(0, a.rows, [&](int i) {
            int largest = of_zero;
            SHOAL_NO_UNROLL
            for (int j = 0; j < a.columns; j++)
                if (a(i, j) != T(0))
                    largest = larger(largest, SpectralScale<T>::octave_of(a(i, j)) - exponent_at(factor, j));
            octaves[i] = largest - exponent_at(factor, i);
        });
        crew.sync();
        int largest = of_zero;
        SHOAL_NO_UNROLL
        for (int i = 0; i < a.rows; i++)
            largest = larger(largest, octaves[i]);
        const int exponent = SpectralScale<T>(largest).exponent;
        crew.for_own(0, a.rows, [&](int i) {
            SHOAL_NO_UNROLL
            for (int j = 0; j < a.columns; j++)
                a(i, j) =
                    times_power_of_two(a(i, j), exponent - exponent_at(factor, i) - exponent_at(factor, j));
        });
        crew.sync();
        return exponent;
    }

    // With `IsBalanced`, X's rows arrive as balance left them.
    template <bool IsBalanced>
    static SHOAL_DEVICE void solve_columns(const Crew<Barrier> &crew, const Matrix<const T> &lower,
                                           bool conjugates, const Matrix<T> &x) {
        crew.for_own(0, x.columns, [&](int j) {
            SHOAL_NO_UNROLL
            for (int i = 0; i < x.rows; i++) {
                const R diagonal = real_part(lower(i, i));
                T rest = IsBalanced ? x(i, j) * power_of_two_in(diagonal) : x(i, j);
                SHOAL_UNROLL_TWICE
                for (int k = 0; k < i; k++)
                    rest = multiply_add(-conjugate_if(conjugates, lower(i, k)), x(k, j), rest);
                x(i, j) = rest * reciprocal_in_range(diagonal);
            }
        });
        crew.sync();
    }

    static SHOAL_DEVICE void store(const Crew<Barrier> &crew, const EigenTask<T> &task, const Room &room,
                                   const Matrix<T> &vectors, int exponent, bool succeeds) {
        const int n = vectors.rows;
        int *const order = room.template spare_as<int>();
        find_order(crew, room.diagonal, succeeds ? n : 0, order, [](R value) { return value; });
        crew.for_own(0, n, [&](int i) {
            task.values[i] =
                succeeds ? times_power_of_two(room.diagonal[order[i]], -exponent) : not_a_number<T>();
            update_in_runs(
                0, task.wants_vectors ? n : 0, 1,
                [&](int j) { return succeeds ? vectors(i, order[j]) : T(not_a_number<T>()); },
                [&](int j, T entry) { task.a(i, j) = entry; });
        });
    }

    // potrf leaves NaN on the diagonal from its own info on.
    static SHOAL_DEVICE int info_of_failure(const Matrix<const T> &factor) {
        SHOAL_NO_UNROLL
        for (int i = 0; i < factor.rows; i++)
            if (!(real_part(factor(i, i)) > 0))
                return factor.rows + i + 1;
        return undecomposed;
    }
};

} // namespace shoal
