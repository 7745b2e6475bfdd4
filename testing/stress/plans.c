#include "stress/plans.h"

static int below(int count) {
    return random_below(&test_random, count);
}

static int near_one_of(const int *borders, int count) {
    const int border = borders[below(count)];
    return border - 1 + below(4);
}

/* Every size to 33 is drawn often, and so is each side of the borders between larger kernels. */
static int draw_dense_size(void) {
    const int borders[] = {36, 40, 48, 64, 80, 96, 104, 112, 128, 160}, large_borders[] = {192, 230, 256},
              share = below(200);
    return share < 110   ? below(17)
           : share < 172 ? below(34)
           : share < 190 ? near_one_of(borders, COUNT_OF(borders))
           : share < 198 ? 34 + below(140)
           : share < 199 ? near_one_of(large_borders, COUNT_OF(large_borders))
                         : 174 + below(LARGEST_DENSE_SIZE - 173);
}

static int draw_line_length(void) {
    const int borders[] = {128, 256, 320, 384, 512, 1024, 2048, 4096}, long_borders[] = {8192, 16384},
              share = below(100);
    return share < 60   ? below(71)
           : share < 75 ? 71 + below(600)
           : share < 93 ? near_one_of(borders, COUNT_OF(borders))
           : share < 97 ? below(5000)
           : share < 99 ? near_one_of(long_borders, COUNT_OF(long_borders))
                        : 5000 + below(15000);
}

/* The oracles' time goes with the entries, so small blocks come in larger batches, and a few in very large.
 */
static int draw_batch(int entries, int largest) {
    enum { USUAL_ENTRIES = 4000, ENTRIES_TO_REACH_A_BLOCK = 20 };
    const int share = below(100), budget = USUAL_ENTRIES + (share < 2 ? largest * largest / 2 : 0);
    return share == 99 ? 0 : 1 + below(3 + budget / (entries + ENTRIES_TO_REACH_A_BLOCK));
}

case_plan draw_plan(int largest, int largest_spectral) {
    case_plan plan = {0};
    plan.routine = below(ROUTINE_COUNT);
    plan.form = (call_form)below(FORM_COUNT);
    plan.precision = below(PRECISION_COUNT);
    plan.is_square = below(2);
    /* AUTO and PIVOT, or the same two values for a dense routine, get more than half. */
    plan.variant = below(below(2) ? VARIANT_COUNT : 2);
    if (has_trait(plan.routine, IS_SPECTRAL) && largest > largest_spectral)
        largest = largest_spectral;
    const bool is_line = has_trait(plan.routine, TAKES_LINES);
    plan.size = is_line ? draw_line_length() % (largest * largest + 1) : draw_dense_size() % (largest + 1);
    plan.batch = draw_batch(is_line ? plan.size : plan.size * plan.size, largest);
    plan.has_steps = plan.form == STRIDED && below(2);
    return plan;
}
