#include "support/generators.h"

#include <string.h>
#include <tgmath.h>

scalar random_scalar(void) {
    const double real_part = random_real(&test_random);
    return make_scalar(real_part, IS_COMPLEX ? random_real(&test_random) : 0);
}

void fill_random(const operand *blocks) {
    for (size_t i = 0; i < packed_count(blocks->rows, blocks->columns) * (size_t)blocks->count; i++)
        blocks->given[i] = random_scalar();
}

/* Reflects `count` vectors of `length` entries in one random hyperplane. */
static void reflect_randomly(scalar *a, int length, size_t along, int count, size_t across) {
    scalar *normal = case_memory((size_t)length, sizeof *normal);
    real square = 0;
    for (int i = 0; i < length; i++) {
        normal[i] = random_scalar();
        square += (real)(conj(normal[i]) * normal[i]);
    }
    for (int j = 0; j < count; j++, a += across) {
        scalar dot = 0;
        for (int i = 0; i < length; i++)
            dot += (scalar)conj(normal[i]) * a[i * along];
        for (int i = 0; i < length; i++)
            a[i * along] -= 2 * dot / square * normal[i];
    }
}

void generate_with_condition(double condition, int rows, int columns, scalar *a) {
    const int rank = rows < columns ? rows : columns;
    for (size_t i = 0; i < packed_count(rows, columns); i++)
        a[i] = 0;
    for (int i = 0; i < rank; i++)
        a[packed_index(rows, i, i)] = (scalar)pow(condition, -(double)i / (rank > 1 ? rank - 1 : 1));
    for (int round = 0; rank > 0 && round < 3; round++) {
        reflect_randomly(a, rows, 1, columns, (size_t)rows);
        reflect_randomly(a, columns, (size_t)rows, rows, 1);
    }
}

static scalar unit_for_row(int row) {
    return IS_COMPLEX && row % 4 == 1 ? make_scalar(0, 1) : make_scalar(row % 3 ? 1 : -1, 0);
}

/* A matrix whose columns are runs of ones has no minor but 0, 1 and -1. Shuffling rows and multiplying
 * them by -1 or i keeps elimination exact. */
