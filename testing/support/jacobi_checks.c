#include "support/jacobi_checks.h"

#include "reference/oracle.h"
#include "reference/ratios.h"

#include <inttypes.h>
#include <string.h>
#include <tgmath.h>

/* Up to this, a product with the inverse leaves as small a residual as a solve does. */
enum { SMALL_CONDITION = 4 };

scalar *sound_block(int size) {
    scalar *block = case_memory(packed_count(size, size), sizeof *block);
    int *row_of = case_memory((size_t)size, sizeof *row_of);
    for (int i = 0; i < size; i++) {
        const int other = random_below(&test_random, i + 1);
        row_of[i] = row_of[other];
        row_of[other] = i;
    }
    for (int j = 0; j < size; j++)
        for (int i = 0; i < size; i++) {
            const scalar value = random_scalar();
            block[packed_index(size, row_of[i], j)] = i == j ? value / fabs(value)
                                                      : random_below(&test_random, 4) > 0
                                                          ? value / (real)(3 * size)
                                                          : 0;
        }
    return block;
}

static void *grown(const void *array, int count, int capacity, size_t element_size) {
    void *more = case_memory((size_t)capacity, element_size);
    return count ? memcpy(more, array, (size_t)count * element_size) : more;
}

shoal_block *append_block(blocked *matrix, int size, const scalar *block) {
    const int number = matrix->count++, first_row = matrix->a.n;
    if (number == matrix->capacity) {
        matrix->capacity = 4 * number + 16;
        matrix->blocks = grown(matrix->blocks, number, matrix->capacity, sizeof *matrix->blocks);
        matrix->first_entry = grown(matrix->first_entry, number, matrix->capacity, sizeof(int));
    }
    matrix->first_entry[number] = matrix->a.count;
    matrix->a.n += size;
    add_block(&matrix->a, first_row, first_row, size, block);
    matrix->blocks[number] = (shoal_block){first_row, size, SHOAL_BLOCK_REGULAR, FULL_BITS};
    return &matrix->blocks[number];
}

/* A view of one block's entries. */
static sparse entries_of(const blocked *matrix, int number) {
    const int size = matrix->blocks[number].size;
    return (sparse){.count = size * size, .entries = matrix->a.entries + matrix->first_entry[number]};
}

shoal_block *replace_block(blocked *matrix, int number, const scalar *block) {
    shoal_block *is = &matrix->blocks[number];
    const sparse part = entries_of(matrix, number);
    for (entry *e = part.entries; e < part.entries + part.count; e++)
        e->value = block[packed_index(is->size, e->row - is->first_row, e->column - is->first_row)];
    is->state = SHOAL_BLOCK_REGULAR, is->bits = FULL_BITS;
    return is;
}

void surround_blocks(blocked *matrix) {
    for (const shoal_block *is = matrix->blocks; is < matrix->blocks + matrix->count; is++)
        for (int row = is->first_row, end = row + is->size; row < end; row++) {
            const int columns[] = {is->first_row - 1, end, random_below(&test_random, matrix->a.n)};
            for (int i = 0; i < COUNT_OF(columns); i++)
                if (columns[i] >= 0 && columns[i] < matrix->a.n &&
                    (columns[i] < is->first_row || columns[i] >= end))
                    add_entry(&matrix->a, row, columns[i], make_scalar(NAN, NAN));
        }
}

blocked sound_blocks(int count, const int *sizes) {
    blocked matrix = {0};
    for (int i = 0; i < count; i++)
        append_block(&matrix, sizes[i], sound_block(sizes[i]));
    surround_blocks(&matrix);
    return matrix;
}

void renew_blocks(blocked *matrix) {
    for (int i = 0; i < matrix->count; i++)
        replace_block(matrix, i, sound_block(matrix->blocks[i].size));
}

void set_format(blocked *matrix, int number, int bits) {
    const int size = matrix->blocks[number].size, row = random_below(&test_random, size);
    scalar *block = sound_block(size);
    for (int j = 0; j < size; j++)
        block[packed_index(size, row, j)] /= bits == 16 ? 1 : bits == 32 ? 0x1p7F : 0x1p23F;
    replace_block(matrix, number, block)->bits = size == 1 ? 16 : bits;
}

void mix_formats(blocked *matrix, int turn) {
    for (int i = 0; i < matrix->count; i++)
        set_format(matrix, i, 16 << (i + turn) % (FULL_BITS == 64 ? 3 : 2));
}

