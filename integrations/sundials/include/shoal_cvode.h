/* A Jacobian for CVODE users who have none. These functions are compiled into the program, so that
 * shoal_sundials needs no integrator's library. For CVODES, include its header before this one. */
#ifndef SHOAL_CVODE_H
#define SHOAL_CVODE_H

#include <shoal_sundials.h>

#ifndef CV_SUCCESS
#include <cvode/cvode.h>
#endif

static inline int shoal_cvode_jacobian(sunrealtype t, N_Vector y, N_Vector fy, SUNMatrix matrix,
                                       void *user_data, N_Vector work1, N_Vector work2, N_Vector weights) {
    void *cvode = shoal_sundials_get_quotients(matrix).integrator;
    sunrealtype step = 0;
    if (CVodeGetErrWeights(cvode, weights) || CVodeGetCurrentStep(cvode, &step))
        return -1;
    return shoal_sundials_estimate_jacobian(matrix, t, y, fy, user_data, weights, step, work1, work2);
}

/* Makes CVODE fill the matrix with difference quotients of f. Call it after CVodeSetLinearSolver.
 * `constraints` is NULL or the vector given to CVodeSetConstraints, which must then last as long as the
 * matrix. Returns 0, or a negative number. */
static inline int shoal_cvode_use_quotients(void *cvode, SUNMatrix matrix, CVRhsFn f, N_Vector constraints) {
    const shoal_sundials_quotients quotients = {f, constraints, cvode};
    const int failure = shoal_sundials_set_quotients(matrix, &quotients);
    return failure ? failure : CVodeSetJacFn(cvode, shoal_cvode_jacobian);
}

#endif
