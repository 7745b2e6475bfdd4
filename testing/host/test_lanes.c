/* The host takes small blocks in groups of up to 16. These tests reach every length of a last group, every
 * lane, and groups from which hard blocks must be taken out. */
#include "support/gtsv_checks.h"
#include "support/lu_checks.h"
#include "support/rank_calls.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LANES = 16 };

/* Around the lengths of the vectors, and the largest size that goes in lanes. */
static const int orders[] = {1, 2, 3, 5, 8, 9, 16, 17, 32};

typedef enum { GETRF, GESV, GEINV, GEQRF, GELS, GECOND, GEQP3, GELSY, ROUTINE_COUNT } routine;

/* `b` is the right-hand side, or tau, and `info` may be the rank. */
typedef struct {
    operand a, b;
    integers pivots, info;
    const real *rcond;
} results;

static results run(shoal_queue queue, routine which, operand a) {
    const int n = a.rows;
    operand b = matrices(a.form, n, 1, a.count);
    fill_with(&b, 1);
    upload(&a), upload(&b);
    const int *zeros = case_memory((size_t)n * a.count, sizeof(int));
    const bool has_info = which != GEQRF && which != GECOND && which != GEQP3;
    integers pivots = upload_integers(a.form, n, a.count, zeros),
             info = upload_integers(STRIDED_TIGHT, 1, a.count, has_info ? NULL : zeros);
    real *rcond = case_memory((size_t)a.count, sizeof *rcond);
    if (which == GETRF)
        EXPECT_SUCCESS(SHOAL(getrf_strided)(queue, n, n, a.base, a.ld, a.stride, pivots.memory, pivots.ld,
                                            info.memory, a.count));
    else if (which == GESV)
        EXPECT_SUCCESS(SHOAL(gesv_strided)(queue, n, 1, a.base, a.ld, a.stride, pivots.memory, pivots.ld,
                                           b.base, b.ld, b.stride, info.memory, a.count));
    else if (which == GEINV)
        EXPECT_SUCCESS(SHOAL(geinv_strided)(queue, n, a.base, a.ld, a.stride, a.base, a.ld, a.stride,
                                            info.memory, a.count));
    else if (which == GEQRF)
        EXPECT_SUCCESS(SHOAL(geqrf_strided)(queue, n, n, a.base, a.ld, a.stride, b.base, b.stride, a.count));
    else if (which == GEQP3)
        EXPECT_SUCCESS(SHOAL(geqp3_strided)(queue, n, n, BY_STRIDE(a), pivots.memory, pivots.ld, b.base,
                                            b.stride, a.count));
    else if (which == GELSY)
        EXPECT_SUCCESS(SHOAL(gelsy_strided)(queue, n, n, 1, BY_STRIDE(a), BY_STRIDE(b), CLEAR_TOLERANCE,
                                            info.memory, a.count));
    else if (which == GECOND)
        EXPECT_SUCCESS(SHOAL(gecond_strided)(queue, n, BY_STRIDE(a), rcond, a.count));
    else
        EXPECT_SUCCESS(SHOAL(gels_strided)(queue, SHOAL_NO_TRANS, n, n, 1, a.base, a.ld, a.stride, b.base,
                                           b.ld, b.stride, info.memory, a.count));
    download(&a), download(&b);
    download_integers(&pivots), download_integers(&info);
    return (results){a, b, pivots, info, rcond};
}

/* The sign and payload of a NaN are not promised. */
static bool have_same_bits(const scalar *first, const scalar *second, size_t count) {
    const real *left = (const real *)first, *right = (const real *)second;
    for (size_t i = 0; i < count * sizeof(scalar) / sizeof(real); i++)
        if (memcmp(&left[i], &right[i], sizeof(real)) != 0 && !(isnan(left[i]) && isnan(right[i])))
            return false;
    return true;
}

static void expect_as_alone(routine which, const results *crowd, int64_t block) {
    const int n = crowd->a.rows;
    const operand a = matrices(STRIDED_TIGHT, n, n, 1);
    memcpy(a.given, given_block(&crowd->a, block), packed_count(n, n) * sizeof(scalar));
    const results alone = run(test_queue, which, a);
    EXPECT(have_same_bits(alone.a.result, result_block(&crowd->a, block), packed_count(n, n)) &&
               have_same_bits(alone.b.result, result_block(&crowd->b, block), (size_t)n) &&
               memcmp(alone.pivots.values, integers_of(&crowd->pivots, block), (size_t)n * sizeof(int)) ==
                   0 &&
               alone.info.values[0] == crowd->info.values[block] &&
               (*alone.rcond == crowd->rcond[block] || (isnan(*alone.rcond) && isnan(crowd->rcond[block]))),
           "block %d differs from itself alone", (int)block);
}

TEST(every_tail_has_the_bits_of_lone_blocks) {
    for (routine which = 0; which < ROUTINE_COUNT; which++)
        for (int batch = 2; batch <= MOST_LANES + 2; batch++) {
            const int n = orders[(batch + (int)which) % COUNT_OF(orders)];
            begin_case("routine %d, n = %d, batch %d", which, n, batch);
            const operand a = matrices(batch % 2 ? STRIDED_PADDED : STRIDED_TIGHT, n, n, batch);
            fill_random(&a);
            const results crowd = run(test_queue, which, a);
            for (int block = 0; block < batch; block++)
                expect_as_alone(which, &crowd, block);
        }
}

