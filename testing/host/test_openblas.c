/* The host's private OpenBLAS, seen from a program that links its own. The tests run in order, since a
 * process loads that copy once and keeps its buffers. */
#include "reference/oracle.h"
#include "reference/ratios.h"
#include "support/qr_checks.h"

#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/resource.h>

static shoal_queue one_thread;

static bool is_switched_off(void) {
    const char *setting = getenv("SHOAL_OPENBLAS");
    return setting && (strcasecmp(setting, "off") == 0 || strcmp(setting, "0") == 0);
}

/* Each copy maps the start of its file once. */
static int copies_loaded(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    EXPECT(maps, "cannot read the memory map");
    int count = 0;
    for (char line[1024]; fgets(line, sizeof line, maps);)
        count += strstr(line, " 00000000 ") && strstr(line, "/libopenblas");
    fclose(maps);
    return count;
}

static long process_status(const char *field) {
    FILE *status = fopen("/proc/self/status", "r");
    EXPECT(status, "cannot read the process's status");
    long value = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, field, strlen(field)) == 0)
            value = strtol(line + strlen(field), NULL, 10);
    fclose(status);
    EXPECT(value > 0, "the status has no %s", field);
    return value;
}

typedef struct {
    shoal_trans transa, transb;
    int m, n, k;
    operand a, b, c;
} product;

static product begin_product(shoal_trans transa, shoal_trans transb, int m, int n, int k, layout form,
                             int batch) {
    begin_case("gemm %d %d, %dx%dx%d", transa, transb, m, n, k);
    product p = {transa,
                 transb,
                 m,
                 n,
                 k,
                 transa == SHOAL_NO_TRANS ? matrices(form, m, k, batch) : matrices(form, k, m, batch),
                 transb == SHOAL_NO_TRANS ? matrices(form, k, n, batch) : matrices(form, n, k, batch),
                 matrices(form, m, n, batch)};
    fill_random(&p.a), fill_random(&p.b), fill_random(&p.c);
    upload(&p.a), upload(&p.b), upload(&p.c);
    return p;
}

static shoal_status multiply(shoal_queue queue, const product *p) {
    return SHOAL(gemm_strided)(queue, p->transa, p->transb, p->m, p->n, p->k, 2, p->a.base, p->a.ld,
                               p->a.stride, p->b.base, p->b.ld, p->b.stride, -1, p->c.base, p->c.ld,
                               p->c.stride, p->c.count);
}

static void expect_product(product *p) {
    download(&p->c);
    for (int64_t i = 0; i < p->c.count; i++)
        EXPECT_RATIO(gemm_ratio(p->transa, p->transb, p->m, p->n, p->k, 2, given_block(&p->a, i),
                                given_block(&p->b, i), -1, given_block(&p->c, i), result_block(&p->c, i)),
                     BLAS_THRESHOLD, i);
}

static void small_blocks_load_nothing(void **state) {
    (void)state;
    product p = begin_product(SHOAL_NO_TRANS, SHOAL_NO_TRANS, 128, 128, 128, STRIDED_TIGHT, 1);
    EXPECT_SUCCESS(multiply(one_thread, &p));
    expect_product(&p);
    EXPECT(copies_loaded() == 1, "%d copies are loaded", copies_loaded());
}

/* There is room for the library but not for a buffer, without which OpenBLAS would never return. */
static void a_lack_of_memory_leaves_the_work_to_shoal(void **state) {
    (void)state;
    product p = begin_product(SHOAL_NO_TRANS, SHOAL_NO_TRANS, 130, 130, 130, STRIDED_TIGHT, 1);
    const long threads = process_status("Threads:");
    struct rlimit before;
    EXPECT(getrlimit(RLIMIT_AS, &before) == 0, "cannot read the limit");
    const struct rlimit tight = {((rlim_t)process_status("VmSize:") << 10) + (100 << 20), before.rlim_max};
    EXPECT(setrlimit(RLIMIT_AS, &tight) == 0, "cannot set the limit");
    const shoal_status status = multiply(one_thread, &p);
    EXPECT(setrlimit(RLIMIT_AS, &before) == 0, "cannot lift the limit");
    EXPECT_SUCCESS(status);
    EXPECT(process_status("Threads:") == threads, "loading started threads");
    expect_product(&p);
}

