/* The host's eigenvalues and singular values at one vector level. A group of small blocks sweeps until its
 * slowest has converged, and that must not show in the others. */
#include "reference/ratios.h"
#include "reference/spectral_ratios.h"
#include "support/spectral_blocks.h"

#include <fenv.h>
#include <string.h>

enum { MOST_LANES = 16 };

typedef enum { STANDARD, GENERALISED, SINGULAR, POLAR, ROUTINE_COUNT } routine;

/* gepolar leaves out P with SHOAL_VALUES. Every block has m * n entries of room in each array. */
typedef struct {
    routine which;
    shoal_job job;
    shoal_uplo uplo;
    int m, n, count;
    scalar *a, *b;
} problem;

/* `left` has the eigenvectors or U, and `right` the factor, VT or P. */
typedef struct {
    scalar *left, *right;
    real *values;
    int *info;
} results;

static size_t start_of(const problem *p, int block) {
    return packed_count(p->m, p->n) * (size_t)block;
}

static results run(const problem *p) {
    const int m = p->m, n = p->n, room = m * n;
    const results r = {case_copy(p->a, start_of(p, p->count)), case_copy(p->b, start_of(p, p->count)),
                       case_memory(start_of(p, p->count), sizeof(real)),
                       case_memory((size_t)p->count, sizeof(int))};
    if (p->which == STANDARD)
        EXPECT_SUCCESS(SHOAL_SYEV(strided)(test_queue, p->job, p->uplo, n, r.left, n, room, r.values, room,
                                           r.info, p->count));
    else if (p->which == GENERALISED)
        EXPECT_SUCCESS(SHOAL_SYGV(strided)(test_queue, p->job, p->uplo, n, r.left, n, room, r.right, n, room,
                                           r.values, room, r.info, p->count));
    else if (p->which == SINGULAR)
        EXPECT_SUCCESS(SHOAL(gesvd_strided)(test_queue, p->job, m, n, p->a, m, room, r.values, room, r.left,
                                            m, room, r.right, shorter_side(m, n), room, r.info, p->count));
    else
        EXPECT_SUCCESS(SHOAL(gepolar_strided)(test_queue, m, n, p->a, m, room, r.left, m, room,
                                              p->job == SHOAL_VECTORS ? r.right : NULL, n, room, r.info,
                                              p->count));
    return r;
}

/* The blocks take the kinds in turn. The last of each period is not finite. */
static bool is_spoilt(int block) {
    return block % SPECTRAL_PERIOD == SPECTRAL_KIND_COUNT;
}

static problem hard_problem(routine which, shoal_job job, int m, int n, int count) {
    const shoal_uplo uplo = which >= SINGULAR               ? SHOAL_FULL
                            : random_below(&test_random, 2) ? SHOAL_LOWER
                                                            : SHOAL_UPPER;
    const size_t entries = packed_count(m, n) * (size_t)count;
    const problem p = {which,
                       job,
                       uplo,
                       m,
                       n,
                       count,
                       case_memory(entries, sizeof(scalar)),
                       case_memory(entries, sizeof(scalar))};
    for (int block = 0; block < count; block++) {
        scalar *a = p.a + start_of(&p, block), *b = p.b + start_of(&p, block);
        generate_spectral(is_spoilt(block) ? RANDOM_ENTRIES : (spectral_kind)(block % SPECTRAL_PERIOD), uplo,
                          m, n, a);
        if (is_spoilt(block))
            plant_non_finite(uplo, m, n, a);
        generate_spectral(RANDOM_ENTRIES, uplo, m, n, b);
        for (int i = 0; which == GENERALISED && i < n; i++)
            b[packed_index(n, i, i)] = (real)(2 * n + i);
    }
    return p;
}

static void expect_right(const problem *p, const results *r, int block) {
    const size_t at = start_of(p, block);
    EXPECT(r->info[block] == is_spoilt(block), "block %d has info %d", block, r->info[block]);
    if (is_spoilt(block))
        return;
    const scalar *left = p->job == SHOAL_VECTORS ? r->left + at : NULL, *right = left ? r->right + at : NULL;
    const double ratio = p->which == POLAR ? polar_ratio(p->m, p->n, p->a + at, r->left + at, right)
                         : p->which == SINGULAR
                             ? svd_ratio(p->m, p->n, p->a + at, r->values + at, left, right)
                             : eigen_ratio(p->uplo, p->n, p->a + at,
                                           p->which == GENERALISED ? p->b + at : NULL, r->values + at, left);
    EXPECT(ratio < LAPACK_THRESHOLD, "block %d has a ratio of %g", block, ratio);
}

static void expect_as_alone(const problem *p, const results *crowd, int block) {
    const size_t at = start_of(p, block), room = start_of(p, 1);
    problem one = *p;
    one.count = 1, one.a += at, one.b += at;
    const results alone = run(&one);
    EXPECT(memcmp(alone.left, crowd->left + at, room * sizeof(scalar)) == 0 &&
               memcmp(alone.right, crowd->right + at, room * sizeof(scalar)) == 0 &&
               memcmp(alone.values, crowd->values + at, room * sizeof(real)) == 0 &&
               alone.info[0] == crowd->info[block],
           "block %d differs from itself alone", block);
}

/* Either side of each level's limits. */
static const struct {
    int m, n;
} shapes[] = {{1, 1},   {2, 2},   {3, 3},   {4, 4},   {6, 6},   {7, 7},   {8, 8}, {9, 9},
              {12, 12}, {13, 13}, {20, 20}, {21, 21}, {32, 32}, {33, 33}, {5, 1}, {1, 5},
              {3, 2},   {2, 3},   {16, 2},  {4, 16},  {64, 6},  {16, 64}, {65, 3}};

static bool takes_shape(routine which, int m, int n) {
    return m == n || which == SINGULAR || (which == POLAR && m > n);
}

TEST(hard_blocks_are_right_and_have_the_bits_of_lone_ones) {
    for (routine which = 0; which < ROUTINE_COUNT; which++)
        for (shoal_job job = SHOAL_VALUES; job <= SHOAL_VECTORS; job++)
            for (int i = 0; i < COUNT_OF(shapes); i++) {
                const int m = shapes[i].m, n = shapes[i].n;
                if (!takes_shape(which, m, n))
                    continue;
                begin_case("routine %d, job %d, %d x %d", which, job, m, n);
                const problem p = hard_problem(which, job, m, n, SPECTRAL_PERIOD + i % MOST_LANES);
                const results crowd = run(&p);
                for (int block = 0; block < p.count; block++)
                    expect_right(&p, &crowd, block), expect_as_alone(&p, &crowd, block);
            }
}

/* Directed rounding doubles the errors that the tests for convergence must get below. */
TEST(every_rounding_mode_converges) {
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}, orders[] = {2, 5, 34};
    for (routine which = 0; which < ROUTINE_COUNT; which++)
        for (int mode = 0; mode < COUNT_OF(modes); mode++)
            for (int i = 0; i < COUNT_OF(orders); i++) {
                begin_case("routine %d, mode %d, n = %d", which, mode, orders[i]);
                const problem p =
                    hard_problem(which, SHOAL_VALUES, orders[i], orders[i], 4 * SPECTRAL_PERIOD);
                fesetround(modes[mode]);
                const results r = run(&p);
                fesetround(FE_TONEAREST);
                for (int block = 0; block < p.count; block++)
                    EXPECT(r.info[block] == is_spoilt(block), "block %d has info %d", block, r.info[block]);
            }
}

int main(int argc, char **argv) {
    setenv("SHOAL_BACKEND", "host", 1);
    return run_suite(argc, argv);
}
