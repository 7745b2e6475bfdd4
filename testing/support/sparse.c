#include "support/sparse.h"

#include "reference/ratios.h"

#include <stdlib.h>
#include <string.h>
#include <tgmath.h>

void add_entry(sparse *a, int row, int column, scalar value) {
    if (a->count == a->capacity) {
        a->capacity = 4 * a->capacity + 64;
        entry *more = case_memory((size_t)a->capacity, sizeof *more);
        a->entries = a->count ? memcpy(more, a->entries, (size_t)a->count * sizeof *more) : more;
    }
    a->entries[a->count++] = (entry){row, column, value};
}

void renew_values(sparse *a) {
    for (int k = 0; k < a->count; k++)
        a->entries[k].value = random_scalar();
}

void add_block(sparse *a, int first_row, int first_column, int size, const scalar *block) {
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++)
            add_entry(a, first_row + row, first_column + column, block[packed_index(size, row, column)]);
}

sparse sparse_by_rows(int n, const scalar *rows) {
    sparse a = {.n = n};
    for (int i = 0; i < n * n; i++)
        add_entry(&a, i / n, i % n, rows[i]);
    return a;
}

scalar *diagonal_block(const sparse *a, int first_row, int size) {
    scalar *block = case_memory(packed_count(size, size), sizeof *block);
    for (int k = 0; k < a->count; k++) {
        const int row = a->entries[k].row - first_row, column = a->entries[k].column - first_row;
        if (row >= 0 && row < size && column >= 0 && column < size)
            block[packed_index(size, row, column)] += a->entries[k].value;
    }
    return block;
}

scalar *random_vector(int n) {
    scalar *x = case_memory((size_t)n, sizeof *x);
    for (int i = 0; i < n; i++)
        x[i] = random_scalar();
    return x;
}

wide *wide_product(const sparse *a, const scalar *x, long double **size) {
    wide *y = case_memory((size_t)a->n, sizeof *y);
    if (size)
        *size = case_memory((size_t)a->n, sizeof **size);
    for (int k = 0; k < a->count; k++) {
        const entry e = a->entries[k];
        const wide term = (wide)e.value * x[e.column];
        y[e.row] += term;
        if (size)
            (*size)[e.row] += sqrt(creal(term * conj(term)));
    }
    return y;
}

storage some_storage(int block_size, int counter) {
    const int flags = counter % LAYOUT_FLAG_SETS;
    return (storage){block_size, block_size == CSR ? flags & ~SHOAL_ROW_MAJOR_BLOCKS : flags,
                     counter % 3 != 0, counter % 5 < 3};
}

static int side_of(storage is) {
    return is.block_size == CSR ? 1 : is.block_size;
}

/* The numbers of the entries, stably sorted by block row. */
static int *sorted_by_row(const sparse *a, int side) {
    int *next = case_memory((size_t)(a->n / side) + 1, sizeof *next);
    int *order = case_memory((size_t)a->count, sizeof *order);
    for (int k = 0; k < a->count; k++)
        next[a->entries[k].row / side + 1]++;
    for (int row = 0; row < a->n / side; row++)
        next[row + 1] += next[row];
    for (int k = 0; k < a->count; k++)
        order[next[a->entries[k].row / side]++] = k;
    return order;
}

/* Stores a slot whole or as two halves, in the row that starts at `first`. */
static void store_slot(stored_matrix *s, int first, int slot) {
    const int pieces = s->is.is_scrambled && random_below(&test_random, 8) == 0 ? 2 : 1;
    for (int piece = 0; piece < pieces; piece++) {
        const int last = s->count++,
                  place = s->is.is_scrambled ? first + random_below(&test_random, last - first + 1) : last;
        s->slot_of_stored[last] = s->slot_of_stored[place], s->share[last] = s->share[place];
        s->slot_of_stored[place] = slot, s->share[place] = 1 / (real)pieces;
    }
}

static void *upload_indices(const int *indices, int count, storage is, size_t width) {
    if (count == 0)
        return NULL;
    const size_t shift = is.is_padded ? width : 0, bytes = shift + (size_t)count * width;
    char *image = memset(case_memory(bytes, 1), 0x7f, bytes);
    for (int i = 0; i < count; i++) {
        const int narrow = indices[i] + (is.flags & SHOAL_ONE_BASED ? 1 : 0);
        const int64_t broad = narrow;
        memcpy(image + shift + i * width, width == sizeof narrow ? (const void *)&narrow : &broad, width);
    }
    return (char *)case_upload(image, bytes) + shift;
}

