// Sequential elimination straight from global memory, a thread for each system. It moves about 10n
// entries, where storing U would move 13n.
#pragma once

#include "tridiag/system.cuh"
#include <shoal/device/detail/elimination.cuh>

namespace shoal {

// The lanes of a warp are in different cache lines of contiguous systems, and each such access takes the
// cache a cycle. So where a system is aligned, its inner segments move in packets.
template <class T, int Steps> struct SegmentInPackets : Segment<T, Steps> {
    SHOAL_DEVICE void load(const System<T> &system, int first) {
        const bool is_aligned = has_packets(system.lower) & has_packets(system.diagonal) &
                                has_packets(system.upper) & has_packets(system.x);
        if (!is_aligned || system.length - first <= Steps + 1)
            return Segment<T, Steps>::load(system, first);
        load_later_rows(system.lower.data + first, &BandRow<T>::leading);
        load_later_rows(system.diagonal.data + first, &BandRow<T>::first);
        load_later_rows(system.upper.data + first, &BandRow<T>::second);
        load_later_rows(system.x.data + first, &BandRow<T>::right);
    }

    SHOAL_DEVICE void substitute(Sweep<T> &sweep, const System<T> &system, int first) const {
        T unknowns[Steps];
        Segment<T, Steps>::substitute(sweep, InRegisters{{unknowns, first}, first + Steps}, first);
        if (has_packets(system.x) && system.length - first >= Steps)
            return store_packets(system.x.data + first, unknowns);
        Cursor x(system.x, first);
        SHOAL_UNROLL
        for (int j = 0; j < Steps; j++, x.move(1))
            if (j < system.length - first)
                *x = unknowns[j];
    }

private:
    struct InRegisters {
        struct Rows {
            T *unknowns;
            int first;

            SHOAL_DEVICE T &operator[](int row) const { return unknowns[row - first]; }
        } x;
        int length;
    };

    template <class Line> static SHOAL_DEVICE bool has_packets(const Line &line) {
        return (line.step == 1) & (reinterpret_cast<uintptr_t>(line.data) % sizeof(Packet<T>) == 0);
    }

    // A step takes in the row after its own.
    SHOAL_DEVICE void load_later_rows(const T *start, T BandRow<T>::*entry) {
        T values[Steps];
        // The right-hand side changes during the kernel.
        if (entry == &BandRow<T>::right) {
            load_packets(values, in_global_memory(start));
        } else {
            SHOAL_UNROLL
            for (int j = 0; j < Steps; j += Packet<T>::size) {
                const Packet<T> packet =
                    load_16_bytes_from_stream(reinterpret_cast<const Packet<T> *>(start + j));
                SHOAL_UNROLL
                for (int i = 0; i < Packet<T>::size; i++)
                    values[j + i] = packet.entries[i];
            }
        }
        SHOAL_UNROLL
        for (int j = 0; j < Steps; j++)
            this->given[j].*entry = j + 1 < Steps ? values[(j + 1) % Steps] : start[Steps];
    }
};

template <class T, int Steps, class Part = Segment<T, Steps>> struct GtsvStreamed {
    // A thread reuses its part of the scratch for one system after another. The parts are interleaved.
    struct Problem {
        gtsv_problem systems;
        T *scratch;
        int64_t workers;
    };

    // Single warps spread over the multiprocessors even in a small batch.
    static constexpr int threads = warp_size, resident_ctas = 0, units_per_cta = threads;
    static constexpr size_t shared_bytes = 0;

    static size_t scratch_bytes(int n) { return 3 * sizeof(T) * divide_rounding_up(size_t(n), Steps); }

    static SHOAL_DEVICE void run(const Problem &problem, int64_t cta) {
        const int64_t worker = cta * threads + thread_index();
        SHOAL_NO_UNROLL
        for (int64_t index = worker; worker < problem.workers && index < count_of(problem.systems.batch);
             index += problem.workers) {
            const System<T> system(problem.systems, index);
            const int info = solve_by_segments<Steps, T, Part>(
                system, method_may_pivot(problem.systems.method),
                {problem.scratch ? problem.scratch + worker : nullptr, 0, problem.workers});
            SHOAL_NO_UNROLL
            for (int i = 0; info != 0 && i < system.length; i++)
                system.x[i] = no_solution<T>();
            if (problem.systems.info)
                problem.systems.info[system.block] = info;
        }
    }
};

} // namespace shoal
