#include "support/rank_calls.h"

typedef struct {
    operand a, b;
    real tolerance;
    const int *rank;
} systems;

typedef struct {
    int m, n, nrhs;
} shape;

/* One for each kind of kernel. */
static const shape regimes[] = {{3, 2, 1}, {8, 8, 1},   {20, 4, 1}, {15, 13, 1},
                                {6, 5, 3}, {30, 20, 3}, {4, 9, 2}};

/* The rows of B that must not be read are NaN. */
static void fill_right_sides_for(int m, const operand *b) {
    fill_random(b);
    for (size_t i = 0; i < packed_count(b->rows, b->columns) * (size_t)b->count; i++)
        b->given[i] = i % (size_t)b->rows < (size_t)m ? b->given[i] : NAN;
}

/* Full for an even block. The others lack one, half or all. */
static int rank_for(int64_t block, int m, int n) {
    const int full = shorter_side(m, n);
    return block % 2 == 0 || full == 0 ? full : block % 6 == 1 ? full - 1 : block % 6 == 3 ? full / 2 : 0;
}

static systems begin_systems(int turn, shape is, int64_t batch) {
    begin_case("gelsy of %d x %d with %d, layout %d", is.m, is.n, is.nrhs, some_layout(turn));
    const systems s = {matrices(some_layout(turn), is.m, is.n, batch),
                       matrices(some_layout(turn + 2), longer_side(is.m, is.n), is.nrhs, batch),
                       CLEAR_TOLERANCE, NULL};
    for (int64_t block = 0; block < batch; block++)
        generate_with_rank(rank_for(block, is.m, is.n), is.m, is.n, given_block(&s.a, block));
    fill_right_sides_for(is.m, &s.b);
    return s;
}

static shoal_status call(const systems *s, int *rank) {
    const operand *a = &s->a, *b = &s->b;
    return uses_pointers(a->form)
               ? SHOAL(gelsy_batched)(test_queue, a->rows, a->columns, b->columns, BY_POINTERS(*a),
                                      BY_POINTERS(*b), s->tolerance, rank, a->count)
               : SHOAL(gelsy_strided)(test_queue, a->rows, a->columns, b->columns, BY_STRIDE(*a),
                                      BY_STRIDE(*b), s->tolerance, rank, a->count);
}

static void run(systems *s) {
    int *rank = upload_results(s->a.count, sizeof *rank);
    upload(&s->a), upload(&s->b);
    EXPECT_SUCCESS(call(s, rank));
    download(&s->a), download(&s->b);
    s->rank = DOWNLOADED(rank, s->a.count);
}

static void expect_solved(const systems *s, int64_t block, int rank) {
    EXPECT(!s->rank || s->rank[block] == rank, "block %d has rank %d, not %d", (int)block, s->rank[block],
           rank);
    EXPECT_RATIO(gelsy_ratio(s->a.rows, s->a.columns, s->b.columns, given_block(&s->a, block),
                             given_block(&s->b, block), result_block(&s->a, block),
                             result_block(&s->b, block), rank),
                 LAPACK_THRESHOLD, block);
}

static void check_every_rank(int turn, shape is, int64_t batch) {
    systems s = begin_systems(turn, is, batch);
    run(&s);
    for (int64_t block = 0; block < batch; block++)
        expect_solved(&s, block, rank_for(block, is.m, is.n));
}

TEST(every_size_and_rank) {
    for (int n = 0; n <= 33; n++)
        check_every_rank(n, (shape){n, n, 1}, n <= 8 ? 71 : 7);
}

/* The last two do not fit on chip. */
TEST(oblongs_and_right_sides) {
    const shape shapes[] = {{3, 0, 2},   {5, 1, 1},     {7, 3, 0},    {4, 3, 40}, {20, 4, 1},
                            {32, 3, 1},  {16, 9, 1},    {33, 12, 2},  {11, 6, 9}, {40, 17, 19},
                            {90, 50, 1}, {20000, 3, 2}, {250, 236, 1}};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        const shape is = shapes[i];
        check_every_rank(i, is, is.m < 100 ? 9 : 2);
        if (is.n < 100)
            check_every_rank(i + 1, (shape){is.n, is.m, is.nrhs}, is.m < 100 ? 9 : 2);
    }
}

TEST(scales_anywhere_in_the_range) {
    const real of_a[] = {HUGE_SCALE, TINY_SCALE, 64, 0x1p-40F, NEAR_UNDERFLOW, 1},
               of_b[] = {HUGE_SCALE / 64, TINY_SCALE, HUGE_SCALE * 3, TINY_SCALE / 64, 1, 0};
    for (int i = 0; i < COUNT_OF(regimes); i++) {
        systems s = begin_systems(i, regimes[i], 2 * (int64_t)COUNT_OF(of_a));
        /* The subnormal entries have few digits. */
        s.tolerance = IS_SINGLE ? (real)2e-3 : CLEAR_TOLERANCE;
        for (int block = 0; block < s.a.count; block++)
            scale_block(&s.a, block, of_a[block / 2]), scale_block(&s.b, block, of_b[block / 2]);
        run(&s);
        for (int block = 0; block < s.a.count; block++)
            expect_solved(&s, block, rank_for(block, s.a.rows, s.a.columns));
    }
}

