/* Stands in for cuda.cu where Shoal is built without CUDA. */
#include "back_end.h"

int shoal_sundials_place_on_gpu(N_Vector vector, work_place *place) {
    (void)vector, (void)place;
    return shoal_sundials_fail(BAD_INPUT, "the vector is a CUDA vector, but Shoal was built without CUDA");
}
