/* The _grid form of every line solver. */
#include "support/line_systems.h"

#include <string.h>

enum { MOST_AXES = 4 };

static int below(int count) {
    return random_below(&test_random, count);
}

/* Everything between its points is NaN. */
typedef struct {
    operand all;
    int64_t steps[MOST_AXES], first;
    int entries;
} field;

typedef struct {
    int rank, sizes[MOST_AXES], axis, lines;
} grid_shape;

/* The axes with a bit in `shared` get a step of 0. Steps grow along the axes from `fastest` on. */
static field make_field(const grid_shape *grid, int entries, int ghosts, unsigned shared, int fastest) {
    field made = {.entries = entries};
    int64_t count = entries + (ghosts > 1);
    for (int i = 0; i < grid->rank; i++) {
        const int axis = (fastest + i) % grid->rank;
        made.steps[axis] = shared >> axis & 1 ? 0 : count;
        made.first += ghosts * made.steps[axis];
        count *= shared >> axis & 1 ? 1 : grid->sizes[axis] + 2 * ghosts;
    }
    made.all = vectors(STRIDED_TIGHT, (int)count, 1, 1);
    fill_with(&made.all, NAN);
    return made;
}

/* Copies a line from a packed array into a field's entries, or back. */
static void move_line(const grid_shape *grid, const field *layout_of, scalar *entries, int line,
                      scalar *packed, bool stores) {
    entries += layout_of->first;
    for (int axis = 0; axis < grid->rank; axis++)
        if (axis != grid->axis)
            entries += line % grid->sizes[axis] * layout_of->steps[axis], line /= grid->sizes[axis];
    for (int i = 0; i < grid->sizes[grid->axis];
         i++, entries += layout_of->steps[grid->axis], packed += layout_of->entries)
        memcpy(stores ? entries : packed, stores ? packed : entries,
               sizeof *packed * (size_t)layout_of->entries);
}

typedef struct {
    grid_shape grid;
    line_system line; /* with room for one */
    bool has_blocks, factors_first;
    field diagonals[5], x;
    int *info;
} grid_case;

#define RING(name) (c->line.is_periodic ? SHOAL(name##_periodic_grid) : SHOAL(name##_grid))
#define GRID c->grid.rank, c->grid.sizes, c->grid.axis
#define AT(own) ((own).all.base + (own).first)
#define THREE AT(c->diagonals[0]), AT(c->diagonals[1]), AT(c->diagonals[2])
#define FIVE THREE, AT(c->diagonals[3]), AT(c->diagonals[4])
#define SIDES AT(c->x), c->x.steps, c->info

static shoal_status solve_at_once(const grid_case *c) {
    const int64_t *steps = c->diagonals->steps;
    return c->has_blocks        ? RING(btsv)(test_queue, GRID, c->line.b, THREE, steps, SIDES)
           : c->line.sides == 2 ? RING(gpsv)(test_queue, GRID, FIVE, steps, SIDES)
                                : RING(gtsv)(test_queue, SHOAL_GTSV_AUTO, GRID, THREE, steps, SIDES);
}

static shoal_status factor_and_solve(const grid_case *c) {
    const int64_t *steps = c->diagonals->steps;
    int64_t length = 0;
    EXPECT_SUCCESS(c->has_blocks ? shoal_bttrf_periodic_length(c->line.rows, c->line.b, &length)
                                 : shoal_gptrf_periodic_length(c->line.rows, &length));
    operand factors = vectors(STRIDED_TIGHT, (int)length, 1, c->grid.lines);
    upload(&factors);
    EXPECT_SUCCESS(
        c->has_blocks ? RING(bttrf)(test_queue, GRID, c->line.b, THREE, steps, factors.base, length, c->info)
        : c->line.sides == 2 ? RING(gptrf)(test_queue, GRID, FIVE, steps, factors.base, length, c->info)
                             : RING(gttrf)(test_queue, GRID, THREE, steps, factors.base, length, c->info));
    return c->has_blocks ? RING(bttrs)(test_queue, GRID, c->line.b, factors.base, length, SIDES)
                         : (c->line.sides == 2 ? RING(gptrs) : RING(gttrs))(test_queue, GRID, factors.base,
                                                                            length, SIDES);
}

