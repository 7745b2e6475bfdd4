// How gtsv shares out its work, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "core/queue.h"
#include "tridiag/system.cuh"

#include <algorithm>

namespace shoal {

namespace tuning {

enum class Chunk;       // the rows that stay in a thread's registers
enum class Threads;     // the most in a CTA, which those registers limit
enum class SharedSides; // right-hand sides that a team takes at once where the matrix is shared; two if it is
                        // periodic. A class with none leaves such a matrix to the middle one.

template <Chunk C, Threads T, SharedSides S = SharedSides{0}> struct TeamRow {
    static constexpr int chunk = static_cast<int>(C), threads = static_cast<int>(T),
                         shared_sides = static_cast<int>(S);
};

// A short chunk lets a small team read whole sectors. A long one saves levels of reduction across a large
// team.
template <class T> struct TeamClasses;

template <> struct TeamClasses<float> {
    using Short = TeamRow<Chunk{4}, Threads{512}>;
    using Middle = TeamRow<Chunk{16}, Threads{512}, SharedSides{3}>;
    using Long = TeamRow<Chunk{16}, Threads{512}>;
};

template <> struct TeamClasses<double> {
    using Short = TeamRow<Chunk{4}, Threads{512}>;
    using Middle = TeamRow<Chunk{8}, Threads{512}, SharedSides{3}>;
    using Long = TeamRow<Chunk{16}, Threads{256}, SharedSides{2}>;
};

template <> struct TeamClasses<Complex<float>> {
    using Short = TeamRow<Chunk{4}, Threads{512}>;
    using Middle = TeamRow<Chunk{8}, Threads{512}, SharedSides{2}>;
    using Long = Middle;
};

template <> struct TeamClasses<Complex<double>> {
    using Short = TeamRow<Chunk{4}, Threads{512}, SharedSides{2}>;
    using Middle = Short;
    using Long = Short;
};

} // namespace tuning

template <class T> struct GtsvTuning : tuning::TeamClasses<T> {
    static constexpr int longest_short = 32;
    static constexpr int longest_middle(bool is_interleaved, bool shares_matrix) {
        return !is_interleaved ? 1024 : shares_matrix ? 512 : 384;
    }

    // Small CTAs are out of step with each other, so that some load while others solve.
    static constexpr int usual_threads = 128;

    // Interleaved systems side by side in a CTA make a contiguous run, which is worth a larger CTA. With
    // fewer than the least it is faster to read the systems twice, in pieces.
    static constexpr int wanted_run = sizeof(T) == 4 ? 16 : 8, least_run = sizeof(T) == 4 ? 8 : 4;
    static constexpr int interleaved_threads = 256;

    static constexpr int piece_rows(shoal_gtsv_method method, bool is_interleaved) {
        return method == SHOAL_GTSV_THOMAS ? 32 : is_interleaved && sizeof(T) > 4 ? 64 : 128;
    }

    // A team runs Thomas's algorithm one member at a time.
    static constexpr int longest_relay = 64;

    // The most unknowns that CR leaves to PCR or RD. From 4 to 64 the time hardly changes, and more of them
    // lose more digits.
    static constexpr int core_size(shoal_gtsv_method method) {
        return method == SHOAL_GTSV_CR_PCR || method == SHOAL_GTSV_CR_RD ? 16 : 1;
    }

    // A CTA keeps a long shared matrix for many groups of systems.
    static constexpr bool keeps_shared_matrix(int n, bool is_interleaved) {
        return n > 512 && !is_interleaved;
    }

    // A batch so small that its launches count for more than its traffic.
    static bool is_small(const gtsv_problem &problem, const gpu_properties &gpu,
                         int rows_per_multiprocessor) {
        return !problem.batch.list && problem.batch.count <= int64_t{gpu.multiprocessors} *
                                                                 rows_per_multiprocessor / problem.n.bound;
    }

    // Below that, more teams finish sooner than fewer with several systems each.
    static bool shares_matrix_in_teams(const gtsv_problem &problem, const gpu_properties &gpu) {
        return lines_interleave(problem.x) || !is_small(problem, gpu, 2048);
    }

    static bool pivots_rings_at_once(const gtsv_problem &problem, const gpu_properties &gpu) {
        return is_small(problem, gpu, 8192);
    }

    // Where AUTO does as well by pivoting every interleaved system in one thread as by teams.
    static bool always_streams(const gtsv_problem &problem, const gpu_properties &gpu) {
        const int n = problem.n.bound;
        return (sizeof(T) == 4 ? n > 4 && n <= 16 : sizeof(T) == 16 && n > 256 && n <= 1024) &&
               !problem.batch.list && problem.batch.count / gpu.multiprocessors >= 100;
    }

    // A CTA has few long systems for its threads to pivot. A second launch streams them several times faster,
    // but costs some microseconds even where none needs it.
    static bool defers_pivoting(const gtsv_problem &problem, const gpu_properties &gpu) {
        const int n = problem.n.bound;
        return n > (lines_interleave(problem.x) ? 320 : 64) && !problem.batch.list &&
               problem.batch.count / gpu.multiprocessors * n > 65536;
    }

    static constexpr int streamed_steps = sizeof(T) == 16 ? 4 : 8;

    // A few systems that are this short are done soonest by a thread each, in one segment.
    static constexpr int tiny_steps = 4;

    // Sequential elimination needs many systems in flight, and shared memory holds few long ones.
    static constexpr bool streams_faster(int n, bool is_interleaved, int64_t systems_per_multiprocessor) {
        return (is_interleaved || n > 64) && n * systems_per_multiprocessor > 4096;
    }
};

} // namespace shoal
