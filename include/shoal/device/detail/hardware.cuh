// Every hardware instruction that the kernels use. The tests' SIMT runner has a twin of this header, and
// nothing else in a kernel may be particular to nvcc. All 32 lanes of a warp take part in each warp
// operation.
#pragma once

#include <shoal/device/detail/standard.cuh>

#define SHOAL_DEVICE __device__ __forceinline__
#define SHOAL_HOST_DEVICE __host__ __device__ __forceinline__
#define SHOAL_COLD __device__ __noinline__
#define SHOAL_UNROLL _Pragma("unroll")
#define SHOAL_UNROLL_TWICE _Pragma("unroll 2")
#define SHOAL_NO_UNROLL _Pragma("unroll 1")
#define SHOAL_PRAGMA(text) _Pragma(#text)
#define SHOAL_UNROLL_IF(wanted) SHOAL_PRAGMA(unroll((wanted) ? 1024 : 1))

namespace shoal {

constexpr int warp_size = 32;
constexpr unsigned whole_warp = 0xffffffffu;

// Whether the card that this pass compiles for has FP64 tensor cores that outrun its plain arithmetic.
#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
constexpr bool compiles_for_fast_mma = true;
#else
constexpr bool compiles_for_fast_mma = false;
#endif

// Threads are numbered in the order in which they form warps. The library's own CTAs have one dimension, and
// its build says so.
#ifdef SHOAL_FLAT_CTAS
SHOAL_DEVICE int thread_index() {
    __builtin_assume(threadIdx.x < 1024);
    return static_cast<int>(threadIdx.x);
}

SHOAL_DEVICE int cta_threads() {
    __builtin_assume(blockDim.x <= 1024);
    return static_cast<int>(blockDim.x);
}
#else
SHOAL_DEVICE int thread_index() {
    const unsigned index = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    __builtin_assume(index < 1024);
    return static_cast<int>(index);
}

SHOAL_DEVICE int cta_threads() {
    return static_cast<int>(blockDim.x * blockDim.y * blockDim.z);
}
#endif

// Fails the launch unless the condition holds.
SHOAL_DEVICE void insist(bool condition) {
    if (!condition)
        __trap();
}

SHOAL_DEVICE bool is_in_shared_memory(const void *address) {
    return __isShared(address) != 0;
}

// Whether no other thread can reach it.
SHOAL_DEVICE bool is_in_local_memory(const void *address) {
    return __isLocal(address) != 0;
}

// A value that all lanes of the warp have anyway. The compiler then knows that a branch on it cannot split
// them.
SHOAL_DEVICE int warp_uniform(int value) {
    return __shfl_sync(whole_warp, value, 0);
}

// One instruction for 16 aligned bytes. The compiler may split a plain assignment.
template <class Bytes> SHOAL_DEVICE void store_16_bytes(Bytes *to, const Bytes &value) {
    static_assert(sizeof value == sizeof(int4));
    int4 word;
    memcpy(&word, &value, sizeof word);
    *reinterpret_cast<int4 *>(to) = word;
}

// The same for shared memory, without a branch. The compiler would move the value's computation into one.
template <class Bytes> SHOAL_DEVICE void share_16_bytes_if(bool wanted, Bytes *to, const Bytes &value) {
    uint64_t words[2];
    static_assert(sizeof value == sizeof words);
    memcpy(words, &value, sizeof words);
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p st.shared.v2.b64 [%0], {%1, %2}; }"
                 :
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(to))), "l"(words[0]), "l"(words[1]),
                   "r"(unsigned{wanted})
                 : "memory");
}

// The CTA's shared memory, of the size given at launch and aligned to 16 bytes.
template <class T> SHOAL_DEVICE T *shared_memory() {
    extern __shared__ __align__(16) unsigned char shared_bytes[];
    return reinterpret_cast<T *>(shared_bytes);
}

