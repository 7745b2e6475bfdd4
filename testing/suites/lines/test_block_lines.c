/* btsv, bttrf and bttrs. */
#include "routines/lines.h"
#include "support/line_systems.h"
#include "support/trial.h"

enum { KINDS_OF_CALL = 4 };

/* btsv, and then bttrf with bttrs, each plain and periodic. */
static trial begin_lines(int kind, int rows, int b, int turn, int batch) {
    const routine_description *routine = kind >= 2 ? &ROUTINE(bttrs)
                                         : kind    ? &ROUTINE(btsv_periodic)
                                                   : &ROUTINE(btsv);
    const routine_call is = {
        .n = rows, .b = b, .is_periodic = kind % 2, .form = turn % 7 == 6 ? VBATCHED : STRIDED};
    begin_case("lines of kind %d, %d rows of %d, turn %d, batch %d", kind, rows, b, turn, batch);
    return make_trial(routine, is, is.form == VBATCHED ? POINTERS_TIGHT : some_layout(turn), batch);
}

static line_system line_in(const trial *t, int block) {
    void *of[FACTORS];
    for (int slot = 0; slot < FACTORS; slot++)
        of[slot] = given_block(&t->of[slot], block);
    return line_of(&t->is, of);
}

/* The lines take the kinds from `first` on in turn. */
static void run_with_kinds(trial *t, int first) {
    line_kind *kinds = case_memory((size_t)t->a.count, sizeof *kinds);
    for (int block = 0; block < t->a.count; block++) {
        const line_system line = line_in(t, block);
        generate_line(&line, kinds[block] = (line_kind)((first + block) % LINE_KIND_COUNT));
    }
    t->notes = kinds;
    run_as_described(t);
}

TEST(every_size_of_block) {
    const int sizes[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 13, 16, 17, 21, 32, 33, 64},
              lengths[] = {1, 2, 3, 4, 11};
    for (int i = 0; i < COUNT_OF(sizes) * COUNT_OF(lengths); i++)
        for (int kind = 0; kind < KINDS_OF_CALL; kind++) {
            const int b = sizes[i / COUNT_OF(lengths)], rows = lengths[i % COUNT_OF(lengths)];
            if ((b > 5 && !takes_costly_case(i + kind)) || (rows * b > 200 && !runs_all_cases()))
                continue;
            trial t = begin_lines(kind, rows, b, i + kind, b <= 5 ? 19 : b <= 16 ? 7 : 3);
            t.has_info = i % 6 != 0;
            if (i % 4 == 1)
                t.a.count = t.of[LOWER].count = t.of[UPPER].count = 1;
            if (i % 3 == 0)
                fill_as_described(&t), run_as_described(&t);
            else
                run_with_kinds(&t, b <= 16 ? 0 : i);
        }
}

/* A GPU takes these by cyclic reduction, and bttrf keeps the longest that way on the host too. */
TEST(few_long_lines) {
    const int shapes[][2] = {{33, 18}, {256, 7}, {257, 3}, {600, 2}, {2049, 1}, {2500, 2}};
    for (int i = 0; i < COUNT_OF(shapes) * LINE_KIND_COUNT; i++)
        for (int kind = 0; kind < KINDS_OF_CALL; kind++) {
            const int *shape = shapes[i / LINE_KIND_COUNT];
            if (!takes_costly_case(i + kind) || (!runs_all_cases() && (i / 2 + kind / 2) % 2))
                continue;
            trial t = begin_lines(kind, shape[0], shape[1], i % 4, shape[1] > 16 ? 1 : 2);
            run_with_kinds(&t, i);
        }
}

static void expect_failure_of(const trial *t, int block) {
    const line_system line = line_in(t, block);
    expect_line_solved(&line, LINE_ZERO_COLUMN, given_block(&t->x, block), result_block(&t->x, block),
                       t->info.values + block, block);
}

TEST(a_line_that_is_not_finite_spoils_no_other) {
    for (int turn = 0; turn < 6 * KINDS_OF_CALL; turn++) {
        const int b = turn % 2 ? 3 : 18, slot = turn % 3 == 0 ? X : turn % 3 == 1 ? DIAGONAL : UPPER;
        trial t = begin_lines(turn / 6, 4, b, turn, 3);
        for (int block = 0; block < 3; block++) {
            const line_system line = line_in(&t, block);
            generate_line(&line, LINE_DOMINANT);
        }
        given_block(&t.of[slot], 1)[random_below(&test_random, 3 * b)] = turn % 4 < 2 ? NAN : INFINITY;
        run_trial(&t);
        expect_right(&t, 0), expect_failure_of(&t, 1), expect_right(&t, 2);
    }
}

TEST(blocks_by_hand) {
    for (int kind = 0; kind < KINDS_OF_CALL; kind += 2) {
        trial t = begin_lines(kind, 1, 3, 0, 3);
        const real tiny = (real)ldexp(1, IS_SINGLE ? -140 : -1060), huge = (real)1e30;
        const scalar blocks[] = {1,        4,          7, 2,          5,        8, 3, 6, 9,
                                 1,        (real)-1.5, 0, (real)-1.5, huge,     0, 0, 0, 1,
                                 8 * tiny, 2 * tiny,   0, 2 * tiny,   8 * tiny, 0, 0, 0, tiny};
        const scalar sides[] = {6, 15, 24, (real)-0.5, huge, 1, 10 * tiny, 10 * tiny, tiny};
        memcpy(t.a.given, blocks, sizeof blocks), memcpy(t.x.given, sides, sizeof sides);
        run_trial(&t);
        expect_failure_of(&t, 0);
        for (int i = 3; i < 9; i++)
            EXPECT(t.info.values[i / 3] == 0 && cabs((double complex)t.x.result[i] - 1) < 8 * ROUNDOFF,
                   "entry %d is %g", i, (double)t.x.result[i]);
    }
}

