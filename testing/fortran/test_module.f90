! What the module adds to the C interface, with the real library: addresses as arrays, absent arguments,
! default options, callbacks and strings.
module callbacks
  use shoal
  implicit none
  integer(c_int64_t), parameter :: one = 1

  type, bind(c) :: history
    integer(c_int) :: last_iteration = -1
    real(c_double) :: first_residual = 0
  end type

contains

  ! Applies the operator that `context` is.
  integer(c_int) function forward(context, queue, x, y) bind(c)
    type(c_ptr), value :: context, queue, x, y
    forward = shoal_doperator_apply(queue, context, SHOAL_NO_TRANS, 1, shoal_darray(x), 4, shoal_darray(y), 4)
  end function

  subroutine record(context, iteration, residual) bind(c)
    type(c_ptr), value :: context
    integer(c_int), value :: iteration
    real(c_double), value :: residual
    type(history), pointer :: seen
    call c_f_pointer(context, seen)
    seen%last_iteration = iteration
    if (iteration == 0) seen%first_residual = residual
  end subroutine
end module

program test_module
  use callbacks
  implicit none
  type(c_ptr) :: queue

  call succeed(shoal_queue_create_host(queue, 1))
  call addresses_pass_unread()
  call absent_arguments_are_null()
  call pointer_arrays_reach_their_blocks()
  call definite_blocks_are_solved()
  call spectra_have_real_values_and_optional_vectors()
  call solvers_call_back()
  call succeed(shoal_queue_destroy(queue))

