/* A test-only library of BLAS's and LAPACK's Fortran symbols. Preloaded under a netlib tester, it sends the
 * routines named in SHOAL_NETLIB_ROUTINES to Shoal, and at exit prints how often each was called.
 *
 * A routine calls begin_call, stages its operands, calls send_operands, and gives Shoal's status to end_call.
 * Calls take the three forms in turn, on one to three copies of the problem. The last copy is the answer. */
#ifndef TESTING_NETLIB_SHIM_H
#define TESTING_NETLIB_SHIM_H

#include <shoal/shoal.h>

#include <stdbool.h>

typedef enum { BATCHED, STRIDED, VBATCHED, FORM_COUNT } call_form;

typedef void (*any_function)(void);

/* A static one for each routine, in which only the symbol is set. */
typedef struct shimmed {
    const char *symbol;
    any_function original;
    bool is_selected;
    long served[FORM_COUNT], queries, left_to_lapack;
    struct shimmed *next;
} shimmed;

/* False where the call goes to routine->original instead: the routine is not selected, Shoal's own host BLAS
 * is calling, or `lwork` asks for the size of LAPACK's workspace. `lwork` may be NULL. */
bool begin_call(shimmed *routine, const int *lwork);

/* The same for a routine with options that Shoal lacks. A call that has one is counted, and left to LAPACK.
 */
bool begin_call_if(bool shoal_has_its_options, shimmed *routine, const int *lwork);

/* After begin_call: takes the form and the batch of the call before, if there was one. */
void keep_last_form(void);

/* In the queue's memory. */
typedef struct {
    void *base, *pointers;
    int64_t stride;
} staged;

/* end_call passes on every change, to padding and to inputs too, so that the testers see a stray write. */
staged stage(const void *data, size_t count, size_t element_size);

/* An array in the queue's memory with this size for every block. */
const int *each(int size);

typedef struct {
    shoal_queue queue;
    call_form form;
    int64_t batch;
} shim_call;

shim_call send_operands(void);

/* Ends the process if Shoal has refused the call. */
void end_call(shoal_status status);

/* Ends the process, in a way that the driver reports, unless the condition holds. */
void require(bool condition, const char *complaint);

/* LAPACK's gesv, getri and gels have no info for a block that is singular only to rounding. */
static inline void forgive_near_singularity(int *info, int steps) {
    *info = *info == steps + 1 ? 0 : *info;
}

#endif
