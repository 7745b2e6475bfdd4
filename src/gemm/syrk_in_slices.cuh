// syrk with a CTA for each block, on the FP64 tensor cores.
//
// Both factors are the same entries, so A passes through a ring in shared memory once, in slices of a few
// terms. The warps share out the triangle's squares of 16, and keep their sums in registers.
#pragma once

#include "cuda/fragments.cuh"
#include "gemm/gram_product.cuh"

namespace shoal {

template <class T> struct SyrkInSlices : TakesLists {
    using Problem = GramProblem;
    static constexpr int side = 16, depth = is_complex<T> ? 8 : 16, stages = 3;
    static constexpr int share = is_complex<T> ? 2 : 4; // squares for each warp
    static constexpr int largest = is_complex<T> ? 80 : 128;
    static constexpr int threads = (is_complex<T> ? 8 : 9) * warp_size, resident_ctas = 2, units_per_cta = 1;
    static constexpr size_t shared_bytes = SIZE_MAX; // unknown

    static shoal_status enqueue(const routine_call *call, const Problem &problem) {
        const int n = problem.n.bound, warps = divide_rounding_up(squares_of(n), share);
        const auto slices =
            std::clamp<int64_t>(divide_rounding_up(int64_t{problem.k.bound}, depth), 1, stages);
        return launch<SyrkInSlices>(call, problem, problem.batch, 1,
                                    sizeof(T) * static_cast<size_t>(slices * depth * ld_of(n)),
                                    warps * warp_size);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        GramProduct<T> product(problem, block_in(problem.batch, cta));
        product.turn_upper_into_lower();
        const int ld = ld_of(problem.n.bound), g = lane_index() / 4, t = lane_index() % 4;
        Corners own;
        own.deal(product.c.rows);
        Wide sums[share][4][2] = {};
        int filled = 0;
        SHOAL_NO_UNROLL
        for (int terms = product.a.columns, turn = 0; terms > (1 - stages) * depth; terms -= depth, turn++) {
            const bool is_primed = turn >= stages - 1;
            if (is_primed) {
                wait_for_copy_groups<stages - 2>();
                sync_cta();
            }
            if (terms > 0)
                start_slice(product.a.from(0, turn * depth), shared_memory<T>() + filled * depth * ld, ld);
            close_copy_group();
            filled = filled + 1 < stages ? filled + 1 : 0;
            const T *const slice = shared_memory<T>() + ((filled * depth + t) * ld + g);
            SHOAL_UNROLL
            for (int s = 0; s < share; s++)
                if (is_primed && own.rows[s] >= 0)
                    add_square(slice + own.rows[s], slice + own.columns[s], ld, product.conjugates_a,
                               sums[s]);
        }
        SHOAL_UNROLL
        for (int s = 0; s < share; s++) {
            T rounded[4][2];
            for_each_sum<2, 4>([&](int i, int j) { rounded[j][i] = converted<T>(sums[s][j][i]); });
            if (own.rows[s] >= 0)
                product.store(
                    product.c, rounded, own.rows[s] + g, own.columns[s] + 2 * t, [](int i) { return 8 * i; },
                    [](int j) { return j / 2 * 8 + j % 2; });
        }
    }

private:
    using Wide = Multiplied<T, true>;

    static SHOAL_HOST_DEVICE int squares_of(int n) {
        const int count = (n + side - 1) / side;
        return count * (count + 1) / 2;
    }

    // Between a slice's terms. Fragments are read without bank conflicts.
    static SHOAL_HOST_DEVICE int ld_of(int n) {
        return (n + side - 1) / side * side + 32 / static_cast<int>(sizeof(T));
    }

    // Where a warp's squares start. A row of -1 is none.
    struct Corners {
        int rows[share], columns[share];

        SHOAL_DEVICE void deal(int n) {
            int row = 0, column = warp_uniform(warp_index()) * side;
            SHOAL_UNROLL
            for (int s = 0; s < share; s++, column += cta_threads() / warp_size * side) {
                SHOAL_NO_UNROLL
                while (column > row)
                    row += side, column -= row;
                rows[s] = row < n ? row : -1, columns[s] = column;
            }
        }
    };

    // A complex entry is seldom aligned only as its parts are.
    static SHOAL_DEVICE void copy_entry(T *to, const T *from, bool wanted) {
        if (!is_complex<T> || reinterpret_cast<uintptr_t>(from) % sizeof(T) != 0)
            copy_or_zero_async(to, from, wanted);
        else if constexpr (sizeof(T) == sizeof(Packet<T>))
            copy_packet_async(to, from, wanted);
        else
            copy_or_zero_async(reinterpret_cast<double *>(to), reinterpret_cast<const double *>(from),
                               wanted);
    }

    // Lanes run along whichever way A is contiguous. Rows beyond A's are left as they were, since they reach
    // no entry of C.
    static SHOAL_DEVICE void start_slice(const Matrix<const T> &a, T *slice, int ld) {
        const bool runs_down = a.row_step == 1 || a.row_step == -1;
        const int first_row = runs_down ? lane_index() : thread_index() / depth,
                  row_stride = runs_down ? warp_size : cta_threads() / depth;
        SHOAL_NO_UNROLL
        for (int term = runs_down ? warp_index() : thread_index() % depth; term < depth;
             term += runs_down ? cta_threads() / warp_size : depth) {
            const T *from = a.address(first_row, term);
            SHOAL_NO_UNROLL
            for (int row = first_row; row < a.rows;
                 row += row_stride, from += int64_t{row_stride} * a.row_step)
                copy_entry(slice + (term * ld + row), from, term < a.columns);
        }
    }

    static SHOAL_DEVICE void add_square(const T *left, const T *right, int ld, bool is_conjugated,
                                        Wide (&sums)[4][2]) {
        const auto entry = [&](const T *from, int row, int term) {
            return converted<Wide>(conjugate_if(is_conjugated, from[term * ld + row]));
        };
        SHOAL_UNROLL
        for (int term = 0; term < depth; term += 8) {
            const Wide a[4] = {entry(left, 0, term), entry(left, 8, term), entry(left, 0, term + 4),
                               entry(left, 8, term + 4)};
            SHOAL_UNROLL
            for (int j = 0; j < 4; j += 2)
                mma_16x8x8(sums[j][0], sums[j + 1][0], sums[j][1], sums[j + 1][1], a,
                           {conjugate(entry(right, 4 * j, term)), conjugate(entry(right, 4 * j, term + 4))});
        }
    }
};

} // namespace shoal
