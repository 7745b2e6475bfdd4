#include "workload.h"

#include "reference/workspace.h"
#include "support/random.h"

/* The pool's size is prime, so that no block meets the same neighbours each time it recurs. */
enum { POOL_BLOCKS = 1021, POOL_ELEMENTS = 1 << 18, SAMPLE_BLOCKS = 257, SAMPLE_FLOPS = 20000000 };

routine_call call_of(const bench_case *which) {
    const bench_variant *variant = which->variant;
    const int n = variant->length ? variant->length : which->n;
    return (routine_call){.routine = PER_PRECISION(routines)[variant->routine],
                          .variant = variant,
                          .m = variant->m ? variant->m : n,
                          .n = n,
                          .kl = which->n,
                          .ku = which->n,
                          .b = which->n,
                          .k = variant->k == HALF_THE_ROWS ? longer_side(which->n / 2, 1)
                               : variant->k                ? variant->k
                                                           : which->n,
                          .nrhs = variant->nrhs == AS_MANY_AS_ROWS ? which->n
                                  : variant->nrhs                  ? variant->nrhs
                                                                   : 1,
                          .trans = variant->trans ? variant->trans : SHOAL_NO_TRANS,
                          .transb = SHOAL_NO_TRANS,
                          .side = variant->side ? variant->side : SHOAL_LEFT,
                          .uplo = variant->uplo ? variant->uplo : SHOAL_LOWER,
                          .diag = SHOAL_NON_UNIT,
                          .method = variant->method,
                          .job = variant->job ? variant->job : SHOAL_VECTORS,
                          .alpha = 1,
                          .tolerance = -1,
                          .has_pivots = true,
                          .is_periodic = variant->is_periodic,
                          .is_pentadiagonal = variant->is_pentadiagonal,
                          .form = variant->shares_a || variant->layout || variant->length ||
                                          has_trait(variant->routine, TAKES_LINES)
                                      ? STRIDED
                                      : BATCHED,
                          .batch = which->batch};
}

static bool is_shared(const routine_call *call, const operand_shape *shapes, int slot) {
    return call->variant->shares_a &&
           (slot == A || shapes[slot].kind == VECTORS_LIKE_A || shapes[slot].kind == FLAT_SCALARS);
}

double workload_bytes(const bench_case *which) {
    const routine_call call = call_of(which);
    operand_shape shapes[SLOT_COUNT];
    get_shapes(&call, shapes);
    double bytes = 0;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        bytes += ((double)shapes[slot].rows * shapes[slot].columns * sizeof(scalar) + sizeof(void *)) *
                 (is_shared(&call, shapes, slot) ? 1 : (double)call.batch);
    return bytes;
}

/* How many blocks are interleaved. Along a grid's middle axis that is up to 256 of them. */
static int64_t interleaving_of(const routine_call *call) {
    const int64_t lowest_bit = call->batch & -call->batch;
    return call->variant->is_interleaved    ? call->batch
           : !call->variant->is_middle_axis ? 1
           : lowest_bit < 256               ? lowest_bit
                                            : 256;
}

static bool add_array(workload *work, int slot) {
    routine_call *call = &work->call;
    const operand_shape shape = work->shapes[slot];
    const bool is_integer = holds_integers(shape), is_one = is_shared(call, work->shapes, slot);
    const size_t fitting = POOL_ELEMENTS / packed_count(work->shapes[A].rows, work->shapes[A].columns);
    batch_array *array = &work->arrays[slot];
    *array = (batch_array){.queue = call->queue,
                           .element_size = entry_size(shape),
                           .length = packed_count(shape.rows, shape.columns),
                           .batch = is_one ? 1 : call->batch,
                           .interleaved = is_flat(shape) || is_one ? 1 : interleaving_of(call),
                           .pool_blocks = fitting > POOL_BLOCKS ? POOL_BLOCKS : (int64_t)fitting | 1,
                           .longest_pool = call->routine->traits & TAKES_LINES ? LONGEST_LINE_POOL : 0};
    if (!array_allocate(array, call->form == BATCHED && !is_integer))
        return false;
    call->of[slot] = (argument){array->data, array->pointers, shape.rows, .increment = array->interleaved,
                                .stride = is_one                   ? 0
                                          : array->interleaved > 1 ? 1
                                                                   : (int64_t)array->length};
    random_source random = {slot + 1U};
    for (size_t i = 0; i < array_period(array); i++) {
        const double real_part = random_real(&random);
        if (is_integer)
            ((int *)array->pool)[i] = -1;
        else if (holds_reals(shape))
            ((real *)array->pool)[i] = (real)real_part;
        else
            ((scalar *)array->pool)[i] = make_scalar(real_part, IS_COMPLEX ? random_real(&random) : 0);
    }
    return true;
}