shoal_block_jacobi_options given_blocks(const blocked *matrix) {
    int *sizes = case_memory((size_t)matrix->count, sizeof *sizes);
    for (int i = 0; i < matrix->count; i++)
        sizes[i] = matrix->blocks[i].size;
    return (shoal_block_jacobi_options){
        .blocking = SHOAL_BLOCKS_GIVEN, .sizes = sizes, .count = matrix->count};
}

static shoal_block_jacobi_report report_of(const blocked *matrix) {
    shoal_block_jacobi_report report = {.blocks = matrix->count, .first_bad_block = -1, .first_bad_row = -1};
    for (int i = matrix->count - 1; i >= 0; i--) {
        const shoal_block is = matrix->blocks[i];
        report.largest_size = longer_side(report.largest_size, is.size);
        report.singular += is.state == SHOAL_BLOCK_SINGULAR;
        report.nearly_singular += is.state == SHOAL_BLOCK_NEARLY_SINGULAR;
        report.not_finite += is.state == SHOAL_BLOCK_NOT_FINITE;
        if (is.state != SHOAL_BLOCK_REGULAR)
            report.first_bad_block = i, report.first_bad_row = is.first_row;
        report.in_16_bits += is.bits == 16;
        report.in_32_bits += is.bits == 32;
        report.in_64_bits += is.bits == 64;
        report.inverse_bytes += (int64_t)is.size * is.size * is.bits / 8 * (IS_COMPLEX ? 2 : 1);
    }
    return report;
}

