// CMake gives a file one language in each folder, and eigen_kernels.cu is CUDA here.
#include "eigen_kernels.cu" // NOLINT(bugprone-suspicious-include)
