! Packed blocks of mixed sizes: pointer arrays from sizes and offsets, and absent sizes and leading dimensions.
program test_packed
  use shoal
  implicit none
  integer(c_int64_t), parameter :: batch = 3, b_offsets(batch) = [0, 1, 3]
  integer(c_int), parameter :: n(batch) = [1, 2, 1]
  real(c_double), target :: a(6) = [2, 0, 1, 4, 0, 5], b(4) = [2, 12, 2, 20]
  type(c_ptr), target :: a_blocks(batch), b_blocks(batch), by_offsets(batch)
  type(c_ptr) :: queue
  integer(c_int) :: info(batch) = -1
  integer :: i

  call succeed(shoal_queue_create_host(queue, 1))
  call succeed(shoal_pointers_from_sizes(queue, n, n, 2, 2, c_loc(a), c_sizeof(a(1)), c_loc(a_blocks), batch))
  call succeed(shoal_pointers_from_sizes(queue, n, max_m=2, max_n=1, base=c_loc(b), element_size=c_sizeof(b(1)), &
                                         pointers=c_loc(b_blocks), batch=batch))
  call succeed(shoal_pointers_from_offsets(queue, b_offsets, c_loc(b), c_sizeof(b(1)), c_loc(by_offsets), batch))
  do i = 1, size(n)
    if (.not. c_associated(b_blocks(i), by_offsets(i))) error stop 'sizes and offsets disagree'
  end do
  call succeed(shoal_dgesv_vbatched(queue, n, max_n=2, max_nrhs=1, a=a_blocks, ldipiv=0_c_int64_t, b=b_blocks, &
                                    info=info, batch=batch))
  if (any(info /= 0) .or. any(abs(b - [1, 2, 3, 4]) > 1d-14)) error stop 'the solutions'
  call succeed(shoal_queue_destroy(queue))

contains

  subroutine succeed(status)
    integer(c_int), intent(in) :: status
    if (status /= SHOAL_SUCCESS) error stop shoal_last_error()
  end subroutine
end program
