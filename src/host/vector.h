/* One vector register of reals, for the sources that the build compiles once for each level and precision.
 * It defines SHOAL_LEVEL_BASELINE, _AVX2 or _AVX512. LEVELED(name) is then shoal_dname_avx2 and so on. */
#ifndef SHOAL_HOST_VECTOR_H
#define SHOAL_HOST_VECTOR_H

#include "host/prefetch.h"
#include "host/view.h"

#if defined(SHOAL_LEVEL_AVX512)
#define VECTOR_BYTES 64
#define LEVELED(name) TYPED(name##_avx512)
#elif defined(SHOAL_LEVEL_AVX2)
#define VECTOR_BYTES 32
#define LEVELED(name) TYPED(name##_avx2)
#elif defined(SHOAL_LEVEL_BASELINE)
#define VECTOR_BYTES 16
#define LEVELED(name) TYPED(name##_baseline)
#else
#error "Define the vector level of this translation unit"
#endif

#if defined(SHOAL_PRECISION_S) || defined(SHOAL_PRECISION_C)
#define REAL_BYTES 4
#define REAL_MAX FLT_MAX
typedef int32_t lane_integer;
#else
#define REAL_BYTES 8
#define REAL_MAX DBL_MAX
typedef int64_t lane_integer;
#endif

#define LANES (VECTOR_BYTES / REAL_BYTES)

/* f(0, x), f(1, x) and so on, for each lane. */
#define TWO_LANES(f, x, i) f((i), x), f((i) + 1, x)
#define FOUR_LANES(f, x, i) TWO_LANES(f, x, i), TWO_LANES(f, x, (i) + 2)
#define EIGHT_LANES(f, x, i) FOUR_LANES(f, x, i), FOUR_LANES(f, x, (i) + 4)
#if LANES == 2
#define EACH_LANE(f, x) TWO_LANES(f, x, 0)
#elif LANES == 4
#define EACH_LANE(f, x) FOUR_LANES(f, x, 0)
#elif LANES == 8
#define EACH_LANE(f, x) EIGHT_LANES(f, x, 0)
#else
#define EACH_LANE(f, x) EIGHT_LANES(f, x, 0), EIGHT_LANES(f, x, 8)
#endif

typedef real vector __attribute__((vector_size(VECTOR_BYTES)));

/* A comparison gives -1 in the lanes where it holds, and 0 in the others. */
typedef lane_integer integers __attribute__((vector_size(VECTOR_BYTES)));

/* Lane i of the result is lane index(i, x) of `first` followed by `second`. */
#ifdef __clang__
#define SHUFFLE(first, second, index, x) __builtin_shufflevector(first, second, EACH_LANE(index, x))
#else
#define SHUFFLE(first, second, index, x) __builtin_shuffle(first, second, (integers){EACH_LANE(index, x)})
#endif
#define LANE_ACROSS(i, distance) (((i) ^ (distance)) % LANES)
#define LANE_PLUS(i, offset) ((i) + (offset))
#define SAME_IN_LANE(i, value) (value)

/* A round of a transpose swaps the off-diagonal quarters of every square of twice this size. */
#define UPPER_ROW(i, size) (((i) & (size) ? (i) - (size) + LANES : (i)) % (2 * LANES))
#define LOWER_ROW(i, size) (((i) & (size) ? (i) + LANES : (i) + (size)) % (2 * LANES))

/* A tile lives in registers only if its function is inlined with constant sizes, and its loops are unrolled.
 * Under the sanitizers that would cost much time in compiling, and check nothing more. */
#ifdef __SANITIZE_ADDRESS__
#define TILE_CODE static inline
#define UNROLLED
#else
#define TILE_CODE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 32")
#endif

enum { PARTS = IS_COMPLEX ? 2 : 1, PER_VECTOR = LANES / PARTS };

static inline vector broadcast(real value) {
    return (vector){EACH_LANE(SAME_IN_LANE, value)};
}

static inline integers broadcast_integer(lane_integer value) {
    return (integers){EACH_LANE(SAME_IN_LANE, value)};
}

static inline integers lane_numbers(void) {
    return (integers){EACH_LANE(LANE_PLUS, 0)};
}

typedef vector unaligned_vector __attribute__((aligned(REAL_BYTES), may_alias));

static inline vector load_vector(const void *from) {
    return *(const unaligned_vector *)from;
}

static inline void store_vector(void *to, vector value) {
    *(unaligned_vector *)to = value;
}

static inline integers either_integer(integers condition, integers if_so, integers if_not) {
    return (condition & if_so) | (~condition & if_not);
}

static inline vector either(integers condition, vector if_so, vector if_not) {
    return (vector)either_integer(condition, (integers)if_so, (integers)if_not);
}

static inline integers sign_bits(void) {
    return (integers)broadcast((real)-0.0);
}

/* The build's -fno-math-errno makes this one instruction. */
static inline vector square_roots(vector squares) {
#define ROOT_IN_LANE(lane, squares) sqrt((squares)[lane])
    return (vector){EACH_LANE(ROOT_IN_LANE, squares)};
}

static inline vector absolute(vector value) {
    return (vector)((integers)value & ~sign_bits());
}

#endif