static void the_users_copy_is_left_alone(void **state) {
    (void)state;
    product p = begin_product(SHOAL_NO_TRANS, SHOAL_NO_TRANS, 100, 100, 300, STRIDED_TIGHT, 1);
    openblas_set_num_threads(2);
    const int wanted = openblas_get_num_threads();
    const long threads = process_status("Threads:");
    EXPECT_SUCCESS(multiply(one_thread, &p));
    EXPECT(openblas_get_num_threads() == wanted, "the thread count is now %d", openblas_get_num_threads());
    EXPECT(process_status("Threads:") == threads, "the call started threads");
    openblas_set_num_threads(1);
    EXPECT(copies_loaded() == (is_switched_off() ? 1 : 2), "%d copies are loaded", copies_loaded());
    expect_product(&p);
    /* Shoal's own kernel adds this many terms in another order. */
    const size_t count = packed_count(p.m, p.n);
    scalar *expected = case_copy(p.c.given, count);
    oracle_gemm(p.transa, p.transb, p.m, p.n, p.k, 2, p.a.given, p.b.given, -1, expected);
    EXPECT((memcmp(expected, p.c.result, count * sizeof(scalar)) == 0) != is_switched_off(),
           "the wrong kernel ran");
}

static void every_transpose_on_several_threads(void **state) {
    (void)state;
    for (int turn = 0; turn < 3; turn++) {
        product p =
            begin_product((shoal_trans)(SHOAL_NO_TRANS + turn),
                          (shoal_trans)(SHOAL_NO_TRANS + (turn + 1) % 3), 141, 119, 131, STRIDED_PADDED, 2);
        EXPECT_SUCCESS(multiply(test_queue, &p));
        expect_product(&p);
    }
}

/* On the right, a solve's products have transposed results, and conjugates without transposes. */
static void solves_reach_it_from_both_sides(void **state) {
    (void)state;
    enum { ORDER = 260, SIDES = 131 };
    for (int turn = 0; turn < 4; turn++) {
        const shoal_side side = turn < 2 ? SHOAL_LEFT : SHOAL_RIGHT;
        const shoal_trans trans = turn % 2 ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
        const int m = side == SHOAL_LEFT ? ORDER : SIDES, n = ORDER + SIDES - m;
        begin_case("trsm %d %d", side, trans);
        operand a = matrices(STRIDED_PADDED, ORDER, ORDER, 1), b = matrices(STRIDED_PADDED, m, n, 1);
        fill_triangles(&a, SHOAL_LOWER, SHOAL_NON_UNIT), fill_random(&b);
        upload(&a), upload(&b);
        EXPECT_SUCCESS(SHOAL(trsm_strided)(one_thread, side, SHOAL_LOWER, trans, SHOAL_NON_UNIT, m, n, 1,
                                           a.base, a.ld, a.stride, b.base, b.ld, b.stride, 1));
        download(&b);
        EXPECT_RATIO(
            trsm_ratio(side, SHOAL_LOWER, trans, SHOAL_NON_UNIT, m, n, 1, a.given, b.given, b.result),
            LAPACK_THRESHOLD, 0);
    }
}

/* Above 384 columns, QR takes its widest runs of reflectors. */
static void qr_in_wide_runs(void **state) {
    (void)state;
    enum { M = 401, N = 390 };
    begin_case("geqrf and orgqr");
    operand a = matrices(STRIDED_PADDED, M, N, 1), tau = vectors(STRIDED_TIGHT, N, 1, 1);
    fill_random(&a);
    upload(&a), upload(&tau);
    EXPECT_SUCCESS(SHOAL(geqrf_strided)(one_thread, M, N, a.base, a.ld, a.stride, tau.base, N, 1));
    download(&a);
    const scalar *factors = case_copy(a.result, packed_count(M, N));
    EXPECT_SUCCESS(SHOAL_ORGQR(strided)(one_thread, M, N, N, a.base, a.ld, a.stride, tau.base, N, 1));
    download(&a);
    EXPECT_RATIO(explicit_qr_ratio(M, N, a.given, a.result, factors), LAPACK_THRESHOLD, 0);
}

int main(int argc, char **argv) {
    setenv("SHOAL_BACKEND", "host", 1);
    /* The program's copy has read this already. A copy that read it now would start threads. */
    setenv("OPENBLAS_NUM_THREADS", "2", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_blocks_load_nothing),
        cmocka_unit_test(a_lack_of_memory_leaves_the_work_to_shoal),
        cmocka_unit_test(the_users_copy_is_left_alone),
        cmocka_unit_test(every_transpose_on_several_threads),
        cmocka_unit_test(solves_reach_it_from_both_sides),
        cmocka_unit_test(qr_in_wide_runs),
    };
    if (shoal_queue_create_host(&one_thread, 1))
        return EXIT_FAILURE;
    const int status = RUN_SUITE(PRECISION_LETTER "openblas", tests, argc, argv);
    return shoal_queue_destroy(one_thread) ? EXIT_FAILURE : status;
}
