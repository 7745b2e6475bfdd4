#include <shoal/shoal.h>
#include <stdio.h>

typedef struct {
    double a[2][4], b[2][2]; /* two column-major 2 x 2 systems */
    int pivots[2][2], info[2];
} systems;

int main(void) {
    systems host = {.a = {{0, -3, 2, 0}, {2, 1, 1, 1}}, .b = {{4, -3}, {10, 7}}};
    shoal_queue q = NULL;
    void *memory = NULL;
    int failed = shoal_queue_create(&q) || shoal_malloc(q, &memory, sizeof host);
    systems *s = memory;
    failed =
        failed || shoal_copy(q, s, &host, sizeof host) ||
        shoal_dgetrf_strided(q, 2, 2, s->a[0], 2, 4, s->pivots[0], 2, s->info, 2) ||
        shoal_dgetrs_strided(q, SHOAL_NO_TRANS, 2, 1, s->a[0], 2, 4, s->pivots[0], 2, s->b[0], 2, 2, 2) ||
        shoal_copy(q, &host, s, sizeof host);
    if (failed)
        fprintf(stderr, "%s\n", shoal_last_error());
    for (int i = 0; !failed && i < 2; i++)
        printf("x = (%g, %g), info %d\n", host.b[i][0], host.b[i][1], host.info[i]);
    shoal_free(q, memory);
    shoal_queue_destroy(q);
    return failed;
}
