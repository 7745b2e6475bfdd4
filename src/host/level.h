/* The vector instructions that the host's kernels use. The build compiles those kernels once for each level,
 * and a process picks one. */
#ifndef SHOAL_HOST_LEVEL_H
#define SHOAL_HOST_LEVEL_H

#include "core/call.h"

typedef enum { LEVEL_BASELINE, LEVEL_AVX2, LEVEL_AVX512, LEVEL_COUNT } host_level;

/* For a typed name that a vector source defines as LEVELED(name): its declarations, and the addresses of its
 * versions in the order of the levels. The library has room for AVX-512 only in double. */
#if defined(__x86_64__) && !defined(SHOAL_PRECISION_D)
#define EACH_LEVEL_OF(name) TYPED(name##_baseline), TYPED(name##_avx2)
#define ADDRESSES_OF(name) &TYPED(name##_baseline), &TYPED(name##_avx2), &TYPED(name##_avx2)
#elif defined(__x86_64__)
#define EACH_LEVEL_OF(name) TYPED(name##_baseline), TYPED(name##_avx2), TYPED(name##_avx512)
#define ADDRESSES_OF(name) &TYPED(name##_baseline), &TYPED(name##_avx2), &TYPED(name##_avx512)
#else
#define EACH_LEVEL_OF(name) TYPED(name##_baseline)
#define ADDRESSES_OF(name) &TYPED(name##_baseline)
#endif

/* The best level that the processor has and SHOAL_HOST_SIMD allows. It fails if that names no level. */
shoal_status shoal_host_level(const routine_call *call, host_level *level);

#endif
