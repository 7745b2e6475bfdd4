! The module `shoal`, at the end of this file: Shoal's whole interface under its C names, and iso_c_binding.

module shoal_s
#define SCALAR real(c_float)
#define PREFIX 'shoal_s'
#define OR_OR_UN 'or'
#include "shoal_routines.inc"
end module

module shoal_d
#define SCALAR real(c_double)
#define PREFIX 'shoal_d'
#define OR_OR_UN 'or'
#include "shoal_routines.inc"
end module

module shoal_c
#define SCALAR complex(c_float_complex)
#define PREFIX 'shoal_c'
#define OR_OR_UN 'un'
#include "shoal_routines.inc"
end module

module shoal_z
#define SCALAR complex(c_double_complex)
#define PREFIX 'shoal_z'
#define OR_OR_UN 'un'
#include "shoal_routines.inc"
end module

module shoal
  use shoal_common
  use shoal_s, only: &
    shoal_sgemm_batched => gemm_batched, shoal_sgemm_strided => gemm_strided, shoal_sgemm_vbatched => gemm_vbatched, &
    shoal_sgemv_batched => gemv_batched, shoal_sgemv_strided => gemv_strided, shoal_sgemv_vbatched => gemv_vbatched, &
    shoal_strsv_batched => trsv_batched, shoal_strsv_strided => trsv_strided, shoal_strsv_vbatched => trsv_vbatched, &
    shoal_strsm_batched => trsm_batched, shoal_strsm_strided => trsm_strided, shoal_strsm_vbatched => trsm_vbatched, &
    shoal_sgetrf_batched => getrf_batched, shoal_sgetrf_strided => getrf_strided, &
    shoal_sgetrf_vbatched => getrf_vbatched, shoal_sgetrs_batched => getrs_batched, &
    shoal_sgetrs_strided => getrs_strided, shoal_sgetrs_vbatched => getrs_vbatched, &
    shoal_sgesv_batched => gesv_batched, shoal_sgesv_strided => gesv_strided, shoal_sgesv_vbatched => gesv_vbatched, &
    shoal_sgeinv_batched => geinv_batched, shoal_sgeinv_strided => geinv_strided, &
    shoal_sgeinv_vbatched => geinv_vbatched, shoal_sgeqrf_batched => geqrf_batched, &
    shoal_sgeqrf_strided => geqrf_strided, shoal_sgeqrf_vbatched => geqrf_vbatched, &
    shoal_sorgqr_batched => orgqr_batched, shoal_sorgqr_strided => orgqr_strided, &
    shoal_sorgqr_vbatched => orgqr_vbatched, shoal_sormqr_batched => ormqr_batched, &
    shoal_sormqr_strided => ormqr_strided, shoal_sormqr_vbatched => ormqr_vbatched, &
    shoal_sgels_batched => gels_batched, shoal_sgels_strided => gels_strided, shoal_sgels_vbatched => gels_vbatched, &
    shoal_sgtsv_batched => gtsv_batched, shoal_sgtsv_strided => gtsv_strided, shoal_sgtsv_vbatched => gtsv_vbatched, &
    shoal_sgtsv_periodic_batched => gtsv_periodic_batched, shoal_sgtsv_periodic_strided => gtsv_periodic_strided, &
    shoal_sgtsv_periodic_vbatched => gtsv_periodic_vbatched, shoal_scsr_create => csr_create, &
    shoal_sbsr_create => bsr_create, shoal_scallback_create => callback_create, &
    shoal_soperator_apply => operator_apply, shoal_sblock_jacobi_refresh => block_jacobi_refresh, &
    shoal_ssolve => solve, shoal_sarray => as_array
  use shoal_d, only: &
    shoal_dgemm_batched => gemm_batched, shoal_dgemm_strided => gemm_strided, shoal_dgemm_vbatched => gemm_vbatched, &
    shoal_dgemv_batched => gemv_batched, shoal_dgemv_strided => gemv_strided, shoal_dgemv_vbatched => gemv_vbatched, &
    shoal_dtrsv_batched => trsv_batched, shoal_dtrsv_strided => trsv_strided, shoal_dtrsv_vbatched => trsv_vbatched, &
    shoal_dtrsm_batched => trsm_batched, shoal_dtrsm_strided => trsm_strided, shoal_dtrsm_vbatched => trsm_vbatched, &
    shoal_dgetrf_batched => getrf_batched, shoal_dgetrf_strided => getrf_strided, &
    shoal_dgetrf_vbatched => getrf_vbatched, shoal_dgetrs_batched => getrs_batched, &
    shoal_dgetrs_strided => getrs_strided, shoal_dgetrs_vbatched => getrs_vbatched, &
    shoal_dgesv_batched => gesv_batched, shoal_dgesv_strided => gesv_strided, shoal_dgesv_vbatched => gesv_vbatched, &
    shoal_dgeinv_batched => geinv_batched, shoal_dgeinv_strided => geinv_strided, &
    shoal_dgeinv_vbatched => geinv_vbatched, shoal_dgeqrf_batched => geqrf_batched, &
    shoal_dgeqrf_strided => geqrf_strided, shoal_dgeqrf_vbatched => geqrf_vbatched, &
    shoal_dorgqr_batched => orgqr_batched, shoal_dorgqr_strided => orgqr_strided, &
    shoal_dorgqr_vbatched => orgqr_vbatched, shoal_dormqr_batched => ormqr_batched, &
    shoal_dormqr_strided => ormqr_strided, shoal_dormqr_vbatched => ormqr_vbatched, &
    shoal_dgels_batched => gels_batched, shoal_dgels_strided => gels_strided, shoal_dgels_vbatched => gels_vbatched, &
    shoal_dgtsv_batched => gtsv_batched, shoal_dgtsv_strided => gtsv_strided, shoal_dgtsv_vbatched => gtsv_vbatched, &
    shoal_dgtsv_periodic_batched => gtsv_periodic_batched, shoal_dgtsv_periodic_strided => gtsv_periodic_strided, &
    shoal_dgtsv_periodic_vbatched => gtsv_periodic_vbatched, shoal_dcsr_create => csr_create, &
    shoal_dbsr_create => bsr_create, shoal_dcallback_create => callback_create, &
    shoal_doperator_apply => operator_apply, shoal_dblock_jacobi_refresh => block_jacobi_refresh, &
    shoal_dsolve => solve, shoal_darray => as_array
  use shoal_c, only: &
    shoal_cgemm_batched => gemm_batched, shoal_cgemm_strided => gemm_strided, shoal_cgemm_vbatched => gemm_vbatched, &
    shoal_cgemv_batched => gemv_batched, shoal_cgemv_strided => gemv_strided, shoal_cgemv_vbatched => gemv_vbatched, &
    shoal_ctrsv_batched => trsv_batched, shoal_ctrsv_strided => trsv_strided, shoal_ctrsv_vbatched => trsv_vbatched, &
    shoal_ctrsm_batched => trsm_batched, shoal_ctrsm_strided => trsm_strided, shoal_ctrsm_vbatched => trsm_vbatched, &
    shoal_cgetrf_batched => getrf_batched, shoal_cgetrf_strided => getrf_strided, &
    shoal_cgetrf_vbatched => getrf_vbatched, shoal_cgetrs_batched => getrs_batched, &
    shoal_cgetrs_strided => getrs_strided, shoal_cgetrs_vbatched => getrs_vbatched, &
    shoal_cgesv_batched => gesv_batched, shoal_cgesv_strided => gesv_strided, shoal_cgesv_vbatched => gesv_vbatched, &
    shoal_cgeinv_batched => geinv_batched, shoal_cgeinv_strided => geinv_strided, &
    shoal_cgeinv_vbatched => geinv_vbatched, shoal_cgeqrf_batched => geqrf_batched, &
    shoal_cgeqrf_strided => geqrf_strided, shoal_cgeqrf_vbatched => geqrf_vbatched, &
    shoal_cungqr_batched => orgqr_batched, shoal_cungqr_strided => orgqr_strided, &
    shoal_cungqr_vbatched => orgqr_vbatched, shoal_cunmqr_batched => ormqr_batched, &
    shoal_cunmqr_strided => ormqr_strided, shoal_cunmqr_vbatched => ormqr_vbatched, &
    shoal_cgels_batched => gels_batched, shoal_cgels_strided => gels_strided, shoal_cgels_vbatched => gels_vbatched, &
    shoal_cgtsv_batched => gtsv_batched, shoal_cgtsv_strided => gtsv_strided, shoal_cgtsv_vbatched => gtsv_vbatched, &
    shoal_cgtsv_periodic_batched => gtsv_periodic_batched, shoal_cgtsv_periodic_strided => gtsv_periodic_strided, &
    shoal_cgtsv_periodic_vbatched => gtsv_periodic_vbatched, shoal_ccsr_create => csr_create, &
    shoal_cbsr_create => bsr_create, shoal_ccallback_create => callback_create, &
    shoal_coperator_apply => operator_apply, shoal_cblock_jacobi_refresh => block_jacobi_refresh, &
    shoal_csolve => solve, shoal_carray => as_array
  use shoal_z, only: &
    shoal_zgemm_batched => gemm_batched, shoal_zgemm_strided => gemm_strided, shoal_zgemm_vbatched => gemm_vbatched, &
    shoal_zgemv_batched => gemv_batched, shoal_zgemv_strided => gemv_strided, shoal_zgemv_vbatched => gemv_vbatched, &
    shoal_ztrsv_batched => trsv_batched, shoal_ztrsv_strided => trsv_strided, shoal_ztrsv_vbatched => trsv_vbatched, &
    shoal_ztrsm_batched => trsm_batched, shoal_ztrsm_strided => trsm_strided, shoal_ztrsm_vbatched => trsm_vbatched, &
    shoal_zgetrf_batched => getrf_batched, shoal_zgetrf_strided => getrf_strided, &
    shoal_zgetrf_vbatched => getrf_vbatched, shoal_zgetrs_batched => getrs_batched, &
    shoal_zgetrs_strided => getrs_strided, shoal_zgetrs_vbatched => getrs_vbatched, &
    shoal_zgesv_batched => gesv_batched, shoal_zgesv_strided => gesv_strided, shoal_zgesv_vbatched => gesv_vbatched, &
    shoal_zgeinv_batched => geinv_batched, shoal_zgeinv_strided => geinv_strided, &
    shoal_zgeinv_vbatched => geinv_vbatched, shoal_zgeqrf_batched => geqrf_batched, &
    shoal_zgeqrf_strided => geqrf_strided, shoal_zgeqrf_vbatched => geqrf_vbatched, &
    shoal_zungqr_batched => orgqr_batched, shoal_zungqr_strided => orgqr_strided, &
    shoal_zungqr_vbatched => orgqr_vbatched, shoal_zunmqr_batched => ormqr_batched, &
    shoal_zunmqr_strided => ormqr_strided, shoal_zunmqr_vbatched => ormqr_vbatched, &
    shoal_zgels_batched => gels_batched, shoal_zgels_strided => gels_strided, shoal_zgels_vbatched => gels_vbatched, &
    shoal_zgtsv_batched => gtsv_batched, shoal_zgtsv_strided => gtsv_strided, shoal_zgtsv_vbatched => gtsv_vbatched, &
    shoal_zgtsv_periodic_batched => gtsv_periodic_batched, shoal_zgtsv_periodic_strided => gtsv_periodic_strided, &
    shoal_zgtsv_periodic_vbatched => gtsv_periodic_vbatched, shoal_zcsr_create => csr_create, &
    shoal_zbsr_create => bsr_create, shoal_zcallback_create => callback_create, &
    shoal_zoperator_apply => operator_apply, shoal_zblock_jacobi_refresh => block_jacobi_refresh, &
    shoal_zsolve => solve, shoal_zarray => as_array
  implicit none
end module
