/* A block-diagonal SUNMatrix and its SUNLinearSolver, for many small systems that do not couple, such as
 * the chemistry in each cell of a mesh. They are in the library shoal_sundials. For CVODE, see also
 * shoal_cvode.h.
 *
 * A vector holds the first cell's unknowns, then the second's, and so on. The matrix lives where the vector
 * does: a serial one gives it one thread, an OpenMP one its threads, and a CUDA one its stream. */
#ifndef SHOAL_SUNDIALS_H
#define SHOAL_SUNDIALS_H

#include <shoal/queue.h>
#include <sundials/sundials_linearsolver.h>
#include <sundials/sundials_matrix.h>
#include <sundials/sundials_nvector.h>

/* Why this thread's latest failed call here failed. That includes the calls that SUNDIALS makes. */
SHOAL_API const char *shoal_sundials_last_error(void);

/* What shoal_sundials_create_matrix calls, with the SUNDIALS that the program was compiled for. */
SHOAL_API SUNMatrix shoal_sundials_create_matrix_for(int major, int minor, size_t real_bytes,
                                                     size_t index_bytes, N_Vector y, int block_size);

/* A matrix of zeros for vectors like y, with a block for each `block_size` unknowns, or NULL. Give a CUDA
 * vector its stream first. End with SUNMatDestroy. */
static inline SUNMatrix shoal_sundials_create_matrix(N_Vector y, int block_size) {
    return shoal_sundials_create_matrix_for(SUNDIALS_VERSION_MAJOR, SUNDIALS_VERSION_MINOR,
                                            sizeof(sunrealtype), sizeof(sunindextype), y, block_size);
}

typedef struct shoal_sundials_blocks {
    /* Row i and column j of cell c are at (c * size + j) * size + i, in the vectors' memory. */
    sunrealtype *entries;
    int size;
    int64_t count;
    shoal_queue queue; /* the matrix's own, for further calls of Shoal on the entries */
} shoal_sundials_blocks;

/* What a Jacobian function fills. All members are 0 unless the matrix is one of Shoal's. */
SHOAL_API shoal_sundials_blocks shoal_sundials_get_blocks(SUNMatrix matrix);

/* A direct solver for matrices like this one, or NULL. End with SUNLinSolFree.
 *
 * SUNLinSolSetup overwrites the blocks with their LU factors. A zero pivot gives SUNLS_LUFACT_FAIL, from
 * which an integrator recovers with a shorter step. SUNLinSolLastFlag is then that pivot's row in the whole
 * matrix, counting from 1. */
SHOAL_API SUNLinearSolver shoal_sundials_create_solver(SUNMatrix matrix);

/* The right-hand side, as CVODE and ARKODE take it. */
typedef int (*shoal_sundials_rhs)(sunrealtype t, N_Vector y, N_Vector ydot, void *user_data);

/* What a matrix needs to estimate the Jacobian. Start from {0}. */
typedef struct shoal_sundials_quotients {
    shoal_sundials_rhs f;
    N_Vector constraints; /* NULL, or signs that y must keep, as for CVodeSetConstraints; not copied */
    void *integrator;     /* for the Jacobian function, which SUNDIALS does not tell who calls it */
} shoal_sundials_quotients;

/* Keeps these in the matrix and its later clones. Returns 0, or a negative number. */
SHOAL_API int shoal_sundials_set_quotients(SUNMatrix matrix, const shoal_sundials_quotients *quotients);
SHOAL_API shoal_sundials_quotients shoal_sundials_get_quotients(SUNMatrix matrix);

/* Fills the matrix with difference quotients of f at (t, y), where fy is f's value. It moves one unknown of
 * every cell at once, so it calls f once for each column of a block. The integrator's error weights and step
 * size set the least increments. work1 and work2 are overwritten. Returns 0, what f returned if that was not
 * 0, or a negative number. */
SHOAL_API int shoal_sundials_estimate_jacobian(SUNMatrix matrix, sunrealtype t, N_Vector y, N_Vector fy,
                                               void *user_data, N_Vector weights, sunrealtype step,
                                               N_Vector work1, N_Vector work2);

#endif
