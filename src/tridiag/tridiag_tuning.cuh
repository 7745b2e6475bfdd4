// Size classes of gtsv, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "core/size_classes.cuh"

namespace shoal {

// A system of `Size` takes Size / Chunk threads. Both are powers of two. Interleaved
// systems want more of them in a CTA, since that sets the length of a contiguous run.
template <int Size, int Chunk, int Threads = 128, int InterleavedThreads = Threads> struct GtsvTuning {
    static constexpr int size = Size, chunk = Chunk, threads = Threads,
                         interleaved_threads = InterleavedThreads;
    static constexpr int pcr_size = 16; // the unknowns that CR-PCR leaves to PCR
};

template <class T>
using GtsvClasses =
    SizeClasses<GtsvTuning<8, 4>, GtsvTuning<16, 4>, GtsvTuning<32, 4>, GtsvTuning<64, 8>,
                GtsvTuning<128, 8, 128, 256>, GtsvTuning<256, 8, 128, 256>, GtsvTuning<512, 16, 64, 256>,
                GtsvTuning<1024, 8, 128, 512>, GtsvTuning<2048, 8, 256>, GtsvTuning<4096, 16, 256>>;

// Sequential elimination needs many systems in flight, and shared memory holds few long ones. Beyond this, it
// is faster to stream them through scratch memory.
constexpr bool streams_faster(int n, bool is_interleaved, int64_t systems_per_multiprocessor) {
    return n > (is_interleaved ? 48 : 128) && systems_per_multiprocessor >= 24;
}

// The most scratch that the general kernel takes, unless a single system needs more.
constexpr size_t gtsv_scratch_bytes = size_t{512} << 20;

} // namespace shoal
