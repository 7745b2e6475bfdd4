/* _vbatched calls without some of their arrays of sizes and leading dimensions, for every routine. */
#include "reference/copies.h"
#include "support/trial.h"

#include <float.h>
#include <limits.h>

enum { BLOCKS = 5 };

/* A set of arrays has a bit for each size, and then one for each slot's leading dimension. */
static unsigned ld_bit(int slot) {
    return 1U << (SIZE_COUNT + slot);
}

static unsigned arrays_of(const routine_call *call) {
    operand_shape shapes[SLOT_COUNT];
    get_shapes(call, shapes);
    unsigned arrays = 0;
    for (int size = 0; size < SIZE_COUNT; size++)
        arrays |= has_size(call->routine, size) ? 1U << size : 0;
    for (int slot = 0; slot < PIVOTS; slot++)
        arrays |= shapes[slot].kind == MATRICES ? ld_bit(slot) : 0;
    return arrays;
}

static routine_call constrained(routine_call call) {
    if (call.routine->constrain)
        call.routine->constrain(&call);
    return call;
}

/* The turns take tall and wide blocks with each side and transpose. */
static routine_call bounds_for(const routine_description *routine, int longest, int turn) {
    const shoal_trans trans = turn & 1 ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
    return constrained((routine_call){
        routine, .m = turn & 2 ? longest - 2 : longest, .n = turn & 2 ? longest : longest - 2,
        .k = longest - 3, .nrhs = 3, .kl = 2, .ku = 3, .b = 3, .trans = trans, .transb = trans,
        .side = turn & 1 ? SHOAL_RIGHT : SHOAL_LEFT, .uplo = SHOAL_LOWER, .diag = SHOAL_NON_UNIT,
        .job = turn & 1 ? SHOAL_VALUES : SHOAL_VECTORS, .alpha = 1, .beta = 2, .form = VBATCHED});
}

/* Sizes within the bounds that obey the routine's rules. Those in `left_out` are at their bounds. */
static routine_call draw_block(routine_call bounds, unsigned left_out) {
    for (;;) {
        routine_call block = bounds;
        for (int size = 0; size < SIZE_COUNT; size++)
            if (!(left_out >> size & 1) && random_below(&test_random, 4) > 0)
                *size_of(&block, size) = random_below(&test_random, *size_of(&bounds, size) + 1);
        block = constrained(block);
        bool fits = true;
        for (int size = 0; size < SIZE_COUNT; size++) {
            const int slack = *size_of(&bounds, size) - *size_of(&block, size);
            fits = fits && (left_out >> size & 1 ? slack == 0 : slack >= 0);
        }
        if (fits)
            return block;
    }
}

/* Each block has room for sizes one above the bounds, and uses the start of it. */
typedef struct {
    trial t;
    routine_call bounds;
    int sizes[SIZE_COUNT][BLOCKS], lds[PIVOTS][BLOCKS];
} mixed_call;

static void make_dominant(operand_shape shape, int ld, scalar *a) {
    const bool is_matrix = shape.kind == MATRICES;
    for (int i = 0; i < shape.rows && (!is_matrix || i < shape.columns); i++)
        a[packed_index(ld, i, is_matrix ? i : 0)] += (real)(2 * shape.rows + 4);
}

/* A is dominant, and so is sygv's B. The leading dimensions that are not left out are padded, so that none
 * can stand in for another. */