static void generate_unimodular(int rows, int columns, scalar *a) {
    int *order = case_memory((size_t)rows, sizeof *order);
    for (int i = 0; i < rows; i++) {
        const int other = random_below(&test_random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (int j = 0; rows > 0 && j < columns; j++) {
        const int first = random_below(&test_random, rows),
                  last = first + random_below(&test_random, rows - first);
        for (int i = 0; i < rows; i++)
            a[packed_index(rows, order[i], j)] = i < first || i > last ? 0 : unit_for_row(i);
    }
}

static scalar entry_of_kind(matrix_kind kind, int row, int column, int columns) {
    const scalar value = random_scalar();
    const scalar safe_diagonal = (2 + value) * (real)columns;
    switch (kind) {
    case KIND_DIAGONAL:
        return row == column ? safe_diagonal : 0;
    case KIND_UPPER:
        return row == column ? safe_diagonal : row < column ? value : 0;
    case KIND_LOWER:
        return row == column ? safe_diagonal : row > column ? value : 0;
    case KIND_NEAR_UNDERFLOW:
        return value * NEAR_UNDERFLOW;
    case KIND_NEAR_OVERFLOW:
        return value / NEAR_UNDERFLOW;
    case KIND_GRADED_COLUMNS:
        return value * (real)pow((double)NEAR_UNDERFLOW, 1.2 * column / columns - 0.6);
    case KIND_PENALTIES:
        return row == column && random_below(&test_random, 3) == 0 ? (real)(IS_SINGLE ? 1e12 : 1e30) : value;
    case KIND_FIRST_COLUMN_ZERO:
        return column == 0 ? 0 : value;
    case KIND_LAST_COLUMN_ZERO:
        return column == columns - 1 ? 0 : value;
    case KIND_LAST_HALF_ZERO:
        return column >= columns / 2 ? 0 : value;
    case KIND_ONES:
        return 1;
    default:
        return value;
    }
}

const int *scale_randomly(bool by_rows, int octaves, int rows, int columns, scalar *a) {
    int *exponents = case_memory((size_t)(by_rows ? rows : columns), sizeof *exponents);
    for (int k = 0; k < (by_rows ? rows : columns); k++)
        exponents[k] = random_below(&test_random, 2 * octaves + 1) - octaves;
    for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++)
            a[packed_index(rows, i, j)] *= ldexp((real)1, exponents[by_rows ? i : j]);
    return exponents;
}

void generate_with_rank(int rank, int m, int n, scalar *a) {
    if (rank == shorter_side(m, n)) {
        generate_with_condition(10, m, n, a);
        return;
    }
    scalar *left = case_memory(packed_count(m, rank), sizeof *left),
           *right = case_memory(packed_count(rank, n), sizeof *right);
    generate_with_condition(3, m, rank, left), generate_with_condition(3, rank, n, right);
    memset(a, 0, packed_count(m, n) * sizeof *a);
    for (int j = 0; j < n; j++)
        for (int k = 0; k < rank; k++)
            for (int i = 0; i < m; i++)
                a[packed_index(m, i, j)] += left[packed_index(m, i, k)] * right[packed_index(rank, k, j)];
}

void generate_matrix(matrix_kind kind, int rows, int columns, scalar *a) {
    const double worst_condition = 0.1 / REAL_LIMIT(EPSILON);
    if (kind == KIND_ILL_CONDITIONED || kind == KIND_VERY_ILL_CONDITIONED)
        generate_with_condition(kind == KIND_ILL_CONDITIONED ? sqrt(worst_condition) : worst_condition, rows,
                                columns, a);
    else if (kind == KIND_UNIMODULAR)
        generate_unimodular(rows, columns, a);
    else
        for (int j = 0; j < columns; j++)
            for (int i = 0; i < rows; i++)
                a[packed_index(rows, i, j)] = entry_of_kind(kind, i, j, columns);
    if (kind == KIND_SCALED_ROWS)
        scale_randomly(true, (IS_SINGLE ? 24 : 96) >> random_below(&test_random, IS_SINGLE ? 4 : 6), rows,
                       columns, a);
}

const matrix_kind *fill_with_kinds(const operand *blocks, int kinds) {
    matrix_kind *chosen = case_memory((size_t)blocks->count, sizeof *chosen);
    const int first = random_below(&test_random, kinds);
    for (int64_t block = 0; block < blocks->count; block++) {
        chosen[block] = (matrix_kind)((first + block) % kinds);
        generate_matrix(chosen[block], blocks->rows, blocks->columns, given_block(blocks, block));
    }
    return chosen;
}

void fill_crowd(const operand *blocks, const scalar *member) {
    const int count = blocks->rows * blocks->columns;
    fill_with_kinds(blocks, KIND_COUNT);
    for (int64_t block = 0; block < blocks->count; block++) {
        if (block % CROWD_PERIOD == 1)
            memcpy(given_block(blocks, block), member, (size_t)count * sizeof *member);
        else if (block % 4 == 0)
            given_block(blocks, block)[random_below(&test_random, count)] = block % 8 ? INFINITY : NAN;
    }
}

void fill_triangles(const operand *blocks, shoal_uplo uplo, shoal_diag diag) {
    const int n = blocks->rows;
    for (int64_t block = 0; block < blocks->count; block++)
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++) {
                const bool is_read = i == j ? diag == SHOAL_NON_UNIT : (i > j) == (uplo == SHOAL_LOWER);
                given_block(blocks, block)[packed_index(n, i, j)] = !is_read ? NAN
                                                                    : i == j ? 2 + random_scalar()
                                                                             : random_scalar() / (real)n;
            }
}

void fill_dominant(const operand *blocks) {
    fill_random(blocks);
    for (int64_t block = 0; block < blocks->count; block++)
        for (int i = 0; i < blocks->rows && i < blocks->columns; i++)
            given_block(blocks, block)[packed_index(blocks->rows, i, i)] += (real)(blocks->rows + 1);
}