// The compiler cannot see that a pointer which was itself loaded from memory is not to shared memory.
template <class T> SHOAL_DEVICE T *in_global_memory(T *pointer) {
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

// Makes the compiler keep a pointer to global memory as it is. It would otherwise take the pointer's sum
// apart and redo it, in 64 bits, for every access near it.
template <class T> SHOAL_DEVICE T *settled(T *pointer) {
    asm("" : "+l"(pointer));
    return in_global_memory(pointer);
}

// For global data that no thread writes during the kernel.
template <class T> SHOAL_DEVICE T load_input(const T *address) {
    return __ldg(address);
}

// For global data that is read once. The caches drop it first, and keep what is used again.
template <class T> SHOAL_DEVICE T load_once(const T *address) {
    return __ldcs(address);
}

// For an input that is read a little at a time, or 0 unless it is `wanted`. L2 fetches the 128 bytes around
// it, which costs less than asking ahead for them.
SHOAL_DEVICE float load_from_stream(const float *address, bool wanted) {
    float value = 0;
    asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld.global.nc.L2::128B.f32 %0, [%1]; }"
        : "+f"(value)
        : "l"(address), "r"(unsigned{wanted}));
    return value;
}

SHOAL_DEVICE double load_from_stream(const double *address, bool wanted) {
    double value = 0;
    asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld.global.nc.L2::128B.f64 %0, [%1]; }"
        : "+d"(value)
        : "l"(address), "r"(unsigned{wanted}));
    return value;
}

// The same for 16 aligned bytes.
template <class Bytes> SHOAL_DEVICE Bytes load_16_bytes_from_stream(const Bytes *address) {
    uint64_t words[2];
    asm volatile("ld.global.nc.L2::128B.v2.b64 {%0, %1}, [%2];"
                 : "=l"(words[0]), "=l"(words[1])
                 : "l"(address));
    Bytes value;
    static_assert(sizeof value == sizeof words);
    memcpy(&value, words, sizeof value);
    return value;
}