static mixed_call make_mixed_call(routine_call bounds, unsigned left_out) {
    routine_call room = bounds;
    for (int size = 0; size < SIZE_COUNT; size++)
        ++*size_of(&room, size);
    mixed_call mix = {make_trial(bounds.routine, room, POINTERS_TIGHT, BLOCKS), .bounds = bounds};
    operand_shape shapes[SLOT_COUNT];
    get_shapes(&room, shapes);
    for (int i = 0; mix.t.given_pivots && i < shapes[PIVOTS].rows * BLOCKS; i++)
        mix.t.given_pivots[i] = 1 + i % shapes[PIVOTS].rows;
    for (int block = 0; block < BLOCKS; block++) {
        routine_call own = draw_block(bounds, left_out);
        get_shapes(&own, shapes);
        for (int size = 0; size < SIZE_COUNT; size++)
            mix.sizes[size][block] = *size_of(&own, size);
        for (int slot = 0; slot < PIVOTS; slot++)
            mix.lds[slot][block] = shapes[slot].rows + !(left_out & ld_bit(slot));
        if (own.routine->make_regular)
            own.routine->make_regular(&own, given_block(&mix.t.a, block), mix.lds[A][block]);
        else
            make_dominant(shapes[A], mix.lds[A][block], given_block(&mix.t.a, block));
        if (bounds.routine == &ROUTINE(sygv))
            make_dominant(shapes[B], mix.lds[B][block], given_block(&mix.t.b, block));
    }
    return mix;
}

static trial run_without(mixed_call mix, unsigned left_out) {
    trial t = mix.t;
    upload_trial(&t);
    for (int size = 0; size < SIZE_COUNT; size++) {
        *size_of(&t.is, size) = *size_of(&mix.bounds, size);
        *array_of(&t.is, size) =
            left_out >> size & 1 ? NULL : case_upload(mix.sizes[size], sizeof mix.sizes[size]);
    }
    for (int slot = 0; slot < PIVOTS; slot++)
        t.is.of[slot].lds = left_out & ld_bit(slot) ? NULL : case_upload(mix.lds[slot], sizeof mix.lds[slot]);
    EXPECT_SUCCESS(t.is.routine->enqueue(&t.is));
    EXPECT_SUCCESS(shoal_queue_sync(test_queue));
    operand_shape shapes[SLOT_COUNT];
    get_shapes(&t.is, shapes);
    for (int slot = 0; slot < PIVOTS; slot++)
        if (shapes[slot].use & WRITTEN)
            download(&t.of[slot]);
    download_integers(&t.pivots), download_integers(&t.info);
    return t;
}

static const scalar *result_as_scalars(const operand *blocks, int block) {
    if (!blocks->holds_reals)
        return result_block(blocks, block);
    scalar *values = case_memory((size_t)blocks->rows, sizeof *values);
    for (int i = 0; i < blocks->rows; i++)
        values[i] = ((const real *)result_block(blocks, block))[i];
    return values;
}

/* The two calls may take different kernels, and so round differently. Unwritten entries are NaN in both.
 * Those from row `unspecified` on need only both be finite. */
static void expect_same_block(const operand *full, const operand *packed, int block, int ld,
                              int unspecified) {
    const scalar *expected = result_as_scalars(full, block), *result = result_as_scalars(packed, block);
    const size_t count = packed_count(full->rows, full->columns);
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, cabs((double complex)expected[i]));
    const double tolerance = 100 * largest * (IS_SINGLE ? FLT_EPSILON : DBL_EPSILON);
    for (size_t i = 0; i < count; i++)
        EXPECT(is_finite(expected[i]) && (int)(i % (size_t)(ld > 0 ? ld : 1)) < unspecified
                   ? cabs((double complex)result[i] - expected[i]) <= tolerance
                   : is_finite(result[i]) == is_finite(expected[i]),
               "entry %zu of block %d is %g, but %g with every array", i, block, (double)result[i],
               (double)expected[i]);
}

/* Two kernels may choose different vectors, so these are judged by their ratio. Outside the block, the same
 * entries must be unwritten. */
