/* The cases that the suites of syev, sygv, gesvd and gepolar all take. A turn is as in size_sweep.h. */
#ifndef TESTING_SPECTRAL_SUITE_H
#define TESTING_SPECTRAL_SUITE_H

#include "support/size_sweep.h"
#include "support/spectral_blocks.h"

/* A batch with every kind of block, after its random one. */
enum { EVERY_KIND = SPECTRAL_PERIOD + 1 };

/* For a GPU. The host runs all sizes without it, but few of the larger blocks. */
static inline bool is_thorough(void) {
    return getenv("SHOAL_TEST_ALL_CASES") != NULL;
}

static inline int spectral_batch(int m, int n) {
    const int side = (int)sqrt((double)m * n);
    if (!runs_all_cases())
        return side <= 4 ? 37 : side <= 9 ? EVERY_KIND : side <= 17 ? 9 : 3;
    if (side <= 24 || (is_thorough() && side <= 128))
        return longer_side(ragged_batch(side), EVERY_KIND);
    return side <= 65 || (is_thorough() && side <= 250) ? 7 : 2;
}

static inline trial begin_spectra(const routine_description *routine, shoal_job job, int m, int n, int turn,
                                  int batch) {
    trial t = begin_turn(routine, (routine_call){.m = m, .n = n, .job = job}, turn, batch);
    t.has_info = turn % 7 != 3;
    describe_case(", job %d", job);
    return t;
}

/* The part of A that is read. */
static inline shoal_uplo part_of_a(const trial *t) {
    return position_of(t->is.routine, "uplo") ? t->is.uplo : SHOAL_FULL;
}

/* Both jobs, and where it is affordable both triangles with each. Five turns for each shape keep the jobs out
 * of step with the forms. */
static inline void check_shape(const routine_description *routine, int m, int n, int index) {
    const shoal_job jobs[] = {SHOAL_VECTORS, SHOAL_VALUES, SHOAL_VALUES, SHOAL_VECTORS};
    const int turns = runs_all_cases() && m * n <= (is_thorough() ? 65 * 65 : 17 * 17) ? 4 : 2;
    for (int i = 0; i < turns; i++) {
        trial t = begin_spectra(routine, jobs[i], m, n, 5 * index + i, spectral_batch(m, n));
        run_as_described(&t);
    }
}

/* Shared memory ends before 176. The SIMT runner takes one larger size, in double. */
static inline void check_square_blocks(const routine_description *routine) {
    const int sizes[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,   9,   12,  16,
                         17, 24, 32, 33, 40, 48, 64, 65, 128, 176, 250, 512};
    const int largest = is_thorough() ? 512 : runs_all_cases() ? 250 : LARGEST_EMULATED_SPECTRAL;
    for (int i = 0; i < COUNT_OF(sizes) && sizes[i] <= largest; i++)
        check_shape(routine, sizes[i], sizes[i], i);
    for (int n = 10; is_thorough() && n <= 136; n += n < 40 ? 1 : 7) {
        trial t = begin_spectra(routine, SHOAL_VECTORS, n, n, n, n < 40 ? EVERY_KIND : 3);
        run_as_described(&t);
    }
    if (!runs_all_cases() && !IS_SINGLE && !IS_COMPLEX) {
        trial t = begin_spectra(routine, SHOAL_VECTORS, 66, 66, 0, 1);
        run_as_described(&t);
    }
}

/* The sweep's batches are too short for every kind at these sizes. */
static inline void check_every_kind(const routine_description *routine) {
    const int sizes[] = {13, 21, 30, 35, 70};
    for (int i = 0; i < COUNT_OF(sizes); i++)
        if (runs_all_cases() || (sizes[i] <= LARGEST_EMULATED_SPECTRAL && takes_costly_case(i))) {
            trial t = begin_spectra(routine, SHOAL_VECTORS, sizes[i], sizes[i], i, EVERY_KIND);
            run_as_described(&t);
        }
}

/* On the SIMT runner, the precisions take in turn those with a side above 12, and none has one above 40 but
 * for a few columns. */
