// CMake gives a file one language in each folder, and cholesky_kernels.cu is CUDA here.
#include "cholesky_kernels.cu" // NOLINT(bugprone-suspicious-include)