static void prepare_pools(workload *work) {
    const routine_call *call = &work->call;
    const batch_array *arrays = work->arrays;
    work->unprepared = copy_or_exit(arrays[A].pool, array_period(&arrays[A]), sizeof(scalar));
    for (int64_t block = 0; block < arrays[A].pool_blocks; block++) {
        void *of[SLOT_COUNT];
        for (int slot = 0; slot < SLOT_COUNT; slot++)
            of[slot] = block_in(&arrays[slot], arrays[slot].pool, block);
        if (call->routine->prepare)
            call->routine->prepare(call, of);
        /* The penalty's row is the first pivot row. */
        scalar *a = of[A];
        if (call->variant->has_penalty)
            a[call->n - 1] = 2, a[packed_index(LD(A), call->n - 1, call->n - 1)] = (real)1e12;
    }
}

bool workload_create(workload *work, const machine *bench, const bench_case *which) {
    *work = (workload){call_of(which), bench,
                       .vendor = {bench->cublas, bench->cusparse, bench->cusolver, NULL, 0}};
    work->call.queue = bench->queue;
    get_shapes(&work->call, work->shapes);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (work->shapes[slot].kind != ABSENT && !add_array(work, slot))
            return false;
    prepare_pools(work);
    return true;
}

void workload_free(workload *work) {
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        array_free(&work->arrays[slot]);
    shoal_free(work->bench->queue, work->vendor.workspace);
    free(work->unprepared);
}

/* After the first time, only what a run may have overwritten. */
bool workload_restore(void *context) {
    workload *work = context;
    const routine_description *routine = work->call.routine;
    const bool restores_all = !work->is_filled || routine->traits & PEER_SPOILS_INPUTS;
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (work->arrays[slot].data && (restores_all || work->shapes[slot].use & WRITTEN) &&
            !array_restore(&work->arrays[slot]))
            return false;
    work->is_filled = true;
    return !routine->after_restore || routine->after_restore(&work->call);
}

bool run_call(void *context) {
    const routine_call *call = context;
    return !call->routine->enqueue(call);
}

static double block_error(workload *work, int64_t number, block_data *block) {
    const batch_array *a = &work->arrays[A];
    block->unprepared = block_in(a, work->unprepared, number % a->pool_blocks);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        array_given(&work->arrays[slot], number, block->given[slot]);
        if (work->shapes[slot].use & WRITTEN &&
            !array_fetch(&work->arrays[slot], number % work->arrays[slot].batch, block->result[slot]))
            return INFINITY;
    }
    const bool has_failed = position_of(work->call.routine, "info") && *(const int *)block->result[INFO] != 0;
    return has_failed ? INFINITY : work->call.routine->ratio(&work->call, block);
}

double workload_error(workload *work) {
    const routine_call *call = &work->call;
    block_data block = {0};
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        block.given[slot] = zeros_or_exit(work->arrays[slot].length, sizeof(scalar));
        block.result[slot] = zeros_or_exit(work->arrays[slot].length, sizeof(scalar));
    }
    const double cost = call->routine->least_cost(call).flops + 20.0 * (double)work->arrays[A].length;
    const int64_t samples =
        (int64_t)fmin(fmax(2, fmin(SAMPLE_BLOCKS, SAMPLE_FLOPS / cost)), (double)call->batch);
    double worst = 0;
    for (int64_t sample = 0; sample < samples; sample++)
        worst = fmax(worst,
                     block_error(work, sample == 0 ? 0 : sample * (call->batch - 1) / (samples - 1), &block));
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        free(block.given[slot]);
        free(block.result[slot]);
    }
    return worst;
}
