#include "support/size_sweep.h"

enum {
    LARGEST_SMALL = 34,
    LARGEST_FOR_EVERY_PRECISION = 65,
    LAST_BORDER = 136,
    LARGEST_FOR_SOME_CASES = 400
};

/* `index` is the size's place in its list. Consecutive turns take both triangles. */
static void run_size(sized_case *run, int n, int index, int *turn) {
    if (n > LARGEST_FOR_EVERY_PRECISION && !takes_costly_case(index))
        return;
    const int turns = runs_all_cases() ? (n <= LAST_BORDER + 1 ? 4 : 2) : n <= LARGEST_SMALL ? 2 : 1;
    for (int i = 0; i < turns; i++)
        run(n, (*turn)++);
}

void for_each_size(sized_case *run) {
    const int large[] = {150, 192, 257, LARGEST_FOR_SOME_CASES, 530, 1030};
    int turn = 0;
    for (int n = 1; n <= LARGEST_SMALL; n++)
        run_size(run, n, n, &turn);
    for (int n = 40; n <= LAST_BORDER; n += 8)
        run_size(run, n, n / 8, &turn), run_size(run, n + 1, n / 8 + 2, &turn);
    for (int i = 0; i < COUNT_OF(large) && (large[i] <= LARGEST_FOR_SOME_CASES || runs_all_cases()); i++)
        run_size(run, large[i], i, &turn);
}

void for_each_regime(sized_case *run) {
    const int sizes[] = {1, 2, 3, 7, 12, 16, 23, 32, 33, 48, 64, 72, 100, 131, 161};
    int turn = 0;
    for (int i = 0; i < COUNT_OF(sizes); i++)
        run_size(run, sizes[i], i, &turn);
}

void for_each_split(void (*run)(int n, int k, int turn)) {
    const int sizes[] = {24, 32, 41, 67, 100, 137};
    int turn = 0;
    for (int n = 0; n <= 17; n++)
        for (int k = 0; k <= n; k++)
            run(n, k, turn++);
    for (int i = 0; i < COUNT_OF(sizes); i++)
        for (int n = sizes[i], k = 0; k <= n; k++) {
            const int period = k < 36 || runs_all_cases() ? 8 : 32;
            if (((k + 1) % period <= 2 || k >= n - 1) &&
                (n <= LARGEST_FOR_EVERY_PRECISION || takes_costly_case(i + k)))
                run(n, k, turn++);
        }
}

int some_right_sides(int turn) {
    const int counts[] = {1, 2, 3, 1, 7, 9, 0, 17, 1, 40, 4};
    return counts[turn % COUNT_OF(counts)];
}

int some_split(int n, int turn) {
    random_source random = {(uint64_t)turn};
    return turn % 3 == 0 ? (n + 1) / 2 : 1 + random_below(&random, n);
}

int swept_batch(int n) {
    return n > LAST_BORDER + 1 ? 2 : runs_all_cases() || n > 40 ? ragged_batch(n) : ragged_batch(n) / 2;
}

trial begin_turn(const routine_description *routine, routine_call is, int turn, int batch) {
    /* Sizes take 2 or 4 turns, so the layout must not have a period of 4 or 8. */
    const layout form = some_layout(turn / 2 + turn / 8 + turn / 32);
    if (!is.uplo)
        is.uplo = turn % 2 ? SHOAL_UPPER : SHOAL_LOWER;
    if (uses_pointers(form) && turn % 3 == 1)
        is.form = VBATCHED;
    trial t = begin_trial(routine, is, form, batch);
    describe_case(", form %d, turn %d", t.is.form, turn);
    fill_as_described(&t);
    return t;
}
