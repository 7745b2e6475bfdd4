#include "peers.h"

#include <sunlinsol/sunlinsol_band.h>
#include <sunmatrix/sunmatrix_band.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

linear_solver create_peer(N_Vector model, int n, const sunrealtype *entries) {
    if (N_VGetVectorID(model) == SUNDIALS_NVEC_CUDA) {
#ifdef HAS_CUDA_PEER
        return create_cuda_peer(model, n, entries);
#else
        fprintf(stderr, "This SUNDIALS has no cuSOLVER solver to compare with. That needs 32-bit indices.\n");
        exit(EXIT_FAILURE);
#endif
    }
    const sunindextype rows = N_VGetLength(model);
    SUNMatrix band = SUNBandMatrix(rows, n - 1, n - 1, sun_context);
    for (sunindextype j = 0; j < rows; j++)
        memcpy(SUNBandMatrix_Column(band, j) - j % n, entries + (size_t)j * n, (size_t)n * sizeof *entries);
    return (linear_solver){band, SUNLinSol_Band(model, band, sun_context)};
}
