/* The sparse cases done with cuSPARSE and cuBLAS, in a build with CUDA. Each checks the vendor's result too.
 */
#ifndef BENCH_SPARSE_GPU_PEERS_H
#define BENCH_SPARSE_GPU_PEERS_H

#include "sparse_workload.h"

#define time_product_peer PER_PRECISION(time_product_peer)
#define time_apply_peer PER_PRECISION(time_apply_peer)
#define time_inversion_peer PER_PRECISION(time_inversion_peer)
#define time_cg_peer PER_PRECISION(time_cg_peer)

void time_product_peer(sparse_workload *work, measurement *result);

/* These two need uniform blocks. */
void time_apply_peer(sparse_workload *work, measurement *result);
void time_inversion_peer(sparse_workload *work, measurement *result);

/* The result is wrong unless the vendor's loop reaches about Shoal's `residual`. */
void time_cg_peer(sparse_workload *work, int iterations, double residual, measurement *result);

#endif
