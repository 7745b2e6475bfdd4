// Runs the rows of the table that SHOAL_TUNING names.
#include "tuned/cholesky_rows.cuh"
#include "tuned/gemm_rows.cuh"
#include "tuned/gtsv_rows.cuh"
#include "tuned/lu_rows.cuh"
#include "tuned/qr_rows.cuh"

namespace shoal::tuning {
#include SHOAL_TUNING
}

bool TYPED(run_tuned_row)(const routine_call *call, tuned_routine routine, const void *problem,
                          shoal_status *status) {
    return shoal::tuning::run_first<scalar>(shoal::tuning::Tuned<scalar>::Table{}, call, routine, problem,
                                            *status);
}
