#include "matrix/sparse_matrix.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 256, DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };

typedef enum { BY_COLUMN, BY_ROW } sort_key;

bool triplet_list_append(triplet_list *list, triplet entry) {
    if (list->count == list->capacity) {
        if (list->capacity > SIZE_MAX / (2 * sizeof(triplet)))
            return false;
        const size_t capacity = list->capacity == 0 ? FIRST_CAPACITY : 2 * list->capacity;
        triplet *const entries = realloc(list->entries, capacity * sizeof(triplet));
        if (entries == NULL)
            return false;
        list->entries = entries;
        list->capacity = capacity;
    }
    list->entries[list->count++] = entry;
    return true;
}

void triplet_list_free(triplet_list *list) {
    free(list->entries);
    *list = (triplet_list){0};
}

static int digit_of(const triplet *entry, sort_key key, int shift) {
    return ((key == BY_ROW ? entry->row : entry->column) >> shift) & (DIGIT_VALUES - 1);
}

/* A stable radix sort on a key below `extent`: one bucket per index would cost memory for every empty column.
 * Each pass moves the entries to the spare list and swaps the two. */
static void sort_by_key(triplet_list *list, triplet_list *spare, sort_key key, int extent) {
    for (int shift = 0, remaining = extent - 1; remaining > 0;
         shift += DIGIT_BITS, remaining >>= DIGIT_BITS) {
        size_t next[DIGIT_VALUES + 1] = {0};
        for (size_t k = 0; k < list->count; k++)
            next[digit_of(&list->entries[k], key, shift) + 1]++;
        for (int digit = 0; digit < DIGIT_VALUES; digit++)
            next[digit + 1] += next[digit];
        for (size_t k = 0; k < list->count; k++)
            spare->entries[next[digit_of(&list->entries[k], key, shift)]++] = list->entries[k];
        const triplet_list sorted = *spare;
        *spare = *list;
        *list = sorted;
    }
}

static bool sort_by_position(triplet_list *list, int rows, int columns) {
    if (list->count == 0)
        return true;
    triplet_list spare = {calloc(list->count, sizeof(triplet)), list->count, list->count};
    if (spare.entries == NULL)
        return false;
    sort_by_key(list, &spare, BY_COLUMN, columns);
    sort_by_key(list, &spare, BY_ROW, rows);
    triplet_list_free(&spare);
    return true;
}

bool sparse_matrix_allocate(int rows, int columns, size_t entries, bool is_complex, sparse_matrix *matrix) {
    /* calloc may return NULL for zero bytes, and a NULL imaginary part would mean a real matrix. */
    const size_t room = entries > 0 ? entries : 1;
    *matrix = (sparse_matrix){
        .rows = rows,
        .columns = columns,
        .row_start = calloc((size_t)rows + 1, sizeof(int64_t)),
        .column = calloc(room, sizeof(int)),
        .value = calloc(room, sizeof(double)),
        .imaginary = is_complex ? calloc(room, sizeof(double)) : NULL,
    };
    if (matrix->row_start == NULL || matrix->column == NULL || matrix->value == NULL ||
        (is_complex && matrix->imaginary == NULL)) {
        sparse_matrix_free(matrix);
        return false;
    }
    return true;
}

bool sparse_matrix_from_triplets(int rows, int columns, bool is_complex, triplet_list *list,
                                 sparse_matrix *matrix) {
    *matrix = (sparse_matrix){0};
    if (!sort_by_position(list, rows, columns) ||
        !sparse_matrix_allocate(rows, columns, list->count, is_complex, matrix))
        return false;

    int64_t last = -1;
    for (size_t k = 0; k < list->count; k++) {
        const triplet *const entry = &list->entries[k];
        if (k == 0 || entry->row != entry[-1].row || entry->column != entry[-1].column) {
            matrix->column[++last] = entry->column;
            matrix->row_start[entry->row + 1]++;
        }
        matrix->value[last] += entry->value;
        if (is_complex)
            matrix->imaginary[last] += entry->imaginary;
    }
    for (int row = 0; row < rows; row++)
        matrix->row_start[row + 1] += matrix->row_start[row];
    return true;
}

void sparse_matrix_free(sparse_matrix *matrix) {
    if (matrix == NULL)
        return;
    free(matrix->row_start);
    free(matrix->column);
    free(matrix->value);
    free(matrix->imaginary);
    *matrix = (sparse_matrix){0};
}

void sparse_matrix_diagonal_block(const sparse_matrix *a, int first, int size, double *block) {
    const int diagonal_left = (a->rows < a->columns ? a->rows : a->columns) - first;
    for (int j = 0; j < size; j++)
        for (int i = 0; i < size; i++)
            block[i + (size_t)j * size] = i == j && i >= diagonal_left ? 1.0 : 0.0;

    for (int i = 0; i < size && i < a->rows - first; i++) {
        for (int64_t k = a->row_start[first + i]; k < a->row_start[first + i + 1]; k++) {
            const int j = a->column[k] - first;
            if (j >= size)
                break;
            if (j >= 0)
                block[i + (size_t)j * size] = a->value[k];
        }
    }
}