contains

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (.not. condition) error stop what
  end subroutine

  subroutine succeed(status)
    integer(c_int), intent(in) :: status
    call expect(status == SHOAL_SUCCESS, shoal_last_error())
  end subroutine

  ! Reading this address would crash, as reading a GPU's would. Shoal refuses it as misaligned.
  subroutine addresses_pass_unread()
    type(c_ptr) :: unreadable
    real(c_double), pointer, contiguous :: a(:, :, :)
    integer(c_int) :: status
    unreadable = transfer(1_c_intptr_t, unreadable)
    call c_f_pointer(unreadable, a, [2, 2, 3])
    status = shoal_dgetrf_strided(queue, 2, 2, a, 2, 4 * one, ldipiv=2 * one, batch=one)
    call expect(status == SHOAL_ERROR_INVALID_ARGUMENT, 'a Fortran pointer')
    status = shoal_dgetrf_strided(queue, 2, 2, a(:, :, 2:), 2, 4 * one, ldipiv=2 * one, batch=one)
    call expect(status == SHOAL_ERROR_INVALID_ARGUMENT, 'a section of a Fortran pointer')
    status = shoal_dgetrf_batched(queue, 2, 2, shoal_parray(unreadable), 2, shoal_iarray(unreadable), 2 * one, &
                                  shoal_iarray(unreadable), one)
    call expect(shoal_status_name(status) == 'SHOAL_ERROR_INVALID_ARGUMENT', 'the name of a status')
    call expect(index(shoal_last_error(), 'shoal_dgetrf_batched: ') == 1, 'the message')
    call expect(index(shoal_last_error(), 'align') > 0, 'an address')
  end subroutine

  ! Only a factorisation without pivoting breaks down on this block.
  subroutine absent_arguments_are_null()
    real(c_float) :: a(2, 2)
    integer(c_int) :: pivots(2), info(1)
    a = reshape([0, -3, 2, 0], shape(a))
    call succeed(shoal_sgetrf_strided(queue, 2, 2, a, 2, 4 * one, ldipiv=2 * one, info=info, batch=one))
    call expect(info(1) == 1, 'an absent ipiv')
    a = reshape([0, -3, 2, 0], shape(a))
    call succeed(shoal_sgetrf_strided(queue, 2, 2, a, 2, 4 * one, pivots, 2 * one, info, one))
    call expect(info(1) == 0 .and. all(pivots == 2), 'pivots')
  end subroutine

  subroutine pointer_arrays_reach_their_blocks()
    complex(c_double_complex), parameter :: i = (0, 1), zero = 0
    complex(c_double_complex), target :: a(2, 2), x(2), y(2)
    a = reshape([1, 3, 2, 4], shape(a))
    x = 1
    y = 0
    call succeed(shoal_zgemv_vbatched(queue, SHOAL_NO_TRANS, [2], [2], 2, 2, i, [c_loc(a)], [2], [c_loc(x)], one, &
                                      zero, [c_loc(y)], one, one))
    call expect(all(abs(y - [3, 7] * i) <= 0), 'a product through pointers')
  end subroutine

  ! The second block is singular. The 9s lie outside the triangle.
  subroutine definite_blocks_are_solved()
    real(c_double) :: a(2, 2, 2), b(2, 2)
    integer(c_int) :: info(2)
    a = reshape([4, 2, 9, 5, 4, 2, 9, 1], shape(a))
    b = reshape([8, 12, 3, 3], shape(b))
    call succeed(shoal_dposv_strided(queue, SHOAL_LOWER, 2, 1, a, 2, 4 * one, b, 2, 2 * one, info, 2 * one))
    call expect(all(info == [0, 2]), 'the info of posv')
    call expect(all(abs(b - reshape([1, 2, 3, 3], shape(b))) < 1d-14), 'the solutions of posv')
  end subroutine

  ! The 9s lie outside the triangle. The general block is a quarter turn times diag(2, 3).
  subroutine spectra_have_real_values_and_optional_vectors()
    complex(c_double_complex) :: hermitian(2, 2)
    real(c_double) :: a(2, 2), b(2, 2), u(2, 2), w(2)
    integer(c_int) :: info(1)
    hermitian = reshape([(2, 0), (0, 1), (9, 9), (2, 0)], shape(hermitian))
    call succeed(shoal_zheev_strided(queue, SHOAL_VECTORS, SHOAL_LOWER, 2, hermitian, 2, 4 * one, w, 2 * one, info, one))
    call expect(info(1) == 0 .and. all(abs(w - [1, 3]) < 1d-14), 'the values of heev')
    call expect(all(abs(abs(hermitian) - sqrt(0.5d0)) < 1d-14), 'the vectors of heev')
    a = reshape([2, 9, -1, 2], shape(a))
    b = reshape([4, 9, 1, 4], shape(b))
    call succeed(shoal_dsygv_strided(queue, SHOAL_VALUES, SHOAL_UPPER, 2, a, 2, 4 * one, b, 2, 4 * one, w, 2 * one, &
                                     batch=one))
    call expect(all(abs(w - [0.2d0, 1d0]) < 1d-14), 'the values of sygv')
    a = reshape([0, 2, -3, 0], shape(a))
    call succeed(shoal_dgesvd_strided(queue, SHOAL_VALUES, 2, 2, a, 2, 4 * one, w, 2 * one, ldu=0, strideu=0 * one, &
                                      ldvt=0, stridevt=0 * one, batch=one))
    call expect(all(abs(w - [3, 2]) < 1d-14), 'gesvd without U and VT')
    call succeed(shoal_dgepolar_strided(queue, 2, 2, a, 2, 4 * one, u, 2, 4 * one, ldp=0, stridep=0 * one, batch=one))
    call expect(all(abs(u - reshape([0, 1, -1, 0], shape(u))) < 1d-14), 'gepolar without P')
  end subroutine

  ! A is tridiag(-1, 2, -1), and the solution is all ones.
  subroutine solvers_call_back()
    integer(c_int64_t), target :: row_start(5) = [1, 3, 6, 9, 11]
    integer(c_int), target :: column(10) = [1, 2, 1, 2, 3, 2, 3, 4, 3, 4]
    real(c_double), target :: values(10) = [2, -1, -1, 2, -1, -1, 2, -1, -1, 2]
    real(c_double) :: x(4)
    procedure(shoal_operator_callback), pointer :: callback
    procedure(shoal_solver_monitor), pointer :: monitor
    type(c_ptr) :: matrix, wrapped, jacobi, solver
    type(history), target :: seen
    type(shoal_block) :: blocks(2)
    type(shoal_solve_report) :: report

    callback => forward
    monitor => record
    call succeed(shoal_dcsr_create(queue, 4, row_start, column, values, SHOAL_ONE_BASED + SHOAL_64_BIT_STARTS, matrix))
    call succeed(shoal_dcallback_create(queue, 4, c_funloc(callback), matrix, wrapped))
    call succeed(shoal_block_jacobi_create(queue, matrix, shoal_block_jacobi_options(SHOAL_BLOCKS_UNIFORM, size=3), &
                                           jacobi))
    call succeed(shoal_block_jacobi_get_blocks(queue, jacobi, 0, 2, blocks))
    call expect(all(blocks%size == [3, 1]) .and. all(blocks%first_row == [0, 3]), 'the blocks')

    call succeed(shoal_solver_create(queue, SHOAL_SOLVER_CG, wrapped, jacobi, 0, solver))
    call succeed(shoal_solver_set_monitor(solver, c_funloc(monitor), c_loc(seen)))
    x = 0
    call succeed(shoal_dsolve(queue, solver, [1d0, 0d0, 0d0, 1d0], x, 1d-13, 10, report))
    call expect(all(abs(x - 1) < 1d-12) .and. report%reason == SHOAL_STOP_CONVERGED, 'the solution')
    call expect(seen%last_iteration == report%iterations .and. abs(seen%first_residual - 1) < 1d-12, 'the monitor')
    call expect(abs(report%equilibrated_residual - report%residual) > 0, 'the equilibrated residual')
    call succeed(shoal_solver_set_stopping(solver, SHOAL_STOPPING_PLAIN))
    call succeed(shoal_dsolve(queue, solver, [1d0, 0d0, 0d0, 1d0], x, 1d-13, 10, report))
    call expect(abs(report%equilibrated_residual - report%residual) <= 0, 'the plain test')

    call succeed(shoal_solver_destroy(queue, solver))
    call succeed(shoal_operator_destroy(queue, jacobi))
    call succeed(shoal_operator_destroy(queue, wrapped))
    call succeed(shoal_operator_destroy(queue, matrix))
  end subroutine
end program
