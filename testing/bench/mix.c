#include "mix.h"

#include "reference/workspace.h"
#include "support/random.h"

#include <math.h>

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

/* A call cannot point at each block's pivots, tau or info, so the mix has flat arrays of its own. An output
 * starts with every bit set, which is -1 or NaN, and which no check accepts. */
static bool add_flat_output(const mixed_workload *mix, batch_array *flat, size_t element_size, int length) {
    *flat =
        (batch_array){mix->bench->queue, element_size, (size_t)length, mix->whole.batch, .pool_blocks = 1};
    if (!array_allocate(flat, false))
        return false;
    memset(flat->pool, -1, flat->length * element_size);
    return true;
}

static bool add_given_pivots(mixed_workload *mix) {
    batch_array *flat = &mix->pivots;
    *flat = (batch_array){mix->bench->queue, sizeof(int), (size_t)mix->whole.n, mix->whole.batch,
                          .pool_blocks = mix->whole.batch};
    if (!array_allocate(flat, false))
        return false;
    int64_t taken[MAX_MIX_PARTS] = {0};
    for (int64_t i = 0; i < flat->batch; i++) {
        const int part = mix->part_of[i];
        array_given(&mix->parts[part].arrays[ARRAY_PIVOTS], taken[part]++,
                    (int *)flat->pool + i * mix->whole.n);
    }
    return array_restore(flat);
}

static bool writes_pivots(const mixed_workload *mix) {
    return mix->whole.routine->family == GETRF || mix->whole.routine->family == GESV;
}

static bool add_flat_arrays(mixed_workload *mix) {
    if (mix->whole.routine->family == GETRS)
        return add_given_pivots(mix);
    if (mix->whole.routine->family == GEQRF)
        return add_flat_output(mix, &mix->tau, sizeof(scalar), mix->whole.n);
    return (!writes_pivots(mix) || add_flat_output(mix, &mix->pivots, sizeof(int), mix->whole.n)) &&
           (!data_of(&mix->parts[0], ARRAY_INFO) || add_flat_output(mix, &mix->info, sizeof(int), 1));
}

bool mix_create(mixed_workload *mix, const machine *bench, const bench_case *which) {
    *mix = (mixed_workload){.bench = bench, .whole = *which};
    bench_case parts[MAX_MIX_PARTS];
    const int count = parts_of_mix(which, parts);
    for (int part = 0; part < count; part++)
        if (!workload_create(&mix->parts[mix->part_count++], bench, &parts[part]))
            return false;
    const size_t batch = (size_t)which->batch;
    const int *order = mix->part_of = shuffled_parts(mix);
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
    int *sizes = zeros_or_exit(batch, sizeof *sizes);
    for (size_t i = 0; i < batch; i++)
        sizes[i] = mix->parts[order[i]].n;
    is_made = is_made && upload(mix, &mix->sizes, sizes, sizeof *sizes);
    for (size_t i = 0; i < batch; i++)
        sizes[i] = 1;
    is_made = is_made && upload(mix, &mix->ones, sizes, sizeof *sizes) && add_flat_arrays(mix);
    free(sizes);
    free(pointers);
    return is_made;
}

void mix_free(mixed_workload *mix) {
    for (int part = 0; part < mix->part_count; part++)
        workload_free(&mix->parts[part]);
    for (array_role role = ARRAY_A; role <= ARRAY_C; role++)
        shoal_free(mix->bench->queue, mix->pointers[role]);
    shoal_free(mix->bench->queue, mix->sizes);
    shoal_free(mix->bench->queue, mix->ones);
    array_free(&mix->pivots);
    array_free(&mix->tau);
    array_free(&mix->info);
    free(mix->part_of);
}

static bool for_each_part(mixed_workload *mix, bench_step step) {
    for (int part = 0; part < mix->part_count; part++)
        if (!step(&mix->parts[part]))
            return false;
    return true;
}

bool mix_restore(void *context) {
    mixed_workload *mix = context;
    return for_each_part(mix, workload_restore) && (!writes_pivots(mix) || array_restore(&mix->pivots)) &&
           (!mix->tau.data || array_restore(&mix->tau)) && (!mix->info.data || array_restore(&mix->info));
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
    int *pivots = mix->pivots.data, *info = mix->info.data;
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
    case GETRF:
        return !SHOAL(getrf_vbatched)(queue, n, n, bound, bound, a, n, pivots, bound, info, batch);
    case GETRS:
        return !SHOAL(getrs_vbatched)(queue, N, n, mix->ones, bound, 1, a, n, pivots, bound, c, n, batch);
    case GESV:
        return !SHOAL(gesv_vbatched)(queue, n, mix->ones, bound, 1, a, n, pivots, bound, c, n, info, batch);
    case GEINV:
        return !SHOAL(geinv_vbatched)(queue, n, bound, a, n, c, n, info, batch);
    case GEQRF:
        return !SHOAL(geqrf_vbatched)(queue, n, n, bound, bound, a, n, mix->tau.data, bound, batch);
    default:
        return false;
    }
}

/* Moves what the call wrote to a flat array into the parts' own arrays, where their checks look. */
static bool hand_to_parts(const mixed_workload *mix, const batch_array *flat, array_role role) {
    const size_t batch = (size_t)flat->batch, flat_bytes = flat->length * flat->element_size;
    char *all = zeros_or_exit(batch, flat_bytes);
    bool is_moved = !shoal_copy(flat->queue, all, flat->data, batch * flat_bytes);
    for (int part = 0; is_moved && part < mix->part_count; part++) {
        const batch_array *array = &mix->parts[part].arrays[role];
        const size_t own_bytes = array->length * array->element_size;
        char *own = zeros_or_exit((size_t)array->batch, own_bytes);
        size_t filled = 0;
        for (size_t i = 0; i < batch; i++)
            if (mix->part_of[i] == part)
                memcpy(own + filled++ * own_bytes, all + i * flat_bytes, own_bytes);
        is_moved = !shoal_copy(flat->queue, array->data, own, filled * own_bytes);
        free(own);
    }
    free(all);
    return is_moved;
}

double mix_error(mixed_workload *mix) {
    if ((writes_pivots(mix) && !hand_to_parts(mix, &mix->pivots, ARRAY_PIVOTS)) ||
        (mix->tau.data && !hand_to_parts(mix, &mix->tau, ARRAY_C)) ||
        (mix->info.data && !hand_to_parts(mix, &mix->info, ARRAY_INFO)))
        return INFINITY;
    double worst = 0;
    for (int part = 0; part < mix->part_count; part++)
        worst = fmax(worst, workload_error(&mix->parts[part]));
    return worst;
}