// Asks for the sector at a valid address to be brought into L2.
SHOAL_DEVICE void prefetch(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// condition ? a : b, hidden from the compiler. It would turn a choice between entries of an array into a
// run-time index, which moves the whole array from registers to memory.
SHOAL_DEVICE int select(bool condition, int a, int b) {
    asm("{ .reg .pred p; setp.ne.u32 p, %3, 0; selp.b32 %0, %1, %2, p; }"
        : "=r"(a)
        : "r"(a), "r"(b), "r"(unsigned{condition}));
    return a;
}

SHOAL_DEVICE float select(bool condition, float a, float b) {
    asm("{ .reg .pred p; setp.ne.u32 p, %3, 0; selp.b32 %0, %1, %2, p; }"
        : "=f"(a)
        : "f"(a), "f"(b), "r"(unsigned{condition}));
    return a;
}

SHOAL_DEVICE double select(bool condition, double a, double b) {
    asm("{ .reg .pred p; setp.ne.u32 p, %3, 0; selp.f64 %0, %1, %2, p; }"
        : "=d"(a)
        : "d"(a), "d"(b), "r"(unsigned{condition}));
    return a;
}

// The 32 bits with the sign and the exponent. A copy of the bytes would fold better, but makes the compiler
// keep a whole array of such values as integers, and convert at every use.
SHOAL_DEVICE int high_word(float value) {
    return __float_as_int(value);
}

SHOAL_DEVICE int high_word(double value) {
    return __double2hiint(value);
}

SHOAL_DEVICE void sync_warp() {
    __syncwarp();
}

SHOAL_DEVICE void sync_cta() {
    __syncthreads();
}

// A barrier that also tells every thread whether any voted.
SHOAL_DEVICE bool sync_cta_any(bool vote) {
    return __syncthreads_or(vote) != 0;
}

// A barrier for warps that arrive by different branches, which __syncthreads does not allow.
SHOAL_DEVICE void meet_cta() {
    asm volatile("barrier.sync 0;" ::: "memory");
}

// Other CTAs see the thread's earlier accesses to global memory before its later ones.
SHOAL_DEVICE void memory_fence() {
    __threadfence();
}

// The value of lane `lane` in the caller's aligned run of `width` lanes. Lane numbers wrap around.
//
// The intrinsics name several new registers for each use, and those names are most of the size of compressed
// PTX.
template <class T> SHOAL_DEVICE T shuffle(T value, int lane, int width = warp_size) {
    const int run = (warp_size - width) << 8 | (warp_size - 1);
    if constexpr (std::is_same_v<T, double>)
        asm volatile("{ .reg .b32 l, h; mov.b64 {l, h}, %1; shfl.sync.idx.b32 h, h, %2, %3, -1; "
                     "shfl.sync.idx.b32 l, l, %2, %3, -1; mov.b64 %0, {l, h}; }"
                     : "=d"(value)
                     : "d"(value), "r"(lane), "r"(run));
    else if constexpr (std::is_same_v<T, float>)
        asm volatile("shfl.sync.idx.b32 %0, %1, %2, %3, -1;" : "=f"(value) : "f"(value), "r"(lane), "r"(run));
    else
        value = __shfl_sync(whole_warp, value, lane, width);
    return value;
}

template <class T> SHOAL_DEVICE T shuffle_xor(T value, int lane_mask) {
    if constexpr (std::is_same_v<T, double>)
        asm volatile("{ .reg .b32 l, h; mov.b64 {l, h}, %1; shfl.sync.bfly.b32 h, h, %2, 31, -1; "
                     "shfl.sync.bfly.b32 l, l, %2, 31, -1; mov.b64 %0, {l, h}; }"
                     : "=d"(value)
                     : "d"(value), "r"(lane_mask));
    else if constexpr (std::is_same_v<T, float>)
        asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=f"(value) : "f"(value), "r"(lane_mask));
    else
        value = __shfl_xor_sync(whole_warp, value, lane_mask);
    return value;
}

SHOAL_DEVICE unsigned warp_ballot(bool vote) {
    return __ballot_sync(whole_warp, vote);
}

SHOAL_DEVICE bool warp_any(bool vote) {
    return __any_sync(whole_warp, vote);
}

SHOAL_DEVICE int warp_max(int value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(whole_warp, value);
#else
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
        value = max(value, shuffle_xor(value, distance));
    return value;
#endif
}

// The lanes that give the same value as the caller.
SHOAL_DEVICE unsigned warp_match(int value) {
    return __match_any_sync(whole_warp, value);
}

SHOAL_DEVICE int count_bits(unsigned bits) {
    return __popc(bits);
}

// These return the earlier value.
SHOAL_DEVICE int atomic_max(int *address, int value) {
    return atomicMax(address, value);
}

SHOAL_DEVICE int atomic_or(int *address, int value) {
    return atomicOr(address, value);
}

SHOAL_DEVICE int atomic_add(int *address, int value) {
    return atomicAdd(address, value);
}

// Starts to copy one element from global to shared memory. Unless `wanted`, it writes zero and reads nothing.
// The calling thread sees the element after wait_for_copies, and other threads after a barrier as well.
template <class T> SHOAL_DEVICE void copy_or_zero_async(T *to, const T *from, bool wanted) {
#if __CUDA_ARCH__ >= 800
    asm volatile(
        "{ .reg .pred skip; setp.eq.u32 skip, %3, 0; cp.async.ca.shared.global [%0], [%1], %2, skip; }"
        :
        : "r"(static_cast<unsigned>(__cvta_generic_to_shared(to))), "l"(from), "n"(sizeof(T)),
          "r"(static_cast<unsigned>(wanted)));
#else
    // In C++ the two addresses might be the same, so each load would wait for the store before it.
    static_assert(sizeof(T) == 4 || sizeof(T) == 8);
    asm volatile("{ .reg .pred p; .reg .b%3 v; setp.ne.u32 p, %2, 0; mov.b%3 v, 0; @p ld.global.b%3 v, [%1]; "
                 "st.shared.b%3 [%0], v; }"
                 :
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(to))), "l"(from),
                   "r"(static_cast<unsigned>(wanted)), "n"(8 * sizeof(T))
                 : "memory");
#endif
}

// The same, and L2 fetches the 128 bytes around it.
template <class T> SHOAL_DEVICE void copy_from_stream_async(T *to, const T *from, bool wanted) {
#if __CUDA_ARCH__ >= 800
    asm volatile("{ .reg .pred skip; setp.eq.u32 skip, %3, 0; cp.async.ca.shared.global.L2::128B [%0], [%1], "
                 "%2, skip; }"
                 :
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(to))), "l"(from), "n"(sizeof(T)),
                   "r"(static_cast<unsigned>(wanted)));