/* Ever less dominant, so that some pass each of the tests by which a fast path is trusted. */
TEST(lines_on_the_edge_of_stability) {
    for (int turn = 0; turn < 3 * KINDS_OF_CALL; turn++) {
        const int b = (const int[]){2, 5, 8}[turn % 3], rows = 2 + turn % 5,
                  batch = runs_all_cases() ? 600 : 24;
        trial t = begin_lines(turn / 3, rows, b, 0, batch);
        for (int i = 0; i < batch * rows * b; i++)
            t.a.given[packed_index(b, i % b, i)] += (real)(2.5 * sqrt(b) * i / (batch * rows * b));
        run_trial(&t);
        for (int block = 0; block < batch; block++) {
            const line_system line = line_in(&t, block);
            expect_line_solved(&line, LINE_GENERAL, given_block(&t.x, block), result_block(&t.x, block),
                               t.info.values + block, block);
        }
    }
}

/* These are well-conditioned, but elimination without interchanges grows along them. Their simple entries
 * would hide that from a simple right-hand side. */
TEST(stencils_whose_elimination_grows) {
    const real stencils[][3] = {{0, 1, 2}, {2, 1, 0}, {-3, 1, 0}, {-4, 1, 1}, {-100, 1, 100}};
    const int lengths[] = {2, 12, 20, 32, 44, 64, 90};
    for (int i = 0; i < COUNT_OF(stencils) * COUNT_OF(lengths); i++) {
        const real *stencil = stencils[i / COUNT_OF(lengths)];
        const int rows = lengths[i % COUNT_OF(lengths)], batch = 4;
        const bool is_ring = stencil[0] != -stencil[2];
        for (int kind = is_ring; kind < KINDS_OF_CALL; kind += 2) {
            trial t = begin_lines(kind, rows, 1, 0, batch);
            for (int row = 0; row < rows * batch; row++)
                t.of[LOWER].given[row] = stencil[0], t.a.given[row] = stencil[1],
                t.of[UPPER].given[row] = stencil[2];
            run_trial(&t);
            for (int block = 0; block < batch; block++) {
                const line_system line = line_in(&t, block);
                expect_line_solved(&line, LINE_STIFF, given_block(&t.x, block), result_block(&t.x, block),
                                   t.info.values + block, block);
            }
        }
    }
}

TEST(many_lines_that_share_their_factors) {
    for (int turn = 0; turn < 12; turn++) {
        const int batch = 37, spoilt = 3 * turn;
        trial t = begin_lines(2 + turn % 2, 1 + turn / 2 % 3 * (1 + turn / 6), 1 + turn * 3 % 8, 0, batch);
        t.a.count = t.of[LOWER].count = t.of[UPPER].count = 1;
        const line_system line = line_in(&t, 0);
        generate_line(&line, LINE_TURNED);
        given_block(&t.x, spoilt)[t.x.rows - 1] = INFINITY;
        run_trial(&t);
        for (int block = 0; block < batch; block++)
            expect_line_solved(&line, block == spoilt ? LINE_ZERO_COLUMN : LINE_TURNED,
                               given_block(&t.x, block), result_block(&t.x, block), t.info.values + block,
                               block);
    }
}

TEST(factors_of_another_kind_or_size) {
    trial t = begin_lines(3, 6, 4, 1, 2);
    run_with_kinds(&t, 0);
    const operand *factors = &t.of[FACTORS];
    for (int turn = 0; turn < 3; turn++) {
        operand x = vectors(STRIDED_TIGHT, turn == 0 ? 20 : turn == 1 ? 18 : 24, 1, 2);
        upload(&x);
        integers info = upload_integers(STRIDED_TIGHT, 1, 2, NULL);
        EXPECT_SUCCESS((turn == 2 ? SHOAL(bttrs_strided) : SHOAL(bttrs_periodic_strided))(
            test_queue, 6 - (turn == 0), 4 - (turn == 1), factors->base, factors->stride, x.base, x.stride,
            info.memory, 2));
        download(&x), download_integers(&info);
        for (int i = 0; i < 2 * x.rows; i++)
            EXPECT(info.values[i / x.rows] == -position_of(t.is.routine, "F") && isnan((real)x.result[i]),
                   "turn %d was solved", turn);
    }
}

TEST(sizes_past_the_limits) {
    begin_case("limits");
    int64_t length = 0;
    scalar *memory = case_upload(case_memory(64, sizeof(scalar)), 64 * sizeof(scalar));
    shoal_queue q = test_queue;
    EXPECT_REFUSED(shoal_bttrf_length(2, 1025, &length), "b is 1025");
    EXPECT_REFUSED(shoal_bttrf_periodic_length(1 << 29, 3, &length), "rows is 536870912");
    EXPECT_REFUSED(SHOAL(btsv_strided)(q, 1, 1025, NULL, memory, NULL, 0, memory, 0, NULL, 1),
                   "b is 1025, but must be at most 1024");
    EXPECT_REFUSED(SHOAL(bttrs_strided)(q, INT32_MAX, 2, memory, 0, memory, 0, NULL, 1),
                   "rows is 2147483647, but must be at most 536870912");
    EXPECT_REFUSED(SHOAL(bttrf_strided)(q, 1, 2, NULL, memory, NULL, 0, memory + 4, 9, NULL, 1),
                   "ldf is 9, but must be at least");
    EXPECT_REFUSED(SHOAL(bttrf_strided)(q, 1, 2, NULL, memory + 9, NULL, 0, memory, 0, NULL, 1),
                   "F overlaps D");
}
