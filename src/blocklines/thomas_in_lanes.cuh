// btsv of small blocks, with a lane for each row of a block. Where W, V and the multipliers stay small the
// residual is small too. Otherwise it is tested.
#pragma once

#include "blocklines/blocklines_tuning.cuh"
#include "blocklines/thomas.cuh"

namespace shoal {

template <class T, class Tuning, bool IsPeriodic>
struct ThomasInLanes : GroupKernel<Tuning::size, 2, Tuning::resident_warps> {
    using Problem = ThomasProblem<T>;

    static constexpr int B = Tuning::size, units_per_cta = 2;
    using Group = LaneGroup<B>;

    // A row's entries: W, y and V, which are kept, and then the diagonal block's.
    static constexpr int y = B, v = B + 1, kept = IsPeriodic ? 2 * B + 1 : B + 1, packet = Packet<T>::size;
    static constexpr int s = divide_rounding_up(kept, packet) * packet,
                         width = s + divide_rounding_up(B, packet) * packet;
    static constexpr int row_entries = kept * warp_size; // of a warp's scratch, for each row of blocks
    static constexpr int group_entries = packet_ld<T>(B * width);
    static constexpr size_t shared_bytes = sizeof(T) * 2 * Group::per_warp * group_entries;

    static size_t worker_bytes(const block_line_problem &lines) {
        return sizeof(T) * warp_size * kept * static_cast<size_t>(lines.rows.bound);
    }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t worker = cta * units_per_cta + warp_index(), count = problem.lines.batch.count;
        SHOAL_NO_UNROLL
        for (int64_t warp = worker; worker < problem.workers && warp * Group::per_warp < count;
             warp += problem.workers) {
            Work work(problem, Group(warp, count), worker);
            work.solve();
            sync_warp();
        }
    }

private:
    using R = Real<T>;
    static constexpr R most_growth = 4;

    // A lane's part of a row of blocks, as it is given.
    struct Given {
        T lower[B], diagonal[B], upper[B], side;
    };

    struct Work {
        const Problem &problem;
        const Group group;
        const int rows, b;
        const bool has_row; // otherwise the lane has a row of the identity
        T *const shared, *const waiting, *const x;
        const int64_t x_step;
        R growth = 0;
        bool is_doubted = false;
        // The last row of a ring, as the others are eliminated from it: what couples it to the next of them,
        // and what has been added to its right-hand side and its diagonal block.
        T last_coupling[B] = {}, last_added[B + 1] = {};
        int last_bits = 0; // of the largest such coupling so far

        SHOAL_DEVICE Work(const Problem &whole, const Group &own, int64_t worker)
            : problem(whole), group(own), rows(whole.lines.rows.bound), b(whole.lines.b.bound),
              has_row(own.lane < b),
              shared(shared_memory<T>() + (warp_index() * Group::per_warp + own.slot) * group_entries),
              waiting(in_global_memory(whole.scratch) + worker * rows * row_entries + own.warp_lane(0)),
              x(start_at<T>(whole.lines.x.starts, own.block)), x_step(cell_step(whole.lines.x, b)) {}

        SHOAL_DEVICE void solve() {
            forwards();
            const bool is_tested = group.any(!(growth <= most_growth));
            is_doubted = group.any(is_doubted);
            const R mean =
                group.sum(backwards(!is_tested && !is_doubted, is_tested)) / static_cast<R>(rows * b);
            bool has_failed = !is_finite(mean);
            if (warp_any(is_tested)) {
                is_doubted |= group.any(!has_small_residuals(mean)) && is_tested;
                has_failed &= !is_tested;
            }
            sync_warp();
            SHOAL_NO_UNROLL
            for (int row = 0;
                 (is_tested || has_failed) && !is_doubted && has_row && group.may_store && row < rows; row++)
                x[row * x_step + group.lane] =
                    has_failed ? scalar_of(NAN, NAN) : *waiting_at(row, y, group.lane);
            if (group.may_store && group.lane == 0)
                problem.give_verdict(group.block, is_doubted, has_failed ? rows * b : 0);
        }

        SHOAL_DEVICE T *waiting_at(int row, int column, int lane) const {
            return waiting + (int64_t{row} * kept + column) * warp_size + lane;
        }

        SHOAL_DEVICE bool is_kept(int column) const {
            return column == y || (column < y ? column : column - v) < b;
        }

        SHOAL_DEVICE void load_row(T *to, const T *block, bool exists) const {
            SHOAL_UNROLL
            for (int j = 0; j < B; j++)
                to[j] = load_from_stream(block + (j * b + group.lane), exists & has_row & (j < b));
        }

