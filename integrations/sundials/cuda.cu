// CUDA vectors. As in SUNDIALS's own CUDA code, their device is the calling thread's current one.
#include "back_end.h"

#ifdef SUNDIALS_NVECTOR_CUDA
#include <nvector/nvector_cuda.h>
#endif

#include <algorithm>

namespace {

// With several entries a thread, enough loads are in flight to fill the memory's bandwidth.
constexpr int cta_threads = 256, entries_per_thread = 4, cta_entries = cta_threads * entries_per_thread;

__device__ int64_t thread_number() {
    return int64_t(blockIdx.x) * cta_threads + threadIdx.x;
}

// a = c a + b, or c a + I where b is null.
__global__ void __launch_bounds__(cta_threads)
    scale_add_kernel(sunrealtype *a, sunrealtype c, const sunrealtype *b, int64_t entries, int n) {
    const int64_t first = int64_t(blockIdx.x) * cta_entries + threadIdx.x;
    const unsigned square = unsigned(n) * n, first_in_block = unsigned(first % square);
    sunrealtype result[entries_per_thread];
    for (int k = 0; k < entries_per_thread; k++) {
        const int64_t entry = first + k * cta_threads;
        const bool is_diagonal = (first_in_block + k * cta_threads) % square % (n + 1) == 0;
        if (entry < entries)
            result[k] = c * a[entry] + (b ? b[entry] : sunrealtype(is_diagonal));
    }
    for (int k = 0; k < entries_per_thread; k++)
        if (first + k * cta_threads < entries)
            a[first + k * cta_threads] = result[k];
}

__global__ void move_unknowns_kernel(quotient_column work, int64_t cells, int n) {
    if (thread_number() < cells)
        move_unknown(&work, thread_number() * n);
}

__global__ void store_quotients_kernel(quotient_column work, sunrealtype *jacobian, int64_t rows, int n) {
    const int64_t row = thread_number(), in_block = row % n, unknown = row - in_block + work.column;
    if (row < rows)
        jacobian[unknown * n + in_block] =
            1 / increment_of(&work, unknown) * (work.moved_fy[row] - work.fy[row]);
}

int code_of(cudaError_t error) {
    return error ? shoal_sundials_fail(FAILED, "CUDA: %s", cudaGetErrorString(error)) : 0;
}

cudaStream_t stream_of(const placed_blocks *blocks) {
    return static_cast<cudaStream_t>(blocks->place.stream);
}

template <class... Parameters, class... Arguments>
int launch(void (*kernel)(Parameters...), const placed_blocks *blocks, int64_t items, int cta_items,
           Arguments... arguments) {
    cudaLaunchConfig_t shape = {};
    shape.gridDim = unsigned(std::max<int64_t>((items + cta_items - 1) / cta_items, 1));
    shape.blockDim = cta_threads;
    shape.stream = stream_of(blocks);
    return code_of(cudaLaunchKernelEx(&shape, kernel, arguments...));
}

int zero(const placed_blocks *a) {
    return code_of(cudaMemsetAsync(a->entries, 0, entry_count(a) * sizeof(sunrealtype), stream_of(a)));
}

int copy(const placed_blocks *to, const sunrealtype *from) {
    return code_of(cudaMemcpyAsync(to->entries, from, entry_count(to) * sizeof(sunrealtype),
                                   cudaMemcpyDeviceToDevice, stream_of(to)));
}

int scale_add(const placed_blocks *a, sunrealtype c, const sunrealtype *b) {
    return launch(scale_add_kernel, a, entry_count(a), cta_entries, a->entries, c, b, entry_count(a),
                  a->size);
}

int scale_add_identity(const placed_blocks *a, sunrealtype c) {
    return scale_add(a, c, nullptr);
}

int move_unknowns(const placed_blocks *jacobian, const quotient_column *work) {
    return launch(move_unknowns_kernel, jacobian, jacobian->count, cta_threads, *work, jacobian->count,
                  jacobian->size);
}

int store_quotients(const placed_blocks *jacobian, const quotient_column *work) {
    const int64_t rows = jacobian->count * jacobian->size;
    return launch(store_quotients_kernel, jacobian, rows, cta_threads, *work, jacobian->entries, rows,
                  jacobian->size);
}

shoal_status create_queue(const work_place *place, shoal_queue *queue) {
    return shoal_queue_create_cuda(queue, place->device, place->stream);
}

const back_end gpu = {create_queue, N_VGetDeviceArrayPointer, zero,          copy,
                      scale_add,    scale_add_identity,       move_unknowns, store_quotients};

} // namespace

int shoal_sundials_place_on_gpu([[maybe_unused]] N_Vector vector, work_place *place) {
    *place = {&gpu, 1, 0, nullptr};
#ifdef SUNDIALS_NVECTOR_CUDA
    place->stream = *static_cast<N_VectorContent_Cuda>(vector->content)->stream_exec_policy->stream();
    return code_of(cudaGetDevice(&place->device));
#else
    return shoal_sundials_fail(BAD_INPUT, "libshoal_sundials was built for a SUNDIALS without CUDA vectors");
#endif
}
