/* Robertson's stiff reactions in many cells, with CVODE and Shoal's solver. It needs no Jacobian. */
#include <nvector/nvector_serial.h>
#include <shoal_cvode.h>
#include <stdio.h>

#if SUNDIALS_VERSION_MAJOR < 7
#define SUN_COMM_NULL NULL
#endif

enum { SPECIES = 3, CELLS = 1000, UNKNOWNS = CELLS * SPECIES };

static int reactions(sunrealtype t, N_Vector state, N_Vector change, void *user_data) {
    (void)t, (void)user_data;
    for (int first = 0; first < UNKNOWNS; first += SPECIES) {
        const sunrealtype *y = N_VGetArrayPointer(state) + first;
        sunrealtype *ydot = N_VGetArrayPointer(change) + first;
        ydot[0] = SUN_RCONST(1e4) * y[1] * y[2] - SUN_RCONST(0.04) * y[0];
        ydot[2] = SUN_RCONST(3e7) * y[1] * y[1];
        ydot[1] = -ydot[0] - ydot[2];
    }
    return 0;
}

int main(void) {
    SUNContext context = NULL;
    if (SUNContext_Create(SUN_COMM_NULL, &context))
        return 1;
    N_Vector state = N_VNew_Serial(UNKNOWNS, context);
    sunrealtype *y = N_VGetArrayPointer(state), reached = 0;
    for (int i = 0; i < UNKNOWNS; i++)
        y[i] = i % SPECIES == 0 ? 1 : 0;

    SUNMatrix matrix = shoal_sundials_create_matrix(state, SPECIES);
    SUNLinearSolver solver = matrix ? shoal_sundials_create_solver(matrix) : NULL;
    void *cvode = CVodeCreate(CV_BDF, context);
    long steps = 0;
    const int failed = !solver || CVodeInit(cvode, reactions, 0, state) ||
                       CVodeSStolerances(cvode, SUN_RCONST(1e-5), SUN_RCONST(1e-9)) ||
                       CVodeSetLinearSolver(cvode, solver, matrix) ||
                       shoal_cvode_use_quotients(cvode, matrix, reactions, NULL) ||
                       CVode(cvode, 400, state, &reached, CV_NORMAL) || CVodeGetNumSteps(cvode, &steps);
    if (failed) /* CVODE has printed its side of it. */
        fprintf(stderr, "%s\n", shoal_sundials_last_error());
    else
        printf("%d cells took %ld steps to t = %g, where y = %.4f %.3e %.4f\n", CELLS, steps, reached, y[0],
               y[1], y[2]);

    CVodeFree(&cvode);
    SUNLinSolFree(solver);
    SUNMatDestroy(matrix);
    N_VDestroy(state);
    SUNContext_Free(&context);
    return failed;
}