        // Rows past the line's end are zeros.
        SHOAL_DEVICE void load(Given &given, const T *const (&starts)[3], int row) const {
            const int64_t step = cell_step(problem.lines.diagonal, b * b), at = row * step;
            load_row(given.lower, starts[GIVEN_LOWER] + at, row < rows && (IsPeriodic || row > 0));
            load_row(given.diagonal, starts[GIVEN_DIAGONAL] + at, row < rows);
            load_row(given.upper, starts[GIVEN_UPPER] + at, row < rows - !IsPeriodic);
            given.side = has_row && row < rows ? x[row * x_step + group.lane] : T(0);
        }

        SHOAL_DEVICE void forwards() {
            const T *const starts[] = {problem.given_block(group.block, GIVEN_LOWER, 0),
                                       problem.given_block(group.block, GIVEN_DIAGONAL, 0),
                                       problem.given_block(group.block, GIVEN_UPPER, 0)};
            Given given;
            if constexpr (Tuning::loads_early)
                load(given, starts, 0);
            // Before the first row stands x[-1] = x[last], or 0.
            T a[width] = {};
            SHOAL_UNROLL
            for (int j = 0; IsPeriodic && j < B; j++)
                a[v + j] = j == group.lane ? T(-1) : T(0);
            share(a, group.lane, 0, s, true);
            SHOAL_NO_UNROLL
            for (int row = 0; row < rows; row++) {
                const bool is_last = row == rows - 1;
                if constexpr (!Tuning::loads_early)
                    load(given, starts, row);
                T coupling[B];
                const R scale = equilibrate(given, a, coupling);
                if constexpr (Tuning::loads_early)
                    load(given, starts, row + 1);
                sync_warp();
                subtract_earlier(a, coupling);
                if constexpr (IsPeriodic) {
                    if (row == 0)
                        load_row(last_coupling, problem.given_block(group.block, GIVEN_UPPER, rows - 1),
                                 true);
                    if (is_last)
                        close_ring(a, scale);
                }
                sync_warp();
                const int unknown = eliminate(a);
                sync_warp();
                share(a, unknown, 0, s, true);
                T *const target = waiting_at(row, 0, unknown);
                SHOAL_UNROLL
                for (int j = 0; j < kept; j++)
                    if (is_kept(j) && unknown < b && !group.is_spare)
                        target[int64_t{j} * warp_size] = a[j];
            }
        }

        // Returns the scale.
        SHOAL_DEVICE R equilibrate(const Given &given, T (&a)[width], T (&coupling)[B]) {
            int bits = has_row ? 0 : BITS_OF_ONE;
            SHOAL_UNROLL
            for (int j = 0; j < B; j++)
                bits = larger(larger(bits, ::size_bits(given.lower[j])),
                              larger(::size_bits(given.upper[j]), ::size_bits(given.diagonal[j])));
            is_doubted |= bits < OCTAVE || bits >= BITS_OF_INFINITY;
            const R scale = row_scale(bits);
            a[y] = given.side * scale;
            SHOAL_UNROLL
            for (int j = 0; j < B; j++) {
                coupling[j] = given.lower[j] * scale, a[j] = given.upper[j] * scale;
                a[s + j] = !has_row && j == group.lane ? T(1) : given.diagonal[j] * scale;
                if constexpr (IsPeriodic)
                    a[v + j] = T(0);
            }
            return scale;
        }

        // Eliminates the row of blocks before, from this one and from a ring's last.
        SHOAL_DEVICE void subtract_earlier(T (&a)[width], const T (&coupling)[B]) {
            T next_coupling[B] = {};
            SHOAL_UNROLL
            for (int k = 0; k < B; k++) {
                T earlier[s];
                load_packets(earlier, shared + k * width);
                SHOAL_UNROLL
                for (int j = 0; j < kept; j++) {
                    T &own = a[j < y ? s + j : j];
                    own = multiply_add(-coupling[k], earlier[j], own);
                    if constexpr (IsPeriodic) {
                        T &last = j < y ? next_coupling[j] : last_added[j - y];
                        last = multiply_add(-last_coupling[k], earlier[j], last);
                    }
                }
            }
            SHOAL_UNROLL
            for (int j = 0; IsPeriodic && j < B; j++)
                last_coupling[j] = next_coupling[j],
                last_bits = larger(last_bits, ::size_bits(next_coupling[j]));
        }

