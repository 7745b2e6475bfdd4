#include "vectors.h"

#include <nvector/nvector_serial.h>
#ifdef SUNDIALS_NVECTOR_OPENMP
#include <nvector/nvector_openmp.h>
#endif

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if SUNDIALS_VERSION_MAJOR < 7
#define SUN_COMM_NULL NULL
#endif

enum { EXIT_SKIPPED = 77 };

SUNContext sun_context;
shoal_queue vector_queue;

static bool kind_is(const char *kind) {
    const char *named = getenv("SHOAL_TEST_VECTORS");
    return strcmp(named ? named : "serial", kind) == 0;
}

static int thread_count(void) {
    const char *named = getenv("OMP_NUM_THREADS");
    return named ? atoi(named) : 2;
}

N_Vector new_vector(int64_t length) {
#ifdef HAS_CUDA_VECTORS
    void *stream = NULL;
    if (kind_is("cuda") && !shoal_queue_get_stream(vector_queue, &stream))
        return new_cuda_vector(length, stream);
#endif
#ifdef SUNDIALS_NVECTOR_OPENMP
    if (kind_is("openmp"))
        return N_VNew_OpenMP((sunindextype)length, thread_count(), sun_context);
#endif
    return kind_is("serial") ? N_VNew_Serial((sunindextype)length, sun_context) : NULL;
}

sunrealtype *entries_of(N_Vector vector) {
    return N_VGetVectorID(vector) == SUNDIALS_NVEC_CUDA ? N_VGetDeviceArrayPointer(vector)
                                                        : N_VGetArrayPointer(vector);
}

int start_sundials(void) {
    const shoal_status status =
        kind_is("cuda") ? shoal_queue_create_cuda(&vector_queue, 0, NULL)
                        : shoal_queue_create_host(&vector_queue, kind_is("openmp") ? thread_count() : 1);
    if (status) {
        printf("sundials %s: %s\n", status == SHOAL_ERROR_NO_DEVICE ? "is skipped" : "cannot start",
               shoal_last_error());
        return status == SHOAL_ERROR_NO_DEVICE ? EXIT_SKIPPED : EXIT_FAILURE;
    }
#ifdef HAS_CUDA_VECTORS
    if (kind_is("cuda") && shoal_queue_set_stream(vector_queue, new_stream()))
        return EXIT_FAILURE;
#endif

    if (SUNContext_Create(SUN_COMM_NULL, &sun_context))
        return EXIT_FAILURE;
    N_Vector sample = new_vector(1);
    if (!sample) {
        printf("sundials is skipped: this build has no vectors of the kind %s\n",
               getenv("SHOAL_TEST_VECTORS"));
        end_sundials();
        return EXIT_SKIPPED;
    }
    N_VDestroy(sample);
    return 0;
}

void end_sundials(void) {
    shoal_queue_destroy(vector_queue);
    SUNContext_Free(&sun_context);
}
