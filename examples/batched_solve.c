/* Three 2 x 2 systems, solved in one call. The last has no solution. */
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

enum { N = 2, BATCH = 3 };

int main(void) {
    const double a[BATCH][N * N] = {{2, 1, 3, 4}, {0, 1, 1, 0}, {1, 2, 2, 4}};
    double b[BATCH][N] = {{8, 9}, {4, 3}, {1, 1}};
    int info[BATCH] = {0};

    shoal_queue queue = NULL;
    check(shoal_queue_create(&queue));
    double *queue_a = upload(queue, a, sizeof a);
    double *queue_b = upload(queue, b, sizeof b);
    int *queue_info = upload(queue, info, sizeof info);

    const int64_t stride_a = (int64_t)N * N, stride_b = N;
    check(shoal_dgesv_strided(queue, N, 1,          /* the order, and one right-hand side */
                              queue_a, N, stride_a, /* A, its leading dimension and its stride */
                              NULL, 0,              /* the pivots are not wanted */
                              queue_b, N, stride_b, /* b, which becomes x */
                              queue_info, BATCH));

    check(shoal_copy(queue, b, queue_b, sizeof b));
    check(shoal_copy(queue, info, queue_info, sizeof info));
    for (int i = 0; i < BATCH; i++) {
        if (info[i] == 0)
            printf("system %d: x = (%g, %g)\n", i, b[i][0], b[i][1]);
        else
            printf("system %d is singular: info = %d\n", i, info[i]);
    }

    check(shoal_free(queue, queue_a));
    check(shoal_free(queue, queue_b));
    check(shoal_free(queue, queue_info));
    check(shoal_queue_destroy(queue));
    return EXIT_SUCCESS;
}
