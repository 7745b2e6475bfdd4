// Which kernel serves which block-Jacobi preconditioner, by its largest block. Measured on an NVIDIA H100
// 80GB HBM3.
#pragma once

#include "sparse/jacobi/jacobi.h"
#include "sparse/tuning.cuh"

namespace shoal::tuning {

template <auto... Fields> using ApplyRow = Row<Warps{8}, Fields...>;

// With tags, most rows may be shorter or narrower than the largest block.
constexpr int largest_class_with_tags = 5;
template <class T>
using Apply = SizeClasses<ApplyRow<UpTo{4}, Terms{4}>, ApplyRow<UpTo{5}, Terms{8}>,
                          ApplyRow<Terms{sizeof(T) == 16 ? 8 : 12}, ResidentWarps{32}>>;
using ApplyToSeveral = ApplyRow<Terms{4}, Vectors{4}>;

template <class T>
using Transposed = SizeClasses<ApplyRow<UpTo{12}, Terms{sizeof(T) == 16 ? 4 : 8}, ResidentWarps{40}>,
                               ApplyRow<Lanes{4}, Terms{sizeof(T) == 16 ? 2 : 4}, ResidentWarps{16}>>;
using TransposedToSeveral = ApplyRow<Lanes{4}, Terms{1}, Vectors{2}>;

template <class T>
using SetUpInOneStep = std::conditional_t<
    !std::is_same_v<T, double>,
    SizeClasses<Row<UpTo{4}, ResidentWarps{40}>, Row<UpTo{LARGEST_IN_ONE_STEP}, ResidentWarps{32}>>,
    SizeClasses<Row<UpTo{3}, ResidentWarps{40}>, Row<UpTo{4}, ResidentWarps{40}>,
                Row<UpTo{6}, ResidentWarps{32}>, Row<UpTo{LARGEST_IN_ONE_STEP}, ResidentWarps{32}>>>;
using SetUpInRounds = SizeClasses<Row<UpTo{16}, Lanes{16}>, Row<Lanes{32}>>;

} // namespace shoal::tuning
