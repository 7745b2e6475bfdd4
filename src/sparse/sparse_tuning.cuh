// Which kernel serves which sparse matrix. Measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "core/size_classes.cuh"

#include <climits>

namespace shoal {

template <int Size, int Lanes, int Terms, int Warps = 4, int ResidentWarps = 0> struct SparseTuning {
    static constexpr int size = Size, lanes = Lanes, terms = Terms, warps = Warps,
                         resident_warps = ResidentWarps;
};

// By the mean length of a row.
using CsrClasses = SizeClasses<SparseTuning<8, 2, 4>, SparseTuning<16, 4, 4>, SparseTuning<48, 8, 4>,
                               SparseTuning<128, 16, 6>>;
using CsrGeneral = SparseTuning<INT_MAX, 32, 4>;

// By the block size. Row-major blocks above the first limit are read by rows.
constexpr int largest_row_major_by_columns = 8;
using BsrClasses = SizeClasses<SparseTuning<4, 32, 5>>;
using BsrGeneral = SparseTuning<INT_MAX, 32, 8>;
using BsrRowClasses = SizeClasses<SparseTuning<16, 16, 4>>;
using BsrRowGeneral = SparseTuning<INT_MAX, 32, 4>;

template <int Size, int Terms, int Vectors = 1, int Warps = 8, int ResidentWarps = 0> struct ApplyTuning {
    static constexpr int size = Size, terms = Terms, vectors = Vectors, warps = Warps,
                         resident_warps = ResidentWarps;
};

// By the largest block.
using ApplyClasses = SizeClasses<ApplyTuning<4, 4>>;
using ApplyGeneral = ApplyTuning<INT_MAX, 8>;
using ApplyToSeveral = ApplyTuning<INT_MAX, 4, 4>;
using TransposedClasses = SizeClasses<ApplyTuning<4, 1>>;
using TransposedGeneral = ApplyTuning<INT_MAX, 2>;
using TransposedToSeveral = ApplyTuning<INT_MAX, 1, 2>;

// A whole number of waves, whether 4, 6 or 8 CTAs fit on a multiprocessor.
constexpr int sweep_ctas_per_multiprocessor = 24;

} // namespace shoal