static grid_case draw_case(int turn) {
    grid_case c = {{1 + turn / 12 % MOST_AXES, .lines = 1},
                   {.b = 1, .sides = turn % 3 == 1 ? 2 : 1, .is_periodic = turn / 3 % 2},
                   turn % 3 == 2,
                   .factors_first = turn / 6 % 2};
    c.grid.axis = turn / 48 % c.grid.rank;
    for (int axis = 0; axis < c.grid.rank; axis++) {
        c.grid.sizes[axis] = 1 + below(axis == c.grid.axis ? 12 : axis == 0 && !c.has_blocks ? 19 : 3);
        c.grid.lines *= axis == c.grid.axis ? 1 : c.grid.sizes[axis];
    }
    c.line.rows = c.grid.sizes[c.grid.axis], c.line.b = c.has_blocks ? 1 + below(4) : 1;
    const int ghosts = below(3), fastest = below(4) ? 0 : below(c.grid.rank),
              own_ghosts = below(2) ? ghosts : 0;
    const unsigned shared = (below(2) ? 0 : below(2) ? ~0U : (unsigned)below(16)) & ~(1U << c.grid.axis);
    c.x = make_field(&c.grid, c.line.b, ghosts, 0, fastest);
    for (int i = 0; i <= 2 * c.line.sides; i++) {
        c.diagonals[i] = make_field(&c.grid, c.line.b * c.line.b, own_ghosts, shared, fastest);
        c.line.diagonals[i] = case_memory(packed_count(c.line.b * c.line.b, c.line.rows), sizeof(scalar));
    }
    return c;
}

static void move_matrix(const grid_case *c, int line, bool stores) {
    for (int i = 0; i <= 2 * c->line.sides; i++)
        move_line(&c->grid, &c->diagonals[i], c->diagonals[i].all.given, line, c->line.diagonals[i], stores);
}

TEST(every_routine_along_every_axis) {
    for (int turn = 0; turn < 48 * MOST_AXES; turn++) {
        begin_case("grid %d", turn);
        grid_case c = draw_case(turn);
        operand b = vectors(STRIDED_TIGHT, c.line.rows * c.line.b, 1, c.grid.lines);
        scalar *x = case_memory((size_t)b.rows, sizeof *x);
        fill_random(&b);
        for (int line = 0; line < c.grid.lines; line++) {
            generate_line(&c.line, below(5) ? LINE_DOMINANT : LINE_CROSSED);
            move_matrix(&c, line, true);
            move_line(&c.grid, &c.x, c.x.all.given, line, given_block(&b, line), true);
        }
        for (int i = 0; i <= 2 * c.line.sides; i++)
            upload(&c.diagonals[i].all);
        upload(&c.x.all);
        integers info = upload_integers(STRIDED_TIGHT, 1, c.grid.lines, NULL);
        c.info = info.memory;
        EXPECT_SUCCESS(c.factors_first ? factor_and_solve(&c) : solve_at_once(&c));
        download(&c.x.all), download_integers(&info);
        for (int line = 0; line < c.grid.lines; line++) {
            move_matrix(&c, line, false);
            move_line(&c.grid, &c.x, c.x.all.result, line, x, false);
            expect_line_solved(&c.line, LINE_DOMINANT, given_block(&b, line), x, info.values + line, line);
            move_line(&c.grid, &c.x, c.x.all.result, line, given_block(&b, line), true);
        }
        EXPECT(memcmp(c.x.all.given, c.x.all.result, sizeof *x * (size_t)c.x.all.rows) == 0,
               "a ghost cell was written");
    }
}

static shoal_status solve_in(scalar *memory, int rank, const int *sizes, int axis, int64_t matrix_at,
                             const int64_t *stepsa, const int64_t *stepsx) {
    const scalar *d = memory + matrix_at;
    return SHOAL(gpsv_grid)(test_queue, rank, sizes, axis, d, d, d, d, d, stepsa, memory, stepsx, NULL);
}

