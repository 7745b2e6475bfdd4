#include "gpu_extract.h"

#include <cstring>

namespace {

constexpr int threads_per_block = 256, lanes_per_row = 8, loads_in_flight = 4;

unsigned grid_for(size_t threads) {
    return static_cast<unsigned>((threads + threads_per_block - 1) / threads_per_block);
}

__device__ int thread_number() {
    return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

/* A few lanes read a row's columns side by side, several loads at a time to hide their latency, and fetch
 * only the values that lie in the block. The blocks were zeroed before. */
template <typename T>
__global__ void extract_from_csr(extraction job, const T *__restrict__ values, T one,
                                 T *__restrict__ blocks) {
    const int row = thread_number() / lanes_per_row, lane = thread_number() % lanes_per_row;
    if (row >= job.count * job.size)
        return;
    const int first = row / job.size * job.size;
    T *block_row = blocks + static_cast<size_t>(first) * job.size + (row - first);
    if (row >= job.n) {
        if (lane == 0)
            block_row[(row - first) * job.size] = one;
        return;
    }
    const int end = job.row_start[row + 1];
    for (int entry = job.row_start[row] + lane; entry < end; entry += loads_in_flight * lanes_per_row) {
        int place[loads_in_flight];
#pragma unroll
        for (int i = 0; i < loads_in_flight; i++)
            place[i] = entry + i * lanes_per_row < end ? job.column[entry + i * lanes_per_row] - first : -1;
#pragma unroll
        for (int i = 0; i < loads_in_flight; i++)
            if (place[i] >= 0 && place[i] < job.size)
                block_row[place[i] * job.size] = values[entry + i * lanes_per_row];
    }
}

/* A few lanes search a block row for its diagonal block, and copy it together. Lanes past the last row stay
 * for the shuffles. */
template <typename T>
__global__ void extract_from_bsr(extraction job, const T *__restrict__ values, T *__restrict__ blocks) {
    const int row = thread_number() / lanes_per_row, lane = thread_number() % lanes_per_row;
    const bool has_row = row < job.count;
    const int start = has_row ? job.row_start[row] : 0, end = has_row ? job.row_start[row + 1] : 0;
    int found = -1;
#pragma unroll loads_in_flight
    for (int entry = start + lane; entry < end; entry += lanes_per_row)
        found = job.column[entry] == row ? entry : found;
    for (int distance = 1; distance < lanes_per_row; distance *= 2)
        found = max(found, __shfl_xor_sync(0xffffffffU, found, distance));
    const int area = job.size * job.size;
    for (int i = lane; has_row && i < area; i += lanes_per_row)
        blocks[static_cast<size_t>(row) * area + i] =
            found < 0 ? T{} : values[static_cast<size_t>(found) * area + i];
}

__global__ void point_at_blocks(char **pointers, char *blocks, size_t block_bytes, int count) {
    if (const int block = thread_number(); block < count)
        pointers[block] = blocks + block * block_bytes;
}

/* Values are only moved, so T is any type of their size. */
template <typename T> bool extract(const extraction &job) {
    const T *values = static_cast<const T *>(job.values);
    T *blocks = static_cast<T *>(job.blocks), one;
    std::memcpy(&one, job.one, sizeof one);
    const size_t count = job.count, rows = count * job.size;
    if (job.is_bsr)
        extract_from_bsr<<<grid_for(count * lanes_per_row), threads_per_block>>>(job, values, blocks);
    else if (cudaMemsetAsync(blocks, 0, rows * job.size * sizeof(T)) == cudaSuccess)
        extract_from_csr<<<grid_for(rows * lanes_per_row), threads_per_block>>>(job, values, one, blocks);
    return cudaGetLastError() == cudaSuccess;
}

} // namespace

bool gpu_extract_blocks(const extraction *job) {
    if (job->element_size == sizeof(int))
        return extract<int>(*job);
    return job->element_size == sizeof(int2) ? extract<int2>(*job) : extract<int4>(*job);
}

bool gpu_point_at_blocks(void *pointers, void *blocks, size_t block_bytes, int count) {
    point_at_blocks<<<grid_for(count), threads_per_block>>>(static_cast<char **>(pointers),
                                                            static_cast<char *>(blocks), block_bytes, count);
    return cudaGetLastError() == cudaSuccess;
}
