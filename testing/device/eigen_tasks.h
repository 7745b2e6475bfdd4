/* What the suite of the device's eigenvalues and SVD, in C, hands to its kernels. */
#ifndef TESTING_DEVICE_EIGEN_TASKS_H
#define TESTING_DEVICE_EIGEN_TASKS_H

#include "tasks.h"

#ifdef __cplusplus
using real = shoal::Real<scalar>;
#endif

enum { EIGEN_ENTRIES = 400, EIGEN_VALUES = 20 };
enum { SYEV, SYEV_VALUES, SYGV, GESVD, GESVD_VALUES, GEPOLAR, GEPOLAR_U, EIGEN_CALLS };

/* Matrices are packed, and each routine has its own copy. With k = min(m, n), the symmetric blocks are k x k,
 * and gepolar takes the first k columns of a. */
typedef struct {
    scalar symmetric[EIGEN_ENTRIES], pencil[EIGEN_ENTRIES], definite[EIGEN_ENTRIES];
    scalar a[EIGEN_ENTRIES], u[EIGEN_ENTRIES], vt[EIGEN_ENTRIES];
    scalar rotation[EIGEN_ENTRIES], stretch[EIGEN_ENTRIES], lone_rotation[EIGEN_ENTRIES];
    real values[EIGEN_CALLS][EIGEN_VALUES];
    int info[EIGEN_CALLS];
} eigen_task;

typedef struct {
    const char *name;
    int m, n;
    /* Takes TEAM_COUNT. Returns false if the kernel fails. */
    bool (*run)(eigen_task *tasks);
} eigen_team;

#ifdef __cplusplus
extern "C" {
#endif

/* Up to one without a name. */
extern const eigen_team eigen_teams[];

#ifdef __cplusplus
}
#endif

#endif
