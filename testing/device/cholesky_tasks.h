/* What the suite of the device's Cholesky family, geschur, syrk and trmm, in C, hands to its kernels. */
#ifndef TESTING_DEVICE_CHOLESKY_TASKS_H
#define TESTING_DEVICE_CHOLESKY_TASKS_H

#include "tasks.h"

enum { CHOLESKY_SIDES = 3 };

/* Matrices are packed, and each routine has its own copy. An upper task has transposed views of all but
 * geschur's block and the right-hand sides, and potrs gets the adjoint of its factor. */
typedef struct {
    scalar potrf[MOST_ENTRIES], potrs[MOST_ENTRIES]; /* n x n, and n x CHOLESKY_SIDES */
    scalar posv[MOST_ENTRIES], posv_sides[MOST_ENTRIES];
    scalar poschur[MOST_ENTRIES], poinv[MOST_ENTRIES], inverse[MOST_ENTRIES], geschur[MOST_ENTRIES];
    scalar terms[MOST_ENTRIES]; /* as viewed, n x k */
    scalar syrk[MOST_ENTRIES];  /* gets 2 terms terms^H + beta syrk */
    scalar triangle[MOST_ENTRIES], unit_triangle[MOST_ENTRIES];
    scalar trmm[MOST_ENTRIES], adjoint_trmm[MOST_ENTRIES]; /* as viewed, n x k */
    int beta, pivots[MOST_STEPS];
    int potrf_info, posv_info, poschur_info, poinv_info, geschur_info;
    bool is_upper, inverts_in_place;
} cholesky_task;

typedef struct {
    const char *name;
    int n, k; /* the condensations eliminate k unknowns */
    /* Takes TEAM_COUNT. Returns false if the kernel fails. */
    bool (*run)(cholesky_task *tasks);
} cholesky_team;

#ifdef __cplusplus
extern "C" {
#endif

/* Up to one without a name. */
extern const cholesky_team cholesky_teams[];

#ifdef __cplusplus
}
#endif

#endif