static void expect_right_block(mixed_call *mix, const trial *full, const trial *packed, int block) {
    routine_call own = mix->bounds;
    for (int size = 0; size < SIZE_COUNT; size++)
        *size_of(&own, size) = mix->sizes[size][block];
    operand_shape shapes[SLOT_COUNT];
    get_shapes(&own, shapes);
    block_data data = {.number = block};
    for (int slot = 0; slot < PIVOTS; slot++) {
        const operand *stored = &packed->of[slot];
        const int ld = mix->lds[slot][block], rows = shapes[slot].rows, columns = shapes[slot].columns;
        if (shapes[slot].use & READ)
            data.given[slot] = submatrix(given_block(stored, block), ld, 0, 0, rows, columns);
        if (!stored->result)
            continue;
        const scalar *expected = result_as_scalars(&full->of[slot], block),
                     *result = result_as_scalars(stored, block);
        for (size_t i = 0; i < packed_count(stored->rows, stored->columns); i++)
            EXPECT(is_finite(result[i]) == is_finite(expected[i]),
                   "only one call wrote entry %zu of block %d", i, block);
        data.result[slot] = stored->holds_reals
                                ? copy_or_exit(result_block(stored, block), (size_t)rows, sizeof(real))
                                : submatrix(result, ld, 0, 0, rows, columns);
    }
    const double ratio = own.routine->ratio(&own, &data);
    for (int slot = 0; slot < PIVOTS; slot++)
        free(data.given[slot]), free(data.result[slot]);
    EXPECT_RATIO(ratio, LAPACK_THRESHOLD, block);
}

/* gelsy's contract fixes only X: its ways differ in what they leave in A and below X. */
static int first_unspecified_row(const mixed_call *mix, int slot, int block) {
    return mix->bounds.routine != &ROUTINE(gelsy) ? INT_MAX : slot == 0 ? 0 : mix->sizes[1][block];
}

static void compare_with_full_call(routine_call bounds, unsigned left_out) {
    begin_case("%s, m %d, n %d, trans %d, without arrays %#x", bounds.routine->name, bounds.m, bounds.n,
               bounds.trans, left_out);
    mixed_call mix = make_mixed_call(bounds, left_out);
    const trial full = run_without(mix, 0), packed = run_without(mix, left_out);
    for (int block = 0; block < BLOCKS; block++) {
        if (bounds.routine->traits & IS_SPECTRAL)
            expect_right_block(&mix, &full, &packed, block);
        for (int slot = 0; slot < PIVOTS && !(bounds.routine->traits & IS_SPECTRAL); slot++)
            if (full.of[slot].result)
                expect_same_block(&full.of[slot], &packed.of[slot], block, mix.lds[slot][block],
                                  first_unspecified_row(&mix, slot, block));
        if (position_of(bounds.routine, "info"))
            expect_info(packed.info.values[block], 0, block);
        EXPECT(packed.info.values[block] == full.info.values[block], "block %d has another rank", block);
    }
    EXPECT(memcmp(full.pivots.values, packed.pivots.values,
                  sizeof(int) * packed_count(full.pivots.length, BLOCKS)) == 0,
           "the pivots differ");
}

TEST(every_subset_of_arrays) {
    for (int routine = 0; routine < ROUTINE_COUNT; routine++)
        for (int turn = 0; turn < 4 && !(PER_PRECISION(routines)[routine]->traits & FACTORS_FIRST); turn++) {
            const routine_call bounds = bounds_for(PER_PRECISION(routines)[routine], 10, turn);
            const unsigned arrays = arrays_of(&bounds);
            for (unsigned left_out = arrays; left_out && takes_costly_case(turn);
                 left_out = (left_out - 1) & arrays)
                compare_with_full_call(bounds, left_out);
        }
}

/* These reach tiles, strips and blocked algorithms, and lines that are solved in pieces. */
TEST(large_tight_blocks) {
    const int lengths[] = {50, 170, 560};
    for (int routine = 0; routine < ROUTINE_COUNT; routine++)
        for (int i = 0; i < (!runs_all_cases() ? 1
                             : queue_is_cuda() ? 3
                                               : 2) &&
                        !(PER_PRECISION(routines)[routine]->traits & FACTORS_FIRST);
             i++) {
            const routine_description *described = PER_PRECISION(routines)[routine];
            /* A third of each length already takes eigenproblems from registers to scratch. */
            const int longest = described->traits & TAKES_LINES   ? 100 * lengths[i]
                                : described->traits & IS_SPECTRAL ? lengths[i] / 3
                                                                  : lengths[i];
            const routine_call bounds = bounds_for(described, longest, i + PRECISION_INDEX);
            const unsigned arrays = arrays_of(&bounds), lds = arrays & ~(ld_bit(0) - 1);
            compare_with_full_call(bounds, arrays);
            if (lds)
                compare_with_full_call(bounds, lds);
            for (int size = 0; size < SIZE_COUNT; size++)
                if (arrays >> size & 1 && (lds | 1U << size) != arrays)
                    compare_with_full_call(bounds, lds | 1U << size);
        }
}

