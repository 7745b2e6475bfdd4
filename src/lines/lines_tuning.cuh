// How the line solvers share out their work, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "cuda/launch.cuh"

namespace shoal::tuning {

// gpsv. Small CTAs are out of step with each other, so that some load while others solve.
template <class T> constexpr int usual_penta_threads(bool is_across) {
    return is_across && sizeof(T) < 16 ? 128 : 64;
}

template <class T> constexpr int most_penta_threads = sizeof(T) == 16 ? 192 : is_complex<T> ? 384 : 512;

// Interleaved lines side by side in a CTA make a contiguous run. With less than the least, it is faster to
// read the lines twice, in pieces.
template <class T> constexpr int least_penta_run = 32 / sizeof(T);
template <class T> constexpr int wanted_penta_run = 64 / sizeof(T);

// Where lines are prefetched, that is this share of a wave of CTAs ahead, in percent.
constexpr int penta_lookahead = 33;

constexpr bool prefetches_penta_lines(bool is_across, int members, int pieces) {
    return !is_across || pieces > 1 || members <= 8;
}

// A thread for each interleaved line needs many of them to keep memory busy.
template <class T> constexpr bool streams_penta_lines(int n, int64_t lines_per_multiprocessor) {
    return n > (is_complex<T> ? 64 : 160) && lines_per_multiprocessor >= 60;
}

// gttrs keeps whole lines on chip, in so many CTAs on a multiprocessor that some load while others solve.
// With fewer lines in each, it is faster to leave them in memory.
constexpr int resident_line_tiles = 3, fewest_lines_in_tile = 4;

// How far ahead a line that streams from memory is prefetched.
constexpr int rows_ahead = 32;

} // namespace shoal::tuning
