#include "vectors.h"

#include <nvector/nvector_cuda.h>

void *new_stream(void) {
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    return stream;
}

N_Vector new_cuda_vector(int64_t length, void *stream) {
    SUNCudaThreadDirectExecPolicy elementwise(256, static_cast<cudaStream_t>(stream));
    SUNCudaBlockReduceExecPolicy reducing(256, 0, static_cast<cudaStream_t>(stream));
    N_Vector vector = N_VNew_Cuda(sunindextype(length), sun_context);
    N_VSetKernelExecPolicy_Cuda(vector, &elementwise, &reducing);
    return vector;
}
