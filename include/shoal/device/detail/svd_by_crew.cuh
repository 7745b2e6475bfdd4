// The singular value and polar decompositions of a block of any size, by a crew that works on a copy.
#pragma once

#include <shoal/device/detail/shifted_qr.cuh>

namespace shoal {

enum class SvdJob { values, vectors, polar };

template <class T> struct SvdTask {
    Matrix<const T> a;
    SvdJob job;
    Real<T> *values; // not for the polar decomposition
    Matrix<T> u;
    Matrix<T> second; // VT, or else P, which may be empty

    // A wide block has the decomposition of its transpose, with the factors transposed and exchanged.
    SHOAL_DEVICE SvdTask as_tall() const {
        return a.rows >= a.columns
                   ? *this
                   : SvdTask{a.transposed(), job, values, second.transposed(), u.transposed()};
    }
};

template <class T, class Barrier> class SvdByCrew {
public:
    using R = Real<T>;
    using Room = SpectralRoom<T, BidiagonalSweeps<R>>;

    // The copy has U above W, where the block is U diag(values) W^T. An odd multiple of the parts of a column
    // spreads their entries over the banks.
    static SHOAL_HOST_DEVICE constexpr int64_t ld_for(int longer, int shorter, SvdJob job, int parts) {
        return (divide_rounding_up(int64_t{longer} + (job == SvdJob::values ? 0 : shorter), parts) | 1) *
               parts;
    }

    static SHOAL_HOST_DEVICE constexpr size_t copy_bytes(int longer, int shorter, SvdJob job, int parts) {
        return sizeof(T) * static_cast<size_t>(ld_for(longer, shorter, job, parts) * shorter);
    }

    // Returns gesvd's info.
    static SHOAL_DEVICE int solve(const Crew<Barrier> &crew, const ColumnShare &share,
                                  const SvdTask<T> &given, const CrewMemory &memory) {
        const SvdTask<T> task = given.as_tall();
        const int n = task.a.columns, m = n > 0 ? task.a.rows : 0;
        const bool wants_vectors = task.job != SvdJob::values;
        const int ld = static_cast<int>(ld_for(m, n, task.job, share.parts));
        const Room room(memory.room, crew.most_steps);
        const Matrix<T> both = {reinterpret_cast<T *>(memory.copy), m + n, n, 1, ld};
        const Matrix<T> u = {both.data, m, n, 1, ld}, w = both.from(m, 0);
        fill(crew, u, [&](int i, int j) { return task.a(i, j); });
        crew.sync();
        const SpectralScale<T> scale = scale_into_range(crew, share, u, room.template spare_as<int>());

        const ReflectorRun<T> left = {room.diagonal, room.template spare_as<T>()},
                              right = {room.beside, left.factors + n};
        bidiagonalise(crew, share, u, left, right);
        if (wants_vectors) {
            fill(crew, w, [&](int i, int j) { return j == 0 || i == 0 ? T(R(i == j)) : u(j - 1, i); });
            crew.sync();
            SHOAL_NO_UNROLL
            for (int side = 0; side < 2; side++)
                multiply_out_reflectors(crew, share, side == 0 ? u : w.from(1, 1), side == 0 ? left : right,
                                        crew.most_steps - side);
        }
        const bool succeeds = iterate_to_diagonal<BidiagonalSweeps<R>>(crew, memory, scale.is_finite ? n : 0,
                                                                       both, m, wants_vectors) &&
                              scale.is_finite;
        int *const order = room.template spare_as<int>();
        find_order(crew, room.diagonal, succeeds ? n : 0, order, [](R value) { return -magnitude(value); });
        if (!succeeds)
            store_failure(crew, task);
        else if (task.job == SvdJob::polar)
            store_polar(crew, task, room.diagonal, scale, u, w);
        else
            store_in_order(crew, task, room.diagonal, order, scale, u, w);
        return succeeds ? 0 : undecomposed;
    }

private:
    template <class Entry>
    static SHOAL_DEVICE void fill(const Crew<Barrier> &crew, const Matrix<T> &a, Entry entry) {
        crew.for_own(0, a.rows, [&](int i) {
            update_in_runs(
                0, a.columns, 1, [&](int j) { return entry(i, j); },
                [&](int j, T value) { a(i, j) = value; });
        });
    }

    // The same with one copy of `entry`, for one that is long or seldom needed.
    template <class Entry>
    static SHOAL_DEVICE void fill_slowly(const Crew<Barrier> &crew, const Matrix<T> &a, Entry entry) {
        crew.for_own(0, a.rows, [&](int i) {
            SHOAL_NO_UNROLL
            for (int j = 0; j < a.columns; j++)
                a(i, j) = entry(i, j);
        });
    }

    static SHOAL_DEVICE void store_failure(const Crew<Barrier> &crew, const SvdTask<T> &task) {
        if (task.job != SvdJob::polar)
            crew.for_own(0, task.a.columns, [&](int k) { task.values[k] = not_a_number<T>(); });
        const auto missing = [](int /*i*/, int /*j*/) { return T(not_a_number<T>()); };
        if (task.job != SvdJob::values)
            fill_slowly(crew, task.u, missing), fill_slowly(crew, task.second, missing);
    }

    static SHOAL_DEVICE void store_in_order(const Crew<Barrier> &crew, const SvdTask<T> &task,
                                            const R *values, const int *order, const SpectralScale<T> &scale,
                                            const Matrix<T> &u, const Matrix<T> &w) {
        crew.for_own(0, w.columns,
                     [&](int k) { task.values[k] = scale.undone_in(magnitude(values[order[k]])); });
        if (task.job == SvdJob::values)
            return;
        fill(crew, task.u, [&](int i, int k) { return u(i, order[k]); });
        fill(crew, task.second,
             [&](int k, int j) { return w(j, order[k]) * std::copysign(R(1), values[order[k]]); });
    }

    static SHOAL_DEVICE void store_polar(const Crew<Barrier> &crew, const SvdTask<T> &task, const R *values,
                                         const SpectralScale<T> &scale, const Matrix<T> &u,
                                         const Matrix<T> &w) {
        const auto sum = [&](int j, bool is_of_u, int i) {
            T total = T(0);
            SHOAL_UNROLL_TWICE
            for (int k = 0; k < w.columns; k++)
                total = multiply_add(is_of_u ? u(i, k) * std::copysign(R(1), values[k])
                                             : conjugate(w(i, k)) * magnitude(values[k]),
                                     w(j, k), total);
            return total;
        };
        fill_slowly(crew, task.u, [&](int i, int j) { return sum(j, true, i); });
        fill_slowly(crew, task.second, [&](int i, int j) {
            return scale.undone_in(
                real_if(i == j, conjugate_if(i < j, sum(smaller(i, j), false, larger(i, j)))));
        });
    }
};

} // namespace shoal
