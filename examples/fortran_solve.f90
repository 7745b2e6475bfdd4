! Solves a batch of systems twice: in Fortran arrays on the host, then in a queue's memory, which is a GPU's
! where there is one.
program fortran_solve
  use shoal
  implicit none
  integer(c_int), parameter :: n = 4
  integer(c_int64_t), parameter :: batch = 1000, stridea = n * n, strideb = n, ldipiv = n
  real(c_double), allocatable, target :: a(:, :, :), b(:, :), solution(:, :)
  integer(c_int), allocatable, target :: info(:)

  allocate (a(n, n, batch), b(n, batch), solution(n, batch), info(batch))
  call make_systems()
  call solve_in_host_arrays()
  call judge('host arrays')
  call make_systems()
  call solve_in_queue_memory()
  call judge('queue memory')
  deallocate (a, b, solution, info)

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= SHOAL_SUCCESS) error stop shoal_last_error()
  end subroutine

  ! The large entries are off the diagonal, so each system needs pivoting.
  subroutine make_systems()
    integer(c_int64_t) :: k
    integer :: i
    do k = 1, batch
      a(:, :, k) = 1
      do i = 1, n
        a(i, n + 1 - i, k) = real(n + k, c_double)
        solution(i, k) = sin(real(i * k, c_double))
      end do
      b(:, k) = matmul(a(:, :, k), solution(:, k))
    end do
    info = -1
  end subroutine

  subroutine solve_in_host_arrays()
    type(c_ptr) :: queue
    integer(c_int) :: pivots(n, batch)
    call check(shoal_queue_create_host(queue, 0))
    call check(shoal_dgetrf_strided(queue, n, n, a, n, stridea, pivots, ldipiv, info, batch))
    call check(shoal_dgetrs_strided(queue, SHOAL_NO_TRANS, n, 1, a, n, stridea, pivots, ldipiv, b, n, strideb, batch))
    call check(shoal_queue_destroy(queue))
  end subroutine

  subroutine solve_in_queue_memory()
    type(c_ptr) :: queue, queue_a, queue_b, queue_info
    integer(c_size_t), parameter :: a_bytes = stridea * batch * c_sizeof(0.0_c_double), &
                                    b_bytes = strideb * batch * c_sizeof(0.0_c_double), &
                                    info_bytes = batch * c_sizeof(0_c_int)
    call check(shoal_queue_create(queue))
    call check(shoal_malloc(queue, queue_a, a_bytes))
    call check(shoal_malloc(queue, queue_b, b_bytes))
    call check(shoal_malloc(queue, queue_info, info_bytes))
    call check(shoal_copy(queue, queue_a, c_loc(a), a_bytes))
    call check(shoal_copy(queue, queue_b, c_loc(b), b_bytes))
    ! Without ipiv, gesv pivots but keeps no factors.
    call check(shoal_dgesv_strided(queue, n, 1, shoal_darray(queue_a), n, stridea, ldipiv=ldipiv, &
                                   b=shoal_darray(queue_b), ldb=n, strideb=strideb, info=shoal_iarray(queue_info), &
                                   batch=batch))
    call check(shoal_copy(queue, c_loc(b), queue_b, b_bytes))
    call check(shoal_copy(queue, c_loc(info), queue_info, info_bytes))
    call check(shoal_free(queue, queue_a))
    call check(shoal_free(queue, queue_b))
    call check(shoal_free(queue, queue_info))
    call check(shoal_queue_destroy(queue))
  end subroutine

  subroutine judge(place)
    character(*), intent(in) :: place
    if (any(info /= 0) .or. .not. all(abs(b - solution) < 1e-13_c_double)) error stop place//': WRONG'
    print '(a, ": largest error ", es7.1, ": ok")', place, maxval(abs(b - solution))
  end subroutine
end program
