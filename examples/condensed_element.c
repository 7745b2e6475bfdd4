/* Static condensation of quadratic bar elements, and the recovery of their middle nodes. */
#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>

static void check(shoal_status status) {
    if (status != SHOAL_SUCCESS) {
        fprintf(stderr, "%s\n", shoal_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Returns a copy of a host array in the queue's memory. */
static void *upload(shoal_queue queue, const void *array, size_t bytes) {
    void *copy = NULL;
    check(shoal_malloc(queue, &copy, bytes));
    check(shoal_copy(queue, copy, array, bytes));
    return copy;
}

enum { MIDDLE, LEFT, RIGHT, LOAD, N }; /* the rows of a block, and their number */
enum { INTERIOR = 1, BATCH = 3 };

/* Column-major, so entry (row, column) is block[column][row]. */
static void build_element(double stiffness, double block[N][N]) {
    static const double matrix[3][3] = {{16, -8, -8}, {-8, 7, 1}, {-8, 1, 7}}, load[3] = {4, 1, 1};
    for (int column = MIDDLE; column <= RIGHT; column++) {
        for (int row = column; row <= RIGHT; row++)
            block[column][row] = stiffness * matrix[column][row] / 3;
        block[column][LOAD] = load[column] / 6;
    }
}

/* Holds the left end of a condensed element, and solves for its other two nodes. */
static void solve_element(double block[N][N]) {
    const double right = block[RIGHT][LOAD] / block[RIGHT][RIGHT];
    const double middle = (block[MIDDLE][LOAD] - block[MIDDLE][RIGHT] * right) / block[MIDDLE][MIDDLE];
    printf("S = [%g %g; %g %g], g = (%g, %g): the middle moves by %g and the end by %g\n", block[LEFT][LEFT],
           block[LEFT][RIGHT], block[LEFT][RIGHT], block[RIGHT][RIGHT], block[LEFT][LOAD], block[RIGHT][LOAD],
           middle, right);
}

int main(void) {
    const double stiffness[BATCH] = {1, 2, 4};
    double blocks[BATCH][N][N] = {0};
    int info[BATCH] = {0};
    for (int i = 0; i < BATCH; i++)
        build_element(stiffness[i], blocks[i]);

    shoal_queue queue = NULL;
    check(shoal_queue_create(&queue));
    double *queue_blocks = upload(queue, blocks, sizeof blocks);
    int *queue_info = upload(queue, info, sizeof info);
    const int64_t stride = (int64_t)N * N;
    check(
        shoal_dposchur_strided(queue, SHOAL_LOWER, N, INTERIOR, queue_blocks, N, stride, queue_info, BATCH));
    check(shoal_copy(queue, blocks, queue_blocks, sizeof blocks));
    check(shoal_copy(queue, info, queue_info, sizeof info));

    for (int i = 0; i < BATCH; i++) {
        if (info[i] == 0)
            solve_element(blocks[i]);
        else
            printf("element %d is not positive definite\n", i);
    }

    check(shoal_free(queue, queue_blocks));
    check(shoal_free(queue, queue_info));
    check(shoal_queue_destroy(queue));
    return EXIT_SUCCESS;
}
