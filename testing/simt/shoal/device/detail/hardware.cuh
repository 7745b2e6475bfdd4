// The twin of shoal/device/detail/hardware.cuh on the SIMT runner. It comes first on the include path; the
// contracts are in the original.
#pragma once

#include "runner.hpp"

#include <shoal/device/detail/standard.cuh>

#include <algorithm>
#include <cstdlib>
#include <utility>

#define SHOAL_DEVICE inline
#define SHOAL_HOST_DEVICE inline
#define SHOAL_COLD inline
#define SHOAL_UNROLL
#define SHOAL_UNROLL_TWICE
#define SHOAL_NO_UNROLL
#define SHOAL_UNROLL_IF(wanted)

namespace shoal {

constexpr int warp_size = 32;
constexpr unsigned whole_warp = 0xffffffffU;
// One precision is compiled as for a card without them, so that the tiles' plain arithmetic is tested too.
#ifdef SHOAL_PRECISION_C
constexpr bool compiles_for_fast_mma = false;
#else
constexpr bool compiles_for_fast_mma = true;
#endif

// What every lane of the warp gave to one operation.
template <class T> class Gathered {
public:
    Gathered(simt::WarpOperation operation, T value) {
        static_assert(sizeof value <= sizeof(simt::LaneValue));
        simt::LaneValue own = {};
        std::memcpy(own.bytes, &value, sizeof value);
        values = simt::gather(operation, own);
    }

    T operator[](int lane) const {
        T value;
        std::memcpy(&value, values[lane].bytes, sizeof value);
        return value;
    }

private:
    const simt::LaneValue *values;
};

using simt::cta_threads;
using simt::is_in_local_memory;
using simt::is_in_shared_memory;
using simt::sync_cta;
using simt::sync_cta_any;
using simt::thread_index;

template <class T> T *shared_memory() {
    return static_cast<T *>(simt::shared_memory());
}

inline void insist(bool condition) {
    if (!condition)
        std::abort();
}

inline int warp_uniform(int value) {
    return value;
}

template <class Bytes> void store_16_bytes(Bytes *to, const Bytes &value) {
    *to = value;
}

template <class Bytes> void share_16_bytes_if(bool wanted, Bytes *to, const Bytes &value) {
    if (wanted)
        *to = value;
}

template <class T> T *in_global_memory(T *pointer) {
    return pointer;
}

template <class T> T *settled(T *pointer) {
    return pointer;
}

template <class T> T load_input(const T *address) {
    return *address;
}

template <class T> T load_once(const T *address) {
    return *address;
}

template <class T> T load_from_stream(const T *address, bool wanted) {
    return wanted ? *address : T(0);
}

template <class Bytes> Bytes load_16_bytes_from_stream(const Bytes *address) {
    return *address;
}

inline void prefetch(const void *address) {
    (void)*static_cast<const volatile char *>(address);
}

template <class T> T select(bool condition, T a, T b) {
    return condition ? a : b;
}

template <class R> int high_word(R value) {
    int words[sizeof value / sizeof(int)];
    std::memcpy(words, &value, sizeof value);
    return words[sizeof value / sizeof(int) - 1];
}

inline void sync_warp() {
    simt::gather(simt::WarpOperation::sync, {});
}

inline void meet_cta() {
    sync_cta();
}

inline void memory_fence() {}

template <class R> void complex_fma(R a_re, R a_im, R b_re, R b_im, R &c_re, R &c_im) {
    c_re = std::fma(a_re, b_re, std::fma(-a_im, b_im, c_re));
    c_im = std::fma(a_re, b_im, std::fma(a_im, b_re, c_im));
}

template <class T> T shuffle(T value, int lane, int width = warp_size) {
    return Gathered(simt::WarpOperation::shuffle,
                    value)[(thread_index() % warp_size & -width) + (lane & (width - 1))];
}

template <class T> T shuffle_xor(T value, int lane_mask) {
    return shuffle(value, thread_index() ^ lane_mask);
}

inline unsigned warp_ballot(bool vote) {
    const Gathered votes(simt::WarpOperation::vote, vote);
    unsigned ballot = 0;
    for (int lane = 0; lane < warp_size; lane++)
        ballot |= unsigned{votes[lane]} << lane;
    return ballot;
}

inline bool warp_any(bool vote) {
    return warp_ballot(vote) != 0;
}

inline int warp_max(int value) {
    const Gathered values(simt::WarpOperation::maximum, value);
    for (int lane = 0; lane < warp_size; lane++)
        value = std::max(value, values[lane]);
    return value;
}

inline unsigned warp_match(int value) {
    const Gathered values(simt::WarpOperation::vote, value);
    unsigned peers = 0;
    for (int lane = 0; lane < warp_size; lane++)
        peers |= unsigned{values[lane] == value} << lane;
    return peers;
}

inline int count_bits(unsigned bits) {
    return __builtin_popcount(bits);
}

inline int atomic_max(int *address, int value) {
    return std::exchange(*address, std::max(*address, value));
}

inline int atomic_or(int *address, int value) {
    return std::exchange(*address, *address | value);
}

inline int atomic_add(int *address, int value) {
    return std::exchange(*address, *address + value);
}

template <class T> void copy_or_zero_async(T *to, const T *from, bool wanted) {
    simt::start_copy(to, from, wanted ? sizeof(T) : 0, sizeof(T));
}

template <class T> void copy_from_stream_async(T *to, const T *from, bool wanted) {
    copy_or_zero_async(to, from, wanted);
}

inline void copy_packet_async(void *to, const void *from, bool wanted) {
    simt::start_copy(to, from, wanted ? 16 : 0, 16);
}

using simt::close_copy_group;

template <int Pending> void wait_for_copy_groups() {
    simt::finish_copies(Pending);
}

inline void wait_for_copies() {
    close_copy_group();
    simt::finish_copies(0);
}

class alignas(8) PhaseBarrier {
public:
    void open(int arrivals) { arrived = 0, expected = arrivals; }
    void arrive() { arrived = (arrived + 1) % (2 * expected); }

