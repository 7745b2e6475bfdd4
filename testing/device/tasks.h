/* What the suite of the device interface, in C, hands to its kernels. */
#ifndef TESTING_DEVICE_TASKS_H
#define TESTING_DEVICE_TASKS_H

#ifdef __cplusplus
#include <shoal/device.cuh>

#if defined(SHOAL_PRECISION_S)
using scalar = float;
#elif defined(SHOAL_PRECISION_D)
using scalar = double;
#elif defined(SHOAL_PRECISION_C)
using scalar = shoal::device::Complex<float>;
#else
using scalar = shoal::device::Complex<double>;
#endif

extern "C" {
#else
#include "reference/scalar.h"

#include <stdbool.h>
#endif

/* With a team's m, n and k. Matrices are packed. */
typedef enum {
    GEMM,         /* c = 2 a b - c, for an m x n a and k columns */
    GEMM_ADJOINT, /* c = a^H b, for an n x m a */
    TRSM_LOWER,   /* b = a^-1 b, for n x k */
    TRSM_ADJOINT, /* the same with the adjoint of a's unit lower triangle */
    GETRF,        /* of an m x n a */
    GETRS,        /* getrf of an n x n a, and then a solve for n x k */
    GESV,         /* of n x n and n x k */
    GEINV,        /* in place */
    GEQRF,        /* of an m x n a. Then b = Q^H b and c = Q c, for m x k */
    GTSV,         /* a's first three columns are the diagonals */
    NO_ROUTINE    /* the thread returns at once */
} device_routine;

enum { MOST_ENTRIES = 1300, MOST_STEPS = 40, UNTOUCHED = -7 };

/* The tasks in a launch of team_launch.cuh: as many teams of 6 lanes as two warps hold. */
enum { TEAM_COUNT = 10 };

typedef struct {
    scalar a[MOST_ENTRIES], b[MOST_ENTRIES], c[MOST_ENTRIES], tau[MOST_STEPS];
    int pivots[MOST_STEPS];
    int info;
    bool members_disagree;
    device_routine routine;
} device_task;

typedef struct {
    const char *name;
    int m, n, k;
    int tasks;     /* enough for two CTAs, of which the last is not full */
    bool diverges; /* its tasks may have different routines */
    /* Returns false if the kernel fails. */
    bool (*run)(device_task *tasks, int count);
} device_team;

/* Up to one without a name. */
extern const device_team device_teams[];

bool has_device(void);

/* Runs a kernel that breaks one rule, or none for any other name. The SIMT runner aborts where a GPU returns
 * false. */
bool run_misuse(const char *name, device_task *task);

#ifdef __cplusplus
}
#endif

#endif
