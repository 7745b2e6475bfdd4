// CMake gives a file one language in each folder, and rank_kernels.cu is CUDA here.
#include "rank_kernels.cu" // NOLINT(bugprone-suspicious-include)