static inline void check_oblong_blocks(const routine_description *routine, bool is_wide) {
    const int shapes[][2] = {{3, 0},    {2, 1},    {3, 2},    {4, 3},     {6, 2},    {7, 1},
                             {8, 5},    {9, 8},    {12, 3},   {20, 4},    {17, 16},  {33, 1},
                             {32, 9},   {40, 17},  {33, 32},  {300, 2},   {64, 10},  {65, 33},
                             {150, 70}, {256, 32}, {5000, 1}, {20000, 3}, {3000, 20}};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        const int longer = shapes[i][0], shorter = shapes[i][1];
        const bool is_small = longer <= LARGEST_EMULATED_SPECTRAL || longer * shorter <= 600;
        if (longer <= 12 || runs_all_cases() || (is_small && takes_costly_case(i + is_wide)))
            check_shape(routine, is_wide ? shorter : longer, is_wide ? longer : shorter, i);
    }
}

/* Every third block is made not finite, and the others must give the bits that they gave before. */
static inline void check_neighbours(const routine_description *routine) {
    const int sizes[] = {2, 3, 4, 6, 8, 11, 16, 20, 34, 70};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        const int n = sizes[i];
        if (n > 4 && !runs_all_cases() && (n > LARGEST_EMULATED_SPECTRAL || !takes_costly_case(i)))
            continue;
        trial spoilt = begin_spectra(routine, i % 3 == 2 ? SHOAL_VALUES : SHOAL_VECTORS, n, n, i,
                                     n <= 16 ? spectral_batch(n, n) : 4),
              sound = spoilt;
        run_trial(&sound);
        for (int block = 1; block < spoilt.is.batch; block += 3)
            plant_non_finite(part_of_a(&spoilt), n, n, given_block(&spoilt.a, block));
        run_as_described(&spoilt);
        for (const operand *own = spoilt.of; own < spoilt.of + PIVOTS; own++)
            for (int block = 0; own->result && block < spoilt.is.batch; block++)
                EXPECT(block % 3 == 1 ||
                           memcmp(result_block(own, block), result_block(&sound.of[own - spoilt.of], block),
                                  packed_count(own->rows, own->columns) * entry_width(own)) == 0,
                       "block %d changed with its neighbours", block);
    }
}

/* The ratio must notice an error of 1000 n roundings in any one output, and a NaN. */
static inline void check_the_ratio(const routine_description *routine) {
    enum { N = 4 };
    trial run = begin_spectra(routine, SHOAL_VECTORS, N, N, 0, 1);
    run_as_described(&run);
    for (int slot = 0; slot < PIVOTS; slot++)
        for (int is_nan = 0; run.of[slot].result && is_nan <= 1; is_nan++) {
            real *first = (real *)run.of[slot].result, kept = *first;
            *first += is_nan ? NAN : 1000 * N * REAL_LIMIT(EPSILON) * (1 + (real)fabs((double)kept));
            EXPECT(ratio_of_block(&run, 0) >= LAPACK_THRESHOLD, "an error in operand %d passes", slot);
            *first = kept;
        }
}

/* A case by hand is block 1, between hard ones. Turns up to this take both triangles and every form. */
enum { BY_HAND = 1, HAND_TURNS = 4 };

static inline trial begin_by_hand(const routine_description *routine, shoal_job job, int m, int n, int turn,
                                  const scalar *rows) {
    const trial t = begin_spectra(routine, job, m, n, turn, 3);
    set_by_rows(&t.a, BY_HAND, rows);
    return t;
}

static inline const real *values_by_hand(const trial *t) {
    return (const real *)result_block(&t->c, BY_HAND);
}

static inline void expect_values(const trial *t, int count, const double *expected, double tolerance) {
    for (int i = 0; i < count; i++) {
        const double value = values_by_hand(t)[i];
        EXPECT(value == expected[i] || fabs(value - expected[i]) <= tolerance,
               "value %d is %.17g instead of %.17g", i, value, expected[i]);
    }
}

/* Runs a case by hand with both jobs. The values must be within that many roundings of the largest. */
static inline void check_values(const routine_description *routine, int m, int n, const scalar *rows,
                                const double *expected, int roundings) {
    const double largest = fmax(fabs(expected[0]), fabs(expected[shorter_side(m, n) - 1]));
    for (int turn = 0; turn < 2 * HAND_TURNS; turn++) {
        trial t = begin_by_hand(routine, turn < HAND_TURNS ? SHOAL_VECTORS : SHOAL_VALUES, m, n,
                                turn % HAND_TURNS, rows);
        run_as_described(&t);
        expect_values(&t, shorter_side(m, n), expected,
                      isfinite(largest) ? roundings * (double)REAL_LIMIT(EPSILON) * largest : 0);
    }
}

#endif
