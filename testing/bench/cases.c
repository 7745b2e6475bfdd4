#include "cases.h"

#include "common/messages.h"

#include <math.h>
#include <stdlib.h>

bench_variant bench_variants[MAX_VARIANTS];
int variant_count;

void list_variants(void) {
    for (int routine = 0; routine < ROUTINE_COUNT; routine++)
        for (const bench_variant *next = d_routines[routine]->variants; next && next->name; next++) {
            if (variant_count == MAX_VARIANTS) {
                say("the routines have more variants than MAX_VARIANTS");
                exit(EXIT_FAILURE);
            }
            bench_variants[variant_count] = *next;
            bench_variants[variant_count++].routine = routine;
        }
}

enum { FIRST_LARGE_SIZE = 256, LARGE_BATCH = 500, SHORT_BATCH = 10000, STREAMING_ELEMENTS = 1 << 26 };
enum { SPECTRAL_ELEMENTS = 1 << 22 };

int own_size(const bench_variant *variant) {
    return variant->mix == MIX_UNIFORM ? MAX_MIX_PARTS : variant->mix ? 64 : variant->n;
}

/* The size of a mix's part and its share of the batch. A size of 0 ends the mix. */
static int mix_part(size_mix mix, int part, double *share) {
    *share = mix == MIX_UNIFORM ? 1.0 / MAX_MIX_PARTS : mix == MIX_THIRDS ? 1.0 / 3 : part == 0 ? 0.99 : 0.01;
    if (mix == MIX_UNIFORM)
        return part < MAX_MIX_PARTS ? part + 1 : 0;
    return (mix == MIX_THIRDS ? (const int[]){8, 27, 64, 0} : (const int[]){3, 64, 0, 0})[part];
}

int parts_of_mix(const bench_case *mix, bench_case parts[MAX_MIX_PARTS]) {
    int count = 0;
    int64_t placed = 0;
    double share = 0, shares = 0;
    for (int part = 0, n = 0; (n = mix_part(mix->variant->mix, part, &share)) != 0; part++) {
        shares += share;
        const int64_t batch = llround(shares * (double)mix->batch) - placed;
        if (batch > 0)
            parts[count++] = (bench_case){mix->variant, n, batch};
        placed += batch;
    }
    return count;
}

int64_t standard_batch(const bench_variant *variant, int n) {
    if (variant->length)
        return (int64_t)fmax(1, floor(0x1p24 / variant->length / n *
                                      (has_trait(variant->routine, TAKES_BANDS) ? 1 : 2.0 / n)));
    if (has_trait(variant->routine, TAKES_LINES))
        return n < 1 << 24 ? (1 << 24) / n : 1;
    if (has_trait(variant->routine, IS_SPECTRAL))
        return (int64_t)fmax(1, floor(SPECTRAL_ELEMENTS / ((double)(variant->m ? variant->m : n) * n)));
    if (variant->n)
        return 2 * STREAMING_ELEMENTS / ((variant->m + (variant->k ? variant->k : variant->m)) * variant->n);
    if (!variant->mix)
        return n < FIRST_LARGE_SIZE ? STREAMING_ELEMENTS / (n * n) : LARGE_BATCH;
    double share = 0, mean_square = 0;
    for (int part = 0, size = 0; (size = mix_part(variant->mix, part, &share)) != 0; part++)
        mean_square += share * size * size;
    return (int64_t)(STREAMING_ELEMENTS / mean_square);
}

/* `sizes` ends with 0. A batch of 0 is the standard one. */
static bench_case *append(bench_case *next, const bench_variant *variant, const int *sizes, int64_t batch) {
    for (; *sizes; sizes++)
        if (!variant->largest || *sizes <= variant->largest)
            *next++ = (bench_case){variant, *sizes, batch ? batch : standard_batch(variant, *sizes)};
    return next;
}

int standard_cases(const bench_variant *variant, bench_case cases[MAX_STANDARD_CASES]) {
    bench_case *next = cases;
    if (own_size(variant)) {
        next = append(next, variant, (const int[]){own_size(variant), 0}, 0);
    } else if (variant->sizes) {
        next = append(next, variant, variant->sizes, 0);
    } else if (variant->lengths == LONG_LINES) {
        next = append(next, variant, (const int[]){1 << 16, 1 << 20, 1 << 24, 0}, 0);
    } else if (has_trait(variant->routine, TAKES_LINES)) {
        next = append(next, variant,
                      variant->lengths == FEW_LINES
                          ? (const int[]){64, 512, 4096, 0}
                          : (const int[]){8, 32, 64, 100, 128, 256, 257, 512, 1024, 4096, 0},
                      0);
        next = append(next, variant, (const int[]){512, 0}, 512);
    } else {
        next = append(next, variant,
                      (const int[]){2,  3,  4,  5,  6,  8,  10, 12,  16,  17,  20,  24,  27,  32,  33,
                                    41, 48, 54, 64, 65, 81, 96, 105, 125, 128, 150, 192, 257, 375, 0},
                      0);
        next = append(next, variant, (const int[]){4, 8, 16, 32, 0}, SHORT_BATCH);
        next = append(next, variant, (const int[]){64, 128, 0}, LARGE_BATCH);
        if (!has_trait(variant->routine, HAS_NO_LARGE_CASES))
            next = append(next, variant, (const int[]){256, 512, 1024, 0}, LARGE_BATCH);
    }
    return (int)(next - cases);
}