static trial uploaded(const routine_description *routine, routine_call is) {
    is.form = VBATCHED, is.trans = SHOAL_NO_TRANS;
    trial t = begin_trial(routine, is, POINTERS_TIGHT, 2);
    upload_trial(&t);
    return t;
}

TEST(blocks_are_judged_by_the_bound_of_a_size_without_an_array) {
    trial t = uploaded(&ROUTINE(gels), (routine_call){.m = 2, .n = 3, .nrhs = 1});
    t.is.each.n = NULL, t.is.of[C].lds = case_upload((int[]){3, 2}, sizeof(int[2]));
    EXPECT_SUCCESS(t.is.routine->enqueue(&t.is));
    download_integers(&t.info);
    expect_info(t.info.values[0], 0, 0);
    expect_info(t.info.values[1], -position_of(t.is.routine, "ldb"), 1);

    t = uploaded(&ROUTINE(orgqr), (routine_call){.m = 4, .n = 2, .k = 2});
    t.is.each.m = t.is.each.n = t.is.each.k = t.is.of[A].lds = NULL, t.is.n = 5;
    EXPECT_SUCCESS(t.is.routine->enqueue(&t.is));
    EXPECT_REFUSED(shoal_queue_sync(test_queue), "its n is 5, but must be at most 4");
    expect_unchanged(&t.a);
}

TEST(a_bad_size_is_blamed_and_not_its_tight_leading_dimension) {
    trial t = uploaded(&ROUTINE(gels), (routine_call){.m = 2, .n = 3, .nrhs = 1});
    t.is.of[A].lds = t.is.of[C].lds = NULL, t.is.each.m = case_upload((int[]){-1, 3}, sizeof(int[2]));
    EXPECT_SUCCESS(t.is.routine->enqueue(&t.is));
    download_integers(&t.info);
    for (int block = 0; block < 2; block++)
        expect_info(t.info.values[block], -position_of(t.is.routine, "m"), block);
    expect_unchanged(&t.a), expect_unchanged(&t.x);
}

TEST(a_result_in_place_must_be_as_tight_as_its_input) {
    for (int is_lda_given = 0; is_lda_given < 2; is_lda_given++) {
        trial t = uploaded(&ROUTINE(geinv), (routine_call){.m = 3, .n = 3});
        const int *n = case_upload((int[]){3, 2}, sizeof(int[2])), *ld = t.is.of[A].lds;
        EXPECT_SUCCESS(SHOAL(geinv_vbatched)(test_queue, n, 3, t.a.pointers, is_lda_given ? ld : NULL,
                                             t.a.pointers, is_lda_given ? NULL : ld, t.info.memory, 2));
        download(&t.a), download_integers(&t.info);
        expect_info(t.info.values[0], 0, 0);
        EXPECT_RATIO(inverse_ratio(3, given_block(&t.a, 0), result_block(&t.a, 0)), LAPACK_THRESHOLD, 0);
        expect_info(t.info.values[1], -position_of(t.is.routine, is_lda_given ? "lda" : "ldainv"), 1);
        EXPECT(memcmp(given_block(&t.a, 1), result_block(&t.a, 1), sizeof(scalar[9])) == 0,
               "the bad block was written");
    }
}

TEST(a_gpu_refuses_a_bound_past_its_limit_without_an_array) {
    if (!queue_is_cuda())
        skip();
    trial t = uploaded(&ROUTINE(geinv), (routine_call){.m = 2, .n = 2});
    t.is.each.n = NULL, t.is.n = 4097;
    EXPECT_REFUSED(t.is.routine->enqueue(&t.is),
                   "n is NULL, so every block has max_n, which must then be at most 4096");
    expect_unchanged(&t.x);
}
