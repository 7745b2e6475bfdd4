// Kernels that ask for all of a large card's multiprocessor. They must compile quietly for every card.
#include "cuda/kernel_entry.cuh"

template <int Threads, int Ctas> struct Greedy {
    using Arguments = unsigned *;
    static constexpr int threads = Threads, resident_ctas = Ctas;

    static __device__ void run(Arguments result, unsigned cta, unsigned ctas) { result[cta] = ctas; }
};

template __global__ void
shoal::kernel_entry<Greedy<32, 32>>(const __grid_constant__ Greedy<32, 32>::Arguments);
template __global__ void
shoal::kernel_entry<Greedy<256, 8>>(const __grid_constant__ Greedy<256, 8>::Arguments);