/* Singular, scaled and non-finite blocks share groups with ordinary ones, on threads that cut the batch
 * unevenly. */
TEST(hard_neighbours_change_no_bits) {
    static shoal_queue three_threads;
    EXPECT_SUCCESS(shoal_queue_create_host(&three_threads, 3));
    for (routine which = 0; which < ROUTINE_COUNT; which++)
        for (int i = 0; i < COUNT_OF(orders) && orders[i] <= 16; i++) {
            const int n = orders[i];
            begin_case("routine %d, n = %d", which, n);
            const operand member = matrices(STRIDED_TIGHT, n, n, 1),
                          a = matrices(STRIDED_PADDED, n, n, CROWD_PERIOD * MOST_LANES + 5);
            fill_random(&member);
            fill_crowd(&a, member.given);
            const results crowd = run(three_threads, which, a);
            for (int block = 0; block < a.count; block++)
                expect_as_alone(which, &crowd, block);
        }
    EXPECT_SUCCESS(shoal_queue_destroy(three_threads));
}

TEST(a_singular_block_in_each_lane) {
    enum { N = 6 };
    for (int lane = 0; lane <= MOST_LANES; lane++) {
        begin_case("lane %d", lane);
        const operand a = matrices(STRIDED_PADDED, N, N, MOST_LANES + 1);
        fill_random(&a);
        const int info = make_singular(&a, lane, (elimination_stage)(lane % STAGE_COUNT));
        const results r = run(test_queue, GESV, a);
        for (int block = 0; block < a.count; block++) {
            expect_info(r.info.values[block], block == lane ? info : 0, block);
            expect_factors(N, N, given_block(&a, block), result_block(&r.a, block),
                           integers_of(&r.pivots, block), r.info.values[block], block);
            expect_solution(N, 1, given_block(&a, block), given_block(&r.b, block), result_block(&r.b, block),
                            r.info.values[block], block);
        }
    }
}

static void expect_least_norm(const results *r, int64_t block, int rank) {
    const int n = r->a.rows;
    EXPECT(r->info.values[block] == rank, "block %d has rank %d, not %d", (int)block, r->info.values[block],
           rank);
    EXPECT_RATIO(gelsy_ratio(n, n, 1, given_block(&r->a, block), given_block(&r->b, block),
                             result_block(&r->a, block), result_block(&r->b, block), rank),
                 LAPACK_THRESHOLD, block);
}

/* The first group has only full ranks, the last has none, and those between have all. */
TEST(ranks_differ_between_lanes) {
    for (int i = 0; i < COUNT_OF(orders); i++) {
        const int n = orders[i];
        begin_case("n = %d", n);
        const operand a = matrices(STRIDED_PADDED, n, n, 5 * (int64_t)MOST_LANES);
        int ranks[5 * MOST_LANES];
        for (int block = 0; block < a.count; block++) {
            ranks[block] = block < MOST_LANES ? n : block % (block < 4 * MOST_LANES ? n + 1 : n);
            generate_with_rank(ranks[block], n, n, given_block(&a, block));
        }
        const results crowd = run(test_queue, GELSY, a);
        for (int block = 0; block < a.count; block++)
            expect_least_norm(&crowd, block, ranks[block]), expect_as_alone(GELSY, &crowd, block);
    }
}

/* Lanes scale nothing, so somewhere on the way to each end of the range they must give up. A diagonal block
 * needs no reflector, which leaves that to the choice of its pivots. */
TEST(condition_and_rank_at_every_scale) {
    enum { N = 4, REACH = REAL_LIMIT(MAX_EXP) - 12, KINDS = 3 };
    for (routine which = GECOND; which <= GELSY; which++) {
        begin_case("routine %d", which);
        const operand a = matrices(STRIDED_TIGHT, N, N, KINDS * (2 * (int64_t)REACH + 1));
        fill_with(&a, 0);
        for (int block = 0; block < a.count; block++) {
            if (block % KINDS)
                generate_with_rank(N + 1 - block % KINDS, N, N, given_block(&a, block));
            for (int k = 0; block % KINDS == 0 && k < N; k++)
                given_block(&a, block)[packed_index(N, k, k)] = (real)(k + 1);
            const int exponent = block / KINDS - REACH;
            scale_block(&a, block, (real)ldexp(1, exponent));
        }
        const results r = run(test_queue, which, a);
        for (int block = 0; block < a.count; block++)
            if (which == GECOND)
                EXPECT_RATIO(rcond_ratio(N, given_block(&a, block), r.rcond[block]), LAPACK_THRESHOLD, block);
            else if (which == GEQP3)
                expect_pivoted_qr(N, N, given_block(&a, block), result_block(&r.a, block),
                                  integers_of(&r.pivots, block), result_block(&r.b, block), block);
            else
                expect_least_norm(&r, block, block % KINDS == 2 ? N - 1 : N);
    }
}

