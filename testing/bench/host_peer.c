/* The host's peer: an OpenMP loop over OpenBLAS and LAPACKE. */
#include "workload.h"

#include "reference/workspace.h"

#include <cblas.h>
#include <lapacke.h>

/* Columns of workspace that let QR and getri use their blocked code. */
enum { BLOCK_WIDTH = 32 };

/* gels keeps tau there too, and ormqr the triangle of a block of reflectors, at the widest that it allows. */
static int workspace_count(const workload *work) {
    enum { TRIANGLE_COUNT = 65 * 64 };
    return is_qr(work->routine) || work->routine->family == GEINV
               ? work->n * (BLOCK_WIDTH + 1) + TRIANGLE_COUNT
               : 0;
}

static void *block_of(const workload *work, array_role role, int64_t block) {
    const batch_array *array = &work->arrays[role];
    return array->data
               ? (char *)array->data + (size_t)(block % array->batch) * array->length * array->element_size
               : NULL;
}

static void solve_block(const workload *work, int64_t block, scalar *workspace) {
    const int n = work->n, m = m_of(work->routine, n), k = k_of(work->routine, n);
    const bool is_plain = !work->routine->is_transposed;
    const CBLAS_TRANSPOSE trans = is_plain ? CblasNoTrans : CblasTrans;
    scalar *a = block_of(work, ARRAY_A, block), *b = block_of(work, ARRAY_B, block),
           *c = block_of(work, ARRAY_C, block);
    int *pivots = block_of(work, ARRAY_PIVOTS, block);
    switch (work->routine->family) {
    case GEMM:
        CBLAS(gemm)
        (CblasColMajor, trans, CblasNoTrans, m, n, k, CBLAS_SCALAR(1), a, is_plain ? m : k, b, k,
         CBLAS_SCALAR(0), c, m);
        break;
    case GEMV:
        CBLAS(gemv)(CblasColMajor, trans, n, n, CBLAS_SCALAR(1), a, n, b, 1, CBLAS_SCALAR(0), c, 1);
        break;
    case TRSM:
        CBLAS(trsm)
        (CblasColMajor, CblasLeft, CblasLower, trans, CblasNonUnit, n, n, CBLAS_SCALAR(1), a, n, c, n);
        break;
    case TRSV:
        CBLAS(trsv)(CblasColMajor, CblasLower, trans, CblasNonUnit, n, a, n, c, 1);
        break;
    case GETRF:
        LAPACKE(getrf)(LAPACK_COL_MAJOR, n, n, a, n, pivots);
        break;
    case GETRS:
        LAPACKE(getrs)(LAPACK_COL_MAJOR, is_plain ? 'N' : 'T', n, 1, a, n, pivots, c, n);
        break;
    case GESV:
        LAPACKE(gesv)(LAPACK_COL_MAJOR, n, 1, a, n, pivots, c, n);
        break;
    case GEINV:
        memcpy(c, a, packed_count(n, n) * sizeof *c);
        LAPACKE(getrf)(LAPACK_COL_MAJOR, n, n, c, n, pivots);
        LAPACKE(getri)(LAPACK_COL_MAJOR, n, c, n, pivots, workspace, workspace_count(work));
        break;
    case GEQRF:
        LAPACKE(geqrf)(LAPACK_COL_MAJOR, m, n, a, m, c, workspace, workspace_count(work));
        break;
    case ORGQR:
        LAPACKE_ORGQR(LAPACK_COL_MAJOR, n, n, n, a, n, b, workspace, workspace_count(work));
        break;
    case ORMQR:
        LAPACKE_ORMQR(LAPACK_COL_MAJOR, 'L', ADJOINT_LETTER, n, n, n, a, n, b, c, n, workspace,
                      workspace_count(work));
        break;
    case GELS:
        LAPACKE(gels)(LAPACK_COL_MAJOR, 'N', m, n, 1, a, m, c, m, workspace, workspace_count(work));
        break;
    case GTSV:
        LAPACKE(gtsv)(LAPACK_COL_MAJOR, n, 1, b + 1, a, block_of(work, ARRAY_UPPER, block), c, n);
        break;
    }
}

static bool loop_over_blocks(void *context) {
    const workload *work = context;
#pragma omp parallel
    {
        scalar *workspace = zeros_or_exit((size_t)workspace_count(work), sizeof *workspace);
#pragma omp for schedule(static)
        for (int64_t block = 0; block < work->batch; block++)
            solve_block(work, block, workspace);
        free(workspace);
    }
    return true;
}

peer_form host_peer(const workload *work, int form) {
    /* LAPACK's gtsv takes only plain, contiguous systems, and overwrites their matrix. */
    const bench_routine *routine = work->routine;
    const bool is_lacking =
        routine->family == GTSV && (routine->is_interleaved || routine->is_periodic || routine->shares_a);
    return (peer_form){form == 0 && !is_lacking ? "OpenBLAS loop" : NULL, loop_over_blocks};
}