#else
    copy_or_zero_async(to, from, wanted);
#endif
}

// The same for 16 bytes, aligned to that on both sides. L2 fetches the 256 bytes around them, which a later
// call is likely to want.
SHOAL_DEVICE void copy_packet_async(void *to, const void *from, bool wanted) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global.L2::256B [%0], [%1], 16, %2;"
                 :
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(to))), "l"(from), "r"(wanted ? 16 : 0));
#else
    asm volatile("{ .reg .pred p; .reg .b64 l, h; setp.ne.u32 p, %2, 0; mov.b64 l, 0; mov.b64 h, 0; "
                 "@p ld.global.v2.b64 {l, h}, [%1]; st.shared.v2.b64 [%0], {l, h}; }"
                 :
                 : "r"(static_cast<unsigned>(__cvta_generic_to_shared(to))), "l"(from), "r"(unsigned{wanted})
                 : "memory");
#endif
}

// The thread's copies since the last call become a group, even if there were none.
SHOAL_DEVICE void close_copy_group() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits for all groups but the last `Pending`.
template <int Pending> SHOAL_DEVICE void wait_for_copy_groups() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
}

SHOAL_DEVICE void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// A barrier in shared memory at which threads arrive without waiting. A phase ends with the last of its
// arrivals, and what those threads did before is then visible to any that waits for it. A sync_cta must
// separate `open` from the rest.
class alignas(8) PhaseBarrier {
public:
    SHOAL_DEVICE void open(int arrivals) {
#if __CUDA_ARCH__ >= 800
        asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address()), "r"(arrivals) : "memory");
#else
        arrived = 0, expected = arrivals;
#endif
    }

    SHOAL_DEVICE void arrive() {
#if __CUDA_ARCH__ >= 800
        asm volatile("{ .reg .b64 s; mbarrier.arrive.shared.b64 s, [%0]; }" ::"r"(address()) : "memory");
#else
        __threadfence_block();
        atomicAdd(&arrived, 1);
#endif
    }

    // The arrival counts once the thread's copies so far have landed.
    SHOAL_DEVICE void arrive_after_copies() {
#if __CUDA_ARCH__ >= 800
        asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(address()) : "memory");
#else
        arrive();
#endif
    }

    // Waits while the phase in progress has this parity. The first has 0. The whole warp calls it.
    SHOAL_DEVICE void wait_for_phase(int parity) {
#if __CUDA_ARCH__ >= 900
        asm volatile(
            "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }"
            :
            : "r"(address()), "r"(parity)
            : "memory");
#elif __CUDA_ARCH__ >= 800
        asm volatile(
            "{ .reg .pred p; again: mbarrier.test_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }"
            :
            : "r"(address()), "r"(parity)
            : "memory");
#else
        while (static_cast<int>(atomicAdd(&arrived, 0) / expected % 2) == parity) {
        }
        __threadfence_block();
#endif
    }

private:
    unsigned arrived, expected;

    SHOAL_DEVICE unsigned address() const {
        return static_cast<unsigned>(__cvta_generic_to_shared(this));
    }
};

// Reached only when a build for several cards falls back on its sm_75 PTX on one with FP64 tensor cores.
inline SHOAL_COLD double2 mma_by_shuffles(double2 c, double a, double b) {
    for (int l = 0; l < 4; l++) {
        const double left = shuffle(a, l, 4);
        c.x = fma(left, shuffle(b, 8 * (thread_index() % 4) + l), c.x);
        c.y = fma(left, shuffle(b, 8 * (thread_index() % 4) + 4 + l), c.y);
    }
    return c;
}

// C += A B on the FP64 tensor cores, for an 8 x 4 A and a 4 x 8 B. With g = lane / 4 and t = lane % 4, a lane
// holds A(g, t), B(t, g), C(g, 2t) and C(g, 2t + 1).
SHOAL_DEVICE void mma_8x8x4(double &c0, double &c1, double a, double b) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(c0), "+d"(c1)
        : "d"(a), "d"(b));
#else
    const double2 sums = mma_by_shuffles({c0, c1}, a, b);
    c0 = sums.x, c1 = sums.y;
#endif
}