stored_matrix store(const sparse *a, storage is) {
    const int side = side_of(is), *order = sorted_by_row(a, side);
    const size_t most = 2 * (size_t)a->count;
    stored_matrix s = {.is = is,
                       .block_rows = a->n / side,
                       .block_columns = columns_in(a) / side,
                       .slot_of_entry = case_memory((size_t)a->count, sizeof(int)),
                       .slot_of_stored = case_memory(most, sizeof(int)),
                       .share = case_memory(most, sizeof(real))};
    int *start = case_memory((size_t)s.block_rows + 1, sizeof *start);
    int *slots_to_column = case_memory((size_t)s.block_columns, sizeof(int)); /* up to its latest one */
    int *column_of_slot = case_memory(most, sizeof(int)), *columns = case_memory(most, sizeof(int));
    for (int row = 0, k = 0, slots = 0; row < s.block_rows; start[++row] = s.count)
        for (const int earlier = slots; k < a->count && a->entries[order[k]].row / side == row; k++) {
            const int column = a->entries[order[k]].column / side;
            if (is.block_size == CSR || slots_to_column[column] <= earlier) {
                column_of_slot[slots] = column;
                store_slot(&s, start[row], slots);
                slots_to_column[column] = ++slots;
            }
            s.slot_of_entry[order[k]] = slots_to_column[column] - 1;
        }
    for (int k = 0; k < s.count; k++)
        columns[k] = column_of_slot[s.slot_of_stored[k]];
    s.row_start = upload_indices(start, s.block_rows + 1, is,
                                 is.flags & SHOAL_64_BIT_STARTS ? sizeof(int64_t) : sizeof(int));
    s.column = upload_indices(columns, s.count, is, sizeof(int));
    s.values = upload_values(&s, a);
    return s;
}

operand upload_values(const stored_matrix *stored, const sparse *a) {
    const int side = side_of(stored->is), area = side * side;
    scalar *slots = case_memory(packed_count(area, stored->count), sizeof *slots);
    for (int k = 0; k < a->count; k++) {
        const int row = a->entries[k].row % side, column = a->entries[k].column % side;
        const int inside =
            stored->is.flags & SHOAL_ROW_MAJOR_BLOCKS ? row * side + column : column * side + row;
        slots[packed_index(area, inside, stored->slot_of_entry[k])] += a->entries[k].value;
    }
    operand values =
        vectors(stored->is.is_padded ? STRIDED_PADDED : STRIDED_TIGHT, area * stored->count, 1, 1);
    for (int i = 0; i < values.rows; i++)
        values.given[i] =
            stored->share[i / area] * slots[packed_index(area, i % area, stored->slot_of_stored[i / area])];
    upload(&values);
    return values;
}

void overwrite_values(stored_matrix *stored, const sparse *a) {
    const operand fresh = upload_values(stored, a);
    stored->values.given = fresh.given, stored->values.image = fresh.image;
    EXPECT_SUCCESS(
        shoal_copy(test_queue, stored->values.base, fresh.given, (size_t)fresh.rows * sizeof(scalar)));
}

shoal_operator operator_of(const stored_matrix *stored) {
    shoal_operator a = NULL;
    if (stored->block_rows != stored->block_columns)
        EXPECT_SUCCESS(SHOAL(bsr_create_rectangular)(test_queue, stored->block_rows, stored->block_columns,
                                                     side_of(stored->is), stored->row_start, stored->column,
                                                     stored->values.base, stored->is.flags, &a));
    else if (stored->is.block_size == CSR)
        EXPECT_SUCCESS(SHOAL(csr_create)(test_queue, stored->block_rows, stored->row_start, stored->column,
                                         stored->values.base, stored->is.flags, &a));
    else
        EXPECT_SUCCESS(SHOAL(bsr_create)(test_queue, stored->block_rows, stored->is.block_size,
                                         stored->row_start, stored->column, stored->values.base,
                                         stored->is.flags, &a));
    return a;
}

void destroy_operator(shoal_operator a) {
    EXPECT_SUCCESS(shoal_operator_destroy(test_queue, a));
}

scalar *applied(shoal_operator a, shoal_trans trans, operand *x) {
    operand y =
        matrices(x->form == STRIDED_PADDED ? POINTERS_PADDED : STRIDED_PADDED, x->rows, x->columns, 1);
    fill_with(&y, make_scalar(NAN, NAN));
    upload(x), upload(&y);
    EXPECT_SUCCESS(SHOAL(operator_apply)(test_queue, a, trans, x->columns, x->base, x->ld, y.base, y.ld));
    download(&y);
    expect_unchanged(x);
    return y.result;
}

void expect_product(const sparse *a, int nrhs, const scalar *x, const scalar *y) {
    for (int j = 0; j < nrhs; j++, x += a->n, y += a->n) {
        long double *size = NULL;
        const wide *exact = wide_product(a, x, &size);
        for (int i = 0; i < a->n; i++)
            EXPECT(fabs(y[i] - exact[i]) <= size[i] * BLAS_THRESHOLD * REAL_LIMIT(EPSILON),
                   "row %d of vector %d is %g instead of %g", i, j, (double)y[i], (double)exact[i]);
    }
}

void expect_same_bits(size_t count, const scalar *result, const scalar *expected) {
    for (size_t i = 0; i < count; i++)
        EXPECT(memcmp(result + i, expected + i, sizeof *result) == 0, "element %zu is %a instead of %a", i,
               (double)result[i], (double)expected[i]);
}

int forward(void *context, shoal_queue queue, const void *x, void *y) {
    forwarding *to = context;
    if (++to->calls == to->failing_call)
        return -7;
    return (int)SHOAL(operator_apply)(queue, to->inner, SHOAL_NO_TRANS, 1, x, to->n, y, to->n);
}

shoal_operator callback_to(forwarding *context) {
    shoal_operator a = NULL;
    EXPECT_SUCCESS(SHOAL(callback_create)(test_queue, context->n, forward, context, &a));
    return a;
}