/* A, B and X are all in range, but the product of A(1, 2) and X(2) is not. */
TEST(a_substitution_that_overflows_unscaled) {
    begin_case("gelsy with a tolerance of 0");
    const int exponent_of_a = REAL_LIMIT(MAX_EXP) * 5 / 16,
              exponent_of_b = REAL_LIMIT(MAX_EXP) - exponent_of_a;
    const real large = (real)ldexp(1, exponent_of_a), given = (real)ldexp(1, exponent_of_b);
    scalar a[4] = {large, 0, large, 0x1p-10F}, b[2] = {0, given};
    int rank = 0;
    EXPECT_SUCCESS(SHOAL(gelsy_strided)(test_queue, 2, 2, 1, a, 2, 4, b, 2, 2, 0, &rank, 1));
    EXPECT(rank == 2 && b[0] == -1024 * given && b[1] == 1024 * given, "the rank is %d, and X(1) is %g", rank,
           (double)(real)b[0]);
}

/* Lengths lie around the pieces in which rows are gathered. */
TEST(a_failing_system_in_each_lane) {
    const int lengths[] = {3, 7, 31, 32, 33, 65}, increments[] = {1, INTERLEAVED, -1, 2};
    for (int lane = 0; lane <= MOST_LANES; lane++)
        for (int i = 0; i < COUNT_OF(increments); i++) {
            const gtsv_case is = {SHOAL_GTSV_PIVOT, false, lengths[lane % COUNT_OF(lengths)], lane};
            systems s =
                begin_systems(is, STRIDED_PADDED, increments[i], increments[i], MOST_LANES + 1 + lane);
            for (int block = 0; block < s.x.count; block++)
                generate(&s, block, block == lane ? ZERO_COLUMN : block % 2 ? GENERAL : DOMINANT);
            solve(&s);
            for (int block = 0; block < s.x.count; block++)
                (block == lane ? expect_singular : expect_solved)(&s, block);
        }
}

/* A product that adds to C shows a block that was done twice, or not at all. Some shapes fill many groups,
 * and there are more of the others than groups can be open. */
TEST(mixed_sizes_are_each_done_once) {
    enum { COUNT = 700, BOUND = 9, LARGEST_LD = BOUND + 2, ROOM = LARGEST_LD * BOUND };
    begin_case("mixed sizes");
    int m[COUNT], n[COUNT], ld[COUNT];
    scalar *a[COUNT], *c[COUNT], *ones = case_memory(ROOM, sizeof(scalar));
    for (int i = 0; i < ROOM; i++)
        ones[i] = 1;
    const scalar *b[COUNT];
    for (int block = 0; block < COUNT; block++) {
        const bool is_common = block % 2;
        m[block] = is_common ? 1 + block / 2 % 3 : random_below(&test_random, BOUND + 1);
        n[block] = is_common ? m[block] : random_below(&test_random, BOUND + 1);
        ld[block] = m[block] + 1 + (is_common ? 0 : random_below(&test_random, 2));
        a[block] = case_memory(ROOM, sizeof(scalar));
        b[block] = ones;
        c[block] = case_memory(ROOM, sizeof(scalar));
        for (int i = 0; i < ROOM; i++)
            a[block][i] = (real)block, c[block][i] = 1;
    }
    EXPECT_SUCCESS(SHOAL(gemm_vbatched)(test_queue, SHOAL_NO_TRANS, SHOAL_NO_TRANS, m, n, m, BOUND, BOUND,
                                        BOUND, 1, a, ld, b, ld, 1, c, ld, COUNT));
    EXPECT_SUCCESS(shoal_queue_sync(test_queue));
    for (int block = 0; block < COUNT; block++)
        for (int i = 0; i < ROOM; i++) {
            const bool is_inside = i % ld[block] < m[block] && i / ld[block] < n[block];
            EXPECT(c[block][i] == (real)(1 + (is_inside ? block * m[block] : 0)), "block %d is wrong at %d",
                   block, i);
        }
}

/* On x86-64 only the baseline lacks fused products, which keep the last bit of (1 + e)(1 - e) - 1. */
TEST(the_level_follows_the_setting) {
    begin_case("a fused product");
    const real e = REAL_LIMIT(EPSILON);
    const scalar a[2] = {1, 1 + e}, b[2] = {-1, 1 - e};
    scalar c = 1;
    EXPECT_SUCCESS(SHOAL(gemm_strided)(test_queue, SHOAL_NO_TRANS, SHOAL_NO_TRANS, 1, 1, 2, 1, a, 1, 0, b, 2,
                                       0, 0, &c, 1, 1, 1));
#if defined(__x86_64__) && !defined(__FMA__) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
    const char *level = getenv("SHOAL_HOST_SIMD");
    if (level) {
        EXPECT(c == (strcmp(level, "baseline") == 0 ? 0 : -e * e), "%s gave %g", level, (double)(real)c);
        return;
    }
#endif
    skip();
}

int main(int argc, char **argv) {
    setenv("SHOAL_BACKEND", "host", 1);
    return run_suite(argc, argv);
}