    void arrive_after_copies() {
        wait_for_copies();
        arrive();
    }

    void wait_for_phase(int parity) const {
        while (warp_any(arrived / expected == parity))
            simt::wait_for_other_warps();
    }

private:
    int arrived, expected;
};

inline void mma_8x8x4(double &c0, double &c1, double a, double b) {
    struct Fragments {
        double a, b;
    };
    const Gathered lanes(simt::WarpOperation::mma, Fragments{a, b});
    const int g = thread_index() % warp_size / 4, t = thread_index() % 4;
    for (int l = 0; l < 4; l++) {
        c0 = std::fma(lanes[4 * g + l].a, lanes[8 * t + l].b, c0);
        c1 = std::fma(lanes[4 * g + l].a, lanes[8 * t + 4 + l].b, c1);
    }
}

inline void mma_16x8x4(double &c0, double &c1, double &c2, double &c3, double a0, double a1, double b) {
    mma_8x8x4(c0, c1, a0, b);
    mma_8x8x4(c2, c3, a1, b);
}

inline void mma_16x8x8(double &c0, double &c1, double &c2, double &c3, const double (&a)[4],
                       const double (&b)[2]) {
    mma_16x8x4(c0, c1, c2, c3, a[0], a[1], b[0]);
    mma_16x8x4(c0, c1, c2, c3, a[2], a[3], b[1]);
}

inline double leading_11_bits(float value) {
    uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    bits &= ~0x1fffU;
    std::memcpy(&value, &bits, sizeof bits);
    return value;
}

inline void mma_16x8x8_in_11_bits(float &c0, float &c1, float &c2, float &c3, const float (&a)[4],
                                  const float (&b)[2]) {
    double sums[4] = {c0, c1, c2, c3};
    mma_16x8x8(sums[0], sums[1], sums[2], sums[3],
               {leading_11_bits(a[0]), leading_11_bits(a[1]), leading_11_bits(a[2]), leading_11_bits(a[3])},
               {leading_11_bits(b[0]), leading_11_bits(b[1])});
    c0 = static_cast<float>(sums[0]), c1 = static_cast<float>(sums[1]);
    c2 = static_cast<float>(sums[2]), c3 = static_cast<float>(sums[3]);
}

template <class T> T flushed(T value) {
    return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(T(0), value) : value;
}

// Keeps 21 bits, so that the tests see whether the iterations that follow suffice.
template <class T> T coarsened(T value) {
    int exponent = 0;
    const T fraction = std::frexp(flushed(value), &exponent);
    return std::ldexp(std::trunc(std::ldexp(fraction, 21)), exponent - 21);
}

template <class T> T estimate_reciprocal(T x) {
    return coarsened(1 / flushed(x));
}

template <class T> T estimate_inverse_root(T x) {
    return coarsened(1 / std::sqrt(flushed(x)));
}

} // namespace shoal