#define EXPECT_MEMBER(member)                                                                                \
    EXPECT(report->member == expected.member, #member " is %d instead of %d", report->member, expected.member)

void expect_report(const blocked *matrix, const shoal_block_jacobi_report *report) {
    const shoal_block_jacobi_report expected = report_of(matrix);
    EXPECT_MEMBER(blocks), EXPECT_MEMBER(largest_size);
    EXPECT_MEMBER(singular), EXPECT_MEMBER(nearly_singular), EXPECT_MEMBER(not_finite);
    EXPECT_MEMBER(first_bad_block), EXPECT_MEMBER(first_bad_row);
    if (expected.first_bad_block >= 0)
        return;
    EXPECT_MEMBER(in_16_bits), EXPECT_MEMBER(in_32_bits), EXPECT_MEMBER(in_64_bits);
    const int64_t alignment = 16;
    EXPECT(report->inverse_bytes >= expected.inverse_bytes &&
               report->inverse_bytes <= expected.inverse_bytes + alignment * matrix->count,
           "the inverses take %" PRId64 " bytes instead of %" PRId64, report->inverse_bytes,
           expected.inverse_bytes);
    EXPECT(report->peak_bytes >= report->inverse_bytes, "the peak is only %" PRId64, report->peak_bytes);
}

void expect_blocks(const blocked *matrix, shoal_operator m) {
    shoal_block *blocks = case_memory((size_t)matrix->count, sizeof *blocks);
    const int half = matrix->count / 2;
    EXPECT_SUCCESS(shoal_block_jacobi_get_blocks(test_queue, m, half, matrix->count - half, blocks + half));
    EXPECT_SUCCESS(shoal_block_jacobi_get_blocks(test_queue, m, 0, half, blocks));
    for (int i = 0; i < matrix->count; i++) {
        const shoal_block is = blocks[i], expected = matrix->blocks[i];
        EXPECT(is.first_row == expected.first_row && is.size == expected.size && is.state == expected.state &&
                   is.bits == expected.bits,
               "block %d has row %d, size %d, state %d and %d bits instead of %d, %d, %d and %d", i,
               is.first_row, is.size, is.state, is.bits, expected.first_row, expected.size, expected.state,
               expected.bits);
    }
}

static scalar *inverse_of(int size, const scalar *block) {
    scalar *factors = case_copy(block, packed_count(size, size));
    scalar *inverse = case_memory(packed_count(size, size), sizeof *inverse);
    int *pivots = case_memory((size_t)size, sizeof *pivots);
    for (int i = 0; i < size; i++)
        inverse[packed_index(size, i, i)] = 1;
    EXPECT(oracle_getrf(size, size, factors, pivots) == 0, "LAPACK finds the block singular");
    oracle_getrs(SHOAL_NO_TRANS, size, size, factors, pivots, inverse);
    return inverse;
}

sparse inverse_blocks(const sparse *a, int size) {
    sparse m = {.n = a->n};
    for (int row = 0; row < a->n; row += size) {
        const int rows = shorter_side(size, a->n - row);
        add_block(&m, row, row, rows, inverse_of(rows, diagonal_block(a, row, rows)));
    }
    return m;
}

static scalar entry_of_op(shoal_trans trans, int size, const scalar *block, int row, int column) {
    const scalar mirrored = block[packed_index(size, column, row)];
    return trans == SHOAL_NO_TRANS ? block[packed_index(size, row, column)]
           : trans == SHOAL_TRANS  ? mirrored
                                   : (scalar)conj(mirrored);
}

static long double largest_row_sum(shoal_trans trans, int size, const scalar *block) {
    long double norm = 0;
    for (int i = 0; i < size; i++) {
        long double sum = 0;
        for (int j = 0; j < size; j++)
            sum += fabs(entry_of_op(trans, size, block, i, j));
        norm = fmax(norm, sum);
    }
    return norm;
}

static double storage_roundoff(shoal_block is) {
    return is.bits == FULL_BITS ? 0 : is.bits == 32 ? 0x1p-24 : 0x1p-8;
}

/* In these two, a column of x or y has n rows, of which the block's come first. */
static void expect_inverted(shoal_block is, const scalar *block, shoal_trans trans, int n, int nrhs,
                            const scalar *x, const scalar *y) {
    const scalar *inverse = inverse_of(is.size, block);
    const long double norm = largest_row_sum(trans, is.size, inverse),
                      condition = norm * largest_row_sum(trans, is.size, block);
    for (int vector = 0; vector < nrhs; vector++, x += n, y += n) {
        if (is.bits == FULL_BITS && condition <= SMALL_CONDITION)
            EXPECT_RATIO(solve_ratio(trans, is.size, 1, block, x, y), LAPACK_THRESHOLD, is.first_row);
        for (int i = 0; i < is.size; i++) {
            wide exact = 0;
            long double size = 0;
            for (int j = 0; j < is.size; j++) {
                const scalar factor = entry_of_op(trans, is.size, inverse, i, j);
                exact += (wide)factor * x[j];
                size += (long double)fabs(factor) * fabs(x[j]);
            }
            /* Random entries of x are below 2. */
            EXPECT(fabs(y[i] - exact) <=
                       storage_roundoff(is) * size + 2 * norm * condition * LAPACK_THRESHOLD * ROUNDOFF,
                   "row %d of vector %d is %g instead of %g", is.first_row + i, vector, (double)y[i],
                   (double)exact);
        }
    }
}

static void expect_divided(shoal_block is, const scalar *block, shoal_trans trans, int n, int nrhs,
                           const scalar *x, const scalar *y) {
    for (int vector = 0; vector < nrhs; vector++, x += n, y += n)
        for (int i = 0; i < is.size; i++) {
            const scalar diagonal = entry_of_op(trans, is.size, block, i, i);
            const bool divides =
                is_finite(diagonal) && diagonal != 0 && is_finite((scalar)(1 / (wide)diagonal));
            const wide exact = divides ? x[i] / (wide)diagonal : x[i];
            EXPECT(fabs(y[i] - exact) <= fabs(exact) * (storage_roundoff(is) + BLAS_THRESHOLD * ROUNDOFF),
                   "row %d of a bad block is %g instead of %g", is.first_row + i, (double)y[i],
                   (double)exact);
        }
}

void expect_preconditioned(const blocked *matrix, shoal_trans trans, int nrhs, const scalar *x,
                           const scalar *y) {
    for (int i = 0; i < matrix->count; i++) {
        const shoal_block is = matrix->blocks[i];
        const sparse part = entries_of(matrix, i);
        (is.state == SHOAL_BLOCK_REGULAR ? expect_inverted : expect_divided)(
            is, diagonal_block(&part, is.first_row, is.size), trans, matrix->a.n, nrhs, x + is.first_row,
            y + is.first_row);
    }
}

void check_apply(const blocked *matrix, shoal_operator m, shoal_trans trans, int nrhs, layout form) {
    operand x = matrices(form, matrix->a.n, nrhs, 1);
    fill_random(&x);
    expect_preconditioned(matrix, trans, nrhs, x.given, applied(m, trans, &x));
}
