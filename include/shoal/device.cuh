// Shoal's algorithms on one block, to call inside your own CUDA kernels. Only namespace shoal::device is the
// interface. It needs C++17, under nvcc or NVRTC, and no library.
#pragma once

#include <shoal/device/cholesky.cuh>
#include <shoal/device/determinant.cuh>
#include <shoal/device/eigen.cuh>
#include <shoal/device/gemm.cuh>
#include <shoal/device/lu.cuh>
#include <shoal/device/pivoted_qr.cuh>
#include <shoal/device/qr.cuh>
#include <shoal/device/tridiag.cuh>
#include <shoal/device/trsm.cuh>
