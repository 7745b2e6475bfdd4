! The module `shoal`, at the end of this file: Shoal's whole interface under its C names, and iso_c_binding.

module shoal_s
#define SCALAR real(c_float)
#define PREFIX 'shoal_s'
#include "shoal_sparse.inc"
end module

module shoal_d
#define SCALAR real(c_double)
#define PREFIX 'shoal_d'
#include "shoal_sparse.inc"
end module

module shoal_c
#define SCALAR complex(c_float_complex)
#define PREFIX 'shoal_c'
#include "shoal_sparse.inc"
end module

module shoal_z
#define SCALAR complex(c_double_complex)
#define PREFIX 'shoal_z'
#include "shoal_sparse.inc"
end module

module shoal
  use shoal_common
  use shoal_s, only: shoal_scsr_create => csr_create, shoal_sbsr_create => bsr_create, &
    shoal_scsr_create_rectangular => csr_create_rectangular, shoal_scoo_create => coo_create, &
    shoal_sbsr_create_rectangular => bsr_create_rectangular, shoal_sdense_create => dense_create, &
    shoal_soperator_multiply => operator_multiply, shoal_ssmooth => smooth, &
    shoal_scallback_create => callback_create, shoal_soperator_apply => operator_apply, &
    shoal_sblock_jacobi_refresh => block_jacobi_refresh, shoal_ssolve => solve, shoal_sarray => as_array
  use shoal_d, only: shoal_dcsr_create => csr_create, shoal_dbsr_create => bsr_create, &
    shoal_dcsr_create_rectangular => csr_create_rectangular, shoal_dcoo_create => coo_create, &
    shoal_dbsr_create_rectangular => bsr_create_rectangular, shoal_ddense_create => dense_create, &
    shoal_doperator_multiply => operator_multiply, shoal_dsmooth => smooth, &
    shoal_dcallback_create => callback_create, shoal_doperator_apply => operator_apply, &
    shoal_dblock_jacobi_refresh => block_jacobi_refresh, shoal_dsolve => solve, shoal_darray => as_array
  use shoal_c, only: shoal_ccsr_create => csr_create, shoal_cbsr_create => bsr_create, &
    shoal_ccsr_create_rectangular => csr_create_rectangular, shoal_ccoo_create => coo_create, &
    shoal_cbsr_create_rectangular => bsr_create_rectangular, shoal_cdense_create => dense_create, &
    shoal_coperator_multiply => operator_multiply, shoal_csmooth => smooth, &
    shoal_ccallback_create => callback_create, shoal_coperator_apply => operator_apply, &
    shoal_cblock_jacobi_refresh => block_jacobi_refresh, shoal_csolve => solve, shoal_carray => as_array
  use shoal_z, only: shoal_zcsr_create => csr_create, shoal_zbsr_create => bsr_create, &
    shoal_zcsr_create_rectangular => csr_create_rectangular, shoal_zcoo_create => coo_create, &
    shoal_zbsr_create_rectangular => bsr_create_rectangular, shoal_zdense_create => dense_create, &
    shoal_zoperator_multiply => operator_multiply, shoal_zsmooth => smooth, &
    shoal_zcallback_create => callback_create, shoal_zoperator_apply => operator_apply, &
    shoal_zblock_jacobi_refresh => block_jacobi_refresh, shoal_zsolve => solve, shoal_zarray => as_array
  implicit none
#include "shoal_routines.inc"
end module
