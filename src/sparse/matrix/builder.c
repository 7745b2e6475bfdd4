#include "sparse/matrix/builder.h"
#include "sparse/matrix/builder_steps.h"

#include <stdlib.h>

/* MOST_ARRAYS if it is not held. NULL finds a free place. */
static int index_of(const builder *build, const void *array) {
    int index = 0;
    while (index < MOST_ARRAYS && build->held.memory[index] != array)
        index++;
    return index;
}

void *shoal_build_array(builder *build, int64_t count, size_t element_size) {
    const int index = index_of(build, NULL);
    if (index == MOST_ARRAYS && !build->status)
        build->status =
            shoal_fail(build->call, SHOAL_ERROR_OUT_OF_MEMORY, "the matrix needs too many arrays");
    BUILD(build, shoal_allocate, &build->held.memory[index], (size_t)(count > 0 ? count : 1) * element_size);
    return build->status ? NULL : build->held.memory[index];
}

int *shoal_build_ints(builder *build, int64_t count, int value) {
    int *numbers = shoal_build_array(build, count, sizeof(int));
    BUILD(build, fill_ints, count, &(const filling){numbers, value});
    return numbers;
}

void *shoal_keep_array(builder *build, void *array) {
    if (array)
        build->is_kept[index_of(build, array)] = true;
    return array;
}

void shoal_drop_array(builder *build, void *array) {
    if (!array)
        return;
    build->held.memory[index_of(build, array)] = NULL;
    build->status = first_failure(build->status, shoal_release(build->call, array));
}

void *shoal_build_on_host(builder *build, int64_t count, size_t element_size) {
    void *array = build->status ? NULL : shoal_host_array(build->call, (size_t)count, element_size);
    if (!array)
        build->status = first_failure(build->status, SHOAL_ERROR_OUT_OF_MEMORY);
    return array;
}

int *shoal_fetch_ints(builder *build, const int *array, int64_t count) {
    int *copy = shoal_build_on_host(build, count, sizeof(int));
    BUILD(build, shoal_transfer, copy, array, (size_t)count * sizeof(int));
    return copy;
}

int64_t shoal_add_up(builder *build, int *numbers, int64_t count) {
    const int64_t runs = count / NUMBERS_PER_SUM + 1;
    const size_t bytes = (size_t)runs * sizeof(int64_t);
    adding_up all = {.count = count, .sums = shoal_build_array(build, runs, sizeof(int64_t))};
    all.numbers = numbers;
    int64_t *sums = shoal_build_on_host(build, runs, sizeof *sums), total = 0;
    BUILD(build, add_up_run, runs, &all);
    BUILD(build, shoal_transfer, sums, all.sums, bytes);
    for (int64_t run = 0; sums && run < runs; run++) {
        total += sums[run];
        sums[run] = total - sums[run];
    }
    all.is_second_pass = true;
    BUILD(build, shoal_transfer, all.sums, sums, bytes);
    BUILD(build, add_up_run, runs, &all);
    shoal_drop_array(build, all.sums);
    free(sums);
    return build->status ? 0 : total;
}

shoal_status shoal_end_building(builder *build, kept_arrays *kept) {
    if (!build->status)
        build->status = shoal_wait(build->call);
    for (int i = 0; i < MOST_ARRAYS; i++)
        if (!build->is_kept[i])
            shoal_drop_array(build, build->held.memory[i]);
    *kept = build->held;
    return build->status;
}

shoal_status shoal_release_arrays(const routine_call *call, kept_arrays *kept) {
    shoal_status status = SHOAL_SUCCESS;
    for (int i = 0; i < MOST_ARRAYS; i++)
        status = first_failure(status, shoal_release(call, kept->memory[i]));
    return status;
}
