#include "peers.h"

#include <sunlinsol/sunlinsol_cusolversp_batchqr.h>
#include <sunmatrix/sunmatrix_cusparse.h>

#include <vector>

// The handles last until the program ends.
linear_solver create_cuda_peer(N_Vector model, int n, const sunrealtype *entries) {
    void *stream = nullptr;
    cusparseHandle_t cusparse = nullptr;
    cusolverSpHandle_t cusolver = nullptr;
    shoal_queue_get_stream(vector_queue, &stream);
    cusparseCreate(&cusparse);
    cusparseSetStream(cusparse, static_cast<cudaStream_t>(stream));
    cusolverSpCreate(&cusolver);
    cusolverSpSetStream(cusolver, static_cast<cudaStream_t>(stream));

    const int cells = N_VGetLength(model) / n, square = n * n;
    std::vector<int> row_start(n + 1), column(square);
    std::vector<sunrealtype> by_rows(size_t(cells) * square);
    for (int i = 0; i <= n; i++)
        row_start[i] = i * n;
    for (int k = 0; k < square; k++)
        column[k] = k % n;
    for (size_t k = 0; k < by_rows.size(); k++)
        by_rows[k] = entries[k - k % square + k % n * n + k % square / n];
    SUNMatrix matrix = SUNMatrix_cuSparse_NewBlockCSR(cells, n, n, square, cusparse, sun_context);
    SUNMatrix_cuSparse_CopyToDevice(matrix, by_rows.data(), row_start.data(), column.data());
    shoal_queue_sync(vector_queue);
    return {matrix, SUNLinSol_cuSolverSp_batchQR(model, matrix, cusolver, sun_context)};
}
