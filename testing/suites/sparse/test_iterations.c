/* Solves with the SuiteSparse matrices in $SHOAL_MATRICES. In double they must reproduce that folder's
 * iterations.tsv, which SciPy computed with the plain test. In double complex they take its two complex
 * matrices. Every format must also give their products. */
#include "matrix/matrix_market.h"
#include "support/jacobi_checks.h"
#include "support/product_checks.h"
#include "support/solver_checks.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TOLERANCE 1e-8

enum { LIMIT = 20000, PATH_SIZE = 4096, LINE_SIZE = 512, NO_PRECONDITIONER = 0 };

static const char *folder;

static sparse read_file(const char *path) {
    char message[LINE_SIZE];
    sparse_matrix file;
    EXPECT(matrix_market_read(path, &file, message, sizeof message), "%s", message);
    sparse a = {.n = file.rows, .extra_columns = file.columns - file.rows};
    for (int row = 0; row < file.rows; row++)
        for (int64_t k = file.row_start[row]; k < file.row_start[row + 1]; k++)
            add_entry(&a, row, file.column[k],
                      make_scalar(file.value[k], file.imaginary ? file.imaginary[k] : 0));
    sparse_matrix_free(&file);
    return a;
}

static sparse read_matrix(const char *name) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s.mtx", folder, name);
    return read_file(path);
}

static void check_formats(const char *path) {
    begin_case("%s", path);
    const sparse a = read_file(path);
    const stored_matrix stored = store(&a, (storage){0});
    shoal_operator csr = operator_of(&stored);
    for (shoal_format format = SHOAL_FORMAT_AUTO; format <= SHOAL_FORMAT_DENSE; format++) {
        describe_case(", format %d", format);
        shoal_operator op = converted(csr, (shoal_convert_options){.format = format});
        check_product(&a, op, (product_case){.vectors = 1});
        check_product(&a, op, (product_case){.vectors = 5, .is_scaled = true});
        check_product(&a, op, (product_case){SHOAL_CONJ_TRANS, .vectors = 1});
        destroy_operator(op);
    }
    destroy_operator(csr);
}

TEST(every_format_gives_every_product) {
    char pattern[PATH_SIZE];
    snprintf(pattern, sizeof pattern, "%s/*.mtx", folder);
    glob_t files;
    EXPECT(glob(pattern, 0, NULL, &files) == 0, "there is no %s", pattern);
    for (size_t i = 0; i < files.gl_pathc; i++)
        check_formats(files.gl_pathv[i]);
    globfree(&files);
}

typedef struct {
    sparse a;
    scalar *b; /* A times ones */
    shoal_operator op, m;
    shoal_status status; /* of the set-up */
    shoal_block_jacobi_report report;
} problem;

static problem open_problem(const char *name, int block_size) {
    problem p = {.a = read_matrix(name)};
    p.b = case_memory((size_t)p.a.n, sizeof *p.b);
    for (int k = 0; k < p.a.count; k++)
        p.b[p.a.entries[k].row] += p.a.entries[k].value;
    const stored_matrix stored = store(&p.a, (storage){0});
    p.op = operator_of(&stored);
    const shoal_block_jacobi_options options = {.blocking = SHOAL_BLOCKS_UNIFORM, .size = block_size};
    if (block_size != NO_PRECONDITIONER)
        p.status = shoal_block_jacobi_create(test_queue, p.op, &options, &p.m, &p.report);
    return p;
}

static solution solve_and_close(const problem *p, shoal_solver_method method, int limit) {
    EXPECT_SUCCESS(p->status);
    shoal_solver solver = solver_of(method, p->op, p->m, 0);
    EXPECT_SUCCESS(shoal_solver_set_stopping(solver, SHOAL_STOPPING_PLAIN));
    const solution result = checked_solve(solver, &p->a, p->b, NULL, TOLERANCE, limit);
    destroy_solver(solver);
    destroy_operator(p->m), destroy_operator(p->op);
    return result;
}

/* Rounding moves the counts of preconditioned CG and GMRES by about 1%. */
static void expect_converged_near(solution result, int iterations) {
    expect_reason(result, SHOAL_STOP_CONVERGED);
    expect_iterations(result, iterations, longer_side(2, iterations / 20));
}

#if IS_COMPLEX

/* The table has no rows for these, so the counts are those of the textbook iterations. */
static void check_complex(const char *name, shoal_solver_method method, int block_size) {
    begin_case("%s, method %d, blocks of %d", name, method, block_size);
    const problem p = open_problem(name, block_size);
    const solution result = solve_and_close(&p, method, LIMIT);
    expect_reason(result, SHOAL_STOP_CONVERGED);
    if (method == SHOAL_SOLVER_BICGSTAB)
        return;
    const sparse m = inverse_blocks(&p.a, block_size);
    expect_converged_near(result, solve_plainly(method, &p.a, &m, 0, p.b, NULL, TOLERANCE, 1000).iterations);
}

TEST(a_hermitian_matrix) {
    check_complex("mhd1280b", SHOAL_SOLVER_CG, 1);
    check_complex("mhd1280b", SHOAL_SOLVER_CG, 32);
    check_complex("mhd1280b", SHOAL_SOLVER_GMRES, 16);
}

TEST(a_general_complex_matrix) {
    check_complex("young1c", SHOAL_SOLVER_BICGSTAB, 1);
    check_complex("young1c", SHOAL_SOLVER_GMRES, 116);
}

