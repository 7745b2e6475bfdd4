// How gtsv shares out its work, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "core/queue.h"
#include "tridiag/team.cuh"

#include <algorithm>
#include <cstdlib>

namespace shoal {

inline int knob(const char *name, int usual) {
    const char *value = getenv(name);
    return value ? atoi(value) : usual;
}

template <class T> struct GtsvTuning {
    // Rows in a thread's registers. Short systems take fewer, so that a team still reads whole sectors.
    static constexpr int chunk = sizeof(T) == 16 ? 4 : 8, short_chunk = 4;
    static int longest_short() { return knob("SHORT", 32); }

    // The right-hand sides that a team takes at once where the matrix is shared.
    static constexpr int shared_sides = 2;

    static constexpr int most_threads = 512;
    static int usual_threads() { return knob("USUAL", 128); }

    // Interleaved systems side by side in a CTA, which make a contiguous run. With fewer than the least it is
    // faster to read the systems twice, in pieces.
    static int wanted_run() { return knob("RUN", 128) / int{sizeof(T)}; }
    static int least_run() { return knob("LEAST", 32) / int{sizeof(T)}; }
    static int interleaved_threads() { return knob("ACROSS", 256); }

    static int piece_rows(shoal_gtsv_method method, bool is_interleaved) {
        return method == SHOAL_GTSV_THOMAS ? 32 : is_interleaved ? knob("PIECE", 64) : knob("PIECE", 256);
    }

    // A team runs Thomas's algorithm one member at a time.
    static constexpr int longest_relay = 64;

    // The most unknowns that a hybrid leaves to PCR or RD.
    static int core_size(shoal_gtsv_method method) {
        return method == SHOAL_GTSV_CR_PCR || method == SHOAL_GTSV_CR_RD ? knob("CORE", 16) : 1;
    }

    // A CTA has few long systems for its threads to pivot. A second launch streams them several times faster,
    // and costs some microseconds even where none needs it.
    static bool defers_pivoting(const gtsv_problem &problem, const gpu_properties &gpu) {
        return problem.n.bound > knob("DEFER", 320) &&
               problem.batch.count / gpu.multiprocessors * problem.n.bound > 65536 && !problem.batch.list;
    }

    static constexpr int streamed_steps = sizeof(T) == 16 ? 4 : 8;

    // Sequential elimination needs many systems in flight, and shared memory holds few long ones.
    static bool streams_faster(int n, bool is_interleaved, int64_t systems_per_multiprocessor) {
        return n > knob("STREAM", is_interleaved ? 0 : 64) &&
               n * systems_per_multiprocessor > knob("RESIDENT", 4096);
    }
};

// Up to here THOMAS and PIVOT keep LAPACK's order, and so its info. One thread then takes some milliseconds.
// It is the limit of a size bin, so that a system's neighbours in a _vbatched call cannot change that.
constexpr int longest_sequential_system = MAX_VARYING_SIZE;

} // namespace shoal
