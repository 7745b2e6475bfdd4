/* SUNDIALS's own direct solvers for a block-diagonal matrix. */
#ifndef TESTING_SUNDIALS_PEERS_H
#define TESTING_SUNDIALS_PEERS_H

#include "vectors.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    SUNMatrix jacobian;
    SUNLinearSolver solver;
} linear_solver;

/* For vectors like `model`. `entries` has column-major blocks of n rows, in host memory. */
linear_solver create_peer(N_Vector model, int n, const sunrealtype *entries);
linear_solver create_cuda_peer(N_Vector model, int n, const sunrealtype *entries);

#ifdef __cplusplus
}
#endif

#endif
