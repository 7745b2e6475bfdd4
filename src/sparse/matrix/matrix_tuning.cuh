// Which kernel serves which sparse matrix. Measured on an NVIDIA H100 80GB HBM3.
#pragma once

#include "sparse/tuning.cuh"

namespace shoal::tuning {

// For regular patterns, by the mean length of a row.
using Csr = SizeClasses<Row<UpTo{8}, Lanes{2}, Terms{4}>, Row<UpTo{16}, Lanes{4}, Terms{4}>,
                        Row<UpTo{48}, Lanes{8}, Terms{4}>, Row<UpTo{128}, Lanes{16}, Terms{6}>,
                        Row<Lanes{32}, Terms{4}>>;

// One large CTA keeps the most of x in its cache.
template <class T>
using CsrChunks = Row<Warps{sizeof(T) == 16 ? 8 : 24}, ResidentWarps{sizeof(T) == 16 ? 16 : 24}>;
constexpr int waves_of_chunks = 2;

// By the number of vectors.
template <class T>
using CsrFewVectors = Row<UpTo{8}, Vectors{sizeof(T) == 16 ? 2 : 16 / sizeof(T)},
                          Terms{sizeof(T) == 16 ? 4 : 8}, Rows{128 / sizeof(T)}, ResidentWarps{28}>;
template <class T>
using CsrVectors =
    std::conditional_t<std::is_same_v<T, double>,
                       SizeClasses<CsrFewVectors<T>, Row<Vectors{4}, Terms{4}, Rows{32}, ResidentWarps{24}>>,
                       SizeClasses<CsrFewVectors<T>>>;

// For structured patterns, by the number of vectors.
template <class T>
using CsrStructured =
    SizeClasses<Row<UpTo{4}, Lanes{2}, Vectors{4}, Terms{sizeof(T) == 16 ? 2 : 4}, ResidentWarps{32}>,
                Row<Vectors{sizeof(T) == 16 ? 8 : 16}, Terms{2}, ResidentWarps{16}>>;

// Their lanes read the matrix a row apart, which longer rows repay only with more vectors.
constexpr int longest_mean_structured_row(int vectors) {
    return vectors > 8 ? 96 : 32;
}

// By the block size. Short rows of blocks wait as long for their starts as for their values.
template <class T>
using BsrColumns = SizeClasses<Row<UpTo{5}, Terms{sizeof(T) == 16 ? 5 : 9}, ResidentWarps{48}, Ahead{8192}>,
                               Row<Terms{is_complex<T> ? 3 : 6}, ResidentWarps{48}>>;

// Row-major blocks above this size are read by rows.
constexpr int largest_row_major_by_columns = 8;
using BsrRows = SizeClasses<Row<UpTo{16}, Lanes{16}, Terms{4}>, Row<Lanes{32}, Terms{4}>>;

// By the block size, for up to 16 vectors and for more. Double precision alone has kernels for each.
// Without a stage for the sums, L1 has more room for X, which the warps of a large CTA share.
template <class T>
using AnyBsrVectors =
    Row<Rows{16}, Vectors{16}, Terms{is_complex<T> ? 2 : 3}, ResidentWarps{is_complex<T> ? 16 : 32}>;
template <class T>
using BsrVectors = std::conditional_t<
    std::is_same_v<T, double>,
    SizeClasses<Row<UpTo{8}, Rows{8}, Vectors{16}, Terms{4}, Warps{8}, ResidentWarps{32}>,
                Row<UpTo{16}, Rows{16}, Vectors{16}, Terms{3}, ResidentWarps{32}>,
                Row<Rows{32}, Vectors{16}, Terms{3}, Staged{false}, Warps{10}, ResidentWarps{20}>>,
    SizeClasses<AnyBsrVectors<T>>>;
template <class T>
using BsrManyVectors = std::conditional_t<
    std::is_same_v<T, double>,
    SizeClasses<Row<UpTo{8}, Rows{8}, Vectors{32}, Terms{4}, Warps{8}, ResidentWarps{24}>,
                Row<UpTo{16}, Rows{16}, Vectors{32}, Terms{3}, Staged{false}, Warps{10}, ResidentWarps{20}>,
                Row<Rows{32}, Vectors{32}, Terms{3}, Staged{false}, Warps{12}, ResidentWarps{12}>>,
    BsrVectors<T>>;

// By the number of vectors.
template <class T>
using Sliced =
    SizeClasses<Row<UpTo{1}, Terms{sizeof(T) == 16 ? 3 : 5}, ResidentWarps{sizeof(T) == 16 ? 40 : 48}>,
                Row<Vectors{sizeof(T) == 16 ? 4 : 8}, Terms{2}, ResidentWarps{24}>>;

template <class T> using TilesOneVector = Row<Terms{is_complex<T> ? 2 : 4}>;

// By the number of vectors. Short tiles are too little to hide the latency of memory by loads alone.
template <class T, int Bytes>
using TilesVectors =
    std::conditional_t<Bytes == 2 && !is_complex<T>,
                       SizeClasses<Row<UpTo{16}, Vectors{16}, Terms{4}, Ahead{8}, ResidentWarps{32}>,
                                   Row<Vectors{32}, Terms{4}, Ahead{8}, ResidentWarps{24}>>,
                       SizeClasses<Row<Vectors{16}, Terms{is_complex<T> ? 2 : 4}>>>;

constexpr int fewest_rows_for_a_dot = 8;
constexpr int row_pass_lanes = 8;

} // namespace shoal::tuning