#else

/* The columns of iterations.tsv. */
enum {
    MATRIX,
    ROWS,
    CLASS,
    SOLVER,
    PRECONDITIONER,
    STATUS,
    ITERATIONS,
    RESIDUAL,
    MAX_ERROR,
    BLOCKS,
    SINGULAR,
    NEARLY_SINGULAR,
    WORST_CONDITION,
    COLUMN_COUNT
};

typedef struct {
    const char *cells[COLUMN_COUNT];
} table_row;

static bool is(const table_row *row, int column, const char *text) {
    return strcmp(row->cells[column], text) == 0;
}

static int number(const char *text) {
    char *end = NULL;
    const long value = strtol(text, &end, 10);
    EXPECT(end != text && *end == '\0', "'%s' is not a number", text);
    return (int)value;
}

static void check_row(const table_row *row) {
    const char *const *cells = row->cells;
    begin_case("%s, %s, %s", cells[MATRIX], cells[SOLVER], cells[PRECONDITIONER]);
    EXPECT(is(row, SOLVER, "cg") || is(row, SOLVER, "bicgstab") || is(row, SOLVER, "gmres50"),
           "no such solver");
    const shoal_solver_method method = is(row, SOLVER, "cg")         ? SHOAL_SOLVER_CG
                                       : is(row, SOLVER, "bicgstab") ? SHOAL_SOLVER_BICGSTAB
                                                                     : SHOAL_SOLVER_GMRES;
    const int block_size = is(row, PRECONDITIONER, "none")     ? NO_PRECONDITIONER
                           : is(row, PRECONDITIONER, "jacobi") ? 1
                                                               : number(cells[PRECONDITIONER] + strlen("bj"));
    const problem p = open_problem(cells[MATRIX], block_size);
    EXPECT(p.a.n == number(cells[ROWS]), "it has %d rows", p.a.n);
    if (block_size != NO_PRECONDITIONER)
        EXPECT(p.report.blocks == number(cells[BLOCKS]) && p.report.singular == number(cells[SINGULAR]) &&
                   p.report.nearly_singular == number(cells[NEARLY_SINGULAR]) && p.report.not_finite == 0,
               "of %d blocks, %d are singular, %d nearly so and %d not finite", p.report.blocks,
               p.report.singular, p.report.nearly_singular, p.report.not_finite);
    if (is(row, STATUS, "singular_block")) {
        EXPECT_FAILURE(p.status, SHOAL_ERROR_SINGULAR, "singular");
        destroy_operator(p.op);
    } else if (!is(row, STATUS, "converged")) {
        /* It may stop for any reason, but checked_solve holds the report to the true residual. */
        solve_and_close(&p, method, getenv("SHOAL_TEST_ALL_CASES") ? LIMIT : LIMIT / 10);
    } else if (method == SHOAL_SOLVER_BICGSTAB) {
        expect_reason(solve_and_close(&p, method, LIMIT), SHOAL_STOP_CONVERGED);
    } else if (block_size == NO_PRECONDITIONER) {
        /* Nothing is promised about how far rounding moves these counts. */
        expect_reason(solve_and_close(&p, method, 2 * number(cells[ITERATIONS])), SHOAL_STOP_CONVERGED);
    } else {
        expect_converged_near(solve_and_close(&p, method, LIMIT), number(cells[ITERATIONS]));
    }
}

static void check_rows(bool are_preconditioned) {
    char path[PATH_SIZE], line[LINE_SIZE];
    snprintf(path, sizeof path, "%s/iterations.tsv", folder);
    begin_case("%s", path);
    FILE *table = fopen(path, "r");
    EXPECT(table && fgets(line, sizeof line, table), "it cannot be read");
    int checked = 0;
    while (fgets(line, sizeof line, table)) {
        table_row row;
        char *rest = NULL;
        for (int column = 0; column < COLUMN_COUNT; column++) {
            row.cells[column] = strtok_r(column ? NULL : line, "\t\r\n", &rest);
            EXPECT(row.cells[column], "the next row has only %d columns", column);
        }
        if (is(&row, PRECONDITIONER, "none") != are_preconditioned)
            check_row(&row), checked++;
    }
    fclose(table);
    EXPECT(checked > 0, "the table has no such rows");
    print_message("%d rows agree\n", checked);
}

TEST(preconditioned_rows_of_the_table) {
    check_rows(true);
}

TEST(preconditioned_by_natural_blocks) {
    begin_case("bcsstk14, blocks of 6");
    const problem shell = open_problem("bcsstk14", 6);
    expect_converged_near(solve_and_close(&shell, SHOAL_SOLVER_CG, LIMIT), 129);
    begin_case("steam1, blocks of 3");
    const problem steam = open_problem("steam1", 3);
    expect_converged_near(solve_and_close(&steam, SHOAL_SOLVER_GMRES, LIMIT), 4);
}

TEST(plain_rows_of_the_table) {
    check_rows(false);
}

#endif

int main(int argc, char **argv) {
    folder = getenv("SHOAL_MATRICES");
    if (!folder || access(folder, F_OK) != 0) {
        printf("iterations is skipped: SHOAL_MATRICES names no folder\n");
        return EXIT_SKIPPED;
    }
    return run_suite(argc, argv);
}
