// Size classes of gtsv, measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "core/size_classes.cuh"

namespace shoal {

// A system of `Size` takes Size / Chunk threads. Both are powers of two.
template <int Size, int Chunk, int Threads = 128> struct GtsvTuning {
    static constexpr int size = Size, chunk = Chunk, threads = Threads;
    static constexpr int pcr_size = 16; // the unknowns that CR-PCR leaves to PCR
};

template <class T>
using GtsvClasses = SizeClasses<GtsvTuning<8, 4>, GtsvTuning<16, 4>, GtsvTuning<32, 4>, GtsvTuning<64, 8>,
                                GtsvTuning<128, 8>, GtsvTuning<256, 8>, GtsvTuning<512, 16>,
                                GtsvTuning<1024, 8>, GtsvTuning<2048, 8, 256>, GtsvTuning<4096, 16, 256>>;

// The most scratch that the general kernel takes, unless a single system needs more.
constexpr size_t gtsv_scratch_bytes = size_t{256} << 20;

} // namespace shoal
