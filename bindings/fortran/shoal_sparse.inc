! The sparse routines of one precision, as the body of a module. shoal.F90 includes it four times, and defines SCALAR
! and PREFIX.
!
! Outputs are intent(inout), since a refused call writes nothing. `target` marks the arrays that Shoal keeps.
use shoal_common
implicit none

interface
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

  integer(c_int) function csr_create_rectangular(queue, rows, columns, row_start, column, values, layout, a) &
      bind(c, name=PREFIX//'csr_create_rectangular')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: rows, columns, layout
    type(*), intent(in), target :: row_start(*)
    integer(c_int), intent(in), target :: column(*)
    SCALAR, intent(in), target :: values(*)
    type(c_ptr), intent(out) :: a
  end function

  integer(c_int) function bsr_create_rectangular(queue, block_rows, block_columns, block_size, row_start, &
      column, values, layout, a) bind(c, name=PREFIX//'bsr_create_rectangular')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: block_rows, block_columns, block_size, layout
    type(*), intent(in), target :: row_start(*)
    integer(c_int), intent(in), target :: column(*)
    SCALAR, intent(in), target :: values(*)
    type(c_ptr), intent(out) :: a
  end function

  integer(c_int) function coo_create(queue, rows, columns, count, row, column, values, layout, a) &
      bind(c, name=PREFIX//'coo_create')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: rows, columns, layout
    integer(c_int64_t), value :: count
    integer(c_int), intent(in) :: row(*), column(*)
    SCALAR, intent(in), target :: values(*)
    type(c_ptr), intent(out) :: a
  end function

  integer(c_int) function dense_create(queue, rows, columns, values, ld, a) bind(c, name=PREFIX//'dense_create')
    import
    type(c_ptr), value :: queue
    integer(c_int), value :: rows, columns, ld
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

  integer(c_int) function operator_multiply(queue, a, trans, nrhs, alpha, x, ldx, beta, y, ldy) &
      bind(c, name=PREFIX//'operator_multiply')
    import
    type(c_ptr), value :: queue, a
    integer(c_int), value :: trans, nrhs, ldx, ldy
    SCALAR, value :: alpha, beta
    SCALAR, intent(in) :: x(*)
    SCALAR, intent(inout) :: y(*)
  end function

  integer(c_int) function smooth(queue, smoother, b, x) bind(c, name=PREFIX//'smooth')
    import
    type(c_ptr), value :: queue, smoother
    SCALAR, intent(in) :: b(*)
    SCALAR, intent(inout) :: x(*)
  end function

  integer(c_int) function block_jacobi_refresh(queue, m, values, report) bind(c, name=PREFIX//'block_jacobi_refresh')
    import
    type(c_ptr), value :: queue, m
    SCALAR, intent(in), optional :: values(*)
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