// Two of those with the same B. From sm_90 on, only this shape reaches the tensor cores' full rate.
SHOAL_DEVICE void mma_16x8x4(double &c0, double &c1, double &c2, double &c3, double a0, double a1, double b) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(c0), "+d"(c1), "+d"(c2), "+d"(c3)
        : "d"(a0), "d"(a1), "d"(b));
#else
    mma_8x8x4(c0, c1, a0, b);
    mma_8x8x4(c2, c3, a1, b);
#endif
}

// Two of those in turn, the first on a[0], a[1] and b[0]. One instruction moves the sums once.
SHOAL_DEVICE void mma_16x8x8(double &c0, double &c1, double &c2, double &c3, const double (&a)[4],
                             const double (&b)[2]) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+d"(c0), "+d"(c1), "+d"(c2), "+d"(c3)
        : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
#else
    mma_16x8x4(c0, c1, c2, c3, a[0], a[1], b[0]);
    mma_16x8x4(c0, c1, c2, c3, a[2], a[3], b[1]);
#endif
}

// The same shape in floats, of whose factors only the leading 11 bits count.
SHOAL_DEVICE void mma_16x8x8_in_11_bits(float &c0, float &c1, float &c2, float &c3, const float (&a)[4],
                                        const float (&b)[2]) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+f"(c0), "+f"(c1), "+f"(c2), "+f"(c3)
        : "r"(__float_as_uint(a[0])), "r"(__float_as_uint(a[1])), "r"(__float_as_uint(a[2])),
          "r"(__float_as_uint(a[3])), "r"(__float_as_uint(b[0])), "r"(__float_as_uint(b[1])));
#else
    const auto leading = [](float value) {
        return double{__uint_as_float(__float_as_uint(value) & ~0x1fffu)};
    };
    double sums[4] = {c0, c1, c2, c3};
    mma_16x8x8(sums[0], sums[1], sums[2], sums[3],
               {leading(a[0]), leading(a[1]), leading(a[2]), leading(a[3])}, {leading(b[0]), leading(b[1])});
    c0 = static_cast<float>(sums[0]), c1 = static_cast<float>(sums[1]);
    c2 = static_cast<float>(sums[2]), c3 = static_cast<float>(sums[3]);
#endif
}

// c += a b, for complex numbers given by their parts. As one statement it takes less room in PTX.
SHOAL_DEVICE void complex_fma(float a_re, float a_im, float b_re, float b_im, float &c_re, float &c_im) {
    asm("{ .reg .f32 r, i; neg.f32 r, %3; fma.rn.f32 r, r, %5, %6; fma.rn.f32 i, %3, %4, %7; "
        "fma.rn.f32 r, %2, %4, r; fma.rn.f32 %1, %2, %5, i; mov.f32 %0, r; }"
        : "=f"(c_re), "=f"(c_im)
        : "f"(a_re), "f"(a_im), "f"(b_re), "f"(b_im), "f"(c_re), "f"(c_im));
}

SHOAL_DEVICE void complex_fma(double a_re, double a_im, double b_re, double b_im, double &c_re,
                              double &c_im) {
    asm("{ .reg .f64 r, i; neg.f64 r, %3; fma.rn.f64 r, r, %5, %6; fma.rn.f64 i, %3, %4, %7; "
        "fma.rn.f64 r, %2, %4, r; fma.rn.f64 %1, %2, %5, i; mov.f64 %0, r; }"
        : "=d"(c_re), "=d"(c_im)
        : "d"(a_re), "d"(a_im), "d"(b_re), "d"(b_im), "d"(c_re), "d"(c_im));
}

// Seeds for Newton's iteration, good to 20 bits or more. Subnormal arguments and results count as zero.
SHOAL_DEVICE float estimate_reciprocal(float x) {
    float estimate;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(x));
    return estimate;
}

SHOAL_DEVICE double estimate_reciprocal(double x) {
    double estimate;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
    return estimate;
}

SHOAL_DEVICE float estimate_inverse_root(float x) {
    float estimate;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(estimate) : "f"(x));
    return estimate;
}

SHOAL_DEVICE double estimate_inverse_root(double x) {
    double estimate;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
    return estimate;
}

} // namespace shoal
