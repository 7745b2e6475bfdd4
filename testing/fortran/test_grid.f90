! Line solvers along the middle axis of a grid with ghost cells, and a band.
program test_grid
  use shoal
  implicit none
  integer(c_int), parameter :: nx = 3, ny = 7, nz = 2, b = 2, sizes(3) = [nx, ny, nz]
  integer(c_int64_t), parameter :: steps(3) = [1, nx + 2, (nx + 2) * (ny + 2)], one = 1, shared = 0
  real(c_double), parameter :: ghost = -7
  real(c_double) :: x(0:nx + 1, 0:ny + 1, 0:nz + 1), given(nx, ny, nz), beside(ny) = 1d0 / 3, middle(ny) = 1
  real(c_double) :: u(b, 0:nx + 1, 0:ny + 1, 0:nz + 1), couplings(b, b, ny) = 0.25d0, blocks(b, b, ny)
  real(c_double) :: band(4, 5) = 1, side(5) = [5, 6, 6, 6, 5]
  real(c_double), allocatable :: factors(:)
  integer(c_int64_t) :: length
  integer(c_int) :: info(nx, nz) = -1, pivots(5)
  type(c_ptr) :: queue

  call succeed(shoal_queue_create_host(queue, 1))
  call random_number(given)
  x = ghost
  x(1:nx, 1:ny, 1:nz) = given
  call succeed(shoal_gttrf_periodic_length(ny, length))
  allocate (factors(length))
  call succeed(shoal_dgttrf_periodic_strided(queue, ny, beside, middle, beside, one, shared, factors, length, batch=one))
  call succeed(shoal_dgttrs_periodic_grid(queue, 3, sizes, 1, factors, shared, x(1, 1, 1), steps, info))
  associate (inner => x(1:nx, 1:ny, 1:nz))
    if (.not. all(abs(inner + (cshift(inner, 1, 2) + cshift(inner, -1, 2)) / 3 - given) < 1d-14)) error stop 'the ring'
  end associate
  if (any(info /= 0) .or. count(abs(x - ghost) > 0) /= size(given)) error stop 'the ghost cells'

  blocks = reshape([0d0, 3d0, 3d0, 0d0], shape(blocks), pad=[0d0, 3d0, 3d0, 0d0])
  u = 4
  call succeed(shoal_dbtsv_periodic_grid(queue, 3, sizes, 1, b, couplings, blocks, couplings, &
                                         [shared, b * b * one, shared], u(1, 1, 1, 1), b * steps))
  if (.not. all(abs(u(:, 1:nx, 1:ny, 1:nz) - 1) < 1d-14)) error stop 'the blocks'

  band(3, :) = 4
  call succeed(shoal_dgbsv_strided(queue, 5, 1, 1, 1, band, 4, shared, pivots, 5 * one, side, 5, shared, batch=one))
  if (.not. all(abs(side - 1) < 1d-14)) error stop 'the band'
  deallocate (factors)
  call succeed(shoal_queue_destroy(queue))

contains

  subroutine succeed(status)
    integer(c_int), intent(in) :: status
    if (status /= SHOAL_SUCCESS) error stop shoal_last_error()
  end subroutine
end program
