/* CVODE with Shoal's solver, beside CVODE with its own band solver on serial vectors. */
#include "checks.h"

#include <nvector/nvector_serial.h>
#include <shoal_cvode.h>
#include <sunlinsol/sunlinsol_band.h>
#include <sunmatrix/sunmatrix_band.h>

#include <stdio.h>

enum { SPECIES = 3, CELLS = 5000, ROWS = CELLS * SPECIES };

static const bool is_double = sizeof(sunrealtype) == sizeof(double);

typedef struct {
    bool uses_band;
    int singular_setups; /* how many are still to get a singular block */
    sunrealtype y[ROWS], rates[ROWS], blocks[ROWS * SPECIES];
    long steps, setups, jacobians, iterations, failed_iterations;
} integration;

static void read_state(integration *run, N_Vector y) {
    if (run->uses_band)
        memcpy(run->y, N_VGetArrayPointer(y), sizeof run->y);
    else
        copy_numbers(run->y, entries_of(y), ROWS);
}

static void write_state(const integration *run, N_Vector vector, const sunrealtype *entries) {
    if (run->uses_band)
        memcpy(N_VGetArrayPointer(vector), entries, sizeof run->y);
    else
        write_vector(vector, entries);
}

/* Robertson's reactions. Each cell has its own first rate, so that no two blocks are equal. */
static sunrealtype first_rate(int first_row) {
    return (sunrealtype)(0.04 * (1 + (double)first_row / ROWS));
}

static const sunrealtype second_rate = 3e7F, third_rate = 1e4F;

static int robertson(sunrealtype t, N_Vector state, N_Vector ydot, void *user_data) {
    (void)t;
    integration *run = user_data;
    read_state(run, state);
    for (int first = 0; first < ROWS; first += SPECIES) {
        const sunrealtype *y = run->y + first;
        sunrealtype *rate = run->rates + first;
        rate[0] = third_rate * y[1] * y[2] - first_rate(first) * y[0];
        rate[2] = second_rate * y[1] * y[1];
        rate[1] = -rate[0] - rate[2];
    }
    write_state(run, ydot, run->rates);
    return 0;
}

static int robertson_jacobian(sunrealtype t, N_Vector state, N_Vector fy, SUNMatrix matrix, void *user_data,
                              N_Vector work1, N_Vector work2, N_Vector work3) {
    (void)t, (void)fy, (void)work1, (void)work2, (void)work3;
    integration *run = user_data;
    read_state(run, state);
    for (int first = 0; first < ROWS; first += SPECIES) {
        const sunrealtype *y = run->y + first, k = first_rate(first), fast = 2 * second_rate * y[1];
        const sunrealtype columns[SPECIES][SPECIES] = {{-k, k, 0},
                                                       {third_rate * y[2], -third_rate * y[2] - fast, fast},
                                                       {third_rate * y[1], -third_rate * y[1], 0}};
        memcpy(run->blocks + (size_t)first * SPECIES, columns, sizeof columns);
        for (int j = 0; run->uses_band && j < SPECIES; j++)
            memcpy(SUNBandMatrix_Column(matrix, first + j) - j, columns[j], sizeof columns[j]);
    }
    if (!run->uses_band)
        write_matrix(matrix, run->blocks);
    return 0;
}

/* I - gamma J, at first with a block of zeros. */
static int spoilt_system(sunrealtype t, N_Vector y, N_Vector fy, SUNMatrix matrix, sunbooleantype may_reuse,
                         sunbooleantype *is_new, sunrealtype gamma, void *user_data, N_Vector work1,
                         N_Vector work2, N_Vector work3) {
    (void)may_reuse;
    static const sunrealtype zeros[SPECIES * SPECIES];
    integration *run = user_data;
    *is_new = SUNTRUE;
    robertson_jacobian(t, y, fy, matrix, user_data, work1, work2, work3);
    EXPECT_DONE(SUNMatScaleAddI(-gamma, matrix));
    if (run->singular_setups > 0) {
        run->singular_setups--;
        copy_numbers(shoal_sundials_get_blocks(matrix).entries + COUNT_OF(zeros), zeros, COUNT_OF(zeros));
    }
    return 0;
}

static sunrealtype relative_tolerance(void) {
    return (sunrealtype)(is_double ? 1e-6 : 1e-4);
}

static sunrealtype absolute_tolerance(void) {
    return (sunrealtype)(is_double ? 1e-10 : 1e-9);
}

