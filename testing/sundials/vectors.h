/* SUNDIALS vectors of the kind that SHOAL_TEST_VECTORS names: serial, which is the default, openmp or cuda.
 */
#ifndef TESTING_SUNDIALS_VECTORS_H
#define TESTING_SUNDIALS_VECTORS_H

#include <shoal_sundials.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

extern SUNContext sun_context;

/* On the vectors' stream or threads. */
extern shoal_queue vector_queue;

/* Makes those two. Returns 0, or the exit status of a skip or a failure, which it explains. */
int start_sundials(void);
void end_sundials(void);

N_Vector new_vector(int64_t length);

/* The entries, in the vector's own memory. */
sunrealtype *entries_of(N_Vector vector);

/* Only where SUNDIALS has CUDA vectors. The stream is ordered with no other. */
void *new_stream(void);
N_Vector new_cuda_vector(int64_t length, void *stream);

#ifdef __cplusplus
}
#endif

#endif
