/* shoal-demo: every family on blocks from a real problem, checked against LAPACK, and then a solve. */
#include "blocks.h"
#include "dense.h"
#include "diffusion.h"
#include "iterative.h"
#include "matrix/elasticity.h"
#include "matrix/matrix_market.h"
#include "matrix/number_text.h"
#include "reference/ratios.h"
#include "table.h"

#include <cblas.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ELEMENTS_PER_SIDE = 24, GRID_SIDE = 96, MAX_ROWS = 5000000, EXIT_USAGE = 2 };

/* A node of a solid, a node of a shell, and the eight nodes of a hexahedron. */
static const int block_sizes[] = {3, 6, 24};

static const char usage[] =
    "usage: shoal-demo [FILE.mtx | --elements N]\n"
    "Runs Shoal on the diagonal blocks of a real, square Matrix Market file, or of an elasticity\n"
    "matrix, and on diffusion steps. It checks the results against LAPACK. Without a file, it then\n"
    "solves the elasticity problem with no, point and block preconditioning.\n"
    "Its cube has N elements along each side, from 1 to 100 (default: 24).\n"
    "SHOAL_BACKEND=cuda or host picks the back end.\n";

/* Why the demo cannot use a matrix, or NULL. */
static const char *objection_to(const sparse_matrix *matrix) {
    if (matrix->rows != matrix->columns || matrix->rows == 0)
        return "the demo takes diagonal blocks, so the matrix must be square and not empty";
    if (matrix->imaginary)
        return "the matrix is complex, but the demo works in real double precision";
    if (matrix->rows > MAX_ROWS)
        return "the demo takes at most 5,000,000 rows";
    for (int64_t i = 0; i < matrix->row_start[matrix->rows]; i++)
        if (matrix->value[i] != 0 && (fabs(matrix->value[i]) > 1e150 || fabs(matrix->value[i]) < 1e-300))
            return "the demo multiplies blocks, so entries must lie between 1e-300 and 1e150 in size";
    return NULL;
}

static bool load_matrix(const char *path, int elements, sparse_matrix *matrix) {
    char message[512] = "no memory for the elasticity matrix";
    if (!(path ? matrix_market_read_sparing(path, MAX_ROWS, matrix, message, sizeof message)
               : elasticity_assemble(elements, matrix))) {
        fprintf(stderr, "shoal-demo: %s\n", message);
        return false;
    }
    const char *objection = objection_to(matrix);
    if (objection) {
        fprintf(stderr, "shoal-demo: %s is %d x %d: %s\n", path, matrix->rows, matrix->columns, objection);
        sparse_matrix_free(matrix);
    }
    return !objection;
}

static void describe(shoal_queue queue, const char *path, const sparse_matrix *matrix) {
    int device = 0;
    require(shoal_queue_get_device(queue, &device));
    if (device >= 0)
        printf("Back end: CUDA, device %d\n", device);
    else
        puts("Back end: host");
    printf("Blocks:   the diagonal of %s, with %d rows and %" PRId64 " entries\n",
           path ? path : "a 3D linear-elasticity matrix", matrix->rows, matrix->row_start[matrix->rows]);
    printf("Lines:    implicit diffusion steps on grids of up to %d x %d x %d points\n", GRID_SIDE, GRID_SIDE,
           GRID_SIDE);
}

int main(int argc, char **argv) {
    int64_t elements = ELEMENTS_PER_SIDE;
    const bool has_elements = argc == 3 && strcmp(argv[1], "--elements") == 0 &&
                              !number_text_to_integer(argv[2], &elements) && elements >= 1 &&
                              elements <= ELASTICITY_MAX_ELEMENTS_PER_SIDE;
    const char *path = argc > 1 && !has_elements ? argv[1] : NULL;
    if (path && (argc > 2 || path[0] == '-')) {
        const bool wants_help = strcmp(path, "--help") == 0 || strcmp(path, "-h") == 0;
        fputs(usage, wants_help ? stdout : stderr);
        return wants_help ? EXIT_SUCCESS : EXIT_USAGE;
    }
    /* OpenBLAS's idle threads would compete with the host back end's. */
    openblas_set_num_threads(1);
    shoal_queue queue = NULL;
    require(shoal_queue_create(&queue));
    sparse_matrix matrix;
    if (!load_matrix(path, (int)elements, &matrix)) {
        shoal_queue_destroy(queue);
        return EXIT_FAILURE;
    }
    describe(queue, path, &matrix);
    print_heading();
    bool all_pass = true;
    for (size_t i = 0; i < sizeof block_sizes / sizeof block_sizes[0]; i++)
        all_pass &= demonstrate_dense(queue, &matrix, block_sizes[i]);
    all_pass &= demonstrate_diffusion(queue, GRID_SIDE);
    if (all_pass)
        printf("\nEvery result that was checked passes LAPACK's test: a residual ratio below %d, or %d for "
               "BLAS routines.\n",
               LAPACK_THRESHOLD, BLAS_THRESHOLD);
    else
        puts("\nSome results are WRONG.");
    /* A user's matrix may have no solution, or need another solver. */
    if (path)
        printf("To solve a system with this matrix, run shoal-solve %s\n", path);
    else if (all_pass)
        all_pass = demonstrate_solves(queue, &matrix);
    sparse_matrix_free(&matrix);
    require(shoal_queue_destroy(queue));
    return all_pass ? EXIT_SUCCESS : EXIT_FAILURE;
}
