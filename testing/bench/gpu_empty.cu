#include "gpu_empty.h"

namespace {

__global__ void do_nothing() {}

} // namespace

bool gpu_launch_empty_kernel(void *) {
    do_nothing<<<1, 1>>>();
    return cudaGetLastError() == cudaSuccess;
}