TEST(bad_grids) {
    begin_case("bad grids");
    operand all = vectors(STRIDED_TIGHT, 100, 1, 1);
    upload(&all);
    scalar *memory = all.base;
    const int sizes[] = {3, 2, 4};
    const int64_t steps[] = {1, 3, 6};
    EXPECT_REFUSED(solve_in(memory, 5, sizes, 0, 50, steps, steps), "gpsv_grid: rank is 5");
    EXPECT_REFUSED(solve_in(memory, 3, NULL, 0, 50, steps, steps), "sizes must not be NULL");
    EXPECT_REFUSED(solve_in(memory, 3, sizes, 3, 50, steps, steps), "axis is 3");
    EXPECT_REFUSED(solve_in(memory, 2, (const int[]){3, -2}, 0, 50, steps, steps), "sizes[1] is -2");
    EXPECT_REFUSED(solve_in(memory, 3, sizes, 1, 50, NULL, steps), "stepsa must not be NULL");
    EXPECT_REFUSED(solve_in(memory, 3, sizes, 1, 50, (const int64_t[]){1, 0, 3}, steps),
                   "stepsa[1] is 0, but must be positive");
    EXPECT_REFUSED(solve_in(memory, 3, sizes, 1, 50, (const int64_t[]){-1, 3, 6}, steps), "stepsa[0] is -1");
    EXPECT_REFUSED(solve_in(memory, 3, sizes, 1, 50, steps, (const int64_t[]){1, 3, 0}), "stepsx[2] is 0");
    EXPECT_REFUSED(solve_in(memory, 3, sizes, 1, 50, steps, (const int64_t[]){1, 3, INT64_MAX}),
                   "stepsx overflows");
    EXPECT_REFUSED(solve_in(memory, 3, sizes, 1, 50, steps, (const int64_t[]){1, 3, 5}),
                   "the points of the output x overlap");
    EXPECT_REFUSED(solve_in(memory, 3, sizes, 1, 23, steps, steps), "x overlaps ds");
    EXPECT_REFUSED(
        SHOAL(gttrs_grid)(test_queue, 3, sizes, 1, memory + 50, 0, memory, steps, (int *)(memory + 20)),
        "x overlaps info");
    EXPECT_REFUSED(SHOAL(gttrs_grid)(test_queue, 3, sizes, 1, memory + 50, 0, NULL, steps, NULL),
                   "x must not be NULL");
    EXPECT_REFUSED(SHOAL(bttrs_grid)(test_queue, 3, sizes, 1, 2, memory + 50, 0, memory, steps, NULL),
                   "points of the output x overlap");
    EXPECT_REFUSED(SHOAL(gttrs_grid)(test_queue, 3, sizes, 1, memory, 0, memory + 50, steps, NULL),
                   "x overlaps F");
    EXPECT_REFUSED(SHOAL(btsv_grid)(test_queue, 1, sizes, 0, 2, memory, memory, memory, (const int64_t[]){2},
                                    memory + 50, (const int64_t[]){2}, NULL),
                   "stepsa[0] is 2, but each point of L has 4 entries");
    EXPECT_SUCCESS(SHOAL(gttrs_grid)(test_queue, 2, (const int[]){0, 5}, 1, NULL, 0, NULL, NULL, NULL));
    expect_unchanged(&all);
}

/* Against a count of each entry's uses. */
TEST(overlaps_in_random_layouts) {
    enum { ROOM = 400 };
    int refused = 0;
    for (int turn = 0; turn < 300; turn++) {
        begin_case("layout %d", turn);
        int sizes[MOST_AXES], points = 1, uses[ROOM] = {0};
        int64_t stepsa[MOST_AXES], stepsx[MOST_AXES], matrix_at = below(60);
        for (int axis = 0; axis < MOST_AXES; axis++)
            points *= sizes[axis] = 1 + below(3), stepsa[axis] = 1 + below(12), stepsx[axis] = 1 + below(20);
        bool overlaps = false;
        for (int point = 0; point < 2 * points; point++) {
            int64_t at = point < points ? 0 : matrix_at;
            for (int axis = 0, rest = point % points; axis < MOST_AXES; rest /= sizes[axis++])
                at += rest % sizes[axis] * (point < points ? stepsx : stepsa)[axis];
            overlaps |= uses[at] > 0, uses[at] += point < points;
        }
        scalar *memory = case_upload(case_memory(ROOM, sizeof *memory), ROOM * sizeof *memory);
        const shoal_status status =
            solve_in(memory, MOST_AXES, sizes, turn % MOST_AXES, matrix_at, stepsa, stepsx);
        EXPECT(status == (overlaps ? SHOAL_ERROR_INVALID_ARGUMENT : SHOAL_SUCCESS), "%s",
               status ? shoal_last_error() : "an overlap was let through");
        EXPECT_SUCCESS(shoal_queue_sync(test_queue));
        refused += overlaps;
    }
    EXPECT(refused > 30 && refused < 270, "%d layouts were refused", refused);
}