TEST(blocks_that_are_not_finite) {
    for (int i = 0; i < COUNT_OF(regimes); i++) {
        systems s = begin_systems(i + 1, regimes[i], 5);
        spoil_three_blocks(&s.a);
        given_block(&s.b, 4)[s.a.rows - 1] = INFINITY;
        run(&s);
        expect_solved(&s, 0, rank_for(0, s.a.rows, s.a.columns));
        for (int block = 1; block < 5; block++) {
            EXPECT(s.rank[block] == (block < 4 ? -1 : s.rank[0]), "block %d has rank %d", block,
                   s.rank[block]);
            for (int j = 0; j < s.b.columns; j++)
                for (int k = 0; k < s.a.columns; k++)
                    EXPECT(is_finite(result_block(&s.b, block)[packed_index(s.b.rows, k, j)]) ==
                               (block == 4 && j > 0),
                           "block %d, entry (%d, %d)", block, k, j);
        }
    }
}

TEST(the_tolerance_decides_the_rank) {
    const real tolerances[] = {-1, 0, 0x1p-11F, 0x1p-9F, 1};
    for (int i = 0; i < COUNT_OF(regimes); i++)
        for (int t = 0; t < COUNT_OF(tolerances); t++) {
            systems s = begin_systems(i + t, regimes[i], 1);
            const int full = shorter_side(s.a.rows, s.a.columns);
            fill_with(&s.a, 0);
            for (int k = 0; k < full; k++)
                s.a.given[packed_index(s.a.rows, k, k)] = k == 0 ? 0x1p-10F : 1;
            s.tolerance = tolerances[t];
            run(&s);
            expect_solved(&s, 0, t < 3 ? full : t == 3 ? full - 1 : 0);
        }
}

/* Kahan's triangle is nearly singular, but neither its diagonal nor pivoting shows that. */
TEST(a_deficiency_that_the_diagonal_hides) {
    for (int n = 16; n <= 24; n += 8) {
        systems s = begin_systems(n, (shape){n, n, 1}, 1);
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++)
                s.a.given[packed_index(n, i, j)] = (real)(pow(0.8, i) * pow(0.999, j) *
                                                          (i == j  ? 1
                                                           : i < j ? -0.6
                                                                   : 0));
        s.tolerance = (real)1e-3;
        run(&s);
        EXPECT(*s.rank > n / 3 && *s.rank < n, "the rank is %d", *s.rank);
    }
}

TEST(by_hand) {
    systems s = begin_systems(0, (shape){3, 2, 1}, 1);
    set_by_rows(&s.a, 0, (const scalar[]){1, 2, 2, 4, 3, 6});
    set_by_rows(&s.b, 0, (const scalar[]){5, 10, 15});
    s.tolerance = -1;
    run(&s);
    expect_solved(&s, 0, 1);
    EXPECT(relative_difference(2, s.b.result, (const scalar[]){1, 2}) < LAPACK_THRESHOLD * ROUNDOFF,
           "x is not (1, 2)");
}

TEST(rank_may_be_null) {
    for (int i = 0; i < COUNT_OF(regimes); i++) {
        systems s = begin_systems(i, regimes[i], 2);
        upload(&s.a), upload(&s.b);
        EXPECT_SUCCESS(call(&s, NULL));
        download(&s.a), download(&s.b);
        for (int block = 0; block < 2; block++)
            expect_solved(&s, block, rank_for(block, s.a.rows, s.a.columns));
    }
}

TEST(a_tolerance_of_nan_is_refused) {
    systems s = begin_systems(0, regimes[0], 2);
    upload(&s.a), upload(&s.b);
    s.tolerance = NAN;
    EXPECT_REFUSED(call(&s, NULL), "tolerance");
    expect_unchanged(&s.a), expect_unchanged(&s.b);
}

static void check_mixed_sizes(shape largest, shape bounds) {
    begin_case("gelsy_vbatched up to %d x %d with %d", largest.m, largest.n, largest.nrhs);
    const sizes *m = draw_sizes(largest.m, bounds.m), *n = draw_sizes(largest.n, bounds.n),
                *nrhs = draw_sizes(largest.nrhs, bounds.nrhs);
    sizes rows = {0};
    for (int i = 0; i < BATCH; i++)
        rows.of[i] = longer_side(m->of[i], n->of[i]);
    mixed *a = make_mixed(m, n, 1), *b = make_mixed(&rows, nrhs, 1);
    for (int i = 0; i < BATCH; i++)
        generate_with_rank(rank_for(i, m->of[i], n->of[i]), m->of[i], n->of[i], a->blocks[i].given),
            fill_right_sides_for(m->of[i], &b->blocks[i]);
    upload_mixed(a), upload_mixed(b);
    int *rank = upload_results(BATCH, sizeof *rank);
    EXPECT_SUCCESS(SHOAL(gelsy_vbatched)(test_queue, m->each, n->each, nrhs->each, m->bound, n->bound,
                                         nrhs->bound, MIXED(a), MIXED(b), CLEAR_TOLERANCE, rank, BATCH));
    rank = DOWNLOADED(rank, BATCH);
    for (int i = 0; i < BATCH; i++) {
        EXPECT(rank[i] == rank_for(i, m->of[i], n->of[i]), "block %d has rank %d", i, rank[i]);
        EXPECT_RATIO(gelsy_ratio(m->of[i], n->of[i], nrhs->of[i], given(a, i), given(b, i), fetched(a, i),
                                 fetched(b, i), rank[i]),
                     LAPACK_THRESHOLD, i);
    }
}

TEST(mixed_sizes) {
    check_mixed_sizes((shape){30, 4, 1}, (shape){30, 4, 1});
    check_mixed_sizes((shape){20, 16, 1}, (shape){20, 16, 1});
    check_mixed_sizes((shape){40, 50, 5}, (shape){INT32_MAX, INT32_MAX, INT32_MAX});
    check_mixed_sizes((shape){0, 3, 2}, (shape){0, 3, 2});
}