        // Everything in the last row now multiplies its own unknowns.
        SHOAL_DEVICE void close_ring(T (&a)[width], R scale) {
            if (last_bits - BITS_OF_ONE > BITS_OF_ONE + OCTAVE - real_size_bits(scale))
                growth = INFINITY;
            a[y] += last_added[0] * scale;
            SHOAL_UNROLL
            for (int j = 0; j < B; j++) {
                a[s + j] += a[v + j] + (last_coupling[j] + last_added[1 + j]) * scale;
                a[j] = a[v + j] = T(0);
            }
        }

        // The entries from `first` to before `end`, which are whole packets.
        SHOAL_DEVICE void share(const T (&a)[width], int row, int first, int end, bool wanted) const {
            SHOAL_UNROLL
            for (int j = first; j < end; j += packet)
                share_16_bytes_if(wanted && !group.is_spare,
                                  reinterpret_cast<Packet<T> *>(shared + row * width + j),
                                  Packet<T>::of(a + j));
        }

        // Rows do not move. Returns the unknown for which the lane's has been solved.
        SHOAL_DEVICE int eliminate(T (&a)[width]) {
            int unknown = -1;
            T own_inverse = T(0);
            SHOAL_UNROLL
            for (int k = 0; k < B; k++) {
                const int key = unknown < 0 ? (::size_bits(a[s + k]) | (warp_size - 1)) - group.lane : -1,
                          top = group.max(key);
                const bool is_pivot = key == top;
                is_doubted |= top < BITS_OF_ONE - TINY_PIVOT_BITS;
                share(a, k, 0, s, is_pivot), share(a, k, s + k / packet * packet, width, is_pivot);
                sync_warp();
                const T *const pivot_row = shared + k * width;
                const T inverse = reciprocal_in_range(pivot_row[s + k]),
                        multiplier = is_pivot ? T(0) : a[s + k] * inverse;
                growth = larger(growth, magnitude(multiplier));
                unknown = is_pivot ? k : unknown, own_inverse = is_pivot ? inverse : own_inverse;
                SHOAL_UNROLL
                for (int first = 0; first < width; first += packet) {
                    const Packet<T> entries = Packet<T>::at(pivot_row[first]);
                    SHOAL_UNROLL
                    for (int j = first; j < first + packet; j++)
                        if (j < kept || (j > s + k && j < s + B))
                            a[j] = multiply_add(-multiplier, entries.entries[j - first], a[j]);
                }
            }
            R size = 0;
            SHOAL_UNROLL
            for (int j = 0; j < kept; j++)
                a[j] = a[j] * own_inverse, size += j == y ? 0 : magnitude(a[j]);
            growth = larger(growth, size);
            return unknown;
        }

        // A solution that is to be tested takes the place of y. Returns the sum of the lane's magnitudes.
        SHOAL_DEVICE R backwards(bool writes, bool is_tested) const {
            T own = T(0), last = T(0);
            R size = 0;
            sync_warp();
            SHOAL_NO_UNROLL
            for (int top = rows - 1; top >= 0; top -= batch) {
                T saved[batch][kept];
                const T *const source = waiting_at(top, 0, group.lane);
                SHOAL_UNROLL
                for (int i = 0; i < batch * kept; i++)
                    saved[i / kept][i % kept] =
                        has_row && is_kept(i % kept) && !group.is_spare && i / kept <= top
                            ? source[int64_t{i % kept - i / kept * kept} * warp_size]
                            : T(0);
                SHOAL_UNROLL
                for (int i = 0; i < batch; i++) {
                    const int row = top - i;
                    T(&a)[kept] = saved[i];
                    SHOAL_UNROLL
                    for (int j = 0; j < B; j++) {
                        a[y] = multiply_add(-a[j], group.broadcast(own, j), a[y]);
                        if constexpr (IsPeriodic)
                            a[y] = multiply_add(-a[v + j], group.broadcast(last, j), a[y]);
                    }
                    own = a[y], last = row == rows - 1 ? own : last, size += magnitude(own);
                    if (row >= 0 && has_row && group.may_store && (writes || is_tested))
                        *(writes ? x + row * x_step + group.lane : waiting_at(row, y, group.lane)) = own;
                }
            }
            return size;
        }

        SHOAL_DEVICE bool has_small_residuals(R mean) const {
            bool is_small = true;
            sync_warp();
            SHOAL_NO_UNROLL
            for (int row = 0; has_row && group.may_store && row < rows; row++)
                is_small &= problem.has_small_residual(group.block, row, group.lane, mean,
                                                       [&](int other) { return waiting_at(other, y, 0); });
            return is_small;
        }

        // The way back loads this many rows at a time.
        static constexpr int batch = kept * sizeof(T) <= 48 ? 4 : 2;
    };
};

} // namespace shoal
