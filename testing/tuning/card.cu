// What the cost model needs to know of a card: its properties, and a few rates that they do not give.
extern "C" {
#include "trials.h"
}

#include <shoal/device/detail/hardware.cuh>

#include <cmath>
#include <cstdio>

namespace {

constexpr int threads = 256, ctas_per_multiprocessor = 8, chains = 8, turns = 2048;

// The results are stored only on a condition that never holds, which the compiler cannot know.
template <class T> __global__ void multiply_and_add(T factor, T *never) {
    T sums[chains];
    for (int i = 0; i < chains; i++)
        sums[i] = T(threadIdx.x + i);
    for (int turn = 0; turn < turns; turn++)
        for (T &sum : sums)
            sum = sum * factor + factor;
    for (const T sum : sums)
        if (sum < 0)
            *never = sum;
}

__global__ void use_tensor_cores([[maybe_unused]] double factor, [[maybe_unused]] double *never) {
#if __CUDA_ARCH__ >= 800
    double sums[chains][4] = {};
    for (int turn = 0; turn < turns / 8; turn++)
        for (auto &tile : sums)
            shoal::mma_16x8x4(tile[0], tile[1], tile[2], tile[3], factor, factor, factor);
    for (const auto &tile : sums)
        if (tile[0] + tile[1] + tile[2] + tile[3] < 0)
            *never = tile[0];
#endif
}

// The loads pass L1 by.
__global__ void read_again(const double2 *data, int count, int passes, double *never) {
    double sum = 0;
    for (int pass = 0; pass < passes; pass++)
#pragma unroll 4
        for (int i = blockIdx.x * threads + threadIdx.x; i < count; i += gridDim.x * threads)
            sum += __ldcg(&data[i]).x;
    if (sum < 0)
        *never = sum;
}

template <class Launch> double microseconds_of(const machine *bench, Launch launch) {
    const bench_step step = [](void *context) {
        (*static_cast<Launch *>(context))();
        return cudaGetLastError() == cudaSuccess;
    };
    return median_time(bench, nullptr, step, &launch);
}

} // namespace

bool describe_card(const machine *bench) {
    int device = 0, kilohertz = 0;
    cudaDeviceProp card = {};
    if (cudaGetDevice(&device) || cudaGetDeviceProperties(&card, device) ||
        cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, device))
        return false;
    const int ctas = card.multiProcessorCount * ctas_per_multiprocessor;
    const double products = double(ctas) * threads * chains * turns;
    auto *zeros = static_cast<double *>(bench->cache_filler);
    const int cached = card.l2CacheSize / 4 / sizeof(double2), passes = 64;

    const double single = 2 * products / microseconds_of(bench, [&] {
                              multiply_and_add<<<ctas, threads>>>(0.5F, reinterpret_cast<float *>(zeros));
                          });
    const double plain =
        2 * products / microseconds_of(bench, [&] { multiply_and_add<<<ctas, threads>>>(0.5, zeros); });
    // A warp's instruction has 16 products for each lane, and there is one for each 8 turns.
    const double tensor = card.major < 8 ? 0 : 4 * products / microseconds_of(bench, [&] {
                                                   use_tensor_cores<<<ctas, threads>>>(0.5, zeros);
                                               });
    const double cache =
        double(cached) * sizeof(double2) * passes / microseconds_of(bench, [&] {
            read_again<<<ctas, threads>>>(reinterpret_cast<const double2 *>(zeros), cached, passes, zeros);
        });
    std::printf("{\n  \"name\": \"%s\",\n  \"architecture\": %d,\n  \"multiprocessors\": %d,\n"
                "  \"cycles_per_us\": %.0f,\n  \"registers\": %d,\n  \"resident_threads\": %d,\n"
                "  \"resident_ctas\": %d,\n  \"shared_bytes\": %zu,\n  \"shared_bytes_per_cta\": %zu,\n"
                "  \"memory_bytes_per_us\": %.0f,\n  \"l2_bytes_per_us\": %.0f,\n"
                "  \"fp32_flops_per_us\": %.0f,\n  \"fp64_flops_per_us\": %.0f,\n"
                "  \"tensor_flops_per_us\": %.0f\n}\n",
                card.name, 10 * card.major + card.minor, card.multiProcessorCount, kilohertz / 1e3,
                card.regsPerMultiprocessor, card.maxThreadsPerMultiProcessor, card.maxBlocksPerMultiProcessor,
                card.sharedMemPerMultiprocessor, card.sharedMemPerBlockOptin, bench->copy_bytes_per_us, cache,
                single, plain, tensor);
    return std::isfinite(single + plain + tensor + cache);
}
