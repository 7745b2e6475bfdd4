#include "mix.h"

#include "reference/workspace.h"
#include "support/random.h"

static bool upload(const mixed_workload *mix, void **to, const void *from, size_t element_size) {
    const size_t bytes = (size_t)mix->whole.batch * element_size;
    return !shoal_malloc(mix->bench->queue, to, bytes) && !shoal_copy(mix->bench->queue, *to, from, bytes);
}

/* The part that each place in the batch draws its block from. */
static int *shuffled_parts(const mixed_workload *mix) {
    int *order = zeros_or_exit((size_t)mix->whole.batch, sizeof *order);
    random_source random = {0};
    int placed = 0;
    for (int part = 0; part < mix->part_count; part++)
        for (int64_t block = 0; block < mix->parts[part].batch; block++, placed++) {
            const int other = random_below(&random, placed + 1);
            order[placed] = order[other];
            order[other] = part;
        }
    return order;
}

bool mix_create(mixed_workload *mix, const machine *bench, const bench_case *which) {
    *mix = (mixed_workload){.bench = bench, .whole = *which};
    bench_case parts[MAX_MIX_PARTS];
    const int count = parts_of_mix(which, parts);
    for (int part = 0; part < count; part++)
        if (!workload_create(&mix->parts[mix->part_count++], bench, &parts[part]))
            return false;
    const size_t batch = (size_t)which->batch;
    int *order = shuffled_parts(mix);
    char **pointers = zeros_or_exit(batch, sizeof *pointers);
    bool is_made = true;
    for (array_role role = ARRAY_A; role <= ARRAY_C; role++) {
        size_t taken[MAX_MIX_PARTS] = {0};
        if (!data_of(&mix->parts[0], role))
            continue;
        for (size_t i = 0; i < batch; i++) {
            const batch_array *array = &mix->parts[order[i]].arrays[role];
            pointers[i] = (char *)array->data + taken[order[i]]++ * array->length * array->element_size;
        }
        is_made = is_made && upload(mix, &mix->pointers[role], pointers, sizeof *pointers);
    }
    for (size_t i = 0; i < batch; i++)
        order[i] = mix->parts[order[i]].n;
    is_made = is_made && upload(mix, &mix->sizes, order, sizeof *order);
    free(order);
    free(pointers);
    return is_made;
}

void mix_free(mixed_workload *mix) {
    for (int part = 0; part < mix->part_count; part++)
        workload_free(&mix->parts[part]);
    for (array_role role = ARRAY_A; role <= ARRAY_C; role++)
        shoal_free(mix->bench->queue, mix->pointers[role]);
    shoal_free(mix->bench->queue, mix->sizes);
}

static bool for_each_part(mixed_workload *mix, bench_step step) {
    for (int part = 0; part < mix->part_count; part++)
        if (!step(&mix->parts[part]))
            return false;
    return true;
}

bool mix_restore(void *context) {
    return for_each_part(context, workload_restore);
}

bool mix_run_parts(void *context) {
    return for_each_part(context, workload_run);
}

bool mix_run(void *context) {
    const mixed_workload *mix = context;
    shoal_queue queue = mix->bench->queue;
    const shoal_trans N = SHOAL_NO_TRANS;
    const int *n = mix->sizes, bound = mix->whole.n;
    const int64_t batch = mix->whole.batch;
    scalar **a = mix->pointers[ARRAY_A], **b = mix->pointers[ARRAY_B], **c = mix->pointers[ARRAY_C];
    switch (mix->whole.routine->family) {
    case GEMM:
        return !SHOAL(gemm_vbatched)(queue, N, N, n, n, n, bound, bound, bound, 1, a, n, b, n, 0, c, n,
                                     batch);
    case GEMV:
        return !SHOAL(gemv_vbatched)(queue, N, n, n, bound, bound, 1, a, n, b, 1, 0, c, 1, batch);
    case TRSV:
        return !SHOAL(trsv_vbatched)(queue, SHOAL_LOWER, N, SHOAL_NON_UNIT, n, bound, a, n, c, 1, batch);
    case TRSM:
        return !SHOAL(trsm_vbatched)(queue, SHOAL_LEFT, SHOAL_LOWER, N, SHOAL_NON_UNIT, n, n, bound, bound, 1,
                                     a, n, c, n, batch);
    default:
        return false;
    }
}
