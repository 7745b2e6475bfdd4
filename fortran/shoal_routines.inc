! The body of a module for one precision. shoal.F90 includes it four times, and defines SCALAR, PREFIX and OR_OR_UN.
!
! Outputs are intent(inout), since a refused call writes nothing. `target` marks the arrays that Shoal keeps,
! or through which it reaches other memory. Routines with equal arguments cannot share an abstract interface:
! gfortran 12 drops `value` from the second call of a function that a procedure statement declares.
use shoal_common
implicit none

interface
  integer(c_int) function gemm_batched(queue, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, batch) &
      bind(c, name=PREFIX//'gemm_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: transa, transb, m, n, k, lda, ldb, ldc
    integer(c_int64_t), value :: batch
    SCALAR, value :: alpha, beta
    type(c_ptr), intent(in), target :: a(*), b(*), c(*)
  end function

  integer(c_int) function gemm_strided(queue, transa, transb, m, n, k, alpha, a, lda, stridea, b, ldb, strideb, &
      beta, c, ldc, stridec, batch) bind(c, name=PREFIX//'gemm_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: transa, transb, m, n, k, lda, ldb, ldc
    integer(c_int64_t), value :: stridea, strideb, stridec, batch
    SCALAR, value :: alpha, beta
    SCALAR, intent(in) :: a(*), b(*)
    SCALAR, intent(inout) :: c(*)
  end function

  integer(c_int) function gemm_vbatched(queue, transa, transb, m, n, k, max_m, max_n, max_k, alpha, a, lda, b, ldb, &
      beta, c, ldc, batch) bind(c, name=PREFIX//'gemm_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: transa, transb, max_m, max_n, max_k
    integer(c_int64_t), value :: batch
    SCALAR, value :: alpha, beta
    integer(c_int), intent(in) :: m(*), n(*), k(*), lda(*), ldb(*), ldc(*)
    type(c_ptr), intent(in), target :: a(*), b(*), c(*)
  end function

  integer(c_int) function gemv_batched(queue, trans, m, n, alpha, a, lda, x, incx, beta, y, incy, batch) &
      bind(c, name=PREFIX//'gemv_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: trans, m, n, lda
    integer(c_int64_t), value :: incx, incy, batch
    SCALAR, value :: alpha, beta
    type(c_ptr), intent(in), target :: a(*), x(*), y(*)
  end function

  integer(c_int) function gemv_strided(queue, trans, m, n, alpha, a, lda, stridea, x, incx, stridex, beta, y, incy, &
      stridey, batch) bind(c, name=PREFIX//'gemv_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: trans, m, n, lda
    integer(c_int64_t), value :: stridea, incx, stridex, incy, stridey, batch
    SCALAR, value :: alpha, beta
    SCALAR, intent(in) :: a(*), x(*)
    SCALAR, intent(inout) :: y(*)
  end function

  integer(c_int) function gemv_vbatched(queue, trans, m, n, max_m, max_n, alpha, a, lda, x, incx, beta, y, incy, &
      batch) bind(c, name=PREFIX//'gemv_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: trans, max_m, max_n
    integer(c_int64_t), value :: incx, incy, batch
    SCALAR, value :: alpha, beta
    integer(c_int), intent(in) :: m(*), n(*), lda(*)
    type(c_ptr), intent(in), target :: a(*), x(*), y(*)
  end function

  integer(c_int) function trsv_batched(queue, uplo, trans, diag, n, a, lda, x, incx, batch) &
      bind(c, name=PREFIX//'trsv_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: uplo, trans, diag, n, lda
    integer(c_int64_t), value :: incx, batch
    type(c_ptr), intent(in), target :: a(*), x(*)
  end function

  integer(c_int) function trsv_strided(queue, uplo, trans, diag, n, a, lda, stridea, x, incx, stridex, batch) &
      bind(c, name=PREFIX//'trsv_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: uplo, trans, diag, n, lda
    integer(c_int64_t), value :: stridea, incx, stridex, batch
    SCALAR, intent(in) :: a(*)
    SCALAR, intent(inout) :: x(*)
  end function

  integer(c_int) function trsv_vbatched(queue, uplo, trans, diag, n, max_n, a, lda, x, incx, batch) &
      bind(c, name=PREFIX//'trsv_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: uplo, trans, diag, max_n
    integer(c_int64_t), value :: incx, batch
    integer(c_int), intent(in) :: n(*), lda(*)
    type(c_ptr), intent(in), target :: a(*), x(*)
  end function

  integer(c_int) function trsm_batched(queue, side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, batch) &
      bind(c, name=PREFIX//'trsm_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: side, uplo, trans, diag, m, n, lda, ldb
    integer(c_int64_t), value :: batch
    SCALAR, value :: alpha
    type(c_ptr), intent(in), target :: a(*), b(*)
  end function

  integer(c_int) function trsm_strided(queue, side, uplo, trans, diag, m, n, alpha, a, lda, stridea, b, ldb, &
      strideb, batch) bind(c, name=PREFIX//'trsm_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: side, uplo, trans, diag, m, n, lda, ldb
    integer(c_int64_t), value :: stridea, strideb, batch
    SCALAR, value :: alpha
    SCALAR, intent(in) :: a(*)
    SCALAR, intent(inout) :: b(*)
  end function

  integer(c_int) function trsm_vbatched(queue, side, uplo, trans, diag, m, n, max_m, max_n, alpha, a, lda, b, ldb, &
      batch) bind(c, name=PREFIX//'trsm_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: side, uplo, trans, diag, max_m, max_n
    integer(c_int64_t), value :: batch
    SCALAR, value :: alpha
    integer(c_int), intent(in) :: m(*), n(*), lda(*), ldb(*)
    type(c_ptr), intent(in), target :: a(*), b(*)
  end function

  integer(c_int) function getrf_batched(queue, m, n, a, lda, ipiv, ldipiv, info, batch) &
      bind(c, name=PREFIX//'getrf_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: m, n, lda
    integer(c_int64_t), value :: ldipiv, batch
    type(c_ptr), intent(in), target :: a(*)
    integer(c_int), intent(inout), optional :: ipiv(*), info(*)
  end function

  integer(c_int) function getrf_strided(queue, m, n, a, lda, stridea, ipiv, ldipiv, info, batch) &
      bind(c, name=PREFIX//'getrf_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: m, n, lda
    integer(c_int64_t), value :: stridea, ldipiv, batch
    SCALAR, intent(inout) :: a(*)
    integer(c_int), intent(inout), optional :: ipiv(*), info(*)
  end function

  integer(c_int) function getrf_vbatched(queue, m, n, max_m, max_n, a, lda, ipiv, ldipiv, info, batch) &
      bind(c, name=PREFIX//'getrf_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: max_m, max_n
    integer(c_int64_t), value :: ldipiv, batch
    integer(c_int), intent(in) :: m(*), n(*), lda(*)
    type(c_ptr), intent(in), target :: a(*)
    integer(c_int), intent(inout), optional :: ipiv(*), info(*)
  end function

  integer(c_int) function getrs_batched(queue, trans, n, nrhs, a, lda, ipiv, ldipiv, b, ldb, batch) &
      bind(c, name=PREFIX//'getrs_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: trans, n, nrhs, lda, ldb
    integer(c_int64_t), value :: ldipiv, batch
    type(c_ptr), intent(in), target :: a(*), b(*)
    integer(c_int), intent(in), optional :: ipiv(*)
  end function

  integer(c_int) function getrs_strided(queue, trans, n, nrhs, a, lda, stridea, ipiv, ldipiv, b, ldb, strideb, &
      batch) bind(c, name=PREFIX//'getrs_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: trans, n, nrhs, lda, ldb
    integer(c_int64_t), value :: stridea, ldipiv, strideb, batch
    SCALAR, intent(in) :: a(*)
    SCALAR, intent(inout) :: b(*)
    integer(c_int), intent(in), optional :: ipiv(*)
  end function

  integer(c_int) function getrs_vbatched(queue, trans, n, nrhs, max_n, max_nrhs, a, lda, ipiv, ldipiv, b, ldb, &
      batch) bind(c, name=PREFIX//'getrs_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: trans, max_n, max_nrhs
    integer(c_int64_t), value :: ldipiv, batch
    integer(c_int), intent(in) :: n(*), nrhs(*), lda(*), ldb(*)
    type(c_ptr), intent(in), target :: a(*), b(*)
    integer(c_int), intent(in), optional :: ipiv(*)
  end function

  integer(c_int) function gesv_batched(queue, n, nrhs, a, lda, ipiv, ldipiv, b, ldb, info, batch) &
      bind(c, name=PREFIX//'gesv_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: n, nrhs, lda, ldb
    integer(c_int64_t), value :: ldipiv, batch
    type(c_ptr), intent(in), target :: a(*), b(*)
    integer(c_int), intent(inout), optional :: ipiv(*), info(*)
  end function

  integer(c_int) function gesv_strided(queue, n, nrhs, a, lda, stridea, ipiv, ldipiv, b, ldb, strideb, info, batch) &
      bind(c, name=PREFIX//'gesv_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: n, nrhs, lda, ldb
    integer(c_int64_t), value :: stridea, ldipiv, strideb, batch
    SCALAR, intent(inout) :: a(*), b(*)
    integer(c_int), intent(inout), optional :: ipiv(*), info(*)
  end function

  integer(c_int) function gesv_vbatched(queue, n, nrhs, max_n, max_nrhs, a, lda, ipiv, ldipiv, b, ldb, info, batch) &
      bind(c, name=PREFIX//'gesv_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: max_n, max_nrhs
    integer(c_int64_t), value :: ldipiv, batch
    integer(c_int), intent(in) :: n(*), nrhs(*), lda(*), ldb(*)
    type(c_ptr), intent(in), target :: a(*), b(*)
    integer(c_int), intent(inout), optional :: ipiv(*), info(*)
  end function

  integer(c_int) function geinv_batched(queue, n, a, lda, ainv, ldainv, info, batch) &
      bind(c, name=PREFIX//'geinv_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: n, lda, ldainv
    integer(c_int64_t), value :: batch
    type(c_ptr), intent(in), target :: a(*), ainv(*)
    integer(c_int), intent(inout), optional :: info(*)
  end function

  integer(c_int) function geinv_strided(queue, n, a, lda, stridea, ainv, ldainv, strideainv, info, batch) &
      bind(c, name=PREFIX//'geinv_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: n, lda, ldainv
    integer(c_int64_t), value :: stridea, strideainv, batch
    SCALAR, intent(in) :: a(*)
    SCALAR, intent(inout) :: ainv(*)
    integer(c_int), intent(inout), optional :: info(*)
  end function

  integer(c_int) function geinv_vbatched(queue, n, max_n, a, lda, ainv, ldainv, info, batch) &
      bind(c, name=PREFIX//'geinv_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: max_n
    integer(c_int64_t), value :: batch
    integer(c_int), intent(in) :: n(*), lda(*), ldainv(*)
    type(c_ptr), intent(in), target :: a(*), ainv(*)
    integer(c_int), intent(inout), optional :: info(*)
  end function

  integer(c_int) function geqrf_batched(queue, m, n, a, lda, tau, ldtau, batch) bind(c, name=PREFIX//'geqrf_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: m, n, lda
    integer(c_int64_t), value :: ldtau, batch
    type(c_ptr), intent(in), target :: a(*)
    SCALAR, intent(inout) :: tau(*)
  end function

  integer(c_int) function geqrf_strided(queue, m, n, a, lda, stridea, tau, ldtau, batch) &
      bind(c, name=PREFIX//'geqrf_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: m, n, lda
    integer(c_int64_t), value :: stridea, ldtau, batch
    SCALAR, intent(inout) :: a(*), tau(*)
  end function

  integer(c_int) function geqrf_vbatched(queue, m, n, max_m, max_n, a, lda, tau, ldtau, batch) &
      bind(c, name=PREFIX//'geqrf_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: max_m, max_n
    integer(c_int64_t), value :: ldtau, batch
    integer(c_int), intent(in) :: m(*), n(*), lda(*)
    type(c_ptr), intent(in), target :: a(*)
    SCALAR, intent(inout) :: tau(*)
  end function

  integer(c_int) function orgqr_batched(queue, m, n, k, a, lda, tau, ldtau, batch) &
      bind(c, name=PREFIX//OR_OR_UN//'gqr_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: m, n, k, lda
    integer(c_int64_t), value :: ldtau, batch
    type(c_ptr), intent(in), target :: a(*)
    SCALAR, intent(in) :: tau(*)
  end function

  integer(c_int) function orgqr_strided(queue, m, n, k, a, lda, stridea, tau, ldtau, batch) &
      bind(c, name=PREFIX//OR_OR_UN//'gqr_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: m, n, k, lda
    integer(c_int64_t), value :: stridea, ldtau, batch
    SCALAR, intent(inout) :: a(*)
    SCALAR, intent(in) :: tau(*)
  end function

  integer(c_int) function orgqr_vbatched(queue, m, n, k, max_m, max_n, max_k, a, lda, tau, ldtau, batch) &
      bind(c, name=PREFIX//OR_OR_UN//'gqr_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: max_m, max_n, max_k
    integer(c_int64_t), value :: ldtau, batch
    integer(c_int), intent(in) :: m(*), n(*), k(*), lda(*)
    type(c_ptr), intent(in), target :: a(*)
    SCALAR, intent(in) :: tau(*)
  end function

  integer(c_int) function ormqr_batched(queue, side, trans, m, n, k, a, lda, tau, ldtau, c, ldc, batch) &
      bind(c, name=PREFIX//OR_OR_UN//'mqr_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: side, trans, m, n, k, lda, ldc
    integer(c_int64_t), value :: ldtau, batch
    type(c_ptr), intent(in), target :: a(*), c(*)
    SCALAR, intent(in) :: tau(*)
  end function

  integer(c_int) function ormqr_strided(queue, side, trans, m, n, k, a, lda, stridea, tau, ldtau, c, ldc, stridec, &
      batch) bind(c, name=PREFIX//OR_OR_UN//'mqr_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: side, trans, m, n, k, lda, ldc
    integer(c_int64_t), value :: stridea, ldtau, stridec, batch
    SCALAR, intent(in) :: a(*), tau(*)
    SCALAR, intent(inout) :: c(*)
  end function

  integer(c_int) function ormqr_vbatched(queue, side, trans, m, n, k, max_m, max_n, max_k, a, lda, tau, ldtau, c, &
      ldc, batch) bind(c, name=PREFIX//OR_OR_UN//'mqr_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: side, trans, max_m, max_n, max_k
    integer(c_int64_t), value :: ldtau, batch
    integer(c_int), intent(in) :: m(*), n(*), k(*), lda(*), ldc(*)
    type(c_ptr), intent(in), target :: a(*), c(*)
    SCALAR, intent(in) :: tau(*)
  end function

  integer(c_int) function gels_batched(queue, trans, m, n, nrhs, a, lda, b, ldb, info, batch) &
      bind(c, name=PREFIX//'gels_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: trans, m, n, nrhs, lda, ldb
    integer(c_int64_t), value :: batch
    type(c_ptr), intent(in), target :: a(*), b(*)
    integer(c_int), intent(inout), optional :: info(*)
  end function

  integer(c_int) function gels_strided(queue, trans, m, n, nrhs, a, lda, stridea, b, ldb, strideb, info, batch) &
      bind(c, name=PREFIX//'gels_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: trans, m, n, nrhs, lda, ldb
    integer(c_int64_t), value :: stridea, strideb, batch
    SCALAR, intent(inout) :: a(*), b(*)
    integer(c_int), intent(inout), optional :: info(*)
  end function

  integer(c_int) function gels_vbatched(queue, trans, m, n, nrhs, max_m, max_n, max_nrhs, a, lda, b, ldb, info, &
      batch) bind(c, name=PREFIX//'gels_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: trans, max_m, max_n, max_nrhs
    integer(c_int64_t), value :: batch
    integer(c_int), intent(in) :: m(*), n(*), nrhs(*), lda(*), ldb(*)
    type(c_ptr), intent(in), target :: a(*), b(*)
    integer(c_int), intent(inout), optional :: info(*)
  end function

  integer(c_int) function gtsv_batched(queue, method, n, dl, d, du, inca, x, incx, info, batch) &
      bind(c, name=PREFIX//'gtsv_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: method, n
    integer(c_int64_t), value :: inca, incx, batch
    type(c_ptr), intent(in), target :: dl(*), d(*), du(*), x(*)
    integer(c_int), intent(inout), optional :: info(*)
  end function

  integer(c_int) function gtsv_strided(queue, method, n, dl, d, du, inca, stridea, x, incx, stridex, info, batch) &
      bind(c, name=PREFIX//'gtsv_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: method, n
    integer(c_int64_t), value :: inca, stridea, incx, stridex, batch
    SCALAR, intent(in) :: dl(*), d(*), du(*)
    SCALAR, intent(inout) :: x(*)
    integer(c_int), intent(inout), optional :: info(*)
  end function

  integer(c_int) function gtsv_vbatched(queue, method, n, max_n, dl, d, du, inca, x, incx, info, batch) &
      bind(c, name=PREFIX//'gtsv_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: method, max_n
    integer(c_int64_t), value :: inca, incx, batch
    integer(c_int), intent(in) :: n(*)
    type(c_ptr), intent(in), target :: dl(*), d(*), du(*), x(*)
    integer(c_int), intent(inout), optional :: info(*)
  end function

  integer(c_int) function gtsv_periodic_batched(queue, method, n, dl, d, du, inca, x, incx, info, batch) &
      bind(c, name=PREFIX//'gtsv_periodic_batched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: method, n
    integer(c_int64_t), value :: inca, incx, batch
    type(c_ptr), intent(in), target :: dl(*), d(*), du(*), x(*)
    integer(c_int), intent(inout), optional :: info(*)
  end function

  integer(c_int) function gtsv_periodic_strided(queue, method, n, dl, d, du, inca, stridea, x, incx, stridex, info, &
      batch) bind(c, name=PREFIX//'gtsv_periodic_strided')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: method, n
    integer(c_int64_t), value :: inca, stridea, incx, stridex, batch
    SCALAR, intent(in) :: dl(*), d(*), du(*)
    SCALAR, intent(inout) :: x(*)
    integer(c_int), intent(inout), optional :: info(*)
  end function

  integer(c_int) function gtsv_periodic_vbatched(queue, method, n, max_n, dl, d, du, inca, x, incx, info, batch) &
      bind(c, name=PREFIX//'gtsv_periodic_vbatched')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: method, max_n
    integer(c_int64_t), value :: inca, incx, batch
    integer(c_int), intent(in) :: n(*)
    type(c_ptr), intent(in), target :: dl(*), d(*), du(*), x(*)
    integer(c_int), intent(inout), optional :: info(*)
  end function

  integer(c_int) function csr_create(queue, n, row_start, column, values, layout, a) &
      bind(c, name=PREFIX//'csr_create')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: n, layout
    type(*), intent(in), target :: row_start(*)
    integer(c_int), intent(in), target :: column(*)
    SCALAR, intent(in), target :: values(*)
    type(c_ptr), intent(out) :: a
  end function

  integer(c_int) function bsr_create(queue, block_rows, block_size, row_start, column, values, layout, a) &
      bind(c, name=PREFIX//'bsr_create')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: block_rows, block_size, layout
    type(*), intent(in), target :: row_start(*)
    integer(c_int), intent(in), target :: column(*)
    SCALAR, intent(in), target :: values(*)
    type(c_ptr), intent(out) :: a
  end function

  integer(c_int) function callback_create(queue, n, callback, context, a) bind(c, name=PREFIX//'callback_create')
    import
    type(c_ptr), value :: queue, context
    integer(c_int), value :: n
    type(c_funptr), value :: callback
    type(c_ptr), intent(out) :: a
  end function

  integer(c_int) function operator_apply(queue, a, trans, nrhs, x, ldx, y, ldy) &
      bind(c, name=PREFIX//'operator_apply')
    import
    type(c_ptr), value :: queue, a
    integer(c_int), value :: trans, nrhs, ldx, ldy
    SCALAR, intent(in) :: x(*)
    SCALAR, intent(inout) :: y(*)
  end function

  integer(c_int) function block_jacobi_refresh(queue, m, values, report) bind(c, name=PREFIX//'block_jacobi_refresh')
    import
    type(c_ptr), value :: queue, m
    SCALAR, intent(in) :: values(*)
    type(shoal_block_jacobi_report), intent(inout), optional :: report
  end function

  integer(c_int) function solve(queue, solver, b, x, tolerance, max_iterations, report) bind(c, name=PREFIX//'solve')
    import
    type(c_ptr), value :: queue, solver
    SCALAR, intent(in) :: b(*)
    SCALAR, intent(inout) :: x(*)
    real(c_double), value :: tolerance
    integer(c_int), value :: max_iterations
    type(shoal_solve_report), intent(inout), optional :: report
  end function
end interface

contains

! Lets an address stand for an array argument. It never reads the memory.
function as_array(address) result(array)
  type(c_ptr), intent(in) :: address
  SCALAR, pointer, contiguous :: array(:)
  call c_f_pointer(address, array, [1])
end function
#undef SCALAR
#undef PREFIX
#undef OR_OR_UN