static integration *integrate(bool uses_band, bool has_jacobian, int singular_setups) {
    integration *run = case_memory(1, sizeof *run);
    run->uses_band = uses_band;
    run->singular_setups = singular_setups;
    for (int first = 0; first < ROWS; first += SPECIES)
        run->y[first] = 1;
    N_Vector y = uses_band ? N_VNew_Serial(ROWS, sun_context) : new_vector(ROWS);
    write_state(run, y, run->y);
    SUNMatrix matrix =
        uses_band ? SUNBandMatrix(ROWS, SPECIES - 1, SPECIES - 1, sun_context) : new_matrix(y, SPECIES);
    SUNLinearSolver solver = uses_band ? SUNLinSol_Band(y, matrix, sun_context) : new_solver(matrix);
    void *cvode = CVodeCreate(CV_BDF, sun_context);
    EXPECT_DONE(CVodeInit(cvode, robertson, 0, y));
    EXPECT_DONE(CVodeSetUserData(cvode, run));
    EXPECT_DONE(CVodeSStolerances(cvode, relative_tolerance(), absolute_tolerance()));
    EXPECT_DONE(CVodeSetMaxNumSteps(cvode, 5000));
    EXPECT_DONE(CVodeSetLinearSolver(cvode, solver, matrix));
    if (singular_setups)
        EXPECT_DONE(CVodeSetLinSysFn(cvode, spoilt_system));
    else if (has_jacobian)
        EXPECT_DONE(CVodeSetJacFn(cvode, robertson_jacobian));
    else if (!uses_band)
        EXPECT_DONE(shoal_cvode_use_quotients(cvode, matrix, robertson, NULL));

    sunrealtype reached = 0;
    EXPECT_DONE(CVode(cvode, 400, y, &reached, CV_NORMAL));
    read_state(run, y);
    EXPECT_DONE(CVodeGetNumSteps(cvode, &run->steps));
    EXPECT_DONE(CVodeGetNumLinSolvSetups(cvode, &run->setups));
    EXPECT_DONE(CVodeGetNumJacEvals(cvode, &run->jacobians));
    EXPECT_DONE(CVodeGetNumNonlinSolvIters(cvode, &run->iterations));
    EXPECT_DONE(CVodeGetNumNonlinSolvConvFails(cvode, &run->failed_iterations));
    CVodeFree(&cvode);
    SUNLinSolFree(solver);
    SUNMatDestroy(matrix);
    N_VDestroy(y);
    return run;
}

/* The largest difference, in units of the integrator's tolerance. */
static double distance(const integration *ours, const integration *theirs) {
    double largest = 0;
    for (int i = 0; i < ROWS; i++) {
        const double difference = fabs(ours->y[i] - theirs->y[i]) /
                                  (relative_tolerance() * fabs(theirs->y[i]) + absolute_tolerance());
        largest = difference <= largest ? largest : difference;
        EXPECT(isfinite(difference), "unknown %d is not finite", i);
    }
    return largest;
}

TEST(robertson_takes_the_steps_of_the_band_solver) {
    for (int has_jacobian = 0; has_jacobian < 2; has_jacobian++) {
        begin_case("with %s", has_jacobian ? "a Jacobian" : "quotients");
        /* In single precision, the band solver's own quotients fail on so many unknowns. */
        const integration *ours = integrate(false, has_jacobian, 0),
                          *band = integrate(true, has_jacobian || !is_double, 0);
        printf("%ld steps, %ld set-ups and %ld iterations; band %ld, %ld and %ld; %.1e tolerances apart\n",
               ours->steps, ours->setups, ours->iterations, band->steps, band->setups, band->iterations,
               distance(ours, band));
        /* In single precision, rounding is large enough to tip a decision about a step. */
        EXPECT(!is_double || (ours->steps == band->steps && ours->setups == band->setups &&
                              ours->jacobians == band->jacobians && ours->iterations == band->iterations),
               "the steps differ");
        EXPECT(distance(ours, band) < (is_double ? 0.01 : 20), "the solutions differ");
        /* The first cell has the textbook's rates. */
        EXPECT(fabs(ours->y[0] - 0.4505187) < 20 * relative_tolerance(), "y1 is %.7f", ours->y[0]);
    }
}

TEST(cvode_recovers_from_singular_blocks) {
    begin_case("three singular set-ups");
    const integration *spoilt = integrate(false, true, 3), *plain = integrate(false, true, 0);
    EXPECT(spoilt->singular_setups == 0 && spoilt->failed_iterations >= 3, "no set-up failed");
    EXPECT(distance(spoilt, plain) < 20, "the solutions are %g tolerances apart", distance(spoilt, plain));
}
