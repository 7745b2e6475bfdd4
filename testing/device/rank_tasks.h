/* What the suite of the device's determinants and pivoted QR, in C, hands to its kernels. */
#ifndef TESTING_DEVICE_RANK_TASKS_H
#define TESTING_DEVICE_RANK_TASKS_H

#include "tasks.h"

enum { RANK_ENTRIES = 1500, RANK_COLUMNS = 40, RANK_SIDES = 2 };

/* Matrices are packed, and each routine has its own copy. */
typedef struct {
    scalar square[RANK_ENTRIES], inverse[RANK_ENTRIES]; /* n x n */
    scalar det, sign, logabs, det_with_inverse, rcond;
    scalar qr[RANK_ENTRIES], tau[RANK_COLUMNS]; /* m x n */
    scalar a[RANK_ENTRIES], b[RANK_ENTRIES];    /* m x n, and max(m, n) x RANK_SIDES */
    float tolerance;
    int jpvt[RANK_COLUMNS], rank;
    int det_info, inverse_info, condition_info;
} rank_task;

typedef struct {
    const char *name;
    int m, n;
    /* Takes TEAM_COUNT. Returns false if the kernel fails. */
    bool (*run)(rank_task *tasks);
} rank_team;

#ifdef __cplusplus
extern "C" {
#endif

/* Up to one without a name. */
extern const rank_team rank_teams[];

#ifdef __cplusplus
}
#endif

#endif
