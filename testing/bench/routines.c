#include "routines.h"

const bench_routine bench_routines[ROUTINE_COUNT] = {
    {"gemm", GEMM, true, .trans = SHOAL_NO_TRANS},
    {"trsv", TRSV, true, .trans = SHOAL_NO_TRANS},
    {"getrf", GETRF, true, .trans = SHOAL_NO_TRANS},
    {"getrs", GETRS, true, .trans = SHOAL_NO_TRANS},
    {"geqrf", GEQRF, true, .trans = SHOAL_NO_TRANS},
    {"gtsv", GTSV, true, .method = SHOAL_GTSV_AUTO},
    {"gtsv-interleaved", GTSV, true, .method = SHOAL_GTSV_AUTO, .is_interleaved = true},
    {"gtsv-pivot", GTSV, true, .method = SHOAL_GTSV_PIVOT, .is_interleaved = true},
    {"gtsv-thomas", GTSV, true, .method = SHOAL_GTSV_THOMAS},
    {"gtsv-cr-pcr", GTSV, true, .method = SHOAL_GTSV_CR_PCR},
    {"gemm-tn", GEMM, false, .trans = SHOAL_TRANS},
    {"trsv-t", TRSV, false, .trans = SHOAL_TRANS},
    {"getrs-t", GETRS, false, .trans = SHOAL_TRANS},
};

enum { FIRST_LARGE_SIZE = 256, LARGE_BATCH = 500, SHORT_BATCH = 10000 };

int64_t standard_batch(const bench_routine *routine, int n) {
    if (routine->family == GTSV)
        return n < 1 << 24 ? (1 << 24) / n : 1;
    return n < FIRST_LARGE_SIZE ? (1 << 26) / (n * n) : LARGE_BATCH;
}

/* `sizes` ends with 0. A batch of 0 is the standard one. */
static bench_case *append(bench_case *next, const bench_routine *routine, const int *sizes, int64_t batch) {
    for (; *sizes; sizes++)
        *next++ = (bench_case){routine, *sizes, batch ? batch : standard_batch(routine, *sizes)};
    return next;
}

int standard_cases(const bench_routine *routine, bench_case cases[MAX_STANDARD_CASES]) {
    bench_case *next = cases;
    if (routine->family == GTSV) {
        next = append(next, routine, (const int[]){8, 32, 64, 100, 128, 256, 257, 512, 1024, 4096, 0}, 0);
        next = append(next, routine, (const int[]){512, 0}, 512);
    } else {
        next = append(next, routine,
                      (const int[]){2, 3, 4, 5, 6, 8, 10, 12, 16, 17, 20, 24, 27, 32, 33, 48, 64, 96, 128, 0},
                      0);
        next = append(next, routine, (const int[]){4, 8, 16, 32, 0}, SHORT_BATCH);
        next = append(next, routine, (const int[]){64, 128, 256, 512, 1024, 0}, LARGE_BATCH);
    }
    return (int)(next - cases);
}

double least_bytes(const bench_routine *routine, int n, size_t element_size) {
    const double line = (double)n * (double)element_size, square = n * line;
    const double pointer = sizeof(void *), integer = sizeof(int);
    switch (routine->family) {
    case GEMM:
        return 3 * square + 3 * pointer;
    case TRSV:
        return (square + line) / 2 + 2 * line + 2 * pointer;
    case GETRF:
        return 2 * square + (n + 1.0) * integer + pointer;
    case GETRS:
        return square + 2 * line + n * integer + 2 * pointer;
    case GEQRF:
        return 2 * square + line + 2 * pointer;
    case GTSV:
        break;
    }
    return 5 * line;
}

double least_flops(const bench_routine *routine, int n) {
    const double square = (double)n * n, cube = square * n;
    switch (routine->family) {
    case GEMM:
        return 2 * cube;
    case TRSV:
        return square;
    case GETRF:
        return 2 * cube / 3;
    case GETRS:
        return 2 * square;
    case GEQRF:
        return 4 * cube / 3;
    case GTSV:
        break;
    }
    return 8.0 * n;
}
